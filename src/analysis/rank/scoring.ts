import { compareText } from '../../common/base/order.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { FEATURES, type FeatureName, type Measured } from './features.js';

import fitted from './weights.json' with { type: 'json' };

/** The model: each feature's weights for a lookup, a short task, a long report, and for choosing tests. `test/bench/fit-weights.js` writes them. */
export const WEIGHTS: Record<FeatureName, number[]> = fitted;

export interface Scored<Document extends Searchable> extends Measured<Document> {
  score: number;
}

export const byScore = (a: Pick<Scored<Searchable>, 'candidate' | 'score'>, b: typeof a): number =>
  b.score - a.score || compareText(a.candidate.document.uri, b.candidate.document.uri);

/** The best first. `blend` gives the share of each column of weights. */
export function score<Document extends Searchable>(
  rows: readonly Measured<Document>[],
  blend: readonly number[],
): Scored<Document>[] {
  const weights = FEATURES.map(({ name }) =>
    blend.reduce((sum, share, column) => sum + share * (WEIGHTS[name][column] as number), 0),
  );
  const scored: Scored<Document>[] = [];
  for (const { candidate, features, prior } of rows) {
    let sum = 0;
    for (let at = 0; at < weights.length; at++) sum += prior * (weights[at] as number) * (features[at] as number);
    if (sum > 0) scored.push({ candidate, features, prior, score: sum });
  }
  return scored.sort(byScore);
}
