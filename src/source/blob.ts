import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Git } from './git.js';
import { type Location, readGitFile } from './location.js';

/** The id that git gives these bytes, in a repository whose ids have that length. */
export const hashBlob = (bytes: Uint8Array, idLength = 40): string =>
  createHash(idLength === 64 ? 'sha256' : 'sha1')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');

export const readIdLength = ({ commonDirectory }: Location): number =>
  /^\s*objectformat\s*=\s*sha256/im.test(readGitFile(join(commonDirectory, 'config')) ?? '') ? 64 : 40;

/** `bytes` is absent for one that is larger than was asked for. */
export interface StoredBlob {
  size: number;
  bytes?: Buffer;
}

/** So few are read sooner from the git that already runs than from two new ones. */
const MAX_PIPED = 8;

/** Nothing when one is missing or too large, since the pipe does not tell which. */
function readPiped(
  git: Git,
  location: Location,
  limits: ReadonlyMap<string, number>,
): Map<string, StoredBlob> | undefined {
  const found = new Map<string, StoredBlob>();
  for (const [id, limit] of limits) {
    const bytes = limit > 0 ? git.readObject(location, id, limit) : undefined;
    if (!bytes) return undefined;
    found.set(id, { size: bytes.length, bytes });
  }
  return found;
}

/** Many blobs in two processes. `limits` has the most bytes to read of each id, and a missing one is left out. */
export async function readBlobs(
  git: Git,
  location: Location,
  limits: ReadonlyMap<string, number>,
): Promise<Map<string, StoredBlob>> {
  const piped = limits.size <= MAX_PIPED && !git.isOneShot ? readPiped(git, location, limits) : undefined;
  if (piped) return piped;
  const ask = async (flag: string, ids: readonly string[]): Promise<Buffer> =>
    ids.length > 0
      ? (await git.run(location, ['cat-file', flag], { input: `${ids.join('\n')}\n` })).output
      : Buffer.alloc(0);
  const headers = (await ask('--batch-check', [...limits.keys()])).toString().matchAll(/^(\w+) blob (\d+)$/gm);
  const blobs = [...headers].map(([header, id = '', size]) => ({ id, size: Number(size), skip: header.length + 1 }));
  const small = blobs.filter(({ id, size }) => size <= (limits.get(id) ?? 0));
  const output = await ask(
    '--batch',
    small.map(({ id }) => id),
  );
  const found = new Map<string, StoredBlob>(blobs.map(({ id, size }) => [id, { size }]));
  let end = -1;
  for (const { id, size, skip } of small) {
    end += 1 + skip + size;
    found.set(id, { size, bytes: output.subarray(end - size, end) });
  }
  return found;
}
