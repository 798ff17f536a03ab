import type { Candidate } from './candidates.js';
import { coChanges, type History, type PathScores } from './history.js';

/** The files that vouch for others: for code, the tests that read most like the task; for tests, the best code. */
export interface Partners {
  files: { candidate: Candidate; weight: number }[];
  coChanges: PathScores;
}

const MAX_PARTNERS = 8;

/** `ranked` has the best first. */
export function partnersOf(ranked: readonly { candidate: Candidate; score: number }[], history: History): Partners {
  const best = ranked[0]?.score || 1;
  const files = ranked
    .slice(0, MAX_PARTNERS)
    .map(({ candidate, score }) => ({ candidate, weight: (score / best) ** 4 }));
  const weights = new Map(files.map(({ candidate, weight }) => [candidate.document.path, weight]));
  return { files, coChanges: coChanges(weights, history) };
}
