import { type Static, Type } from '@sinclair/typebox';
import { Diagnostic } from './diagnostic.js';
import { Conflict, ContextEntry, Deduplicated, Excluded, Tier } from './entry.js';
import {
  component,
  count,
  enumeration,
  flag,
  listOf,
  mapOf,
  nullableRef,
  nullableText,
  optionalText,
  ref,
  size,
  text,
  texts,
} from './fields.js';
import { MapRow } from './map.js';

export const fingerprintField = text("64 hex digits that change when any object's path or content does.");

export const Seed = component('Seed', 'Something that the request named.', {
  uri: text("The object's URI, or the literal path or intent."),
  kind: text("The object's kind, `path` or `intent`."),
  from: text('The field of the request.'),
  resolved: nullableText('The identity, when the request named the object by its slug or URI.'),
});
export type Seed = Static<typeof Seed>;

export const CommitReference = component('CommitReference', 'A commit that a selected entry cites as evidence.', {
  commit: text('The commit id, as written.'),
  named_by: text("The entry's URI."),
  covers: nullableText('What the commit is evidence of.'),
});
export type CommitReference = Static<typeof CommitReference>;

export const GitContext = component('GitContext', 'The state of git behind an answer.', {
  branch: nullableText('Absent when HEAD is detached.'),
  head: nullableText('Absent before the first commit.'),
  working_tree: text('`clean` or `dirty`.'),
  commits: Type.Optional(listOf(CommitReference, 'The commits that selected entries cite.')),
});

const TierSpend = component('TierSpend', 'What one tier took.', {
  tier: ref(Tier, 'The tier.'),
  meaning: text('What the tier is for.'),
  selected: count('Its entries.'),
  excluded: count('Its objects that did not fit the budget.'),
  tokens: size('The cost of its entries.'),
  required: count('How many of its entries are required.'),
});

export const Budget = component('Budget', 'How the budget was spent.', {
  limit_tokens: size('The budget of the request.'),
  used_tokens: size('The cost of the selected entries.'),
  required_tokens: size('The cost of the required ones.'),
  remaining_tokens: size('What is left.'),
  over_budget: flag('Whether the required entries alone pass the limit. Then nothing else is selected.'),
  bytes_per_token: size('The rate at which costs are estimated.'),
  tiers: listOf(TierSpend, 'Every tier, in order.'),
});
export type Budget = Static<typeof Budget>;

export const CompiledContext = component('CompiledContext', 'What an agent should be given for a task, and why.', {
  schema: size('The version of this shape: 1.'),
  fingerprint: fingerprintField,
  git: ref(GitContext, 'The state of git.'),
  seeds: listOf(Seed, 'What the request named.'),
  selected: listOf(ContextEntry, 'The context, by tier, relevance and URI.'),
  excluded: listOf(Excluded, 'What was reached and left out, up to `max_excluded` rows.'),
  deduplicated: listOf(Deduplicated, 'What was paid for once.'),
  conflicts: listOf(Conflict, 'Retired objects and what replaces them.'),
  budget: ref(Budget, 'How the budget was spent.'),
  diagnostics: listOf(Diagnostic, 'What was noticed on the way.'),
  map: Type.Optional(
    listOf(MapRow, 'The next best files, the users of what the task names, and the tests. They cost nothing.'),
  ),
});
export type CompiledContext = Static<typeof CompiledContext>;

const DevContextStanding = enumeration('DevContextStanding', 'What became of an object in a compile.', {
  selected: 'It is in the context.',
  excluded: 'It was reached and left out.',
  deduplicated: 'Something else stands for it.',
  not_reached: 'The index holds it, and nothing led to it.',
  unknown: 'The index does not hold it.',
});

export const Explanation = component('Explanation', 'Why one object is or is not in a context.', {
  uri: text('What was asked about.'),
  object: optionalText('The URI by which `uris` can name it. Absent when it cannot be given.'),
  standing: ref(DevContextStanding, 'What became of it.'),
  detail: text('Why, and what would change the outcome.'),
  entry: nullableRef(ContextEntry, 'Its entry or its best excerpt, when it is selected.'),
  excluded: nullableRef(Excluded, 'Its row, when it is excluded.'),
  deduplicated: nullableRef(Deduplicated, 'Its row, when it is deduplicated.'),
  budget: ref(Budget, 'How the budget was spent.'),
});
export type Explanation = Static<typeof Explanation>;

export const Pointer = component('PlacePointer', 'A place that a brief points at and does not quote.', {
  path: text('The file.'),
  lines: Type.Array(count('A line.'), {
    minItems: 2,
    maxItems: 2,
    description: 'Its first and last line, at most 120 apart.',
  }),
  definition: optionalText('The definition that it is, lies in, or is likeliest among several.'),
});
export type Pointer = Static<typeof Pointer>;

export const RenderDetails = component('RenderDetails', 'What a rendered text holds and leaves out.', {
  budget: ref(Budget, 'How the budget was spent. `used_tokens` is the count of the text; the tiers are estimates.'),
  selected: listOf(ContextEntry, 'Its entries, in the order of the text.'),
  tokens: mapOf(Type.Integer({ minimum: 0 }), "By the URI of an entry: its content's exact count."),
  opening: text('The start of the text, before its entries: findings, warnings and the change.'),
  map: text('The end of the text, which points at what it does not give.'),
  excluded: listOf(Excluded, 'What was reached and left out, up to `max_excluded` rows.'),
  total_excluded: count('How many there are.'),
  deduplicated: listOf(Deduplicated, 'What something else stands for.'),
  diagnostics: listOf(Diagnostic, 'What was noticed on the way.'),
});
export type RenderDetails = Static<typeof RenderDetails>;

export const RenderedContext = component('RenderedContext', 'A context as one Markdown text for a model.', {
  text: text('The Markdown.'),
  tokens: size('The exact count of `text`. It never passes `budget_tokens`.'),
  tokenizer: text('The encoding that counted it.'),
  uris: texts('The entries that the text holds, in order.'),
  omitted: texts('The entries that a compile selects, and of whose objects the text had no room for anything.'),
  given: Type.Optional(texts('Receipts for what the text holds. Send them as `have`, and it is not given again.')),
  fingerprint: fingerprintField,
  pointers: Type.Optional(listOf(Pointer, 'Under `brief`: the places that the text points at, the likeliest first.')),
  redactions: count('How many secrets were replaced by a marker.'),
  is_task: Type.Optional(flag('With an intent: whether it names work in this repository, as "yes, do that" does not.')),
  details: Type.Optional(ref(RenderDetails, 'Only under `details`.')),
});
export type RenderedContext = Static<typeof RenderedContext>;
