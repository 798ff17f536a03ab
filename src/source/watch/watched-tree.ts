import { join, normalize } from 'node:path';
import { coalesce } from '../../common/base/coalesce.js';
import { ancestorsOf, directoryOf, nameOf, overlaps, STATE_DIRECTORY } from '../../common/base/paths.js';
import { platform } from '../../common/base/platform.js';
import type { Git } from '../git.js';
import { headSignature, type Location, readSmallFile } from '../location.js';
import { statsAt } from '../stamps.js';
import { askForRecords, parseStatus, pathOfRecord, type Status } from '../status.js';
import { CannotWatch, DirectoryWatch, type WatchHost } from './directory-watch.js';
import { IndexFile } from './index-file.js';
import { hearAll } from './notices.js';
import { patchRecords } from './status-patch.js';

/** A work tree as its watches know it. It stays the same object while nothing in the tree changes. */
export interface Sighting {
  status: Status;
  /** The paths from the top at or under which files changed after this sighting. Nothing when that is not known. */
  changesUntil(later: Sighting): string[] | undefined;
  /** Whether a change of the file at an absolute path would be heard. */
  covers(path: string): boolean;
}

/** Git's own data at one moment. It stays the same object while none of that changes. */
export interface GitData {
  settings: string;
  excludesFile?: string;
}

/** The journal starts anew past so many paths. */
const MAX_JOURNAL = 10_000;
const RULE_FILES = ['.gitignore', '.gitattributes'];

/** The directories that git does not enter: the ignored ones, or the repositories within. */
const closedDirectories = (records: readonly string[], kind: '!' | '?'): Set<string> =>
  new Set(records.flatMap((one) => (one[0] === kind && one.endsWith('/') ? pathOfRecord(one).slice(0, -1) : [])));

/** Keeps one work tree's `git status` and a journal of its changed paths, from events. It works only when it is asked. */
export class WatchedTree {
  /** From then on the tree is swept, as if there were no watcher. */
  hasGivenUp = false;
  askedAt = 0;
  /** When git last looked at all of it. */
  sweptAt = 0;
  private readonly files: DirectoryWatch;
  /** Git ignores the episodes' files. They are read at each look, so this only wakes whoever waits. */
  private readonly episodes: DirectoryWatch;
  private records: readonly string[] = [];
  private known?: { gitData: GitData; signature: string; sighting: Sighting };
  private journal: string[] = [];
  private readonly places = new WeakMap<Sighting, { journal: string[]; length: number }>();
  private isSweepDue = false;

  constructor(
    private readonly git: Git,
    private readonly location: Location,
    private readonly host: WatchHost & { gitData(): GitData },
  ) {
    this.files = new DirectoryWatch(location.top, host);
    this.episodes = new DirectoryWatch(location.root, host, (path) => overlaps(path, STATE_DIRECTORY));
  }

  /** It reflects every event that was heard before the call. */
  readonly look = coalesce(async (): Promise<Sighting | undefined> => {
    if (this.hasGivenUp) return undefined;
    try {
      // The second look is at the directories that had no watch during the first.
      if ((await this.update()) && (await this.update())) this.host.wake();
      if (this.episodes.isTouched || !this.episodes.has('.'))
        await this.episodes.cover(this.episodes.take(), (path) => overlaps(path, `${STATE_DIRECTORY}/sessions-open`));
      return this.known?.sighting;
    } catch (error) {
      this.forget();
      if (!(error instanceof CannotWatch)) throw error;
      this.hasGivenUp = true;
      this.host.tell(error.message);
      return undefined;
    }
  });

  /** Looks at everything, to find what no event told of. */
  sweep(): Promise<unknown> {
    this.isSweepDue = true;
    return this.look();
  }

  forget(): void {
    this.files.forget();
    this.episodes.forget();
    this.known = undefined;
  }

  private signatureAt({ settings }: GitData): string {
    const { location } = this;
    return `${headSignature(location)}\0${readSmallFile(join(location.gitDirectory, 'config.worktree'))}\0${settings}`;
  }

  /** Whether it began to watch a directory. */
  private async update(): Promise<boolean> {
    const { git, location, known, records: before, isSweepDue } = this;
    const gitData = this.host.gitData();
    const signature = known?.gitData === gitData ? known.signature : this.signatureAt(gitData);
    const touched = this.files.take();
    const isStill = signature === known?.signature && touched.length === 0;
    if (isStill && !isSweepDue) {
      known.gitData = gitData;
      return false;
    }
    this.isSweepDue = false;
    const isRule = (path: string): boolean =>
      RULE_FILES.includes(nameOf(path)) || overlaps(path, normalize(gitData.excludesFile ?? '.git'));
    const isWhole = isSweepDue || signature !== known?.signature || touched.some(isRule);
    const records = await (isWhole ? askForRecords(git, location) : patchRecords(git, location, before, touched));
    if (isStill && `${records}` !== `${before}`) await this.checkHearing(signature, gitData);
    if (isSweepDue || touched[0] === '.') this.sweptAt = performance.now();
    if (isSweepDue || touched[0] === '.' || this.journal.length > MAX_JOURNAL) this.journal = [];
    else this.journal.push(...touched);
    this.records = records;
    this.known = { gitData, signature, sighting: this.sight(await parseStatus(git, location, records)) };
    return this.moveWatches(touched, before);
  }

  /** A sweep found a change. Unless that was made just now, the file system tells of none. */
  private async checkHearing(signature: string, gitData: GitData): Promise<void> {
    await hearAll();
    if (!this.files.isTouched && this.signatureAt(gitData) === signature)
      throw new CannotWatch('its files changed with no event, as on a network mount');
  }

  private async moveWatches(touched: readonly string[], before: readonly string[]): Promise<boolean> {
    const [ignored, nested] = [closedDirectories(this.records, '!'), closedDirectories(this.records, '?')];
    for (const directory of ignored) this.files.drop(directory);
    const opened = [...closedDirectories(before, '!')].filter((directory) => !ignored.has(directory));
    const reopened = [...closedDirectories(before, '?')].filter((directory) => !nested.has(directory));
    for (const directory of reopened) this.files.drop(directory);
    const index = new IndexFile(this.location);
    const isForeign = (directory: string): boolean =>
      nested.has(directory) || index.plainEntry(directory)?.mode === '160000';
    const added = await this.files.cover([...touched, ...opened, ...reopened], (directory, isInRepository) => {
      const above = directoryOf(directory);
      // What lies directly in a `.git` decides whether git takes its directory for a repository.
      if (nameOf(directory) === '.git') return above !== '.';
      return (
        !ignored.has(directory) && nameOf(above) !== '.git' && !(isInRepository && above !== '.' && isForeign(above))
      );
    });
    for (const directory of added) this.files.mark(directory);
    return added.length > 0;
  }

  private sight(status: Status): Sighting {
    const { journal } = this;
    const { length } = journal;
    const sighting: Sighting = {
      status,
      changesUntil: (later) => {
        const end = this.places.get(later);
        return end?.journal === journal && end.length >= length ? journal.slice(length, end.length) : undefined;
      },
      covers: (path) => this.covers(path),
    };
    this.places.set(sighting, { journal, length });
    return sighting;
  }

  /** The first step that leaves the watched directories must be to the file itself, or to nothing. */
  private covers(absolute: string): boolean {
    const { top } = this.location;
    const path = platform.pathBelow(top, absolute);
    const step = path && [path, ...ancestorsOf(path)].find((one) => this.files.has(directoryOf(one)));
    return step ? (statsAt(join(top, step))?.isFile() ?? true) : false;
  }
}
