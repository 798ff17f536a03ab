import { compareText } from '../../common/base/order.js';
import { nameOf } from '../../common/base/paths.js';
import { counted } from '../../common/base/text.js';
import { splitFrontMatter } from '../../common/formats/front-matter.js';
import { parseInstant } from '../../common/formats/instant.js';
import { looseValue } from '../../common/formats/loose-header.js';
import { readRecordText, withoutTrailingComments } from '../../common/formats/record-text.js';
import { asText } from '../../common/formats/values.js';
import type { Match } from '../../common/schema/continuity.js';
import { rootPrefixOf, SHARED_HANDOVERS } from '../../source/location.js';
import { resolveRealPath } from '../../source/stamps.js';
import { branchAside } from '../../source/worktrees.js';
import { isAhead } from './freshness.js';
import { ParsedDirectory } from './parsed-directory.js';
import { StateFiles, statePath } from './state-files.js';
import { type Checkout, locateRecordedWorktree } from './worktree-location.js';

export const NOTE_DIRECTORIES = {
  'local-handover': statePath('handovers'),
  'local-checkpoint': statePath('checkpoints'),
};
export type NoteKind = keyof typeof NOTE_DIRECTORIES;

const BROKEN_NAMED = 5;
const KEYS = ['created_at', 'task_id', 'worktree', 'branch', 'head', 'working_tree'] as const;

/** A handover or a checkpoint. */
export interface Note {
  kind: NoteKind;
  path: string;
  fields: Partial<Record<(typeof KEYS)[number], string>>;
  createdAt?: number;
  /** Its root's path from the top of the work tree, where a repository has several. */
  project?: string;
  content: Buffer;
  /** It came by git from another clone. */
  isShared?: boolean;
}

export interface MatchedNote extends Note {
  matched: Match;
  /** The branch that it was written on, when ours was cut from that. */
  inheritedFrom?: string;
}

/** `prefix` goes before the path that an answer gives. */
const filesOf = (kind: NoteKind, prefix = ''): ParsedDirectory<Note> =>
  new ParsedDirectory<Note>('.md', (relative, content) => {
    const path = prefix + relative;
    const split = splitFrontMatter(content.toString());
    if ('problem' in split) return `${path}: ${split.problem}.`;
    const header = readRecordText(withoutTrailingComments(split.header ?? ''), looseValue);
    if (asText(header.schema_version) !== '1') return `${path} has no front matter with \`schema_version: 1\`.`;
    const fields = Object.fromEntries(KEYS.map((key) => [key, asText(header[key])]));
    if (fields.branch === undefined) return `${path} has no \`branch\` in its front matter, so it fits no checkout.`;
    return { kind, path, content, fields, createdAt: parseInstant(fields.created_at), project: asText(header.project) };
  });

const LOCAL = { 'local-handover': filesOf('local-handover'), 'local-checkpoint': filesOf('local-checkpoint') };
const SHARED = filesOf('local-handover', '.git/');

function sharedHandovers({ location }: Checkout): Note[] {
  const files = new StateFiles(resolveRealPath(location.commonDirectory) ?? location.commonDirectory);
  const project = rootPrefixOf(location);
  const notes = SHARED.read(files, SHARED_HANDOVERS, { mayTrust: true }) ?? [];
  return notes.flatMap((note) => (typeof note !== 'string' && (note.project ?? '') === project ? note : []));
}

/** The notes of one kind, of any branch, and how many files this worktree has. */
export function readNotes(files: StateFiles, kind: NoteKind, checkout: Checkout): { notes: Note[]; count: number } {
  const directory = NOTE_DIRECTORIES[kind];
  const all = LOCAL[kind].read(files, directory) ?? [];
  const broken = all.filter((note) => typeof note === 'string');
  if (broken.length > 0)
    files.findings.push(
      `${counted(broken.length, 'record')} in ${directory} cannot be used. ${broken.slice(0, BROKEN_NAMED).join(' ')}`,
    );
  const local = all.filter((note) => typeof note !== 'string');
  const names = new Set(local.map(({ path }) => nameOf(path)));
  const shared =
    kind === 'local-handover' ? sharedHandovers(checkout).filter(({ path }) => !names.has(nameOf(path))) : [];
  return { notes: [...local, ...shared], count: all.length };
}

/** Those that fit this checkout, the best first. `ownCommits` are those of its line of work, which the base lacks. */
export function matchNotes(
  notes: readonly Note[],
  { location, host }: Checkout,
  checkedOut: string | undefined,
  now: number,
  ownCommits?: ReadonlySet<string>,
): MatchedNote[] {
  const branch = checkedOut ?? (location.commit ? undefined : branchAside(location.gitDirectory));
  const places = new Map<string | undefined, boolean>();
  const isHere = (worktree: string | undefined): boolean => {
    if (!places.has(worktree))
      places.set(worktree, locateRecordedWorktree(worktree, location.root, host).place === 'here');
    return places.get(worktree) as boolean;
  };
  const fitting = notes.flatMap((note): MatchedNote[] => {
    const { fields } = note;
    if (fields.branch !== (branch ?? 'DETACHED')) {
      const isInherited = branch !== undefined && ownCommits?.has(fields.head ?? '');
      return isInherited ? [{ ...note, matched: 'same_branch', inheritedFrom: fields.branch }] : [];
    }
    if (!note.isShared && !location.commit && isHere(fields.worktree))
      return [{ ...note, matched: 'same_worktree_same_branch' }];
    return branch === undefined ? [] : [{ ...note, matched: 'same_branch' }];
  });
  const distance = ({ matched, inheritedFrom }: MatchedNote): number =>
    inheritedFrom ? 2 : matched === 'same_branch' ? 1 : 0;
  const recency = ({ createdAt }: Note): number =>
    createdAt === undefined || isAhead(createdAt, now) ? Number.MIN_SAFE_INTEGER : createdAt;
  return fitting.sort((a, b) => distance(a) - distance(b) || recency(b) - recency(a) || compareText(b.path, a.path));
}
