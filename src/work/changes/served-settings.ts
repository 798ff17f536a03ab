import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { remember } from '../../common/base/collections.js';
import { CommitTree } from '../../source/commit-tree.js';
import type { Git } from '../../source/git.js';
import type { TextSource } from '../../source/layer/configuration.js';
import { type Location, mainCheckoutOf, readSmallFile } from '../../source/location.js';
import type { DenyList } from '../../source/withholding/deny-lists.js';
import { readSuperprojectLists, SETTINGS_FILES } from '../../source/withholding/read-lists.js';

let lastSerial = 0;

/** The lists and settings of the tree that is on disk at a location, or of a bare repository's HEAD. Each is read once. */
export class ServedSettings {
  readonly serial = ++lastSerial;
  private readonly ofTree = new Map<string, string | undefined>();
  /** By absolute path. */
  private readonly texts = new Map<string, string | undefined>();
  private readonly head?: CommitTree;
  private readonly outer: DenyList[];

  constructor(
    git: Git,
    private readonly location: Location,
  ) {
    const { bareHead, commonDirectory } = location;
    this.head = bareHead === undefined ? undefined : new CommitTree(git, location, bareHead);
    // The rule reads these by itself, and a change of theirs must be noticed too.
    this.outer = readSuperprojectLists(location);
    const main = mainCheckoutOf(location);
    const ofMain = main ? SETTINGS_FILES.map(({ file }) => join(main, file)) : [];
    for (const path of [join(commonDirectory, 'info/attributes'), ...ofMain]) this.onDisk(path);
  }

  /** By a path from the top. */
  readonly read: TextSource = (path) =>
    remember(this.ofTree, path, () =>
      this.head ? this.head.setting(path) : this.onDisk(join(this.location.top, path)),
    );

  /** Whether all that was read would be read the same now. */
  isCurrent({ root, bareHead }: Location): boolean {
    const isSameTree = root === this.location.root && bareHead === this.location.bareHead;
    return (
      isSameTree &&
      isDeepStrictEqual(this.outer, readSuperprojectLists(this.location)) &&
      [...this.texts].every(([path, text]) => readSmallFile(path) === text)
    );
  }

  /** As `isCurrent`, for a caller who would hear of a change to the files that are `covered`. */
  checkOfOthers(isCovered: (path: string) => boolean): () => boolean {
    const others = [...this.texts].filter(([path]) => !isCovered(path));
    return () => others.every(([path, text]) => readSmallFile(path) === text);
  }

  private onDisk(path: string): string | undefined {
    return remember(this.texts, path, () => readSmallFile(path));
  }
}
