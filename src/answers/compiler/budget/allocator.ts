import type { Ranking } from '../../../analysis/rank/rank.js';
import { sumOf } from '../../../common/base/collections.js';
import { KINDS } from '../../../snapshot/catalog/kinds.js';
import { isBlocking } from '../../../snapshot/catalog/links.js';
import { type CatalogObject, isInForce } from '../../../snapshot/catalog/model.js';
import { type Span, spanOf } from '../../../snapshot/facts/chunks.js';
import type { Candidate } from '../select/candidates.js';
import { renamedBy } from '../select/intent.js';
import type { Task } from '../task.js';
import { TIER_ORDER, TIER_SHARES, tokensFor } from '../tiers.js';
import { BudgetAccount } from './account.js';
import type { Meter } from './meter.js';
import { byTierAndUri, type Cutter, OfferQueue } from './offers.js';
import { isDivisible, isInstruction, piecesByMatch, piecesFromTop } from './pieces.js';
import type { Pin } from './pins.js';

/** Of what is free when their turn comes: the most for instruction files, and for files that can only be given in part. */
const INSTRUCTION_SHARE = 0.4;
const OVERSIZED_SHARE = 0.6;
/** The most for one definition that holds others. A larger one is given by the members that match. */
const CONTAINER_SHARE = 0.5;
/** Cutting a file costs time, so only the most relevant are considered for it. */
const MAX_OVERSIZED_FILES = 20;
const MAX_DIVIDED_GUESSES = 15;
const SCRAP_BYTES = 200;
/** When so many pieces in a row do not fit, the room is used up: what would still fit is filler, and costs time to find. */
const MAX_MISFITS = 8;

export const isRequired = ({ object, isSeed }: Candidate): boolean =>
  isSeed === true || KINDS.get(object.kind)?.isRequired === true || (isBlocking(object) && isInForce(object));

const wholeCost = ({ object }: Candidate): number => tokensFor(object.size);

/** What is on offer to the allocator. */
export interface AllocatorInput {
  task: Task;
  offered: readonly Candidate[];
  ranking?: Ranking<CatalogObject>;
  pins: ReadonlyMap<CatalogObject, Pin[]>;
}

/** Decides what is given. Each pass is first fit: what does not fit is skipped, and the pass goes on. */
export function spend({ task, offered, ranking, pins }: AllocatorInput, meter: Meter, limit: number): BudgetAccount {
  const account = new BudgetAccount(limit, meter);
  const candidates = offered.toSorted((a, b) => b.relevance - a.relevance || byTierAndUri(a, b));
  for (const candidate of candidates.filter(isRequired)) {
    const spans = task.seeds.filter(({ object }) => object === candidate.object).map(({ span }) => span);
    if (spans.length === 0 || spans.includes(undefined)) account.buyWhole(candidate, Number.POSITIVE_INFINITY);
    for (const span of spans)
      if (span) account.buyPiece(candidate, { ...span, relevance: 1 }, Number.POSITIVE_INFINITY);
  }
  if (account.left >= 0) new Spending(task, account, candidates, ranking, pins).run();
  return account;
}

class Spending {
  /** Files that were given in part for want of room, with what buys more of each. */
  private readonly unfinished = new Map<Candidate, (allowance: number) => void>();

  constructor(
    private readonly task: Task,
    private readonly account: BudgetAccount,
    private readonly candidates: readonly Candidate[],
    private readonly ranking: Ranking<CatalogObject> | undefined,
    private readonly pins: AllocatorInput['pins'],
  ) {}

  run(): void {
    const { account } = this;
    const required = new Map(account.spentOn);
    this.buyInstructions();
    const onInstructions = (account.spentOn.get('governance') ?? 0) - (required.get('governance') ?? 0);
    this.buyNamedFiles();

    const { open, cut } = this.stillOnOffer();
    const free = account.left;
    for (const tier of TIER_ORDER) {
      const ceiling = account.spent + free * TIER_SHARES[tier] - (tier === 'governance' ? onInstructions : 0);
      const own = open.filter((candidate) => candidate.tier === tier);
      if (ceiling > account.spent) this.buyInOrder(new OfferQueue(own, cut), Math.min(account.limit, ceiling));
    }
    const foreground = open.filter(({ isBackground }) => !isBackground);
    this.buyInOrder(new OfferQueue(foreground, cut), account.limit, (unfit) => {
      if (unfit.isWanted) this.buyPart(unfit, account.left * OVERSIZED_SHARE, true);
    });
    for (const buyMore of this.unfinished.values()) buyMore(account.left);
    for (const candidate of this.candidates) account.buyWhole(candidate);
    this.buyHeadOfBest();
  }

  /** The best file is never dropped for being too large: at worst its best passage is cut to the room that there is. */
  private buyHeadOfBest(): void {
    const { account, task, ranking } = this;
    const best = this.candidates.find((candidate) => candidate.tier === 'source' && isDivisible(candidate));
    if (!best || !task.sourceRanges || account.purchases.has(best)) return;
    const [piece] = (ranking && piecesByMatch(task.snapshot, best, ranking)) ?? piecesFromTop(task.snapshot, best);
    const starts = task.snapshot.facts(best.object).lineStarts;
    for (let line = piece?.first ?? 1; line <= (piece?.last ?? 0); line++) {
      if (!account.buyPiece(best, { ...spanOf(starts, line - 1, line), relevance: best.relevance })) return;
    }
  }

