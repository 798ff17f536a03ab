import { hash } from 'node:crypto';
import { remember } from '../../common/base/collections.js';
import type { Location } from '../../source/location.js';
import { type Delta, originOf } from '../changes/delta.js';
import type { LineRange, Rival, Rivalry } from '../changes/model.js';
import { rangesIn } from '../changes/overlap.js';
import type { WorktreeDiff } from '../changes/worktree-diff.js';
import { type FleetView, hasWork, isPartyAt, partyAt, type WorkingParty } from './party.js';
import type { Work } from './work.js';

const REFRESH_AFTER_MS = 5000;
const MAX_AGE_MS = 60_000;
/** Starting git holds the event loop for a moment, so the answer in hand goes out first. */
const ANSWER_FIRST_MS = 50;
/** Of one rival. Its other files are named without their lines. */
const MAX_FILES_WITH_LINES = 300;

export interface RivalOptions {
  /** Whether everyone edits this file in passing, so that it deserves no warning. */
  isBookkeeping(path: string): boolean;
  /** The ids of a party's open episodes. */
  episodesOf(party: WorkingParty): Promise<string[]>;
  /** Milliseconds, on the clock of `performance.now()`. */
  now?: () => number;
}

interface Remembered {
  own: WorktreeDiff;
  rivalry: Promise<Rivalry>;
}

/** What a compile knows of the other worktrees: the last view, which is renewed behind the answer. */
export class Rivals {
  private readonly rivalries = new WeakMap<FleetView, Map<string, Remembered>>();
  private readonly ranges = new WeakMap<Delta, Promise<Rival['files']>>();
  private isRefreshing = false;

  constructor(
    private readonly work: Work,
    private readonly options: RivalOptions,
  ) {}

  /** Its collisions take this worktree as `Work.change` last saw it, if that was after the view. */
  async of(location: Location): Promise<Rivalry> {
    const view = await this.recentView();
    const party = view.parties.find((one) => isPartyAt(one, location)) ?? partyAt(location);
    const isAsSeen = !location.commit || party.head === location.commit.id;
    const newer = location.commit ? undefined : this.work.newerDiffs.get(location.gitDirectory);
    // One that is newer than the view must be looked at, or it would be warned of the branch that it was cut from.
    const own = newer ?? (isAsSeen ? party.diff : undefined) ?? (await this.work.diffs.read(location, view.base));
    const byParty = remember(this.rivalries, view, () => new Map<string, Remembered>());
    const known = byParty.get(party.id);
    const rivalry = known?.own === own ? known.rivalry : this.rivalryOf(view, { ...party, diff: own });
    byParty.set(party.id, { own, rivalry });
    return rivalry;
  }

  private recentView(): FleetView | Promise<FleetView> {
    const view = this.work.lastView;
    const age = (this.options.now?.() ?? performance.now()) - (view?.startedAt ?? 0);
    if (!view || age > MAX_AGE_MS) return this.work.view();
    if (age > REFRESH_AFTER_MS && !this.isRefreshing) {
      this.isRefreshing = true;
      const done = (): void => {
        this.isRefreshing = false;
      };
      setTimeout(() => this.work.view({}, { gentle: true }).then(done, done), ANSWER_FIRST_MS).unref();
    }
    return view;
  }

  private async rivalryOf(view: FleetView, own: WorkingParty): Promise<Rivalry> {
    const others = view.parties.filter(hasWork).filter(({ id }) => id !== own.id);
    const read = async (party: WorkingParty): Promise<Rival> => ({
      path: party.id,
      branch: party.worktree ? party.branch : party.id,
      files: await this.filesOf(party.diff, own.diff),
      episodes: await this.options.episodesOf(party),
    });
    const rivals = (await Promise.all(others.map(read))).filter(({ files }) => files.size > 0);
    const compared = await this.work.compare(view, own);
    const collisions = compared.collisions.filter(({ path }) => !this.options.isBookkeeping(path));
    const mergedRoots = view.parties.flatMap(({ isMerged, worktree }) => (isMerged && worktree?.location?.root) || []);
    const state = [others.map(({ diff }) => diff.key), rivals, collisions, mergedRoots, own.diff.head];
    return { worktree: own.id, rivals, collisions, mergedRoots, key: hash('sha1', JSON.stringify(state)) };
  }

  /** Without the work that our own commits share with it: a branch is no rival of the one that it was cut from. */
  private async filesOf(diff: WorktreeDiff, own: WorktreeDiff): Promise<Rival['files']> {
    const ranges = remember(this.ranges, diff.files, () => this.readRanges(diff));
    const since = await this.work.collider.sinceFork(diff, own).catch(() => undefined);
    return since ? this.readRanges({ ...diff, files: since.files }) : ranges;
  }

  private async readRanges({ location, files }: WorktreeDiff): Promise<Rival['files']> {
    const wanted = [...files.values()].filter(({ path }) => !this.options.isBookkeeping(path));
    const ranges = new Map<string, readonly LineRange[]>();
    for (const file of wanted) ranges.set(originOf(file), []).set(file.path, []);
    for (const file of await this.work.diffs.contents.edited(location, wanted.slice(0, MAX_FILES_WITH_LINES))) {
      const lines = rangesIn(file, file.edit.hunks);
      ranges.set(originOf(file), lines).set(file.path, lines);
    }
    return ranges;
  }
}
