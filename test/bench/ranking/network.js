// Fits a model of src/analysis/rank/places/model.ts by a softmax over each example's rows.

export const SETTINGS = {
  file: { units: 5, epochs: 24, rate: 0.01, decay: 1.5, mayBeNone: true },
  chunk: { units: 7, epochs: 10, rate: 0.01, decay: 0.4, mayBeNone: false },
};
const BATCH = 32;

function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Each input's mean and deviation. A rare input is not blown up. */
function findScales(examples, width) {
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  let rows = 0;
  for (const { values } of examples) {
    rows += values.length / width;
    values.forEach((value, at) => {
      sums[at % width] += value;
      squares[at % width] += value * value;
    });
  }
  const means = sums.map((sum) => sum / rows);
  return {
    means,
    deviations: squares.map((square, at) => Math.max(0.1, Math.sqrt(square / rows - means[at] ** 2) || 0)),
  };
}

function addGradient(gradient, weights, { values, width, wanted, weight }, mayBeNone) {
  const [stride, rows] = [width + 2, values.length / width];
  const units = weights.length / stride;
  const [sums, odds] = [new Float64Array(rows * units), new Float64Array(rows)];
  let total = Number(mayBeNone);
  for (let row = 0; row < rows; row++) {
    let score = 0;
    for (let unit = 0; unit < units; unit++) {
      let sum = weights[unit * stride + width];
      for (let at = 0; at < width; at++) sum += weights[unit * stride + at] * values[row * width + at];
      sums[row * units + unit] = unit === 0 ? sum : Math.max(0, sum);
      score += sums[row * units + unit] * weights[unit * stride + width + 1];
    }
    odds[row] = Math.exp(score);
    total += odds[row];
  }
  for (let row = 0; row < rows; row++) {
    const error = weight * (odds[row] / total - (wanted.includes(row) ? 1 / wanted.length : 0));
    for (let unit = 0; unit < units && Math.abs(error) > 1e-3; unit++) {
      if (unit > 0 && sums[row * units + unit] === 0) continue;
      const slope = error * weights[unit * stride + width + 1];
      for (let at = 0; at < width; at++) gradient[unit * stride + at] += slope * values[row * width + at];
      gradient[unit * stride + width] += slope;
      if (unit > 0) gradient[unit * stride + width + 1] += error * sums[row * units + unit];
    }
  }
}

/** AdamW on inputs of one scale. It gives the model's `units`, which read the inputs as they are. */
export function fitUnits(examples, { units, epochs, rate, decay, mayBeNone }, seed = 1) {
  const random = seeded(seed);
  const { width } = examples[0];
  const { means, deviations } = findScales(examples, width);
  const scaled = examples.map((example) => ({
    ...example,
    values: example.values.map((value, at) => (value - means[at % width]) / deviations[at % width]),
  }));
  const stride = width + 2;
  const weights = Float64Array.from({ length: units * stride }, (_, at) =>
    at < stride ? Number(at === stride - 1) : (random() - 0.5) * 0.3,
  );
  const [mean, spread, gradient] = [0, 0, 0].map(() => new Float64Array(weights.length));
  const steps = Math.ceil((epochs * examples.length) / BATCH);
  for (let step = 1; step <= steps; step++) {
    gradient.fill(0);
    for (let drawn = 0; drawn < BATCH; drawn++)
      addGradient(gradient, weights, scaled[Math.floor(random() * scaled.length)], mayBeNone);
    const pace = rate * (1 - step / steps);
    for (let at = 0; at < weights.length; at++) {
      mean[at] = 0.9 * mean[at] + 0.1 * gradient[at];
      spread[at] = 0.99 * spread[at] + 0.01 * gradient[at] ** 2;
      const move = mean[at] / (1 - 0.9 ** step) / (Math.sqrt(spread[at] / (1 - 0.99 ** step)) + 1e-8);
      weights[at] -= pace * (move + (at % stride === width || at === stride - 1 ? 0 : decay * weights[at]));
    }
  }
  return Array.from({ length: units }, (_, unit) => {
    const own = [...weights.subarray(unit * stride, unit * stride + width)].map(
      (weight, at) => weight / deviations[at],
    );
    const bias = own.reduce((sum, weight, at) => sum - weight * means[at], weights[unit * stride + width]);
    return [...own, bias, weights[unit * stride + width + 1]].map((weight) => Number(weight.toFixed(3)));
  });
}
