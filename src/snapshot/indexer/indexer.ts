import { isDeepStrictEqual } from 'node:util';
import { warning } from '../../common/base/diagnostics.js';
import { inTurns } from '../../common/base/pacer.js';
import { counted } from '../../common/base/text.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import { CommitSource } from '../../source/commit-source.js';
import type { Git } from '../../source/git.js';
import { placeIn } from '../../source/listing.js';
import { type Location, rootPrefixOf } from '../../source/location.js';
import type { Source } from '../../source/source.js';
import { sweep as sweepHere, UNSETTLED } from '../../source/stamps.js';
import { differingAmong, type Status } from '../../source/status.js';
import type { Watcher } from '../../source/watch/watcher.js';
import type { Restrictions } from '../../source/withholding/rule.js';
import { WorkTree } from '../../source/work-tree.js';
import { readAgentSettings } from '../catalog/agent-settings.js';
import { updateCatalog } from '../catalog/catalog.js';
import { findGuidancePlace } from '../catalog/conventions/vendors.js';
import { type GitState, Snapshot, type SnapshotData } from '../catalog/snapshot.js';
import type { Blobs } from './blobs.js';
import { FileReader, type KnownFiles, type Progress } from './file-reader.js';
import { type KnownHistory, updateHistory } from './history.js';
import type { IndexPool } from './pool.js';

/** A snapshot, and what the next refresh needs in order to read only what changed. */
export interface IndexedTree extends KnownFiles {
  status: Status;
  history: KnownHistory;
  /** The edited files that `git status` overlooks. */
  overlooked: string[];
}

const isSame = (a: SnapshotData, b: SnapshotData): boolean =>
  a.root === b.root &&
  a.catalog === b.catalog &&
  a.history === b.history &&
  a.outsideCheckout === b.outsideCheckout &&
  (['committedIn', 'git', 'changedPaths', 'agentSettings', 'restrictions', 'notices'] as const).every((key) =>
    isDeepStrictEqual(a[key], b[key]),
  );

/** In characters of paths. So few files take milliseconds here, and in a worker would wait behind another repository's index. */
const SMALL_SWEEP = 32_000;

/** An agent must hear of the rules that a sparse checkout hides from it. */
const isGuidance = (path: string): boolean => findGuidancePlace(path) !== undefined;

function surplusNotice({ size }: ReadonlySet<string>): Diagnostic[] {
  const message = `${counted(size, 'untracked file')} passed the allowance for such files, and the largest are not indexed. Add them to git, or ignore them.`;
  return size > 0 ? [warning('untracked_left_out', message)] : [];
}

function restrictionsOf({ location, marks, snapshot }: IndexedTree): Restrictions {
  const scope = snapshot.layout.layer?.scope;
  return { rootPrefix: rootPrefixOf(location), lists: marks.denyLists, scopes: scope ? [scope] : [] };
}

/** Turns a work tree or a commit into a snapshot, starting from an earlier one. */
export class Indexer {
  private readonly files: FileReader;

  constructor(
    private readonly git: Git,
    private readonly pool: IndexPool,
    private readonly blobs: Blobs,
    onProgress: Progress,
    private readonly watcher?: Watcher,
  ) {
    this.files = new FileReader(pool, blobs, onProgress);
  }

  /** What `served` withholds is withheld from this tree too. */
  async build(
    location: Location,
    before?: IndexedTree,
    served?: IndexedTree,
  ): Promise<{ built: IndexedTree; isSettled: boolean; filesRead: number }> {
    const { git, pool } = this;
    const startedAt = Date.now();
    const source = this.sourceAt(location, before);
    const look = await source.look(before);
    const { status, listing, sighting } = look;
    const [files, history] = await Promise.all([
      this.files.read(source, look, before, served && restrictionsOf(served)),
      updateHistory(git, pool, location, status.head, before?.history),
    ]);
    const { catalog, index, ticketIndex, marks, stamps, changedAt, filesRead } = files;
    const changed = new Set(status.changed);
    const suspects = [...files.backdated, ...(location.commit ? [] : (before?.overlooked ?? []))].flatMap(
      (path): [string, string][] => {
        const blob = catalog.files.get(path)?.blob;
        return blob === undefined || changed.has(path) ? [] : [[path, blob]];
      },
    );
    const overlooked = await differingAmong(git, location, new Map(suspects));
    const isSettled = !changedAt.some((time) => time > startedAt && time <= Date.now());
    // What was read while the tree moved may not be what HEAD holds.
    const isDirty = status.isDirty || overlooked.length > 0 || !isSettled || source.hasMoved();
    const state: GitState = { branch: status.branch, head: status.head, working_tree: isDirty ? 'dirty' : 'clean' };
    const data = {
      root: location.root,
      committedIn: location.commit && location,
      git: state,
      changedPaths: [...changed, ...overlooked],
      outsideCheckout: listing.tracked.outside,
      agentSettings: readAgentSettings((path) => source.setting(rootPrefixOf(location) + path)),
      restrictions: {
        rootPrefix: rootPrefixOf(location),
        lists: marks.denyLists.filter(({ agent }) => agent),
        scopes: [],
      },
      notices: [...(history.failure ? [history.failure.notice] : []), ...surplusNotice(marks.surplus)],
      catalog,
      index,
      ticketIndex,
      history: history.history,
    };
    const snapshot =
      before && isSame(before.snapshot.data, data) ? before.snapshot : new Snapshot(data, this.blobs.read);
    return {
      built: { snapshot, location, status, listing, stamps, sighting, marks, history, overlooked },
      isSettled,
      filesRead,
    };
  }

  private sourceAt(location: Location, before: IndexedTree | undefined): Source {
    if (location.commit)
      return new CommitSource(this.git, location, location.commit.id, (path) => before?.snapshot.file(path)?.blob);
    const sweep = async (root: string, paths: string): Promise<Float64Array> =>
      paths.length < SMALL_SWEEP ? sweepHere(root, paths) : this.pool.run('stamps', { root, paths });
    return new WorkTree(this.git, location, { sweep, isWanted: isGuidance, watcher: this.watcher });
  }

  /** The tree as if these files had not been read yet. The next refresh reads them. */
  async forget(tree: IndexedTree, paths: readonly string[]): Promise<IndexedTree> {
    if (paths.length === 0) return tree;
    const { data } = tree.snapshot;
    const stamps = tree.stamps.slice();
    for (const path of paths) stamps[placeIn(tree.listing, path)] = UNSETTLED;
    const catalog = await inTurns(updateCatalog(data.catalog, new Map(paths.map((path) => [path, undefined]))));
    const gone = paths.flatMap((path) => data.catalog.files.get(path)?.objects ?? []);
    const index = await this.pool.writerOn(data.index).finish(gone);
    const ticketIndex = await this.pool.writerOn(data.ticketIndex).finish(gone);
    return { ...tree, stamps, snapshot: new Snapshot({ ...data, catalog, index, ticketIndex }, this.blobs.read) };
  }
}
