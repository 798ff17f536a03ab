import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { present } from '../../common/base/collections.js';
import { error, warning } from '../../common/base/diagnostics.js';
import { directoryOf, nameOf, resolveFrom } from '../../common/base/paths.js';
import { toBytes, toText } from '../../common/base/text.js';
import { isMarkdown } from '../../common/formats/file-types.js';
import { isNotebook, notebookText } from '../../common/formats/notebook.js';
import { plainText } from '../../common/formats/values.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import { isDenyFile } from '../../source/withholding/read-lists.js';
import { classifyRole } from '../index/roles.js';
import type { TermVector } from '../index/term-vector.js';
import { ordinaryKindOf } from './conventions/defaults.js';
import { importsIn } from './conventions/read-guidance.js';
import { findGuidancePlace, governedFrom } from './conventions/vendors.js';
import { documentVector } from './document-vector.js';
import { roleOfKind } from './kinds.js';
import { readLayerFile } from './layer/read-layer-file.js';
import { type CatalogObject, type Draft, type FileEntry, uriOf } from './model.js';
import { HIGHEST_MAX_BYTES, type ReadPlan } from './read-plan.js';
import { type ReadResult, readOrdinary } from './reader.js';

const LAYOUT_FILES = ['.adr-dir', '.log4brains.yml', 'backlog.config.yml'];
const SNIFFED_BYTES = 8192;
/** Of one collection, shared among its members, each from its start. So words cost no more to index however large it is. */
const MAX_SEARCHED_LENGTH = 2 << 20;

/** A file that gives no objects. It is reported when a class or a convention wanted it. */
export function describeSkipped(plan: ReadPlan, why: string, errorCode?: string): FileEntry {
  const { path, sourceClass, reader } = plan;
  const message = `Not indexed: ${why}.`;
  const isError = errorCode === 'unreadable' || (errorCode !== undefined && sourceClass && !reader);
  const diagnostics: Diagnostic[] = [];
  if (isError) diagnostics.push(error(errorCode, message, path));
  else if (sourceClass || reader) diagnostics.push(warning('out_of_scope', message, path));
  if (plan.marks.trackedSecret) {
    diagnostics.push(
      warning('tracked_secret', 'Git tracks a file with the name of a secret. It is never read or served.', path),
    );
  }
  return {
    path,
    objects: [],
    skipped: why,
    claimedBy: sourceClass?.id,
    diagnostics: present(diagnostics),
    ...(reader?.isTracker && { lacksTickets: true }),
  };
}

export const describeOversized = (plan: ReadPlan, size: number): FileEntry => ({
  ...describeSkipped(
    plan,
    `its ${size} bytes pass the limit of ${plan.maxBytes}`,
    plan.isScoped ? undefined : 'oversized',
  ),
  isOversized: true,
});

export const describeSubmodule = (plan: ReadPlan): FileEntry => ({
  ...describeSkipped(plan, 'that is a submodule, which is not read; serve it as a repository of its own'),
  isSubmodule: true,
});

/** A name that is not UTF-8 cannot be opened, nor sent back to us. */
export const describeMisnamed = (path: string): FileEntry => {
  const why = 'its name is not UTF-8; rename it';
  return { path, objects: [], skipped: why, diagnostics: [warning('unreadable_name', `Not indexed: ${why}.`, path)] };
};

/** `target` is relative to the link's directory. */
export function describeLink({ path, reader }: ReadPlan, target: string): FileEntry {
  const named = resolveFrom(directoryOf(path), target) ?? '';
  const entry = { path, objects: [], skipped: 'it is a symlink, which is never an object of its own' };
  if (reader && findGuidancePlace(path)) return { ...entry, link: named };
  if (reader?.isTracker) return { ...entry, lacksTickets: true };
  // Rules in another vendor's directory are read there.
  if (governedFrom(path) === undefined || governedFrom(named) !== undefined) return entry;
  const message = 'Not indexed: a symlink to a directory of rules is not followed. Link each rule file instead.';
  return { ...entry, diagnostics: [warning('out_of_scope', message, path)] };
}

/** A file's bytes as they are indexed and served: UTF-8 throughout, and of a notebook only its cells. */
export function servedContent(path: string, bytes: Uint8Array): Uint8Array {
  if (isNotebook(path)) return toBytes(notebookText(toText(bytes)));
  return isUtf8(bytes) ? bytes : toBytes(toText(bytes));
}

