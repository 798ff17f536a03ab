import { setTimeout as sleep } from 'node:timers/promises';
import { generatedPath, generateRepository, random, wordFrom } from './generate.js';
import { editToAnswer, heading, interleaved, median, megabytes, quantile, report, request, start } from './measure.js';

/** Starts the service, and asks `/live` every 10 ms from when the port opens until it is ready. */
async function startWatched(root) {
  const started = performance.now();
  const api = await start(root, { until: '/live' });
  const live = [];
  while (!api.log.includes('ready;')) {
    live.push((await request(api, '/live')).ms);
    await sleep(10);
  }
  return Object.assign(api, { live, readyMs: performance.now() - started });
}

function intentOf(round) {
  const next = random(round);
  return Array.from({ length: 8 }, () => wordFrom(next)).join(' ');
}

/** The stated limit, which the instruction files count against too. */
export async function benchLimit() {
  const api = await startWatched(generateRepository(499_400));
  heading('500,000 generated files');
  report('Start to ready', api.readyMs, 'ms', {});
  const [compiles] = await interleaved(50, (round) => request(api, '/devcontext', { intent: intentOf(round) }));
  report('Compile of eight words', median(compiles.map(({ ms }) => ms)), 'ms', {});
  const [edits] = await interleaved(3, (round) => editToAnswer(api, generatedPath(7), round));
  report('One edit to a fresh answer', median(edits), 'ms', {});
  report('Peak memory', megabytes(api), 'MB', { most: 3000 });
  api.stop();
}

export async function benchScale() {
  const roots = [generateRepository(100_000), generateRepository(10_000)];
  heading('100,000 generated files');
  const services = [];
  const starts = await interleaved(
    3,
    ...roots.map((root, at) => async () => {
      services[at]?.stop();
      services[at] = await startWatched(root);
      return services[at];
    }),
  );
  const compare = (name, [large, small], most) =>
    report(name, median(large), 'ms', { against: ['10,000 files', median(small)], most });
  const each = (count, work) => interleaved(count, ...services.map((api) => (round) => work(api, round)));
  const compile = async (api, input) => (await request(api, '/devcontext', input)).ms;

  compare(
    'Start to ready',
    starts.map((runs) => runs.map(({ readyMs }) => readyMs)),
    12,
  );
  compare('One edit to a fresh answer', await each(11, (api, round) => editToAnswer(api, generatedPath(7), round)), 10);
  compare(
    'Compile of one path',
    await each(300, (api, round) => compile(api, { paths: [generatedPath(31 * round)] })),
    2,
  );
  compare('Compile of eight words', await each(100, (api, round) => compile(api, { intent: intentOf(round) })), 3);
  report('Peak memory', megabytes(services[0]), 'MB', { most: 700 });
  report(
    '`/live` while indexing, p99',
    quantile(
      starts[0].flatMap(({ live }) => live),
      0.99,
    ),
    'ms',
    { most: 100 },
  );
  for (const api of services) api.stop();
}
