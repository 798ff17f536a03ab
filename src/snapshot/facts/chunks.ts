import { LEVEL_BITS, MAX_LINES, type Outline } from './outline.js';

/** Whole lines of a file: `first` and `last` from 1 and inclusive, `start` and `end` in bytes. */
export interface Span {
  first: number;
  last: number;
  start: number;
  end: number;
}

/** Definitions of up to so many lines, such as constants, share a chunk with their like, until it has `GROUP_LINES`. */
const SMALL_LINES = 2;
const GROUP_LINES = 16;
const MAX_BYTES = 4000;

const NEWLINE = 10;

/** The byte offset of each line, and then the size. */
export function lineStarts(content: Uint8Array): number[] {
  const starts = [0];
  for (let at = content.indexOf(NEWLINE) + 1; at > 0 && at < content.length; at = content.indexOf(NEWLINE, at) + 1)
    starts.push(at);
  if (content.length > 0) starts.push(content.length);
  return starts;
}

/** The span of the lines `[from, to)`, counted from 0. */
export const spanOf = (starts: readonly number[], from: number, to: number): Span => ({
  first: from + 1,
  last: to,
  start: starts[from] as number,
  end: starts[to] as number,
});

/** A document, cut at each heading. A title with no text of its own stays with the section below it. */
export function cutSections(content: Uint8Array, outline: Outline): Span[] {
  const starts = lineStarts(content);
  const cuts = [0];
  let previous = -1;
  for (const entry of outline) {
    const line = entry >>> LEVEL_BITS;
    let above = line - 1;
    while (above > previous && firstByte(content, starts, above) === undefined) above--;
    if (above > previous) cuts.push(line);
    previous = line;
  }
  return cuts.map((cut, at) => spanOf(starts, cut, cuts[at + 1] ?? starts.length - 1));
}

function firstByte(content: Uint8Array, starts: readonly number[], line: number): number | undefined {
  const end = starts[line + 1] as number;
  for (let at = starts[line] as number; at < end; at++) if ((content[at] as number) > 32) return content[at];
  return undefined;
}

/** A file cut at each definition or heading. What is then still too long is cut at blank lines. */
export function cutChunks(content: Uint8Array, outline: Outline, isLeadIn: (line: number) => boolean): Span[] {
  const starts = lineStarts(content);
  const lineCount = starts.length - 1;
  const cuts = [0];
  const cutAt = (line: number): void => {
    for (let from = cuts.at(-1) as number; ; from = cuts.at(-1) as number) {
      const bytes = (starts[line] as number) - (starts[from] as number);
      const pieces = Math.min(line - from, Math.ceil(Math.max((line - from) / MAX_LINES, bytes / MAX_BYTES)));
      if (pieces <= 1) break;
      const even = from + Math.floor((line - from) / pieces);
      let cut = even;
      while (cut > (from + even) / 2 && firstByte(content, starts, cut - 1) !== undefined) cut--;
      cuts.push(cut > (from + even) / 2 ? cut : even);
    }
    cuts.push(line);
  };
  let followsLarge = true;
  for (const [at, entry] of outline.entries()) {
    const from = cuts.at(-1) as number;
    let line = entry >>> LEVEL_BITS;
    const next = at + 1 < outline.length ? (outline[at + 1] as number) >>> LEVEL_BITS : lineCount;
    const isLarge = next - line > SMALL_LINES;
    while (line > from && isLeadIn(line - 1)) line--;
    if (line > from && (isLarge || followsLarge || line - from >= GROUP_LINES)) cutAt(line);
    followsLarge = isLarge;
  }
  cutAt(lineCount);
  return cuts.slice(1).map((cut, at) => spanOf(starts, cuts[at] as number, cut));
}
