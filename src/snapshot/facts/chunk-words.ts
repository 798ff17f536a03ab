import { isAscii } from 'node:buffer';
import { toBytes, toText } from '../../common/base/text.js';
import { scanWords } from '../index/words.js';
import { lineStarts } from './chunks.js';
import type { Definition } from './definitions.js';
import type { Derivation, FileFacts } from './file-facts.js';
import { LEVEL_BITS } from './outline.js';

// A word is its term, with these marks in place of the lowest bits.
export const IS_COMPOUND = 1;
export const IS_CALLED = 2;
export const IN_COMMENT = 4;
export const TERM_BITS = ~7;

/** Runs of words, end to end. */
interface WordRuns {
  words: Int32Array;
  ends: Uint32Array;
}

/** A file's words in the order of its text, so that one pass finds a task's words and its phrases. */
export interface ChunkWords {
  /** A run for each chunk. */
  text: WordRuns;
  /** Its definitions or, in a document, its sections. */
  named: readonly Pick<Definition, 'name' | 'kind' | 'container' | 'lines'>[];
  /** Two runs for each of those: its name, and its container's. A name's last word is all of it. */
  names: WordRuns;
}

export const CHUNK_WORDS: Derivation<ChunkWords> = {
  compute: readWords,
  bytes: ({ text, names }) => 800 + 4 * (text.words.length + text.ends.length + names.words.length + names.ends.length),
};

const OPENING_BRACKET = 40;
const LONGEST_LITERAL = 120;

/** Shared by all calls, which spares each the cost of growing it. */
let scratch = new Int32Array(0);

function scanRuns(bytes: Uint8Array, ends: readonly number[], isComment: (offset: number) => boolean): WordRuns {
  if (scratch.length < bytes.length) scratch = new Int32Array(bytes.length);
  let count = 0;
  const visit = (term: number, start: number, end: number, isCompound: boolean): void => {
    if (end - start < 2) return;
    const marks = (isCompound ? IS_COMPOUND : 0) | (bytes[end] === OPENING_BRACKET ? IS_CALLED : 0);
    scratch[count++] = (term & TERM_BITS) | marks | (isComment(start) ? IN_COMMENT : 0);
  };
  const runEnds = Uint32Array.from(ends, (end, at) => {
    scanWords(bytes, ends[at - 1] ?? 0, end, visit);
    return count;
  });
  return { words: scratch.slice(0, count), ends: runEnds };
}

/** For byte offsets that rise. A long string is prose too, as a docstring is. */
function commentFinder({ inert }: FileFacts, content: Uint8Array): (offset: number) => boolean {
  const isPlain = isAscii(content);
  let [range, byte, character] = [0, 0, 0];
  return (offset) => {
    if (isPlain) character = offset;
    else
      for (; byte < offset; byte++) {
        const lead = content[byte] as number;
        character += lead >= 0xf0 ? 2 : Number(lead < 0x80 || lead >= 0xc0);
      }
    while (range < inert.length && (inert[range + 1] as number) <= character) range += 3;
    if (range >= inert.length || (inert[range] as number) > character) return false;
    return inert[range + 2] === 1 || (inert[range + 1] as number) - (inert[range] as number) > LONGEST_LITERAL;
  };
}

function sectionsOf({ outline }: FileFacts, content: Uint8Array): ChunkWords['named'] {
  const starts = outline.length > 0 ? lineStarts(content) : [];
  const firsts = outline.map((entry) => entry >>> LEVEL_BITS);
  return firsts.map((line, at) => ({
    name: toText(content.subarray(starts[line], starts[line + 1])).replace(/^[\s#=*]+|\s+$/g, ''),
    kind: 'section',
    lines: [line + 1, firsts[at + 1] ?? starts.length - 1],
  }));
}

function readWords(file: FileFacts): ChunkWords {
  // Most files that are scored are never quoted, so their bytes are not kept.
  const content = file.borrowContent();
  const named = file.definitions.length > 0 ? file.definitions : sectionsOf(file, content);
  const names = toBytes(named.map(({ name, container = '' }) => `${name}\0${container}\0`).join(''));
  const nameEnds: number[] = [];
  for (let at = 0; at < names.length; at++) if (names[at] === 0) nameEnds.push(at);
  const chunkEnds = file.chunks.map(({ end }) => end);
  return {
    text: scanRuns(content, chunkEnds, commentFinder(file, content)),
    named,
    names: scanRuns(names, nameEnds, () => false),
  };
}
