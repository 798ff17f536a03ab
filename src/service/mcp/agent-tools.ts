import { type Static, type TObject, Type } from '@sinclair/typebox';
import { Refusal } from '../../common/base/refusal.js';
import type { RenderedContext } from '../../common/schema/context.js';
import { MAX_INTENT_LENGTH } from '../../common/schema/context-request.js';
import { input } from '../../common/schema/fields.js';
import type { ObjectView, SearchResult } from '../../common/schema/objects.js';
import type { Review } from '../../common/schema/review.js';
import type { Symbols } from '../../common/schema/symbols.js';
import type { Fleet } from '../../common/schema/work.js';
import { fileText, fleetText, hitsText, MAX_ANSWER, reviewText, symbolsText } from './answers.js';
import { withPathsFromRoot } from './relative-paths.js';
import type { CallTarget } from './target.js';
import { withFullTicketIds } from './ticket-ids.js';

/** Runs an operation, by its id, for the caller's agent and worktree. */
export type Ask = <Output>(operation: string, input: object) => Promise<Output>;

export interface AgentTool<Input extends TObject = TObject> {
  name: string;
  /** Every word is paid for in each of the model's requests. */
  description: string;
  input: Input;
  answer(input: Static<Input>, ask: Ask, place: CallTarget): Promise<string>;
}

const tool = <Input extends TObject>(definition: AgentTool<Input>): AgentTool => definition as unknown as AgentTool;

const DEFAULT_TOKENS = 6000;
const SEARCH_HITS = 15;
const USES = 1000;

const optional = (description: string) => Type.Optional(Type.String({ description }));
const upTo = (maximum: number, description?: string) =>
  Type.Optional(Type.Integer({ minimum: 1, maximum, description }));
const worktree = optional('Your working directory or branch, if you are in another worktree');

export const AGENT_TOOLS: readonly AgentTool[] = [
  tool({
    name: 'context',
    description:
      'Call first for a coding task: the likely places, the rules and decisions over them, and the tests to run.',
    input: input({
      intent: Type.Optional(Type.String({ maxLength: MAX_INTENT_LENGTH, description: 'The task or error, in full' })),
      paths: Type.Optional(
        Type.Array(Type.String(), { maxItems: 1000, description: 'Files or directories it touches' }),
      ),
      changes: Type.Optional(Type.Boolean({ description: "Include this branch's change and its callers" })),
      issue: optional('A ticket kept in the repository'),
      budget_tokens: upTo(9000, 'For more code than a brief'),
      worktree,
    }),
    async answer({ intent, changes, issue, budget_tokens }, ask, place) {
      const request = {
        intent: intent && withPathsFromRoot(place, intent),
        changes,
        issue,
        paths: place.paths,
        brief: budget_tokens === undefined && Boolean(intent ?? issue),
        budget_tokens: budget_tokens ?? DEFAULT_TOKENS,
        max_chars: MAX_ANSWER.characters,
      };
      const spelled = await withFullTicketIds(request, place.directory, (page) => ask('objects.list', page));
      return (await ask<RenderedContext>('devcontext.render', spelled)).text;
    },
  }),
  tool({
    name: 'search',
    description:
      'Rank files by plain words, when you do not know the exact name. Gives path:line and the best line of each.',
    input: input({ query: Type.String({ minLength: 1, maxLength: MAX_INTENT_LENGTH }), limit: upTo(100), worktree }),
    answer: async ({ query, limit = SEARCH_HITS }, ask, place) =>
      hitsText(await ask<SearchResult>('objects.search', { query: withPathsFromRoot(place, query), limit })),
  }),
  tool({
    name: 'symbol',
    description:
      "Where a name is defined and really used, by imports and types. With only a path, that file's outline.",
    input: input({
      name: Type.Optional(Type.String({ maxLength: 500, description: 'Such as total or Order.total' })),
      path: optional('A file or directory to look in'),
      defined_in: optional('The defining file, among namesakes'),
      worktree,
    }),
    async answer({ name, path, defined_in }, ask, { paths }) {
      const places = { path: path && paths[0], defined_in: defined_in && paths.at(-1) };
      return symbolsText(await ask<Symbols>('objects.symbols', { name, ...places, limit: USES }));
    },
  }),
  tool({
    name: 'read',
    description: 'A file, or some of its lines, numbered.',
    input: input({
      path: Type.String({ minLength: 1 }),
      from: upTo(10_000_000, 'First line'),
      to: upTo(10_000_000, 'Last line'),
      worktree,
    }),
    async answer({ from, to }, ask, { paths: [written] }) {
      if (written === undefined) throw new Refusal('invalid_input', 'Give a `path`.');
      // The other tools write a place as `path:12` or `path:12-30`.
      const [, uri = written, first, last] = /^(.+):(\d+)(?:-(\d+))?$/.exec(written) ?? [];
      const view = await ask<ObjectView>('objects.get', { uri });
      return fileText(view, from ?? (Number(first) || undefined), to ?? (Number(last) || undefined));
    },
  }),
  tool({
    name: 'fleet',
    description:
      'What the other worktrees and agents are changing, and where changes collide. Check before a wide edit or a merge.',
    input: input({ refs: optional('Pushed branches too, such as origin/*'), worktree }),
    answer: async ({ refs }, ask, { row }) =>
      fleetText(await ask<Fleet>('repository.fleet', { refs: refs?.split(/\s+/) }), row.path),
  }),
  tool({
    name: 'review',
    description:
      'Call before you finish: what your change leaves undone, such as broken callers and stale docs, and the tests to run.',
    input: input({ base: optional('The branch or commit to compare with, if not the default branch'), worktree }),
    answer: async ({ base }, ask, { directory }) =>
      reviewText(await ask<Review>('repository.review', { base }), directory),
  }),
];
