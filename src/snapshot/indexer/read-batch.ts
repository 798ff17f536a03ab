import { toText } from '../../common/base/text.js';
import { hashBlob } from '../../source/blob.js';
import { COMMITTED } from '../../source/commit-source.js';
import { isRegular, isSymlink } from '../../source/commit-tree.js';
import { readFailure, TreeReader } from '../../source/files.js';
import type { FetchedFile } from '../../source/source.js';
import { ABSENT, settledStampOf, stampAt, UNSETTLED } from '../../source/stamps.js';
import {
  describeFile,
  describeLink,
  describeMisnamed,
  describeOversized,
  describeSkipped,
  describeSubmodule,
} from '../catalog/describe.js';
import type { Layout } from '../catalog/layout.js';
import { type FileEntry, type Marks, OUTSIDE_CHECKOUT } from '../catalog/model.js';
import { type ReadPlan, readPlanner } from '../catalog/read-plan.js';
import type { TermVector } from '../index/term-vector.js';
import { joinVectors, type Vectors } from './index-writer.js';

export interface Batch {
  root: string;
  layout: Layout;
  /** Of the repository's object ids. */
  idLength: number;
  /** `blob` is that of the entry that the caller already has. */
  files: { path: string; marks?: Marks; blob?: string }[];
  /** One for each of `files`, when they are not on disk. */
  fetched?: FetchedFile[];
  /** The caller wants the bytes of each file too. */
  withBytes: boolean;
}

interface ReadFile {
  stamp: number;
  changedAt?: number;
  /** Its time of modification is not that of its last change, so git may take it for unchanged. */
  isBackdated?: boolean;
  /** `same` when it has the caller's blob; absent when it is no file. */
  entry?: FileEntry | 'same';
  bytes?: Uint8Array;
}

let compiled: { key: string; planFor: ReturnType<typeof readPlanner> } | undefined;

export function plannerFor(layout: Layout): ReturnType<typeof readPlanner> {
  const key = JSON.stringify(layout);
  if (compiled?.key !== key) compiled = { key, planFor: readPlanner(layout) };
  return compiled.planFor;
}

/** The vectors are those of the entries' objects, in order. `now` is the clock that the files' times are held against. */
export function readBatch(
  { root, layout, idLength, files, fetched, withBytes }: Batch,
  now = Date.now,
): { results: ReadFile[]; vectors: Vectors; ticketVectors: Vectors } {
  const planFor = plannerFor(layout);
  const reader = new TreeReader(root);
  const [allVectors, ticketVectors]: [TermVector[][], TermVector[][]] = [[], []];
  const results = files.map(({ path, marks, blob }, at): ReadFile => {
    const plan = planFor(path, marks);
    try {
      const {
        vectors = [],
        bytes,
        ...result
      } = fetched?.[at] ? readFetched(plan, fetched[at]) : readFile(reader, plan, { blob, idLength }, now);
      const isTrackers = result.entry !== 'same' && result.entry?.objects[0]?.ticket;
      (isTrackers ? ticketVectors : allVectors).push(vectors);
      // A small buffer is a view, which would take its whole pool along.
      return withBytes && bytes && vectors.length > 0 && !plan.reader?.maxBytes
        ? { ...result, bytes: new Uint8Array(bytes) }
        : result;
    } catch (error) {
      return { stamp: UNSETTLED, entry: describeSkipped(plan, readFailure(error), 'unreadable') };
    }
  });
  return { results, vectors: joinVectors(allVectors.flat()), ticketVectors: joinVectors(ticketVectors.flat()) };
}

function readFetched(plan: ReadPlan, file: FetchedFile): ReadFile & { vectors?: TermVector[] } {
  const { id, size, bytes } = file;
  const stamp = COMMITTED;
  if (!isRegular(file) && !isSymlink(file)) return { stamp, entry: describeSubmodule(plan) };
  if (plan.path.includes('\uFFFD')) return { stamp, entry: describeMisnamed(plan.path) };
  if (plan.out !== undefined) return { stamp, entry: describeSkipped(plan, plan.out) };
  if (size === undefined)
    return { stamp: UNSETTLED, entry: describeSkipped(plan, 'this clone lacks its content', 'unreadable') };
  if (isSymlink(file)) return { stamp, entry: describeLink(plan, bytes ? toText(bytes) : '/') };
  if (!bytes) return { stamp, entry: describeOversized(plan, size) };
  return { stamp, ...describeFile(plan, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), id) };
}

function readFile(
  reader: TreeReader,
  plan: ReadPlan,
  known: { blob?: string; idLength: number },
  now: () => number,
): ReadFile & { vectors?: TermVector[] } {
  const file = plan.out === undefined ? reader.read(plan.path, plan.maxBytes) : undefined;
  const stats = file?.stats ?? reader.stats(plan.path);
  if (!stats && plan.out === OUTSIDE_CHECKOUT) return { stamp: ABSENT, entry: describeSkipped(plan, plan.out) };
  if (!stats && plan.path.includes('\uFFFD')) return { stamp: ABSENT, entry: describeMisnamed(plan.path) };
  if (!stats) return { stamp: stampAt(`${reader.root}/${plan.path}`) === ABSENT ? ABSENT : UNSETTLED };
  const seen = {
    stamp: settledStampOf(stats, now()),
    changedAt: stats.ctimeMs,
    isBackdated: stats.ctimeMs !== stats.mtimeMs,
  };
  // A tracked directory that is a checkout, or still empty.
  if (stats.isDirectory() && (reader.stats(`${plan.path}/.git`) || reader.names(plan.path)?.length === 0))
    return { ...seen, entry: describeSubmodule(plan) };
  if (!stats.isFile() && !stats.isSymbolicLink()) return seen;
  if (plan.out !== undefined) return { ...seen, entry: describeSkipped(plan, plan.out) };
  if (stats.isSymbolicLink()) return { ...seen, entry: describeLink(plan, reader.linkTarget(plan.path) ?? '/') };
  // It appeared between the two looks.
  if (!file) return { ...seen, stamp: UNSETTLED };
  if (!file.bytes) return { ...seen, entry: describeOversized(plan, stats.size) };
  const blob = hashBlob(file.bytes, known.idLength);
  if (blob === known.blob) return { ...seen, entry: 'same' };
  return { ...seen, ...describeFile(plan, file.bytes, blob), bytes: file.bytes };
}
