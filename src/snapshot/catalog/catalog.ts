import { hash } from 'node:crypto';
import { SortedTable } from '../../common/base/sorted-table.js';
import type { Layout } from './layout.js';
import { isLinkable, type Links, link } from './links.js';
import type { CatalogObject, FileEntry, Tables } from './model.js';

/** A new entry for each changed path, or `undefined` for one that is gone. */
type FileChanges = ReadonlyMap<string, FileEntry | undefined>;

/** Everything read from the files of one tree. An update shares all that did not change. */
export interface Catalog extends Tables {
  readonly layout: Layout;
  /** The files that linking looks at. */
  readonly linkable: SortedTable<FileEntry>;
  readonly links: Links;
  readonly kinds: ReadonlyMap<string, number>;
  /** The exclusive or of the files' digests, which a change can update without reading the rest. */
  readonly digest: bigint;
  readonly fingerprint: string;
}

/** A catalog as plain data. Its links follow from the rest. */
export interface StoredCatalog extends Pick<Catalog, 'layout' | 'kinds' | 'digest'> {
  files: readonly FileEntry[];
  objects: readonly CatalogObject[];
}

const fingerprintOf = (digest: bigint): string => hash('sha256', digest.toString(16));

export const storeCatalog = ({ layout, kinds, digest, files, objects }: Catalog): StoredCatalog => ({
  layout,
  kinds,
  digest,
  files: files.rows,
  objects: objects.rows,
});

export function restoreCatalog({ layout, kinds, digest, files, objects }: StoredCatalog): Catalog {
  const byPath = (rows: readonly FileEntry[]) => new SortedTable<FileEntry>((file) => file.path, rows);
  const tables = { files: byPath(files), objects: new SortedTable<CatalogObject>((object) => object.uri, objects) };
  const linkable = byPath(files.filter(isLinkable));
  const links = link(tables, linkable.rows, layout);
  return { ...tables, layout, linkable, links, kinds, digest, fingerprint: fingerprintOf(digest) };
}

export const emptyCatalog = (layout: Layout): Catalog =>
  restoreCatalog({ layout, kinds: new Map(), digest: 0n, files: [], objects: [] });

/** Of several objects with one URI, that of the first path has it. An archived ticket gives way to any later one. */
function holdersAmong(linkable: SortedTable<FileEntry>): Map<string, CatalogObject> {
  const holders = new Map<string, CatalogObject>();
  for (const file of linkable.rows) {
    for (const object of file.objects) {
      const holder = holders.get(object.uri);
      if (!holder || holder.ticket?.isArchived) holders.set(object.uri, object);
    }
  }
  return holders;
}

/** It yields between its passes, so that whoever drives it can let other work run. */
export function* updateCatalog(before: Catalog, changes: FileChanges): Generator<undefined, Catalog> {
  const linkableChanges = new Map<string, FileEntry | undefined>();
  const removed: CatalogObject[] = [];
  const added: CatalogObject[] = [];
  let { digest } = before;
  let hasNewShape = false;
  for (const [path, file] of changes) {
    const old = before.files.get(path);
    digest ^= (old?.digest ?? 0n) ^ (file?.digest ?? 0n);
    hasNewShape ||= !old || !file || old.objects[0]?.uri !== file.objects[0]?.uri || old.skipped !== file.skipped;
    if (old && isLinkable(old)) linkableChanges.set(path, undefined);
    else if (old) removed.push(...old.objects);
    if (file && isLinkable(file)) linkableChanges.set(path, file);
    else if (file) added.push(...file.objects);
  }
  yield;
  const linkable = before.linkable.with(linkableChanges);
  if (linkable !== before.linkable) {
    const [old, current] = [holdersAmong(before.linkable), holdersAmong(linkable)];
    for (const [uri, object] of old) if (current.get(uri) !== object) removed.push(object);
    for (const [uri, object] of current) if (old.get(uri) !== object) added.push(object);
  }
  const kinds = new Map(before.kinds);
  const objectChanges = new Map<string, CatalogObject | undefined>();
  for (const { uri, kind } of removed) {
    objectChanges.set(uri, undefined);
    if (kinds.get(kind) === 1) kinds.delete(kind);
    else kinds.set(kind, (kinds.get(kind) as number) - 1);
  }
  for (const object of added) {
    objectChanges.set(object.uri, object);
    kinds.set(object.kind, (kinds.get(object.kind) ?? 0) + 1);
  }
  yield;
  const files = before.files.with(changes);
  yield;
  const tables = { files, objects: before.objects.with(objectChanges) };
  yield;
  const links = hasNewShape || linkable !== before.linkable ? link(tables, linkable.rows, before.layout) : before.links;
  return {
    ...tables,
    layout: before.layout,
    linkable,
    links,
    kinds,
    digest,
    fingerprint: fingerprintOf(digest),
  };
}
