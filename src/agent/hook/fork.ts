import { closeSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { readAt, TreeReader } from '../../source/files.js';
import type { Journal } from './journal.js';
import { episodeId, type Session } from './session.js';

// No agent's event names the parent of a fork. Codex has it in its transcript, and Claude Code says when the parent last answered.

const HEAD_BYTES = 4096;
/** An agent counts whole seconds, and a hook takes a while to start. */
const SAME_MOMENT_MS = 3000;

export const noteTurnEnd = (journal: Journal): void => journal.note({ turnEndedAt: Date.now() });

function readParentId(transcriptFile: string): string | undefined {
  const file = new TreeReader(dirname(transcriptFile)).open(basename(transcriptFile));
  if (!file) return undefined;
  try {
    return /"forked_from_id":\s*"([^"]+)"/.exec(readAt(file.descriptor, 0, HEAD_BYTES).toString())?.[1];
  } finally {
    closeSync(file.descriptor);
  }
}

function findParents(session: Session): string[] {
  const { vendor, fork } = session.event;
  const named = fork?.transcriptFile && readParentId(fork.transcriptFile);
  if (named) return [episodeId(vendor.name, named)];
  const answeredAt = fork?.lastAnswerAt;
  if (answeredAt === undefined) return [];
  const endedThen = (id: string): boolean =>
    Math.abs((session.journalOf(id).noted<number>('turnEndedAt') ?? 0) - answeredAt) < SAME_MOMENT_MS;
  return session.listOthers().filter(endedThen);
}

/** A fork has what its parent was given. In doubt it is given a thing again, and not left without it. */
export function inheritFromParent(session: Session): void {
  const [first, ...rest] = findParents(session).map((id) => new Set(session.transcriptOf(id).keys()));
  if (first) session.transcript.claim([...first].filter((key) => rest.every((keys) => keys.has(key))));
}
