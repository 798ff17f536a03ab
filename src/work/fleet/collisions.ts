import PQueue from 'p-queue';
import { groupBy, present, remember, slices } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import { takeTurn } from '../../common/base/pacer.js';
import { directoryOf } from '../../common/base/paths.js';
import { isProgramSource, isTestPath } from '../../common/formats/file-types.js';
import { servedText } from '../../common/formats/notebook.js';
import { FileFacts } from '../../snapshot/facts/file-facts.js';
import type { Git } from '../../source/git.js';
import type { Location } from '../../source/location.js';
import { joinRestrictions, type WhyWithheld, withheldFromAll } from '../../source/withholding/rule.js';
import { withoutWithheld } from '../changes/audience.js';
import { type Delta, type FileDelta, isRenamed, originOf } from '../changes/delta.js';
import { hasOwnCommit } from '../changes/forks.js';
import { COLLISION_KINDS, type Collision } from '../changes/model.js';
import { type Clash, compareEdits, type EditedFile, touching } from '../changes/overlap.js';
import type { RuledDelta, WorktreeDiff, WorktreeDiffReader } from '../changes/worktree-diff.js';
import { findBreakages, type Versions } from './breakage.js';
import { type Additions, findAdditions, findDuplicates, findDuplicatesInFile } from './duplicates.js';
import { readPartyProject } from './party-project.js';
import { findMisplaced, isEmptied, type Placement, placementOf } from './placement.js';
import { findSuspects, type Names, namesOf, type Suspect } from './suspects.js';

/** Of one change, this many source files are searched for definitions and their uses. Tests come last. */
const MAX_SEARCHED = 300;
const MAX_SENTENCES = 5;
/** The files that say where an import leads. A change that moves source often changes them too. */
const MODULE_SETTINGS = /(?:^|\/)(?:[jt]sconfig[^/]*\.json|package\.json|go\.mod|Cargo\.toml)$/;

export const byWeight = (a: Collision, b: Collision): number =>
  COLLISION_KINDS.indexOf(a.kind) - COLLISION_KINDS.indexOf(b.kind) ||
  compareText(a.path, b.path) ||
  compareText(a.worktrees[0] ?? '', b.worktrees[0] ?? '') ||
  compareText(a.worktrees[1] ?? '', b.worktrees[1] ?? '');

/** The files of two changes that are one file, by today's name or by the old one. */
function counterparts(a: Delta, b: Delta): [FileDelta, FileDelta][] {
  if (a.size > b.size) return counterparts(b, a).map(([theirs, ours]) => [ours, theirs]);
  const renamed = new Map([...b.values()].filter(isRenamed).map((file) => [originOf(file), file]));
  return [...a.values()].flatMap((file) => {
    const others = new Set([b.get(file.path), renamed.get(originOf(file)), b.get(originOf(file))]);
    return [...others].flatMap((other): [FileDelta, FileDelta][] => (other ? [[file, other]] : []));
  });
}

const differ = ([ours, theirs]: [FileDelta, FileDelta]): boolean =>
  ours.path !== theirs.path || ours.now?.id !== theirs.now?.id;

interface Outcome {
  /** A text could not be read, which may pass, so this is not kept. */
  isProvisional?: boolean;
}

export interface Comparison extends Outcome {
  clashes: Omit<Collision, 'worktrees' | 'names'>[];
  /** Why more may lie unseen. */
  gap?: string;
}

/** One change, arranged for the question of whom it may meet. */
export interface Footprint extends Outcome {
  names: Names;
  additions: Additions;
  placement: Placement;
  /** Why it may break or use more than `names` tells. */
  gap?: string;
  /** A source file that is withheld or too large, and so was not searched. */
  unsearched?: string;
}

/** A failure may pass, so it is not kept. */
function keep<Key, Value extends object>(
  known: Parameters<typeof remember<Key, Promise<Value>>>[0] & { delete(key: Key): unknown },
  key: Key,
  find: () => Promise<Value>,
): Promise<Value> {
  return remember(known, key, async () => {
    let isFinal = false;
    try {
      const value = await find();
      isFinal = !('isProvisional' in value && value.isProvisional);
      return value;
    } finally {
      if (!isFinal) known.delete(key);
    }
  });
}

