import { join } from 'node:path';
import { groupBy } from '../../common/base/collections.js';
import { ancestorsOf } from '../../common/base/paths.js';
import type { Git } from '../git.js';
import type { Location } from '../location.js';
import { statsAt } from '../stamps.js';
import { askForRecords, pathOfRecord } from '../status.js';
import { IndexFile } from './index-file.js';

/** Git matches each file against each path that it is given, so with more it is quicker to ask about all. */
const MAX_ASKED = 64;
/** The order in which git prints the kinds of record. */
const KINDS = '1u?!';

const isUntracked = (record: string): boolean => /^[?!]/.test(record);

/** What git would print for a touched path, where that is plain. `before` is what it printed for it and all under it. */
function foresee(top: string, index: IndexFile, path: string, before: readonly string[]): string[] | undefined {
  const stats = statsAt(join(top, path));
  if (!stats) return before.every(isUntracked) && index.lacks(path) ? [] : undefined;
  const [record, another] = before;
  if (!stats.isFile() || another || (record && pathOfRecord(record) !== path)) return undefined;
  if (record && isUntracked(record)) return [record];
  const entry = index.plainEntry(path);
  // Git calls a file of another size modified without opening it. A recorded size of 0 means that it must look.
  if (entry?.mode !== (stats.mode & 0o100 ? '100755' : '100644')) return undefined;
  if (entry.size === 0 || entry.size === stats.size % 2 ** 32) return undefined;
  const { mode, id } = entry;
  const [, staged = '.', , modeAtHead = mode, , , idAtHead = id] = record?.split(' ') ?? [];
  return [`1 ${staged[0]}M N... ${modeAtHead} ${mode} ${mode} ${idAtHead} ${id} ${path}`];
}

/** The records of `git status` now, given those before and that nothing changed but at or under `touched`. */
export async function patchRecords(
  git: Git,
  location: Location,
  before: readonly string[],
  touched: readonly string[],
): Promise<string[]> {
  const isTouched = new Set(touched);
  const byTouched = groupBy(
    before.filter((record) => !record.startsWith('#')),
    (record) => {
      const path = pathOfRecord(record);
      return [path, ...ancestorsOf(path)].find((one) => isTouched.has(one));
    },
  );
  const index = new IndexFile(location);
  const [records, asked]: [string[], string[]] = [[...(byTouched.get(undefined) ?? [])], []];
  if (touched.length > MAX_ASKED) return askForRecords(git, location);
  for (const path of touched) {
    const foreseen = foresee(location.top, index, path, byTouched.get(path) ?? []);
    if (foreseen) records.push(...foreseen);
    else asked.push(path);
  }
  const answered = asked.length > 0 ? await askForRecords(git, location, asked) : [];
  const rows = [...new Set([...records, ...answered])]
    .filter((record) => !record.startsWith('#'))
    .map((record) => ({ record, key: Buffer.from(KINDS.indexOf(record.charAt(0)) + pathOfRecord(record)) }))
    .sort((a, b) => Buffer.compare(a.key, b.key));
  return [...before.filter((record) => record.startsWith('#')), ...rows.map(({ record }) => record)];
}
