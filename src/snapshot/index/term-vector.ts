import { directoryOf, nameOf, stemOf } from '../../common/base/paths.js';
import { isIssueTemplate, modulePathOf, subjectOf } from './file-names.js';
import { TermTable } from './term-table.js';
import { exactTerm, scanText, scanWords } from './words.js';

/** The terms of one document, each with its counts packed into 16 bits. */
export interface TermVector {
  terms: Int32Array;
  counts: Uint16Array;
  /** The words in the body. */
  length: number;
  /** What is stored beside them. */
  facts?: string;
}

export const BODY_MASK = 0x1ff;
/** On the exact name of a definition: it is a type. */
export const IS_TYPE = 0x200;
export const SYMBOL_SHIFT = 10;
export const SYMBOL_MASK = 0xf;
export const IN_DIRECTORY = 0x4000;
export const IN_FILE_NAME = 0x8000;

export const ISSUE_TEMPLATES = exactTerm('file', '/issue template');

interface Indexable {
  body: Uint8Array;
  path?: string;
  /** A document's title and headings. They weigh as the names of definitions do. */
  headings?: readonly string[];
  /** The names that it defines; those of them that are types; and the names that it defines members of. */
  symbols?: readonly string[];
  types?: readonly string[];
  containers?: readonly string[];
}

/** Shared by all calls, which spares each file the cost of growing them. */
const table = new TermTable();
let [terms, counts] = [new Int32Array(1024), new Uint16Array(1024)];

function tally(term: number, mask: number, unit: number): void {
  const { size } = table;
  const index = table.add(term);
  if (index < size) {
    if (((counts[index] as number) & mask) !== mask) counts[index] = (counts[index] as number) + unit;
    return;
  }
  if (index === terms.length) {
    const [moreTerms, moreCounts] = [new Int32Array(2 * index), new Uint16Array(2 * index)];
    moreTerms.set(terms);
    moreCounts.set(counts);
    [terms, counts] = [moreTerms, moreCounts];
  }
  terms[index] = term;
  counts[index] = unit;
}

export function buildVector({
  body,
  path,
  headings = [],
  symbols = [],
  types = [],
  containers = [],
}: Indexable): TermVector {
  table.clear();
  let length = 0;
  scanWords(body, 0, body.length, (term, start, end) => {
    if (end - start < 2) return;
    length++;
    tally(term, BODY_MASK, 1);
  });
  scanText(headings.concat(symbols).join(' '), (term) => tally(term, SYMBOL_MASK << SYMBOL_SHIFT, 1 << SYMBOL_SHIFT));
  for (const symbol of symbols) tally(exactTerm('symbol', symbol), BODY_MASK, 1);
  for (const type of types) tally(exactTerm('symbol', type), IS_TYPE, IS_TYPE);
  for (const container of containers) tally(exactTerm('container', container), BODY_MASK, 1);
  if (path !== undefined) {
    const name = nameOf(modulePathOf(path));
    scanText(directoryOf(path), (term) => tally(term, IN_DIRECTORY, IN_DIRECTORY));
    scanText(`${name} ${stemOf(path)}`, (term) => tally(term, IN_FILE_NAME, IN_FILE_NAME));
    tally(exactTerm('file', name), BODY_MASK, 1);
    tally(exactTerm('subject', subjectOf(path)), BODY_MASK, 1);
    if (isIssueTemplate(path)) tally(ISSUE_TEMPLATES, BODY_MASK, 1);
  }
  return { terms: terms.slice(0, table.size), counts: counts.slice(0, table.size), length };
}