/** Finds where changes collide, and remembers it for as long as both changes are around. */
export class Collider {
  private readonly footprints = new WeakMap<Delta, Promise<Footprint>>();
  private readonly ofPairs = new WeakMap<Delta, WeakMap<Delta, Promise<Comparison>>>();
  private readonly sinceForks = new WeakMap<Delta, Map<string, Promise<RuledDelta>>>();
  /** Each holds the texts of both changes. */
  private readonly resolving = new PQueue({ concurrency: 8 });
  private readonly ofBase = new WeakMap<WorktreeDiff, Promise<Comparison>>();

  constructor(
    private readonly git: Git,
    private readonly diffs: WorktreeDiffReader,
  ) {}

  between(a: WorktreeDiff, b: WorktreeDiff): Promise<Comparison> {
    return keep(
      remember(this.ofPairs, a.files, () => new WeakMap()),
      b.files,
      async () => {
        const [ours = a, theirs = b] = await Promise.all([this.sinceFork(a, b), this.sinceFork(b, a)]);
        return this.compare(a, ours, theirs);
      },
    );
  }

  /** The party's lines come first in each clash. */
  withBase(diff: WorktreeDiff): Promise<Comparison> {
    return keep(this.ofBase, diff, async () => {
      const { location, mergeBase, fork, held, served } = diff;
      const comparison: Comparison = { clashes: [] };
      for (const tip of mergeBase && fork ? fork.tipsAhead : []) {
        const { files: all, restrictions } = await this.diffs.between(location, mergeBase ?? tip, tip, served);
        const files = held.size > 0 ? new Map([...all].filter(([path]) => !held.has(path))) : all;
        const { clashes, isProvisional } = await this.compare(diff, diff, { files, restrictions, mergeBase });
        comparison.clashes.push(...clashes, ...(await this.conflictsOfHeldWork(diff, { files: all, restrictions })));
        comparison.isProvisional ||= isProvisional;
        const { gap } = await this.footprintOf(location, files);
        comparison.gap ??= gap && `Since it left the base, ${gap}`;
      }
      return { ...comparison, clashes: oneForEachPath(comparison.clashes) };
    });
  }

  /** Git knows nothing of a squash. It merges from the merge base, where work that the base holds meets its own copy. */
  private async conflictsOfHeldWork(diff: WorktreeDiff, base: RuledDelta): Promise<Comparison['clashes']> {
    const { location, mergeBase, files, held } = diff;
    const isHeld = ({ path }: FileDelta): boolean =>
      held.has(path) || (files.has(path) && files.get(path)?.old?.id !== base.files.get(path)?.old?.id);
    const shared = new Map([...base.files].filter(([, file]) => isHeld(file)));
    if (!mergeBase || shared.size === 0) return [];
    const whole = await this.diffs.since(mergeBase, diff);
    const restrictions = joinRestrictions(whole.restrictions, base.restrictions);
    const edited = await this.diffs.contents.edited(location, counterparts(whole.files, shared).filter(differ).flat());
    const advice = 'The base holds earlier work on it under another commit, so rebase only the commits since.';
    return slices(edited, 2).flatMap(([ours, theirs]) => {
      const clash = compareEdits(ours as EditedFile, theirs as EditedFile);
      if (clash?.kind !== 'lines') return [];
      const told = { ...clash, sentences: [...clash.sentences, [advice]] };
      return { ...withoutWithheld(told, withheldFromAll(restrictions)), restrictions };
    });
  }

  footprintOf(location: Location, files: Delta): Promise<Footprint> {
    return keep(this.footprints, files, async () => {
      const sources = [...files.values()].filter(({ path }) => isProgramSource(path));
      const [tests, others] = [
        sources.filter(({ path }) => isTestPath(path)),
        sources.filter(({ path }) => !isTestPath(path)),
      ];
      const edited = await this.diffs.contents.edited(location, [...others, ...tests].slice(0, MAX_SEARCHED));
      const settings = [...files.values()].filter(({ path }) => MODULE_SETTINGS.test(path)).slice(0, MAX_SEARCHED);
      const unread = edited.find(({ edit }) => edit.unreadable === 'unreadable');
      const tooMany = `${sources.length} source files changed, and only ${MAX_SEARCHED} are searched for broken uses.`;
      return {
        names: namesOf([...edited, ...(await this.diffs.contents.edited(location, settings))]),
        placement: placementOf(files),
        additions: findAdditions(files, edited),
        unsearched: edited.find(({ edit }) => edit.unreadable === 'withheld' || edit.unreadable === 'large')?.path,
        isProvisional: unread !== undefined,
        gap: sources.length > MAX_SEARCHED ? tooMany : unread && `${unread.path} changed, and could not be read.`,
      };
    });
  }

