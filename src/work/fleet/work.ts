import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { coalesce } from '../../common/base/coalesce.js';
import { remember } from '../../common/base/collections.js';
import { messageOf } from '../../common/base/refusal.js';
import { MAX_BRANCHES } from '../../common/schema/work.js';
import { type Base, findBase } from '../../source/base.js';
import type { Git } from '../../source/git.js';
import { type Location, treeKey } from '../../source/location.js';
import { atRef } from '../../source/refs.js';
import { readStatus, type Status } from '../../source/status.js';
import type { Moment, Watcher } from '../../source/watch/watcher.js';
import { headBeforeRebase, listWorktrees, locateWorktree, type Worktree } from '../../source/worktrees.js';
import { describeChange, describeFiles } from '../changes/change.js';
import type { Change } from '../changes/model.js';
import { type WorktreeDiff, WorktreeDiffReader } from '../changes/worktree-diff.js';
import { type BranchFilter, BranchReader } from './branches.js';
import { Collider } from './collisions.js';
import { compareParties, type FleetComparison, type KeptComparison } from './compare.js';
import { findPrecedences, type MergeStep, orderMerges, type Precedence } from './merge-order.js';
import { type FleetView, isPartyAt, type Party, partyAt } from './party.js';
import { isMerged } from './progress.js';
import { readWorktreeState } from './worktree-state.js';

export interface WorkOptions extends Pick<BranchFilter, 'refs'> {
  /** Where the served tree is. */
  locate(): Location;

  /** For a request that names none, as `refs` is. */
  base?: string;
  watcher?: Watcher;
}

/** Whom a request wants compared, and against what. What it leaves out is as the service was started. */
export interface FleetQuery extends BranchFilter {
  base?: string;
}

export interface OwnLook {
  base?: Base;
  diff: WorktreeDiff;
}

/** For so many different queries the last view is kept, and with it all that was worked out about its parties. */
const VIEWS_KEPT = 4;

const queryKey = ({ base, refs, maxAgeDays }: FleetQuery): string => JSON.stringify([base, refs, maxAgeDays]);

/** The work in progress of one repository. It needs no index, and keeps only what saves it time. */
export class Work {
  readonly diffs: WorktreeDiffReader;
  /** The last view for a request that names nothing. */
  lastView?: FleetView;
  /** By git directory: a diff against the default base that is newer than that view. */
  readonly newerDiffs = new Map<string, WorktreeDiff>();
  readonly collider: Collider;
  readonly branches: BranchReader;
  private readonly views = new LRUCache<string, FleetView>({ max: VIEWS_KEPT });
  private lastComparison?: KeptComparison;
  private readonly changes = new WeakMap<WorktreeDiff, Promise<Change>>();
  /** What follows from git's data alone, for as long as the watcher says that it stands. */
  private readonly fromGitData = new WeakMap<object, Map<string, Promise<unknown>>>();
  /** By the row of `git worktree list`, which is the same object for that long. */
  private readonly parties = new WeakMap<Worktree, { base?: Base; party: Party }>();
  private readonly underway = new Map<string, { callers: number; run: () => Promise<unknown> }>();

  constructor(
    private readonly git: Git,
    readonly options: WorkOptions,
  ) {
    this.diffs = new WorktreeDiffReader(git);
    this.collider = new Collider(git, this.diffs);
    this.branches = new BranchReader(git, this.diffs);
  }

  baseOf(location: Location, name = this.options.base, moment?: Moment): Promise<Base | undefined> {
    return this.keep(moment, JSON.stringify([location.gitDirectory, name]), () => findBase(this.git, location, name));
  }

  /** Git's list of them as it is now. With a watcher, git is asked only when its data has changed. */
  async worktrees(served: Location, known?: Moment): Promise<Worktree[]> {
    const moment = known ?? (await this.options.watcher?.now());
    return this.keep(moment, served.top, () => listWorktrees(this.git, served));
  }

