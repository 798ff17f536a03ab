import { hash } from 'node:crypto';
import { AsyncCache, Cache } from '../../common/base/cache.js';
import { remember } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import { pacer, takeTurn } from '../../common/base/pacer.js';
import type { Base } from '../../source/base.js';
import { readIdLength } from '../../source/blob.js';
import { TreeReader } from '../../source/files.js';
import { type Git, MissingObjects } from '../../source/git.js';
import { type Location, treeKey } from '../../source/location.js';
import { readStatus, type Status } from '../../source/status.js';
import type { Sighting } from '../../source/watch/watched-tree.js';
import type { Restrictions } from '../../source/withholding/rule.js';
import { type ChangeRule, readChangeRule } from './change-rule.js';
import { CommitGraph, versionInGit } from './commit-graph.js';
import { Contents } from './contents.js';
import { type Delta, type FileDelta, originOf, overlay, type Uncommitted, type Version } from './delta.js';
import type { Fork } from './forks.js';
import { dropHeldWork } from './held.js';
import { joinRenames } from './renames.js';
import { ServedSettings } from './served-settings.js';

/** One worktree or commit at one moment, against one base. It names versions, and holds no text. */
export interface WorktreeDiff {
  location: Location;
  head?: string;
  mergeBase?: string;
  /** Absent with no head, or no base. */
  fork?: Fork;
  /** Those of the base. */
  tips: readonly string[];
  served: ServedSettings;
  uncommitted: Uncommitted;
  /** What the trees before and after keep from each agent. */
  restrictions: Restrictions;
  /** Why the commits since the merge base could not be read, so that only what is not committed is seen. */
  missingCommits?: string;
  /** Its change, by path. It stays the same object while only the base moves on. */
  files: Delta;
  /** The paths that it changed and whose change the base already holds. */
  held: ReadonlySet<string>;
  /** Equal for equal diffs. */
  key: string;
  /** As `key`, without what it says of the base's later commits. */
  workKey: string;
}

/** `mergeBase` is the commit that the files are measured from. */
export type RuledDelta = Pick<WorktreeDiff, 'files' | 'restrictions' | 'mergeBase'>;

/** What a caller already has. */
export interface Known {
  status?: Status;
  /** In place of `status`: what the watcher says of the tree now. */
  sighting?: Sighting;
  served?: ServedSettings;
  /** What this tree was when it was last read. */
  earlier?: WorktreeDiff;
}

/** A partial clone may be unable to tell what the base holds. All the work then counts as new. */
function passOverMissing(error: unknown): undefined {
  if (!(error instanceof MissingObjects)) throw error;
}

const sorted = (files: Delta): Delta => new Map([...files].sort(([a], [b]) => compareText(a, b)));

const describe = ({ path, old, now }: FileDelta): string =>
  `${path}\0${old?.path}\0${old?.id} ${now?.id} ${now?.root === undefined} ${(now ?? old)?.unreadable}`;

const pathsIn = (delta: Delta): string[] => [...delta.values()].flatMap((file) => [file.path, originOf(file)]);

/** Reads the worktrees of one repository. One that has not changed costs its `git status`, or nothing if it is watched, and gives the same object. */
export class WorktreeDiffReader {
  readonly graph: CommitGraph;
  readonly contents: Contents;
  private readonly steps = new AsyncCache<RuledDelta>(({ files }) => 1000 + 1000 * files.size);
  private readonly last = new Cache<string, WorktreeDiff>(({ files }) => 1000 + 500 * files.size);
  /** By the base's name. */
  private readonly sighted = new WeakMap<
    Sighting,
    Map<string | undefined, { diff: WorktreeDiff; isCurrent(): boolean }>
  >();

  constructor(private readonly git: Git) {
    this.graph = new CommitGraph(git);
    this.contents = new Contents(git);
  }

  async read(location: Location, base: Base | undefined, known: Known = {}): Promise<WorktreeDiff> {
    const { sighting } = known;
    const kept = sighting && remember(this.sighted, sighting, () => new Map());
    const last = kept?.get(base?.name);
    if (last && `${last.diff.tips}` === `${base?.tips}` && last.isCurrent()) return last.diff;
    const status = sighting?.status ?? known.status ?? (await readStatus(this.git, location));
    const { served = new ServedSettings(this.git, location) } = known;
    const diff = await this.readAt(location, base, status, served, known);
    // What git lacks may be fetched with no event in the tree.
    if (sighting && diff.mergeBase) kept?.set(base?.name, { diff, isCurrent: served.checkOfOthers(sighting.covers) });
    return diff;
  }

