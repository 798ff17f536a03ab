import { isProgramSource } from '../../common/formats/file-types.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { isIssueTemplate } from '../../snapshot/index/file-names.js';
import { IN_DIRECTORY } from '../../snapshot/index/term-vector.js';
import { exactTerm } from '../../snapshot/index/words.js';
import { type Contender, choosePartners, loadContenders } from './contenders.js';
import { measure } from './features.js';
import type { PathScores } from './history-scores.js';
import type { Query } from './query.js';
import { byScore, type Scored, score } from './scoring.js';
import { shortlist } from './shortlist.js';
import { isVague } from './weighted-terms.js';

/** How many documents get every feature for their words alone. A lookup may page through more than a budget holds. */
const BY_WORDS = { task: 70, lookup: 200 };
const FROM_HISTORY_ALONE = 10;
const MAX_NAMESAKES = 30;
const FOR_TESTS = [0, 0, 0, 1];

/** Chooses the candidates for a task and scores them: first every document, and on demand the tests. */
export class Ranker<Document extends Searchable> {
  readonly ranked: Scored<Document>[];
  /** Whether documents that were not scored may match too. */
  readonly hasMore: boolean;
  private readonly testsByWords: number[];

  constructor(
    private readonly query: Query<Document>,
    private readonly accepts: (document: Document) => boolean,
  ) {
    const { corpus, terms, priors, mentioned, messages, blend } = query;
    const limit = blend[0] > 0 ? BY_WORDS.lookup : BY_WORDS.task;
    const { best, tests } = shortlist(terms, priors, corpus.index, accepts, limit);
    this.hasMore = best.length === limit;
    const pointedAt = this.idsOf([...mentioned.byDocument.keys(), ...this.fromHistory(messages)]);
    const wanted = new Set([...best, ...pointedAt]);
    const all = loadContenders([...wanted, ...tests], query);
    const matchingTests = all
      .filter(({ document }) => document.role === 'test')
      .map((candidate) => ({ candidate, score: candidate.sums.text }))
      .sort(byScore);
    const isAnyWordEnough = isVague(terms);
    const hasEvidence = ({ id, held }: Contender): boolean =>
      wanted.has(id) && (isAnyWordEnough || held.some(({ term }) => term.isTelling) || pointedAt.includes(id));
    // Every report has the words of the form that it was written in.
    const isOnlyTemplate = ({ document, held, mentions }: Contender): boolean =>
      isIssueTemplate(document.path) &&
      !mentions.path &&
      !held.some(({ term, inAnyForm }) => term.inTitle && inAnyForm & IN_DIRECTORY);
    const partners = choosePartners(matchingTests, corpus.history);
    this.testsByWords = tests;
    this.ranked = score(
      measure(
        all.filter((one) => hasEvidence(one) && !isOnlyTemplate(one)),
        query,
        partners,
        ({ role }) => priors[role],
      ),
      blend,
    );
  }

  /** The tests that are likely to change with the task, the best first. */
  tests(ranked = this.ranked): Scored<Document>[] {
    const { query } = this;
    const { index, history } = query.corpus;
    const partners = choosePartners(
      ranked.filter(({ candidate }) => candidate.document.role === 'code'),
      history,
    );
    const namesakes = partners.files.flatMap(({ candidate }) => {
      const term = exactTerm('subject', candidate.naming.subject);
      return index.frequency(term) > MAX_NAMESAKES ? [] : index.holders(term);
    });
    const documents = [
      ...this.testsByWords.map((id) => index.document(id)),
      ...query.mentioned.byDocument.keys(),
      ...namesakes,
      ...this.fromHistory(partners.coChanges, 3),
      ...this.fromHistory(query.messages, 3),
    ].filter(({ role, path }) => role === 'test' && isProgramSource(path));
    return score(
      measure(loadContenders(this.idsOf(documents), query), query, partners, () => 1),
      FOR_TESTS,
    );
  }

  private fromHistory(scores: PathScores, times = 1): Document[] {
    return scores.best(times * FROM_HISTORY_ALONE).flatMap((path) => this.query.corpus.documentAt(path) ?? []);
  }

  private idsOf(documents: readonly Document[]): number[] {
    return documents.filter(this.accepts).flatMap((document) => this.query.corpus.index.idOf(document) ?? []);
  }
}
