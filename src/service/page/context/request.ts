import type { Agent, CompileRequest, RenderRequest } from '../../../common/schema/context-request.js';
import { field } from '../state/address.js';
import { hasToken, urlOf } from '../state/api.js';
import { chosenTree, given, TREE_FIELDS } from '../state/choices.js';
import { shellWord } from '../wording.js';

/** Each setting that a verdict may advise is on the page, under the name that the advice uses. */
export const FINE_FIELDS = ['uris', 'floor', 'max_depth', 'base', 'all_blocking_rules'] as const;
export const FIELDS = [
  'intent',
  'paths',
  'ticket',
  'agent',
  'budget',
  'changes',
  'brief',
  ...TREE_FIELDS,
  ...FINE_FIELDS,
];

type TaskRequest = CompileRequest & Pick<RenderRequest, 'brief'>;

const listed = (name: string): string[] | undefined =>
  given(name)
    ?.split('\n')
    .flatMap((item) => item.trim() || []);

const flag = (name: string): true | undefined => (given(name) ? true : undefined);

/** What is no number is sent as it is, for the service to refuse. */
function number(name: string): number | undefined {
  const text = given(name);
  return text !== undefined && Number.isFinite(Number(text)) ? Number(text) : (text as undefined);
}

export const taskRequest = (): TaskRequest => ({
  intent: given('intent'),
  paths: listed('paths'),
  issue: given('ticket'),
  agent: given('agent') as Agent | undefined,
  budget_tokens: number('budget'),
  changes: flag('changes'),
  base: flag('changes') && given('base'),
  brief: flag('brief'),
  uris: listed('uris'),
  floor: number('floor'),
  max_depth: number('max_depth'),
  all_blocking_rules: flag('all_blocking_rules'),
  ...chosenTree(),
});

/** A command that prints the same Markdown. The token is named, never written. */
export const curlOf = (request: TaskRequest): string =>
  [
    `curl ${shellWord(urlOf('devcontext/render').href)}`,
    ...(hasToken() ? ['-H "Authorization: Bearer $MAJORDOMUS_API_TOKEN"'] : []),
    "-H 'Content-Type: application/json' -H 'Accept: text/markdown'",
    `--data-raw ${shellWord(JSON.stringify({ ...request, repository: field('repository') }))}`,
  ].join(' \\\n  ');
