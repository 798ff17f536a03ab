import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { present } from '../base/collections.js';
import { error, warning } from '../base/diagnostics.js';
import { directoryOf, resolveFrom } from '../base/paths.js';
import { isMarkdown } from '../formats/file-types.js';
import { splitFrontMatter } from '../formats/front-matter.js';
import { readLooseHeader } from '../formats/loose-header.js';
import { titleOf } from '../formats/markdown.js';
import { textOf } from '../formats/values.js';
import type { Diagnostic } from '../schema/diagnostic.js';
import { outlineOf } from '../search/outline.js';
import { vectorOf } from '../search/term-vector.js';
import { toBytes, toText } from '../search/words.js';
import { readDecision } from './conventions/decisions.js';
import { ordinaryKindOf, roleOf } from './conventions/defaults.js';
import { readGuidance, readSkill } from './conventions/read-guidance.js';
import { governedFrom } from './conventions/vendors.js';
import { type Reading, readLayerFile } from './layer/read-layer-file.js';
import { type CatalogObject, type Draft, type FileEntry, type GuidanceText, uriOf } from './model.js';
import type { ReadPlan } from './read-plan.js';

const SNIFFED_BYTES = 8192;

/** A file that gives no objects. It is reported when a class or a convention wanted it. */
export function describeSkipped(plan: ReadPlan, why: string, errorCode?: string): FileEntry {
  const { path, sourceClass, convention } = plan;
  const message = `Not indexed: ${why}.`;
  const isError = errorCode === 'unreadable' || (errorCode !== undefined && sourceClass && !convention);
  const diagnostics: Diagnostic[] = [];
  if (isError) diagnostics.push(error(errorCode, message, path));
  else if (sourceClass || convention) diagnostics.push(warning('out_of_scope', message, path));
  if (plan.isTrackedSecret) {
    diagnostics.push(
      warning('tracked_secret', 'Git tracks a file with the name of a secret. It is never read or served.', path),
    );
  }
  return { path, objects: [], skipped: why, claimedBy: sourceClass?.id, diagnostics: present(diagnostics) };
}

export const describeOversized = (plan: ReadPlan, size: number): FileEntry =>
  describeSkipped(
    plan,
    `its ${size} bytes pass the limit of ${plan.maxBytes}`,
    plan.isScoped ? undefined : 'oversized',
  );

/** `target` is relative to the link's directory. */
export function describeLink({ path, place }: ReadPlan, target: string): FileEntry {
  const named = resolveFrom(directoryOf(path), target) ?? '';
  const entry = { path, objects: [], skipped: 'it is a symlink, which is never an object of its own' };
  if (place) return { ...entry, link: named };
  // Rules in another vendor's directory are read there.
  if (governedFrom(path) === undefined || governedFrom(named) !== undefined) return entry;
  const message = 'Not indexed: a symlink to a directory of rules is not followed. Link each rule file instead.';
  return { ...entry, diagnostics: [warning('out_of_scope', message, path)] };
}

export function describeFile(plan: ReadPlan, content: Uint8Array, blob: string): FileEntry {
  if (content.subarray(0, SNIFFED_BYTES).includes(0)) {
    return describeSkipped(plan, 'it holds NUL bytes, as binary and UTF-16 files do; text must be saved as UTF-8');
  }
  if (!isUtf8(content)) return describeSkipped(plan, 'it is not valid UTF-8; save it as UTF-8', 'invalid_utf8');
  const { path } = plan;
  const text = toText(content);
  const { reading, guidance } = read(plan, text);
  const objects = reading.flatMap((item) => ('severity' in item ? [] : index(item, plan, content, text, blob)));
  const uris = objects.map((object) => object.uri).join('\0');
  return {
    path,
    objects,
    diagnostics: present(reading.filter((item) => 'severity' in item)),
    claimedBy: plan.sourceClass?.id,
    guidance,
    blob,
    digest: objects.length === 0 ? undefined : BigInt(`0x${hash('sha256', `${path}\0${blob}\0${uris}`)}`),
  };
}

function read(
  { path, sourceClass, convention, place }: ReadPlan,
  text: string,
): { reading: Reading; guidance?: GuidanceText } {
  if (sourceClass) {
    const reading = readLayerFile(path, sourceClass.kind, text);
    if (!convention || reading.some((item) => 'kind' in item && item.kind === 'context')) return { reading };
  }
  if (convention === 'skill') return { reading: [readSkill(path, text)] };
  if (convention === 'adr') return { reading: [readDecision(path, text)] };
  if (!convention) return { reading: [readOrdinary(path, text)] };
  const { reading, guidance } = readGuidance(path, convention, place, text);
  return { reading: [reading], guidance };
}

function readOrdinary(path: string, text: string): Draft {
  const draft = { kind: ordinaryKindOf(path), identity: path };
  const split = draft.kind === 'document' && isMarkdown(path) ? splitFrontMatter(text) : undefined;
  if (!split || 'problem' in split) return draft;
  const metadata = split.header === undefined ? undefined : readLooseHeader(split.header);
  return {
    ...draft,
    metadata,
    title: titleOf(split.body) ?? textOf(metadata?.title),
    description: textOf(metadata?.description),
  };
}

function index(draft: Draft, plan: ReadPlan, fileContent: Uint8Array, text: string, blob: string): CatalogObject {
  const { member, ...fields } = draft;
  const { path, sourceClass, convention, section } = plan;
  const role = roleOf(draft.kind, path, text);
  const content = member ? toBytes(member.text) : fileContent;
  const { outline, names } = outlineOf(path, member ? '' : text, convention === 'context');
  const labels = [draft.identity === path ? '' : draft.identity, draft.title ?? '', draft.description ?? ''];
  // An agent picks a skill by its name and description, so its body must not draw it in.
  const body = convention === 'skill' ? toBytes(labels.join(' ')) : content;
  const symbols = role === 'record' ? labels : role === 'prose' ? [...labels, ...names] : names;
  return {
    ...fields,
    uri: uriOf(draft.kind, draft.identity),
    path,
    role,
    sourceClass: sourceClass && (!convention || draft.identity !== path) ? sourceClass.id : 'repository',
    section,
    member: member?.place,
    fileBytes: fileContent.length,
    blob,
    content,
    outline,
    vector: vectorOf({ body, path, symbols }),
  };
}
