import { EventEmitter } from 'node:events';
import { coalesce } from '../../common/base/coalesce.js';
import { remember } from '../../common/base/collections.js';
import type { Git } from '../git.js';
import type { Location } from '../location.js';
import { CannotWatch, DirectoryWatch, type WatchHost } from './directory-watch.js';
import { GitSettings } from './git-settings.js';
import { hearAll, type WatchFunction, watchOnDisk } from './notices.js';
import { type GitData, type Sighting, WatchedTree } from './watched-tree.js';

export interface WatchOptions {
  open?: WatchFunction;
  /** A tree that is in use is swept once it has not been for so long. */
  sweepAfterMs?: number;
}

/** A repository's watches, once they have heard all that happened before some call. */
export interface Moment {
  /** The same object for as long as the refs, the worktrees and their indexes stay as they are. */
  gitData: object;
  /** Nothing means "I do not know": the caller then looks for itself. */
  look(location: Location): Promise<Sighting | undefined>;
}

const SWEEP_AFTER_MS = 60_000;
/** A sweep is followed by a pause of so many times its length, so that many trees cost no more than few. */
const SWEEP_PAUSE = 400;
const ANSWER_FIRST_MS = 50;
/** A tree that nobody has asked about for so long gives its watches back. */
const UNUSED_MS = 600_000;

/** The directories of git's data that say where the refs and the worktrees are. */
const GIT_DATA =
  /^(?:refs(?:\/.+)?|worktrees(?:\/[^/]+)?|(?:worktrees\/[^/]+\/)?(?:reftable|rebase-merge|rebase-apply))$/;

/** Learns from the system what changed in a repository's work trees and in git's data. It writes nothing, and polls nothing. */
export class Watcher extends EventEmitter<{ wake: []; notice: [message: string] }> {
  private readonly trees = new Map<string, WatchedTree>();
  private readonly settings: GitSettings;
  private readonly told = new Set<string>();
  private readonly host: WatchHost & { gitData(): GitData };
  private data?: { directory: string; watch: DirectoryWatch };
  private gitData: GitData = { settings: '' };
  private gitDataReadAt = 0;
  private isOff = false;
  private nextSweepAt = 0;

  constructor(
    private readonly git: Git,
    private readonly locate: () => Location,
    private readonly options: WatchOptions = {},
  ) {
    super();
    this.settings = new GitSettings(git);
    this.host = {
      open: options.open ?? watchOnDisk,
      wake: () => this.emit('wake'),
      tell: (cause) => this.tell(cause),
      gitData: () => this.gitData,
    };
  }

  /** Whether a change in any tree that is in use would cause a `wake`. */
  get hearsAll(): boolean {
    return !this.isOff && ![...this.trees.values()].some(({ hasGivenUp }) => hasGivenUp);
  }

  /** Nothing when the repository cannot be watched. */
  readonly now = coalesce(async (): Promise<Moment | undefined> => {
    if (process.platform !== 'linux') this.giveUp('Only Linux says when all events have arrived.');
    if (this.isOff) return undefined;
    try {
      await hearAll();
      await this.readGitData(this.locate());
    } catch (error) {
      this.data?.watch.forget();
      // Whatever else is wrong, the caller's own look will meet it and say so.
      if (error instanceof CannotWatch) this.giveUp(error.message);
      return undefined;
    }
    this.planSweep();
    return { gitData: this.gitData, look: (location) => this.look(location) };
  });

  close(): void {
    this.isOff = true;
    this.data?.watch.forget();
    for (const tree of this.trees.values()) tree.forget();
    this.trees.clear();
  }

  private async readGitData(served: Location): Promise<void> {
    const directory = served.commonDirectory;
    if (this.data?.directory !== directory) {
      this.data?.watch.forget();
      this.data = { directory, watch: new DirectoryWatch(directory, this.host, (path) => !path.endsWith('.lock')) };
    }
    const { watch } = this.data;
    const touched = watch.take();
    await watch.cover(touched, (path) => GIT_DATA.test(path));
    await this.settings.read(served);
    const { text, excludesFile } = this.settings;
    const isOld = performance.now() - this.gitDataReadAt > (this.options.sweepAfterMs ?? SWEEP_AFTER_MS);
    if (touched.length === 0 && text === this.gitData.settings && !isOld) return;
    [this.gitData, this.gitDataReadAt] = [{ settings: text, excludesFile }, performance.now()];
  }

  private async look(location: Location): Promise<Sighting | undefined> {
    const { root, gitDirectory, commit } = location;
    if (commit || this.isOff || !this.data || !gitDirectory.startsWith(this.data.directory)) return undefined;
    const tree = remember(this.trees, `${root}\0${gitDirectory}`, () => new WatchedTree(this.git, location, this.host));
    tree.askedAt = performance.now();
    return tree.look();
  }

  /** Behind an answer, sweeps the tree that has waited longest. */
  private planSweep(): void {
    const now = performance.now();
    if (now < this.nextSweepAt) return;
    for (const [key, tree] of this.trees) if (now - tree.askedAt > UNUSED_MS && this.trees.delete(key)) tree.forget();
    const { sweepAfterMs = SWEEP_AFTER_MS } = this.options;
    const [oldest] = [...this.trees.values()]
      .filter(({ hasGivenUp, sweptAt }) => !hasGivenUp && sweptAt > 0 && now - sweptAt > sweepAfterMs)
      .sort((a, b) => a.sweptAt - b.sweptAt);
    if (!oldest) return;
    this.nextSweepAt = Number.POSITIVE_INFINITY;
    setTimeout(async () => {
      const started = performance.now();
      if (!this.isOff) await oldest.sweep().catch(() => undefined);
      oldest.sweptAt = performance.now();
      this.nextSweepAt = started + Math.min(10 * sweepAfterMs, SWEEP_PAUSE * (oldest.sweptAt - started));
    }, ANSWER_FIRST_MS).unref();
  }

  private giveUp(cause: string): void {
    this.close();
    this.tell(cause);
  }

  private tell(cause: string): void {
    if (!this.told.has(cause)) this.emit('notice', `${cause} Every file is looked at instead, as without --watch.`);
    this.told.add(cause);
  }
}
