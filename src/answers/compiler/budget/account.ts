import { sumOf } from '../../../common/base/collections.js';
import type { Tier } from '../../../common/schema/entry.js';
import type { Span } from '../../../snapshot/facts/chunks.js';
import type { Candidate } from '../select/candidates.js';
import type { Meter } from './meter.js';

/** Something paid for: a whole object, or with `span` some adjacent lines of it. */
export interface Purchase {
  candidate: Candidate;
  span?: Span;
  relevance: number;
}

/** Some lines of a file, on offer. */
export interface Piece extends Span {
  relevance: number;
}

interface Holding extends Purchase {
  size: number;
  price: number;
}

/** The parts of `span` that none of `held` covers. `held` is in the order of its lines. */
export function uncovered(span: Span, held: readonly Span[]): Span[] {
  const gaps: Span[] = [];
  let { first, start } = span;
  for (const other of held) {
    if (other.last < first || other.first > span.last) continue;
    if (other.first > first) gaps.push({ first, start, last: other.first - 1, end: other.start });
    [first, start] = [other.last + 1, other.end];
  }
  return first <= span.last ? [...gaps, { first, start, last: span.last, end: span.end }] : gaps;
}

const touches = (held: Span | undefined, { first, last }: Span): boolean =>
  held !== undefined && held.first <= last + 1 && first <= held.last + 1;

/** What was bought, and for how much. Pieces that touch or overlap merge as they are bought, so a piece costs exactly what it adds. */
export class BudgetAccount {
  /** Each object's purchases, in the order of their lines. */
  readonly purchases = new Map<Candidate, Holding[]>();
  readonly spentOn = new Map<Tier, number>();
  spent = 0;

  constructor(
    readonly limit: number,
    private readonly meter: Meter,
  ) {}

  get left(): number {
    return this.limit - this.spent;
  }

  /** Buys all of an object of which nothing is bought yet, if that costs no more than `allowance`. */
  buyWhole(candidate: Candidate, allowance = this.left): boolean {
    if (this.purchases.has(candidate) || this.meter.atLeast(candidate.object.size) > allowance) return false;
    const size = this.meter.size(candidate);
    const price = this.meter.price(candidate, size);
    return this.settle(candidate, [{ candidate, relevance: candidate.relevance, size, price }], price, allowance);
  }

  adjoins(candidate: Candidate, piece: Span): boolean {
    return this.purchases.get(candidate)?.some(({ span }) => touches(span, piece)) ?? false;
  }

  /** True when the piece is held afterwards, whether it was bought now or before. */
  buyPiece(candidate: Candidate, piece: Piece, allowance = this.left): boolean {
    const held = this.purchases.get(candidate) ?? [];
    if (held.some(({ span }) => !span)) return true;
    const touching = held.filter(({ span }) => touches(span, piece));
    const spans = touching.map(({ span }) => span as Span);
    const gaps = uncovered(piece, spans);
    if (gaps.length === 0) return true;
    if (this.meter.atLeast(sumOf(gaps, ({ start, end }) => end - start)) > allowance) return false;
    const [head = piece, tail = piece] = [spans[0], spans.at(-1)];
    const { first, start } = head.first < piece.first ? head : piece;
    const { last, end } = tail.last > piece.last ? tail : piece;
    const span = end - start === candidate.object.size ? undefined : { first, last, start, end };
    const size = sumOf(gaps, (gap) => this.meter.size(candidate, gap)) + sumOf(touching, (holding) => holding.size);
    const price = this.meter.price(candidate, size, span);
    const relevance = Math.max(piece.relevance, ...touching.map((holding) => holding.relevance));
    const holdings = [
      ...held.filter((holding) => !touching.includes(holding)),
      { candidate, span, relevance, size, price },
    ];
    holdings.sort((a, b) => (a.span?.first ?? 0) - (b.span?.first ?? 0));
    return this.settle(candidate, holdings, price - sumOf(touching, (holding) => holding.price), allowance);
  }

  private settle(candidate: Candidate, holdings: Holding[], added: number, allowance: number): boolean {
    const { tier } = candidate;
    const cost = added + (this.purchases.has(candidate) ? 0 : this.meter.opening(candidate, !this.spentOn.has(tier)));
    if (cost > allowance) return false;
    this.purchases.set(candidate, holdings);
    this.spent += cost;
    this.spentOn.set(tier, (this.spentOn.get(tier) ?? 0) + cost);
    return true;
  }
}
