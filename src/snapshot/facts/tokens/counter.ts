import { endOfPiece } from './pieces.js';
import { loadVocabulary, NO_RANK, type Vocabulary } from './vocabulary.js';

export const TOKENIZER = { name: 'o200k_base', count: countTokens };

let vocabulary: Vocabulary | undefined;
const encoder = new TextEncoder();
let bytes = new Uint8Array(1024);

/**
 * The counts of recent ASCII pieces, each in a slot of its own: the piece, four characters to a number, and then its count.
 * The vocabulary is too large for the processor's cache, and code repeats its words.
 */
const [SLOT_BITS, KEY_SIZE] = [13, 3];
const recent = new Int32Array((KEY_SIZE + 1) << SLOT_BITS);
const key = new Int32Array(KEY_SIZE);
const GOLDEN = 0x9e3779b1;

/** Byte-pair encoding: the neighbours whose union has the lowest rank are joined, until no union is a token. */
function mergedLength(known: Vocabulary, length: number): number {
  const cuts: number[] = [];
  for (let at = 0; at <= length; at++) cuts.push(at);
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

function countPiece(text: string, start: number, end: number): number {
  vocabulary ??= loadVocabulary();
  if (3 * (end - start) > bytes.length) bytes = new Uint8Array(3 * (end - start));
  let length = 0;
  while (start + length < end && text.charCodeAt(start + length) < 128)
    bytes[length] = text.charCodeAt(start + length++);
  if (start + length < end) length = encoder.encodeInto(text.slice(start, end), bytes).written;
  return vocabulary.rankOf(bytes, 0, length) === NO_RANK ? mergedLength(vocabulary, length) : 1;
}

function recallPiece(text: string, start: number, end: number): number {
  if (end - start > 4 * KEY_SIZE) return countPiece(text, start, end);
  key[0] = key[1] = key[2] = 0;
  for (let at = start; at < end; at++) {
    const char = text.charCodeAt(at);
    if (char === 0 || char >= 128) return countPiece(text, start, end);
    key[(at - start) >> 2] = ((key[(at - start) >> 2] as number) << 8) | char;
  }
  const hash = Math.imul(key[0] ^ Math.imul(key[1] ^ Math.imul(key[2], GOLDEN), GOLDEN), GOLDEN);
  const slot = (KEY_SIZE + 1) * (hash >>> (32 - SLOT_BITS));
  if (recent[slot] !== key[0] || recent[slot + 1] !== key[1] || recent[slot + 2] !== key[2]) {
    recent[slot + KEY_SIZE] = countPiece(text, start, end);
    recent.set(key, slot);
  }
  return recent[slot + KEY_SIZE] as number;
}

/** The tokens of a text under `o200k_base`. A special token's spelling is text like any other. */
export function countTokens(text: string): number {
  let count = 0;
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = endOfPiece(text, start);
    count += recallPiece(text, start, end);
  }
  return count;
}
