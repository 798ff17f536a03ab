// Fits the two models, and judges them on repositories that were held out.
import { chanceOf, predictShares } from '../../../dist/analysis/rank/places/model.js';
import { fitUnits, SETTINGS } from './network.js';

const FOLDS = 4;
const BANDS = [0.05, 0.2, 0.4, 0.6, 0.8, 1];
/** Few of the examples are reports, and most real tasks are. */
const REPORT_WEIGHT = 1.5;

const percent = (rows, holds) => ((100 * rows.filter(holds).length) / rows.length).toFixed(1);

/** The `odds` under which the chances are most often right. */
function fitOdds(judged) {
  const loss = (odds) =>
    judged.reduce(
      (sum, { shares, wanted }) =>
        shares.reduce((own, share, at) => {
          const chance = Math.min(0.999, Math.max(0.001, chanceOf({ odds }, share)));
          return own - Math.log(wanted.includes(at) ? chance : 1 - chance);
        }, sum),
      0,
    );
  const steps = (from, step) => Array.from({ length: 9 }, (_, at) => Number((from + at * step).toFixed(2)));
  const tried = steps(0.75, 0.05).flatMap((power) =>
    steps(1, 0.15).map((factor) => ({ odds: [power, factor], loss: loss([power, factor]) })),
  );
  return tried.sort((a, b) => a.loss - b.loss)[0].odds;
}

function printFigures(of, title, judged) {
  const inOrder = ({ shares }) => [...shares.keys()];
  const byShare = (row) => inOrder(row).sort((a, b) => row.shares[b] - row.shares[a]);
  const isAmong = (order, count) => (row) =>
    order(row)
      .slice(0, count)
      .filter((at) => row.wanted.includes(at)).length >= (row.needed ?? 1);
  const cells = (order) => [1, 3, 5].map((count) => percent(judged, isAmong(order, count))).join(' / ');
  const loss = judged.reduce(
    (sum, { shares, wanted }) => sum - wanted.reduce((own, at) => own + Math.log(shares[at]) / wanted.length, 0),
    0,
  );
  const before = of === 'file' ? `; ${cells(inOrder)} before; ${percent(judged, isAmong(inOrder, 99))} at most` : '';
  console.log(
    `${of}, ${title} (${judged.length}): loss ${(loss / judged.length).toFixed(3)}; among 1 / 3 / 5: ${cells(byShare)}${before}`,
  );
}

function printCalibration(of, judged, odds) {
  const rows = judged.flatMap(({ shares, wanted }) =>
    shares.map((share, at) => ({ chance: chanceOf({ odds }, share), isRight: wanted.includes(at) })),
  );
  const cells = BANDS.slice(1).map((most, at) => {
    const band = rows.filter(({ chance }) => chance > BANDS[at] && chance <= most);
    const mean = band.reduce((sum, { chance }) => sum + chance, 0) / band.length;
    return `${(100 * mean).toFixed(0)}: ${percent(band, ({ isRight }) => isRight)}`;
  });
  console.log(`${of}, chance given: % right: ${cells.join(', ')}`);
}

/** `of` is `file` or `chunk`. */
export function fitModel(of, all, settings = SETTINGS[of]) {
  const examples = all
    .filter((example) => example.of === of)
    .map((example) => ({ ...example, weight: example.isReport ? REPORT_WEIGHT : 1 }));
  const repos = [...new Set(examples.map(({ repo }) => repo))];
  const judged = Array.from({ length: FOLDS }, (_, fold) => {
    const isHeldOut = ({ repo }) => repos.indexOf(repo) % FOLDS === fold;
    const model = {
      units: fitUnits(
        examples.filter((example) => !isHeldOut(example)),
        settings,
      ),
    };
    return examples
      .filter((example) => isHeldOut(example) && !example.isVaried)
      .map((example) => ({ ...example, shares: predictShares(model, example, settings.mayBeNone) }));
  }).flat();
  printFigures(of, 'all', judged);
  printFigures(
    of,
    'reports',
    judged.filter(({ isReport }) => isReport),
  );
  const odds = fitOdds(judged);
  printCalibration(of, judged, odds);
  return { odds, units: fitUnits(examples, settings) };
}

export const formatModels = (models) =>
  `{\n${Object.entries(models)
    .map(
      ([of, { odds, units }]) =>
        `  "${of}": {\n    "odds": ${JSON.stringify(odds)},\n    "units": [\n${units.map((unit) => `      ${JSON.stringify(unit)}`).join(',\n')}\n    ]\n  }`,
    )
    .join(',\n')}\n}\n`;
