import swagger from '@fastify/swagger';

import type { TObject, TSchema } from '@sinclair/typebox';
import type { FastifyInstance, FastifySchema } from 'fastify';
import { VERSION } from '../../common/base/package.js';
import { ErrorBody } from '../../common/schema/diagnostic.js';
import { components } from '../../common/schema/fields.js';
import type { Operation } from '../operations/operation.js';

const TAGS = {
  devcontext: 'What an agent should be given for a task.',
  objects: 'The rules, decisions, code and notes that the index holds.',
  repository: 'The tree that is served, and its worktrees.',
  lifecycle: "Agents' working sessions, read from their records and the ledger.",
  continuity: 'What a resuming worker is handed.',
  health: 'Probes for a supervisor.',
};

const ERRORS = {
  400: '`invalid_input`: a field is unknown, missing or out of range.',
  401: '`unauthorized`: the service has a token, and the request does not carry it.',
  403: '`forbidden`: the `Host` or the `Origin` is foreign.',
  404: '`not_found`: the request names an object, a worktree or a repository that does not exist.',
  413: '`too_large`: the request is over 1 MiB.',
  500: "`internal`: a fault of the service; see the service's log.",
  503: '`unavailable`: the index cannot answer yet, or the service is overloaded. See `Retry-After`.',
};

const json = (schema: { $id?: string }) => ({ 'application/json': { schema: { $ref: schema.$id } } });

export const textContent = ({ type, field }: NonNullable<Operation['asText']>): Record<string, unknown> => ({
  [type]: { schema: { type: 'string', description: `Its \`${field}\` alone.` } },
});

const errorResponses = (errors: [status: string, description: string][]): object =>
  Object.fromEntries(errors.map(([status, description]) => [status, { description, content: json(ErrorBody) }]));

function responsesOf({ output, asText, isProbe, id }: Operation, method: 'GET' | 'POST'): object {
  const errors = Object.entries(ERRORS).filter(([status]) => !isProbe || status === '400' || status === '403');
  const etag = { ETag: { type: 'string', description: 'A hash of this answer, for `If-None-Match`.' } };
  return {
    200: {
      description: output.description,
      ...(!isProbe && { headers: etag }),
      content: {
        ...json(output),
        ...(asText && !asText.isUnlisted && textContent(asText)),
      },
    },
    ...(!isProbe &&
      method === 'GET' && { 304: { type: 'null', description: 'The answer still has the ETag in `If-None-Match`.' } }),
    ...errorResponses(errors),
    ...(id === 'health.ready' && { 503: { description: 'The index cannot answer.', content: json(output) } }),
  };
}

/** Swagger UI fills its form from the examples: a query's are on its fields, a body's on the whole. */
function withExample(input: TObject, example: Record<string, unknown>, method: 'GET' | 'POST'): TObject {
  if (method === 'POST') return { ...input, examples: [example] };
  const fields = Object.entries(input.properties).map(([name, field]) => [
    name,
    name in example ? { ...field, examples: [example[name]] } : field,
  ]);
  return { ...input, properties: Object.fromEntries(fields) };
}

type Route = Pick<Operation, 'id' | 'summary' | 'description' | 'input' | 'example' | 'isProbe' | 'post'>;

export const routeSchema = (operation: Operation, method: 'GET' | 'POST'): FastifySchema => ({
  ...requestSchema(operation, method),
  response: responsesOf(operation, method),
});

/** Of a route that answers with Server-Sent Events. OpenAPI 3.1 cannot name them, so the schema is that of their data. */
export const streamSchema = (route: Route, description: string, data: readonly TSchema[]): FastifySchema => ({
  ...requestSchema(route, 'GET'),
  response: {
    200: {
      description,
      content: { 'text/event-stream': { schema: { anyOf: data.map(({ $id }) => ({ $ref: $id })) } } },
    },
    ...errorResponses(Object.entries(ERRORS)),
  },
});

function requestSchema(operation: Route, method: 'GET' | 'POST'): FastifySchema {
  const { id, summary, description, input, example, isProbe } = operation;
  const isFirstForm = method === 'GET' || operation.post === 'only';
  return {
    operationId: isFirstForm ? id : `${id}.post`,
    tags: [id.split('.')[0] as string],
    summary,
    description: isFirstForm ? description : `${description} This form takes the input as a JSON body.`,
    ...(isProbe && { security: [] }),
    [method === 'GET' ? 'querystring' : 'body']: withExample(input, example, method),
  };
}

/** The plugin drops a description that stands beside a `$ref`, which OpenAPI 3.1 allows. */
function withAllDescriptions<Document>(document: Document): Document {
  const { schemas } = (document as { components: { schemas: Record<string, TSchema> } }).components;
  for (const { $id = '', properties = {} } of components) {
    for (const [name, field] of Object.entries<TSchema>(properties)) {
      Object.assign(schemas[$id]?.properties[name], { description: field.description });
    }
  }
  return document;
}

/** Registers the document. Routes added afterwards appear in it. */
export async function describeApi(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    convertConstToEnum: false,
    refResolver: { buildLocalReference: (schema) => String(schema.$id) },
    transformObject: (made) => ('openapiObject' in made ? withAllDescriptions(made.openapiObject) : made.swaggerObject),
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'majordomus-api',
        version: VERSION,
        description:
          'A read-only service beside a git repository. It tells an orchestration tool which rules, decisions, code and earlier notes a coding agent should be given, and which episodes are open.',
        license: { name: 'MIT', identifier: 'MIT' },
      },
      servers: [{ url: '/', description: 'The service that serves this document.' }],
      tags: Object.entries(TAGS).map(([name, description]) => ({ name, description })),
      security: [{ bearer: [] }, {}],
      components: {
        securitySchemes: {
          bearer: { type: 'http', scheme: 'bearer', description: 'Needed when the service was started with a token.' },
        },
      },
    },
  });
  for (const schema of components) app.addSchema(schema);
  app.get('/openapi.json', { schema: { hide: true }, config: { isOpen: true } }, async () => app.swagger());
}
