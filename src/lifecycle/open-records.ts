import { STATE_DIRECTORY } from '../base/layer-paths.js';
import { containsPath, resolveFrom } from '../base/paths.js';
import { readRecordText } from '../formats/record-text.js';
import { textOf } from '../formats/values.js';
import type { Pointer } from '../schema/recovery.js';
import { type StateFiles, statePath } from './state-files.js';

export const STORE = statePath('sessions-open');
const POINTER = statePath('session-current.yaml');

const KEYS = [
  'provider',
  'provider_session',
  'owner',
  'worker',
  'worktree',
  'branch',
  'start_head',
  'started_at',
  'repository_id',
] as const;

export type OpenRecord = { session_id: string; path: string } & Partial<Record<(typeof KEYS)[number], string>>;

function readRecord(files: StateFiles, path: string): OpenRecord | undefined {
  const text = files.bytes(path)?.toString();
  if (text === undefined) return undefined;
  const fields = readRecordText(text);
  const id = textOf(fields.session_id);
  if (id === undefined) return files.report(path, 'it has no `session_id`; add one, or remove the file');
  return { session_id: id, path, ...Object.fromEntries(KEYS.map((key) => [key, textOf(fields[key])])) };
}

/** Nothing when there is no store. Any other name than `*.yaml` is a file being staged. */
export function readOpenRecords(files: StateFiles): OpenRecord[] | undefined {
  return files.names(STORE)?.flatMap((name) => (name.endsWith('.yaml') && readRecord(files, `${STORE}/${name}`)) || []);
}

export interface PointerReading {
  pointer: Pointer;
  record?: OpenRecord;
}

export function readPointer(files: StateFiles, records: readonly OpenRecord[]): PointerReading {
  const stats = files.attempt(POINTER, () => files.reader.stats(POINTER));
  if (!stats)
    return {
      pointer: {
        layout: 'absent',
        resolves: false,
        note: 'No episode is marked as current. Others may still be open.',
      },
    };
  const layout = stats.isSymbolicLink() ? 'pointer' : 'inline';
  const target = layout === 'pointer' ? files.reader.linkTarget(POINTER) : undefined;
  const path = target === undefined ? POINTER : resolveFrom(STATE_DIRECTORY, target);
  const isInside = path !== undefined && containsPath(STATE_DIRECTORY, path);
  const isListed = layout === 'pointer' && isInside && containsPath(STORE, path);
  const record = isListed ? records.find((open) => open.path === path) : isInside ? readRecord(files, path) : undefined;
  if (record) {
    return {
      record,
      pointer: {
        layout,
        target,
        resolves: true,
        session_id: record.session_id,
        note: `The current episode is ${record.session_id}.`,
      },
    };
  }
  const remedy = 'Remove it, or aim it at an open record';
  const problem = !isInside
    ? `leads out of the state directory, and is not followed. ${remedy}`
    : files.attempt(path, () => files.reader.stats(path))
      ? `leads to ${path}, which cannot be read as an open record. Mend that file`
      : `leads to no record. ${remedy}`;
  const note = `${POINTER} ${problem}.`;
  if (layout === 'pointer') files.findings.push(note);
  return { pointer: { layout, target, resolves: false, note } };
}
