import { isBlocking } from '../../catalog/links.js';
import type { CatalogObject } from '../../catalog/model.js';
import type { Ranking } from '../../search/rank.js';
import type { Task } from '../task.js';
import { type CandidateSet, rounded, type TaskPath } from './candidates.js';
import type { Arrival } from './relation.js';

const RELEVANCE = 0.6;
/** So many of the best hits are taken seriously enough to draw what governs them. */
const BEST_HITS = 5;

/** Ranks by the intent or, with none, by the words of the seeded issue, which only order what its scope reaches. */
export function rankingFor({ snapshot, intent, seeds }: Task): Ranking<CatalogObject> | undefined {
  const issues = seeds.filter(({ object }) => object.kind === 'issue');
  const words = intent ?? issues.map(({ object }) => `${object.title ?? ''}\n${object.description ?? ''}`).join('\n');
  // A text is found once, under the name that is kept, and not at all when it is overridden.
  const accepts = (object: CatalogObject): boolean =>
    object.role !== 'record' ||
    !snapshot.guidanceName(object.uri) ||
    snapshot.namesOf(object.uri).some((name) => name.replacedBy === undefined);
  return words.trim() === '' ? undefined : snapshot.rank(words, accepts);
}

export function selectIntent(
  found: CandidateSet,
  ranking: Ranking<CatalogObject>,
): { origins: Arrival[]; paths: TaskPath[] } {
  const origins: Arrival[] = [];
  ranking.hits.forEach((hit, position) => {
    const isBest = position < BEST_HITS;
    // A guess must not fill the budget with required entries.
    if (!isBest && isBlocking(hit.document)) return;
    const confidence = Math.max(0.001, rounded(hit.confidence));
    const arrival = { relevance: RELEVANCE * confidence, depth: 1, confidence };
    const { object } = found.add(hit.document, {
      selector: 'intent_match',
      reason: () => ranking.reason(hit),
      ...arrival,
    });
    if (isBest) origins.push({ object, ...arrival });
  });
  return {
    origins,
    paths: origins.map(({ object, ...arrival }) => ({ path: object.path, ...arrival, isGuess: true })),
  };
}
