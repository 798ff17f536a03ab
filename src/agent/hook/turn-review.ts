import { join } from 'node:path';
import { formatFinding } from '../../answers/review/formats/text.js';
import { platform } from '../../common/base/platform.js';
import type { Review, ReviewFinding } from '../../common/schema/review.js';
import type { Backend } from '../backend/backend.js';
import { readPosition } from '../episode-writer.js';
import { editedSoFar } from './edit-record.js';
import { digest } from './journal.js';
import type { Session } from './session.js';

const MAX_SHOWN = 8;
/** With `MAX_SHOWN`, under every vendor's limit. */
const MAX_LINE_BYTES = 500;

const OPENING = "majordomus-api reviewed this session's edits, and they leave errors behind:";
/** Some agents show only the last message, so a short reply would replace the answer. */
const CLOSING =
  'The turn is open again, for a fix or for the reason why they stay. The user may see only the next message, so it stands for the whole final answer.';

interface SessionErrors {
  session: Session;
  errors: ReviewFinding[];
}

/** The errors in a worktree's change that this session's edits cause. */
export async function findOwnErrors(session: Session, backend: Backend): Promise<SessionErrors> {
  const request = { ...(await session.audience()), session: session.self() };
  const review = (base?: string): Promise<Review> => backend.ask<Review>('repository.review', { ...request, base });
  const usual = await review();
  const { head } = await readPosition(session.git, session.location);
  const start = session.writer.records().find(({ id }) => id === session.id)?.fields.start_head;
  // On the default branch, a commit becomes part of the base at once.
  const { findings } = start && start !== head && usual.merge_base === head ? await review(start) : usual;
  const edited = editedSoFar(session.journal);
  return { session, errors: findings.filter(({ severity, because }) => severity === 'error' && edited.has(because)) };
}

/** Without lines or wording, which shift while the finding stays. */
const findingKey = ({ code, path, definition, because }: ReviewFinding): string =>
  digest('finding', code, path, definition, because);

const shortened = (line: string): string => Buffer.from(line).subarray(0, MAX_LINE_BYTES).toString();

/** Why the agent is sent back: the errors that it has not been told of. They count as told from now on. */
export function claimReason(found: readonly SessionErrors[]): string | undefined {
  const lines = found.flatMap(({ session, errors }) => {
    const fresh = new Set(session.journal.claim(errors.map(findingKey)));
    const { location, event } = session;
    const isElsewhere = platform.pathBelow(location.root, event.directory) !== '.';
    return errors
      .filter((error) => fresh.has(findingKey(error)))
      .map((error) =>
        shortened(formatFinding(isElsewhere ? { ...error, path: join(location.root, error.path) } : error)),
      );
  });
  if (lines.length === 0) return undefined;
  const rest = lines.length - MAX_SHOWN;
  const more = rest > 0 ? [`And ${rest} more, which \`majordomus-api review\` lists.`] : [];
  return [OPENING, '', ...lines.slice(0, MAX_SHOWN), ...more, '', CLOSING].join('\n');
}
