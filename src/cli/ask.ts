import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, quoted } from '../base/refusal.js';
import type { ErrorBody } from '../schema/diagnostic.js';

/** One of the two operations that the command line offers. */
export interface Question {
  path: '/devcontext' | '/devcontext/render';
  input: Record<string, unknown>;
}

/** A service that has just started is given this long to finish its first index. */
const PATIENCE_MS = 15_000;

export async function askService(url: string, token: string | undefined, { path, input }: Question): Promise<unknown> {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new Error(`--url ${quoted(url)} is no HTTP address. Give one such as http://127.0.0.1:8741.`);
  const endpoint = `${url.replace(/\/+$/, '').replace(/\/api\/v1$/, '')}/api/v1${path}`;
  const headers = {
    'content-type': 'application/json',
    'cache-control': 'no-cache',
    ...(token && { authorization: `Bearer ${token}` }),
  };
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(250)) {
    const response = await fetch(endpoint, { method: 'POST', headers, body: JSON.stringify(input) }).catch(
      (error: Error) => {
        throw new Error(
          `No service answers at ${url} (${codeOf(error.cause) ?? messageOf(error.cause)}). Start \`majordomus-api serve\`, or leave out --url.`,
        );
      },
    );
    const body: unknown = await response.json().catch(() => undefined);
    if (response.ok && body) return body;
    const { message, transient } = (body as Partial<ErrorBody> | undefined)?.error ?? {};
    if (transient && Date.now() < deadline) continue;
    throw new Error(
      message ?? `${url} answered with status ${response.status}, and not as majordomus-api does. Check --url.`,
    );
  }
}

export async function askInProcess(repo: string, { path, input }: Question): Promise<unknown> {
  const [{ Runtime }, { Repository }, { OPERATIONS }, { showProgress }] = await Promise.all([
    import('../operations/runtime.js'),
    import('../operations/repository-state.js'),
    import('../operations/table.js'),
    import('./logging.js'),
  ]);
  const runtime = new Runtime();
  const repository = new Repository(runtime, { repo, maxStalenessMs: Number.POSITIVE_INFINITY, maxWorktrees: 2 });
  try {
    showProgress(repository);
    if (input.worktree === undefined) await repository.start();
    const answer = await OPERATIONS.find((operation) => operation.path === path)?.handle(input, {
      repository,
      noCache: false,
    });
    return answer?.parse();
  } finally {
    await runtime.close();
  }
}
