import { compareText } from '../../../common/base/order.js';
import type { Candidate } from '../select/candidates.js';
import { compareTiers } from '../tiers.js';
import type { Piece } from './account.js';

/** A whole object, or a piece of one. */
interface Offer {
  candidate: Candidate;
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

/** A file that was cut, and the place of its best piece that is still on offer. */
interface CutFile {
  candidate: Candidate;
  pieces: readonly Piece[];
  place: number;
}

const relevanceOf = ({ pieces, place }: CutFile): number => (pieces[place] as Piece).relevance;

const comesBefore = (file: CutFile, candidate: Candidate, relevance: number): boolean =>
  (relevance - relevanceOf(file) || byTierAndUri(file.candidate, candidate)) < 0;

/** Offers, the most relevant first. No piece is more relevant than its file, so a file is cut only when its turn comes. */
export class OfferQueue {
  private cut: CutFile[] = [];
  private wantsPieces = true;
  private place = 0;

  /** `candidates` has the most relevant first. */
  constructor(
    private readonly candidates: readonly Candidate[],
    private readonly cutter: Cutter,
  ) {}

  next(): Offer | undefined {
    for (let best = this.findBest(); ; best = this.findBest()) {
      const candidate = this.candidates[this.place];
      if (!candidate || (best && comesBefore(best, candidate, candidate.relevance)))
        return best && { candidate: best.candidate, piece: best.pieces[best.place++] };
      this.place++;
      const isDivided = this.cutter.isDivided(candidate);
      const pieces = isDivided ? (this.wantsPieces ? this.cutter.piecesOf(candidate) : []) : undefined;
      if (!pieces) return { candidate, piece: undefined };
      this.cut.push({ candidate, pieces, place: 0 });
    }
  }

  /** From here on, only whole objects are offered. */
  dropPieces(): void {
    this.cut = [];
    this.wantsPieces = false;
  }

  private findBest(): CutFile | undefined {
    let best: CutFile | undefined;
    for (const file of this.cut)
      if (file.place < file.pieces.length && (!best || comesBefore(file, best.candidate, relevanceOf(best))))
        best = file;
    return best;
  }
}
