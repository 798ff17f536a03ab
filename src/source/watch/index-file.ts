import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIdLength } from '../blob.js';
import type { Location } from '../location.js';

export interface IndexEntry {
  mode: string;
  id: string;
  size: number;
}

/** An entry has ten 32-bit numbers, an id, 16 bits of flags that end in the path's length, and the path. */
const [MODE_AT, SIZE_AT, ID_AT] = [24, 36, 40];
const MAX_PATH_BYTES = 0xffe;
const MODES = new Set(['100644', '100755', '120000', '160000']);

/** Looks a path up in git's index with no process. Only a sure answer is given: otherwise git is to be asked. */
export class IndexFile {
  private loaded?: { bytes?: Buffer };

  /** It reads the file once, so make a new one for each piece of work. */
  constructor(private readonly location: Location) {}

  /** By a path from the top. An entry with any flag, as in a conflict or under `assume-unchanged`, is not found. */
  plainEntry(path: string): IndexEntry | undefined {
    const { bytes } = this;
    const needle = Buffer.from(`\0\0${path}\0`);
    if (!bytes || needle.length - 3 > MAX_PATH_BYTES) return undefined;
    needle.writeUInt16BE(needle.length - 3);
    const flagsAt = bytes.indexOf(needle);
    const start = flagsAt - readIdLength(this.location) / 2 - ID_AT;
    const mode = start < 0 ? '' : bytes.readUInt32BE(start + MODE_AT).toString(8);
    if (!MODES.has(mode)) return undefined;
    return { mode, id: bytes.toString('hex', start + ID_AT, flagsAt), size: bytes.readUInt32BE(start + SIZE_AT) };
  }

  /** Whether there is surely no entry at or under a path. */
  lacks(path: string): boolean {
    return this.bytes?.includes(path) === false;
  }

  private get bytes(): Buffer | undefined {
    this.loaded ??= { bytes: readPlainIndex(this.location.gitDirectory) };
    return this.loaded.bytes;
  }
}

/** Version 4 shortens its paths, and a split index keeps most in another file. */
function readPlainIndex(gitDirectory: string): Buffer | undefined {
  try {
    if (readdirSync(gitDirectory).some((name) => name.startsWith('sharedindex.'))) return undefined;
    const bytes = readFileSync(join(gitDirectory, 'index'));
    return bytes.readUInt32BE(4) <= 3 ? bytes : undefined;
  } catch {
    return undefined;
  }
}
