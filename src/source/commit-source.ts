import { generatedBy } from './attributes.js';
import { readBlobs } from './blob.js';
import { CommitTree, isRegular, isSymlink, type TreeEntry } from './commit-tree.js';
import type { Git } from './git.js';
import { configurationText, type TextSource } from './layer/configuration.js';
import { buildListing, type Listing } from './listing.js';
import { type Location, rootPrefixOf } from './location.js';
import type { FetchedFile, Look, Source, Stamped } from './source.js';
import { UNSETTLED } from './stamps.js';
import { readStatus } from './status.js';

/** The stamp of a file of a commit, which never changes. */
export const COMMITTED = 1;

/** The files of one commit, from git's objects. A file has changed if its blob is not the one that was read before. */
export class CommitSource implements Source {
  private readonly tree: CommitTree;
  private readonly prefix: string;

  /** `blobAt` gives the blob that the earlier look read at a path. */
  constructor(
    private readonly git: Git,
    readonly location: Location,
    private readonly commit: string,
    private readonly blobAt: (path: string) => string | undefined,
  ) {
    this.tree = new CommitTree(git, location, commit);
    this.prefix = rootPrefixOf(location);
  }

  async look(before?: Stamped): Promise<Look> {
    const { location } = this;
    const status = await readStatus(this.git, location);
    if (before?.listing.tracked.digest === this.commit)
      return { location, status, listing: before.listing, stamps: before.stamps.slice(), gone: [] };
    const entries = await listCommit(this.git, location, this.commit);
    const tracked = { stamp: UNSETTLED, digest: this.commit, paths: [...entries.keys()], outside: [], entries };
    const listing = buildListing(tracked, [], undefined);
    const stamps = Float64Array.from(listing.paths, (path) => {
      const entry = entries.get(path) as TreeEntry;
      return isRegular(entry) && entry.id === this.blobAt(path) ? COMMITTED : UNSETTLED;
    });
    return {
      location,
      status,
      listing,
      stamps,
      gone: before?.listing.paths.filter((path) => !entries.has(path)) ?? [],
    };
  }

  hasMoved(): boolean {
    return false;
  }

  readonly setting: TextSource = (path) => this.tree.setting(path);

  readonly configuration: TextSource = (path) => {
    const entry = this.tree.entry(this.prefix + path);
    const read = (_path: string, maxBytes: number) => ({ bytes: this.tree.bytes(this.prefix + path, maxBytes) });
    return entry && isRegular(entry) ? configurationText({ read }, path) : undefined;
  };

  isDirectory(path: string): boolean {
    return this.tree.isDirectory(this.prefix + path);
  }

  async generatedAmong(paths: readonly string[]): Promise<string[]> {
    return generatedBy(this.setting, this.prefix, paths);
  }

  async fetch({ tracked }: Listing, files: readonly { path: string; maxBytes: number }[]): Promise<FetchedFile[]> {
    const wanted = files.map(({ path, maxBytes }) => ({ entry: tracked.entries?.get(path) as TreeEntry, maxBytes }));
    const limits = new Map<string, number>();
    for (const { entry, maxBytes } of wanted)
      if (maxBytes > (limits.get(entry.id) ?? 0) && (isRegular(entry) || isSymlink(entry)))
        limits.set(entry.id, maxBytes);
    const blobs = await readBlobs(this.git, this.location, limits);
    return wanted.map(({ entry, maxBytes }) => {
      const blob = blobs.get(entry.id);
      return { ...entry, size: blob?.size, bytes: blob && blob.size <= maxBytes ? blob.bytes : undefined };
    });
  }
}

/** What a commit holds under the root. */
export async function listCommit(git: Git, location: Location, commit: string): Promise<Map<string, TreeEntry>> {
  const rows = await git.records(location, ['ls-tree', '-r', '-z', commit]);
  return new Map(
    rows.map((row) => {
      const tab = row.indexOf('\t');
      return [row.slice(tab + 1), { mode: row.slice(0, 6), id: row.slice(tab - commit.length, tab) }];
    }),
  );
}
