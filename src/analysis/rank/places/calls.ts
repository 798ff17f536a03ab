import { takeFirst } from '../../../common/base/order.js';
import { IN_COMMENT, IS_CALLED, TERM_BITS } from '../../../snapshot/facts/chunk-words.js';
import { COLUMNS, EVIDENCE, type FileEvidence, raise, visitNames, wholeName } from './evidence.js';

const CALLING_FILES = 3;
const CALLING_CHUNKS = 2;

/** The chunks of a file that match best, by a rough measure, with their worth from 0 to 1. */
function findBestChunks({ rows, chunks }: FileEvidence): { chunk: number; worth: number }[] {
  const read = (chunk: number, column: number): number => rows[chunk * COLUMNS + column] as number;
  const most = chunks.reduce((best, _, chunk) => Math.max(best, read(chunk, EVIDENCE.words)), Number.MIN_VALUE);
  const worths = chunks.map((_, chunk) => ({
    chunk,
    worth:
      read(chunk, EVIDENCE.words) / most / 2 +
      Math.max(read(chunk, EVIDENCE.namedAsMember), read(chunk, EVIDENCE.namedAsCode), read(chunk, EVIDENCE.inFrame)) /
        2,
  }));
  return takeFirst(worths, CALLING_CHUNKS, (a, b) => b.worth - a.worth || a.chunk - b.chunk);
}

/** A fix often lies one call away from the code that a task describes. `files` has the best first. */
export function markCalled(files: readonly FileEvidence[]): void {
  const calls = new Map<number, number>();
  for (const [place, file] of files.slice(0, CALLING_FILES).entries()) {
    const { words, ends } = file.words.text;
    for (const { chunk, worth } of findBestChunks(file)) {
      const own = wholeName(file.words, file.owners[chunk] as number);
      for (const word of words.subarray(ends[chunk - 1] ?? 0, ends[chunk])) {
        const term = word & TERM_BITS;
        if ((word & (IS_CALLED | IN_COMMENT)) === IS_CALLED && term !== own)
          calls.set(term, Math.max(calls.get(term) ?? 0, worth / Math.sqrt(1 + place)));
      }
    }
  }
  const called: { rows: Float32Array; row: number; term: number }[] = [];
  const namesakes = new Map<number, number>();
  for (const file of files)
    visitNames(file, (place, row) => {
      const term = wholeName(file.words, place);
      if (!calls.has(term)) return;
      called.push({ rows: file.rows, row, term });
      namesakes.set(term, (namesakes.get(term) ?? 0) + 1);
    });
  for (const { rows, row, term } of called)
    raise(rows, row + EVIDENCE.isCalled, (calls.get(term) as number) / Math.sqrt(namesakes.get(term) as number));
}
