import { fileURLToPath } from 'node:url';
import type { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { type CacheFlags, chooseCacheDirectory } from '../agent/backend/backend.js';
import { OwnIndex } from '../agent/backend/own-index.js';
import { findCheckout, findSessionDirectory, sessionDenials } from '../agent/session-directory.js';
import { platform } from '../common/base/platform.js';
import { messageOf } from '../common/base/refusal.js';
import type { Agent } from '../common/schema/context-request.js';
import { agentServer } from '../service/mcp/agent-server.js';
import { boundedStdio } from '../service/mcp/bounded-stdio.js';
import { isTop, locate, nearest } from '../source/location.js';
import { resolveRealPath } from '../source/stamps.js';
import { tell } from './logging.js';

interface McpFlags extends CacheFlags {
  repo?: string;
  agent?: Agent;
}

const ROOTS_TIMEOUT_MS = 3000;

/** The first of the client's roots that lies in a checkout. */
async function clientRoot({ server }: McpServer): Promise<string | undefined> {
  try {
    if (!server.getClientCapabilities()?.roots) return undefined;
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
    return roots
      .flatMap(({ uri }) => (uri.startsWith('file:') ? fileURLToPath(uri) : []))
      .find((path) => nearest(path, isTop));
  } catch {
    // Newer revisions of the protocol have no such request.
    return undefined;
  }
}

interface Opened {
  index: OwnIndex;
  /** Where the session started. */
  directory: string;
}

async function open(server: McpServer, flags: McpFlags): Promise<Opened> {
  const given = flags.repo ?? (await clientRoot(server)) ?? '.';
  const index = new OwnIndex(locate(given).root, chooseCacheDirectory(flags), true);
  // A tool that needs the index reports why there is none.
  index
    .start()
    .then(() => index.repository.saveCache())
    .catch(() => undefined);
  // A client that names the repository may still start us in the package that it works in.
  const real = resolveRealPath(given) ?? given;
  const cwd = platform.pathBelow(real, process.cwd()) === undefined ? real : process.cwd();
  const directory = findSessionDirectory(flags.agent, cwd);
  return { index, directory: resolveRealPath(directory) ?? cwd };
}

/** Serves a model's tools over standard input and output. Nothing is indexed until the first of them is called. */
export function serveMcp(flags: McpFlags): void {
  let opening: Promise<Opened> | undefined;
  const createServer = (): McpServer => {
    const opened = (): Promise<Opened> => {
      opening ??= open(server, flags).catch((error) => {
        opening = undefined;
        throw error;
      });
      return opening;
    };
    const server: McpServer = agentServer({
      agent: flags.agent,
      directory: async () => (await opened()).directory,
      async denialsAt(root) {
        const location = findCheckout(root);
        return location && sessionDenials(flags.agent, location, (await opened()).directory);
      },
      ask: async (id, input) => (await opened()).index.ask(id, input),
    });
    return server;
  };
  serveStdio(createServer, { transport: boundedStdio(tell), onerror: (error) => tell(messageOf(error)) });
  for (const event of ['end', 'close'])
    process.stdin.once(event, () => process.stdout.write('', () => process.exit(0)));
}
