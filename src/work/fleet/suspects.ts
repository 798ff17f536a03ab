// Which changes may break each other, as far as their words tell. Most pairs share none, and are never resolved.

import { isConstructor } from '../../analysis/links/breaks.js';
import { dialectOf } from '../../analysis/links/dialects.js';
import { append } from '../../common/base/collections.js';
import { directoryOf, nameOf } from '../../common/base/paths.js';
import { isProgramSource } from '../../common/formats/file-types.js';
import { modulePathOf } from '../../snapshot/index/file-names.js';
import { isRenamed, originOf } from '../changes/delta.js';
import type { LostName } from '../changes/lost-names.js';
import type { TouchedDefinition } from '../changes/model.js';
import type { EditedFile } from '../changes/overlap.js';

/** What a change takes from others: a definition, another name or, with neither, the file's old path. */
export interface Broken {
  file: EditedFile;
  /** Its key in `Names.users`. */
  word: string;
  definition?: TouchedDefinition;
  lost?: LostName;
}

/** One change, arranged for the question of what it breaks and what it leans on. */
export interface Names {
  files: readonly EditedFile[];
  broken: Broken[];
  /** By word, the files whose added lines hold it. */
  users: Map<string, EditedFile[]>;
}

/** Keeps the words of imports apart from those of code. */
const inImport = (word: string): string => `/${word}`;

/** A word that an import of a file holds. */
function wordOfModule(path: string): string {
  const module = dialectOf(path)?.sees === 'directory' ? directoryOf(path) : modulePathOf(path);
  return inImport(nameOf(module).split('.')[0] ?? '');
}

export function namesOf(files: readonly EditedFile[]): Names {
  const names: Names = { files, broken: [], users: new Map() };
  const sources = files.filter(({ path }) => isProgramSource(path));
  for (const file of sources) {
    const { uses, imported, definitions } = file.edit;
    for (const word of [...uses, ...imported.map(inImport)]) append(names.users, word, file);
    for (const definition of definitions.filter(({ change }) => change === 'removed' || change === 'signature')) {
      const word = (isConstructor(definition) && definition.container) || definition.name;
      names.broken.push({ file, word, definition });
    }
  }
  // A definition that is itself gone is told of with its own file.
  const removed = new Set(
    names.broken.flatMap(({ definition }) => (definition?.change === 'removed' ? definition.name : [])),
  );
  for (const file of sources)
    for (const lost of file.edit.lostNames)
      if (lost.how === 'field' || !removed.has(lost.name)) names.broken.push({ file, word: lost.name, lost });
  for (const file of sources)
    if (!file.now || isRenamed(file)) names.broken.push({ file, word: wordOfModule(originOf(file)) });
  return names;
}

/** Something broken, and the files of the other change whose added lines hold its word. */
export interface Suspect extends Broken {
  users: EditedFile[];
}

const keyOf = ({ file, word, definition }: Broken): string =>
  `${originOf(file)}\0${definition?.container}\0${definition?.name ?? word}`;

/** Without what both changes break, since each has then mended its own uses. */
export function findSuspects(definer: Names, other: Names): Suspect[] {
  // An edit of a file that the definer deletes is a conflict already, and its own uses add nothing to that.
  const isDeleted = (user: EditedFile): boolean =>
    definer.files.some((file) => !file.now && originOf(file) === originOf(user));
  const suspects = definer.broken.flatMap((broken) => {
    const mayUse = (user: EditedFile): boolean =>
      broken.lost?.how !== 'import' || originOf(user) === originOf(broken.file);
    const users = other.users.get(broken.word)?.filter((user) => !isDeleted(user) && mayUse(user));
    return users?.length ? { ...broken, users } : [];
  });
  const alsoBroken = new Set(suspects.length > 0 ? other.broken.map(keyOf) : []);
  return suspects.filter((suspect) => !alsoBroken.has(keyOf(suspect)));
}
