// Added room goes first to whatever is more relevant, so each figure here comes from a plan that was tried.

import { Refusal } from '../../../common/base/refusal.js';
import { MAX_RENDER_TOKENS } from '../../../common/schema/context-request.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { spend } from '../budget/allocator.js';
import { BYTE_METER } from '../budget/meter.js';
import { type Plan, prepare } from '../plan.js';
import type { Typeset } from '../render/layout.js';
import { type Tokenizer, typeset } from '../render/render.js';
import { describeShortage } from '../report/exclusions.js';
import { tokensFor } from '../tiers.js';

const MAX_COMPILE_TOKENS = 10_000_000;
const MAX_CHARS = 100_000_000;
const HALVINGS = 4;

/** A limit over `from` that `isEnough`: the `first` guess, or else one close to the least. */
function findEnough(
  from: number,
  first: number,
  most: number,
  isEnough: (limit: number) => boolean,
): number | undefined {
  let [low, high] = [from, Math.min(Math.max(first, from + 1), most)];
  if (from >= most) return undefined;
  if (isEnough(high)) return high;
  do {
    if (high === most) return undefined;
    [low, high] = [high, Math.min(2 * high, most)];
  } while (!isEnough(high));
  for (let step = 0; step < HALVINGS && high - low > 1; step++) {
    const middle = Math.ceil((low + high) / 2);
    if (isEnough(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** What makes a compile give an object that its budget left out. */
export function compileRemedy(plan: Plan, object: CatalogObject): string {
  const { budget } = plan.task;
  const cost = tokensFor(object.size);
  const enough = findEnough(budget, plan.spent + cost, MAX_COMPILE_TOKENS, (limit) =>
    [...spend(plan, BYTE_METER, limit).purchases.keys()].some((candidate) => candidate.object === object),
  );
  const remedy =
    enough === undefined
      ? 'Name it in `uris`.'
      : `With all that comes before it, ${enough - budget} are missing. Raise \`budget_tokens\` to ${enough}, or name it in \`uris\`.`;
  return `${describeShortage(cost, plan.budget)} ${remedy}`;
}

/** What makes a render give it. Either of its two limits may be the one that binds. */
export function renderRemedy(plan: Plan, object: CatalogObject, tokenizer: Tokenizer): string {
  const { task } = plan;
  const exclusions = plan.exclusions.filter(({ reason }) => reason !== 'budget');
  const isGiven = (budget: number, max_chars?: number): boolean =>
    typeset({ ...plan, exclusions, task: { ...task, budget } }, tokenizer, { max_chars }).plan.purchases.some(
      ({ candidate }) => candidate.object === object,
    );
  const cost = tokensFor(object.size);
  const said = (remedy: string): string =>
    `The text has no room for it: it would cost about ${cost} tokens whole. ${remedy}`;
  const { budget, maxChars } = task;
  const tokens = maxChars && isGiven(budget) ? budget : findEnough(budget, budget + cost, MAX_RENDER_TOKENS, isGiven);
  const chars =
    !tokens || !maxChars || isGiven(tokens, maxChars)
      ? maxChars
      : findEnough(maxChars, maxChars + object.size, MAX_CHARS, (limit) => isGiven(tokens, limit));
  if (!tokens || (maxChars && !chars)) return said('No limit of a render is enough. Get it from `/object`.');
  const raised = [
    ...(tokens > budget ? [`\`budget_tokens\` to ${tokens}`] : []),
    ...(chars === maxChars ? [] : [`\`max_chars\` to ${chars}`]),
  ];
  return said(`Raise ${raised.join(' and ')}.`);
}

/** What is under the floor or too deep may find no room once it is offered, so the whole way in is tried and told. */
export function reachRemedy({ plan, form }: Typeset, uri: string, tokenizer: Tokenizer): string[] {
  const cut = plan.exclusions.find(({ object }) => object.uri === uri);
  if (cut?.reason !== 'relevance' && cut?.reason !== 'depth') return [];
  if (form.brief) return ['A brief may pass it over even then. Name it in `uris` to be sure of it.'];
  const { object, reason, relevance, depth = plan.task.maxDepth + 1 } = cut;
  const [setting, change] =
    reason === 'relevance'
      ? [`\`floor\` at ${relevance}`, { floor: relevance }]
      : [`\`max_depth\` at ${depth}`, { maxDepth: depth, maxImportDepth: depth }];
  try {
    const { plan: wider } = typeset(prepare({ ...plan.task, ...change }), tokenizer, form);
    if (wider.purchases.some(({ candidate }) => candidate.object === object)) return [`With ${setting}, it is given.`];
    if (!wider.offered.some((candidate) => candidate.object === object)) return [];
    return [`With ${setting}, it is offered.`, renderRemedy(wider, object, tokenizer)];
  } catch (error) {
    // More rules may then be required than the budget holds.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
