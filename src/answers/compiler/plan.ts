import { sumOf } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import type { Budget } from '../../common/schema/context.js';
import { type ContextEntry, TIER_MEANINGS } from '../../common/schema/entry.js';
import type { Purchase } from './budget/account.js';
import type { AllocatorInput } from './budget/allocator.js';
import { spend } from './budget/allocator.js';
import { BYTE_METER } from './budget/meter.js';
import { findPins } from './budget/pins.js';
import { type Exclusion, exclude, type Folded, fold } from './fold/fold.js';
import { withoutHeld } from './fold/receipts.js';
import { buildEntry } from './report/entries.js';
import { type Gathered, gather } from './select/gather.js';
import type { Task } from './task.js';
import { BYTES_PER_TOKEN, compareTiers, TIER_ORDER } from './tiers.js';

export interface Selection extends Purchase {
  entry: ContextEntry;
}

/** All that is known of a task before any budget is spent. */
export interface Prepared extends Folded, Omit<Gathered, 'found'>, Omit<AllocatorInput, 'offered'> {}

/** The whole outcome of a compile, from which compile, explain and render each make their answer. */
export interface Plan extends Prepared {
  /** What was bought, before that which the caller already has was taken out. */
  purchases: Purchase[];
  /** What they cost, by the meter that the plan was made with. */
  spent: number;
  /** By tier, relevance and URI. */
  selections: Selection[];
  budget: Budget;
}

function budgetOf(limit: number, entries: readonly ContextEntry[], exclusions: readonly Exclusion[]): Budget {
  const cost = (some: readonly ContextEntry[]): number => sumOf(some, (entry) => entry.cost_tokens);
  const required = entries.filter((entry) => entry.required);
  return {
    limit_tokens: limit,
    used_tokens: cost(entries),
    required_tokens: cost(required),
    remaining_tokens: Math.max(0, limit - cost(entries)),
    over_budget: cost(required) > limit,
    bytes_per_token: BYTES_PER_TOKEN,
    tiers: TIER_ORDER.map((tier) => {
      const own = entries.filter((entry) => entry.tier === tier);
      return {
        tier,
        meaning: TIER_MEANINGS[tier],
        selected: own.length,
        excluded: sumOf(exclusions, (exclusion) => Number(exclusion.tier === tier && exclusion.reason === 'budget')),
        tokens: cost(own),
        required: own.filter((entry) => entry.required).length,
      };
    }),
  };
}

export function prepare(task: Task): Prepared {
  const { found, ...gathered } = gather(task);
  const pins = findPins(task, gathered.ranking);
  for (const object of pins.keys()) {
    const candidate = found.candidates.get(object);
    if (candidate) candidate.ignoresFloor = true;
  }
  return { ...gathered, ...fold(task, found), task, pins };
}

export function makePlan(prepared: Prepared, meter = BYTE_METER, limit = prepared.task.budget): Plan {
  const { purchases, spent } = spend(prepared, meter, limit);
  return planFor(prepared, [...purchases.values()].flat(), spent);
}

export function planFor(prepared: Prepared, bought: Purchase[], spent: number): Plan {
  const { task, offered } = prepared;
  const purchases = new Set(bought.map(({ candidate }) => candidate));
  const { kept, rows } = withoutHeld(task, bought);
  const selections = kept
    .map((purchase) => ({ ...purchase, entry: buildEntry(task.snapshot, purchase) }))
    .sort(
      ({ entry: a }, { entry: b }) =>
        compareTiers(a.tier, b.tier) || b.relevance - a.relevance || compareText(a.uri, b.uri),
    );
  const exclusions = prepared.exclusions.concat(
    offered.filter((candidate) => !purchases.has(candidate)).map((candidate) => exclude(candidate, 'budget')),
  );
  const budget = budgetOf(
    task.budget,
    selections.map(({ entry }) => entry),
    exclusions,
  );
  return {
    ...prepared,
    purchases: bought,
    spent,
    deduplicated: [...prepared.deduplicated, ...rows],
    selections,
    exclusions,
    budget,
  };
}
