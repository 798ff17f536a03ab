import { directoryOf, extensionOf, levelOf, nameOf } from '../../common/base/paths.js';
import { hasTestName, isProgramSource } from '../../common/formats/file-types.js';
import { mergeCounts } from '../../snapshot/index/bm25.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { modulePathOf, subjectOf } from '../../snapshot/index/file-names.js';
import type { Activity, History } from '../../snapshot/index/history.js';
import type { Part } from '../../snapshot/index/search-index.js';
import { postingRange, seek } from '../../snapshot/index/segment.js';
import { splitTerms, termOfWord } from '../../snapshot/index/words.js';
import { coChanges, type PathScores } from './history-scores.js';
import type { Mentions } from './mentions.js';
import type { Query } from './query.js';
import { ALL_FIELDS, type WeightedTerm } from './weighted-terms.js';
import { type Held, WordSums } from './word-sums.js';

/** What follows from a path alone. */
interface Naming {
  name: number[];
  directory: number[];
  /** The terms of its name, after the last of its directory. */
  ending: number[];
  subject: string;
  subjectTerm: number;
  level: number;
  isHeader: boolean;
  hasTestName: boolean;
}

/** A document with all that the features read. */
export interface Contender<Document extends Searchable = Searchable> {
  document: Document;
  id: number;
  /** The words in its body, and that against the average. */
  length: number;
  relativeLength: number;
  /** In the order of the task's terms. */
  held: Held[];
  sums: WordSums;
  naming: Naming;
  mentions: Mentions;
  activity: Activity | undefined;
}

const namings = new WeakMap<Searchable, Naming>();

function namingOf(document: Searchable): Naming {
  let naming = namings.get(document);
  if (!naming) {
    const { path } = document;
    const subject = subjectOf(path);
    const name = splitTerms(nameOf(modulePathOf(path)));
    const directory = splitTerms(directoryOf(path));
    naming = {
      name,
      directory,
      ending: [...directory.slice(-1), ...name],
      subject,
      subjectTerm: termOfWord(subject),
      level: levelOf(path),
      isHeader: /^h(?:h|pp|xx)?$|^pyi$/.test(extensionOf(path)) || path.endsWith('.d.ts'),
      hasTestName: hasTestName(path) && isProgramSource(path),
    };
    namings.set(document, naming);
  }
  return naming;
}

/** By a document's place in a part: its place among the candidates, plus one. All 0 between calls. */
let slots = new Int32Array(0);
/** To look at so many postings costs what one search among them does. */
const POSTINGS_TO_A_SEARCH = 32;

function hold({ held }: Contender, term: WeightedTerm, form: number, packed: number): void {
  if (packed === 0) return;
  const last = held.length > 0 ? held[held.length - 1] : undefined;
  if (last?.term === term) last.inAnyForm = mergeCounts(last.inAnyForm, packed);
  else held.push({ term, counts: form === term.term ? packed : 0, inAnyForm: packed });
}

/** Notes which of `candidates`, all of one part and by ascending id, hold a form of a term. It costs at most a search for each. */
function readPostings(
  { segment, firstId }: Part<unknown>,
  candidates: readonly Contender[],
  term: WeightedTerm,
  form: number,
  fields: number,
): void {
  const { start, end } = postingRange(segment, form);
  const { documents, counts } = segment;
  if (end - start < POSTINGS_TO_A_SEARCH * candidates.length)
    for (let at = start; at < end; at++) {
      const slot = slots[documents[at] as number] as number;
      if (slot > 0) hold(candidates[slot - 1] as Contender, term, form, (counts[at] as number) & fields);
    }
  else
    for (let at = start, next = 0; next < candidates.length; next++) {
      const candidate = candidates[next] as Contender;
      at = seek(documents, candidate.id - firstId, at, end);
      if (at < end && documents[at] === candidate.id - firstId)
        hold(candidate, term, form, (counts[at] as number) & fields);
    }
}

function findHeld(part: Part<unknown>, candidates: readonly Contender[], terms: readonly WeightedTerm[]): void {
  if (slots.length < part.documents.length) slots = new Int32Array(part.documents.length);
  for (const [at, { id }] of candidates.entries()) slots[id - part.firstId] = at + 1;
  for (const term of terms) {
    if (term.frequency > 0) readPostings(part, candidates, term, term.term, ALL_FIELDS);
    for (const form of term.forms) readPostings(part, candidates, term, form.term, form.fields);
  }
  for (const { id } of candidates) slots[id - part.firstId] = 0;
}

export function loadContenders<Document extends Searchable>(
  ids: Iterable<number>,
  { corpus: { index, history }, terms, mentioned }: Query<Document>,
): Contender<Document>[] {
  const sorted = [...new Set(ids)].sort((a, b) => a - b);
  return index.parts.flatMap((part) => {
    const { documents, lengths, firstId } = part;
    const candidates = sorted
      .filter((id) => id >= firstId && id < firstId + documents.length)
      .map((id): Contender<Document> => {
        const document = documents[id - firstId] as Document;
        const length = lengths[id - firstId] as number;
        return {
          document,
          id,
          length,
          relativeLength: length / index.averageLength,
          held: [],
          sums: new WordSums(),
          naming: namingOf(document),
          mentions: mentioned.byDocument.get(document) ?? {},
          activity: history.activity.get(document.path),
        };
      });
    if (candidates.length > 0) findHeld(part, candidates, terms);
    for (const { sums, held, relativeLength } of candidates) sums.add(held, relativeLength);
    return candidates;
  });
}

/** The files that vouch for others: for code, the tests that read most like the task; for tests, the best code. */
export interface Partners {
  files: { candidate: Contender; weight: number }[];
  coChanges: PathScores;
}

const MAX_PARTNERS = 8;

/** `ranked` has the best first. */
export function choosePartners(ranked: readonly { candidate: Contender; score: number }[], history: History): Partners {
  const best = ranked[0]?.score || 1;
  const files = ranked
    .slice(0, MAX_PARTNERS)
    .map(({ candidate, score }) => ({ candidate, weight: (score / best) ** 4 }));
  const weights = new Map(files.map(({ candidate, weight }) => [candidate.document.path, weight]));
  return { files, coChanges: coChanges(weights, history) };
}