  private async readAt(
    location: Location,
    base: Base | undefined,
    status: Status,
    served: ServedSettings,
    known: Known,
  ): Promise<WorktreeDiff> {
    const { head } = status;
    const tips = base?.tips ?? [];
    const fork = head && tips.length > 0 ? await this.graph.fork(location, head, tips) : undefined;
    const { mergeBase, committed, missingCommits } = await this.readCommitted(location, head, fork?.mergeBase);
    await takeTurn();
    const rule = readChangeRule(this.git, location, served, [...pathsIn(committed), ...status.changed], {
      before: mergeBase ?? head,
      after: head,
    });
    const uncommitted = await this.readUncommitted(location, status, rule);
    const files = rule.apply(overlay(committed, uncommitted), !location.commit);
    const { restrictions } = rule;
    const state = [head, mergeBase, uncommitted.unmerged, JSON.stringify(restrictions), ...status.changed];
    const keyOf = (...more: unknown[]): string =>
      `${treeKey(location)} ${hash('sha1', [...state, ...more, ...[...files.values()].map(describe)].join('\0'))}`;
    const [key, slot] = [keyOf(tips), `${treeKey(location)}\0${base?.name}`];
    const earlier = known.earlier ?? this.last.get(slot);
    // The rules of a commit's other comparisons are read from the served tree too.
    if (earlier?.key === key && (!known.served || earlier.served === served)) return earlier;

    await joinRenames(files, this.contents, location);
    const line = head && mergeBase && fork ? { ...fork, location, head, mergeBase } : undefined;
    const held =
      (line && (await dropHeldWork(files, line, this.graph, this.contents).catch(passOverMissing))) ??
      new Set<string>();
    const workKey = keyOf(...held);
    return this.last.set(slot, {
      location,
      head,
      mergeBase,
      missingCommits,
      fork,
      tips,
      served,
      uncommitted,
      restrictions,
      files: earlier?.workKey === workKey ? earlier.files : sorted(files),
      held,
      key,
      workKey,
    });
  }

  /** What a worktree's files hold over one of its commits. */
  async since(commit: string, { location, head = commit, uncommitted, served }: WorktreeDiff): Promise<RuledDelta> {
    const delta = overlay(await this.graph.delta(location, commit, head), uncommitted);
    await takeTurn();
    const rule = readChangeRule(this.git, location, served, pathsIn(delta), { before: commit, after: head });
    const files = rule.apply(delta, !location.commit);
    await joinRenames(files, this.contents, location);
    return { files: sorted(files), restrictions: rule.restrictions, mergeBase: commit };
  }

  /** What changed from one commit to another. The branches that left the base at one commit share that. */
  between(
    location: Location,
    before: string,
    after: string,
    served = new ServedSettings(this.git, location),
  ): Promise<RuledDelta> {
    const read = async (): Promise<RuledDelta> => {
      const delta = await this.graph.delta(location, before, after);
      await takeTurn();
      const rule = readChangeRule(this.git, location, served, pathsIn(delta), { before, after });
      return { files: rule.apply(delta, false), restrictions: rule.restrictions, mergeBase: before };
    };
    return this.steps.memo(`${before} ${after}`, read, String(served.serial));
  }

  private async readCommitted(
    location: Location,
    head: string | undefined,
    mergeBase: string | undefined,
  ): Promise<{ committed: Delta } & Pick<WorktreeDiff, 'mergeBase' | 'missingCommits'>> {
    try {
      return {
        mergeBase,
        committed: head && mergeBase ? await this.graph.delta(location, mergeBase, head) : new Map(),
      };
    } catch (error) {
      if (error instanceof MissingObjects) return { committed: new Map(), missingCommits: error.message };
      throw error;
    }
  }

  private async readUncommitted(location: Location, { entries }: Status, rule: ChangeRule): Promise<Uncommitted> {
    const [working, atHead] = [new Map<string, Version | undefined>(), new Map<string, Version | undefined>()];
    const [reader, idLength, pace] = [new TreeReader(location.root), readIdLength(location), pacer()];
    for (const entry of entries) {
      const { path } = entry;
      atHead.set(path, entry.atHead && versionInGit(path, entry.atHead.mode, entry.atHead.id));
      working.set(
        path,
        entry.isGone ? undefined : await this.contents.workingVersion(reader, entry, rule.whyUnread(path), idLength),
      );
      await pace();
    }
    return { working, atHead, unmerged: entries.filter(({ isUnmerged }) => isUnmerged).map(({ path }) => path) };
  }
}
