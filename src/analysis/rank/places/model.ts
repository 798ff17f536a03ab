import { remember } from '../../../common/base/collections.js';
import type { Inputs } from './inputs.js';
import fitted from './models.json' with { type: 'json' };

/** One hidden layer beside a weighted sum. `test/bench/fit-models.js` writes it. */
interface Model {
  /** For each unit: a weight for each input, its bias, and its own weight in the score. The first unit is not cut off at 0. */
  units: readonly (readonly number[])[];
  /** A fix may change several rows, so the odds of a chance are those of a share to a power, times a factor. */
  odds: readonly number[];
}

export const MODELS: Record<'file' | 'chunk', Model> = fitted;

const flattened = new WeakMap<Model, Float32Array>();

/** Each row's share of 1. With `mayBeNone`, the rest is the share of everything that is no row. */
export function predictShares(model: Model, { width, values }: Inputs, mayBeNone: boolean): number[] {
  const weights = remember(flattened, model, () => Float32Array.from(model.units.flat()));
  const scores: number[] = [];
  const columns = new Int32Array(width);
  for (let row = 0; row < values.length; row += width) {
    // Most inputs are 0.
    let count = 0;
    for (let at = 0; at < width; at++) {
      columns[count] = at;
      count += Number(values[row + at] !== 0);
    }
    let score = 0;
    for (let unit = 0; unit < weights.length; unit += width + 2) {
      let sum = weights[unit + width] as number;
      for (let used = 0; used < count; used++) {
        const at = columns[used] as number;
        sum += (weights[unit + at] as number) * (values[row + at] as number);
      }
      if (sum > 0 || unit === 0) score += sum * (weights[unit + width + 1] as number);
    }
    scores.push(score);
  }
  const most = scores.reduce((best, score) => Math.max(best, score), mayBeNone ? 0 : Number.NEGATIVE_INFINITY);
  const odds = scores.map((score) => Math.exp(score - most));
  const total = odds.reduce((sum, one) => sum + one, mayBeNone ? Math.exp(-most) : 0);
  return odds.map((one) => one / total);
}

/** The chance that a fix changes any of some rows, whose shares add up to this. */
export const chanceOf = ({ odds: [power = 1, factor = 1] }: Pick<Model, 'odds'>, share: number): number =>
  1 / (1 + (Math.max(0, 1 - share) / share) ** power / factor);
