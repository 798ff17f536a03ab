import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Cache } from '../common/base/cache.js';
import { present } from '../common/base/collections.js';
import { quoted, Refusal } from '../common/base/refusal.js';
import type { Git } from './git.js';
import { type Location, readGitFile } from './location.js';
import { ABSENT, settledStampOf, statsAt } from './stamps.js';

export const [HEADS, REMOTES] = ['refs/heads/', 'refs/remotes/'];
/** Where `episode share` pushes. */
export const SHARED_REFS = 'refs/majordomus/';

/** The subject of the commits of `episode share`, by which a branch that carries them is known. */
export const SHARED_SUBJECT = 'majordomus-episodes/1';

/** A ref that names a commit directly. */
export interface Ref {
  fullName: string;
  /** As people write it, such as `fix` or `origin/fix`. */
  name: string;
  /** The name without its remote. Absent under `refs/majordomus/`. */
  branch?: string;
  head: string;
  /** Of its commit, in milliseconds. */
  time: number;
  subject: string;
  /** The full name of a local branch's upstream. */
  upstream?: string;
}

const FORMAT = ['refname', 'objectname', 'objecttype', 'symref', 'upstream', 'committerdate:unix', 'subject']
  .map((field) => `%(${field})%00`)
  .join('');

async function askForRefs(git: Git, location: Location): Promise<Ref[]> {
  const { output } = await git.run(location, ['for-each-ref', `--format=${FORMAT}`, HEADS, REMOTES, SHARED_REFS]);
  const rows = output
    .toString()
    .split('\0\n')
    .map((row) => row.split('\0'));
  const fullNames = new Set(rows.map(([fullName]) => fullName));
  return rows.flatMap(([fullName = '', head = '', type, target, upstream, time, subject = '']) => {
    if (type !== 'commit' || target) return [];
    const ref = {
      fullName,
      head,
      time: 1000 * Number(time),
      subject: subject.slice(0, 100),
      upstream: present(upstream),
    };
    const short = fullName.split('/').slice(2).join('/');
    if (fullName.startsWith(HEADS)) return { ...ref, name: short, branch: short };
    if (fullName.startsWith(SHARED_REFS)) return { ...ref, name: fullName };
    // As in git, a local branch has the first claim to a name.
    const name = fullNames.has(HEADS + short) ? `remotes/${short}` : short;
    return { ...ref, name, branch: short.slice(short.indexOf('/') + 1) };
  });
}

function directoriesUnder(directory: string): string[] {
  try {
    const inner = readdirSync(directory, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return [directory, ...inner.flatMap(({ name }) => directoriesUnder(join(directory, name)))];
  } catch {
    return [directory];
  }
}

function stampIfSettled(path: string): number {
  const stats = statsAt(path);
  return stats ? settledStampOf(stats) : ABSENT;
}

const known = new Cache<string, { stamps: [path: string, stamp: number][]; refs: Ref[] }>(
  ({ stamps, refs }) => 200 * stamps.length + 500 * refs.length,
);

/** By full name, and the same list while none has moved. Git renames a ref into place, so its directory tells of that. */
export async function listRefs(git: Git, location: Location): Promise<readonly Ref[]> {
  const { commonDirectory } = location;
  const before = known.get(commonDirectory);
  if (before?.stamps.every(([path, stamp]) => stampIfSettled(path) === stamp)) return before.refs;
  const files = ['packed-refs', 'reftable', 'config'].map((name) => join(commonDirectory, name));
  const stamps = [...files, ...directoriesUnder(join(commonDirectory, 'refs'))].map((path): [string, number] => [
    path,
    stampIfSettled(path),
  ]);
  return known.set(commonDirectory, { stamps, refs: await askForRefs(git, location) }).refs;
}

/** A name, perhaps with `~2` or `^`. No option, range, pattern, path or search of messages. */
export const REVISION = /^(?![-^])(?!.*\.\.)[^\p{Cc} :?*[\\{}]{1,255}$/u;

/** The id of the commit that a revision names. */
export async function parseRevision(git: Git, location: Location, name: string): Promise<string | undefined> {
  if (!REVISION.test(name)) return undefined;
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
  const { output, code } = await git.run(location, args, { answers: [1, 128] });
  return code === 0 ? output.toString().trim() : undefined;
}

export const atRef = (location: Location, { head, name, branch }: Pick<Ref, 'head' | 'name' | 'branch'>): Location => ({
  ...location,
  commit: { id: head, name, branch },
});

/** A branch comes before a tag of its name, and after `HEAD` or a full id, so that a push cannot stand in for either. */
export async function locateRef(git: Git, location: Location, name: string): Promise<Location> {
  const refs = /^(?:HEAD|[0-9a-f]{40}|[0-9a-f]{64})$/.test(name) ? [] : await listRefs(git, location);
  const ref = refs.find((one) => one.fullName === name) ?? refs.find((one) => one.name === name);
  const head = ref?.head ?? (await parseRevision(git, location, name));
  if (head) return atRef(location, ref ?? { head, name });
  throw new Refusal(
    'not_found',
    `The ref ${quoted(name)} is no branch, tag or commit here. Fetch it, or name another.`,
  );
}

/** The branch that HEAD names. */
export async function readHeadBranch(git: Git, location: Location): Promise<string | undefined> {
  const { output } = await git.run(location, ['symbolic-ref', '-q', 'HEAD'], { answers: [1] });
  return present(output.toString().trim().slice(HEADS.length));
}

/** A bare repository's files are those of its HEAD. Any other location is given back as it is. */
export async function withBareHead(git: Git, location: Location): Promise<Location> {
  if (!location.isBare) return location;
  const written = readGitFile(join(location.gitDirectory, 'HEAD'));
  // The file tells unless HEAD is detached or in a reftable.
  const ref = (await listRefs(git, location)).find(({ fullName }) => written === `ref: ${fullName}`);
  const branch = ref?.branch ?? (await readHeadBranch(git, location));
  const id = ref?.head ?? (await parseRevision(git, location, 'HEAD'));
  if (id) return { ...location, bareHead: id, commit: location.commit ?? { id, name: branch ?? 'HEAD', branch } };
  throw new Refusal(
    'unavailable',
    `HEAD of the bare repository ${quoted(location.root)} names ${quoted(branch ?? '')}, which has no commit. Fetch it, or name the default branch with \`git symbolic-ref HEAD refs/heads/NAME\`.`,
  );
}
