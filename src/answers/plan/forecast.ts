import { firstLine } from '../../analysis/rank/terms.js';
import { compileGlob, isUsablePattern } from '../../common/formats/glob.js';
import { concernsEveryFile } from '../../common/formats/request-kind.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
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
/** Past so many files, no one is likely enough to count, or else comparing them would take too long. */
const MAX_FILES = { few: 200, every: 2000 };

/** The files under a directory or a glob. Any other path is a file, even if it does not exist yet. */
function filesMeantBy(snapshot: Snapshot, path: string): { path: string }[] {
  if (snapshot.isDirectory(path)) return [...snapshot.filesUnder(path)];
  if (!path.includes('*') || !isUsablePattern(path)) return [{ path }];
  const glob = compileGlob(path);
  return [...snapshot.filesStartingWith(glob.prefix)].filter((file) => glob.matches(file.path));
}

export function forecast(id: string, prepared: Prepared): Forecast {
  const { task, paths, ranking } = prepared;
  const { snapshot } = task;
  const chances = new Map([...fileChances(prepared)].map(([{ path }, chance]) => [path, chance]));
  const raise = (path: string, chance: number): void => {
    if (!task.whyDenied(path)) chances.set(path, Math.max(chance, chances.get(path) ?? 0));
  };
  for (const { path, scopeOf } of paths.filter(({ isGuess }) => !isGuess)) {
    const chance = scopeOf ? CHANCES.listed : CHANCES.named;
    const files = filesMeantBy(snapshot, path);
    const isEvery = path.includes('*') || concernsEveryFile(firstLine(task.intent ?? ''));
    const share = isEvery ? 1 : Math.min(1, FILES_OF_A_DIRECTORY / files.length);
    const counted = isEvery ? files.slice(0, MAX_FILES.every) : files.length > MAX_FILES.few ? [] : files;
    for (const file of counted) raise(file.path, chance * share);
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
