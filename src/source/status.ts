import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../common/base/collections.js';
import { containsPath, directoryOf } from '../common/base/paths.js';
import { readFilters } from './attributes.js';
import { uneditedAmong, withoutFilters } from './filters.js';
import type { Git } from './git.js';
import { isOrdinaryPath, type Location, rootPrefixOf } from './location.js';

/** A file under the root that may differ from HEAD. */
export interface StatusEntry {
  path: string;
  /** What HEAD has there. */
  atHead?: { mode: string; id: string };
  /** Git no longer sees it: it is deleted, or was taken out of the index and is ignored. */
  isGone?: boolean;
  isUnmerged?: boolean;
  /** The filter that git would store it through. */
  filter?: string;
}

export interface Status {
  branch?: string;
  head?: string;
  isDirty: boolean;
  entries: StatusEntry[];
  /** Their paths, and those of them that git does not track. */
  changed: string[];
  untracked: string[];
  /** The ignored files, but for those in an ignored directory. */
  ignored: string[];
}

/** By a record's first character: how many fields precede its path, and where HEAD's mode and id are. */
const RECORDS: Record<string, { fields: number; mode?: number; id?: number }> = {
  1: { fields: 8, mode: 3, id: 6 },
  u: { fields: 10, mode: 4, id: 8 },
  '?': { fields: 1 },
  '!': { fields: 1 },
};

const STATUS = [
  'status',
  '--porcelain=v2',
  '-z',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=all',
  '--ignored=matching',
  '--ignore-submodules=all',
];

interface Row {
  kind: string;
  fields: string[];
  path: string;
}

/** From the top of the work tree. */
export const pathOfRecord = (record: string): string =>
  record.split(' ').slice(RECORDS[record.charAt(0)]?.fields).join(' ');

function parseRows(records: readonly string[], location: Location): Row[] {
  const prefix = rootPrefixOf(location);
  const rows = records.flatMap((record) => {
    const [kind, fields, path] = [record.charAt(0), record.split(' '), pathOfRecord(record)];
    // A name that ends in `/` is an ignored directory, or a repository nested in this one.
    const isOurs = kind in RECORDS && path.startsWith(prefix) && isOrdinaryPath(path.slice(prefix.length));
    return isOurs ? { kind, fields, path: path.slice(prefix.length) } : [];
  });
  // Git lists a bare repository inside the tree, its own too, as untracked files.
  const gitData = rows
    .filter(
      ({ kind, path }) => kind === '?' && path.endsWith('/HEAD') && existsSync(join(location.root, path, '../objects')),
    )
    .map(({ path }) => directoryOf(path));
  return rows.filter(({ kind, path }) => kind !== '?' || !gitData.some((directory) => containsPath(directory, path)));
}

const onlyLooks = new WeakMap<Git, Map<string, Promise<Status>>>();

/** A short command asks git once for each tree, however many of its parts want to know. */
export function readStatus(git: Git, location: Location): Promise<Status> {
  const { id: head, branch } = location.commit ?? {};
  if (head)
    return Promise.resolve({ branch, head, isDirty: false, entries: [], changed: [], untracked: [], ignored: [] });
  if (!git.isOneShot) return askStatus(git, location);
  const byRoot = remember(onlyLooks, git, () => new Map<string, Promise<Status>>());
  return remember(byRoot, location.root, () => askStatus(git, location));
}

const askStatus = async (git: Git, location: Location): Promise<Status> =>
  parseStatus(git, location, await askForRecords(git, location));

/** What `git status` prints: of the whole tree, or of some `paths` from its top. */
export async function askForRecords(git: Git, location: Location, paths: readonly string[] = []): Promise<string[]> {
  const pathspecs = paths.map((path) => `:(top,literal)${path}`);
  return git.records(location, [...STATUS, '--', ...pathspecs], { settings: await withoutFilters(git, location) });
}

export async function parseStatus(git: Git, location: Location, records: readonly string[]): Promise<Status> {
  const header = (name: string): string | undefined =>
    records.find((record) => record.startsWith(`# ${name} `))?.slice(name.length + 3);
  const [head, branch] = [header('branch.oid'), header('branch.head')];
  const rows = parseRows(records, location);
  const pathsOf = (kind: string): string[] => rows.flatMap((row) => (row.kind === kind ? row.path : []));
  const changedRows = rows.filter(({ kind }) => kind !== '!');
  const filters = await readFilters(
    git,
    location,
    changedRows.map(({ path }) => path),
  );
  const onlyOnDisk = changedRows.filter(({ fields, path }) => fields[1] === '.M' && filters.has(path));
  const unedited = await uneditedAmong(
    git,
    location,
    onlyOnDisk.map(({ path }) => path),
    filters,
  );
  const entries = new Map<string, StatusEntry>();
  for (const { kind, fields, path } of changedRows.filter((row) => !unedited.has(row.path))) {
    const { mode, id } = RECORDS[kind] ?? {};
    entries.set(path, {
      path,
      atHead: mode && id ? { mode: fields[mode] as string, id: fields[id] as string } : entries.get(path)?.atHead,
      isGone: kind === '1' && fields[1]?.includes('D'),
      isUnmerged: kind === 'u',
      filter: filters.get(path),
    });
  }
  return {
    branch: branch === '(detached)' ? undefined : branch,
    head: head === '(initial)' ? undefined : head,
    isDirty: records.filter((record) => !/^[#!]/.test(record)).length > unedited.size,
    entries: [...entries.values()],
    changed: [...entries.keys()],
    untracked: pathsOf('?'),
    ignored: pathsOf('!'),
  };
}

/**
 * Those of some files that differ from git's index. `git status` takes a file of the same size and time for unchanged,
 * since it is told to overlook what a copy or a mount alters.
 */
export async function differingAmong(
  git: Git,
  location: Location,
  blobs: ReadonlyMap<string, string>,
): Promise<string[]> {
  if (blobs.size === 0) return [];
  const args = ['ls-files', '-z', '--stage'];
  const staged = blobs.size <= 100 ? git.recordsAbout(location, args, [...blobs.keys()]) : git.records(location, args);
  const unlike = (await staged).flatMap((record) => {
    const [id = '', path] = [record.split(' ', 2)[1], record.slice(record.indexOf('\t') + 1)];
    const blob = blobs.get(path);
    return blob === undefined || blob === id || /["\n]/.test(path) ? [] : { path, id };
  });
  if (unlike.length === 0) return [];
  // Line ends may differ by design, so git has the last word.
  const input = unlike.map(({ path }) => `${join(location.root, path)}\n`).join('');
  const settings = await withoutFilters(git, location);
  const ids = (await git.run(location, ['hash-object', '--stdin-paths'], { input, settings, answers: [128] })).output
    .toString()
    .split('\n');
  return unlike.filter(({ id }, at) => ids[at] !== id).map(({ path }) => path);
}
