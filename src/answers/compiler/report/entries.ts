import { present, remember } from '../../../common/base/collections.js';
import { compareText } from '../../../common/base/order.js';
import { directoryOf } from '../../../common/base/paths.js';
import { asItems, asMapping, asText, asTexts } from '../../../common/formats/values.js';
import {
  type ContextEntry,
  type Discovery,
  type EntryProvenance,
  SELECTOR_MEANINGS,
} from '../../../common/schema/entry.js';
import { type CatalogObject, excerptUri } from '../../../snapshot/catalog/model.js';
import type { Snapshot } from '../../../snapshot/catalog/snapshot.js';
import type { Span } from '../../../snapshot/facts/chunks.js';
import type { Purchase } from '../budget/account.js';
import { isRequired } from '../budget/allocator.js';
import { type Candidate, rounded } from '../select/candidates.js';
import { tokensFor } from '../tiers.js';

const SELECTOR_ORDER = Object.keys(SELECTOR_MEANINGS);
const VERSION_FIELDS = ['updated_at', 'version', 'date', 'created_at'];
const FACT_FIELDS = [
  'class',
  'status',
  'priority',
  'milestone',
  'profile',
  'date',
  'version',
  'updated_at',
  'branch',
  'head',
  'task_id',
];

export const provenanceOf = ({ path, sourceClass, section, fileBytes }: CatalogObject): EntryProvenance => ({
  path,
  directory: directoryOf(path),
  source_class: sourceClass,
  section,
  bytes: fileBytes,
});

/** The commits that an object cites as evidence. */
export function citedEvidence({ metadata }: CatalogObject): { commit: string; covers?: string }[] {
  return asItems(metadata?.evidence).flatMap((item) => {
    const { commit, covers } = asMapping(item);
    const id = asText(commit);
    return id === undefined ? [] : { commit: id, covers: asText(covers) };
  });
}

/** The definitions that hold all of some lines, the outermost first, as `class Order › total`. */
export function describeEnclosure(
  snapshot: Snapshot,
  object: CatalogObject,
  { first, last }: Span,
): string | undefined {
  const around = snapshot
    .facts(object)
    .definitions.filter(({ lines }) => lines[0] < first && lines[1] >= (first + last) / 2);
  const names = around.slice(-3).map(({ kind, name }, at) => (at === 0 ? `${kind} ${name}` : name));
  return present(names.join(' › '));
}

function factsOf(snapshot: Snapshot, object: CatalogObject, span: Span | undefined): ContextEntry['facts'] {
  const { metadata } = object;
  const within = span && describeEnclosure(snapshot, object, span);
  const ofExcerpt = span && { blob: object.blob, lines: `${span.first}-${span.last}`, ...(within && { within }) };
  if (!metadata) return ofExcerpt;
  const facts = Object.entries({
    ...Object.fromEntries(FACT_FIELDS.map((field) => [field, asText(metadata[field])])),
    tags: asTexts(metadata.tags).join(', '),
    scope: Array.isArray(metadata.scope) ? asTexts(metadata.scope).join(', ') : undefined,
    commits:
      object.kind === 'issue' ? [...new Set(citedEvidence(object).map(({ commit }) => commit))].join(', ') : undefined,
    ...ofExcerpt,
  }).filter((fact): fact is [string, string] => Boolean(fact[1]));
  return facts.length === 0 ? undefined : Object.fromEntries(facts.sort(([a], [b]) => compareText(a, b)));
}

const MAX_DISCOVERIES = 12;
const discoveries = new WeakMap<Candidate, { rows: Discovery[]; more: number }>();

/** The most confident ways to an object and the shortest, with a count of the rest. */
export function listDiscoveries(candidate: Candidate): { rows: Discovery[]; more: number } {
  return remember(discoveries, candidate, () => {
    const all = distinctWays(candidate);
    const shortest = all.reduce((best, row) => (row.depth < best.depth ? row : best));
    const rows = all.filter((row, at) => at < MAX_DISCOVERIES || row === shortest);
    return { rows, more: all.length - rows.length + candidate.moreWays };
  });
}

/** One row for each distinct selector, edge and reason: the shortest, then the strongest. */
function distinctWays({ ways }: Candidate): Discovery[] {
  const rows = new Map<string, Discovery & { isAlias?: boolean }>();
  for (const way of ways.toSorted(
    (a, b) => a.depth - b.depth || b.confidence - a.confidence || b.relevance - a.relevance,
  )) {
    const { selector, via, edge, depth, confidence, isAlias } = way;
    const reason = typeof way.reason === 'string' ? way.reason : way.reason();
    const key = `${selector} ${edge} ${reason}`;
    if (!rows.has(key))
      rows.set(key, {
        selector,
        reason,
        via,
        edge,
        depth,
        confidence,
        isAlias,
        weight: rounded(way.weight ?? way.relevance),
      });
  }
  return [...rows.values()]
    .sort(
      (a, b) =>
        b.confidence - a.confidence ||
        a.depth - b.depth ||
        SELECTOR_ORDER.indexOf(a.selector) - SELECTOR_ORDER.indexOf(b.selector) ||
        Number(a.isAlias ?? false) - Number(b.isAlias ?? false) ||
        compareText(a.reason, b.reason),
    )
    .map(({ isAlias, ...row }) => row);
}

export function buildEntry(snapshot: Snapshot, { candidate, span, relevance }: Purchase): ContextEntry {
  const { rows: discoveries, more } = listDiscoveries(candidate);
  const { object, tier } = candidate;
  const bytes = span ? span.end - span.start : object.size;
  return {
    uri: excerptUri(object.uri, span),
    kind: object.kind,
    title: object.title,
    provenance: provenanceOf(object),
    tier,
    relevance,
    confidence: (discoveries[0] as Discovery).confidence,
    discovered_by: discoveries,
    more_discoveries: more || undefined,
    depth: discoveries.reduce((least, { depth }) => Math.min(least, depth), Number.POSITIVE_INFINITY),
    cost_tokens: tokensFor(bytes),
    cost_bytes: bytes,
    version: VERSION_FIELDS.map((field) => asText(object.metadata?.[field])).find((text) => text !== undefined),
    status: object.status,
    required: isRequired(candidate),
    facts: factsOf(snapshot, object, span),
  };
}
