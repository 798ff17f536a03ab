import { compareText } from '../../../common/base/order.js';
import type { Candidate } from '../select/candidates.js';
import { compareTiers } from '../tiers.js';
import type { Piece } from './account.js';

/** A whole object, or a piece of one. */
interface Offer {
  candidate: Candidate;
  relevance: number;
  piece?: Piece;
}

export interface Cutter {
  isDivided(candidate: Candidate): boolean;
  /** The best first. With none at all, it is offered whole. */
  piecesOf(candidate: Candidate): readonly Piece[] | undefined;
}

/** The order of two candidates that are equally relevant. */
export const byTierAndUri = (a: Candidate, b: Candidate): number =>
  compareTiers(a.tier, b.tier) || compareText(a.object.uri, b.object.uri);

const inOrder = (a: Offer, b: Offer): number => b.relevance - a.relevance || byTierAndUri(a.candidate, b.candidate);

/** Offers, the most relevant first. No piece is more relevant than its file, so a file is cut only when its turn comes. */
export class OfferQueue {
  /** Of the files that were cut, the best last. */
  private pieces: Offer[] = [];
  private wantsPieces = true;
  private place = 0;

  /** `candidates` has the most relevant first. */
  constructor(
    private readonly candidates: readonly Candidate[],
    private readonly cutter: Cutter,
  ) {}

  next(): Offer | undefined {
    for (let candidate = this.candidates[this.place]; candidate; candidate = this.candidates[this.place]) {
      const whole = { candidate, relevance: candidate.relevance, piece: undefined };
      const best = this.pieces.at(-1);
      if (best && inOrder(best, whole) < 0) break;
      this.place++;
      if (!this.cutter.isDivided(candidate)) return whole;
      const pieces = this.wantsPieces ? this.cutter.piecesOf(candidate) : [];
      if (!pieces) return whole;
      for (const piece of pieces.toReversed()) this.pieces.push({ candidate, relevance: piece.relevance, piece });
      this.pieces.sort((a, b) => inOrder(b, a));
    }
    return this.pieces.pop();
  }

  /** From here on, only whole objects are offered. */
  dropPieces(): void {
    this.pieces = [];
    this.wantsPieces = false;
  }
}
