import { extensionOf } from '../../common/base/paths.js';
import { hasTestName, isProgramSource } from '../../common/formats/file-types.js';
import { saturation, symbolCountOf } from '../../snapshot/index/bm25.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { BODY_MASK, IN_DIRECTORY, IN_FILE_NAME } from '../../snapshot/index/term-vector.js';
import type { Contender, Held, Partners } from './contenders.js';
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
const FUNCTION_WORD_WEIGHT = 0.2;
const SLOW_SATURATION = 9;
const NAME_AS_OCCURRENCES = 3;

function sum({ held }: Contender, gain: (held: Held) => number): number {
  let total = 0;
  for (const one of held) total += gain(one);
  return total;
}

export const textScore = (c: Contender): number =>
  sum(
    c,
    ({ term, counts }) =>
      term.weight * (term.isTelling ? 1 : FUNCTION_WORD_WEIGHT) * saturation(counts, c.relativeLength, SLOW_SATURATION),
  );

/** A file need not repeat what its name says. */
const occurrences = (counts: number): number =>
  (counts & BODY_MASK) + (counts & IN_FILE_NAME ? NAME_AS_OCCURRENCES : 0);

/** The share of the title that it holds in some field, in any form. */
const titleIn =
  (holds: (counts: number) => number) =>
  (c: Contender, { titleWeight }: Query): number =>
    sum(c, ({ term, inAnyForm }) => (term.titleWeight > 0 && holds(inAnyForm) ? term.titleWeight : 0)) / titleWeight;

const shareIn = (parts: readonly number[], holds: (part: number) => boolean): number =>
  parts.length === 0 ? 0 : parts.filter(holds).length / parts.length;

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
  const first = candidate.held.find(({ term, inAnyForm }) => term.titleWeight > 0 && inAnyForm & IN_FILE_NAME);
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
  { name: 'text', scale: 'relative', read: textScore },
  {
    name: 'rareWords',
    scale: 'relative',
    read: (c) => sum(c, ({ term, counts }) => (counts && term.isTelling ? term.weight / Math.sqrt(term.frequency) : 0)),
  },
  {
    name: 'inPath',
    scale: 'relative',
    read: (c) => sum(c, ({ term, inAnyForm }) => (inAnyForm & (IN_DIRECTORY | IN_FILE_NAME) ? term.weight : 0)),
  },
  {
    name: 'title',
    scale: 'relative',
    read: (c) =>
      sum(c, ({ term, inAnyForm }) => term.titleWeight && term.titleWeight * saturation(inAnyForm, c.relativeLength)),
  },
  {
    name: 'titleCount',
    scale: 'relative',
    read: (c) =>
      sum(c, ({ term, inAnyForm }) => term.titleWeight && term.titleWeight * Math.log1p(occurrences(inAnyForm))),
  },
  { name: 'titleWords', read: titleIn((counts) => counts) },
  { name: 'titleDefined', read: titleIn(symbolCountOf) },
  { name: 'titleInDirectory', read: titleIn((counts) => counts & IN_DIRECTORY) },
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
        : bestPartner(partners, ({ naming }) =>
            shareIn([...naming.directory.slice(-1), ...naming.name], (part) => isInPath(c, part)),
          ),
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
  {
    name: 'shallow',
    scale: 'standing',
    read: ({ document }) => 1 / Math.sqrt(document.path.split('/').length),
  },
  {
    name: 'noHeader',
    scale: 'standing',
    read: ({ document }) =>
      Number(!/^h(?:h|pp|xx)?$|^pyi$/.test(extensionOf(document.path)) && !document.path.endsWith('.d.ts')),
  },
  {
    name: 'testName',
    scale: 'standing',
    read: ({ document }) =>
      Number(document.role === 'test' && hasTestName(document.path) && isProgramSource(document.path)),
  },
];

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
    features: FEATURES.map(({ read }) => read(candidate, query, partners)),
    prior: priorOf(candidate.document),
  }));
  const matches = new Float64Array(rows.length);
  FEATURES.forEach(({ scale }, at) => {
    if (scale === 'standing') return;
    let best = scale === 'relative' ? Number.MIN_VALUE : 1;
    if (scale === 'relative')
      for (const { features, prior } of rows) best = Math.max(best, Math.min(1, prior) * (features[at] as number));
    rows.forEach(({ features }, row) => {
      features[at] = (features[at] as number) / best;
      matches[row] = (matches[row] as number) + (features[at] as number);
    });
  });
  FEATURES.forEach(({ scale }, at) => {
    if (scale !== 'standing') return;
    rows.forEach(({ features }, row) => {
      features[at] = (features[at] as number) * Math.min(1, (matches[row] as number) / SOLID_MATCH);
    });
  });
  return rows;
}
