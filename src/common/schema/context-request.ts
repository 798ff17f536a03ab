import { type Static, Type } from '@sinclair/typebox';
import { input, optionalText, treeFields } from './fields.js';

export const DEFAULTS = { budget_tokens: 24_000, max_depth: 3, floor: 0.25, max_excluded: 200 };
export const MAX_INTENT_LENGTH = 100_000;
export const MAX_RENDER_TOKENS = 200_000;
export const AGENTS = ['claude-code', 'codex', 'cursor', 'copilot', 'gemini', 'factory'] as const;
export type Agent = (typeof AGENTS)[number];

const list = (description: string) => Type.Optional(Type.Array(Type.String(), { maxItems: 1000, description }));

const budget = (maximum: number, description: string) =>
  Type.Optional(Type.Integer({ format: 'uint64', minimum: 1, maximum, default: DEFAULTS.budget_tokens, description }));

const sourceRanges = (fallback: boolean) =>
  Type.Optional(Type.Boolean({ default: fallback, description: 'Whether a file may be given as excerpts.' }));

/** Who will read an answer, which decides what is kept from it. */
export const audienceFields = {
  agent: Type.Optional(
    Type.Union(
      AGENTS.map((agent) => Type.Literal(agent)),
      {
        // Swagger UI offers a list only for `enum`.
        type: 'string',
        enum: [...AGENTS],
        description:
          'The agent that will read the answer. What its ignore lists deny is never given, and a context leaves out what it loads by itself at launch.',
      },
    ),
  ),
  deny: list(
    "More files to keep from that agent, such as its user's own lists, as `.gitignore` patterns. An item that starts with `#` opens another list, whose `!` reaches no other.",
  ),
};
export type Audience = Pick<CompileRequest, 'agent' | 'deny'>;

const maxChars = Type.Optional(
  Type.Integer({ minimum: 1, maximum: 100_000_000, description: 'The most characters in the text.' }),
);

const brief = Type.Optional(
  Type.Boolean({
    default: false,
    description:
      'Whether to quote only what is likely to change, and point at the rest. The budget is then a ceiling, and seldom met.',
  }),
);

const fields = {
  issue: optionalText('A ticket or an issue of the layer, by identity, slug or URI.'),
  milestone: optionalText('A milestone of the layer, by identity, slug or URI.'),
  uris: list('More objects to start from, each by its URI or by the path of its file.'),
  paths: list('Files or directories that the task touches, relative to the root.'),
  intent: Type.Optional(
    Type.String({ maxLength: MAX_INTENT_LENGTH, description: 'The task in words, up to a whole bug report.' }),
  ),
  budget_tokens: budget(10_000_000, 'The most tokens to select, at 4 bytes each.'),
  max_depth: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: 16,
      default: DEFAULTS.max_depth,
      description: 'How deep relations are followed.',
    }),
  ),
  floor: Type.Optional(
    Type.Number({
      minimum: 0,
      maximum: 1,
      default: DEFAULTS.floor,
      description: 'The least relevance that is offered.',
    }),
  ),
  all_blocking_rules: Type.Optional(
    Type.Boolean({ default: false, description: 'Whether to give every blocking rule, reached or not.' }),
  ),
  max_excluded: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: 10_000,
      default: DEFAULTS.max_excluded,
      description: 'The most rows in `excluded`.',
    }),
  ),
  source_ranges: sourceRanges(false),
  ...audienceFields,
  changes: Type.Optional(
    Type.Boolean({ default: false, description: "Whether the worktree's change is part of the task." }),
  ),
  base: Type.Optional(
    Type.String({
      minLength: 1,
      description: 'The branch, tag or commit that the change is over. It implies `changes`.',
    }),
  ),
  have: Type.Optional(
    Type.Array(Type.String(), {
      maxItems: 10_000,
      description: "Receipts from an earlier render's `given`. What they stand for is left out, unless it has changed.",
    }),
  ),
  session: optionalText("The caller's own episode or provider session, which is never reported as concurrent."),
  ...treeFields,
};

export const CompileRequest = input(fields);
export type CompileRequest = Static<typeof CompileRequest>;

export const ExplainRequest = input({
  uri: Type.String({ minLength: 1, description: 'The object to explain: its URI, its id, or the path of its file.' }),
  ...fields,
  source_ranges: Type.Optional(
    Type.Boolean({ description: 'Whether a file may be given as excerpts. By default only in a render.' }),
  ),
  render: Type.Optional(
    Type.Boolean({ description: 'Whether to explain what render gives. `brief` and `max_chars` imply it.' }),
  ),
  brief,
  max_chars: maxChars,
});
export type ExplainRequest = Static<typeof ExplainRequest>;

export const PARTS = ['code', 'rules', 'decisions', 'notes', 'change', 'collisions', 'map'] as const;
export type Part = (typeof PARTS)[number];

export const RenderRequest = input({
  ...fields,
  budget_tokens: budget(MAX_RENDER_TOKENS, 'The most tokens in the text, counted by the tokenizer.'),
  source_ranges: sourceRanges(true),
  only: Type.Optional(
    Type.Array(
      Type.Union(
        PARTS.map((part) => Type.Literal(part)),
        { type: 'string', enum: [...PARTS] },
      ),
      {
        maxItems: PARTS.length,
        description: 'The parts that the text may hold. The others take none of the budget.',
      },
    ),
  ),
  brief,
  places: Type.Optional(
    Type.Boolean({ default: false, description: 'Whether code is only pointed at, in the map, and not quoted.' }),
  ),
  max_chars: maxChars,
  details: Type.Optional(
    Type.Boolean({ default: false, description: 'Whether to say as data, too, what the text holds and leaves out.' }),
  ),
});
export type RenderRequest = Static<typeof RenderRequest>;
