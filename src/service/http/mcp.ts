import type { McpHttpHandler } from '@modelcontextprotocol/server';
import { Type } from '@sinclair/typebox';
import type { FastifyInstance } from 'fastify';
import { audienceFields } from '../../common/schema/context-request.js';
import { input, repositoryField } from '../../common/schema/fields.js';
import { validate } from '../operations/validate.js';
import type { Invoke } from './admission.js';

const ENDPOINTS = [
  { path: '/mcp', factory: 'mcpHandler', query: Type.Object({}) },
  {
    path: '/mcp/agent',
    factory: 'agentHandler',
    query: input({ agent: audienceFields.agent, repository: repositoryField }),
  },
] as const;

/** Mounts the stateless Streamable HTTP endpoints: the whole API for programs, and a few tools for a model. */
export async function mcpRoute(app: FastifyInstance, { invoke }: { invoke: Invoke }): Promise<void> {
  // The SDK reads the body itself, so that a broken one is a JSON-RPC error.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, done) => done(null, body));
  for (const { path, factory, query } of ENDPOINTS) {
    let handler: Promise<McpHttpHandler> | undefined;
    const options = { schema: { hide: true }, config: { operation: 'mcp' } };
    app.post<{ Body: string | undefined }>(path, options, async (request, reply) => {
      validate(query, request.query);
      // Loaded on first use: the SDK is a large part of the time that a start would take.
      handler ??= import('./mcp-tools.js').then((tools) => tools[factory](invoke));
      const hungUp = new AbortController();
      reply.raw.once('close', () => hungUp.abort());
      const headers = Object.entries(request.headers).map(([name, value]) => [name, String(value)]);
      const webRequest = new Request(`http://localhost${path}`, {
        method: 'POST',
        headers,
        body: request.body,
        signal: hungUp.signal,
      });
      return (await handler).fetch(webRequest, {
        authInfo: { token: '', clientId: '', scopes: [], extra: { request } },
      });
    });
    // A client that is listening would otherwise hold up the shutdown.
    app.addHook('preClose', async () => (await handler)?.close());
  }
}
