import { readFileSync } from 'node:fs';
import { builtFile } from '../../../common/base/package.js';

// gpt-tokenizer's own tables take 100 MB and a third of a second to load. The build packs its data file into flat arrays of 4 MB.

export const NO_RANK = 0x3fffffff;
const SLOTS = 1 << 19;
const MAX_RANKS = SLOTS / 2;
const TABLE_BYTES = 4 * (SLOTS + MAX_RANKS);

function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return (hash ^ (hash >>> 16)) & (SLOTS - 1);
}

/** The tokens of an encoding, found by their bytes. */
export class Vocabulary {
  /** A rank plus one, in an open-addressing table. */
  private readonly slots: Int32Array;
  /** By rank: where its bytes start in `tokens`. */
  private readonly starts: Uint32Array;
  private readonly tokens: Uint8Array;

  /** `packed` holds the three arrays, one after the other. */
  constructor(packed: Uint8Array) {
    this.slots = new Int32Array(packed.buffer, packed.byteOffset, SLOTS);
    this.starts = new Uint32Array(packed.buffer, packed.byteOffset + 4 * SLOTS, MAX_RANKS);
    this.tokens = packed.subarray(TABLE_BYTES);
  }

  /** Run by the build. */
  static pack(tokens: readonly Uint8Array[]): Uint8Array {
    const packed = new Uint8Array(Buffer.concat([Buffer.alloc(TABLE_BYTES), ...tokens]));
    const { slots, starts } = new Vocabulary(packed);
    for (const [rank, token] of tokens.entries()) {
      let slot = slotOf(token, 0, token.length);
      while (slots[slot] !== 0) slot = (slot + 1) & (SLOTS - 1);
      slots[slot] = rank + 1;
      starts[rank + 1] = (starts[rank] as number) + token.length;
    }
    return packed;
  }

  rankOf(bytes: Uint8Array, start: number, end: number): number {
    const { slots, starts, tokens } = this;
    for (let slot = slotOf(bytes, start, end); slots[slot] !== 0; slot = (slot + 1) & (SLOTS - 1)) {
      const rank = (slots[slot] as number) - 1;
      let own = starts[rank] as number;
      if ((starts[rank + 1] as number) - own !== end - start) continue;
      let at = start;
      while (at < end && bytes[at] === tokens[own++]) at++;
      if (at === end) return rank;
    }
    return NO_RANK;
  }
}

export const loadVocabulary = (): Vocabulary => new Vocabulary(readFileSync(builtFile('vocabulary.bin')));
