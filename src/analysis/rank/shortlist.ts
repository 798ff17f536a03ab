import { compareText, takeHighest } from '../../common/base/order.js';
import { idfOf, saturation } from '../../snapshot/index/bm25.js';
import { ROLES, type Role, type Searchable } from '../../snapshot/index/document.js';
import { rolesOf, type SearchIndex } from '../../snapshot/index/search-index.js';
import { postingRange } from '../../snapshot/index/segment.js';
import { parseTerms } from './terms.js';
import { ALL_FIELDS, type WeightedTerm } from './weighted-terms.js';

const TESTS = 16;
/** The rarest terms choose the shortlist, up to this many postings. The commoner ones only help to order it. */
const MAX_POSTINGS = 30_000;
const TITLE_GAIN = 0.7;
const TEST = ROLES.indexOf('test');

/** By id, and all 0 between calls, so that no call pays for the size of the index. */
let sums = new Float64Array(0);

interface Lookup {
  term: number;
  fields: number;
  frequency: number;
  weight: number;
}

export function planLookups(terms: readonly WeightedTerm[]): Lookup[] {
  const lookups: Lookup[] = [];
  for (const { term, frequency, weight, titleWeight, forms } of terms) {
    if (frequency > 0) lookups.push({ term, fields: ALL_FIELDS, frequency, weight: weight + TITLE_GAIN * titleWeight });
    for (const { term, fields, frequency } of forms)
      lookups.push({ term, fields, frequency, weight: TITLE_GAIN * titleWeight });
  }
  return lookups;
}

/** Adds BM25F to `scores`, by id, and gives the ids that had none before. */
export function addScores(scores: Float64Array, lookups: readonly Lookup[], index: SearchIndex<unknown>): number[] {
  const ids: number[] = [];
  const perWord = 1 / index.averageLength;
  for (const { segment, lengths, removed, firstId } of index.parts) {
    const { documents, counts } = segment;
    for (const { term, fields, weight } of lookups) {
      const { start, end } = postingRange(segment, term);
      for (let at = start; at < end; at++) {
        const place = documents[at] as number;
        const packed = (counts[at] as number) & fields;
        if (removed[place] || packed === 0) continue;
        const id = firstId + place;
        if (scores[id] === 0) ids.push(id);
        scores[id] = (scores[id] as number) + weight * saturation(packed, (lengths[place] as number) * perWord);
      }
    }
  }
  return ids;
}

function rarest(lookups: Lookup[]): Lookup[] {
  let postings = 0;
  return lookups
    .sort((a, b) => b.weight / b.frequency - a.weight / a.frequency)
    .filter(({ frequency }, at) => {
      postings += frequency;
      return at === 0 || postings <= MAX_POSTINGS;
    });
}

/** The ids that are worth every signal by their words: of any accepted document, and of tests. The best first. */
export function shortlist<Document extends Searchable>(
  terms: readonly WeightedTerm[],
  priors: Record<Role, number>,
  index: SearchIndex<Document>,
  accepts: (document: Document) => boolean,
  limit: number,
): { best: number[]; tests: number[] } {
  if (sums.length < index.idLimit) sums = new Float64Array(2 * index.idLimit);
  const ids = addScores(sums, rarest(planLookups(terms)), index);
  try {
    const byRole = ROLES.map((role) => priors[role]);
    const tests: number[] = [];
    // The ids come part by part.
    let at = 0;
    for (const { documents, firstId } of index.parts) {
      const roles = rolesOf(documents);
      for (; at < ids.length && (ids[at] as number) < firstId + documents.length; at++) {
        const id = ids[at] as number;
        const role = roles[id - firstId] as number;
        sums[id] = (sums[id] as number) * (byRole[role] as number);
        if (role === TEST) tests.push(id);
      }
    }
    const byUri = (a: number, b: number): number => compareText(index.document(a).uri, index.document(b).uri);
    return {
      best: takeHighest(ids, limit, sums, byUri, (id) => accepts(index.document(id))),
      tests: takeHighest(tests, TESTS, sums, byUri),
    };
  } finally {
    for (const id of ids) sums[id] = 0;
  }
}

/** From 0 to 1: how well each of a few documents matches `text`, against the best of them. Its cost is theirs alone. */
export function scoreSubset<Document>(
  index: SearchIndex<Document>,
  documents: readonly Document[],
  text: string,
): number[] {
  const terms = parseTerms(text);
  const rows = documents.map((document) => {
    const id = index.idOf(document);
    return terms.map(({ term }) => (id === undefined ? 0 : index.countsOf(id, term)));
  });
  const idfs = terms.map((_, at) => idfOf(rows.filter((counts) => counts[at] !== 0).length, documents.length));
  const scores = rows.map((counts) => idfs.reduce((sum, idf, at) => sum + idf * saturation(counts[at] as number), 0));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  return scores.map((score) => (best === 0 ? 0 : score / best));
}
