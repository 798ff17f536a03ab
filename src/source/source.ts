import type { TreeEntry } from './commit-tree.js';
import type { TextSource } from './layer/configuration.js';
import type { Listing } from './listing.js';
import type { Location } from './location.js';
import type { Status } from './status.js';
import type { Sighting } from './watch/watched-tree.js';

/** A listing, and the stamp that each of its paths had when it was last read. */
export interface Stamped {
  location: Location;
  listing: Listing;
  stamps: Float64Array;
  /** What the watcher knew just before the stamps were taken. */
  sighting?: Sighting;
}

/** What a source holds now. A path whose stamp is `UNSETTLED` is new or has changed, and is to be read. */
export interface Look extends Stamped {
  status: Status;
  /** The paths of the earlier look that are no longer there. */
  gone: string[];
}

/** Where files come from. An index is built against this, and not against the disk. */
export interface Source {
  readonly location: Location;
  /** Lists the files, and says which of them changed since `before`. That may be a look at another source. */
  look(before?: Stamped): Promise<Look>;
  /** Whether HEAD or git's index has moved since the last look began. */
  hasMoved(): boolean;
  /** A file that is never served, such as an ignore list, by its path from the top. A symlink is followed. */
  readonly setting: TextSource;
  /** A configuration file under the root. It throws `BrokenConfiguration` for one that cannot be used. */
  readonly configuration: TextSource;
  isDirectory(path: string): boolean;
  /** Those of `paths` that `.gitattributes` marks as generated or vendored. */
  generatedAmong(paths: readonly string[]): Promise<string[]>;
  /** Fetches listed files that a worker cannot read from the disk by itself. `maxBytes` is 0 for one that may not be read. */
  fetch?(listing: Listing, files: readonly { path: string; maxBytes: number }[]): Promise<FetchedFile[]>;
}

/** `size` is absent when it was not asked for, or git lacks it. */
export interface FetchedFile extends TreeEntry {
  size?: number;
  bytes?: Uint8Array;
}
