import { sumOf } from '../../common/base/collections.js';
import { liveCount, placesIn, SearchIndex, type StoredPart } from '../index/search-index.js';
import { concatenate, type ForwardPostings, invert, type Segment, uninvert } from '../index/segment.js';
import type { TermVector } from '../index/term-vector.js';

/** The vectors of some documents, in a form that crosses from a worker without a copy. */
export interface Vectors extends ForwardPostings {
  lengths: number[];
  facts: string[];
}

export const joinVectors = (vectors: readonly TermVector[]): Vectors => ({
  ...concatenate(vectors.map(({ terms, counts }) => ({ terms, counts, ends: Uint32Array.of(terms.length) }))),
  lengths: vectors.map(({ length }) => length),
  facts: vectors.map(({ facts = '' }) => facts),
});

interface SegmentInput {
  old: { segment: Segment; removed: Uint8Array }[];
  fresh: ForwardPostings[];
}

export const buildSegment = ({ old, fresh }: SegmentInput): Segment =>
  invert(concatenate([...old.map(({ segment, removed }) => uninvert(segment, removed)), ...fresh]));

/** When parts are closed and merged, by their number of postings. */
interface PartSizes {
  /** A part is closed at this size, so that building one needs little memory however large the tree is. */
  full: number;
  /** A part under this takes in the next edit. */
  tiny: number;
  /** Parts under this merge when several have gathered. */
  small: number;
}

export const PART_SIZES: PartSizes = { full: 2_000_000, tiny: 30_000, small: 400_000 };
const MAX_DOCUMENTS = 30_000;
const MAX_SMALL_PARTS = 4;

function without<Document>(part: StoredPart<Document>, gone: readonly Document[]): StoredPart<Document> {
  const places = gone.flatMap((document) => placesIn(part).get(document) ?? []).filter((at) => !part.removed[at]);
  if (places.length === 0) return part;
  const removed = part.removed.slice();
  for (const place of places) removed[place] = 1;
  const totalLength = part.totalLength - sumOf(places, (place) => part.lengths[place] as number);
  return { ...part, removed, removedPlaces: part.removedPlaces.concat(places), totalLength };
}

/** Makes the next index from the one before and the documents that are read since. */
export class IndexWriter<Document> {
  private readonly parts: StoredPart<Document>[];
  private documents: Document[] = [];
  private vectors: Vectors[] = [];

  constructor(
    before: SearchIndex<Document>,
    private readonly build: (input: SegmentInput) => Promise<Segment>,
    private readonly sizes: PartSizes,
  ) {
    this.parts = [...before.parts];
  }

  async add(documents: readonly Document[], vectors: Vectors): Promise<void> {
    if (documents.length === 0) return;
    this.documents = this.documents.concat(documents);
    this.vectors.push(vectors);
    if (this.documents.length >= MAX_DOCUMENTS || sumOf(this.vectors, ({ terms }) => terms.length) >= this.sizes.full)
      this.parts.push(await this.merge([]));
  }

  /** Rebuilds the parts that hold these documents. A removed one otherwise leaves the hashes of its words behind. */
  async purge(gone: readonly Document[]): Promise<void> {
    for (const [at, part] of this.parts.entries()) {
      const rest = without(part, gone);
      if (rest !== part) this.parts[at] = await this.merge([rest]);
    }
  }

  async finish(gone: readonly Document[]): Promise<SearchIndex<Document>> {
    const parts = this.parts.map((part) => without(part, gone)).filter((part) => liveCount(part) > 0);
    const under = (postings: number) => parts.filter(({ segment }) => segment.counts.length < postings);
    const small = under(this.sizes.small);
    const merged = new Set([
      ...(small.length > MAX_SMALL_PARTS ? small : this.documents.length > 0 ? under(this.sizes.tiny) : []),
      ...parts.filter((part) => liveCount(part) < part.documents.length / 2).slice(0, 1),
    ]);
    const rest = merged.size + this.documents.length > 0 ? [await this.merge([...merged])] : [];
    return new SearchIndex([...parts.filter((part) => !merged.has(part)), ...rest]);
  }

  private async merge(old: readonly StoredPart<Document>[]): Promise<StoredPart<Document>> {
    const fresh = this.vectors;
    const live = <Item>(part: StoredPart<Document>, items: Iterable<Item>): Item[] =>
      [...items].filter((_, place) => !part.removed[place]);
    const documents = old.flatMap((part) => live(part, part.documents)).concat(this.documents);
    const lengths = Uint32Array.from([
      ...old.flatMap((part) => live(part, part.lengths)),
      ...fresh.flatMap((vectors) => vectors.lengths),
    ]);
    const facts = [...old.flatMap((part) => live(part, part.facts)), ...fresh.flatMap((vectors) => vectors.facts)];
    [this.documents, this.vectors] = [[], []];
    const segment = await this.build({ old: old.map(({ segment, removed }) => ({ segment, removed })), fresh });
    const removed = new Uint8Array(documents.length);
    return { segment, documents, lengths, facts, removed, removedPlaces: [], totalLength: sumOf(lengths, Number) };
  }
}
