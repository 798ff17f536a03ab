import { lowerBound } from '../../../common/base/order.js';
import type { Language } from './language.js';

/** Stands for the inside of a string. */
export const FILLER = '\x01';
/** The indent of a line with no code. */
export const BLANK = -1;
/** The indent of a line that starts inside a string, and so belongs to the line above. */
export const CONTINUED = 1 << 20;

/** A file with its comments blanked and its strings filled, so that neither is taken for code. Offsets are kept. */
export interface MaskedLines {
  code: string;
  /** By line from 0: the offset of its line end. */
  ends: number[];
}

/** The same, with what finding definitions needs of each line. */
export interface MaskedCode extends MaskedLines {
  /** By line: the offset of its first character of code. */
  firsts: number[];
  indents: number[];
  /** By line: the braces that are open after it. Undefined if they do not balance, as in a half-written file. */
  depths: number[] | undefined;
}

/** Where the comments and strings are, as runs of three numbers: start, end, and 1 for a comment. */
export type InertRanges = readonly number[];

export interface Inert {
  start: number;
  end: number;
  isComment: boolean;
}

/** The comment or string that an offset lies in. */
export function inertAt(ranges: InertRanges, offset: number): Inert | undefined {
  const at = 3 * lowerBound(ranges.length / 3, (place) => (ranges[3 * place + 1] as number) <= offset);
  const [start = Number.POSITIVE_INFINITY, end = 0] = [ranges[at], ranges[at + 1]];
  return start <= offset ? { start, end, isComment: ranges[at + 2] === 1 } : undefined;
}

export function findInert(text: string, { inert, commentStarts }: Language): InertRanges {
  const ended = `${text}\n`;
  const ranges: number[] = [];
  inert.lastIndex = 0;
  for (let match = inert.exec(ended); match; match = inert.exec(ended)) {
    // What is never closed was not meant to swallow the rest of the file.
    if (inert.lastIndex === ended.length) break;
    const opening = ended.charAt(match.index);
    const isComment =
      commentStarts.includes(opening) && (opening !== '/' || '/*'.includes(ended.charAt(match.index + 1)));
    ranges.push(match.index, inert.lastIndex, Number(isComment));
  }
  return ranges;
}

const [LINE_END, SPACE, QUOTE] = [10, 32, 34];

/** The text and a last line end, with each comment as spaces and each string as `"` and fillers. */
export function maskLines(text: string, ranges: InertRanges): MaskedLines {
  const bytes = Buffer.from(`${text}\n`, 'utf16le');
  const units = new Uint16Array(bytes.buffer, bytes.byteOffset, text.length);
  for (let range = 0; range < ranges.length; range += 3) {
    const start = ranges[range] as number;
    const end = ranges[range + 1] as number;
    const filler = ranges[range + 2] ? SPACE : FILLER.charCodeAt(0);
    for (let at = start; at < end; at++) if (units[at] !== LINE_END) units[at] = filler;
    if (filler !== SPACE) units[start] = QUOTE;
  }
  const code = bytes.toString('utf16le');
  const ends: number[] = [];
  for (let end = code.indexOf('\n'); end >= 0; end = code.indexOf('\n', end + 1)) ends.push(end);
  return { code, ends };
}

/** The offset of a line's first character of code, or of its end. The line counts from 0. */
export function firstOf({ code, ends }: MaskedLines, line: number): number {
  let at = line === 0 ? 0 : (ends[line - 1] as number) + 1;
  for (let char = code.charCodeAt(at); char === SPACE || char === 9 || char === 13; ) char = code.charCodeAt(++at);
  return at;
}

function depthsOf(code: string, ends: readonly number[]): number[] | undefined {
  const depths: number[] = [];
  let depth = 0;
  let opening = code.indexOf('{');
  let closing = code.indexOf('}');
  for (const end of ends) {
    for (; opening >= 0 && opening < end; opening = code.indexOf('{', opening + 1)) depth++;
    for (; closing >= 0 && closing < end; closing = code.indexOf('}', closing + 1)) depth--;
    if (depth < 0) return undefined;
    depths.push(depth);
  }
  return depth === 0 ? depths : undefined;
}

export function splitCode({ code, ends }: MaskedLines, language: Language): MaskedCode {
  const firsts: number[] = [];
  const indents: number[] = [];
  let at = 0;
  for (const end of ends) {
    let indent = 0;
    for (let char = code.charCodeAt(at); char === SPACE || char === 9 || char === 13; char = code.charCodeAt(++at))
      indent += char === 9 ? 4 : 1;
    firsts.push(at);
    indents.push(at === end ? BLANK : code[at] === FILLER ? CONTINUED : indent);
    at = end + 1;
  }
  return { code, firsts, ends, indents, depths: language.blocks === 'braces' ? depthsOf(code, ends) : undefined };
}