  /** Where two parties parted, if they share commits that the base lacks. Most pairs do not, and cost no process. */
  private async forkOf(a: WorktreeDiff, b: WorktreeDiff): Promise<string | undefined> {
    const { graph } = this.diffs;
    if (!a.head || !b.head) return undefined;
    if (a.mergeBase && b.mergeBase) {
      const shared = a.fork?.own.find((commit) => hasOwnCommit(b.fork, commit));
      if (shared === undefined) return undefined;
      // Unless both have merged the base since, they have nothing later in common.
      const { mergeBase } = await graph.fork(a.location, shared, a.tips);
      if (mergeBase === a.mergeBase || mergeBase === b.mergeBase) return shared;
    }
    const [first, second] = [a.head, b.head].sort() as [string, string];
    return (await graph.fork(a.location, first, [second])).mergeBase;
  }

  /** A party's own work since it parted from `other`. Nothing when they share no work, and its whole change counts. */
  async sinceFork(diff: WorktreeDiff, other: WorktreeDiff): Promise<RuledDelta | undefined> {
    const fork = await this.forkOf(diff, other);
    if (fork === undefined) return undefined;
    // One that has merged a later base since the fork has that base's work in its difference too.
    const isAllItsOwn = diff.mergeBase === other.mergeBase || !diff.mergeBase;
    const read = async (): Promise<RuledDelta> => {
      const { files, restrictions } = await this.diffs.since(fork, diff);
      const own = [...files].filter(([path]) => !diff.held.has(path) && (isAllItsOwn || diff.files.has(path)));
      return { files: new Map(own), restrictions, mergeBase: fork };
    };
    return keep(
      remember(this.sinceForks, diff.files, () => new Map()),
      `${fork} ${isAllItsOwn}`,
      read,
    );
  }

  /** `home` is the party whose tree holds the files that neither change touches. */
  private async compare(home: WorktreeDiff, first: RuledDelta, second: RuledDelta): Promise<Comparison> {
    const { location } = home;
    const pairs = counterparts(first.files, second.files).filter(differ);
    const [ours, theirs] = await Promise.all([
      this.footprintOf(location, first.files),
      this.footprintOf(location, second.files),
    ]);
    const edited = await this.diffs.contents.edited(location, pairs.flat());
    const found: Clash[] = [];
    for (let at = 0; at < edited.length; at += 2) {
      const aligned = await this.fromOneText(location, edited[at] as EditedFile, edited[at + 1] as EditedFile);
      const clash = aligned && compareEdits(...aligned);
      if (clash) found.push(clash, ...findDuplicatesInFile(...aligned));
    }
    const isEmptiedBy =
      ({ mergeBase }: RuledDelta, { placement }: Footprint) =>
      (directory: string) =>
        mergeBase !== undefined && isEmptied(this.git, location, mergeBase, directory, placement.left);
    found.push(
      ...findMisplaced(ours.placement, theirs.placement, 0, isEmptiedBy(second, theirs)),
      ...findMisplaced(theirs.placement, ours.placement, 1, isEmptiedBy(first, ours)),
    );

    // One party's lists bind what the other's change says of that file too.
    const restrictions = joinRestrictions(first.restrictions, second.restrictions);
    const whyWithheld = withheldFromAll(restrictions);
    const breakages = await this.breakages(home, ours.names, theirs.names, whyWithheld);
    const clashes = oneForEachPath([...found, ...breakages, ...findDuplicates(ours.additions, theirs.additions)]).map(
      (clash) => ({
        ...withoutWithheld(clash, whyWithheld),
        restrictions,
      }),
    );
    const isProvisional =
      ours.isProvisional || theirs.isProvisional || edited.some(({ edit }) => edit.unreadable === 'unreadable');
    return { clashes, isProvisional };
  }

