import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { codeOf, NotYet, quoted, Refusal, type RefusalCode } from '../../common/base/refusal.js';
import { scrubText } from '../../common/redaction/scrub-text.js';
import type { ErrorBody } from '../../common/schema/diagnostic.js';

export const STATUS: Record<RefusalCode, number> = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  too_large: 413,
  internal: 500,
  unavailable: 503,
};

export const RETRY_AFTER_SECONDS = '1';

const notJson = new Refusal(
  'invalid_input',
  'The body is not valid JSON. Send one JSON object. Inside a string, put a backslash before each quote and backslash, and escape each line break; or paste the text as it is into the GET form of this route in Swagger UI, or into the page at /ui.',
);

/** Fastify's and Node's own errors, in our words. */
const KNOWN: Record<string, Refusal> = {
  FST_ERR_CTP_BODY_TOO_LARGE: new Refusal('too_large', 'The body is over 1 MiB. Shorten the intent or the lists.'),
  FST_ERR_CTP_INVALID_JSON_BODY: notJson,
  FST_ERR_BAD_URL: new Refusal('invalid_input', 'The URL is not valid. Percent-encode it as UTF-8.'),
  HPE_HEADER_OVERFLOW: new Refusal('too_large', 'The URL and headers are over 1 MiB. Send the input as a POST body.'),
};

/** What the caller is told of an error. One that we did not mean is logged, and shows no stack and no path. */
export function refusalFor(error: unknown, request: FastifyRequest): Refusal {
  if (error instanceof Refusal) return error;
  const known = KNOWN[codeOf(error) ?? ''];
  if (known) return known;
  const { statusCode = 500, message } = error as FastifyError;
  if (statusCode === 403 || statusCode === 404)
    return new Refusal('not_found', 'There is no such file. Open /swagger.');
  if (statusCode < 500)
    return new Refusal(
      'invalid_input',
      `The request cannot be read: ${quoted(message)}. Correct it and send it again.`,
    );
  request.log.error({ err: error }, 'unexpected error');
  return new Refusal('internal', "The service failed on this request. The cause is in the service's log.");
}

export const errorBody = (refusal: Refusal): ErrorBody => ({
  error: { code: refusal.code, message: scrubText(refusal.message), transient: refusal instanceof NotYet || undefined },
});

export function sendError(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const refusal = refusalFor(error, request);
  if (refusal.code === 'unavailable') reply.header('retry-after', RETRY_AFTER_SECONDS);
  if (refusal.code === 'unauthorized') reply.header('www-authenticate', 'Bearer');
  reply
    .code(STATUS[refusal.code])
    .type('application/json')
    .send(JSON.stringify(errorBody(refusal)));
}

/** For a request that never got past Node's parser. */
export function sendClientError(error: Error, socket: Socket): void {
  if (!socket.writable || codeOf(error) === 'ECONNRESET') {
    socket.destroy();
    return;
  }
  const refusal =
    KNOWN[codeOf(error) ?? ''] ??
    new Refusal(
      'invalid_input',
      'The request is not valid HTTP, or came too slowly. Percent-encode the URL, and send it again.',
    );
  const [status, body] = [STATUS[refusal.code], JSON.stringify(errorBody(refusal))];
  const headers = ['Content-Type: application/json', `Content-Length: ${Buffer.byteLength(body)}`, 'Connection: close'];
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers.join('\r\n')}\r\n\r\n${body}`);
}

export function refuseUnknownRoute(request: FastifyRequest, reply: FastifyReply): never {
  const [path = ''] = request.url.split('?');
  const allowed = (['GET', 'HEAD', 'POST'] as const).filter((method) => request.server.hasRoute({ method, url: path }));
  if (allowed.length === 0)
    throw new Refusal('not_found', `There is no route ${quoted(path)}. /swagger lists the routes.`);
  reply.header('allow', allowed.join(', '));
  throw new Refusal(
    'method_not_allowed',
    `${quoted(path)} does not take ${request.method}. Use ${allowed.join(' or ')}.`,
  );
}
