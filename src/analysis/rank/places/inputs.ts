// The numbers that the two models read. A change here needs a refit.

import type { Searchable } from '../../../snapshot/index/document.js';
import type { Query } from '../query.js';
import type { Scored } from '../scoring.js';
import { SHAPE_WIDTH } from './chunk-traits.js';
import { COLUMNS, EVIDENCE, type FileEvidence, raise } from './evidence.js';

/** The columns before the first are sums, which say most against another's. Those before the second depend on the task. */
const [SUMS, OF_THE_TASK] = [EVIDENCE.nameInTitle, EVIDENCE.codeLength];
const ALSO_AS_LOGARITHMS = [EVIDENCE.titleShare, EVIDENCE.rareWords, EVIDENCE.identifiers, EVIDENCE.longestPhrase];

function columnMaxima(rows: Float32Array): Float32Array {
  const most = new Float32Array(COLUMNS);
  for (let row = 0; row < rows.length; row += COLUMNS)
    for (let column = 0; column < COLUMNS; column++)
      if ((rows[row + column] as number) > (most[column] as number)) most[column] = rows[row + column] as number;
  return most;
}

/** Rows of one length, end to end. */
export interface Inputs {
  width: number;
  values: Float32Array;
}

const CHUNK_WIDTH = COLUMNS + SHAPE_WIDTH + 11;

/** Most evidence is 0. */
const logarithm = (value: number): number => value && Math.log1p(value);

/** For the model that says where in a file a fix lies. */
export function chunkInputs(evidence: FileEvidence, { blend }: Pick<Query, 'blend'>): Inputs {
  const { rows, chunks, owners, types, shapes, words } = evidence;
  const most = columnMaxima(rows);
  const share = (chunk: number, column: number): number =>
    (rows[chunk * COLUMNS + column] as number) / ((most[column] as number) || 1);
  // Each chunk's match, between two zeros, and the best in each definition and among the members of each type.
  const matches = new Float32Array(chunks.length + 2);
  const [ofOwners, ofTypes] = [new Float32Array(words.named.length + 1), new Float32Array(chunks.length)];
  for (let chunk = 0; chunk < chunks.length; chunk++) {
    const match = (share(chunk, EVIDENCE.words) + share(chunk, EVIDENCE.titleWords)) / 2;
    matches[chunk + 1] = match;
    raise(ofOwners, (owners[chunk] as number) + 1, match);
    raise(ofTypes, types[chunk] as number, match);
  }
  const values = new Float32Array(chunks.length * CHUNK_WIDTH);
  for (let chunk = 0, at = 0; chunk < chunks.length; chunk++) {
    const row = chunk * COLUMNS;
    for (let column = 0; column < SUMS; column++) values[at++] = share(chunk, column);
    for (let column = SUMS; column < COLUMNS; column++) values[at++] = logarithm(rows[row + column] as number);
    for (const column of ALSO_AS_LOGARITHMS) values[at++] = logarithm(rows[row + column] as number);
    values[at++] = share(chunk, EVIDENCE.named);
    values[at++] = share(chunk, EVIDENCE.titleInName);
    values[at++] = matches[chunk] as number;
    values[at++] = matches[chunk + 2] as number;
    values[at++] = ofOwners[(owners[chunk] as number) + 1] as number;
    values[at++] = ofTypes[types[chunk] as number] as number;
    for (let column = 0; column < SHAPE_WIDTH; column++) values[at++] = shapes[chunk * SHAPE_WIDTH + column] as number;
    values[at++] = blend[2];
  }
  return { width: CHUNK_WIDTH, values };
}

/** For the model that says which of the best files a fix changes. `evidence` is that of each of `files`. */
export function fileInputs(
  files: readonly Scored<Searchable>[],
  evidence: readonly FileEvidence[],
  query: Pick<Query, 'blend' | 'corpus'>,
): Inputs {
  const maxima = evidence.map(({ rows }) => columnMaxima(rows));
  const most = maxima.reduce(
    (all, own) => all.map((value, column) => Math.max(value, own[column] as number)),
    new Float32Array(COLUMNS),
  );
  const [best = 1, second = 0] = files.map(({ score }) => score);
  const { commits } = query.corpus.history;
  const values: number[] = [];
  for (const [place, { candidate, features, score }] of files.entries()) {
    const own = maxima[place] as Float32Array;
    values.push(...features);
    for (let column = 0; column < OF_THE_TASK; column++)
      values.push(column < SUMS ? (own[column] as number) / (most[column] || 1) : Math.log1p(own[column] as number));
    values.push(
      Math.log1p(own[EVIDENCE.titleShare] as number),
      Math.log1p(own[EVIDENCE.rareWords] as number),
      Math.log1p(own[EVIDENCE.longestPhrase] as number),
      score,
      score - best,
      score - second,
      Math.log1p(place),
      Math.log1p(candidate.length),
      Math.log1p((100 * (candidate.activity?.commits.length ?? 0)) / (commits.length || 1)),
      Number(commits.length < 10),
      query.blend[2],
    );
  }
  return { width: values.length / (files.length || 1), values: new Float32Array(values) };
}
