import { TERM_BITS } from '../../../snapshot/facts/chunk-words.js';
import { TermTable } from '../../../snapshot/index/term-table.js';
import { isWrittenAsCode, scanText } from '../../../snapshot/index/words.js';
import type { Query } from '../query.js';
import { ALL_FIELDS, type WeightedTerm } from '../weighted-terms.js';

const MAX_PAIRS = 4000;
const FILTER_BITS = 14;

/** A task's words and pairs of neighbouring words, numbered, for a pass over a file that asks about each of its own. */
export class TaskWords {
  readonly terms: readonly WeightedTerm[];
  /** By number: the task writes it as code. */
  readonly isCode: Uint8Array;
  /** By the number of a pair: it stands in the title. */
  readonly isPairInTitle: boolean[] = [];
  readonly idfs: Float64Array;
  /** For the pass over one file, which resets them: a number for each word, and in `latestOfPair` for each pair. */
  readonly latest: Int32Array;
  readonly holders: Uint16Array;
  readonly spreads: Float32Array;
  readonly latestOfPair: Int32Array;
  /** Most words of a file are not the task's, and one look here says so. */
  private readonly filter = new Uint8Array(1 << FILTER_BITS);
  private readonly forms = new TermTable();
  private readonly numbers: number[] = [];
  private readonly pairs = new TermTable();

  constructor({ terms, mentioned }: Pick<Query, 'terms' | 'mentioned'>) {
    this.terms = terms;
    const names = new Set(mentioned.names.map(({ name }) => name));
    this.isCode = Uint8Array.from(terms, ({ word, isJoined }) =>
      Number(!isJoined && (names.has(word) || isWrittenAsCode(word))),
    );
    for (const [number, { term }] of terms.entries()) this.add(term, number);
    for (const [number, { forms }] of terms.entries())
      for (const { term, fields } of forms) if (fields === ALL_FIELDS) this.add(term, number);
    for (const [line, text] of splitTitle(mentioned.text).entries()) {
      let previous = -1;
      scanText(text, (term, start, end, isCompound) => {
        if (isCompound || end - start < 2) return;
        const number = this.numberOf(term);
        if (previous >= 0 && number >= 0 && this.pairs.size < MAX_PAIRS)
          this.isPairInTitle[this.pairs.add(pairKey(previous, number))] ??= line === 0;
        previous = number;
      });
    }
    this.idfs = new Float64Array(terms.map(({ idf }) => idf));
    this.latest = new Int32Array(terms.length);
    this.holders = new Uint16Array(terms.length);
    this.spreads = new Float32Array(terms.length);
    this.latestOfPair = new Int32Array(this.pairs.size);
  }

  /** The place in `terms` of the word of which this is a form, or -1. */
  numberOf(word: number): number {
    if (this.filter[word >>> (32 - FILTER_BITS)] === 0) return -1;
    const form = this.forms.find(word & TERM_BITS);
    return form < 0 ? -1 : (this.numbers[form] as number);
  }

  /** The number of two words that follow each other in the task, or -1. */
  pairOf(first: number, second: number): number {
    return this.pairs.find(pairKey(first, second));
  }

  private add(term: number, number: number): void {
    this.filter[term >>> (32 - FILTER_BITS)] = 1;
    this.numbers[this.forms.add(term & TERM_BITS)] ??= number;
  }
}

const pairKey = (first: number, second: number): number => Math.imul((first << 12) + second + 1, 0x9e3779b1);

function splitTitle(text: string): [title: string, rest: string] {
  const end = text.includes('\n') ? text.indexOf('\n') : text.length;
  return [text.slice(0, end), text.slice(end)];
}
