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
/** For all settings of a commit together, since anyone may have pushed them and every path is matched against each line. */
const MAX_SETTING_BYTES = 1 << 20;
const MAX_SETTING_LINES = 20_000;
const MAX_LINKS = 8;

const settings = new Cache<string, string>(({ length }) => length);
/** As git stores them, a character for each byte. Parsed, the trees of many branches would fill the cache. */
const trees = new Cache<string, string>(({ length }) => length);

/** Each entry is a mode, a space, a name, a NUL and an id. It stops at the first name that `isWanted` takes. */
function findInTree(
  tree: string,
  idBytes: number,
  isWanted: (start: number, end: number) => boolean,
): TreeEntry | undefined {
  for (let at = 0, end = tree.indexOf('\0'); end >= 0; at = end + 1 + idBytes, end = tree.indexOf('\0', at)) {
    const space = tree.indexOf(' ', at);
    if (!isWanted(space + 1, end)) continue;
    const id = Buffer.from(tree.slice(end + 1, end + 1 + idBytes), 'latin1').toString('hex');
    return { mode: tree.slice(at, space).replace(/^0/, ''), id };
  }
  return undefined;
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
  private readonly directories = new Map<string, string>();

  private readonly texts = new Map<string, string>();
  private readonly left = { bytes: MAX_SETTING_BYTES, lines: MAX_SETTING_LINES };

  constructor(
    private readonly git: Git,
    private readonly location: Location,
    private readonly commit: string,
  ) {}

  entry(path: string): TreeEntry | undefined {
    const tree = this.tree(directoryOf(path));
    const name = nameOf(path).replace(/[^\0-\x7f]+/g, (text) => Buffer.from(text).toString('latin1'));
    if (!tree.includes(name)) return undefined;
    return findInTree(
      tree,
      this.commit.length / 2,
      (start, end) => end - start === name.length && tree.startsWith(name, start),
    );
  }

  isDirectory(path: string): boolean {
    const entry = this.entry(path);
    return entry !== undefined && isTree(entry);
  }

  namesIn(directory: string): string[] {
    const [tree, names] = [this.tree(directory), [] as string[]];
    findInTree(
      tree,
      this.commit.length / 2,
      (start, end) => !names.push(Buffer.from(tree.slice(start, end), 'latin1').toString()),
    );
    return names;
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
    const text = (): string => remember(this.texts, path, () => this.settingText(entry, path));
    if (isRegular(entry)) return text();
    const target = isSymlink(entry) && linksLeft > 0 ? resolveFrom(directoryOf(path), text()) : undefined;
    return target && this.setting(target, linksLeft - 1);
  }

  private settingText({ id }: TreeEntry, path: string): string {
    const text = settings.memo(id, () => this.object(id, path, MAX_SETTING_BYTES).toString());
    this.left.bytes -= text.length;
    if (this.left.bytes >= 0) this.left.lines -= text.split('\n').length;
    if (this.left.bytes < 0 || this.left.lines < 0) throw new UnreadableObject(path, this.commit);
    return text;
  }

  /** Empty where there is no such directory. */
  private tree(path: string): string {
    return remember(this.directories, path, () => {
      const entry = path === '.' ? undefined : this.entry(path);
      if (path !== '.' && !(entry && isTree(entry))) return '';
      const read = (id: string): string => this.object(id, path, MAX_TREE_BYTES).toString('latin1');
      // A commit begins with the id of its tree.
      const top = (): string => read(this.commit).slice('tree '.length, 'tree '.length + this.commit.length);
      return trees.memo(entry?.id ?? this.commit, () => read(entry?.id ?? top()));
    });
  }

  private object(id: string, path: string, maxBytes: number): Buffer {
    const bytes = this.git.readObject(this.location, id, maxBytes);
    if (!bytes) throw new UnreadableObject(path, this.commit);
    return bytes;
  }
}
