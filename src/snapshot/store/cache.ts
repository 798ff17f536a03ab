import { randomUUID } from 'node:crypto';
import { link, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import type { Location } from '../../source/location.js';
import type { BlobSource } from '../catalog/snapshot.js';
import type { Segment } from '../index/segment.js';
import type { IndexedTree, Indexer } from '../indexer/indexer.js';
import { indexDirectory, OWNER_FILE, startingPoints, TREE_FILE, treeName } from './cache-paths.js';
import { evict, MAX_CACHE_BYTES } from './eviction.js';
import { keepsSecret, packTree, unpackTree } from './stored-tree.js';

/** A smaller segment changes with every edit, and is written with the rest. */
const OWN_FILE_POSTINGS = 30_000;
/** The lock of a writer that was killed is ignored after this long. */
const STALE_LOCK_MS = 30_000;

const CHECKSUM_BYTES = 4;

/** The file appears whole or not at all, and only its owner can read it. The caller keeps other writers away. */
async function writeChecked(path: string, payload: Buffer): Promise<void> {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(payload));
  await writeFile(`${path}.part`, [payload, checksum], { mode: 0o600 });
  await rename(`${path}.part`, path);
}

/** It throws unless it finds what was written. */
async function readChecked(path: string): Promise<Buffer> {
  const bytes = await readFile(path);
  const payload = bytes.subarray(0, -CHECKSUM_BYTES);
  if (payload.length === 0 || crc32(payload) !== bytes.readUInt32LE(payload.length))
    throw new Error(`${path} is damaged.`);
  return payload;
}

/**
 * Keeps indexes on disk. What it gives is only a start: a refresh holds it against the tree, as it does any older snapshot.
 * No failure of the cache is an error.
 */
export class IndexCache {
  private readonly segmentPaths = new WeakMap<Segment, string>();
  /** What the disk is known to hold. */
  private saved?: WeakRef<IndexedTree['snapshot']>;

  constructor(
    private readonly directory: string,
    private readonly indexer: Indexer,
    private readonly blobs: BlobSource,
    private readonly maxBytes = MAX_CACHE_BYTES,
  ) {}

  async load(location: Location): Promise<IndexedTree | undefined> {
    for (const directory of startingPoints(this.directory, location).slice(0, 2)) {
      const tree = await this.read(directory).catch(() => undefined);
      if (!tree) continue;
      this.saved = new WeakRef(tree.snapshot);
      return tree;
    }
    return undefined;
  }

  /** `hasNewStamps`: files were read again and found the same, which the next start should be spared. */
  async save(tree: IndexedTree, hasNewStamps: boolean): Promise<void> {
    const name = treeName(tree.location);
    const directory = join(indexDirectory(this.directory), name.join('-'));
    try {
      if (this.saved?.deref() !== tree.snapshot || hasNewStamps) {
        await mkdir(directory, { recursive: true, mode: 0o700 });
        const { lock } = (await import('proper-lockfile')).default;
        const release = await lock(directory, { stale: STALE_LOCK_MS, onCompromised: () => undefined });
        await this.write(directory, tree).finally(release);
        this.saved = new WeakRef(tree.snapshot);
      }
      evict(indexDirectory(this.directory), name, this.maxBytes);
    } catch {
      // The disk is full or read-only, or another process is writing this tree.
    }
  }

  private async read(directory: string): Promise<IndexedTree> {
    const segmentNamed = async (name: string): Promise<Segment> => {
      const segment: Segment = deserialize(await readChecked(join(directory, name)));
      this.segmentPaths.set(segment, join(directory, name));
      return segment;
    };
    return unpackTree(await readChecked(join(directory, TREE_FILE)), segmentNamed, this.blobs);
  }

  private async write(directory: string, tree: IndexedTree): Promise<void> {
    const withSecrets = tree.snapshot.data.catalog.files.rows
      .filter((file) => keepsSecret(file, tree.snapshot))
      .map(({ path }) => path);
    const present = new Set(await readdir(directory));
    const wanted = new Set([TREE_FILE, OWNER_FILE]);
    await writeFile(join(directory, OWNER_FILE), join(tree.location.top, tree.location.isBare ? 'HEAD' : '.git'), {
      mode: 0o600,
    });
    const place = async (segment: Segment): Promise<Segment | string> => {
      if (segment.counts.length < OWN_FILE_POSTINGS) return segment;
      const known = this.segmentPaths.get(segment);
      const path = join(directory, known ? basename(known) : `${randomUUID()}.segment`);
      wanted.add(basename(path));
      const writeAnew = (): Promise<void> => writeChecked(path, serialize(segment));
      if (!known) await writeAnew();
      else if (dirname(known) !== directory || !present.has(basename(path)))
        await rm(path, { force: true })
          .then(() => link(known, path))
          .catch(writeAnew);
      this.segmentPaths.set(segment, path);
      return basename(path);
    };
    try {
      await writeChecked(
        join(directory, TREE_FILE),
        await packTree(await this.indexer.forget(tree, withSecrets), place),
      );
    } catch (error) {
      await rm(directory, { recursive: true, force: true });
      throw error;
    }
    for (const name of present) if (!wanted.has(name)) await rm(join(directory, name), { force: true });
  }
}
