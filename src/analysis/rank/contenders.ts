import { directoryOf, nameOf } from '../../common/base/paths.js';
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

/** A term of the task that a document holds: its packed counts as written, and in all its forms together. */
export interface Held {
  term: WeightedTerm;
  counts: number;
  inAnyForm: number;
}

/** The terms of a path. */
interface Naming {
  name: number[];
  directory: number[];
  subject: string;
  subjectTerm: number;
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
    naming = { name, directory: splitTerms(directoryOf(path)), subject, subjectTerm: termOfWord(subject) };
    namings.set(document, naming);
  }
  return naming;
}

/** Notes which of `candidates`, all of one part and by ascending id, hold a term. It costs at most a search for each. */
function readPostings(
  { segment, firstId }: Part<unknown>,
  candidates: readonly Contender[],
  term: WeightedTerm,
  form: { term: number; fields: number },
): void {
  const { start, end } = postingRange(segment, form.term);
  const { documents, counts } = segment;
  const isShort = end - start < 8 * candidates.length;
  for (let at = start, next = 0; at < end && next < candidates.length; next++) {
    const { id, held } = candidates[next] as Contender;
    const place = id - firstId;
    if (isShort) while (at < end && (documents[at] as number) < place) at++;
    else at = seek(documents, place, at, end);
    const packed = at < end && documents[at] === place ? (counts[at] as number) & form.fields : 0;
    if (packed === 0) continue;
    const last = held[held.length - 1];
    if (last?.term === term) last.inAnyForm = mergeCounts(last.inAnyForm, packed);
    else held.push({ term, counts: form.term === term.term ? packed : 0, inAnyForm: packed });
  }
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
          naming: namingOf(document),
          mentions: mentioned.byDocument.get(document) ?? {},
          activity: history.activity.get(document.path),
        };
      });
    for (const term of candidates.length > 0 ? terms : []) {
      if (term.frequency > 0) readPostings(part, candidates, term, { term: term.term, fields: ALL_FIELDS });
      for (const form of term.forms) readPostings(part, candidates, term, form);
    }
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
