import { sumOf } from '../../common/base/collections.js';
import { TermTable } from './term-table.js';

/** The term vectors of some documents, end to end. */
export interface ForwardPostings {
  terms: Int32Array;
  counts: Uint16Array;
  /** Where each document's terms end. */
  ends: Uint32Array;
}

/** An immutable inverted index in flat arrays, which cross to a worker or the disk as they are. */
export interface Segment {
  /** In ascending order. */
  terms: Int32Array;
  /** By the place of a term: where its postings start. */
  starts: Uint32Array;
  /** Ascending within a term. */
  documents: Uint16Array | Uint32Array;
  counts: Uint16Array;
}

/** Inverts by counting sort. It overwrites `forward.terms`. */
export function invert({ terms, counts, ends }: ForwardPostings): Segment {
  const table = new TermTable();
  for (let at = 0; at < terms.length; at++) terms[at] = table.add(terms[at] as number);
  const frequencies = new Uint32Array(table.size);
  for (let at = 0; at < terms.length; at++) (frequencies[terms[at] as number] as number)++;
  const sorted = table.terms().sort();
  const starts = new Uint32Array(table.size + 1);
  const next = new Uint32Array(table.size);
  for (let place = 0; place < sorted.length; place++) {
    const number = table.find(sorted[place] as number);
    next[number] = starts[place] as number;
    starts[place + 1] = (starts[place] as number) + (frequencies[number] as number);
  }
  const segment = {
    terms: sorted,
    starts,
    documents: ends.length <= 0x10000 ? new Uint16Array(terms.length) : new Uint32Array(terms.length),
    counts: new Uint16Array(terms.length),
  };
  for (let document = 0, at = 0; document < ends.length; document++) {
    for (; at < (ends[document] as number); at++) {
      const place = (next[terms[at] as number] as number)++;
      segment.documents[place] = document;
      segment.counts[place] = counts[at] as number;
    }
  }
  return segment;
}

/** The vectors of the documents of a segment that are not `removed`. */
export function uninvert(segment: Segment, removed: Uint8Array): ForwardPostings {
  const next = new Uint32Array(removed.length + 1);
  for (const document of segment.documents) if (!removed[document]) (next[document + 1] as number)++;
  for (let at = 1; at < next.length; at++) (next[at] as number) += next[at - 1] as number;
  const size = next[removed.length] as number;
  const ends = next.subarray(1).filter((_, document) => !removed[document]);
  const forward = { terms: new Int32Array(size), counts: new Uint16Array(size), ends };
  segment.terms.forEach((term, place) => {
    for (let at = segment.starts[place] as number; at < (segment.starts[place + 1] as number); at++) {
      const document = segment.documents[at] as number;
      if (removed[document]) continue;
      const slot = (next[document] as number)++;
      forward.terms[slot] = term;
      forward.counts[slot] = segment.counts[at] as number;
    }
  });
  return forward;
}

export function concatenate(parts: readonly ForwardPostings[]): ForwardPostings {
  const size = sumOf(parts, ({ terms }) => terms.length);
  const ends = new Uint32Array(sumOf(parts, (part) => part.ends.length));
  const joined = { terms: new Int32Array(size), counts: new Uint16Array(size), ends };
  let [filled, document] = [0, 0];
  for (const part of parts) {
    joined.terms.set(part.terms, filled);
    joined.counts.set(part.counts, filled);
    for (const end of part.ends) ends[document++] = filled + end;
    filled += part.terms.length;
  }
  return joined;
}

/** The first place in `[start, end)` of ascending `values` that holds `value` or more. */
export function seek(values: Int32Array | Segment['documents'], value: number, start: number, end: number): number {
  let [low, high] = [start, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((values[middle] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

const NO_POSTINGS = { start: 0, end: 0 };

/** Terms are hashes and so evenly spread. A search starts where the term should lie, which spares it most reads of memory. */
function seekTerm(terms: Int32Array, term: number): number {
  const guess = Math.floor((term / 2 ** 32 + 0.5) * terms.length);
  const reach = Math.ceil(Math.sqrt(terms.length));
  const start = guess > reach && (terms[guess - reach] as number) < term ? guess - reach : 0;
  const end = guess + reach < terms.length && (terms[guess + reach] as number) > term ? guess + reach : terms.length;
  return seek(terms, term, start, end);
}

/** Where the postings of `term` lie in the segment's arrays. */
export function postingRange({ terms, starts }: Segment, term: number): { start: number; end: number } {
  const place = seekTerm(terms, term);
  if (place === terms.length || terms[place] !== term) return NO_POSTINGS;
  return { start: starts[place] as number, end: starts[place + 1] as number };
}
