import type { Git, Settings } from './git.js';
import { type Location, rootPrefixOf } from './location.js';

export interface Status {
  branch?: string;
  head?: string;
  isDirty: boolean;
  /** The files under the root that git neither tracks nor ignores. */
  untracked: string[];
  /** Those, and the tracked ones that differ from HEAD. */
  changed: string[];
}

/** By the first letter of a record: changed, unmerged, untracked. */
const FIELDS_BEFORE_PATH: Record<string, number> = { 1: 8, u: 10, '?': 1 };

/** `git status` runs each configured clean filter on a changed file, unless every one is emptied by name. */
export async function withoutFilters(git: Git, location: Location): Promise<Settings> {
  const keys = await git.records(location, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'], {
    answers: [1],
  });
  const filters = new Set(keys.map((key) => key.slice(0, key.lastIndexOf('.'))));
  return Object.fromEntries(
    [...filters].flatMap((filter) => [
      [`${filter}.clean`, ''],
      [`${filter}.process`, ''],
      [`${filter}.required`, 'false'],
    ]),
  );
}

export async function readStatus(git: Git, location: Location): Promise<Status> {
  const records = await git.records(
    location,
    [
      'status',
      '--porcelain=v2',
      '-z',
      '--branch',
      '--no-ahead-behind',
      '--no-renames',
      '--untracked-files=all',
      '--ignore-submodules=all',
    ],
    { settings: await withoutFilters(git, location) },
  );
  const header = (name: string): string | undefined =>
    records.find((record) => record.startsWith(`# ${name} `))?.slice(name.length + 3);
  const [head, branch] = [header('branch.oid'), header('branch.head')];
  const prefix = rootPrefixOf(location);
  const pathsOf = (kinds: string): string[] =>
    records.flatMap((record) => {
      const kind = record.charAt(0);
      const path = kinds.includes(kind) ? record.split(' ').slice(FIELDS_BEFORE_PATH[kind]).join(' ') : '/';
      // A name that ends in `/` is a repository or a worktree nested in this one.
      return path.startsWith(prefix) && !path.endsWith('/') ? path.slice(prefix.length) : [];
    });
  return {
    branch: branch === '(detached)' ? undefined : branch,
    head: head === '(initial)' ? undefined : head,
    isDirty: records.some((record) => !record.startsWith('#')),
    untracked: pathsOf('?'),
    changed: pathsOf('1u?'),
  };
}

/** Those of `paths` that `.gitattributes` marks as generated or vendored. */
export async function generatedAmong(git: Git, location: Location, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const input = `${paths.join('\0')}\0`;
  const fields = await git.records(location, ['check-attr', '-z', '--stdin', '--all'], { input });
  const marked: string[] = [];
  for (let at = 0; at < fields.length; at += 3) {
    const isMark = fields[at + 1] === 'linguist-generated' || fields[at + 1] === 'linguist-vendored';
    if (isMark && (fields[at + 2] === 'set' || fields[at + 2] === 'true')) marked.push(fields[at] as string);
  }
  return marked;
}
