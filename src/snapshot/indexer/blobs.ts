import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Cache } from '../../common/base/cache.js';
import { NotYet, quoted } from '../../common/base/refusal.js';
import { hashBlob } from '../../source/blob.js';
import { UnreadableObject } from '../../source/commit-tree.js';
import { TreeReader } from '../../source/files.js';
import type { Git } from '../../source/git.js';
import type { Location } from '../../source/location.js';
import { servedContent } from '../catalog/describe.js';
import type { Slice } from '../catalog/model.js';
import { HIGHEST_MAX_BYTES, NOTEBOOK_FACTOR } from '../catalog/read-plan.js';
import type { BlobSource } from '../catalog/snapshot.js';

/** A file no longer holds what its snapshot says. A refresh mends that. */
export class ChangedOnDisk extends NotYet {
  constructor(path: string) {
    super(`${quoted(path)} keeps changing while it is read. Ask again shortly.`);
  }
}

const MAX_EDITED_BYTES = 8 << 20;
const MAX_EDITED_VERSIONS = 256;

type BlobName = Parameters<BlobSource>[1];

function readSlice(root: string, path: string, { start, end, digest }: Slice): Uint8Array {
  let bytes: Uint8Array | undefined;
  try {
    bytes = new TreeReader(root).readRange(path, start, end);
  } catch {
    // A refresh reports why it cannot be read.
  }
  if (!bytes || hash('sha1', bytes, 'base64') !== digest) throw new ChangedOnDisk(path);
  return bytes;
}

/** File contents by blob id. They stay on disk or in git until they are needed, and a file on disk is checked against the id. */
export class Blobs {
  /** The disk no longer has a replaced version, and a request that waits its turn still needs it, so no cache may push it out. */
  private readonly edited = new LRUCache<string, Uint8Array>({
    maxSize: MAX_EDITED_BYTES,
    max: MAX_EDITED_VERSIONS,
    sizeCalculation: ({ length }) => length + 1,
  });

  /** A file of many tickets is asked for once for each. */
  private readonly sliced = new Cache<string, Uint8Array>(({ length }) => length);

  constructor(private readonly git: Git) {}

  /** A file that was just edited is likely to be edited again before it is needed, so a refresh hands over what it read. */
  keep({ path, blob }: BlobName, bytes: Uint8Array): void {
    this.edited.set(`${blob} ${path}`, servedContent(path, bytes));
  }

  readonly read: BlobSource = ({ root, committedIn }, { path, blob, slice }) => {
    if (committedIn) return this.readCommitted(committedIn, { path, blob, slice });
    if (slice) return readSlice(root, path, slice);
    const held = this.edited.get(`${blob} ${path}`);
    if (held) return held;
    let bytes: Uint8Array | undefined;
    try {
      bytes = new TreeReader(root).read(path, NOTEBOOK_FACTOR * HIGHEST_MAX_BYTES)?.bytes;
    } catch {
      // A refresh reports why it cannot be read.
    }
    if (!bytes || hashBlob(bytes, blob.length) !== blob) throw new ChangedOnDisk(path);
    return servedContent(path, bytes);
  };

  private readCommitted(location: Location, { path, blob, slice }: BlobName): Uint8Array {
    const read = (): Uint8Array => {
      const bytes = this.git.readObject(location, blob, Number.POSITIVE_INFINITY);
      if (!bytes) throw new UnreadableObject(path, location.commit?.id ?? '');
      return bytes;
    };
    return slice ? this.sliced.memo(blob, read).subarray(slice.start, slice.end) : servedContent(path, read());
  }
}
