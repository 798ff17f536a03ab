import { AsyncCache, Cache } from '../../common/base/cache.js';
import { quoted } from '../../common/base/refusal.js';
import { counted } from '../../common/base/text.js';
import type { Divergence } from '../../common/schema/continuity.js';
import { isAncestor } from '../../source/commits.js';
import type { Git } from '../../source/git.js';
import { type Location, treeKey } from '../../source/location.js';
import type { Work } from '../fleet/work.js';
import { inWords, isAhead, minutesSince } from './freshness.js';
import type { MatchedNote } from './notes.js';

const SUBJECTS_SHOWN = 5;
/** The base can move while HEAD stays. */
const BASE_TRUSTED_MS = 5000;

export interface Descent {
  divergence: Divergence;
  /** The subjects of the commits that were made since, the newest first. Absent when git cannot say. */
  since?: { count: number; subjects: string[] };
}

/** How the commit that a note was written on relates to a checkout's. */
export class Lineage {
  private readonly descents = new Cache<string, Descent>(() => 1000);
  private readonly lines = new AsyncCache<ReadonlySet<string>>(({ size }) => 80 * size);

  constructor(
    private readonly git: Git,
    private readonly work: Work,
  ) {}

  async descent(location: Location, recorded: string | undefined, head: string | undefined): Promise<Descent> {
    const commit = recorded?.toLowerCase() ?? '';
    if (head === undefined || !/^[0-9a-f]{7,64}$/.test(commit)) return { divergence: 'unknown' };
    if (head.startsWith(commit)) return { divergence: 'exact', since: { count: 0, subjects: [] } };
    const key = `${commit} ${head}`;
    let descent = this.descents.get(key);
    if (!descent) {
      const isBehind = await isAncestor(this.git, location, commit, head);
      descent = isBehind
        ? { divergence: 'advanced', since: await this.since(location, commit, head) }
        : { divergence: 'diverged' };
      this.descents.set(key, descent);
    }
    return descent;
  }

  /** The commits of a branch's own line of work: those that the base lacks, or has only by merging that line. */
  async ownCommits(location: Location, branch: string, head: string): Promise<ReadonlySet<string>> {
    const version = `${head} ${Math.floor(performance.now() / BASE_TRUSTED_MS)}`;
    return this.lines.memo(
      `${treeKey(location)}\0${branch}`,
      () => this.readOwnCommits(location, head).catch(() => new Set<string>()),
      version,
    );
  }

  private async readOwnCommits(location: Location, head: string): Promise<Set<string>> {
    const { graph } = this.work.diffs;
    const tips = (await this.work.baseOf(location))?.tips;
    if (!tips || tips.includes(head)) return new Set();
    const ofBase = new Set(await graph.firstParents(location, tips));
    const ours = await graph.firstParents(location, [head]);
    const fork = ours.findIndex((commit) => ofBase.has(commit));
    return new Set([...ours.slice(0, Math.max(0, fork)), ...(await graph.fork(location, head, tips)).own]);
  }

  private async since(location: Location, commit: string, head: string): Promise<Descent['since']> {
    const list = async (...flags: string[]): Promise<string> =>
      (await this.git.run(location, ['rev-list', ...flags, `${commit}..${head}`, '--'])).output.toString();
    const lines = (await list(`--max-count=${SUBJECTS_SHOWN}`, '--encoding=UTF-8', '--format=>%s')).split('\n');
    return {
      count: Number(await list('--count')),
      subjects: lines.filter((line) => line.startsWith('>')).map((line) => line.slice(1)),
    };
  }
}

/** Tells a reader that a note is history, so that what was finished since is not done again. */
export function describeLineage(
  { createdAt, inheritedFrom, isShared }: MatchedNote,
  { since }: Descent,
  now: number,
): string {
  const minutes = createdAt === undefined || isAhead(createdAt, now) ? undefined : minutesSince(createdAt, now);
  const when =
    minutes === undefined ? 'at an unknown time' : minutes < 60 ? 'under an hour ago' : `${inWords(minutes)} ago`;
  const written = `It was written ${when}${isShared ? ' in another clone' : ''}${inheritedFrom ? ` on ${inheritedFrom}, which this branch was cut from` : ''}.`;
  if (!since) return written;
  if (since.count === 0) return `${written} No commit was made since.`;
  const subjects = since.subjects.map(quoted).join(', ') + (since.count > since.subjects.length ? ' and more' : '');
  return `${written} Since then, ${counted(since.count, 'commit')} may have done what it asks: ${subjects}.`;
}
