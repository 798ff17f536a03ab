import { percentDecoded } from '../base/text.js';

export interface ProseLine {
  /** From 0. */
  index: number;
  text: string;
  /** The level of the heading on this line, whose `text` is then its title. */
  heading?: number;
}

const FENCE = /^\s*(`{3,}|~{3,})/;
const HASH_HEADING = /^ {0,3}(#{1,6})(?:[ \t]|$)/;
const UNDERLINE = /^(?:={3,}|-{3,}|~{3,}|\^{3,})$/;

/** The lines of a Markdown text that are outside fenced code. */
export function* proseLines(text: string, fences = true): Generator<ProseLine> {
  const lines = text.split('\n');
  let fence: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = (lines[index] as string).trimEnd();
    const marker = fences ? FENCE.exec(line)?.[1] : undefined;
    if (fence !== undefined) {
      if (marker?.startsWith(fence) && line.trim() === marker) fence = undefined;
    } else if (marker && !line.slice(line.indexOf(marker) + marker.length).includes('`')) fence = marker;
    else {
      const hashes = HASH_HEADING.exec(line);
      const below = lines[index + 1]?.trim() ?? '';
      const standsAlone = index === 0 || lines[index - 1]?.trim() === '' || !fences;
      if (hashes) yield { index, text: line.slice(hashes[0].length).trim(), heading: hashes[1]?.length };
      else if (line !== '' && standsAlone && UNDERLINE.test(below) && !(fences && below.startsWith('~'))) {
        yield { index: index++, text: line.trim(), heading: below.startsWith('=') ? 1 : 2 };
      } else yield { index, text: line };
    }
  }
}

/** The first heading of level one. */
export function findTitle(body: string): string | undefined {
  for (const line of proseLines(body)) if (line.heading === 1 && line.text) return line.text;
  return undefined;
}

const CODE_SPAN = /`([^`]{1,500})`/g;

export const codeSpansIn = (line: string): string[] => [...line.matchAll(CODE_SPAN)].map(([, code = '']) => code);

export const withoutCodeSpans = (line: string): string => line.replace(CODE_SPAN, ' ');

/** The targets of inline links and link definitions that stay in the repository, without their fragments. */
export function linksIn(line: string): string[] {
  return [...line.matchAll(/\]\(<([^<>]{1,500})>|\]\(([^()\s]{1,500})|^ {0,3}\[[^\]]{1,200}\]: +(\S{1,500})/g)]
    .map((match) => (match[1] ?? match[2] ?? match[3] ?? '').split(/[#?]/)[0] as string)
    .filter((target) => target !== '' && !/^[a-z][a-z0-9+.-]*:/i.test(target))
    .map(percentDecoded);
}

/** The text with each HTML comment blanked. A comment that never closes runs to the end. */
export const withoutComments = (text: string): string =>
  text.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]/g, ''));
