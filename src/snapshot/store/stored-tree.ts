import { setImmediate as nextTurn } from 'node:timers/promises';
import { Deserializer, Serializer } from 'node:v8';
import { slices } from '../../common/base/collections.js';
import { scrubText } from '../../common/redaction/scrub-text.js';
import { ServedText } from '../../common/redaction/served-text.js';
import type { CatalogObject, FileEntry } from '../catalog/model.js';
import type { BlobSource, Snapshot } from '../catalog/snapshot.js';
import { unpackFact } from '../facts/packed.js';
import { isTitled } from '../facts/test-cases.js';
import type { StoredPart } from '../index/search-index.js';
import type { Segment } from '../index/segment.js';
import type { KnownHistory } from '../indexer/history.js';
import type { IndexedTree } from '../indexer/indexer.js';
import { restoreSnapshot, type StoredSnapshot, storeSnapshot } from './stored-snapshot.js';

interface StoredTree extends Omit<IndexedTree, 'snapshot' | 'history'> {
  snapshot: StoredSnapshot;
  history: Omit<KnownHistory, 'history'>;
}

/** A part as it is written: a large segment has a file of its own, and stands here as that file's name. */
type WrittenPart<Document> = Omit<StoredPart<Document>, 'segment'> & { segment: Segment | string };

const FILES_PER_TURN = 8192;

async function withParts(
  stored: StoredTree,
  convert: (segment: Segment | string) => Promise<Segment | string>,
): Promise<StoredTree> {
  const converted = <Document>(parts: readonly WrittenPart<Document>[]): Promise<StoredPart<Document>[]> =>
    Promise.all(parts.map(async (part) => ({ ...part, segment: (await convert(part.segment)) as Segment })));
  const { index, ticketIndex, history } = stored.snapshot;
  const parts = {
    index: await converted(index),
    ticketIndex: await converted(ticketIndex),
    history: { ...history, index: await converted(history.index) },
  };
  return { ...stored, snapshot: { ...stored.snapshot, ...parts } };
}

/** A part keeps a removed document's place, and needs nothing else of it. */
const withoutRemoved = (part: StoredPart<CatalogObject>): StoredPart<CatalogObject> => ({
  ...part,
  documents: part.documents.map((object, at) => (part.removed[at] ? ({ role: object.role } as CatalogObject) : object)),
  facts: part.facts.map((packed, at) => (part.removed[at] ? '' : packed)),
});

/** Entries that were looked at by an earlier save, or came from one. */
const withoutSecrets = new WeakSet<FileEntry>();

/** Whether the words that an entry keeps of its file hold something that would be blanked on the way out. */
export function keepsSecret(entry: FileEntry, snapshot: Snapshot): boolean {
  const { path, objects, guidance, diagnostics, imports } = entry;
  const holds = (value: unknown): boolean =>
    typeof value === 'string'
      ? scrubText(value) !== value
      : value instanceof Object && Object.values(value).some(holds);
  const isBlanked = (text: Uint8Array | string | undefined): boolean =>
    !!text && ServedText.ofFile(path, text).redactions > 0;
  // A path that was cut from a text no longer looks like the secret that it held, so the text is asked.
  const keepsPaths = ({ references, ticket }: CatalogObject): boolean =>
    Boolean(references ?? ticket?.paths ?? imports ?? guidance?.pointer);
  const freeTexts = (object: CatalogObject): string[] => {
    const packed = snapshot.indexedFacts(object);
    const titles = packed && object.role === 'test' ? unpackFact(packed, 'definitions').filter(isTitled) : [];
    return titles.map(({ name }) => name);
  };
  const holdsSecret = (object: CatalogObject): boolean =>
    holds([object.title, object.description, object.metadata, object.status]) ||
    holds(freeTexts(object)) ||
    isBlanked(object.text ?? (keepsPaths(object) && !object.slice ? snapshot.facts(object).content : undefined));
  if (withoutSecrets.has(entry)) return false;
  try {
    if (holds(diagnostics) || isBlanked(guidance?.header) || objects.some(holdsSecret)) return true;
  } catch {
    // The file has changed since, and is read again anyway.
    return true;
  }
  withoutSecrets.add(entry);
  return false;
}

/** `place` gives the name of the file that holds a segment, or the segment itself if it is to go along. */
export async function packTree(
  tree: IndexedTree,
  place: (segment: Segment) => Promise<Segment | string>,
): Promise<Buffer> {
  const { head, view, failure } = tree.history;
  const snapshot = storeSnapshot(tree.snapshot);
  const stored: StoredTree = {
    ...tree,
    sighting: undefined,
    snapshot: {
      ...snapshot,
      index: snapshot.index.map(withoutRemoved),
      ticketIndex: snapshot.ticketIndex.map(withoutRemoved),
    },
    history: failure ? { view: '' } : { head, view },
  };
  const serializer = new Serializer();
  serializer.writeHeader();
  // The entries go first, in turns. The rest then only refers to them.
  const turns = slices(snapshot.catalog.files, FILES_PER_TURN);
  serializer.writeUint32(turns.length);
  for (const files of turns) {
    serializer.writeValue(files);
    await nextTurn();
  }
  serializer.writeValue(await withParts(stored, (segment) => place(segment as Segment)));
  return serializer.releaseBuffer();
}

export async function unpackTree(
  packed: Buffer,
  segmentNamed: (name: string) => Promise<Segment>,
  blobs: BlobSource,
): Promise<IndexedTree> {
  const deserializer = new Deserializer(packed);
  deserializer.readHeader();
  for (let turns = deserializer.readUint32(); turns > 0; turns--) {
    deserializer.readValue();
    await nextTurn();
  }
  const stored = await withParts(deserializer.readValue(), async (segment) =>
    typeof segment === 'string' ? segmentNamed(segment) : segment,
  );
  for (const entry of stored.snapshot.catalog.files) withoutSecrets.add(entry);
  const snapshot = restoreSnapshot(stored.snapshot, blobs);
  return { ...stored, snapshot, history: { ...stored.history, history: snapshot.data.history } };
}
