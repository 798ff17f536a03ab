import { EventEmitter } from 'node:events';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import { type IndexedTree, Indexer } from '../../snapshot/indexer/indexer.js';
import { IndexCache } from '../../snapshot/store/cache.js';
import type { Location } from '../../source/location.js';
import { withBareHead } from '../../source/refs.js';
import { Watcher, type WatchOptions } from '../../source/watch/watcher.js';
import { Workspace, type WorkspaceOptions } from '../../source/workspace.js';
import { Work } from '../../work/fleet/work.js';
import { Lifecycle } from '../../work/lifecycle/lifecycle.js';
import type { Runtime } from './runtime.js';

interface RefreshReport {
  root: string;
  seconds: number;
  filesRead: number;
  /** Absent when it failed. */
  snapshot?: Snapshot;
  error?: unknown;
}

export interface RepositoryOptions extends WorkspaceOptions {
  /** What changes are measured against, for a request that names nothing. */
  base?: string;
  /** Patterns for the branches that are parties, for a request that names none. */
  refs?: readonly string[];
  /** Where the index is kept between runs. Without it nothing is written. */
  cacheDirectory?: string;
  /** Learn from the system which files changed. */
  watch?: boolean | WatchOptions;
  /** Nobody calls `start`: the first request that needs the index builds it, and all wait for that. */
  isLazy?: boolean;
}

export interface RepositoryEvents {
  progress: [filesRead: number, filesToRead: number];
  refresh: [RefreshReport];
  /** The watcher cannot do its job. Each cause is told once. */
  notice: [message: string];
}

const CHEAP_TO_READ_AGAIN = 64;
const LARGE_JOB = 200;

/** One repository: its worktrees, their snapshots, their changes and their local state. */
export class Repository extends EventEmitter<RepositoryEvents> {
  readonly workspace: Workspace<IndexedTree>;
  readonly work: Work;
  readonly lifecycle: Lifecycle;
  readonly watcher?: Watcher;
  private readonly indexer: Indexer;
  private readonly cache?: IndexCache;
  private filesReadSinceSave = 0;
  private firstUse?: Promise<unknown>;

  constructor(
    readonly runtime: Runtime,
    private readonly options: RepositoryOptions,
  ) {
    super();
    const { git, pool, blobs } = runtime;
    const locate = (): Location => this.workspace.locate();
    if (options.watch) this.watcher = new Watcher(git, locate, options.watch === true ? {} : options.watch);
    const { watcher } = this;
    watcher?.on('notice', (message) => this.emit('notice', `${options.repo}: ${message}`));
    this.indexer = new Indexer(git, pool, blobs, (read, total) => this.emit('progress', read, total), watcher);
    if (options.cacheDirectory) this.cache = new IndexCache(options.cacheDirectory, this.indexer, blobs.read);
    this.workspace = new Workspace(options, git, (location, before) => this.build(location, before));
    this.work = new Work(git, { locate, base: options.base, refs: options.refs, watcher });
    this.lifecycle = new Lifecycle(git, this.workspace, options.hostRoot, this.work);
  }

  /** Builds the first index. Until it stands, whatever needs it is refused. */
  async start(): Promise<Snapshot> {
    return (await this.workspace.served.refresh().done).snapshot;
  }

  /** Whether an index was ever begun. */
  get isInUse(): boolean {
    return !this.options.isLazy || this.firstUse !== undefined;
  }

  /** Waits for a lazy repository's first index. It never fails: the request that follows meets the failure itself. */
  async use(): Promise<void> {
    if (!this.options.isLazy) return;
    this.firstUse ??= this.workspace.served.current().then(
      () => void this.saveCache(),
      () => undefined,
    );
    await this.firstUse;
  }

  /** Leaves the served tree's index for the next start. It never fails. */
  async saveCache(): Promise<void> {
    const tree = this.workspace.served.latest;
    const hasNewStamps = this.filesReadSinceSave > CHEAP_TO_READ_AGAIN;
    this.filesReadSinceSave = 0;
    if (tree) await this.cache?.save(tree, hasNewStamps);
  }

  private async build(location: Location, before: IndexedTree | undefined): ReturnType<Indexer['build']> {
    const started = performance.now();
    const report = (outcome: Omit<RefreshReport, 'root' | 'seconds'>): boolean =>
      this.emit('refresh', { root: location.root, seconds: (performance.now() - started) / 1000, ...outcome });
    try {
      const served = location.commit && (await this.workspace.served.current(true));
      const start = before ?? served ?? (await this.cache?.load(location));
      const result = await this.indexer.build(await withBareHead(this.runtime.git, location), start, served);
      this.filesReadSinceSave += result.filesRead;
      if (before && before.snapshot !== result.built.snapshot) this.runtime.forgetAnswers();
      if (result.filesRead > LARGE_JOB) this.runtime.pool.endIfIdle();
      report({ filesRead: result.filesRead, snapshot: result.built.snapshot });
      return result;
    } catch (error) {
      report({ filesRead: 0, error });
      throw error;
    }
  }
}
