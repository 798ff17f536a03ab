import { O200K_TOKEN_SPLIT_REGEX } from 'gpt-tokenizer/encodingParams/constants';
import { sumOf } from '../../../common/base/collections.js';
import { loadVocabulary, NO_RANK, type Vocabulary } from './vocabulary.js';

export const TOKENIZER = { name: 'o200k_base', count: countTokens };

let vocabulary: Vocabulary | undefined;
const encoder = new TextEncoder();
let bytes = new Uint8Array(1024);

/** What the encoding's own pattern comes to on ASCII, where this is several times quicker. */
const ASCII_PIECE =
  /[^\r\nA-Za-z\d]?(?:[A-Z]*[a-z]+|[A-Z]+)(?:'(?:[sSdDmMtT]|[lL]{2}|[vVrR][eE]))?|\d{1,3}| ?[^\sA-Za-z\d]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+/y;
const NOT_ASCII = /[\u0080-\uffff]/;
/** No piece reaches across such a start of a line. */
const LINE_START = /(?<=\n)(?= *\w)/;

/** Byte-pair encoding: the neighbours whose union has the lowest rank are joined, until no union is a token. */
function mergedLength(known: Vocabulary, start: number, end: number): number {
  const cuts: number[] = [];
  for (let at = start; at <= end; at++) cuts.push(at);
  const rankAt = (at: number): number =>
    at + 2 < cuts.length ? known.rankOf(bytes, cuts[at] as number, cuts[at + 2] as number) : NO_RANK;
  const ranks = cuts.map((_, at) => rankAt(at));
  for (;;) {
    let best = 0;
    for (let at = 1; at < ranks.length; at++) if ((ranks[at] as number) < (ranks[best] as number)) best = at;
    if (ranks[best] === NO_RANK) return cuts.length - 1;
    cuts.splice(best + 1, 1);
    ranks.splice(best + 1, 1);
    ranks[best] = rankAt(best);
    if (best > 0) ranks[best - 1] = rankAt(best - 1);
  }
}

/** Into `bytes`. It gives their number. */
function encode(text: string): number {
  if (3 * text.length > bytes.length) bytes = new Uint8Array(3 * text.length);
  return encoder.encodeInto(text, bytes).written;
}

const tokensIn = (known: Vocabulary, start: number, end: number): number =>
  known.rankOf(bytes, start, end) === NO_RANK ? mergedLength(known, start, end) : 1;

function countPart(known: Vocabulary, text: string): number {
  if (NOT_ASCII.test(text))
    return sumOf(text.match(O200K_TOKEN_SPLIT_REGEX) ?? [], (piece) => tokensIn(known, 0, encode(piece)));
  encode(text);
  let count = 0;
  for (let start = 0; ASCII_PIECE.test(text); start = ASCII_PIECE.lastIndex)
    count += tokensIn(known, start, ASCII_PIECE.lastIndex);
  return count;
}

/** The tokens of a text under `o200k_base`. A special token's spelling is text like any other. */
export function countTokens(text: string): number {
  vocabulary ??= loadVocabulary();
  const known = vocabulary;
  return NOT_ASCII.test(text)
    ? sumOf(text.split(LINE_START), (part) => countPart(known, part))
    : countPart(known, text);
}
