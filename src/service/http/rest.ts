import type { TObject } from '@sinclair/typebox';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import Negotiator from 'negotiator';
import { quoted, Refusal } from '../../common/base/refusal.js';
import type { Answer } from '../operations/answer.js';
import type { Operation } from '../operations/operation.js';
import { OPERATIONS } from '../operations/table.js';
import { validate, validateText } from '../operations/validate.js';
import type { Invoke } from './admission.js';
import { RETRY_AFTER_SECONDS } from './errors.js';
import { routeSchema } from './openapi.js';

export const API_PREFIX = '/api/v1';

function prefers(textType: string, { headers }: FastifyRequest): boolean {
  const accepted = new Negotiator({ headers });
  // A wildcard alone asks for the default, which is JSON.
  const isNamed = accepted.mediaTypes().some((type) => type.toLowerCase() === textType);
  const offered = [`${textType}; charset=utf-8`, 'application/json; charset=utf-8'];
  return isNamed && accepted.mediaType(offered) === offered[0];
}

const matchesEtag = (etag: string, known: string | undefined): boolean =>
  known !== undefined && (known === '*' || known.split(',').some((tag) => tag.trim().replace(/^W\//, '') === etag));

function send(
  { asText, isProbe }: Operation,
  answer: Answer,
  request: FastifyRequest,
  reply: FastifyReply,
): FastifyReply {
  const textForm = asText && prefers(asText.type, request) ? asText : undefined;
  if (asText) reply.header('vary', 'Accept');
  if (!answer.isHealthy) reply.code(503).header('retry-after', RETRY_AFTER_SECONDS);
  if (!isProbe) {
    const etag = textForm ? answer.etag.replace(/"$/, '.md"') : answer.etag;
    reply.header('etag', etag);
    if (request.method !== 'POST' && matchesEtag(etag, request.headers['if-none-match'])) return reply.code(304).send();
  }
  if (!textForm) return reply.header('content-type', 'application/json; charset=utf-8').send(answer.json);
  const text = (answer.parse() as Record<string, string>)[textForm.field];
  return reply
    .header('content-type', `${textForm.type}; charset=utf-8`)
    .header('x-content-type-options', 'nosniff')
    .send(text);
}

function acceptOnlyJson(app: FastifyInstance): void {
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<string>('*', { parseAs: 'string' }, (request, body, done) => {
    const type = request.headers['content-type'] ?? '';
    if (body.trim() === '') done(null, {});
    else if (/^application\/json\s*(?:;|$)/i.test(type)) parseJson(request, body, done);
    else
      done(
        new Refusal(
          'invalid_input',
          `The body's Content-Type is ${quoted(type)}. Send JSON, as \`Content-Type: application/json\`.`,
        ),
      );
  });
}

export function validateInputs(app: FastifyInstance): void {
  app.setValidatorCompiler<TObject>(({ schema, httpPart }) => (sent) => {
    try {
      return { value: httpPart === 'body' ? validate(schema, sent) : validateText(schema, sent) };
    } catch (error) {
      return { error: error as Error };
    }
  });
  // Answers are sent as buffers, so compiling serialisers would only slow the start.
  app.setSerializerCompiler(() => JSON.stringify);
}

/** A GET route for each operation that takes a query, and a POST route for each that takes a body. */
export async function restRoutes(app: FastifyInstance, { invoke }: { invoke: Invoke }): Promise<void> {
  acceptOnlyJson(app);
  validateInputs(app);
  for (const operation of OPERATIONS) {
    const route = { url: API_PREFIX + operation.path, config: { isOpen: operation.isProbe, operation: operation.id } };
    if (operation.post !== 'only')
      app.get(route.url, { config: route.config, schema: routeSchema(operation, 'GET') }, async (request, reply) =>
        send(operation, await invoke(operation, request.query, request), request, reply),
      );
    if (!operation.post) continue;
    app.post(route.url, { config: route.config, schema: routeSchema(operation, 'POST') }, async (request, reply) => {
      const [stray] = Object.keys(request.query as object);
      if (stray !== undefined)
        throw new Refusal(
          'invalid_input',
          `A POST takes its input in the body. Move ${quoted(stray)} there from the query.`,
        );
      return send(operation, await invoke(operation, request.body ?? {}, request), request, reply);
    });
  }
}
