import { batched } from '../../common/base/batched.js';
import { Cache } from '../../common/base/cache.js';
import { remember, slices } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import { takeTurn } from '../../common/base/pacer.js';
import { isBinaryName } from '../../common/formats/file-types.js';
import { servedText } from '../../common/formats/notebook.js';
import { FileFacts } from '../../snapshot/facts/file-facts.js';
import { hashBlob, readBlobs, type StoredBlob } from '../../source/blob.js';
import { TreeReader } from '../../source/files.js';
import { hashLfsPointer, isLfsPointer } from '../../source/filters.js';
import type { Git } from '../../source/git.js';
import type { Location } from '../../source/location.js';
import { settledStampOf, stampOf } from '../../source/stamps.js';
import type { StatusEntry } from '../../source/status.js';
import { type FileDelta, isUnquoted, type Version } from './delta.js';
import { diffLines, diffTexts, type Edit, opaqueEdit } from './edit.js';
import type { UnreadableReason } from './model.js';
import type { EditedFile } from './overlap.js';

const MAX_BYTES = 1 << 20;
/** A lock file is often larger, and is not parsed. */
const MAX_UNQUOTED_BYTES = 8 << 20;
/** Larger than that, a working file is still hashed up to this size, so that two equal copies do not collide. */
const MAX_HASHED_BYTES = 16 << 20;
const FILES_AT_ONCE = 200;

export type Content = string | { unreadable: UnreadableReason };

const limitOf = ({ isUnquoted }: Version): number => (isUnquoted ? MAX_UNQUOTED_BYTES : MAX_BYTES);

const decode = (bytes: Buffer, limit: number): Content =>
  bytes.subarray(0, 8000).includes(0) || isLfsPointer(bytes)
    ? { unreadable: 'binary' }
    : bytes.length > limit
      ? { unreadable: 'large' }
      : bytes.toString();

const slotOf = ({ root, path, id, isUnquoted }: Version): string =>
  `${isUnquoted ? '+' : ''}${root === undefined ? id : `${root}/${path}`}`;

/** A working file's next version takes the place of this one. */
const editSlotOf = ({ path, old, now }: FileDelta): string => `${path} ${old?.path} ${old?.id} ${now && slotOf(now)}`;
const editKeyOf = (file: FileDelta): string => `${editSlotOf(file)} ${file.now?.id}`;

/** The texts of versions, from git or from the disk, and the edits between them. Each is worked out once. */
export class Contents {
  private readonly working = new Cache<string, Version>(() => 300);
  /** A working file's is kept by its path, so that an edit drops the text before it. */
  private readonly texts = new Cache<string, Content>((content) => (typeof content === 'string' ? content.length : 0));
  private readonly edits = new Cache<string, Edit>(
    ({ hunks, definitions, uses }) => 500 + 150 * (hunks.length + definitions.length) + 40 * uses.length,
  );

  private readonly askBlobs = batched<{ location: Location; versions: readonly Version[] }, Map<string, StoredBlob>>(
    async (asked) => {
      const largestLast = asked.flatMap(({ versions }) => versions).sort((a, b) => limitOf(a) - limitOf(b));
      const blobs = await readBlobs(
        this.git,
        asked[0].location,
        new Map(largestLast.map((one) => [one.id, limitOf(one)])),
      );
      return asked.map(() => blobs);
    },
  );

  private readonly askEdits = batched<{ location: Location; files: readonly FileDelta[] }, Map<string, Edit>>(
    async (asked) => {
      const edits = await this.workOut(
        asked[0].location,
        asked.flatMap(({ files }) => files),
      );
      return asked.map(() => edits);
    },
  );

  constructor(private readonly git: Git) {}

  /** What is at a path now. With `whyUnread`, it is not opened. `idLength` is that of the repository's ids. */
  async workingVersion(
    reader: TreeReader,
    { path, filter }: StatusEntry,
    whyUnread: UnreadableReason | undefined,
    idLength: number,
  ): Promise<Version | undefined> {
    const { root } = reader;
    const unread = (unreadable: UnreadableReason, stamp = 0): Version => ({
      id: `${root}/${path} ${stamp}`,
      path,
      root,
      unreadable,
    });
    try {
      const stats = reader.stats(path);
      if (!stats || stats.isDirectory()) return undefined;
      const pointer = filter === 'lfs' && whyUnread !== 'withheld' && (await hashLfsPointer(reader, path, idLength));
      if (pointer) return { id: pointer, path, root, unreadable: 'binary' };
      if (whyUnread) return unread(whyUnread, stampOf(stats));
      const known = this.working.get(`${root}/${path}`, stampOf(stats));
      if (known) return known;
      const link = stats.isSymbolicLink() ? reader.linkTarget(path) : undefined;
      const bytes = link === undefined ? reader.read(path, MAX_HASHED_BYTES)?.bytes : Buffer.from(link);
      if (!bytes) return unread(stats.size > MAX_HASHED_BYTES ? 'large' : 'unreadable', stampOf(stats));
      const version: Version = {
        id: hashBlob(bytes, idLength),
        path,
        root,
        unreadable: link === undefined ? undefined : 'binary',
      };
      this.texts.set(slotOf(version), decode(bytes, MAX_BYTES), version.id);
      return this.working.set(`${root}/${path}`, version, settledStampOf(stats));
    } catch {
      return unread('unreadable');
    }
  }