  /** One tree as it is now. */
  async look(location: Location, baseName?: string, known?: Status): Promise<OwnLook> {
    const moment = await this.options.watcher?.now();
    const sighting = known ? undefined : await moment?.look(location);
    const [base, status] = await Promise.all([
      this.baseOf(location, baseName, moment),
      known ?? sighting?.status ?? readStatus(this.git, location),
    ]);
    const diff = await this.diffs.read(location, base, { status, sighting });
    if (!location.commit && base?.name === this.lastView?.base?.name) this.newerDiffs.set(location.gitDirectory, diff);
    return { base, diff };
  }

  /** A tree's change. It reflects every edit made before the call. */
  change(location: Location, baseName?: string): Promise<Change> {
    return this.shared(JSON.stringify([location, baseName]), async () =>
      this.changeOf(await this.look(location, baseName)),
    );
  }

  changeOf({ base, diff }: OwnLook): Promise<Change> {
    return remember(this.changes, diff, () => describeChange(diff, base, this.diffs.contents));
  }

  /** One tree against its base and against all the other parties as they are now, with those that it should wait for. */
  async compareWithOthers(
    { base, diff }: OwnLook,
    query: FleetQuery,
  ): Promise<FleetComparison & { waitsFor: { party: Party; cause: Precedence['cause'] }[] }> {
    const { location } = diff;
    const view =
      diff.files.size > 0
        ? await this.readView(query, () => base, { own: diff })
        : { base, parties: [], leftOut: [], unmatched: [] };
    const own = { ...(view.parties.find((party) => isPartyAt(party, location)) ?? partyAt(location)), diff };
    const others = view.parties.filter((party) => !isPartyAt(party, location));
    // A review that names no branches is whole without them, unless the service's own pattern is a mistake.
    const unmatched = view.unmatched.filter(
      ({ severity }) => query.refs?.length || (this.options.refs?.length && !query.refs && severity !== 'info'),
    );
    const { collisions, gaps } = await this.compare({ ...view, parties: others, unmatched }, own);
    const precedences = await findPrecedences(this.git, [own, ...others], collisions, own);
    const waitsFor = precedences.flatMap(({ first, cause }) =>
      others.flatMap((party) => (party.id === first ? { party, cause } : [])),
    );
    return { collisions, gaps, waitsFor };
  }

  /** What the last commits up to a merge base changed, where they touched one of `words`. The newest come first. */
  async recentChanges(
    location: Location,
    mergeBase: string,
    words: readonly string[],
    limit: number,
  ): Promise<Change[]> {
    const { graph, contents } = this.diffs;
    const commits = await graph.commitsChanging(location, mergeBase, words);
    return Promise.all(
      commits.slice(0, limit).map(async ([commit, parent]) => ({
        ...(await describeFiles(location, await this.diffs.between(location, parent, commit), contents)),
        diagnostics: [],
        key: commit,
      })),
    );
  }

  /** Every party with its change, reflecting every edit made before the call. A `gentle` look runs one git at a time. */
  view(query: FleetQuery = {}, { gentle = false } = {}): Promise<FleetView> {
    return this.shared(`${gentle} ${queryKey(query)}`, async () => {
      const view = await this.readView(query, (moment) => this.baseOf(this.options.locate(), query.base, moment), {
        gentle,
      });
      if (queryKey(query) === queryKey({}) && view.startedAt > (this.lastView?.startedAt ?? 0)) {
        this.lastView = view;
        this.newerDiffs.clear();
      }
      return view;
    });
  }

  /** With `only`, just what concerns that party, which is then first in each collision. */
  async compare(view: Omit<FleetView, 'startedAt'>, only?: Party): Promise<FleetComparison> {
    const comparison = await compareParties(this.collider, view, only ? { only } : { earlier: this.lastComparison });
    if (!only) this.lastComparison = comparison;
    comparison.gaps.unmatched = view.unmatched;
    for (const ref of view.leftOut)
      comparison.gaps.set(
        ref,
        `Only the ${MAX_BRANCHES} newest branches are compared. Narrow \`refs\`, or lower \`max_age_days\`.`,
      );
    return comparison;
  }

  async order({ parties }: FleetView, comparison: FleetComparison): Promise<MergeStep[]> {
    return orderMerges(parties, comparison, await findPrecedences(this.git, parties, comparison.collisions));
  }

