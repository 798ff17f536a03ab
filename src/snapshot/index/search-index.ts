import { remember, sumOf } from '../../common/base/collections.js';
import { ROLES, type Role, type Searchable } from './document.js';
import { postingRange, type Segment, seek } from './segment.js';

/** A segment and its documents, as plain data. */
export interface StoredPart<Document> {
  readonly segment: Segment;
  readonly documents: readonly Document[];
  /** The words in each document's body. */
  readonly lengths: Uint32Array;
  /** What was parsed of each document's file, packed. */
  readonly facts: readonly string[];
  /** 1 for each document that has since been removed. */
  readonly removed: Uint8Array;
  readonly removedPlaces: readonly number[];
  /** Of the documents that are not removed. */
  readonly totalLength: number;
}

/** A document's id in the index is `firstId` plus its place in the part. */
export interface Part<Document> extends StoredPart<Document> {
  readonly firstId: number;
}

/** By the documents of a part, which outlive many indexes. */
const places = new WeakMap<readonly unknown[], Map<unknown, number>>();

export function placesIn<Document>({ documents }: StoredPart<Document>): ReadonlyMap<Document, number> {
  let known = places.get(documents);
  if (!known) {
    known = new Map();
    for (const document of documents) known.set(document, known.size);
    places.set(documents, known);
  }
  return known as Map<Document, number>;
}

export const liveCount = ({ documents, removedPlaces }: StoredPart<unknown>): number =>
  documents.length - removedPlaces.length;

/**
 * Immutable parts of bounded size. Every statistic counts live documents only, so the scores are
 * those of a cold start, however the documents are spread over the parts.
 */
export class SearchIndex<Document> {
  readonly parts: readonly Part<Document>[];
  readonly size: number;
  /** Every id is below this. */
  readonly idLimit: number = 0;
  readonly averageLength: number;
  /** By part, once it was asked. */
  private readonly places: ReadonlyMap<Document, number>[] = [];

  constructor(stored: readonly StoredPart<Document>[] = []) {
    const parts: Part<Document>[] = [];
    for (const part of stored) {
      parts.push({ ...part, firstId: this.idLimit });
      this.idLimit += part.documents.length;
    }
    this.parts = parts;
    this.size = sumOf(parts, liveCount);
    this.averageLength = Math.max(1, sumOf(parts, (part) => part.totalLength) / Math.max(1, this.size));
  }

  document(id: number): Document {
    const { documents, firstId } = this.partOf(id);
    return documents[id - firstId] as Document;
  }

  factsOf(id: number): string | undefined {
    const { facts, firstId } = this.partOf(id);
    return facts[id - firstId] || undefined;
  }

  idOf(document: Document): number | undefined {
    for (let at = 0; at < this.parts.length; at++) {
      const part = this.parts[at] as Part<Document>;
      this.places[at] ??= placesIn(part);
      const place = this.places[at]?.get(document);
      if (place !== undefined && !part.removed[place]) return part.firstId + place;
    }
    return undefined;
  }

  /** The packed counts of `term` in one document; 0 when it lacks the term. */
  countsOf(id: number, term: number): number {
    const { segment, firstId } = this.partOf(id);
    const { start, end } = postingRange(segment, term);
    const at = seek(segment.documents, id - firstId, start, end);
    return at < end && segment.documents[at] === id - firstId ? (segment.counts[at] as number) : 0;
  }

  /** How many documents hold `term`. */
  frequency(term: number): number {
    let frequency = 0;
    for (const { segment, removed, removedPlaces } of this.parts) {
      const { start, end } = postingRange(segment, term);
      frequency += end - start;
      if (end - start < 8 * removedPlaces.length) {
        for (let at = start; at < end; at++) frequency -= removed[segment.documents[at] as number] as number;
        continue;
      }
      for (const place of removedPlaces) {
        const at = seek(segment.documents, place, start, end);
        if (at < end && segment.documents[at] === place) frequency--;
      }
    }
    return frequency;
  }

  /** The ids of the documents that hold `term` with any bit of `fields` set in its counts. */
  holderIds(term: number, fields = 0xffff): number[] {
    const ids: number[] = [];
    for (const { segment, firstId, removed } of this.parts) {
      const { start, end } = postingRange(segment, term);
      for (let at = start; at < end; at++) {
        const place = segment.documents[at] as number;
        if (!removed[place] && (segment.counts[at] as number) & fields) ids.push(firstId + place);
      }
    }
    return ids;
  }

  holders(term: number, fields?: number): Document[] {
    return this.holderIds(term, fields).map((id) => this.document(id));
  }

  private partOf(id: number): Part<Document> {
    let at = this.parts.length - 1;
    while ((this.parts[at] as Part<Document>).firstId > id) at--;
    return this.parts[at] as Part<Document>;
  }
}

/** By the documents of a part. A large one outlives many snapshots. */
const knownRoles = new WeakMap<readonly Searchable[], Uint8Array>();

/** The place in `ROLES` of each document's role, in a flat array, since visiting thousands of objects is what costs. */
export function rolesOf(documents: readonly Searchable[]): Uint8Array {
  return remember(knownRoles, documents, () => Uint8Array.from(documents, ({ role }) => ROLES.indexOf(role)));
}

export function holdersInRole<Document extends Searchable>(
  { parts }: SearchIndex<Document>,
  term: number,
  role: Role,
): Document[] {
  const holders: Document[] = [];
  const wanted = ROLES.indexOf(role);
  for (const { segment, documents, removed } of parts) {
    const roles = rolesOf(documents);
    const { start, end } = postingRange(segment, term);
    for (let at = start; at < end; at++) {
      const place = segment.documents[at] as number;
      if (roles[place] === wanted && !removed[place]) holders.push(documents[place] as Document);
    }
  }
  return holders;
}
