import { LRUCache } from 'lru-cache';
import { counted } from '../base/collections.js';
import { compareText } from '../base/order.js';
import { splitFrontMatter } from '../formats/front-matter.js';
import { instantOf } from '../formats/instant.js';
import { readRecordText } from '../formats/record-text.js';
import { textOf } from '../formats/values.js';
import type { Match } from '../schema/continuity.js';
import { settledStampOf, stampOf } from '../workspace/stamps.js';
import type { Checkout } from './checkout.js';
import { isAhead } from './freshness.js';
import { StateFiles, statePath } from './state-files.js';
import { locateRecordedWorktree } from './worktree-location.js';

export const NOTE_DIRECTORIES = {
  'local-handover': statePath('handovers'),
  'local-checkpoint': statePath('checkpoints'),
};
export type NoteKind = keyof typeof NOTE_DIRECTORIES;

const KEYS = ['created_at', 'task_id', 'worktree', 'branch', 'head', 'working_tree'] as const;

/** A handover or a checkpoint. */
export interface Note {
  kind: NoteKind;
  path: string;
  fields: Partial<Record<(typeof KEYS)[number], string>>;
  createdAt?: number;
  content: Buffer;
}

export interface MatchedNote extends Note {
  matched: Match;
}

/** Notes pile up, and each compile looks at all of them, so each is parsed once. By absolute path. */
const parsed = new LRUCache<string, { stamp: number; note: Note | string }>({
  maxSize: 32 << 20,
  sizeCalculation: ({ note }) => 256 + (typeof note === 'string' ? 0 : note.content.length),
});

/** The note, or why the file is none. */
function parseNote(root: string, kind: NoteKind, path: string): Note | string {
  const files = new StateFiles(root);
  const content = files.bytes(path);
  if (!content) return files.findings[0] ?? `${path} is gone.`;
  const split = splitFrontMatter(content.toString());
  if ('problem' in split) return `${path}: ${split.problem}.`;
  const fields = readRecordText(split.header ?? '');
  if (textOf(fields.schema_version) !== '1') return `${path} has no front matter with \`schema_version: 1\`.`;
  const createdAt = instantOf(textOf(fields.created_at));
  return { kind, path, content, createdAt, fields: Object.fromEntries(KEYS.map((key) => [key, textOf(fields[key])])) };
}

function noteAt(files: StateFiles, kind: NoteKind, path: string): Note | string | undefined {
  const { root } = files.reader;
  const stats = files.attempt(path, () => files.reader.stats(path));
  if (!stats) return undefined;
  const known = parsed.get(`${root}/${path}`);
  if (known?.stamp === stampOf(stats)) return known.note;
  const stamp = settledStampOf(stats);
  const note = parseNote(root, kind, path);
  parsed.set(`${root}/${path}`, { stamp, note });
  return note;
}

/** The notes of one kind that fit this checkout, the best first, and how many files there are. */
export function readNotes(
  files: StateFiles,
  kind: NoteKind,
  { location, host }: Checkout,
  branch: string | undefined,
  now: number,
): { notes: MatchedNote[]; count: number } {
  const directory = NOTE_DIRECTORIES[kind];
  const names = (files.names(directory) ?? []).filter((name) => name.endsWith('.md'));
  const all = names.flatMap((name) => noteAt(files, kind, `${directory}/${name}`) ?? []);
  const broken = all.filter((note) => typeof note === 'string');
  if (broken.length > 0)
    files.findings.push(`${counted(broken.length, 'record')} in ${directory} cannot be used. The first: ${broken[0]}`);

  const places = new Map<string | undefined, boolean>();
  const isHere = (worktree: string | undefined): boolean => {
    if (!places.has(worktree))
      places.set(worktree, locateRecordedWorktree(worktree, location.root, host).place === 'here');
    return places.get(worktree) as boolean;
  };
  const notes = all.flatMap((note): MatchedNote[] => {
    if (typeof note === 'string' || note.fields.branch !== (branch ?? 'DETACHED')) return [];
    if (isHere(note.fields.worktree)) return [{ ...note, matched: 'same_worktree_same_branch' }];
    return branch === undefined ? [] : [{ ...note, matched: 'same_branch' }];
  });
  const recency = ({ createdAt }: Note): number =>
    createdAt === undefined || isAhead(createdAt, now) ? Number.MIN_SAFE_INTEGER : createdAt;
  notes.sort((a, b) => compareText(b.matched, a.matched) || recency(b) - recency(a) || compareText(b.path, a.path));
  return { notes, count: names.length };
}
