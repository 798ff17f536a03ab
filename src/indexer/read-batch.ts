import { blobIdOf } from '../catalog/blob.js';
import { describeFile, describeLink, describeOversized, describeSkipped } from '../catalog/describe.js';
import type { Layout } from '../catalog/layout.js';
import type { FileEntry, Marks } from '../catalog/model.js';
import { type ReadPlan, readPlanner } from '../catalog/read-plan.js';
import { readFailure, TreeReader } from '../workspace/files.js';
import { ABSENT, settledStampOf, stampAt, UNSETTLED } from '../workspace/stamps.js';

export interface Batch {
  root: string;
  layout: Layout;
  /** `blob` is that of the entry that the caller already has. */
  files: { path: string; marks?: Marks; blob?: string }[];
}

export interface ReadFile {
  stamp: number;
  changedAt?: number;
  /** `same` when it has the caller's blob; absent when it is no file. */
  entry?: FileEntry | 'same';
}

let compiled: { key: string; planFor: ReturnType<typeof readPlanner> } | undefined;

export function readBatch({ root, layout, files }: Batch): ReadFile[] {
  const key = JSON.stringify(layout);
  if (compiled?.key !== key) compiled = { key, planFor: readPlanner(layout) };
  const { planFor } = compiled;
  const reader = new TreeReader(root);
  return files.map(({ path, marks, blob }) => {
    const plan = planFor(path, marks);
    try {
      return readFile(reader, plan, blob);
    } catch (error) {
      return { stamp: UNSETTLED, entry: describeSkipped(plan, readFailure(error), 'unreadable') };
    }
  });
}

function readFile(reader: TreeReader, plan: ReadPlan, knownBlob: string | undefined): ReadFile {
  const file = plan.out === undefined ? reader.read(plan.path, plan.maxBytes) : undefined;
  const stats = file?.stats ?? reader.stats(plan.path);
  if (!stats) return { stamp: stampAt(`${reader.root}/${plan.path}`) === ABSENT ? ABSENT : UNSETTLED };
  const seen = { stamp: settledStampOf(stats), changedAt: stats.ctimeMs };
  if (!stats.isFile() && !stats.isSymbolicLink()) return seen;
  if (plan.out !== undefined) return { ...seen, entry: describeSkipped(plan, plan.out) };
  if (stats.isSymbolicLink()) return { ...seen, entry: describeLink(plan, reader.linkTarget(plan.path) ?? '/') };
  // It appeared between the two looks.
  if (!file) return { ...seen, stamp: UNSETTLED };
  if (!file.bytes) return { ...seen, entry: describeOversized(plan, stats.size) };
  const blob = blobIdOf(file.bytes);
  return { ...seen, entry: blob === knownBlob ? 'same' : describeFile(plan, file.bytes, blob) };
}
