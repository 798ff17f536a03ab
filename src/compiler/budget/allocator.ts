import { sumOf } from '../../base/collections.js';
import { compareText } from '../../base/order.js';
import { KINDS } from '../../catalog/kinds.js';
import { isBlocking } from '../../catalog/links.js';
import { type CatalogObject, isInForce } from '../../catalog/model.js';
import type { Ranking } from '../../search/rank.js';
import type { Candidate } from '../select/candidates.js';
import type { Task } from '../task.js';
import { compareTiers, TIER_SHARES, tokensFor } from '../tiers.js';
import { BudgetAccount, type Piece } from './account.js';
import { isDivisible, isInstruction, piecesByMatch, piecesFromTop } from './pieces.js';

/** Of what is free when their turn comes: the most for instruction files, and for files that can only be given in part. */
const INSTRUCTION_SHARE = 0.4;
const OVERSIZED_SHARE = 0.6;
/** Cutting a file costs time, so only the most relevant are considered for it. */
const MAX_OVERSIZED_FILES = 20;
const MAX_DIVIDED_GUESSES = 15;

interface Offer {
  candidate: Candidate;
  relevance: number;
  piece?: Piece;
}

export const isRequired = ({ object, isSeed }: Candidate): boolean =>
  isSeed === true || KINDS.get(object.kind)?.isRequired === true || (isBlocking(object) && isInForce(object));

const byWorth = (a: Candidate, b: Candidate): number =>
  compareTiers(a.tier, b.tier) || compareText(a.object.uri, b.object.uri);
const wholeCost = ({ object }: Candidate): number => tokensFor(object.size);

/** Decides what is given. Each pass is first fit: what does not fit is skipped, and the pass goes on. */
export function spend(
  task: Task,
  offered: readonly Candidate[],
  ranking: Ranking<CatalogObject> | undefined,
): BudgetAccount {
  const account = new BudgetAccount(task.budget);
  const candidates = offered.toSorted((a, b) => b.relevance - a.relevance || byWorth(a, b));
  for (const candidate of candidates) if (isRequired(candidate)) account.buyWhole(candidate, Number.POSITIVE_INFINITY);
  if (account.left >= 0) new Spending(task, account, candidates, ranking).run();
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
  ) {}

  run(): void {
    const { account } = this;
    const required = new Map(account.spentOn);
    this.buyInstructions();
    const onInstructions = (account.spentOn.get('governance') ?? 0) - (required.get('governance') ?? 0);
    this.buyNamedFiles();

    const offers = this.offers();
    const [free, before] = [account.left, new Map(account.spentOn)];
    for (const offer of offers) {
      const { tier } = offer.candidate;
      const spent =
        (account.spentOn.get(tier) ?? 0) - (before.get(tier) ?? 0) + (tier === 'governance' ? onInstructions : 0);
      this.buy(offer, Math.min(account.left, free * TIER_SHARES[tier] - spent));
    }
    for (const offer of offers) {
      if (!this.buy(offer, account.left) && !offer.piece && offer.candidate.isWanted)
        this.buyPart(offer.candidate, account.left * OVERSIZED_SHARE, true);
    }
    for (const buyMore of this.unfinished.values()) buyMore(account.left);
    for (const candidate of this.candidates) account.buyWhole(candidate);
  }

  private buy({ candidate, piece }: Offer, allowance: number): boolean {
    return piece ? this.account.buyPiece(candidate, piece, allowance) : this.account.buyWhole(candidate, allowance);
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

  private buyNamedFiles(): void {
    const { account } = this;
    const oversized = this.candidates.filter(
      (file) => file.isNamed && !account.buyWhole(file) && !account.purchases.has(file),
    );
    const allowance = (account.left * OVERSIZED_SHARE) / Math.min(oversized.length, MAX_OVERSIZED_FILES);
    for (const file of oversized) this.buyPart(file, allowance);
  }

  /** Buys what matches the task in a file that does not fit or, unless `onlyMatches`, its head. */
  private buyPart(candidate: Candidate, allowance: number, onlyMatches = false): void {
    const { account, ranking, unfinished } = this;
    const isProse = isInstruction(candidate);
    if (!this.task.sourceRanges || !(isProse || isDivisible(candidate)) || account.purchases.has(candidate)) return;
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

  /** What is still to be had, the most relevant first. A file that only the intent asks for is offered piece by piece. */
  private offers(): Offer[] {
    const { ranking, task } = this;
    const unbought = this.candidates.filter((candidate) => !this.account.purchases.has(candidate));
    const guesses = unbought.filter((file) => !file.isWanted && isDivisible(file) && ranking?.match(file.object));
    const divided = new Set(task.sourceRanges ? guesses.slice(0, MAX_DIVIDED_GUESSES) : []);
    const offers = unbought.flatMap((candidate): Offer | Offer[] => {
      const pieces =
        ranking && divided.has(candidate) ? piecesByMatch(this.task.snapshot, candidate, ranking) : undefined;
      if (!pieces) return { candidate, relevance: candidate.relevance };
      return pieces
        .filter(({ relevance }) => relevance >= task.floor)
        .map((piece) => ({ candidate, piece, relevance: piece.relevance }));
    });
    return offers.sort((a, b) => b.relevance - a.relevance || byWorth(a.candidate, b.candidate));
  }
}
