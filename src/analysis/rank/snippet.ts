import { toBytes, toText } from '../../common/base/text.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import { TermTable } from '../../snapshot/index/term-table.js';
import { scanWords, type WordVisitor } from '../../snapshot/index/words.js';
import type { WeightedTerm } from './weighted-terms.js';

const MAX_LENGTH = 240;
const LEAD = 60;
const LINE_END = 10;
/** Another form of a word counts for this much of it. */
const FORM_SHARE = 0.5;

/** Adds up the weights of the distinct words of a query that it is shown. */
class WordScorer {
  score = 0;
  /** Where the first was. */
  first = -1;
  private readonly table = new TermTable();
  private readonly weights: number[] = [];
  private readonly met: number[] = [];

  constructor(terms: readonly WeightedTerm[]) {
    for (const { forms, titleWeight } of terms)
      for (const { term } of forms) this.weights[this.table.add(term)] = FORM_SHARE * titleWeight;
    for (const { term, weight } of terms) this.weights[this.table.add(term)] = weight;
  }

  read(bytes: Uint8Array, start: number, end: number): number {
    if (this.met.length > 0) this.met.length = 0;
    this.score = 0;
    scanWords(bytes, start, end, this.visit);
    return this.score;
  }

  private readonly visit: WordVisitor = (term, start) => {
    const number = this.table.find(term);
    if (number < 0 || this.met.includes(number)) return;
    if (this.met.push(number) === 1) this.first = start;
    this.score += this.weights[number] as number;
  };
}

function bestMatchOf(text: string, terms: readonly WeightedTerm[], definitions: readonly Definition[] = []) {
  const scorer = new WordScorer(terms);
  const bytes = toBytes(text);
  const defined = new Map(definitions.map(({ name, lines }) => [lines[0], name]));
  let best: { score: number; line: number; before: Uint8Array; after: Uint8Array } | undefined;
  for (let line = 1, start = 0, end = 0; start < bytes.length; line++, start = end) {
    end = bytes.indexOf(LINE_END, start) + 1 || bytes.length;
    let score = scorer.read(bytes, start, end);
    const { first } = scorer;
    const name = score > 0 ? defined.get(line) : undefined;
    if (name) {
      const written = toBytes(name);
      // The shorter of two names that hold the same words is the one that was meant.
      score += scorer.read(written, 0, written.length) * (1 + 1 / name.length);
    }
    if (score > (best?.score ?? 0))
      best = { score, line, before: bytes.subarray(start, first), after: bytes.subarray(first, end) };
  }
  return best;
}

export const isPhrase = (query: string): boolean => query.trim().split(' ').length >= 3;

/** The first line, from 1, that holds a phrase just as it was typed. */
export function lineQuoting(text: string, query: string): number | undefined {
  const at = isPhrase(query) ? text.indexOf(query.trim().replace(/^(["'`])(.*)\1$/, '$2')) : -1;
  return at < 0 ? undefined : text.slice(0, at).split('\n').length;
}

/** The line of `text`, from 1, that holds most of the query. A name that it defines counts twice. */
export const findBestLine = (
  text: string,
  terms: readonly WeightedTerm[],
  definitions: readonly Definition[],
): number | undefined => bestMatchOf(text, terms, definitions)?.line;

/** That line, shortened around its first match. */
export function cutSnippet(text: string, terms: readonly WeightedTerm[]): string | undefined {
  const best = bestMatchOf(text, terms);
  if (!best) return undefined;
  const [before, after] = [toText(best.before), toText(best.after)];
  const lead = before.length + after.length > MAX_LENGTH ? before.slice(-LEAD) : before;
  return (lead + after).trim().slice(0, MAX_LENGTH);
}
