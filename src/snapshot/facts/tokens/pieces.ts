// Where `o200k_base` cuts a text before it merges. Its own pattern is slow, so ASCII is cut by hand.

import { O200K_TOKEN_SPLIT_REGEX } from 'gpt-tokenizer/encodingParams/constants';

const ANY_PIECE = new RegExp(O200K_TOKEN_SPLIT_REGEX.source, O200K_TOKEN_SPLIT_REGEX.flags.replace('g', 'y'));
const CONTRACTION = /'(?:[sSſdDmMtT]|[lL]{2}|[vVrR][eE])/y;

const [SIGN, LOWER, UPPER, DIGIT, SPACE, LINE_END, NOT_ASCII, END] = [0, 1, 2, 3, 4, 5, 6, 7];
const PATTERNS = { [LOWER]: /[a-z]/, [UPPER]: /[A-Z]/, [DIGIT]: /\d/, [SPACE]: /[^\S\r\n]/, [LINE_END]: /[\r\n]/ };
const KINDS = Uint8Array.from({ length: 128 }, (_, char) =>
  Number(Object.entries(PATTERNS).find(([, pattern]) => pattern.test(String.fromCharCode(char)))?.[0] ?? SIGN),
);
const [BLANK, APOSTROPHE, SLASH] = [32, 39, 47];

function kindAt(text: string, at: number): number {
  if (at >= text.length) return END;
  const char = text.charCodeAt(at);
  return char < KINDS.length ? (KINDS[char] as number) : NOT_ASCII;
}

function skip(text: string, from: number, kind: number): number {
  let at = from;
  while (kindAt(text, at) === kind) at++;
  return at;
}

function endOfWord(text: string, from: number): number {
  const end = skip(text, skip(text, from, UPPER), LOWER);
  if (end === text.length || text.charCodeAt(end) !== APOSTROPHE) return end;
  CONTRACTION.lastIndex = end;
  return CONTRACTION.test(text) ? CONTRACTION.lastIndex : end;
}

function endOfSigns(text: string, from: number): number {
  let end = skip(text, from, SIGN);
  while (kindAt(text, end) === LINE_END || (end < text.length && text.charCodeAt(end) === SLASH)) end++;
  return end;
}

/** Space runs to its last line end. Without one, it leaves its last character to what follows. */
function endOfSpace(text: string, from: number): number {
  let [end, afterLineEnd] = [from, -1];
  for (let kind = kindAt(text, end); kind === SPACE || kind === LINE_END; kind = kindAt(text, ++end))
    if (kind === LINE_END) afterLineEnd = end + 1;
  if (kindAt(text, end) === NOT_ASCII) return end;
  if (afterLineEnd >= 0) return afterLineEnd;
  return end === text.length || end === from + 1 ? end : end - 1;
}

function endInAscii(text: string, start: number): number {
  const kind = kindAt(text, start);
  if (kind === NOT_ASCII) return start;
  if (kind === LOWER || kind === UPPER) return endOfWord(text, start);
  const next = kindAt(text, start + 1);
  if (kind === DIGIT) return next !== DIGIT ? start + 1 : kindAt(text, start + 2) === DIGIT ? start + 3 : start + 2;
  if (kind !== LINE_END && (next === LOWER || next === UPPER)) return endOfWord(text, start + 1);
  if (kind === SIGN || (next === SIGN && text.charCodeAt(start) === BLANK)) return endOfSigns(text, start + 1);
  return endOfSpace(text, start);
}

/** Where the piece that starts at an offset ends. */
export function endOfPiece(text: string, start: number): number {
  const end = endInAscii(text, start);
  if (kindAt(text, end) !== NOT_ASCII) return end;
  ANY_PIECE.lastIndex = start;
  return ANY_PIECE.test(text) ? ANY_PIECE.lastIndex : start + 1;
}
