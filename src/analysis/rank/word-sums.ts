import { saturation, symbolCountOf } from '../../snapshot/index/bm25.js';
import { BODY_MASK, IN_DIRECTORY, IN_FILE_NAME } from '../../snapshot/index/term-vector.js';
import type { WeightedTerm } from './weighted-terms.js';

/** A term of the task that a document holds: its packed counts as written, and in all its forms together. */
export interface Held {
  term: WeightedTerm;
  counts: number;
  inAnyForm: number;
}

const FUNCTION_WORD_WEIGHT = 0.2;
const SLOW_SATURATION = 9;
/** A file need not repeat what its name says. */
const NAME_AS_OCCURRENCES = 3;

/** What the features read of the words that a document holds, added up in one pass. */
export class WordSums {
  text = 0;
  rareWords = 0;
  inPath = 0;
  /** The rest is about the words of the title, in any form. */
  title = 0;
  titleCount = 0;
  /** The weight of those that it holds anywhere, in a definition's name, and in its directory. */
  titleWords = 0;
  titleDefined = 0;
  titleInDirectory = 0;

  add(held: readonly Held[], relativeLength: number): void {
    for (const { term, counts, inAnyForm } of held) {
      const { weight, titleWeight, isTelling } = term;
      this.text +=
        weight * (isTelling ? 1 : FUNCTION_WORD_WEIGHT) * saturation(counts, relativeLength, SLOW_SATURATION);
      if (counts && isTelling) this.rareWords += weight / Math.sqrt(term.frequency);
      if (inAnyForm & (IN_DIRECTORY | IN_FILE_NAME)) this.inPath += weight;
      if (titleWeight === 0) continue;
      const occurrences = (inAnyForm & BODY_MASK) + (inAnyForm & IN_FILE_NAME ? NAME_AS_OCCURRENCES : 0);
      this.title += titleWeight * saturation(inAnyForm, relativeLength);
      this.titleCount += titleWeight * Math.log1p(occurrences);
      this.titleWords += titleWeight;
      if (symbolCountOf(inAnyForm) > 0) this.titleDefined += titleWeight;
      if (inAnyForm & IN_DIRECTORY) this.titleInDirectory += titleWeight;
    }
  }
}
