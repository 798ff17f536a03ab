import { hash } from 'node:crypto';
import { batched } from '../../common/base/batched.js';
import { AsyncCache } from '../../common/base/cache.js';
import { append } from '../../common/base/collections.js';
import { stemOf } from '../../common/base/paths.js';
import { platform } from '../../common/base/platform.js';
import { Refusal } from '../../common/base/refusal.js';
import type { Git } from '../../source/git.js';
import { isOrdinaryPath, type Location, rootPrefixOf } from '../../source/location.js';
import { stampAt } from '../../source/stamps.js';
import type { Delta, FileDelta, Version } from './delta.js';
import { type Fork, readForks } from './forks.js';

const MAX_COMMITS = 5000;
const RECENT_COMMITS = 100;
/** More would filter no faster than we do. */
const MAX_PATHSPECS = 200;
const RAW_DIFF = ['diff-tree', '-r', '-z', '--raw', '--no-abbrev', '--relative', '--ignore-submodules=all'];

/** A symlink has no lines. */
export const versionInGit = (path: string, mode: string, id: string): Version | undefined =>
  /^0+$/.test(id) ? undefined : { id, path, unreadable: mode.startsWith('100') ? undefined : 'binary' };

/** What `diff-tree --stdin --always` prints: for each line of its input, the commit and then its files. */
function parseRaw(fields: readonly string[]): FileDelta[][] {
  const diffs: FileDelta[][] = [];
  for (let at = 0; at < fields.length; ) {
    const field = fields[at++] as string;
    if (!field.startsWith(':')) {
      diffs.push([]);
      continue;
    }
    const [oldMode = '', newMode = '', oldId = '', newId = '', status = ''] = field.slice(1).split(' ');
    const from = fields[at++] as string;
    const path = status.startsWith('R') ? (fields[at++] as string) : from;
    if (isOrdinaryPath(from) && isOrdinaryPath(path))
      diffs.at(-1)?.push({ path, old: versionInGit(from, oldMode, oldId), now: versionInGit(path, newMode, newId) });
  }
  return diffs;
}

/** What each path has held, the newest first; `undefined` where it was deleted. */
type Versions = Map<string, (Version | undefined)[]>;

type Asked<Question> = Question & { location: Location };

/** Questions about the same paths of the same repository can share a process, whichever worktree they come from. */
const groupOf = (location: Location): string => `${location.commonDirectory}\0${rootPrefixOf(location)}`;

/** Deepening a shallow clone gives old commits parents. */
const depthOf = ({ commonDirectory }: Location): number => stampAt(`${commonDirectory}/shallow`);

/** Questions about commits, given as full ids. Commits never change, so git is asked each only once, and many at a time. */
export class CommitGraph {
  private readonly answers = new AsyncCache<{ size: number } | unknown[]>(
    (rows, key) => key.length + (Array.isArray(rows) ? 80 * rows.length : 400 * rows.size),
  );

  private readonly forks = new AsyncCache<Fork>(({ own, behind }) => 400 + 80 * own.length + 8 * behind.length);
  private readonly times = new AsyncCache<number>(() => 50);

  private readonly askFork = batched<Asked<{ head: string; tips: readonly string[] }>, Fork>((asked) =>
    readForks(
      this.git,
      asked[0].location,
      asked.map(({ head }) => head),
      asked[0].tips,
    ),
  );

  private readonly askDelta = batched<Asked<{ from: string; to: string }>, Delta>(async (asked) => {
    const pairs = asked.map(({ from, to }) => `${to} ${from}`);
    // Renames are found from contents, which a partial clone may lack.
    const diffs = await this.diffTrees(asked[0].location, pairs, ['-M', '-l1000']).catch((error) => {
      if (asked.length > 1) throw error;
      return this.diffTrees(asked[0].location, pairs, ['-M100%']);
    });
    return diffs.map((files) => new Map(files.map((file) => [file.path, file])));
  });

  private readonly askVersions = batched<Asked<{ commits: readonly string[]; paths: readonly string[] }>, Versions>(
    async (asked) => {
      const commits = [...new Set(asked.flatMap((one) => one.commits))];
      const paths = [...new Set(asked.flatMap((one) => one.paths))];
      const [literal = [], tooLong] = platform.commandLines(paths.map((path) => `:(literal)${path}`));
      const pathspecs = tooLong || paths.length > MAX_PATHSPECS ? [] : literal;
      const diffs = await this.diffTrees(asked[0].location, commits, ['--no-renames', '--', ...pathspecs]);
      const byCommit = new Map(commits.map((commit, at) => [commit, diffs[at] ?? []]));
      return asked.map((one) => {
        const versions: Versions = new Map();
        const wanted = new Set(one.paths);
        for (const commit of one.commits)
          for (const { path, now } of byCommit.get(commit) ?? []) if (wanted.has(path)) append(versions, path, now);
        return versions;
      });
    },
  );

