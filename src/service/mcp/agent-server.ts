import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallToolResult,
  fromJsonSchema,
  type JsonSchemaType,
  type jsonSchemaValidator,
  McpServer,
} from '@modelcontextprotocol/server';
import type { TObject, TSchema } from '@sinclair/typebox';
import { VERSION } from '../../common/base/package.js';
import { messageOf, NotYet, oneLine, Refusal } from '../../common/base/refusal.js';
import { isMapping } from '../../common/formats/values.js';
import { scrubText } from '../../common/redaction/scrub-text.js';
import type { Agent } from '../../common/schema/context-request.js';
import { components } from '../../common/schema/fields.js';
import type { Worktrees } from '../../common/schema/repository.js';
import { validate, validateText } from '../operations/validate.js';
import { AGENT_TOOLS, type AgentTool, type Ask } from './agent-tools.js';
import { resolveTarget } from './target.js';

/** What the tools need from the side that carries them. */
export interface Host {
  agent?: Agent;
  /** The user's own lists of what that agent may not read, where they can be seen. */
  denialsAt?(root: string): Promise<string[] | undefined>;
  /** Where the session started, if that is known. Relative paths are read from there. */
  directory?(): Promise<string>;
  ask: Ask;
}

/** A call waits for the first index for a little less than clients wait for a call. */
const INDEX_PATIENCE_MS = 50_000;
const RETRY_MS = 100;
/** What a model is told in place of a hint at a route, which it cannot call. */
const TOOL_HINTS: Record<string, string> = {
  '/worktrees': 'The fleet tool lists the worktrees.',
  '/objects': 'The search tool finds it by its words.',
};

/** Some clients show a model only this and the tools' names, until it looks one up. */
const INSTRUCTIONS = [
  'These tools know this git repository: its code, rules, decisions, tickets and worktrees.',
  'Call context first for a coding task, a bug or a review, with the task in full: it gives the code to change, the rules over it and the tests to run.',
  'Call search to find files by plain words, symbol for where a name is defined and used, and read for the lines of a file.',
  'Call fleet before a wide edit or a merge, to see what other agents are changing and what collides.',
  'Call review before you finish, to see what your change leaves undone and which tests to run.',
].join(' ');

/** The SDK's validator refuses `null` and names no unknown field, so the operation's own does the work. */
const acceptAll: jsonSchemaValidator = {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
};

/** A schema that stands alone, with the components that it refers to under `$defs`. */
function standalone(schema: TSchema): JsonSchemaType {
  const definitions: Record<string, unknown> = {};
  const rewrite = (part: TSchema): Record<string, unknown> =>
    JSON.parse(JSON.stringify(part), (key, value) => {
      if (key === '$id' || (key === 'format' && typeof value === 'string')) return undefined;
      if (key !== '$ref') return value;
      definitions[value] ??= rewrite(components.find(({ $id }) => $id === value) as TSchema);
      return `#/$defs/${value}`;
    });
  const rewritten = rewrite(schema);
  return (Object.keys(definitions).length > 0 ? { ...rewritten, $defs: definitions } : rewritten) as JsonSchemaType;
}

export const toolSchema = (schema: TSchema) => fromJsonSchema(standalone(schema), acceptAll);

const DEFINITIONS = AGENT_TOOLS.map((tool) => ({
  tool,
  definition: {
    description: tool.description,
    inputSchema: toolSchema(tool.input),
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
}));

async function run<Output>(host: Host, id: string, input: object): Promise<Output> {
  for (const deadline = Date.now() + INDEX_PATIENCE_MS; ; await sleep(RETRY_MS)) {
    try {
      return await host.ask<Output>(id, input);
    } catch (error) {
      if (!(error instanceof NotYet) || Date.now() > deadline) throw error;
    }
  }
}

/** Models often write "2" for 2, 12 for "12", one path for a list of them, and "" for a field that they do not use. */
function validateLoosely(schema: TObject, sent: unknown): Record<string, unknown> {
  if (!isMapping(sent)) return validate(schema, sent);
  const fields = Object.entries(sent).flatMap(([name, value]) => {
    const type = schema.properties[name]?.type;
    if (type && (value === null || (value === '' && !schema.required?.includes(name)))) return [];
    const only = type !== 'array' && Array.isArray(value) && value.length === 1 ? value[0] : value;
    if (typeof only === 'object') return [[name, only]];
    const isScalar = type === 'boolean' || type === 'integer';
    return [[name, isScalar ? String(only).trim().toLowerCase() : String(only)]];
  });
  return validateText(schema, Object.fromEntries(fields));
}

function describeFailure(error: unknown): string {
  if (!(error instanceof Refusal)) return messageOf(error);
  return [error.statement, ...error.hints.flatMap(({ route }) => TOOL_HINTS[route] ?? [])].join(' ');
}

async function call(host: Host, tool: AgentTool, sent: unknown): Promise<CallToolResult> {
  try {
    const input = validateLoosely(tool.input, sent);
    const {
      worktree: named,
      path,
      defined_in,
      paths = [path, defined_in].flatMap((one) => one || []),
    } = input as { worktree?: string; path?: string; defined_in?: string; paths?: string[] };
    const worktrees = await run<Worktrees>(host, 'repository.worktrees', {});
    const place = resolveTarget(worktrees, named, paths, await host.directory?.());
    const { path: top, branch, served } = place.row;
    const audience = {
      agent: host.agent,
      deny: await host.denialsAt?.(place.root),
      worktree: served ? undefined : top,
    };
    const ask: Ask = (id, fields) => run(host, id, { ...fields, ...audience });
    const title = top ? `Worktree ${place.root}${branch ? `, branch ${branch}` : ''}` : 'HEAD of a bare repository';
    const text = `${oneLine(title)}\n\n${await tool.answer(input, ask, place)}`;
    return { content: [{ type: 'text', text }] };
  } catch (error) {
    const text = scrubText(describeFailure(error));
    return { isError: true, content: [{ type: 'text', text }] };
  }
}

export function agentServer(host: Host): McpServer {
  const server = new McpServer(
    { name: 'majordomus-api', version: VERSION },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const { tool, definition } of DEFINITIONS)
    server.registerTool(tool.name, definition, (input) => call(host, tool, input));
  return server;
}