  /** By id. One that is absent cannot be read, or has changed on disk since it was seen. Too many to `keep` would only empty the cache. */
  async read(location: Location, versions: readonly Version[], { keep = true } = {}): Promise<Map<string, Content>> {
    const found = new Map<string, Content>();
    const inGit: Version[] = [];
    for (const version of versions.filter(({ unreadable }) => !unreadable)) {
      const content = this.texts.get(slotOf(version), version.id) ?? readAgain(version);
      if (content !== undefined) found.set(version.id, content);
      else if (version.root === undefined) inGit.push(version);
    }
    for (const some of slices(inGit, 2 * FILES_AT_ONCE)) {
      // A partial clone may lack them, and we never fetch.
      const blobs = await this.askBlobs(location.commonDirectory, { location, versions: some }).catch(() => undefined);
      await takeTurn();
      for (const version of some) {
        const blob = blobs?.get(version.id);
        if (!blob || found.has(version.id)) continue;
        const content: Content = blob.bytes ? decode(blob.bytes, limitOf(version)) : { unreadable: 'large' };
        found.set(version.id, keep ? this.texts.set(slotOf(version), content, version.id) : content);
      }
    }
    return found;
  }

  async edited(location: Location, files: readonly FileDelta[]): Promise<EditedFile[]> {
    const known = files.map((file) => {
      const unreadable = file.now?.unreadable ?? file.old?.unreadable;
      return unreadable
        ? opaqueEdit(isBinaryName(file.path) ? 'binary' : unreadable)
        : this.edits.get(editSlotOf(file), file.now?.id);
    });
    const unknown = files.filter((_, at) => !known[at]);
    const edits =
      unknown.length > 0 ? await this.askEdits(location.commonDirectory, { location, files: unknown }) : undefined;
    return files.map((file, at) => ({ ...file, edit: known[at] ?? (edits?.get(editKeyOf(file)) as Edit) }));
  }

  /** Many changes start from one text of a file, or end at it. In the order of their paths, each is parsed once and let go. */
  private async workOut(location: Location, files: readonly FileDelta[]): Promise<Map<string, Edit>> {
    const edits = new Map<string, Edit>();
    const distinct = [...new Map(files.map((file) => [editKeyOf(file), file])).values()];
    let parsed = { path: '', facts: new Map<string, FileFacts>() };
    for (const some of slices(
      distinct.sort((a, b) => compareText(a.path, b.path)),
      FILES_AT_ONCE,
    )) {
      const versions = some.flatMap(({ old, now }) => [old ?? [], now ?? []].flat());
      const texts = await this.read(location, versions, { keep: distinct.length <= FILES_AT_ONCE });
      const diff = (file: FileDelta): Edit => {
        const { path } = file;
        const [old, now] = [file.old, file.now].map((version) => (version ? texts.get(version.id) : ''));
        if (old === undefined || now === undefined) return opaqueEdit('unreadable');
        if (parsed.path !== path || parsed.facts.size > FILES_AT_ONCE) parsed = { path, facts: new Map() };
        const parse = (version: Version | undefined, text: string): FileFacts =>
          remember(parsed.facts, `${version?.id} ${version?.path}`, () =>
            FileFacts.ofText(version?.path ?? path, servedText(version?.path ?? path, text)),
          );
        const ignoresCr = file.now?.root !== undefined;
        let edit: Edit;
        if (typeof now !== 'string') edit = opaqueEdit(now.unreadable);
        else if (typeof old !== 'string') edit = opaqueEdit(old.unreadable);
        else if (isUnquoted(file)) edit = diffLines(old, now, ignoresCr);
        else edit = diffTexts(parse(file.old, old), parse(file.now, now), ignoresCr);
        return this.edits.set(editSlotOf(file), edit, file.now?.id);
      };
      for (const file of some) {
        await takeTurn();
        edits.set(editKeyOf(file), diff(file));
      }
    }
    return edits;
  }
}

function readAgain(version: Version): Content | undefined {
  const { id, path, root } = version;
  try {
    const bytes = root === undefined ? undefined : new TreeReader(root).read(path, MAX_HASHED_BYTES)?.bytes;
    return bytes && hashBlob(bytes, id.length) === id ? decode(bytes, limitOf(version)) : undefined;
  } catch {
    return undefined;
  }
}
