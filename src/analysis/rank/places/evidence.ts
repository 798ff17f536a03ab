// What ties each chunk of a file to a task. `models.json` says how much it counts.

import {
  CHUNK_WORDS,
  type ChunkWords,
  IN_COMMENT,
  IS_COMPOUND,
  TERM_BITS,
} from '../../../snapshot/facts/chunk-words.js';
import type { Span } from '../../../snapshot/facts/chunks.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { idfOf } from '../../../snapshot/index/bm25.js';
import type { Searchable } from '../../../snapshot/index/document.js';
import type { Query } from '../query.js';
import type { WeightedTerm } from '../weighted-terms.js';
import { CHUNK_TRAITS, type ChunkTraits } from './chunk-traits.js';
import type { TaskWords } from './task-words.js';

/** The columns of a chunk's row. */
export const EVIDENCE = {
  /** BM25 of all the task's words, of those outside comments, and of the title's. */
  words: 0,
  codeWords: 1,
  titleWords: 2,
  /** The share of the title that it holds. */
  titleShare: 3,
  rareWords: 4,
  /** The words that the task writes as code. */
  identifiers: 5,
  /** Pairs of words that follow each other in the task too, those of the title, and the longest such run. */
  phrases: 6,
  titlePhrases: 7,
  longestPhrase: 8,
  /** The share of its name that is in the title, the share of the title that is in its name, and the share of its name in the task. */
  nameInTitle: 9,
  titleInName: 10,
  nameInTask: 11,
  /** Its whole name is in the title, is in the task, is written as code, and is written after its container's. */
  namedInTitle: 12,
  named: 13,
  namedAsCode: 14,
  namedAsMember: 15,
  containerInTitle: 16,
  containerNamed: 17,
  /** The task gives a line in or near it, or a frame of a trace names it. */
  nearLine: 18,
  inFrame: 19,
  /** One of the best matches calls it. */
  isCalled: 20,
  /** The rest holds whatever the task. */
  codeLength: 21,
  commentLength: 22,
  branches: 23,
} as const;
export const COLUMNS = Object.keys(EVIDENCE).length;

export interface FileEvidence extends ChunkTraits {
  chunks: readonly Span[];
  words: ChunkWords;
  /** `COLUMNS` numbers for each chunk. */
  rows: Float32Array;
}

const BM25 = { k1: 1.5, b: 0.7, typicalLength: 100 };
/** A line that a report gives is often that of an older version. It says half as much from this far away. */
const HALF_DISTANCE = 20;

/** Shared by all calls, which spares each the cost of growing it. */
let held = new Int32Array(0);

/** Fills `held` with each word of the task that a chunk holds, as four numbers: the chunk, the word, its count, and its count outside comments. It gives their end. */
function findWords({ words: { text }, rows }: FileEvidence, task: TaskWords): number {
  const { words, ends } = text;
  if (held.length < 4 * words.length) held = new Int32Array(4 * words.length);
  const found = held;
  let filled = 0;
  const { idfs, latest, latestOfPair } = task;
  latest.fill(-1);
  latestOfPair.fill(-1);
  for (let chunk = 0, at = 0; chunk < ends.length; chunk++) {
    const row = chunk * COLUMNS;
    const firstHeld = filled;
    let previous = -1;
    let run = 0;
    for (const end = ends[chunk] as number; at < end; at++) {
      const word = words[at] as number;
      const number = task.numberOf(word);
      if (number < 0) {
        if (!(word & IS_COMPOUND)) previous = -1;
        continue;
      }
      let entry = latest[number] as number;
      if (entry < firstHeld) {
        entry = latest[number] = filled;
        found[filled++] = chunk;
        found[filled++] = number;
        found[filled++] = 0;
        found[filled++] = 0;
      }
      (found[entry + 2] as number)++;
      (found[entry + 3] as number) += Number(!(word & IN_COMMENT));
      if (word & IS_COMPOUND) continue;
      const pair = previous < 0 ? -1 : task.pairOf(previous, number);
      if (pair < 0) run = 0;
      else {
        const worth = ((idfs[previous] as number) + (idfs[number] as number)) / 2;
        run += worth;
        raise(rows, row + EVIDENCE.longestPhrase, run);
        if (latestOfPair[pair] !== chunk) {
          latestOfPair[pair] = chunk;
          (rows[row + EVIDENCE.phrases] as number) += worth;
          if (task.isPairInTitle[pair]) (rows[row + EVIDENCE.titlePhrases] as number) += worth;
        }
      }
      previous = number;
    }
  }
  return filled;
}

export function raise(rows: Float32Array, at: number, value: number): void {
  if (value > (rows[at] as number)) rows[at] = value;
}

function weighWords(evidence: FileEvidence, task: TaskWords, titleWeight: number): void {
  const { rows, chunks } = evidence;
  const { k1, b, typicalLength } = BM25;
  const filled = findWords(evidence, task);
  const holders = task.holders.fill(0);
  for (let at = 1; at < filled; at += 4) (holders[held[at] as number] as number)++;
  // A word that is all over the file does not say where in it to look.
  const unique = idfOf(1, chunks.length + 20);
  const spreads = task.spreads.fill(0);
  for (let at = 0; at < filled; at += 4) {
    const row = (held[at] as number) * COLUMNS;
    const number = held[at + 1] as number;
    const count = held[at + 2] as number;
    const inCode = held[at + 3] as number;
    const term = task.terms[number] as WeightedTerm;
    const inFile = holders[number] as number;
    spreads[number] ||= idfOf(inFile, chunks.length + 20) / unique;
    const spread = spreads[number] as number;
    const weight = term.weight * spread * (term.isTelling ? 1 : 0.3);
    const code = rows[row + EVIDENCE.codeLength] as number;
    const all = code + (rows[row + EVIDENCE.commentLength] as number);
    const saturation = count / (count + k1 * (1 - b + (b * all) / typicalLength));
    (rows[row + EVIDENCE.words] as number) += weight * saturation;
    (rows[row + EVIDENCE.codeWords] as number) +=
      (weight * inCode) / (inCode + k1 * (1 - b + (b * code) / typicalLength));
    (rows[row + EVIDENCE.titleWords] as number) += (term.titleWeight / titleWeight) * spread * saturation;
    (rows[row + EVIDENCE.titleShare] as number) += term.titleWeight / titleWeight;
    if (term.isTelling)
      (rows[row + EVIDENCE.rareWords] as number) += term.weight / Math.sqrt(inFile * (term.frequency || 9));
    if (task.isCode[number] && inCode > 0)
      (rows[row + EVIDENCE.identifiers] as number) += weight * (term.inTitle ? 2 : 1);
  }
}

