import type { CatalogObject } from '../../snapshot/catalog/model.js';
import { findFilesWithWord } from '../../snapshot/catalog/symbol-lookup.js';
import { fileChances } from '../compiler/file-chances.js';
import type { Prepared } from '../compiler/plan.js';
import { renamedBy } from '../compiler/select/intent.js';

/** What a task will probably change, before anyone has started on it. */
export interface Forecast {
  id: string;
  /** By path. */
  chances: Map<string, number>;
  tickets: CatalogObject[];
}

/** The chance of a file that the caller names, that a ticket lists, or that holds a name which is to be renamed. */
const CHANCES = { named: 0.9, listed: 0.6, renamedIn: 0.8 };
/** A task that names a directory changes about so many of its files. */
const FILES_OF_A_DIRECTORY = 2;
/** In a larger directory, no one file is likely enough to count. */
const MAX_DIRECTORY_FILES = 200;

export function forecast(id: string, prepared: Prepared): Forecast {
  const { task, paths, ranking } = prepared;
  const { snapshot } = task;
  const chances = new Map([...fileChances(prepared)].map(([{ path }, chance]) => [path, chance]));
  const raise = (path: string, chance: number): void => {
    if (!task.whyDenied(path)) chances.set(path, Math.max(chance, chances.get(path) ?? 0));
  };
  for (const { path, scopeOf } of paths.filter(({ isGuess }) => !isGuess)) {
    const chance = scopeOf ? CHANCES.listed : CHANCES.named;
    const files = snapshot.isDirectory(path) ? [...snapshot.filesUnder(path)] : [{ path }];
    if (files.length > MAX_DIRECTORY_FILES) continue;
    for (const file of files) raise(file.path, chance * Math.min(1, FILES_OF_A_DIRECTORY / files.length));
  }
  const renamed = renamedBy(task, ranking);
  for (const { path, role } of renamed === undefined ? [] : findFilesWithWord(snapshot, renamed))
    if (role === 'code' || role === 'test') raise(path, CHANCES.renamedIn);
  const seeded = task.seeds.map(({ object }) => object);
  return { id, chances, tickets: seeded.length > 0 ? seeded : task.namedTickets };
}

/** The chance that both change one file, and the likeliest such file. `other` gives its chance for a path. */
export function findShared(
  { chances }: Forecast,
  other: (path: string) => number,
): { path: string; chance: number } | undefined {
  let none = 1;
  let best: { path: string; chance: number } | undefined;
  for (const [path, own] of chances) {
    const chance = own * other(path);
    none *= 1 - chance;
    if (chance > (best?.chance ?? 0)) best = { path, chance };
  }
  return best && { path: best.path, chance: Math.round(1000 * (1 - none)) / 1000 };
}
