// node test/bench/tickets.js                  20,000 tickets in one file
// node test/bench/tickets.js REPOSITORY...    the ranking with and without finished tickets
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { repository } from '../support/git.js';
import { heading, interleaved, median, megabytes, report, request, start, timed } from './measure.js';
import { compareRankings } from './ticket-ranking.js';

const FILE = '.beads/issues.jsonl';
const BARE = `for (const line of require('fs').readFileSync('${FILE}', 'utf8').split('\\n')) if (line) JSON.parse(line);`;
const ROUNDS = 3;
const COMPILES = 150;

/** The same words for the same seed, a few of them common and most of them rare. */
function words(seed, count) {
  let state = seed + 1;
  return Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return Math.floor(5000 ** (state / 2147483647) + 17576)
      .toString(26)
      .replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  }).join(' ');
}

const bead = (number) => ({
  id: `shop-${number.toString(36)}`,
  title: words(number, 6),
  description: words(7 * number, 330),
  notes: words(11 * number, 125),
  status: number % 5 === 0 ? 'open' : 'closed',
  priority: 2,
  dependencies: number % 4 === 0 ? [] : [{ depends_on_id: `shop-${(number - 1).toString(36)}`, type: 'blocks' }],
});

const shopOf = (count) =>
  repository({
    ...Object.fromEntries(
      Array.from({ length: 100 }, (_, at) => [
        `src/part${at}.js`,
        `// ${words(at, 400).replace(/(.{70}) /g, '$1\n// ')}\n`,
      ]),
    ),
    [FILE]: Array.from({ length: count }, (_, number) => `${JSON.stringify(bead(number))}\n`).join(''),
  });

async function readyMs(root) {
  const api = await start(root);
  api.stop();
  return api.readyMs;
}

export async function benchTickets(count = 20_000) {
  const [few, quarter, all] = [200, count / 4, count].map(shopOf);
  const [ofFew, ofQuarter, ofAll, bare] = (
    await interleaved(ROUNDS, ...[few, quarter, all].map((root) => () => readyMs(root)), () =>
      timed(() => execFileSync(process.execPath, ['-e', BARE], { cwd: all })),
    )
  ).map(median);
  heading(`${count} tickets in one file of ${Math.round(fs.statSync(`${all}/${FILE}`).size / 1e6)} MB`);
  report('Ready', ofAll, 'ms', { against: ['a process that parses each line', bare], most: 5 });
  report('Of that, above 200 tickets', ofAll - ofFew, 'ms', { against: ['for a quarter', ofQuarter - ofFew], most: 5 });
  const apis = [await start(all), await start(few)];
  const compile = (api) => async (round) =>
    (await request(api, '/devcontext', { issue: bead(round % 200).id, max_excluded: 200 + round })).ms;
  const [among, amongFew] = (await interleaved(COMPILES, ...apis.map(compile))).map(median);
  report('A compile from one', among, 'ms', { against: ['among 200', amongFew], most: 2 });
  report('Memory', megabytes(apis[0], 'VmRSS'), 'MB', { against: ['with 200', megabytes(apis[1], 'VmRSS')] });
  for (const api of apis) api.stop();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const sources = process.argv.slice(2);
  await (sources.length > 0 ? compareRankings(sources) : benchTickets());
}
