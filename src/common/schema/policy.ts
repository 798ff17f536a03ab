import { type Static, Type } from '@sinclair/typebox';
import { Selector, Tier } from './entry.js';
import { component, count, figure, flag, listOf, nullable, ref, size, text, texts } from './fields.js';

const TierRule = component('TierRule', 'One tier of a context.', {
  tier: ref(Tier, 'The tier.'),
  position: count('Its place in the order, from 1.'),
  meaning: text('What it is for.'),
  kinds: texts('The kinds that belong to it. The last tier takes every other kind.'),
  share: Type.Optional(figure('The part of the free budget that it may spend before the tiers compete.')),
});

const EdgeRule = component('EdgeRule', 'One kind of relation.', {
  edge: text('Its name.'),
  means: text('What it states.'),
  forward: nullable<number>('number', 'The weight of a step along it.', 'double'),
  reverse: nullable<number>('number', 'The weight of a step against it.', 'double'),
  reason: text('Why it is followed or refused.'),
  refused: flag('Whether the walk never follows it.'),
});

const SelectorRule = component('SelectorRule', 'One way of reaching objects.', {
  selector: ref(Selector, 'The selector.'),
  declared: flag('False when it infers.'),
});

export const CompilerPolicy = component('CompilerPolicy', 'The fixed rules by which contexts are compiled.', {
  schema: size('The version of this shape: 1.'),
  graph: text('The name of the graph that is walked.'),
  tiers: listOf(TierRule, 'The tiers, in order.'),
  edges: listOf(EdgeRule, 'The relations.'),
  selectors: listOf(SelectorRule, 'The selectors.'),
  default_budget_tokens: size('The default of `budget_tokens`.'),
  default_max_depth: count('The default of `max_depth`.'),
  default_floor: figure('The default of `floor`.'),
  bytes_per_token: size('The rate at which costs are estimated.'),
});
export type CompilerPolicy = Static<typeof CompilerPolicy>;