  /** Spends up to `ceiling` in all. `onUnfit` is told of each whole object that has no room. */
  private buyInOrder(queue: OfferQueue, ceiling: number, onUnfit?: (candidate: Candidate) => void): void {
    const { account } = this;
    let misfits = 0;
    for (let offer = queue.next(); offer; offer = queue.next()) {
      const { candidate, piece } = offer;
      if (!piece) {
        if (!account.buyWhole(candidate, ceiling - account.spent)) onUnfit?.(candidate);
        continue;
      }
      // A scrap fits any gap in the budget, and by itself says less than its heading.
      const isScrap =
        piece.end - piece.start < Math.min(SCRAP_BYTES, candidate.object.size) && piece.relevance < candidate.relevance;
      if (isScrap && !account.adjoins(candidate, piece)) continue;
      misfits = account.buyPiece(candidate, piece, ceiling - account.spent) ? 0 : misfits + 1;
      if (misfits === MAX_MISFITS) queue.dropPieces();
    }
  }

  /** An agent can open a named file by itself; it cannot obey a rule that it never saw. */
  private buyInstructions(): void {
    const { account } = this;
    const ceiling = account.spent + account.left * INSTRUCTION_SHARE;
    const level = (candidate: Candidate): number => candidate.governsFromLevel ?? -1;
    const files = this.candidates
      .filter((file) => level(file) >= 0 && !account.purchases.has(file))
      .sort((a, b) => level(b) - level(a));
    let farther = sumOf(files, wholeCost);
    for (const file of files) {
      const room = ceiling - account.spent;
      farther -= wholeCost(file);
      if (!account.buyWhole(file, room)) this.buyPart(file, room - Math.min(room / 2, farther));
    }
  }

  /** What the task points at comes before any guess: small named files whole, then the lines, then the rest of a large one. */
  private buyNamedFiles(): void {
    const { account } = this;
    const oversized = this.candidates.filter(
      (file) => file.isNamed && !account.buyWhole(file) && !account.purchases.has(file),
    );
    this.buyPins();
    const allowance = (account.left * OVERSIZED_SHARE) / Math.min(oversized.length, MAX_OVERSIZED_FILES);
    for (const file of oversized) this.buyPart(file, allowance);
  }

  private buyPins(): void {
    const { account, task } = this;
    const byObject = new Map(this.candidates.map((candidate) => [candidate.object, candidate]));
    for (const [object, pins] of this.pins) {
      const candidate = byObject.get(object);
      if (!candidate || candidate.isSeed) continue;
      if (!task.sourceRanges || !isDivisible(candidate)) account.buyWhole(candidate, account.left * OVERSIZED_SHARE);
      else {
        const buy = (span: Span, share: number): boolean =>
          account.buyPiece(candidate, { ...span, relevance: candidate.relevance }, account.left * share);
        for (const { whole, least, named } of pins) {
          const isFunction = named?.kind === 'function' || named?.kind === 'method';
          if (!buy(whole, isFunction ? 1 : CONTAINER_SHARE)) buy(least, 1);
        }
      }
    }
  }

  /** Buys what matches the task in a file that does not fit or, unless `onlyMatches`, its head. */
  private buyPart(candidate: Candidate, allowance: number, onlyMatches = false): void {
    const { account, ranking, unfinished } = this;
    const isProse = isInstruction(candidate);
    if (!this.task.sourceRanges || !(isProse || isDivisible(candidate)) || candidate.isSeed) return;
    if (!unfinished.has(candidate) && unfinished.size >= MAX_OVERSIZED_FILES) return;
    const matching =
      ranking && !isProse && ranking.match(candidate.object) > 0
        ? piecesByMatch(this.task.snapshot, candidate, ranking)
        : undefined;
    if (!matching && onlyMatches && !isProse) return;
    const pieces =
      matching?.filter(({ relevance }) => relevance >= this.task.floor) ?? piecesFromTop(this.task.snapshot, candidate);
    const buyMore = (amount: number): void => {
      const ceiling = account.spent + amount;
      for (const piece of pieces) if (!account.buyPiece(candidate, piece, ceiling - account.spent) && !matching) return;
    };
    unfinished.set(candidate, buyMore);
    buyMore(allowance);
  }

  /** What is still to be had, and how each is cut. A file that only the intent asks for is offered piece by piece. */
  private stillOnOffer(): { open: Candidate[]; cut: Cutter } {
    const { ranking, task, account } = this;
    const begun = new Set(account.purchases.keys());
    const unbought = this.candidates.filter(
      (candidate) => !candidate.isSeed && (!begun.has(candidate) || account.purchases.get(candidate)?.[0]?.span),
    );
    const guesses = unbought.filter((file) => !file.isWanted && isDivisible(file) && ranking?.match(file.object));
    const isRename = renamedBy(task, ranking) !== undefined;
    const divided = new Set(task.sourceRanges ? guesses.slice(0, MAX_DIVIDED_GUESSES) : []);
    const piecesOf = (candidate: Candidate) => {
      const pieces = ranking && piecesByMatch(task.snapshot, candidate, ranking);
      return pieces?.filter(({ relevance }) => relevance >= task.floor) ?? (begun.has(candidate) ? [] : undefined);
    };
    return {
      open: unbought.filter((candidate) => !begun.has(candidate) || (divided.has(candidate) && !isRename)),
      cut: { isDivided: (candidate) => divided.has(candidate), piecesOf },
    };
  }
}
