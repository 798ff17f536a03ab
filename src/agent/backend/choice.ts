import { messageOf } from '../../common/base/refusal.js';
import { hasCache } from '../../snapshot/store/cache-paths.js';
import type { Git } from '../../source/git.js';
import { locate } from '../../source/location.js';
import { readStatus } from '../../source/status.js';
import { findCheckout } from '../session-directory.js';
import { type Backend, type OperationId, ROUTES, type Route } from './backend.js';
import type { OwnIndex } from './own-index.js';
import { findWorktree, readToken, Service } from './service.js';

export interface BackendOptions {
  url?: string;
  tokenFile?: string;
  /** Absent when nothing is to be kept on disk. */
  cacheDirectory?: string;
  /** An agent is waiting: a service that fails is passed over, and a large first index is left to the background. */
  hasDeadline?: boolean;
  /** Hears that the service works, but not on our tree. */
  onMismatch?(message: string): void;
  onOwnIndex?(index: OwnIndex): void;
}

/** A service that has not answered by then leaves us the time to index by ourselves. */
const SERVICE_TIMEOUT_MS = 8000;
const WARM_UP_PATIENCE_MS = 10_000;

export class StillIndexing extends Error {
  readonly code = 'still_indexing';

  constructor() {
    super('The first index of this repository is being built in the background. Context comes once it stands.');
  }
}

interface Connection {
  service: Service;
  /** Its name for our tree. Absent for a caller in no checkout, who gets the served one. */
  worktree?: string;
}

/** Answers for the worktree of a directory: from the service if it has that tree, and else from an index of our own. */
export class BackendChoice implements Backend {
  /** Why a failing service was passed over. */
  serviceFailure?: string;
  own?: OwnIndex;
  private connection?: Promise<Connection | undefined>;

  constructor(
    private readonly git: Git,
    private readonly directory: string,
    readonly options: BackendOptions,
  ) {}

  /** Whether an index of our own would come from the cache. */
  private get isWarm(): boolean {
    const { cacheDirectory } = this.options;
    return cacheDirectory !== undefined && hasCache(cacheDirectory, locate(this.directory));
  }

  async isServed(): Promise<boolean> {
    return (await this.fromService(async () => true)) ?? false;
  }

  async ask<Output>(id: OperationId, input: object): Promise<Output> {
    return (await this.answer<Output>(id, input)).output;
  }

  /** As `ask`, with the path by which the answer names our worktree when a service gave it. */
  async answer<Output>(id: OperationId, input: object): Promise<{ output: Output; worktree?: string }> {
    const { needsIndex, isRepositoryWide }: Route = ROUTES[id];
    const isNamed =
      ('worktree' in input && input.worktree !== undefined) || ('ref' in input && input.ref !== undefined);
    const served = await this.fromService(async ({ service, worktree }) => {
      const output = await service.ask<Output>(id, isNamed || isRepositoryWide ? input : { ...input, worktree });
      return { output, worktree };
    }, isNamed);
    if (served) return served;
    if (needsIndex) await this.awaitFirstCache();
    // Git works while the code and the cache are loaded. The index reports a failure.
    const location = needsIndex && !isNamed ? findCheckout(this.directory) : undefined;
    if (location) readStatus(this.git, location).catch(() => undefined);
    const own = await this.openOwn();
    if (needsIndex && !isNamed) await own.start();
    return { output: await own.ask<Output>(id, input) };
  }

  async close(): Promise<void> {
    await this.own?.close();
  }

  /** Nothing when there is no service for this tree. A caller who names a worktree gets what it asks for. */
  private async fromService<Output>(
    use: (connection: Connection) => Promise<Output>,
    isNamed = false,
  ): Promise<Output | undefined> {
    try {
      this.connection ??= this.connect(isNamed);
      const connection = await this.connection;
      return connection && (await use(connection));
    } catch (error) {
      if (!this.options.hasDeadline) throw error;
      this.connection = Promise.resolve(undefined);
      this.serviceFailure = `${messageOf(error)} Until then the hook indexes by itself.`;
      return undefined;
    }
  }

  private async connect(isNamed: boolean): Promise<Connection | undefined> {
    const { url, tokenFile, hasDeadline, onMismatch } = this.options;
    if (url === undefined) return undefined;
    const service = new Service(url, readToken(tokenFile), hasDeadline ? SERVICE_TIMEOUT_MS : undefined);
    const location = isNamed ? undefined : findCheckout(this.directory);
    if (!location) return { service };
    const found = await findWorktree(service, this.git, location);
    if ('path' in found) return { service, worktree: found.path };
    onMismatch?.(`The service at ${url} was not used: ${found.mismatch}. The answer is from ${location.root} itself.`);
    return undefined;
  }

  private async awaitFirstCache(): Promise<void> {
    const { cacheDirectory, hasDeadline } = this.options;
    if (!hasDeadline || cacheDirectory === undefined || this.isWarm) return;
    const [{ awaitWarmUp, isLarge }, location] = [await import('./warm-up.js'), locate(this.directory)];
    if (isLarge(location) && !(await awaitWarmUp(cacheDirectory, location, WARM_UP_PATIENCE_MS)))
      throw new StillIndexing();
  }

  private async openOwn(): Promise<OwnIndex> {
    const { OwnIndex } = await import('./own-index.js');
    if (this.own) return this.own;
    this.own = new OwnIndex(this.directory, this.options.cacheDirectory, false, this.git);
    this.options.onOwnIndex?.(this.own);
    return this.own;
  }
}
