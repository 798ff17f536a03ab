import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { platform } from '../../common/base/platform.js';
import { codeOf, messageOf, quoted } from '../../common/base/refusal.js';
import { parseJson } from '../../common/formats/values.js';
import type { ErrorBody } from '../../common/schema/diagnostic.js';
import type { Worktrees } from '../../common/schema/repository.js';
import type { Git } from '../../source/git.js';
import { type Location, rootPrefixOf } from '../../source/location.js';
import { resolveRealPath } from '../../source/stamps.js';
import { readPosition } from '../episode-writer.js';
import { type Backend, type OperationId, ROUTES } from './backend.js';

/** A service that has just started is given this long to finish its first index. */
const PATIENCE_MS = 15_000;
const RETRY_MS = 250;

export function readToken(file: string | undefined): string | undefined {
  if (file === undefined) return process.env.MAJORDOMUS_API_TOKEN?.trim() || undefined;
  let token: string;
  try {
    token = readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw new Error(
      `The token file ${quoted(file)} cannot be read (${codeOf(error)}). Point --token-file at a readable file.`,
    );
  }
  if (!/^[ -~]+$/.test(token))
    throw new Error(`The token file ${quoted(file)} must hold one line of ASCII text. Write the token into it.`);
  return token;
}

/** A list goes as JSON, which the service reads back as it was. */
function formatQuery(input: object): string {
  const fields = Object.entries(input)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]): [string, string] => [name, Array.isArray(value) ? JSON.stringify(value) : String(value)]);
  return fields.length > 0 ? `?${new URLSearchParams(fields)}` : '';
}

/** A running service. It is asked through `node:http`, since `fetch` takes longer to load than an answer to come. */
export class Service implements Backend {
  private readonly base: string;

  constructor(
    readonly url: string,
    private readonly token: string | undefined,
    private readonly timeoutMs = 300_000,
  ) {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url))
      throw new Error(`--url ${quoted(url)} is no HTTP address. Give one such as http://127.0.0.1:8741.`);
    this.base = `${url.replace(/\/+$/, '').replace(/\/api\/v1$/, '')}/api/v1`;
  }

  async ask<Output>(id: OperationId, input: object): Promise<Output> {
    const { method, path } = ROUTES[id];
    const [target, body] = method === 'POST' ? [path, JSON.stringify(input)] : [path + formatQuery(input)];
    for (const deadline = Date.now() + Math.min(PATIENCE_MS, this.timeoutMs); ; ) {
      const { status, answer } = await this.send(target, body).catch((error) => {
        const cause = codeOf(error) === 'ABORT_ERR' ? `not in ${this.timeoutMs / 1000} s` : codeOf(error);
        throw new Error(
          `No service answers at ${this.url} (${cause ?? messageOf(error)}). Start \`majordomus-api serve\`, or leave out --url.`,
        );
      });
      if (status === 200 && answer) return answer as Output;
      const { message, transient } = (answer as Partial<ErrorBody> | undefined)?.error ?? {};
      if (!transient || Date.now() > deadline)
        throw new Error(
          message ?? `${this.url} answered with status ${status}, and not as majordomus-api does. Check --url.`,
        );
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  private async send(path: string, body: string | undefined): Promise<{ status?: number; answer: unknown }> {
    const { request } = this.base.startsWith('https') ? await import('node:https') : await import('node:http');
    const headers = {
      'cache-control': 'no-cache',
      ...(body && { 'content-type': 'application/json' }),
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    const options = { method: body ? 'POST' : 'GET', headers, signal: AbortSignal.timeout(this.timeoutMs) };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(this.base + path, options, resolve)
        .on('error', reject)
        .end(body);
    });
    return { status: response.statusCode, answer: parseJson(Buffer.concat(await response.toArray()).toString()) };
  }
}

/** The path by which a service knows the worktree at `location`, or why it cannot answer for that. */
export async function findWorktree(
  service: Service,
  git: Git,
  location: Location,
): Promise<{ path: string } | { mismatch: string }> {
  const [{ worktrees, project = '' }, { head }] = await Promise.all([
    service.ask<Worktrees>('repository.worktrees', {}),
    readPosition(git, location),
  ]);
  const atOurPath = worktrees.find(({ path, host_path = path }) => {
    const real = resolveRealPath(host_path);
    return real !== undefined && platform.isSamePath(real, location.top);
  });
  // A copy that lives elsewhere can stand in for ours. Another checkout on this machine cannot.
  const row =
    atOurPath ?? worktrees.find(({ served, path, host_path = path }) => served && head && !existsSync(host_path));
  if (!row) return { mismatch: `it has no worktree at ${location.top}` };
  if (project !== rootPrefixOf(location)) return { mismatch: `it serves ${project || 'the top'} of this repository` };
  if (!row.reachable) return { mismatch: `it cannot see the files of ${location.top}` };
  return row.head === head ? { path: row.path } : { mismatch: `its checkout ${row.path} is at another commit` };
}