  /** `own` is a diff that the caller has just read. */
  private async readView(
    query: FleetQuery,
    baseAt: (moment?: Moment) => Base | undefined | Promise<Base | undefined>,
    { gentle, own }: { gentle?: boolean; own?: WorktreeDiff },
  ): Promise<FleetView> {
    const startedAt = performance.now();
    const served = this.options.locate();
    const moment = await this.options.watcher?.now();
    const [base, listed] = await Promise.all([baseAt(moment), this.worktrees(served, moment)]);
    const earlier = this.views.get(queryKey(query))?.parties ?? [];
    const known = new Map(earlier.map(({ id, diff }) => [id, diff]));
    const queue = new PQueue({ concurrency: gentle ? 1 : Math.min(8, availableParallelism() + 1) });
    const read = (worktree: Worktree): Promise<Party> =>
      this.readParty(worktree, served, base, async (location) =>
        own && treeKey(own.location) === treeKey(location)
          ? own
          : this.diffs.read(location, base, {
              earlier: known.get(worktree.path),
              sighting: await moment?.look(location),
            }),
      );
    const worktrees = (await queue.addAll(listed.map((worktree) => () => read(worktree)))) as Party[];
    const { refs = this.options.refs ?? [] } = query;
    const {
      branches,
      leftOut,
      unmatched: all,
    } = await this.branches.read(served, base, { ...query, refs }, worktrees, earlier);
    // Of the service's own patterns, one may well wait for its first branch while others match.
    const unmatched = all.filter(({ severity }) => severity !== 'info' || query.refs || branches.length === 0);
    const view = { base, parties: [...worktrees, ...branches], leftOut, unmatched, startedAt };
    this.views.set(queryKey(query), view);
    return view;
  }

  /** It is the same object while neither git's data nor its change has moved. */
  private async readParty(
    listed: Worktree,
    served: Location,
    base: Base | undefined,
    readDiff: (location: Location) => Promise<WorktreeDiff>,
  ): Promise<Party> {
    const kept = this.parties.get(listed);
    const before = kept?.base === base ? kept?.party : undefined;
    if (before?.diff && !before.diff.location.commit) {
      const diff = await readDiff(before.diff.location).catch(() => undefined);
      if (diff === before.diff) return before;
    }
    const party = await this.readWorktree(listed, served, readDiff);
    party.isMerged = await isMerged(this.git, party, base);
    this.parties.set(listed, { base, party });
    return party;
  }

  private async readWorktree(
    listed: Worktree,
    served: Location,
    readDiff: (location: Location) => Promise<WorktreeDiff>,
  ): Promise<Party> {
    const { path: id, branch, head, gitDirectory } = listed;
    const location = locateWorktree(listed, served);
    const state = await readWorktreeState(this.git, listed, location);
    const party = { id, branch, head, worktree: { gitDirectory, location, state } };
    if (!location || state === 'creating') return party;
    try {
      // Its files hold only the commits that have been replayed so far.
      const whole = state === 'rebasing' ? headBeforeRebase(gitDirectory) : undefined;
      const diff = await readDiff(whole ? atRef(location, { head: whole, name: id, branch }) : location);
      const isCutOff = !diff.mergeBase && existsSync(join(served.commonDirectory, 'shallow'));
      const worktree = { ...party.worktree, state: state ?? (isCutOff ? ('shallow' as const) : undefined) };
      return { ...party, head: whole ? head : diff.head, diff, worktree };
    } catch (error) {
      if (locateWorktree(listed, served)) return { ...party, error: messageOf(error) };
      return { ...party, worktree: { gitDirectory, state: 'missing' } };
    }
  }

  private keep<Result>(moment: Moment | undefined, key: string, ask: () => Promise<Result>): Promise<Result> {
    if (!moment) return ask();
    const kept = remember(this.fromGitData, moment.gitData, () => new Map<string, Promise<unknown>>());
    const answer = remember(kept, key, ask);
    answer.catch(() => kept.delete(key));
    return answer as Promise<Result>;
  }

  /** Equal calls that arrive together share one run. */
  private async shared<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const entry = this.underway.get(key) ?? { callers: 0, run: coalesce(task) };
    this.underway.set(key, entry);
    entry.callers++;
    try {
      return (await entry.run()) as Result;
    } finally {
      if (--entry.callers === 0) this.underway.delete(key);
    }
  }
}
