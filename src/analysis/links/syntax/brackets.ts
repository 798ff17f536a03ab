import { seek } from '../../../snapshot/index/segment.js';

export interface Bracket {
  open: number;
  /** The end of the text, for one that is never closed. */
  close: number;
}

/** By character code: 1 for `([{` and -1 for `)]}`. */
const STEPS = new Int8Array(128);
for (const [at, bracket] of [...'([{)]}'].entries()) STEPS[bracket.charCodeAt(0)] = at < 3 ? 1 : -1;

/** Shared by all calls, which spares each the cost of growing it. */
let scratch = new Int32Array(0);

/** The brackets of a text, paired. A bracket is known by its place among them all, and -1 is none. */
export class Brackets {
  private readonly offsets: Int32Array;
  /** By place: the innermost bracket that is open after it. */
  private readonly inners: Int32Array;
  /** By the place of an opening bracket: the offset of its partner. */
  private readonly closes: Int32Array;

  constructor(text: string) {
    if (scratch.length < text.length) scratch = new Int32Array(text.length);
    let count = 0;
    for (let at = 0; at < text.length; at++) {
      const char = text.charCodeAt(at);
      if (char < STEPS.length && STEPS[char] !== 0) scratch[count++] = at;
    }
    this.offsets = scratch.slice(0, count);
    this.inners = new Int32Array(count);
    this.closes = new Int32Array(count).fill(text.length);
    for (let place = 0, inner = -1; place < count; place++) {
      const offset = scratch[place] as number;
      if (STEPS[text.charCodeAt(offset)] === 1) inner = place;
      else if (inner >= 0) {
        this.closes[inner] = offset;
        inner = this.innerBefore(inner);
      }
      this.inners[place] = inner;
    }
  }

  /** The innermost bracket that is open at an offset. For a closing bracket, that is its partner. */
  around(offset: number): Bracket | undefined {
    const inner = this.innerBefore(seek(this.offsets, offset, 0, this.offsets.length));
    return inner < 0 ? undefined : { open: this.offsets[inner] as number, close: this.closes[inner] as number };
  }

  private innerBefore(place: number): number {
    return place === 0 ? -1 : (this.inners[place - 1] as number);
  }
}
