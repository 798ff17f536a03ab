// The numbers that the two models read. A change here needs a refit.

import type { Span } from '../../../snapshot/facts/chunks.js';
import type { Searchable } from '../../../snapshot/index/document.js';
import type { Query } from '../query.js';
import type { Scored } from '../scoring.js';
import { COLUMNS, EVIDENCE, type FileEvidence } from './evidence.js';

/** The columns before the first are sums, which say most against another's. Those before the second depend on the task. */
const [SUMS, OF_THE_TASK] = [EVIDENCE.nameInTitle, EVIDENCE.codeLength];
const CONSTRUCTOR = /^(?:__init__|__new__|constructor|initialize|new|New\w*|__construct)$/;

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

const CHUNK_WIDTH = COLUMNS + 19;

/** For the model that says where in a file a fix lies. */
export function chunkInputs({ rows, chunks, owners, words }: FileEvidence, { blend }: Pick<Query, 'blend'>): Inputs {
  const most = columnMaxima(rows);
  const share = (chunk: number, column: number): number =>
    chunk < 0 || chunk >= chunks.length
      ? 0
      : (rows[chunk * COLUMNS + column] as number) / ((most[column] as number) || 1);
  const match = (chunk: number): number => (share(chunk, EVIDENCE.words) + share(chunk, EVIDENCE.titleWords)) / 2;
  const ownerOf = (chunk: number) => ((owners[chunk] as number) < 0 ? undefined : words.named[owners[chunk] as number]);
  // The best match in each definition, and among the members of each type.
  const bests = new Map<unknown, number>();
  for (let chunk = 0; chunk < chunks.length; chunk++) {
    const owner = ownerOf(chunk);
    bests.set(owner, Math.max(bests.get(owner) ?? 0, match(chunk)));
    const type = owner?.container ?? owner?.name ?? '';
    bests.set(type, Math.max(bests.get(type) ?? 0, match(chunk)));
  }
  const values = new Float32Array(chunks.length * CHUNK_WIDTH);
  let at = 0;
  for (let chunk = 0; chunk < chunks.length; chunk++) {
    const { first, last } = chunks[chunk] as Span;
    const owner = ownerOf(chunk);
    const { kind = '', name = '', container = name } = owner ?? {};
    for (let column = 0; column < SUMS; column++) values[at++] = share(chunk, column);
    for (let column = SUMS; column < COLUMNS; column++) {
      const value = rows[chunk * COLUMNS + column] as number;
      values[at++] = value && Math.log1p(value);
    }
    for (const column of [EVIDENCE.titleShare, EVIDENCE.rareWords, EVIDENCE.identifiers, EVIDENCE.longestPhrase])
      values[at++] = Math.log1p(rows[chunk * COLUMNS + column] as number);
    values[at++] = share(chunk, EVIDENCE.named);
    values[at++] = share(chunk, EVIDENCE.titleInName);
    values[at++] = match(chunk - 1);
    values[at++] = match(chunk + 1);
    values[at++] = bests.get(owner) as number;
    values[at++] = bests.get(container) as number;
    values[at++] = Math.log(last - first + 1);
    values[at++] = Number(owner === undefined);
    values[at++] = Number(kind === 'function' || kind === 'method');
    values[at++] = Number(kind === 'constant' || kind === 'variable' || kind === 'property');
    values[at++] = Number(owner !== undefined && owner.lines[0] < first);
    values[at++] = Number(CONSTRUCTOR.test(name) || name === owner?.container);
    values[at++] = Number(name.startsWith('_'));
    values[at++] = Math.log(chunks.length);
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
  const most = columnMaxima(Float32Array.from(maxima.flatMap((row) => [...row])));
  const [best = 1, second = 0] = files.map(({ score }) => score);
  const rows = files.map(({ candidate, features, score }, place) => {
    const own = [...(maxima[place] as Float32Array).subarray(0, OF_THE_TASK)];
    return [
      ...features,
      ...own.map((value, column) => (column < SUMS ? value / (most[column] || 1) : Math.log1p(value))),
      ...[EVIDENCE.titleShare, EVIDENCE.rareWords, EVIDENCE.longestPhrase].map((column) =>
        Math.log1p(own[column] as number),
      ),
      score,
      score - best,
      score - second,
      Math.log1p(place),
      Math.log1p(candidate.length),
      Math.log1p((100 * (candidate.activity?.commits.length ?? 0)) / (query.corpus.history.commits.length || 1)),
      Number(query.corpus.history.commits.length < 10),
      query.blend[2],
    ];
  });
  return { width: rows[0]?.length ?? 0, values: Float32Array.from(rows.flat()) };
}
