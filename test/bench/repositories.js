// node test/bench/repositories.js REPOSITORY…
// Twenty repositories in one service, against a service for each. They are clones of those given, in turn.
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { git, tempDirectory } from '../support/git.js';
import { heading, megabytes, report, request, start } from './measure.js';

const COUNT = 20;
const SETTLE_MS = 2000;

/** What an orchestrator asks of each repository. */
async function use(api, root, repository) {
  for (const intent of git(root, 'log', '-3', '--format=%s').split('\n'))
    await request(api, '/devcontext/render', { intent, repository });
  for (const route of ['/fleet', '/review'])
    await request(api, route + (repository ? `?repository=${repository}` : ''));
}

async function measure(api) {
  await sleep(SETTLE_MS);
  const figures = [megabytes(api, 'VmRSS'), megabytes(api)];
  api.stop();
  return figures;
}

export async function benchRepositories(...sources) {
  const parent = tempDirectory();
  const names = Array.from({ length: COUNT }, (_, at) => `r${at}`);
  for (const [at, name] of names.entries())
    git('.', 'clone', '-q', '--shared', sources[at % sources.length], `${parent}/${name}`);
  const apart = [];
  for (const root of names.map((name) => `${parent}/${name}`)) {
    const api = await start(root);
    await use(api, root);
    apart.push(await measure(api));
  }
  const api = await start(`${parent}/${names[0]}`, { args: ['--repos', parent] });
  for (const name of names) await use(api, `${parent}/${name}`, name);
  const together = await measure(api);
  heading(`${COUNT} clones of ${sources.join(', ')} in one service`);
  for (const [at, title] of ['Memory', 'Peak memory'].entries()) {
    const against = [`${COUNT} services`, apart.reduce((sum, figures) => sum + figures[at], 0)];
    report(title, together[at], 'MB', { against, most: 0.25 });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await benchRepositories(...process.argv.slice(2));
