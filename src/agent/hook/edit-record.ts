import type { Journal } from './journal.js';

// Which files a session has edited in a worktree, for the review at a turn's end and for the checkpoint.

const EDITED = 'edited ';

export function recordEdits(journal: Journal, paths: readonly string[]): void {
  journal.claim(paths.map((path) => EDITED + path));
  journal.note({ owesReview: true, editedAt: Date.now() });
}

export const editedSoFar = (journal: Journal): Set<string> =>
  new Set(journal.keys().flatMap((key) => (key.startsWith(EDITED) ? key.slice(EDITED.length) : [])));

/** Whether a file was edited since this was last asked. */
export function takeReviewOwed(journal: Journal): boolean {
  const isOwed = journal.noted('owesReview') === true;
  if (isOwed) journal.note({ owesReview: false });
  return isOwed;
}
