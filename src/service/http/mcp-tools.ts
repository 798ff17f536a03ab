import { type CallToolResult, createMcpHandler, type McpHttpHandler, McpServer } from '@modelcontextprotocol/server';
import type { FastifyRequest } from 'fastify';
import { VERSION } from '../../common/base/package.js';
import type { Audience } from '../../common/schema/context-request.js';
import { agentServer, toolSchema } from '../mcp/agent-server.js';
import type { Operation } from '../operations/operation.js';
import { OPERATIONS } from '../operations/table.js';
import { validate } from '../operations/validate.js';
import type { Invoke } from './admission.js';
import { errorBody, refusalFor } from './errors.js';

const INSTRUCTIONS =
  'Before starting a coding task, call majordomus_devcontext_render with the task as `intent`, and any known files as `paths`. It gives the rules, decisions and code that bear on the task.';

/** The most that Claude Code lets a tool declare. Without it, a result over 25,000 tokens is refused. */
const LARGE_RESULTS = { 'anthropic/maxResultSizeChars': 500_000 };

const TOOLS = OPERATIONS.flatMap((operation) => {
  const { tool: name, summary: title, description, input, output } = operation;
  const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
  const [inputSchema, outputSchema] = [input, output].map(toolSchema);
  return name && inputSchema
    ? {
        name,
        operation,
        definition: { title, description, annotations, inputSchema, outputSchema, _meta: LARGE_RESULTS },
      }
    : [];
});

async function callTool(
  operation: Operation,
  input: unknown,
  request: FastifyRequest,
  invoke: Invoke,
): Promise<CallToolResult> {
  try {
    const answer = await invoke(operation, validate(operation.input, input), request);
    const structuredContent = answer.parse() as Record<string, unknown>;
    const { asText } = operation;
    const text = asText?.type === 'text/markdown' ? String(structuredContent[asText.field]) : answer.json.toString();
    return { content: [{ type: 'text', text }], structuredContent };
  } catch (error) {
    const { code, message } = errorBody(refusalFor(error, request)).error;
    return { isError: true, content: [{ type: 'text', text: `${code}: ${message}` }] };
  }
}

/** Each call carries its Fastify request in `authInfo`, the one value that the SDK passes through untouched. */
export function mcpHandler(invoke: Invoke): McpHttpHandler {
  return createMcpHandler(({ authInfo }) => {
    const server = new McpServer(
      { name: 'majordomus-api', version: VERSION },
      { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
    );
    const request = authInfo?.extra?.request as FastifyRequest;
    for (const { name, operation, definition } of TOOLS)
      server.registerTool(name, definition, (input) => callTool(operation, input, request, invoke));
    return server;
  });
}

/** The tools for a model. `?agent=` says whose they are, and `?repository=` what they are about. */
export function agentHandler(invoke: Invoke): McpHttpHandler {
  return createMcpHandler(({ authInfo }) => {
    const request = authInfo?.extra?.request as FastifyRequest;
    // A model asks about the edit that it has just made.
    request.headers['cache-control'] = 'no-cache';
    const { agent, repository } = request.query as Audience & { repository?: string };
    return agentServer({
      agent,
      async ask<Output>(id: string, input: object): Promise<Output> {
        const operation = OPERATIONS.find((one) => one.id === id) as Operation;
        const answer = await invoke(operation, { ...input, repository }, request).catch((error) =>
          Promise.reject(refusalFor(error, request)),
        );
        return answer.parse() as Output;
      },
    });
  });
}
