import { isDeepStrictEqual } from 'node:util';
import { slices } from '../../common/base/collections.js';
import { inTurns } from '../../common/base/pacer.js';
import { readIdLength } from '../../source/blob.js';
import { placeIn } from '../../source/listing.js';
import type { FetchedFile, Look, Source, Stamped } from '../../source/source.js';
import { UNSETTLED } from '../../source/stamps.js';
import type { Restrictions } from '../../source/withholding/rule.js';
import { type Catalog, emptyCatalog, updateCatalog } from '../catalog/catalog.js';
import { adoptions } from '../catalog/guidance.js';
import type { CatalogObject, FileEntry } from '../catalog/model.js';
import type { Snapshot } from '../catalog/snapshot.js';
import { progressMarks } from '../catalog/tickets/folders.js';
import { SearchIndex } from '../index/search-index.js';
import type { Blobs } from './blobs.js';
import { marksOf, pathsWithChangedMarks, readGitMarks, type TreeMarks } from './marks.js';
import type { IndexPool } from './pool.js';
import { plannerFor } from './read-batch.js';
import { readTreeLayout } from './tree-layout.js';

/** What is known of a tree's files from an earlier look. */
export interface KnownFiles extends Stamped {
  snapshot: Snapshot;
  marks: TreeMarks;
}

export type Progress = (filesRead: number, filesToRead: number) => void;

interface Indexed {
  catalog: Catalog;
  index: SearchIndex<CatalogObject>;
  ticketIndex: SearchIndex<CatalogObject>;
}

interface ReadFiles extends Indexed {
  marks: TreeMarks;
  stamps: Float64Array;
  /** The change time of each file whose entry changed. */
  changedAt: number[];
  filesRead: number;
  /** Those read whose time of modification was set. */
  backdated: string[];
}

const FILES_PER_TASK = 128;
const TASKS_IN_FLIGHT = 8;
/** So few changed files are someone's edits, and not a checkout. */
const MAX_EDITED_FILES = 128;

/** Reads the files that have changed, in workers, into a catalog and its search index. */
export class FileReader {
  constructor(
    private readonly pool: IndexPool,
    private readonly blobs: Blobs,
    private readonly onProgress: Progress,
  ) {}

  /** `outer` is what another tree withholds from this one too. */
  async read(source: Source, look: Look, previous: KnownFiles | undefined, outer?: Restrictions): Promise<ReadFiles> {
    const { location, listing } = look;
    const layout = readTreeLayout(source, listing);
    const before = isDeepStrictEqual(layout, previous?.snapshot.layout) ? previous : undefined;
    const [stamps, gone] = before ? [look.stamps, look.gone] : [look.stamps.fill(UNSETTLED), []];
    const idLength = readIdLength(location);
    const changedAt: number[] = [];
    const backdated: string[] = [];
    let filesRead = 0;
    let indexed: Indexed = before?.snapshot.data ?? {
      catalog: emptyCatalog(layout),
      index: new SearchIndex(),
      ticketIndex: new SearchIndex(),
    };

    const read = async (
      paths: readonly string[],
      marks: TreeMarks,
      anew: ReadonlySet<string>,
      removed: readonly string[],
    ): Promise<void> => {
      const { files } = indexed.catalog;
      const changes = new Map<string, FileEntry | undefined>(
        removed.filter((path) => files.get(path)).map((path) => [path, undefined]),
      );
      const requests = (some: string[]) =>
        some.map((path) => ({
          path,
          marks: marksOf(marks, path),
          blob: anew.has(path) ? undefined : files.get(path)?.blob,
        }));
      const fetch = (some: string[]): Promise<FetchedFile[]> | undefined => {
        const planFor = plannerFor(layout);
        const plans = some.map((path) => planFor(path, marksOf(marks, path)));
        return source.fetch?.(
          listing,
          plans.map(({ path, out, maxBytes }) => ({ path, maxBytes: out === undefined ? maxBytes : 0 })),
        );
      };
      const writer = this.pool.writerOn(indexed.index);
      const ticketWriter = this.pool.writerOn(indexed.ticketIndex);
      const withBytes = paths.length <= MAX_EDITED_FILES && !source.fetch;
      await this.inBatches(paths, async (some) => {
        const { results, vectors, ticketVectors } = await this.pool.run('files', {
          root: location.root,
          layout,
          idLength,
          files: requests(some),
          fetched: source.fetch && (await fetch(some)),
          withBytes,
        });
        const objects: (readonly CatalogObject[])[] = [];
        results.forEach(({ stamp, entry, changedAt: time, bytes, isBackdated }, at) => {
          const path = some[at] as string;
          if (isBackdated) backdated.push(path);
          stamps[placeIn(listing, path)] = stamp;
          if (entry === 'same' || (!entry?.objects.length && isDeepStrictEqual(entry, files.get(path)))) return;
          changes.set(path, entry);
          if (entry) objects.push(entry.objects);
          if (entry?.blob && bytes) this.blobs.keep({ path, blob: entry.blob }, bytes);
          if (time !== undefined) changedAt.push(time);
        });
        const all = objects.flat();
        await writer.add(
          all.filter(({ ticket }) => !ticket),
          vectors,
        );
        await ticketWriter.add(
          all.filter(({ ticket }) => ticket),
          ticketVectors,
        );
      });
      filesRead += paths.length;
      if (changes.size === 0) return;
      const replaced = [...changes.keys()].flatMap((path) => files.get(path)?.objects ?? []);
      await writer.purge(replaced.filter(({ path }) => changes.get(path)?.skipped));
      const [catalog, index, ticketIndex] = await Promise.all([
        inTurns(updateCatalog(indexed.catalog, changes)),
        writer.finish(replaced),
        ticketWriter.finish(replaced),
      ]);
      indexed = { catalog, index, ticketIndex };
    };

    const gitMarks = await readGitMarks(source, this.pool, look, outer, before?.marks);
    let marks: TreeMarks = {
      ...gitMarks,
      adopted: before?.marks.adopted ?? new Map(),
      progress: before?.marks.progress ?? new Map(),
    };
    const anew = before ? pathsWithChangedMarks(before.marks, marks) : new Set<string>();
    await read(
      listing.paths.filter((path, place) => Number.isNaN(stamps[place]) || anew.has(path)),
      marks,
      anew,
      gone,
    );

    // Only now is it known which files the symlinks name, and how far each ticket's tasks are.
    if (indexed.catalog.links !== before?.snapshot.data.catalog.links) {
      const unadopted = marks;
      const { files, linkable } = indexed.catalog;
      marks = { ...gitMarks, adopted: adoptions(files, linkable.rows), progress: progressMarks(files, linkable.rows) };
      const adopted = pathsWithChangedMarks(unadopted, marks);
      await read(
        [...adopted].filter((path) => placeIn(listing, path) >= 0),
        marks,
        adopted,
        [],
      );
    }
    return { ...indexed, marks, stamps, changedAt, filesRead, backdated };
  }

  /** A few batches at a time, so that another worktree's refresh never queues behind all of them. */
  private async inBatches(paths: readonly string[], work: (batch: string[]) => Promise<void>): Promise<void> {
    const batches = slices(paths, FILES_PER_TASK).reverse();
    let done = 0;
    const lane = async (): Promise<void> => {
      for (let batch = batches.pop(); batch; batch = batches.pop()) {
        await work(batch);
        done += batch.length;
        this.onProgress(done, paths.length);
      }
    };
    await Promise.all(Array.from({ length: TASKS_IN_FLIGHT }, lane));
  }
}
