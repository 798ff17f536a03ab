import { counted } from '../../common/base/text.js';
import { codeSpan, literal } from '../../common/formats/markdown-text.js';
import { readPosition } from '../episode-writer.js';
import { editedSoFar } from './edit-record.js';
import type { HookEvent } from './event.js';
import type { Journal } from './journal.js';
import type { Session } from './session.js';
import { findTestRun, type TestRun } from './test-run.js';

// A checkpoint is read from a session's journal, so one whose end never came leaves it too.

const MAX_FILES = 10;
const MAX_FILES_LENGTH = 800;
const MAX_COMMAND_LENGTH = 300;
/** How many sessions back the last work on this branch is looked for. */
const MAX_SESSIONS = 10;

interface NotedRun extends TestRun {
  at: number;
}

export async function noteTestRun(journal: Journal, { shell, hasSucceeded }: HookEvent): Promise<void> {
  const run = shell === undefined ? undefined : findTestRun(shell, hasSucceeded);
  if (!run) return;
  // Loaded here, since most commands run no tests.
  const { text } = (await import('../../common/redaction/secrets.js')).redact(run.command);
  const command = text.length > MAX_COMMAND_LENGTH ? `${text.slice(0, MAX_COMMAND_LENGTH)}…` : text;
  journal.note({ lastTest: { ...run, command, at: Date.now() } satisfies NotedRun });
}

function describeWork(journal: Journal): string[] {
  const edited = [...editedSoFar(journal)].reverse();
  let room = MAX_FILES_LENGTH;
  const named = edited.slice(0, MAX_FILES).filter(({ length }) => {
    room -= length;
    return room >= 0;
  });
  const rest = edited.length - named.length;
  const files = [...named.map(literal), ...(rest > 0 ? [counted(rest, 'more file')] : [])];
  const lines = files.length > 0 ? [`- Edited: ${files.join(', ')}\n`] : [];
  const run = journal.noted<NotedRun>('lastTest');
  if (!run) return lines;
  const result = run.hasPassed === undefined ? 'Its result is not known' : run.hasPassed ? 'It passed' : 'It failed';
  const isOutdated = (journal.noted<number>('editedAt') ?? 0) > run.at;
  return [
    ...lines,
    `- Last test command: ${codeSpan(run.command)}. ${result}${isOutdated ? ', and edits followed' : ''}.\n`,
  ];
}

/** What this session has done so far, or else the last work on this branch, unless a handover followed it. */
export async function describeCheckpoint(session: Session): Promise<string | undefined> {
  const own = describeWork(session.journal);
  if (own.length > 0) return `# Checkpoint of this session\n\n${own.join('')}`;
  const open = new Set(session.writer.records().map(({ id }) => id));
  const over = session.listOthers().filter((id) => !open.has(id));
  const { branch = 'DETACHED' } = await readPosition(session.git, session.location);
  for (const id of over.slice(0, MAX_SESSIONS)) {
    const work = describeWork(session.journalOf(id));
    const lines = work.length > 0 ? session.readLedger(id).filter(({ event }) => event !== 'session.closed') : [];
    if (lines[0]?.branch !== branch) continue;
    const last = lines.find(({ event }) => event === 'file.edited' || event === 'session.handed_over');
    if (last?.event === 'session.handed_over') return undefined;
    return `# Checkpoint of an earlier session on this branch, ${String(lines[0].ts).slice(0, 10)}\n\n${work.join('')}`;
  }
  return undefined;
}