/** A file's entry, and the term vector of each of its objects. */
export function describeFile(
  plan: ReadPlan,
  bytes: Uint8Array,
  blob: string,
): { entry: FileEntry; vectors: TermVector[] } {
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) {
    const why = 'it holds NUL bytes, as binary and UTF-16 files do; text must be saved as UTF-8';
    const entry = { ...describeSkipped(plan, why), hasNul: true };
    if (!isDenyFile(plan.path) && !LAYOUT_FILES.includes(nameOf(plan.path))) return { entry, vectors: [] };
    const diagnostics = [warning('unreadable', `What it says is not heeded: ${why}.`, plan.path)];
    return { entry: { ...entry, diagnostics }, vectors: [] };
  }
  const { path, reader } = plan;
  const collection = reader && 'readBytes' in reader ? reader.readBytes(path, bytes, plan.layout) : undefined;
  if (!collection && bytes.length > plan.ordinaryMaxBytes) {
    const ordinary = { ...plan, reader: undefined, maxBytes: plan.ordinaryMaxBytes };
    return { entry: describeOversized(ordinary, bytes.length), vectors: [] };
  }
  const content = collection ? bytes : servedContent(path, bytes);
  const text = collection ? '' : toText(content);
  const { reading, guidance } = collection ? { reading: collection } : readDrafts(plan, text);
  const searchedLength = MAX_SEARCHED_LENGTH / reading.length;
  const indexed = reading.flatMap((item) =>
    'severity' in item ? [] : indexDraft(item, plan, content, text, { blob, fileBytes: bytes.length }, searchedLength),
  );
  const objects = indexed.map(({ object }) => object);
  const uris = objects.map((object) => object.uri).join('\0');
  const imports =
    !guidance && isMarkdown(path) && text.includes('@') ? present(importsIn(path, plainText(text), true)) : undefined;
  const diagnostics = present(reading.filter((item) => 'severity' in item));
  const lacksTickets = reader?.isTracker && ('readBytes' in reader || diagnostics) && !objects[0]?.ticket;
  const entry = {
    path,
    objects,
    ...(lacksTickets && { lacksTickets }),
    ...(imports && { imports }),
    diagnostics,
    claimedBy: plan.sourceClass?.id,
    guidance,
    blob,
    ...(collection && { collectionBytes: bytes.length }),
    digest: objects.length === 0 ? undefined : BigInt(`0x${hash('sha256', `${path}\0${blob}\0${uris}`)}`),
  };
  return { entry, vectors: indexed.map(({ vector }) => vector) };
}

function readDrafts(plan: ReadPlan, text: string): ReadResult {
  const { path, sourceClass, reader } = plan;
  if (sourceClass) {
    const reading = readLayerFile(path, sourceClass.kind, text);
    if (!reader || reading.some((item) => 'kind' in item && item.kind === 'context')) return { reading };
  }
  return reader && 'read' in reader ? reader.read(path, text, plan) : { reading: [readOrdinary(path, text)] };
}

function indexDraft(
  draft: Draft,
  plan: ReadPlan,
  fileContent: Uint8Array,
  text: string,
  file: Pick<CatalogObject, 'blob' | 'fileBytes'>,
  searchedLength: number,
): { object: CatalogObject; vector: TermVector } {
  const { member, ...fields } = draft;
  const { path, sourceClass, reader, section } = plan;
  const content = member ? toBytes(draft.ticket ? member.text.slice(0, searchedLength) : member.text) : fileContent;
  const object = {
    ...fields,
    uri: uriOf(draft.kind, draft.identity),
    path,
    role: classifyRole(roleOfKind(draft.kind), path, text),
    sourceClass: sourceClass && (!reader || draft.identity !== path) ? sourceClass.id : 'repository',
    ...(section !== undefined && { section }),
    ...(member && { member: member.place, ...(member.slice ? { slice: member.slice } : { text: member.text }) }),
    size: member ? Buffer.byteLength(member.text) : content.length,
    ...file,
  };
  const labels = [draft.identity === path ? '' : draft.identity, draft.title ?? '', draft.description ?? ''];
  const isLabelled = reader?.isLabelled ?? false;
  return { object, vector: documentVector(object, { content, text: member ? '' : text, labels, isLabelled }) };
}

/** A tracker's file as the object that any other file of its path would be. It is served, and never searched. */
export function asWholeFile({ path, objects: [first], blob, collectionBytes }: FileEntry): CatalogObject | undefined {
  const ticket = collectionBytes === undefined && first?.ticket ? first : undefined;
  const size = collectionBytes ?? ticket?.fileBytes;
  if (blob === undefined || size === undefined || size > HIGHEST_MAX_BYTES) return undefined;
  const kind = ordinaryKindOf(path);
  return {
    uri: uriOf(kind, path),
    kind,
    identity: path,
    path,
    role: classifyRole(roleOfKind(kind), path, ''),
    title: ticket?.title,
    metadata: ticket?.metadata,
    sourceClass: 'repository',
    size,
    fileBytes: size,
    blob,
  };
}
