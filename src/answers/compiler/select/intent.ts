import { type Ranking, rank } from '../../../analysis/rank/rank.js';
import { firstLine } from '../../../analysis/rank/terms.js';
import { findRenamed } from '../../../common/formats/request-kind.js';
import { isBlocking } from '../../../snapshot/catalog/links.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { findFilesWithWord } from '../../../snapshot/catalog/symbol-lookup.js';
import type { Task } from '../task.js';
import { type CandidateSet, rounded, type TaskPath } from './candidates.js';
import type { Arrival } from './relation.js';
import { withPathsCorrected } from './unmatched.js';

const RELEVANCE = 0.6;
/** So many of the best hits are taken seriously enough to draw what governs them, if they have this chance. */
const [BEST_HITS, LIKELY] = [5, 0.08];
/** A few tests show how the code is tested. More of them only repeat that, and the map names those to run. */
const TESTS_FOR_A_CODE_TASK = 2;
const TESTS_FOR_A_TEST_TASK = 4;
const SPARE = 0.4;

/** Ranks by the intent or, with none, by the words of the seeded issue, which only order what its scope reaches. */
export function rankingFor(task: Task): Ranking<CatalogObject> | undefined {
  const { snapshot, seeds, whyDenied } = task;
  const intent = task.intent && withPathsCorrected(task, task.intent);
  const issues = seeds.filter(({ object }) => object.kind === 'issue');
  const words = intent ?? issues.map(({ object }) => `${object.title ?? ''}\n${object.description ?? ''}`).join('\n');
  // A text is found once, under the name that is kept, and not at all when it is overridden.
  const accepts = (object: CatalogObject): boolean =>
    object.role !== 'record' ||
    !snapshot.guidanceName(object.uri) ||
    snapshot.namesOf(object.uri).some((name) => name.replacedBy === undefined && name.applicability?.mode !== 'off');
  return words.trim() === ''
    ? undefined
    : rank(words, snapshot.corpus, (object) => accepts(object) && !whyDenied(object.path));
}

export function selectIntent(
  task: Task,
  found: CandidateSet,
  ranking: Ranking<CatalogObject>,
): { origins: Arrival[]; paths: TaskPath[] } {
  const origins: Arrival[] = [];
  let testsLeft = ranking.hits[0]?.document.kind === 'test' ? TESTS_FOR_A_TEST_TASK : TESTS_FOR_A_CODE_TASK;
  const renamed = renamedBy(task, ranking);
  const users = renamed === undefined ? undefined : new Set(findFilesWithWord(task.snapshot, renamed));
  ranking.hits.forEach((hit, position) => {
    const isRenamedIn = users?.has(hit.document) ?? false;
    const isBesideRename = users !== undefined && hit.document.role !== 'record' && !isRenamedIn;
    const isSpareTest = hit.document.kind === 'test' && testsLeft-- <= 0;
    const isBest = position < BEST_HITS && !isBesideRename;
    const isLikely =
      position === 0 ||
      isRenamedIn ||
      hit.document.role === 'record' ||
      (ranking.chances.get(hit.document) ?? 0) >= LIKELY;
    // A guess must not fill the budget with required entries.
    if (!isBest && isBlocking(hit.document)) return;
    const confidence = Math.max(0.001, rounded(hit.confidence * (isSpareTest || isBesideRename ? SPARE : 1)));
    const arrival = { relevance: RELEVANCE * confidence, depth: 1, confidence };
    const { object } = found.add(hit.document, {
      selector: 'intent_match',
      reason: () => (isRenamedIn ? `It holds ${renamed}, which the task renames.` : ranking.reason(hit)),
      ...arrival,
    });
    if (isBest && isLikely) origins.push({ object, ...arrival });
  });
  return {
    origins,
    paths: origins.map(({ object, ...arrival }) => ({ path: object.path, ...arrival, isGuess: true })),
  };
}

/** The definition that a task asks to rename, if it asks nothing else. Its uses are then all the code that matters. */
export function renamedBy({ intent = '' }: Task, ranking: Ranking<CatalogObject> | undefined): string | undefined {
  const title = firstLine(intent);
  const old = title === intent.trim() ? findRenamed(title) : undefined;
  return ranking?.names.find(({ name }) => name === old)?.name;
}
