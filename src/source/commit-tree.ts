import { Cache } from '../common/base/cache.js';
import { remember } from '../common/base/collections.js';
import { directoryOf, nameOf, resolveFrom } from '../common/base/paths.js';
import { quoted, Refusal } from '../common/base/refusal.js';
import type { Git } from './git.js';
import type { Location } from './location.js';

export interface TreeEntry {
  mode: string;
  id: string;
}

export const isRegular = ({ mode }: TreeEntry): boolean => mode.startsWith('100');
export const isSymlink = ({ mode }: TreeEntry): boolean => mode === '120000';
const isTree = ({ mode }: TreeEntry): boolean => mode === '40000';

const MAX_TREE_BYTES = 64 << 20;
const MAX_SETTING_BYTES = 1 << 20;
const MAX_LINKS = 8;

const trees = new Cache<string, ReadonlyMap<string, TreeEntry>>(({ size }) => 200 * size);
const settings = new Cache<string, string>(({ length }) => length);

function parseTree(bytes: Buffer, idBytes: number): Map<string, TreeEntry> {
  const entries = new Map<string, TreeEntry>();
  for (let at = 0, end = bytes.indexOf(0); end >= 0; at = end + 1 + idBytes, end = bytes.indexOf(0, at)) {
    const space = bytes.indexOf(' ', at);
    const mode = bytes.toString('latin1', at, space).replace(/^0/, '');
    entries.set(bytes.toString('utf8', space + 1, end), {
      mode,
      id: bytes.toString('hex', end + 1, end + 1 + idBytes),
    });
  }
  return entries;
}

/** A file that git has, and that cannot be read: it is too large, or a partial clone lacks it. */
export class UnreadableObject extends Refusal {
  constructor(path: string, commit: string) {
    super(
      'unavailable',
      `${quoted(path)} of the commit ${commit} cannot be read: it is too large, or this clone lacks it.`,
    );
  }
}

/** Single files of one commit, by their paths from the top. It starts no process. */
export class CommitTree {
  private readonly directories = new Map<string, ReadonlyMap<string, TreeEntry> | undefined>();

  constructor(
    private readonly git: Git,
    private readonly location: Location,
    private readonly commit: string,
  ) {}

  entry(path: string): TreeEntry | undefined {
    return this.directory(directoryOf(path))?.get(nameOf(path));
  }

  isDirectory(path: string): boolean {
    const entry = this.entry(path);
    return entry !== undefined && isTree(entry);
  }

  directory(path: string): ReadonlyMap<string, TreeEntry> | undefined {
    return remember(this.directories, path, () => {
      if (path !== '.' && !this.isDirectory(path)) return undefined;
      const entry = path === '.' ? undefined : this.entry(path);
      const { length } = this.commit;
      const read = (id: string): Buffer => this.object(id, path, MAX_TREE_BYTES);
      // A commit begins with the id of its tree.
      const top = (): string => read(this.commit).toString('latin1', 'tree '.length, 'tree '.length + length);
      return trees.memo(entry?.id ?? this.commit, () => parseTree(read(entry?.id ?? top()), length / 2));
    });
  }

  /** A regular file, unless it is over `maxBytes`. */
  bytes(path: string, maxBytes: number): Buffer | undefined {
    const entry = this.entry(path);
    return entry && isRegular(entry) ? this.git.readObject(this.location, entry.id, maxBytes) : undefined;
  }

  /** For settings that are never served, so a symlink is followed, though only inside the commit. */
  setting(path: string, linksLeft = MAX_LINKS): string | undefined {
    const entry = this.entry(path);
    if (!entry) return undefined;
    const text = (): string => settings.memo(entry.id, () => this.object(entry.id, path, MAX_SETTING_BYTES).toString());
    if (isRegular(entry)) return text();
    const target = isSymlink(entry) && linksLeft > 0 ? resolveFrom(directoryOf(path), text()) : undefined;
    return target && this.setting(target, linksLeft - 1);
  }

  private object(id: string, path: string, maxBytes: number): Buffer {
    const bytes = this.git.readObject(this.location, id, maxBytes);
    if (!bytes) throw new UnreadableObject(path, this.commit);
    return bytes;
  }
}