/** The word for all of the name of a definition, by its place in `named`. */
export const wholeName = ({ names: { words, ends } }: ChunkWords, place: number): number =>
  (ends[2 * place] as number) > (place === 0 ? 0 : (ends[2 * place - 1] as number))
    ? (words[(ends[2 * place] as number) - 1] as number) & TERM_BITS
    : 0;

/** The chunks that a definition's name speaks for: the one that it starts in, and those that go on with it. */
export function visitNames({ chunks, words, owners }: FileEvidence, visit: (place: number, row: number) => void): void {
  for (let chunk = 0, next = 0; chunk < chunks.length; chunk++) {
    const owner = owners[chunk] as number;
    const { last } = chunks[chunk] as Span;
    if (owner >= 0 && owner < next) visit(owner, chunk * COLUMNS);
    for (; next < words.named.length && (words.named[next]?.lines[0] as number) <= last; next++)
      visit(next, chunk * COLUMNS);
  }
}

function weighNames<Document extends Searchable>(
  evidence: FileEvidence,
  document: Document,
  task: TaskWords,
  query: Query<Document>,
): void {
  const { rows, words } = evidence;
  const { words: parts, ends } = words.names;
  const frames = query.mentioned.frames.get(document);
  const termAt = (at: number): WeightedTerm | undefined => {
    const number = task.numberOf(parts[at] as number);
    return number < 0 ? undefined : task.terms[number];
  };
  /** The shares of a name's parts that are in the title and in the task, and the title's share in them. */
  const readParts = (from: number, to: number): { inTitle: number; inTask: number; ofTitle: number } => {
    let count = 0;
    let inTitle = 0;
    let inTask = 0;
    let ofTitle = 0;
    for (let at = from; at < to; at++) {
      if ((parts[at] as number) & IS_COMPOUND) continue;
      const term = termAt(at);
      count++;
      if (!term?.isTelling) continue;
      inTask++;
      if (term.inTitle) inTitle++;
      ofTitle += term.titleWeight / query.titleWeight;
    }
    return { inTitle: inTitle / (count || 1), inTask: inTask / (count || 1), ofTitle };
  };
  visitNames(evidence, (place, row) => {
    const start = place === 0 ? 0 : (ends[2 * place - 1] as number);
    const middle = ends[2 * place] as number;
    const end = ends[2 * place + 1] as number;
    const { name, container } = words.named[place] as ChunkWords['named'][number];
    const { inTitle, inTask, ofTitle } = readParts(start, middle);
    raise(rows, row + EVIDENCE.nameInTitle, inTitle);
    raise(rows, row + EVIDENCE.nameInTask, inTask);
    raise(rows, row + EVIDENCE.titleInName, ofTitle);
    raise(rows, row + EVIDENCE.inFrame, frames?.get(name) ?? 0);
    const whole = middle > start ? termAt(middle - 1) : undefined;
    const around = end > middle ? termAt(end - 1) : undefined;
    raise(rows, row + EVIDENCE.containerInTitle, readParts(middle, end).inTitle + (around?.inTitle ? 1 : 0));
    if (around) raise(rows, row + EVIDENCE.containerNamed, around.weight);
    if (!whole?.isTelling) return;
    raise(rows, row + EVIDENCE.named, whole.weight);
    if (whole.inTitle) raise(rows, row + EVIDENCE.namedInTitle, whole.idf);
    for (const written of query.mentioned.names) {
      if (written.name !== name) continue;
      const isMember = container !== undefined && written.qualifier?.toLowerCase() === container.toLowerCase();
      raise(rows, row + (isMember ? EVIDENCE.namedAsMember : EVIDENCE.namedAsCode), written.inTitle ? 1 : 0.5);
    }
  });
}

export function weighChunks<Document extends Searchable>(
  document: Document,
  file: FileFacts,
  task: TaskWords,
  query: Query<Document>,
): FileEvidence {
  const [{ chunks }, words] = [file, file.derive(CHUNK_WORDS)];
  const { owners, types, sizes, shapes } = file.derive(CHUNK_TRAITS);
  const rows = new Float32Array(chunks.length * COLUMNS);
  for (let at = 0; at < sizes.length; at++)
    rows[Math.floor(at / 3) * COLUMNS + EVIDENCE.codeLength + (at % 3)] = sizes[at] as number;
  const evidence = { chunks, words, owners, types, sizes, shapes, rows };
  weighWords(evidence, task, query.titleWeight);
  weighNames(evidence, document, task, query);
  for (const line of query.mentioned.lines.get(document) ?? [])
    chunks.forEach(({ first, last }, at) => {
      const distance = Math.max(0, first - line, line - last);
      raise(evidence.rows, at * COLUMNS + EVIDENCE.nearLine, distance === 0 ? 1 : 0.5 / (1 + distance / HALF_DISTANCE));
    });
  return evidence;
}
