import { sumOf } from '../base/collections.js';
import { compareText } from '../base/order.js';
import type { Snapshot } from '../catalog/snapshot.js';
import type { LocalState } from '../lifecycle/local-state.js';
import type { Budget } from '../schema/context.js';
import type { CompileRequest } from '../schema/context-request.js';
import { type ContextEntry, TIER_MEANINGS } from '../schema/entry.js';
import type { Purchase } from './budget/account.js';
import { spend } from './budget/allocator.js';
import { type Exclusion, exclusionOf, type Folded, fold } from './fold/fold.js';
import { discoveriesOf, entryOf } from './report/entries.js';
import { type Gathered, gather } from './select/gather.js';
import { type Task, taskOf } from './task.js';
import { BYTES_PER_TOKEN, compareTiers, TIER_ORDER } from './tiers.js';

export interface Selection extends Purchase {
  entry: ContextEntry;
}

/** The whole outcome of a compile, of which compile, explain and render each show a side. */
export interface Plan extends Omit<Folded, 'offered'>, Omit<Gathered, 'found'> {
  task: Task;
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

export function planOf(snapshot: Snapshot, local: LocalState, request: CompileRequest): Plan {
  const task = taskOf(snapshot, local, request);
  const { found, ...gathered } = gather(task);
  const { offered, ...folded } = fold(task, found);
  const { purchases } = spend(task, offered, gathered.ranking);
  const selections = [...purchases]
    .flatMap(([candidate, bought]) => {
      const discoveries = discoveriesOf(candidate);
      return [...bought].map((purchase) => ({ ...purchase, entry: entryOf(purchase, discoveries) }));
    })
    .sort(
      ({ entry: a }, { entry: b }) =>
        compareTiers(a.tier, b.tier) || b.relevance - a.relevance || compareText(a.uri, b.uri),
    );
  const exclusions = folded.exclusions.concat(
    offered.filter((candidate) => !purchases.has(candidate)).map((candidate) => exclusionOf(candidate, 'budget')),
  );
  const budget = budgetOf(
    task.budget,
    selections.map(({ entry }) => entry),
    exclusions,
  );
  return { ...gathered, ...folded, task, selections, exclusions, budget };
}
