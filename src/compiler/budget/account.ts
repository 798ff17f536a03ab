import type { Tier } from '../../schema/entry.js';
import type { Span } from '../../search/chunks.js';
import type { Candidate } from '../select/candidates.js';
import { tokensFor } from '../tiers.js';

/** Something paid for: a whole object, or with `span` some adjacent lines of it. */
export interface Purchase {
  candidate: Candidate;
  span?: Span;
  relevance: number;
  /** When it was first paid for. What was bought later is the first to go when a text must shrink. */
  order: number;
}

/** Some lines of a file, on offer. */
export interface Piece extends Span {
  relevance: number;
}

const costOf = (span: Span | undefined): number => (span ? tokensFor(span.end - span.start) : 0);

/** Keeps the account. Pieces that touch merge as they are bought, so a piece costs exactly what it adds. */
export class BudgetAccount {
  readonly purchases = new Map<Candidate, Set<Purchase>>();
  readonly spentOn = new Map<Tier, number>();
  spent = 0;
  private bought = 0;

  constructor(readonly limit: number) {}

  get left(): number {
    return this.limit - this.spent;
  }

  /** Buys all of an object of which nothing is bought yet, if that costs no more than `allowance`. */
  buyWhole(candidate: Candidate, allowance = this.left): boolean {
    const cost = tokensFor(candidate.object.size);
    if (cost > allowance || this.purchases.has(candidate)) return false;
    this.purchases.set(candidate, new Set([{ candidate, relevance: candidate.relevance, order: this.bought++ }]));
    this.charge(candidate, cost);
    return true;
  }

  /** True when the piece is held afterwards, whether it was bought now or before. */
  buyPiece(candidate: Candidate, piece: Piece, allowance = this.left): boolean {
    const held = this.purchases.get(candidate) ?? new Set<Purchase>();
    let before: Purchase | undefined;
    let after: Purchase | undefined;
    for (const purchase of held) {
      const { span } = purchase;
      if (!span || (span.first <= piece.first && piece.last <= span.last)) return true;
      if (span.last + 1 === piece.first) before = purchase;
      else if (span.first === piece.last + 1) after = purchase;
    }
    const { first, start } = before?.span ?? piece;
    const { last, end } = after?.span ?? piece;
    const span = { first, last, start, end };
    const cost = costOf(span) - costOf(before?.span) - costOf(after?.span);
    if (cost > allowance) return false;
    const merged = [before, after].filter((purchase) => purchase !== undefined);
    for (const purchase of merged) held.delete(purchase);
    held.add({
      candidate,
      span: end - start === candidate.object.size ? undefined : span,
      relevance: Math.max(piece.relevance, ...merged.map(({ relevance }) => relevance)),
      order: Math.min(this.bought++, ...merged.map(({ order }) => order)),
    });
    this.purchases.set(candidate, held);
    this.charge(candidate, cost);
    return true;
  }

  private charge({ tier }: Candidate, cost: number): void {
    this.spent += cost;
    this.spentOn.set(tier, (this.spentOn.get(tier) ?? 0) + cost);
  }
}
