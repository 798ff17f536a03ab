import { dirname, join, sep } from 'node:path';
import { containsPath, LOCAL_DIRECTORY } from '../../common/base/paths.js';
import { platform } from '../../common/base/platform.js';
import { isTop, type Location, nearest, rootPrefixOf } from '../../source/location.js';
import { resolveRealPath, stampAt, statsAt } from '../../source/stamps.js';
import type { Status } from '../../source/status.js';
import { digest, type Journal } from './journal.js';
import type { Session } from './session.js';

const MAX_COMMITS = 20;
/** Of the other sessions, those that wrote last are asked whether an edit is theirs. */
const MAX_OTHERS = 8;

/** An absolute path from the root. Nothing when it lies outside, in git's data, or in a nested repository or worktree. */
function pathIn({ root, top }: Location, file: string): string | undefined {
  const existing = nearest(dirname(file), (directory) => resolveRealPath(directory) !== undefined) ?? sep;
  const real = join(resolveRealPath(existing) ?? existing, platform.pathBelow(existing, file) ?? '.');
  const [path, holder] = [platform.pathBelow(root, real), nearest(dirname(real), isTop)];
  if (path === undefined || path === '.' || holder === undefined || !platform.isSamePath(holder, top)) return undefined;
  const isOrdinary = !path.split('/').includes('.git') && !/\p{Cc}/u.test(path) && path.length < 4096;
  return isOrdinary && !containsPath(LOCAL_DIRECTORY, path) ? path : undefined;
}

/** A deleted file has no time, but its removal changed the directory above it. */
const changedAt = (path: string): number =>
  statsAt(nearest(path, (one) => statsAt(one) !== undefined) ?? path)?.ctimeMs ?? -1;

/** The files of the last commit and of the others since a time, from the root. A moved file has both its names. */
async function committedSince({ git, location }: Session, head: string, since: number): Promise<string[]> {
  const recent = [
    'rev-list',
    '--first-parent',
    `--max-count=${MAX_COMMITS}`,
    `--max-age=${Math.floor(since / 1000)}`,
    head,
    '--',
  ];
  const input = (await git.run(location, recent)).output.toString() || `${head}\n`;
  const paths = await git.records(location, ['diff-tree', '--stdin', '-r', '-z', '--no-commit-id', '--name-only'], {
    input,
  });
  const prefix = rootPrefixOf(location);
  return paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
}

/** The changed files that were written since the turn began. A command that also commits them hides them from the status. */
async function writtenByShell(session: Session, { head, changed }: Status, since: number): Promise<string[]> {
  const { location, event } = session;
  const committed = head && /\bcommit\b/.test(event.shell ?? '') ? await committedSince(session, head, since) : [];
  return [...changed, ...committed].filter((path) => changedAt(join(location.root, path)) >= since);
}

const versionKey = ({ root }: Location, path: string): string => digest(path, stampAt(join(root, path)));

/** The files that a status would call gone, in a third of its time. */
export async function listDeleted({ git, location }: Session): Promise<string[]> {
  const staged = ['diff-index', '--cached', '-z', '--relative', '--name-only', '--diff-filter=D', 'HEAD', '--'];
  const lists = await Promise.all([
    git.records(location, ['ls-files', '-z', '--deleted']),
    // It exits 128 before the first commit.
    git.records(location, staged, { answers: [128] }),
  ]);
  return lists.flat();
}

/** Notes what is already deleted when a turn begins. A write beside such a file would else look like its removal. */
export function noteDeleted({ location }: Session, journal: Journal, deleted: readonly string[]): void {
  journal.claim(deleted.map((path) => versionKey(location, path)));
}

/** The files that an event's tool edited, from the root. */
export async function editedFiles(
  session: Session,
  journal: Journal | undefined,
  status: () => Promise<Status>,
): Promise<string[]> {
  const { event, location } = session;
  const isShell = event.shell !== undefined;
  if (isShell && !journal) return [];
  const found = isShell
    ? await writtenByShell(session, await status(), journal?.noted<number>('turnStartedAt') ?? 0)
    : event.files.flatMap((file) => pathIn(location, file) ?? []);
  const byKey = new Map(found.map((path) => [versionKey(location, path), path]));
  const unseen = new Set(journal?.claim([...byKey.keys()]));
  // Another session in this worktree may have written it while the command ran.
  for (const id of isShell && unseen.size > 0 ? session.listOthers().slice(0, MAX_OTHERS) : [])
    for (const key of session.journalOf(id).keys()) unseen.delete(key);
  return [...byKey].flatMap(([key, path]) => (!isShell || unseen.has(key) ? path : []));
}
