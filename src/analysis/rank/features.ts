import { saturation } from '../../snapshot/index/bm25.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { BODY_MASK, IN_FILE_NAME } from '../../snapshot/index/term-vector.js';
import type { Contender, Partners } from './contenders.js';
import type { MentionKind } from './mentions.js';
import type { Query } from './query.js';

export type FeatureName = keyof typeof import('./weights.json');

/** One thing that speaks for a document. `weights.json` says how much it counts. */
export interface Feature {
  name: FeatureName;
  /** `relative` is divided by the best candidate's. `standing` holds whatever the task, so it counts only as far as the document matches. */
  scale?: 'relative' | 'standing';
  /** From 0 to about 1, after its `scale`. */
  read(candidate: Contender, query: Query, partners: Partners): number;
}

/** Recency falls with the logarithm of the commits since, to nothing at about this many. */
const RECENCY_HORIZON = 5000;
/** The sum of the other features at which those of standing count in full. */
const SOLID_MATCH = 2;

function shareIn(parts: readonly number[], holds: (part: number) => boolean): number {
  let held = 0;
  for (const part of parts) if (holds(part)) held++;
  return held / (parts.length || 1);
}

const mention =
  (kind: MentionKind, curve = (strength: number) => strength) =>
  ({ mentions }: Contender): number =>
    curve(mentions[kind]?.strength ?? 0);

function bestPartner({ files }: Partners, likeness: (partner: Contender) => number): number {
  let best = 0;
  for (const { candidate, weight } of files) if (weight > best) best = Math.max(best, weight * likeness(candidate));
  return best;
}

const isInPath = ({ naming }: Contender, part: number): boolean =>
  naming.name.includes(part) || naming.directory.includes(part);

const nameInTitle = ({ naming }: Contender, { inTitle }: Query): number =>
  shareIn(naming.name, (part) => inTitle.has(part));

/** A query names its subject first, and then says more about it. */
function nameLeads(candidate: Contender, query: Query): number {
  const first =
    candidate.sums.titleWords > 0 &&
    candidate.held.find(({ term, inAnyForm }) => term.titleWeight > 0 && inAnyForm & IN_FILE_NAME);
  return first ? nameInTitle(candidate, query) / (1 + query.titleWords.indexOf(first.term)) : 0;
}

export const FEATURES: readonly Feature[] = [
  { name: 'path', read: mention('path') },
  { name: 'module', read: mention('module') },
  { name: 'frame', read: mention('frame', (near) => near ** 3) },
  { name: 'member', read: mention('member', Math.log1p) },
  { name: 'titleSymbol', read: mention('titleSymbol', Math.log1p) },
  { name: 'titleType', read: mention('titleType', Math.log1p) },
  { name: 'symbol', read: mention('symbol', Math.log1p) },
  { name: 'text', scale: 'relative', read: ({ sums }) => sums.text },
  { name: 'rareWords', scale: 'relative', read: ({ sums }) => sums.rareWords },
  { name: 'inPath', scale: 'relative', read: ({ sums }) => sums.inPath },
  { name: 'title', scale: 'relative', read: ({ sums }) => sums.title },
  { name: 'titleCount', scale: 'relative', read: ({ sums }) => sums.titleCount },
  { name: 'titleWords', read: ({ sums }, { titleWeight }) => sums.titleWords / titleWeight },
  { name: 'titleDefined', read: ({ sums }, { titleWeight }) => sums.titleDefined / titleWeight },
  { name: 'titleInDirectory', read: ({ sums }, { titleWeight }) => sums.titleInDirectory / titleWeight },
  {
    name: 'nameInTitle',
    read: (c, query) => nameInTitle(c, query) ** 2,
  },
  { name: 'nameLeads', read: nameLeads },
  {
    name: 'scope',
    read: (c, { scope }) => shareIn(scope, (part) => isInPath(c, part)),
  },
  {
    name: 'messages',
    scale: 'relative',
    read: ({ activity }, { messages }) => messages.of(activity),
  },
  {
    name: 'changesWith',
    scale: 'relative',
    read: ({ activity }, _, { coChanges }) => Math.sqrt(coChanges.of(activity)),
  },
  {
    name: 'namedAlike',
    read: ({ naming }, _, partners) =>
      bestPartner(partners, (other) => Number(other.naming.subject === naming.subject)),
  },
  {
    name: 'placedAlike',
    read: (c, _, partners) =>
      c.document.role !== 'test'
        ? 0
        : bestPartner(partners, ({ naming }) => shareIn(naming.ending, (part) => isInPath(c, part))),
  },
  {
    name: 'usesPartner',
    read: (c, { corpus }, partners) =>
      c.document.role !== 'test'
        ? 0
        : bestPartner(partners, ({ naming }) =>
            saturation(corpus.index.countsOf(c.id, naming.subjectTerm) & BODY_MASK, 1, 2),
          ),
  },
  {
    name: 'recency',
    scale: 'standing',
    read: ({ activity }, { corpus }) =>
      Math.max(0, 1 - Math.log1p(activity?.age ?? corpus.history.commits.length) / Math.log(RECENCY_HORIZON)),
  },
  { name: 'shallow', scale: 'standing', read: ({ naming }) => 1 / Math.sqrt(naming.level) },
  { name: 'noHeader', scale: 'standing', read: ({ naming }) => Number(!naming.isHeader) },
  {
    name: 'testName',
    scale: 'standing',
    read: ({ document, naming }) => Number(document.role === 'test' && naming.hasTestName),
  },
];

const STANDING_LAST = [...FEATURES.entries()].sort(
  ([, a], [, b]) => Number(a.scale === 'standing') - Number(b.scale === 'standing'),
);
const NO_FEATURES = FEATURES.map(() => Number.NaN);

/** A candidate with its features, in the order of `FEATURES`. */
export interface Measured<Document extends Searchable> {
  candidate: Contender<Document>;
  features: number[];
  prior: number;
}

/** Reads every feature of every candidate, and scales each against the other candidates. */
export function measure<Document extends Searchable>(
  candidates: readonly Contender<Document>[],
  query: Query<Document>,
  partners: Partners,
  priorOf: (document: Document) => number,
): Measured<Document>[] {
  const rows = candidates.map((candidate) => ({
    candidate,
    features: NO_FEATURES.slice(),
    prior: priorOf(candidate.document),
  }));
  const matches = new Float64Array(rows.length);
  // A feature at a time, and those of standing last, since they count as far as the others match.
  for (const [at, { scale, read }] of STANDING_LAST) {
    let best = scale === 'relative' ? Number.MIN_VALUE : 1;
    for (const { candidate, features, prior } of rows) {
      const value = read(candidate, query, partners);
      features[at] = value;
      if (scale === 'relative') best = Math.max(best, Math.min(1, prior) * value);
    }
    for (let row = 0; row < rows.length; row++) {
      const { features } = rows[row] as Measured<Document>;
      const value = (features[at] as number) / best;
      const match = matches[row] as number;
      features[at] = scale === 'standing' ? value * Math.min(1, match / SOLID_MATCH) : value;
      if (scale !== 'standing') matches[row] = match + value;
    }
  }
  return rows;
}
