import { LRUCache } from 'lru-cache';
import { NotYet, quoted } from '../base/refusal.js';
import { blobIdOf } from '../catalog/blob.js';
import { HIGHEST_MAX_BYTES } from '../catalog/read-plan.js';
import type { BlobSource } from '../catalog/snapshot.js';
import { TreeReader } from '../workspace/files.js';

/** A file no longer holds what its snapshot says. A refresh mends that. */
export class ChangedOnDisk extends NotYet {
  constructor(path: string) {
    super(`${quoted(path)} keeps changing while it is read. Ask again shortly.`);
  }
}

const MAX_HELD_BYTES = 16 << 20;

/** File contents by blob id. They stay on disk until they are needed, and are checked against the id when they are read. */
export class Blobs {
  private readonly held = new LRUCache<string, Uint8Array>({
    maxSize: MAX_HELD_BYTES,
    sizeCalculation: ({ length }) => length + 256,
  });

  /** A file that was just edited is likely to be edited again, so a refresh hands over what it read. */
  keep(blob: string, bytes: Uint8Array): void {
    this.held.set(blob, bytes);
  }

  readonly read: BlobSource = (root, { path, blob }) => {
    const held = this.held.get(blob);
    if (held) return held;
    let bytes: Uint8Array | undefined;
    try {
      bytes = new TreeReader(root).read(path, HIGHEST_MAX_BYTES)?.bytes;
    } catch {
      // A refresh reports why it cannot be read.
    }
    if (!bytes || blobIdOf(bytes) !== blob) throw new ChangedOnDisk(path);
    this.keep(blob, bytes);
    return bytes;
  };
}
