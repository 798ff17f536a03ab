import { sumOf } from '../../common/base/collections.js';
import { findInterest, isDependencyBump, isQuestion, withoutOpening } from '../../common/formats/request-kind.js';
import type { Corpus } from '../../snapshot/catalog/corpus.js';
import type { Role, Searchable } from '../../snapshot/index/document.js';
import { splitTerms } from '../../snapshot/index/words.js';
import { withoutBoilerplate } from './boilerplate.js';
import { messageScores, type PathScores } from './history-scores.js';
import { findMentions, type Mentioned } from './mentions.js';
import { firstLine, parseTerms } from './terms.js';
import { type WeightedTerm, weigh } from './weighted-terms.js';

/** A task, read against one corpus. */
export interface Query<Document extends Searchable = Searchable> {
  corpus: Corpus<Document>;
  terms: WeightedTerm[];
  mentioned: Mentioned<Document>;
  priors: Record<Role, number>;
  /** The parts of a prefix such as `fix(router):`. */
  scope: number[];
  /** The terms with a `titleWeight`, in order, and every term of the title in any form. */
  titleWords: WeightedTerm[];
  inTitle: ReadonlySet<number>;
  /** The sum of the terms' `titleWeight`. */
  titleWeight: number;
  messages: PathScores;
  /** How far it is a lookup, a short task and a long report. They add up to 1. */
  blend: [lookup: number, task: number, report: number];
}

/** `fix(router): …` and `net/http: …`. */
const SCOPE_PREFIX = /^(?:\w+\(([^)]+)\)!?|([\w/,. -]{2,30})):/;
/** From this many distinct words to that, a text turns into a report. */
const [SHORT, LONG] = [10, 50];

const USUAL_PRIORS: Record<Role, number> = {
  code: 1,
  record: 0.8,
  example: 0.7,
  data: 0.6,
  manifest: 0.6,
  test: 0.5,
  prose: 0.5,
  generated: 0.3,
};
const WHEN_ABOUT = 1.3;
const WHEN_MENTIONED = 0.7;
/** Every user of a dependency holds its name, and only the manifest its version. */
const WHEN_BUMPED = 3;

/** How likely a task with this first line is to be about a file of each role, against ordinary code. */
function priorsFor(title: string): Record<Role, number> {
  const priors = { ...USUAL_PRIORS };
  for (const role of ['test', 'prose'] as const) {
    const interest = findInterest(title, role);
    if (interest) priors[role] = interest === 'about' ? WHEN_ABOUT : WHEN_MENTIONED;
  }
  if (isDependencyBump(title)) priors.manifest = WHEN_BUMPED;
  return priors;
}

export function parseQuery<Document extends Searchable>(
  intent: string,
  corpus: Corpus<Document>,
  isLookup: boolean,
): Query<Document> {
  const { index, history } = corpus;
  const task = intent.replace(/\r\n?/g, '\n').trim();
  const title = firstLine(task);
  const mentioned = findMentions(withoutBoilerplate(task, corpus), corpus);
  const terms = weigh(parseTerms(withoutOpening(mentioned.text)), index, history);
  const titleTerms = terms.filter((term) => term.inTitle);
  const prefix = SCOPE_PREFIX.exec(title);
  const words = terms.filter(({ isJoined }) => !isJoined).length;
  const report = Math.min(1, Math.max(0, (words - SHORT) / (LONG - SHORT)));
  return {
    corpus,
    terms,
    mentioned,
    priors: priorsFor(title),
    scope: splitTerms(prefix?.[1] ?? prefix?.[2] ?? ''),
    titleWords: titleTerms.filter((term) => term.titleWeight > 0),
    inTitle: new Set(titleTerms.flatMap(({ term, forms }) => [term, ...forms.map((form) => form.term)])),
    titleWeight: sumOf(titleTerms, (term) => term.titleWeight) || 1,
    messages: messageScores(titleTerms, history),
    blend: isLookup || isQuestion(title) ? [1 - report, 0, report] : [0, 1 - report, report],
  };
}
