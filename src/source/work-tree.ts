import { compareText } from '../common/base/order.js';
import { containsPath } from '../common/base/paths.js';
import { generatedAmong } from './attributes.js';
import { TreeReader } from './files.js';
import type { Git } from './git.js';
import { configurationText, type TextSource } from './layer/configuration.js';
import { buildListing, type Listing, listTracked, placesUnder } from './listing.js';
import { headSignature, type Location, rootPrefixOf } from './location.js';
import type { Look, Source, Stamped } from './source.js';
import { stampAt, UNSETTLED } from './stamps.js';
import { readStatus } from './status.js';
import type { Sighting } from './watch/watched-tree.js';
import type { Watcher } from './watch/watcher.js';
import { listsOnDisk } from './withholding/read-lists.js';

export interface WorkTreeOptions {
  /** The stamps of NUL-separated paths, worked out off the event loop. */
  sweep(root: string, paths: string): Promise<Float64Array>;
  /** Whether a file that a sparse checkout leaves out is to be listed all the same. */
  isWanted(path: string): boolean;
  watcher?: Watcher;
}

/** More are left to the workers. */
const MAX_STAMPED_HERE = 2048;

/** Files on disk. Unless a watcher knows what changed, it learns that from an `lstat` of each, since `git status` cannot tell a second edit from the first. */
export class WorkTree implements Source {
  private signature = '';

  constructor(
    private readonly git: Git,
    readonly location: Location,
    private readonly options: WorkTreeOptions,
  ) {}

  async look(before?: Stamped): Promise<Look> {
    const { git, location } = this;
    this.signature = headSignature(location);
    const sighting = await (await this.options.watcher?.now())?.look(location);
    const [swept, status, tracked] = await Promise.all([
      before?.location.root === location.root
        ? (this.restamp(before, sighting) ?? this.sweep(before.listing))
        : undefined,
      sighting?.status ?? readStatus(git, location),
      listTracked(git, location, before?.listing.tracked, this.options.isWanted),
    ]);
    const listing = buildListing(tracked, status.untracked, before?.listing);
    return { location, status, listing, sighting, ...carryOver(listing, before, swept) };
  }

  hasMoved(): boolean {
    return headSignature(this.location) !== this.signature;
  }

  readonly setting: TextSource = (path) => listsOnDisk(this.location)(path);

  readonly configuration: TextSource = (path) => configurationText(new TreeReader(this.location.root), path);

  isDirectory(path: string): boolean {
    return new TreeReader(this.location.root).stats(path)?.isDirectory() === true;
  }

  generatedAmong(paths: readonly string[]): Promise<string[]> {
    return generatedAmong(this.git, this.location, paths);
  }

  /** What a sweep would find, from only the paths that the watcher names. */
  private restamp({ listing, stamps, sighting }: Stamped, now: Sighting | undefined): Float64Array | undefined {
    const prefix = rootPrefixOf(this.location);
    const changed = now && sighting?.changesUntil(now);
    if (!changed || changed.some((path) => containsPath(path, prefix))) return undefined;
    const places = [...new Set(changed)].flatMap((path) =>
      path.startsWith(prefix) ? placesUnder(listing, path.slice(prefix.length)) : [],
    );
    if (places.length > MAX_STAMPED_HERE) return undefined;
    const swept = stamps.slice();
    for (const place of places) swept[place] = stampAt(`${this.location.root}/${listing.paths[place]}`);
    return swept;
  }

  private async sweep({ shards, paths }: Listing): Promise<Float64Array> {
    const stamps = new Float64Array(paths.length);
    let filled = 0;
    for (const part of await Promise.all(shards.map((shard) => this.options.sweep(this.location.root, shard)))) {
      stamps.set(part, filled);
      filled += part.length;
    }
    return stamps;
  }
}

/** Carries over the stamps of the files that have not changed. Every other place is `UNSETTLED`, and is to be read. It may write to `swept`. */
function carryOver(
  listing: Listing,
  before: Stamped | undefined,
  swept: Float64Array | undefined,
): { stamps: Float64Array; gone: string[] } {
  const gone: string[] = [];
  if (swept && listing.paths === before?.listing.paths) {
    const known = before.stamps;
    for (let at = 0; at < swept.length; at++) if (swept[at] !== known[at]) swept[at] = UNSETTLED;
    return { stamps: swept, gone };
  }
  const stamps = new Float64Array(listing.paths.length).fill(UNSETTLED);
  let place = 0;
  before?.listing.paths.forEach((path, oldPlace) => {
    while (place < stamps.length && compareText(listing.paths[place] as string, path) < 0) place++;
    if (listing.paths[place] !== path) gone.push(path);
    else if (swept && swept[oldPlace] === before.stamps[oldPlace]) stamps[place++] = swept[oldPlace] as number;
  });
  return { stamps, gone };
}
