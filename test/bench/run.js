// npm run bench -- [REPOSITORY] [--tasks FILE] [--against OTHER/dist/cli/main.js] [--only PART]...
import { parseArgs } from 'node:util';
import { worstGrowth } from '../fuzz/repetitive.js';
import { benchBranches } from './branches.js';
import { benchCache } from './cache.js';
import { benchFleet } from './fleet.js';
import { benchHook } from './hook.js';
import { benchLedger } from './ledger.js';
import { heading, report } from './measure.js';
import { benchRepositories } from './repositories.js';
import { benchRepository, benchSmall, benchStartUp } from './repository.js';
import { benchLimit, benchScale } from './scale.js';
import { readTasks } from './tasks.js';
import { benchTickets } from './tickets.js';
import { benchWatch, benchWatchFleet, benchWatchScale } from './watch.js';

const text = { type: 'string' };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { repo: text, tasks: text, against: text, only: { ...text, multiple: true } },
});
const source = values.repo ?? positionals[0] ?? '.';
const intents = values.tasks && readTasks(values.tasks).map(({ intent }) => intent);

const PARTS = {
  start: () => benchStartUp(source, values.against),
  repository: () => benchRepository(source, intents),
  small: () => benchSmall(source),
  cache: () => benchCache(source, intents),
  hook: () => benchHook(source, { other: values.against }),
  fleet: () => benchFleet(source, [16, 100]),
  branches: () => benchBranches(source),
  repositories: () => benchRepositories(source),
  scale: benchScale,
  limit: benchLimit,
  watch: () => benchWatch(source),
  'watch-hook': () => benchHook(source, { watch: true }),
  'watch-fleet': () => benchWatchFleet(source),
  'watch-scale': benchWatchScale,
  tickets: benchTickets,
  ledger: benchLedger,
  parsers() {
    heading('Each parser on its worst repetitive input; linear time is 8×');
    for (const { name, longMs, growth } of worstGrowth(8000))
      report(name, longMs, 'ms', { against: ['an eighth of it', longMs / growth], most: 16 });
  },
};

for (const name of values.only ?? Object.keys(PARTS)) {
  if (!PARTS[name]) throw new Error(`--only takes one of: ${Object.keys(PARTS).join(', ')}`);
  await PARTS[name]();
}
