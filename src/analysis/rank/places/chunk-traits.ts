// What is true of each chunk of a file whatever the task, worked out once for the file.

import { remember } from '../../../common/base/collections.js';
import { CHUNK_WORDS, type ChunkWords, IN_COMMENT, TERM_BITS } from '../../../snapshot/facts/chunk-words.js';
import type { Span } from '../../../snapshot/facts/chunks.js';
import type { Derivation, FileFacts } from '../../../snapshot/facts/file-facts.js';
import { termOfWord } from '../../../snapshot/index/words.js';

export interface ChunkTraits {
  /** By chunk: the place in `named` of the definition that it opens or goes on with, or -1. */
  owners: Int32Array;
  /** By chunk: a number that it shares with the other chunks of its type. It is below the number of chunks. */
  types: Int32Array;
  /** Three numbers for each chunk: its words of code, its words in comments, and its `if`s. */
  sizes: Float32Array;
  /** `SHAPE_WIDTH` inputs of the model for each chunk. */
  shapes: Float32Array;
}

export const SHAPE_WIDTH = 8;

const IF = termOfWord('if') & TERM_BITS;
const CONSTRUCTOR = /^(?:__init__|__new__|constructor|initialize|new|New\w*|__construct)$/;

export const CHUNK_TRAITS: Derivation<ChunkTraits> = {
  compute: readTraits,
  bytes: ({ owners }) => 600 + 4 * (5 + SHAPE_WIDTH) * owners.length,
};

function findOwners(chunks: readonly Span[], { named }: ChunkWords): Int32Array {
  const open: number[] = [];
  let next = 0;
  return Int32Array.from(chunks, ({ first, last }) => {
    while (open.length > 0 && (named[open.at(-1) as number]?.lines[1] as number) < first) open.pop();
    const outer = open.at(-1) ?? -1;
    const opened = next;
    for (; (named[next]?.lines[0] ?? last + 1) <= last; next++) open.push(next);
    return next > opened ? opened : outer;
  });
}

function countWords({ text: { words, ends } }: ChunkWords): Float32Array {
  const sizes = new Float32Array(3 * ends.length);
  for (let chunk = 0, at = 0; chunk < ends.length; chunk++) {
    for (const end = ends[chunk] as number; at < end; at++) {
      const word = words[at] as number;
      (sizes[3 * chunk + (word & IN_COMMENT ? 1 : 0)] as number)++;
      if ((word & (TERM_BITS | IN_COMMENT)) === IF) (sizes[3 * chunk + 2] as number)++;
    }
  }
  return sizes;
}

function readTraits(file: FileFacts): ChunkTraits {
  const [{ chunks }, words] = [file, file.derive(CHUNK_WORDS)];
  const owners = findOwners(chunks, words);
  const types = new Int32Array(chunks.length);
  const shapes = new Float32Array(SHAPE_WIDTH * chunks.length);
  const typeNumbers = new Map<string, number>();
  chunks.forEach(({ first, last }, chunk) => {
    const owner = (owners[chunk] as number) < 0 ? undefined : words.named[owners[chunk] as number];
    const { kind = '', name = '', container = name } = owner ?? {};
    types[chunk] = remember(typeNumbers, container, () => typeNumbers.size);
    const shape = [
      Math.log(last - first + 1),
      Number(owner === undefined),
      Number(kind === 'function' || kind === 'method'),
      Number(kind === 'constant' || kind === 'variable' || kind === 'property'),
      Number(owner !== undefined && owner.lines[0] < first),
      Number(CONSTRUCTOR.test(name) || name === owner?.container),
      Number(name.startsWith('_')),
      Math.log(chunks.length),
    ];
    shapes.set(shape, SHAPE_WIDTH * chunk);
  });
  return { owners, types, sizes: countWords(words), shapes };
}
