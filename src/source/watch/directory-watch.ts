import { type Dirent, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pacer } from '../../common/base/pacer.js';
import { ancestorsOf, directoryOf, prefixOf } from '../../common/base/paths.js';
import { codeOf, messageOf } from '../../common/base/refusal.js';
import { statsAt } from '../stamps.js';
import { listen, overflowCount, type WatchFunction } from './notices.js';

/** Whom a watch reports to. */
export interface WatchHost {
  open: WatchFunction;
  /** Something may have changed. */
  wake(): void;
  /** Why a look costs more than it should. */
  tell(cause: string): void;
}

/** The system refuses a watch that is needed. */
export class CannotWatch extends Error {
  constructor(cause: unknown) {
    super(
      ['ENOSPC', 'EMFILE'].includes(codeOf(cause) ?? '')
        ? 'The system has no more watches; raise fs.inotify.max_user_watches or max_user_instances.'
        : `A directory cannot be watched (${codeOf(cause) ?? messageOf(cause)}).`,
    );
  }
}

/** Whether to watch a directory. `isInRepository`: the one that holds it has a `.git`. */
export type Wants = (directory: string, isInRepository: boolean) => boolean;

interface Watched {
  stop(): void;
  children: Set<string>;
  /** The outermost directory at or over it that has a `.git` of its own. Git judges such a one as a whole. */
  repository?: string;
}

/** Past so many, it is cheaper to look at everything. */
const MAX_TOUCHED = 2000;
/** What a name that is not UTF-8 decodes to. */
const UNDECODED = '\ufffd';

/** The directories under one base, each with a watch, and the paths in them that were touched. `.` stands for all. */
export class DirectoryWatch {
  private readonly watched = new Map<string, Watched>();
  private touched = new Set(['.']);
  private overflows = overflowCount();
  private identity?: string;

  constructor(
    private readonly base: string,
    private readonly host: WatchHost,
    private readonly matters: (path: string) => boolean = () => true,
  ) {}

  get isTouched(): boolean {
    return this.touched.size > 0 || this.overflows !== overflowCount();
  }

  has(directory: string): boolean {
    return this.watched.has(directory);
  }

  /** The outermost paths at or under which something may have changed since the last call. They are to be `cover`ed. */
  take(): string[] {
    const stats = statsAt(this.base);
    const identity = `${stats?.dev} ${stats?.ino} ${stats?.birthtimeMs}`;
    const hasOverflown = this.overflows !== overflowCount();
    if (hasOverflown || identity !== this.identity) {
      if (hasOverflown) this.host.tell('More events came at once than the system is sure to keep.');
      else if (this.has('.')) this.host.tell('A watched tree was replaced.');
      this.forget();
    }
    const { touched } = this;
    [this.touched, this.identity, this.overflows] = [new Set(), identity, overflowCount()];
    if (touched.has('.')) return ['.'];
    return [...touched].filter((path) => !ancestorsOf(path).some((above) => touched.has(above)));
  }

  /** Watches those of `paths` that are directories with no watch, and all under them. Gives those, which may have changed unheard. */
  async cover(paths: readonly string[], wants: Wants): Promise<string[]> {
    const isDirectory = (path: string): boolean => statsAt(join(this.base, path))?.isDirectory() === true;
    const added = paths.filter((path) => !this.has(path) && (path === '.' || wants(path, false)) && isDirectory(path));
    const [left, pace] = [[...added], pacer()];
    for (let directory = left.pop(); directory !== undefined; directory = left.pop()) {
      const entries = this.add(directory);
      const isInRepository = entries.some(({ name }) => name === '.git');
      for (const entry of entries) {
        const path = prefixOf(directory) + entry.name;
        if (entry.isDirectory() && wants(path, isInRepository)) left.push(path);
      }
      await pace();
    }
    return added;
  }

  /** Has the next `take` give a path. */
  mark(path: string): void {
    this.touched.add(path);
    if (this.touched.size > MAX_TOUCHED) this.forget();
  }

  /** Ends the watches at and under a directory. */
  drop(directory: string): void {
    const watched = this.watched.get(directory);
    if (!watched) return;
    for (const child of watched.children) this.drop(child);
    watched.stop();
    this.watched.delete(directory);
    this.watched.get(directoryOf(directory))?.children.delete(directory);
  }

  /** Ends all watches. The next `take` says that anything may have changed. */
  forget(): void {
    this.drop('.');
    this.touched = new Set(['.']);
  }

  /** The watch comes before the listing, so that no entry falls between them. */
  private add(directory: string): Dirent[] {
    const parent = this.watched.get(directoryOf(directory));
    // Its parent was touched meanwhile, and will be covered anew.
    if (this.has(directory) || (!parent && directory !== '.')) return [];
    const absolute = join(this.base, directory);
    try {
      if (directory.includes(UNDECODED)) throw new Error('its name is not UTF-8');
      const stop = listen(this.host.open, absolute, (name) => this.hear(directory, name));
      const watched: Watched = { stop, children: new Set() };
      this.watched.set(directory, watched);
      parent?.children.add(directory);
      const entries = readdirSync(absolute, { withFileTypes: true });
      const isRepository = directory !== '.' && entries.some(({ name }) => name === '.git');
      watched.repository = parent?.repository ?? (isRepository ? directory : undefined);
      return entries;
    } catch (error) {
      if (['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')) return [];
      throw new CannotWatch(error);
    }
  }

  private hear(directory: string, name: string | null): void {
    // libuv gives an event of the directory itself under its own name. Any but the base is also heard of from its parent.
    const isOfWhole =
      !name || name === '.git' || name.includes(UNDECODED) || (directory === '.' && name === basename(this.base));
    const path = this.watched.get(directory)?.repository ?? (isOfWhole ? directory : prefixOf(directory) + name);
    if (path !== '.' && !this.matters(path)) return;
    // A watch follows a directory that is moved, and ends with one that is removed.
    this.drop(path);
    this.mark(path);
    this.host.wake();
  }
}
