import { compareText, takeFirst } from '../../../common/base/order.js';
import type { Budget } from '../../../common/schema/context.js';
import { EXCLUSION_MEANINGS, type Excluded } from '../../../common/schema/entry.js';
import type { Exclusion } from '../fold/fold.js';
import type { Plan } from '../plan.js';
import { compareTiers, tokensFor } from '../tiers.js';

const REASON_ORDER = Object.keys(EXCLUSION_MEANINGS);

export const describeShortage = (cost: number, { remaining_tokens: left }: Budget): string =>
  cost <= left
    ? `It costs ${cost} tokens, and the room that \`have\` frees stays empty.`
    : `It costs ${cost} tokens and ${left} are left.`;

function detailOf({ object, reason, relevance, depth }: Exclusion, { task, budget }: Plan): string {
  const cost = tokensFor(object.size);
  switch (reason) {
    // Added room goes first to what is more relevant, so only planning again can tell how much is enough.
    case 'budget':
      return `${describeShortage(cost, budget)} Name it in \`uris\`, or ask \`/devcontext/explain\` which budget gives it.`;
    case 'relevance':
      return `Its relevance, ${relevance}, is under the floor of ${task.floor}. Lower \`floor\` to offer it.`;
    case 'depth':
      return `It lies at depth ${depth}, past the limit of ${task.maxDepth}. Raise \`max_depth\` to reach it.`;
    case 'superseded':
      return `In force in its place: ${task.snapshot
        .successionOf(object)
        ?.successors.map(({ uri }) => uri)
        .join(', ')}.`;
    default:
      return `Its status is ${object.status}. Name it in \`uris\` to have it all the same.`;
  }
}

export function excludedRow(exclusion: Exclusion, plan: Plan): Excluded {
  const { object, tier, reason, relevance } = exclusion;
  return {
    uri: object.uri,
    kind: object.kind,
    tier,
    reason,
    detail: detailOf(exclusion, plan),
    cost_tokens: tokensFor(object.size),
    relevance,
  };
}

const retiredRank = ({ reason }: Exclusion): number => Number(reason === 'superseded' || reason === 'stale');

export const byRelevance = (a: Exclusion, b: Exclusion): number =>
  b.relevance - a.relevance || compareTiers(a.tier, b.tier) || compareText(a.object.uri, b.object.uri);

/** When there are too many, the retired objects stay, and then the most relevant. */
export function excludedRows(plan: Plan): Excluded[] {
  return takeFirst(
    plan.exclusions,
    plan.task.maxExcluded,
    (a, b) => retiredRank(b) - retiredRank(a) || byRelevance(a, b),
  )
    .map((exclusion) => excludedRow(exclusion, plan))
    .sort(
      (a, b) =>
        compareTiers(a.tier, b.tier) ||
        REASON_ORDER.indexOf(a.reason) - REASON_ORDER.indexOf(b.reason) ||
        compareText(a.uri, b.uri),
    );
}
