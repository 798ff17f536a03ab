import { EventEmitter } from 'node:events';
import { quoted, Refusal } from '../../common/base/refusal.js';
import { listFirst } from '../../common/base/text.js';
import {
  findRepositoriesIn,
  findSubmodules,
  isRepository,
  type NamedDirectory,
  parseRepository,
} from './find-repositories.js';
import { Repository, type RepositoryEvents, type RepositoryOptions } from './repository-state.js';
import type { Runtime } from './runtime.js';

interface RepositoriesOptions extends Omit<RepositoryOptions, 'repo' | 'isLazy' | 'superproject'> {
  /** Each is `DIR` or `NAME=DIR`. */
  repo: readonly string[];
  /** A directory of more. */
  repos?: string;
  submodules?: boolean;
}

interface NamedRepository extends NamedDirectory {
  repository: Repository;
}

const MAX_NAMES_SHOWN = 50;

/** The repositories of one service. It passes on the events of all. */
export class Repositories extends EventEmitter<RepositoryEvents> {
  private readonly given: NamedDirectory[];
  /** In the order of their arrival, so that a new one never becomes the default. */
  private readonly served = new Map<string, NamedRepository>();

  /** The caller starts `first`. Every other is indexed on its first use. */
  constructor(
    readonly runtime: Runtime,
    private readonly options: RepositoriesOptions,
  ) {
    super();
    this.given = options.repo.map(parseRepository);
    const twin = this.given.find(({ name }, at) => this.given.findIndex((other) => other.name === name) < at);
    if (twin) throw new Error(`Two repositories are called ${quoted(twin.name)}. Name one with --repo NAME=DIR.`);
    this.update(this.find(), true);
  }

  /** Absent while `repos` holds none. */
  get first(): Repository | undefined {
    return this.served.values().next().value?.repository;
  }

  /** All that are there now. */
  list(): NamedRepository[] {
    try {
      this.update(this.find());
    } catch {
      // While the directory cannot be read, those that are known stay, and each says what fails.
    }
    return [...this.served.values()];
  }

  /** By its name, or the first. */
  get(name?: string): Repository {
    const isMeant = (one: NamedRepository): boolean => name === undefined || one.name === name;
    const known = [...this.served.values()].find(isMeant);
    // A directory that has lost its git data would answer as the tree around it.
    const isThere = known && (this.given.some(({ name }) => name === known.name) || isRepository(known.directory));
    const found = isThere ? known : this.list().find(isMeant);
    if (found) return found.repository;
    if (name === undefined)
      throw new Refusal('unavailable', 'There is no repository yet. Put one in the directory of --repos.');
    const shown = listFirst([...this.served.keys()], MAX_NAMES_SHOWN);
    throw new Refusal('not_found', `There is no repository ${quoted(name)}. Those served are: ${shown || 'none'}.`);
  }

  async saveCaches(): Promise<void> {
    for (const { repository } of this.served.values()) await repository.saveCache();
  }

  private find(): NamedDirectory[] {
    const { repos, submodules } = this.options;
    const found = [...this.given, ...(repos === undefined ? [] : findRepositoriesIn(repos))];
    return submodules ? [...found, ...found.flatMap(findSubmodules)] : found;
  }

  /** Of two with one name, the earlier is served. */
  private update(found: readonly NamedDirectory[], isAtStart = false): void {
    const directories = new Map(found.toReversed().map(({ name, directory }) => [name, directory]));
    for (const { name, directory, repository } of this.served.values())
      if (directories.get(name) !== directory && this.served.delete(name)) repository.watcher?.close();
    for (const place of found) {
      if (this.served.has(place.name)) continue;
      const isFirst = isAtStart && this.served.size === 0;
      const repository = new Repository(this.runtime, {
        ...this.options,
        repo: place.directory,
        superproject: place.superproject,
        hostRoot: isFirst ? this.options.hostRoot : undefined,
        isLazy: !isFirst,
      });
      repository.on('refresh', (report) => this.emit('refresh', report));
      repository.on('notice', (message) => this.emit('notice', message));
      repository.on('progress', (read, total) => this.emit('progress', read, total));
      this.served.set(place.name, { ...place, repository });
    }
  }
}