  /**
   * Parties that left the base at different commits may have begun from different texts. One is then measured again from
   * the other's old text, and keeps only the hunks that are its own work. Nothing when it only brings that text.
   */
  private async fromOneText(
    location: Location,
    a: EditedFile,
    b: EditedFile,
  ): Promise<[EditedFile, EditedFile] | undefined> {
    if (
      a.old?.id === b.old?.id ||
      (isRenamed(a) && isRenamed(b)) ||
      [a, b].some((file) => !file.old && [a, b].some(isRenamed))
    )
      return [a, b];
    if (!a.old) return (await this.fromOneText(location, b, a))?.reverse() as [EditedFile, EditedFile] | undefined;
    if (a.old.id === b.now?.id && a.path === b.path) return undefined;
    const old = { ...a.old, path: originOf(b) };
    const [again] = (await this.diffs.contents.edited(location, [{ ...b, old }])) as [EditedFile];
    const hunks = again.edit.hunks.filter((hunk) => touching(hunk, b.edit.hunks, 'new').length > 0);
    return [a, { ...again, edit: { ...again.edit, hunks } }];
  }

  /** Most pairs share no name, and cost no more than that question. */
  private async breakages(home: WorktreeDiff, ours: Names, theirs: Names, whyWithheld: WhyWithheld): Promise<Clash[]> {
    const [byUs, byThem] = [findSuspects(ours, theirs), findSuspects(theirs, ours)];
    if (byUs.length + byThem.length === 0) return [];
    return this.resolving.add(() => this.resolve(home, [ours, theirs], [byUs, byThem], whyWithheld)) as Promise<
      Clash[]
    >;
  }

  private async resolve(
    home: WorktreeDiff,
    [ours, theirs]: [Names, Names],
    [byUs, byThem]: [Suspect[], Suspect[]],
    whyWithheld: WhyWithheld,
  ): Promise<Clash[]> {
    const involved = [...byUs, ...byThem].flatMap(({ file, users }) => [file, ...users]);
    const directories = new Set(involved.map(({ path }) => directoryOf(path)));
    const [project, ...versions] = await Promise.all([
      readPartyProject(this.git, home, directories, whyWithheld),
      this.versionsOf(home.location, ours),
      this.versionsOf(home.location, theirs),
    ]);
    await takeTurn();
    return [...findBreakages(byUs, project, 0, versions), ...findBreakages(byThem, project, 1, versions)];
  }

  private async versionsOf(location: Location, { files }: Names): Promise<Versions> {
    const texts = await this.diffs.contents.read(
      location,
      files.flatMap(({ old, now }) => [old ?? [], now ?? []].flat()),
    );
    const side = (which: 'old' | 'now'): Versions['old'] => {
      const versions = new Map<string, FileFacts | undefined>(
        files.flatMap((file) => [
          [file.path, undefined],
          [originOf(file), undefined],
        ]),
      );
      for (const { id, path } of files.flatMap((file) => file[which] ?? [])) {
        const text = texts.get(id);
        if (typeof text === 'string') versions.set(path, FileFacts.ofText(path, servedText(path, text)));
        else versions.delete(path);
      }
      return versions;
    };
    return { old: side('old'), now: side('now'), paths: new Map(files.map((file) => [originOf(file), file.path])) };
  }
}

const distinct = <Item>(items: readonly Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

/** The heaviest of a path stands for it, and tells what the others break too. */
function oneForEachPath<One extends Clash>(clashes: readonly One[]): One[] {
  return [...groupBy(clashes, ({ path }) => path).values()].map((ofPath) => {
    const [first, ...others] = ofPath.sort(
      (a, b) => COLLISION_KINDS.indexOf(a.kind) - COLLISION_KINDS.indexOf(b.kind),
    ) as [One, ...One[]];
    const told = [first, ...others.filter(({ kind }) => kind === 'definition')];
    return {
      ...first,
      otherPath: told.find(({ otherPath }) => otherPath)?.otherPath,
      breaks: present(distinct(told.flatMap(({ breaks = [] }) => breaks))),
      sentences: distinct(told.flatMap(({ sentences }) => sentences)).slice(0, MAX_SENTENCES),
    };
  });
}
