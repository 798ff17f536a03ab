// npm run bench:soak -- [REPOSITORY] [MINUTES] [--watch] [--basic] [--command OTHER/dist/cli/main.js]
// 64 clients, listeners and an agent's hook, while another process edits, commits and writes the ledger.
// --basic leaves out the fleet, the stream, symbols and the hook, so that a build without them can be compared.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { commit, git, tempDirectory } from '../support/git.js';
import { listen } from '../support/listen.js';
import { eventually, runCommand } from '../support/process.js';
import { generateLedger } from './generate.js';
import { megabytes, quantile, request, start } from './measure.js';
import { commitMessages, scratchClone, typicalFile } from './repository.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { watch: { type: 'boolean' }, basic: { type: 'boolean' }, command: { type: 'string' } },
});
const [source = '.', minutes = '10'] = positionals;
const root = await scratchClone(source);
const intents = commitMessages(root);
const file = typicalFile(root);
fs.appendFileSync(`${root}/.git/info/exclude`, '.ai/local/\n');
commit(root, { 'soak/a.txt': '.', 'soak/b.txt': '.' });
const ledger = generateLedger(root, 100, 5);
const rival = `${tempDirectory()}/rival`;
if (!values.basic) {
  git(root, 'worktree', 'add', '-q', '-b', 'rival', rival);
  fs.appendFileSync(`${rival}/${file}`, '# a rival edit\n');
}
const api = await start(root, {
  args: ['--log-level', 'warn', ...(values.watch ? ['--watch'] : [])],
  command: values.command,
});
const writer = spawn(
  process.execPath,
  [fileURLToPath(new URL('soak-writer.js', import.meta.url)), root, file, ledger.file, ledger.open],
  { stdio: 'inherit' },
);

const PAIR = { paths: ['soak'] };
const names = intents.join(' ').match(/\b[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+\b/g) ?? ['main'];
const REQUESTS = [
  (n) => ['/devcontext', { intent: `${intents[n % intents.length]} ${n}`, source_ranges: true }],
  () => ['/devcontext', PAIR],
  () => ['/devcontext', PAIR, { 'cache-control': 'no-cache' }],
  () => ['/devcontext/render', { paths: [file], budget_tokens: 4000 }],
  () => ['/lifecycle/episodes'],
  (n) => [`/search?${new URLSearchParams({ query: intents[n % intents.length].slice(0, 60), limit: 5 })}`],
  ...(values.basic ? [] : [(n) => [`/symbols?name=${names[n % names.length]}`], () => ['/fleet']]),
];

const statuses = {};
const latencies = [];
const pairs = new Map();
let torn = 0;

/** The writer commits both files at one size, so a clean tree has them equal, and one fingerprint has one content. */
function checkPair({ selected, git, fingerprint }) {
  const sizes = selected
    .filter(({ provenance }) => provenance.path.startsWith('soak/'))
    .map((entry) => entry.cost_bytes);
  const key = createHash('sha1').update(fingerprint).digest('base64');
  const isTorn = git.working_tree === 'clean' && (sizes.length !== 2 || sizes[0] !== sizes[1]);
  if (isTorn || (pairs.get(key) ?? `${sizes}`) !== `${sizes}`) torn++;
  pairs.set(key, `${sizes}`);
}

const end = Date.now() + Number(minutes) * 60_000;
let sent = 0;
async function client() {
  while (Date.now() < end) {
    const n = sent++;
    const [route, input, headers] = REQUESTS[n % REQUESTS.length](Math.floor(n / REQUESTS.length));
    const post = input && { method: 'POST', body: JSON.stringify(input) };
    const started = performance.now();
    const response = await fetch(`${api.url}/api/v1${route}`, {
      ...post,
      headers: { 'content-type': 'application/json', ...headers },
    });
    const text = await response.text();
    latencies.push(performance.now() - started);
    statuses[response.status] = (statuses[response.status] ?? 0) + 1;
    if (response.ok && input === PAIR) checkPair(JSON.parse(text));
    if (!response.ok) console.error(`${route.split('?')[0]}: ${text}`);
    if (response.status === 503) await sleep(1000 * Number(response.headers.get('retry-after')));
  }
}

const hooks = { events: 0, failures: 0 };
/** One session after another, in the rival's worktree. */
async function agent() {
  const env = { HOME: tempDirectory() };
  for (let n = 0; !values.basic && Date.now() < end; n++) {
    const events = {
      SessionStart: {},
      UserPromptSubmit: { prompt: intents[n % intents.length] },
      PostToolUse: { tool_name: 'Edit', tool_input: { file_path: `${rival}/${file}` } },
      SessionEnd: {},
    };
    for (const [name, fields] of Object.entries(events)) {
      const input = JSON.stringify({ hook_event_name: name, session_id: `soak-${n}`, cwd: rival, ...fields });
      const { stderr } = await runCommand(['hook', '--agent', 'claude-code', '--url', api.url], { env, input });
      hooks.events++;
      if (stderr) hooks.failures++;
      await sleep(1000);
    }
  }
}

/** The parties and collisions that a client holds after these events. */
function replay(events) {
  const rows = new Map();
  const keyOf = ({ path, worktrees = [] }) => [path, ...worktrees.toSorted()].join('\0');
  for (const { name, data } of events) {
    const told =
      name === 'fleet' ? [...data.worktrees, ...data.collisions] : /^(?:party|collision)\./.test(name) ? [data] : [];
    for (const row of told)
      if (/closed|removed/.test(name)) rows.delete(keyOf(row));
      else rows.set(keyOf(row), { ...row, idle_minutes: undefined });
  }
  return rows;
}

const listeners = [];
/** A listener joins every second, and two in three leave again. */
async function audience() {
  for (let n = 0; !values.basic && Date.now() < end; n++) {
    const listener = await listen(api);
    if (n % 3 === 0 && listeners.length < 200) listeners.push(listener);
    else listener.close();
    await sleep(1000);
  }
}

/** Once the edits have ended, each listener must come to what `/fleet` says. */
async function countAstray() {
  if (values.basic) return 0;
  const wanted = replay([{ name: 'fleet', data: JSON.parse((await request(api, '/fleet')).body) }]);
  const astray = () => listeners.filter(({ events }) => !isDeepStrictEqual(replay(events), wanted)).length;
  await eventually(() => astray() === 0, 'the last events').catch(() => undefined);
  return astray();
}

const memory = [];
const sampler = setInterval(() => memory.push(Math.round(megabytes(api, 'VmRSS'))), Number(minutes) * 6000 - 50);
await Promise.all([agent(), audience(), ...Array.from({ length: 64 }, client)]);
clearInterval(sampler);
writer.kill();
await once(writer, 'exit');
// A git that it started may still be running.
await sleep(1000);
const astray = await countAstray();
console.log(`Requests by status: ${JSON.stringify(statuses)}; hook events: ${hooks.events}, ${hooks.failures} failed`);
console.log(
  `Latency: median ${Math.round(quantile(latencies, 0.5))} ms, p99 ${Math.round(quantile(latencies, 0.99))} ms`,
);
console.log(`Snapshots seen: ${pairs.size}; answers from half of two: ${torn}`);
const heard = listeners.reduce((sum, { events }) => sum + events.length, 0);
console.log(`Listeners: ${listeners.length}, with ${heard} events; ${astray} ended with another fleet than /fleet`);
console.log(`Memory at each tenth of the run, MB: ${memory.join(', ')}; peak ${Math.round(megabytes(api))}`);
api.stop();
await sleep(500);
process.exitCode = torn > 0 || astray > 0 || statuses[500] ? 1 : 0;
