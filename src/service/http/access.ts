import { BlockList, isIP } from 'node:net';
import bearerAuth from '@fastify/bearer-auth';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { quoted, Refusal } from '../../common/base/refusal.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The route needs no token. */
    isOpen?: boolean;
  }
}

export interface Access {
  host: string;
  token?: string;
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

export function isLoopback(host: string): boolean {
  const address = withoutBrackets(host);
  return (
    host.toLowerCase() === 'localhost' ||
    (isIP(address) !== 0 && LOOPBACK.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4'))
  );
}

/** With no token, a web page must not be able to read the repository through the user's browser. */
function checkBrowser({ headers: { host = '', origin } }: FastifyRequest): Refusal | undefined {
  const [, name = '', port = '80'] = /^(\[[^\]]*\]|[^:]*)(?::(\d+))?$/.exec(host) ?? [];
  if (name.toLowerCase() !== 'localhost' && isIP(withoutBrackets(name)) === 0) {
    return new Refusal(
      'forbidden',
      `The Host ${quoted(host)} is refused. Use localhost or an IP address, or start the service with a token.`,
    );
  }
  if (origin === undefined) return undefined;
  const page = URL.canParse(origin) ? new URL(origin) : undefined;
  if (page && (page.host === host || (isLoopback(page.hostname) && (page.port || '80') === port))) return undefined;
  return new Refusal(
    'forbidden',
    `The Origin ${quoted(origin)} is refused. Call from the service's own pages, or start it with a token.`,
  );
}

export async function guardAccess(app: FastifyInstance, { host, token }: Access): Promise<void> {
  if (token === undefined) {
    if (isLoopback(host)) app.addHook('onRequest', (request, _reply, done) => done(checkBrowser(request)));
    return;
  }
  await app.register(bearerAuth, {
    keys: new Set([token]),
    addHook: false,
    specCompliance: 'rfc6749',
    verifyErrorLogLevel: 'debug',
  });
  const missing = new Refusal('unauthorized', "Send the service's token as `Authorization: Bearer <token>`.");
  const wrong = new Refusal('unauthorized', 'That token is wrong. Send the one that the service was started with.');
  app.addHook('onRequest', (request, reply, done) => {
    // By the route that matched, never by the URL, which has many spellings.
    const { config, url } = request.routeOptions;
    const refusal = /^bearer +\S/i.test(request.headers.authorization ?? '') ? wrong : missing;
    if (config.isOpen || url === '/swagger' || url?.startsWith('/swagger/')) done();
    else app.verifyBearerAuth?.(request, reply, (error) => done(error ? refusal : undefined));
  });
}
