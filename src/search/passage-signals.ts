import type { Span } from './chunks.js';

/** By the place of a chunk in its file. `words` and `title` are against the file's best. */
export interface PassageEvidence {
  chunks: readonly Span[];
  statements: readonly number[];
  words: Float64Array;
  title: Float64Array;
  inFunction: Float64Array;
  inType: Float64Array;
  /** The lines that the task gives. */
  lines: readonly number[];
}

interface PassageSignal {
  name: string;
  /** In log odds. `test/bench/fit-weights.js` writes it. */
  weights: [number];
  read(evidence: PassageEvidence, at: number): number;
}

const holdsAny = ({ first, last }: Span, lines: readonly number[]): boolean =>
  lines.some((line) => first <= line && line <= last);

/** What makes one passage more likely to change than the others of its file. */
export const PASSAGE_SIGNALS: readonly PassageSignal[] = [
  { name: 'words', weights: [1.9], read: ({ words }, at) => words[at] as number },
  { name: 'anyWords', weights: [0.9], read: ({ words }, at) => Math.sqrt(words[at] as number) },
  { name: 'title', weights: [1.1], read: ({ title }, at) => title[at] as number },
  { name: 'neighbour', weights: [1], read: ({ words }, at) => Math.max(words[at - 1] ?? 0, words[at + 1] ?? 0) },
  { name: 'givenLine', weights: [2], read: ({ chunks, lines }, at) => Number(holdsAny(chunks[at] as Span, lines)) },
  { name: 'inFunction', weights: [1.4], read: ({ inFunction }, at) => inFunction[at] as number },
  { name: 'inType', weights: [1], read: ({ inType }, at) => inType[at] as number },
  { name: 'head', weights: [0.8], read: (_, at) => Number(at === 0) },
  { name: 'statements', weights: [0.4], read: ({ statements }, at) => Math.log1p(statements[at] as number) },
];
