// What git would merge without a word: two changes each add a thing of which there can be only one.

import { append } from '../../common/base/collections.js';
import { directoryOf } from '../../common/base/paths.js';
import { isBinaryName, isProse } from '../../common/formats/file-types.js';
import type { Claim } from '../changes/claims.js';
import { type Delta, type FileDelta, isRenamed, originOf } from '../changes/delta.js';
import { isAmongAdded } from '../changes/line-diff.js';
import type { LineRange, Sentence } from '../changes/model.js';
import { type Clash, type EditedFile, touching } from '../changes/overlap.js';

/** Something that a change adds, and that another file must not add too. */
interface Addition {
  path: string;
  /** Two additions with one identity are the same thing, made by the same commit or twice alike. */
  identity: string;
  /** As in "both add …". */
  what: string;
  definition?: string;
  line?: number;
}

/** By what they occupy. */
export type Additions = ReadonlyMap<string, readonly Addition[]>;

/** `0002_users.sql`, `V2_1__users.sql`, `20240131120000_users/up.sql`: the directory, the entry's stem, and its number. */
const NUMBERED = /^((?:.*\/)?)([Vv]?(\d+(?:[._-]\d+)*)[_-][^./]*)(?:\.[^/]*|\/[^/]+)$/;
const MIGRATIONS = /migrat|(?:^|\/)(?:alembic\/versions|db\/changelog)\//i;

function findMigration(file: FileDelta): [string, Addition] | undefined {
  const { path, old, now } = file;
  const [, directory = '', stem = '', number] = (now && (!old || isRenamed(file)) && NUMBERED.exec(path)) || [];
  const isMigration = MIGRATIONS.test(directory) && !isProse(path) && !isBinaryName(path);
  if (number === undefined || !isMigration) return undefined;
  return [`${directory}\0${number.replace(/^0+/, '')}`, { path, identity: stem, what: `the migration ${number}` }];
}

export function findAdditions(files: Delta, sources: readonly EditedFile[]): Additions {
  const additions = new Map<string, Addition[]>();
  for (const file of files.values()) {
    const migration = findMigration(file);
    if (migration) append(additions, ...migration);
  }
  for (const file of sources)
    for (const { name, key, line, package: within } of file.edit.claims.filter((claim) => claim.package)) {
      const addition = {
        path: file.path,
        identity: originOf(file),
        what: `${name} to the package ${within}`,
        definition: name,
        line,
      };
      append(additions, `${directoryOf(file.path)}\0${within}\0${key}`, addition);
    }
  return additions;
}

const lineOf = ({ line }: { line?: number }): LineRange[] => (line === undefined ? [] : [[line, line]]);

/** One migration number in one directory, or one name in two files of a package. */
export function findDuplicates(ours: Additions, theirs: Additions): Clash[] {
  const without = (additions: readonly Addition[], others: readonly Addition[]): Addition | undefined =>
    additions.find(({ identity }) => !others.some((other) => other.identity === identity));
  return [...ours].flatMap(([place, own]): Clash[] => {
    const others = theirs.get(place) ?? [];
    const [a, b] = [without(own, others), without(others, own)];
    if (!a || !b) return [];
    const sentence: Sentence = [`Both add ${a.what}: `, 0, ` in ${a.path}, and `, 1, ` in ${b.path}.`];
    const { path, definition } = a;
    return [
      { kind: 'definition', path, otherPath: b.path, lines: [lineOf(a), lineOf(b)], definition, sentences: [sentence] },
    ];
  });
}

/** One name at two places of one file. At one place, the two would conflict or be the same. The hunks must be from one old text. */
export function findDuplicatesInFile(a: EditedFile, b: EditedFile): Clash[] {
  const addedApart = ({ edit }: EditedFile, other: EditedFile): Claim[] => {
    const apart = edit.hunks.filter((hunk) => touching(hunk, other.edit.hunks, 'old').length === 0);
    return edit.claims.filter(({ line }) => isAmongAdded(apart, line));
  };
  if (a.edit.claims.length * b.edit.claims.length === 0) return [];
  const theirs = new Map(addedApart(b, a).map((claim) => [claim.key, claim]));
  return addedApart(a, b).flatMap((claim): Clash[] => {
    const other = theirs.get(claim.key);
    if (!other) return [];
    const sentence: Sentence = [
      `Both add ${claim.name}: `,
      0,
      ` on line ${claim.line}, and `,
      1,
      ` on line ${other.line}.`,
    ];
    const path = a.path === b.path ? a.path : originOf(a);
    return [
      {
        kind: 'definition',
        path,
        lines: [lineOf(claim), lineOf(other)],
        definition: claim.name,
        sentences: [sentence],
      },
    ];
  });
}
