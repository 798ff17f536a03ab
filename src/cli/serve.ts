import type { AddressInfo } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import type { FastifyInstance } from 'fastify';
import { readToken } from '../agent/backend/service.js';
import { codeOf, messageOf, quoted } from '../common/base/refusal.js';
import { isLoopback } from '../service/http/access.js';
import { Repositories } from '../service/operations/repositories.js';
import { Runtime } from '../service/operations/runtime.js';
import { Git } from '../source/git.js';
import { Launcher } from '../source/launcher.js';
import { allowsNoAuth, isSwitchedOn, type ServeFlags } from './flags.js';
import { createLogger, logRefreshes, showProgress } from './logging.js';

/** Requests in flight get this long to finish, which is less than a container runtime waits. */
const SHUTDOWN_MS = 8000;

async function listen(app: FastifyInstance, { host, port }: ServeFlags): Promise<string> {
  try {
    await app.listen({ host, port, listenTextResolver: (address) => `listening on ${address}` });
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'the port is in use' : (codeOf(error) ?? messageOf(error));
    throw new Error(`Cannot listen on ${host} port ${port}: ${cause}. Choose another --port or --host.`);
  }
  const { address, family, port: bound } = app.server.address() as AddressInfo;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${bound}`;
}

function stopOnSignal(app: FastifyInstance, repositories: Repositories): { isStopping: boolean } {
  const state = { isStopping: false };
  const stop = async (): Promise<void> => {
    if (state.isStopping) return;
    state.isStopping = true;
    // A kept-alive connection goes idle once its last answer is sent.
    setInterval(() => app.server.closeIdleConnections(), 50);
    setTimeout(() => app.server.closeAllConnections(), SHUTDOWN_MS);
    await app.close();
    await repositories.saveCaches();
    await repositories.runtime.close();
    process.exit(0);
  };
  for (const signal of ['SIGTERM', 'SIGINT'] as const) {
    // The handler of `main.ts` goes only once ours is there, or a signal in between would kill the process.
    const early = process.listeners(signal);
    process.on(signal, stop);
    for (const listener of early) process.off(signal, listener);
  }
  return state;
}

export async function serve(flags: ServeFlags): Promise<void> {
  const { host } = flags;
  const token = readToken(flags.tokenFile);
  if (!allowsNoAuth(flags) && token === undefined && !isLoopback(host)) {
    throw new Error(
      `--host ${quoted(host)} would open the repository to the network with no token. Set MAJORDOMUS_API_TOKEN or --token-file, or pass --no-auth.`,
    );
  }
  // By default V8 lets the heap grow to several times what is alive, which suits no service that runs ten to a machine.
  setFlagsFromString('--heap-growing-percent=25');
  const repo = flags.repo ?? (flags.repos === undefined ? ['.'] : []);
  const submodules = isSwitchedOn('SUBMODULES') || flags.submodules;
  const watch = isSwitchedOn('WATCH') || flags.watch;
  const repositories = new Repositories(new Runtime({ git: new Git(false, new Launcher()) }), {
    ...flags,
    repo,
    submodules,
    watch,
    cacheDirectory: flags.cacheDir,
  });
  const { first } = repositories;
  // With several, one that is broken costs only itself.
  const isAlone = repo.length === 1 && flags.repos === undefined;
  if (isAlone) first?.workspace.locate();
  // The workers index while this thread loads the server.
  const indexed = first?.start();
  indexed?.catch(() => undefined);
  const logging = createLogger(flags.logLevel);
  repositories.on('notice', async (message) => (await logging).warn(message));
  const [log, { buildApp }] = await Promise.all([logging, import('../service/http/app.js')]);
  if (log.isLevelEnabled('info')) showProgress(repositories);
  const app = await buildApp(repositories, { host, token }, log);
  const url = await listen(app, flags);
  const shutdown = stopOnSignal(app, repositories);
  if (!isAlone) logRefreshes(repositories, log, shutdown);
  try {
    const snapshot = await indexed;
    if (!snapshot) return log.warn('there is no repository to serve yet');
    if (isAlone) logRefreshes(repositories, log, shutdown);
    log.info(
      { root: snapshot.root, objects: snapshot.objects.length, state: snapshot.state },
      `ready; the page is at ${url}/ui and Swagger UI is at ${url}/swagger`,
    );
    if (snapshot.state === 'degraded') log.warn(`some files could not be read; ${url}/api/v1/repository lists them`);
    await first?.saveCache();
  } catch (error) {
    if (shutdown.isStopping) return;
    if (isAlone) throw error;
    log.error(`the first repository is not ready: ${messageOf(error)}`);
  }
}