  private readonly askTime = batched<Asked<{ commit: string }>, number>(async (asked) => {
    const input = asked.map(({ commit }) => `${commit}\n`).join('');
    const { output } = await this.git.run(asked[0].location, ['rev-list', '--no-walk', '--timestamp', '--stdin'], {
      input,
    });
    const times = new Map(
      [...output.toString().matchAll(/^(\d+) (\w+)$/gm)].map(([, time, commit]) => [commit, Number(time)]),
    );
    return asked.map(({ commit }) => 1000 * (times.get(commit) ?? 0));
  });

  constructor(private readonly git: Git) {}

  fork(location: Location, head: string, tips: readonly string[]): Promise<Fork> {
    const ask = (): Promise<Fork> => this.askFork(`${location.commonDirectory} ${tips}`, { location, head, tips });
    return this.forks.memo(`${head} ${tips} ${depthOf(location)}`, ask);
  }

  /** When a commit was made, in milliseconds. */
  timeOf(location: Location, commit: string): Promise<number> {
    return this.times.memo(commit, () => this.askTime(location.commonDirectory, { location, commit }));
  }

  /** The commits that were made on this line of work, without those merged into it. */
  firstParents(location: Location, tips: readonly string[]): Promise<string[]> {
    return this.lines(location, ['rev-list', '--first-parent', `--max-count=${MAX_COMMITS}`, ...tips, '--']);
  }

  async delta(location: Location, from: string, to: string): Promise<Delta> {
    if (from === to) return new Map();
    return this.remember(`delta ${from} ${to}`, () => this.askDelta(groupOf(location), { location, from, to }));
  }

  /** What some commits, the newest first, left at each of `paths`. */
  async versions(location: Location, all: readonly string[], paths: readonly string[]): Promise<Versions> {
    const commits = all.slice(0, MAX_COMMITS);
    if (commits.length * paths.length === 0) return new Map();
    return this.remember(`versions ${hash('sha1', [...commits, '', ...paths].join('\0'))}`, () =>
      this.askVersions(groupOf(location), { location, commits, paths }),
    );
  }

  /** Of the last commits on the line of `tip`, those that add or remove a line with one of `words`, each with its parent. */
  async commitsChanging(
    location: Location,
    tip: string,
    words: readonly string[],
  ): Promise<[commit: string, parent: string][]> {
    const line = await this.lines(location, [
      'rev-list',
      '--first-parent',
      `--max-count=${RECENT_COMMITS + 1}`,
      tip,
      '--',
    ]);
    const pairs = line.slice(1).map((parent, at): [string, string] => [line[at] as string, parent]);
    const pattern = `(^|[^A-Za-z0-9_])(${words.map((word) => word.replaceAll('$', '[$]')).join('|')})([^A-Za-z0-9_]|$)`;
    const args = [...RAW_DIFF, '--stdin', '--no-renames', `-G${pattern}`];
    const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
    const [fields, deletions] = await Promise.all([
      this.remember(`${tip} ${pairs.length} ${pattern}`, () => this.git.records(location, args, { input })),
      this.remember(`${tip} ${pairs.length} deletions`, () =>
        this.git.records(location, [...RAW_DIFF, '--stdin', '--always', '--no-renames', '--diff-filter=D'], { input }),
      ),
    ]);
    // A file that moves need not hold its own name.
    const deleted = parseRaw(deletions);
    const deletesOne = (at: number): boolean => deleted[at]?.some(({ path }) => words.includes(stemOf(path))) === true;
    return pairs.filter(([commit], at) => fields.includes(commit) || deletesOne(at));
  }

  /** Each line names a commit, and perhaps the one to compare it with instead of its parent. */
  private async diffTrees(
    location: Location,
    lines: readonly string[],
    flags: readonly string[],
  ): Promise<FileDelta[][]> {
    const args = [...RAW_DIFF, '--stdin', '--always', ...flags];
    const diffs = parseRaw(await this.git.records(location, args, { input: `${lines.join('\n')}\n` }));
    // Git passes over a commit that it cannot read, and the rest would then be given to the wrong ones.
    if (diffs.length === lines.length) return diffs;
    throw new Refusal('unavailable', 'git diff-tree passed over a commit. Mend the repository, then ask again.');
  }

  private lines(location: Location, args: readonly string[]): Promise<string[]> {
    return this.remember(`${args.join(' ')} ${depthOf(location)}`, async () => {
      const { output } = await this.git.run(location, args, { answers: [1] });
      return output.toString().split('\n').slice(0, -1);
    });
  }

  private remember<Answer extends { size: number } | unknown[]>(
    key: string,
    ask: () => Promise<Answer>,
  ): Promise<Answer> {
    return this.answers.memo(key, ask) as Promise<Answer>;
  }
}
