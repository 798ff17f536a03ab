import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import autocannon from 'autocannon';
import { git, tempDirectory } from '../support/git.js';
import {
  editToAnswer,
  heading,
  interleaved,
  median,
  megabytes,
  quantile,
  report,
  request,
  start,
  timed,
} from './measure.js';

/** The garbage of an index is given back within this time. */
const SETTLE_MS = 12_000;
const REPOMIX = 'repomix@1.14.0';
const BARE = fileURLToPath(new URL('bare-fastify.js', import.meta.url));

/** The benchmarks edit and commit, so they work in a clone. */
export async function scratchClone(source) {
  const root = tempDirectory();
  git(root, 'clone', '-q', '--shared', fs.realpathSync(source), '.');
  // Git reads a file in full while it is as new as the index, which would slow the baselines.
  await sleep(1100);
  git(root, 'update-index', '--refresh');
  return root;
}

export const commitMessages = (root) =>
  git(root, 'log', '-z', '-n', '300', '--no-merges', '--format=%B').split('\0').filter(Boolean);

/** A source file of middling size. */
export function typicalFile(root) {
  const files = git(root, 'ls-files', '-z')
    .split('\0')
    .filter((file) => /\.(?:py|[jt]s|go|rs|java|rb|c)$/.test(file));
  const sized = files
    .map((file) => ({ file, size: fs.lstatSync(`${root}/${file}`).size }))
    .filter(({ size }) => size > 1000);
  return sized.sort((a, b) => a.size - b.size)[sized.length >> 1].file;
}

export const gitTime = (cwd, ...args) => timed(() => spawnSync('git', args, { cwd, maxBuffer: 1 << 28 }));

async function benchStart(root, other) {
  const tools = tempDirectory();
  execFileSync('npm', ['install', '--silent', '--prefix', tools, REPOMIX]);
  const pack = () =>
    execFileSync(`${tools}/node_modules/.bin/repomix`, ['--quiet', '-o', `${tools}/packed.xml`], { cwd: root });
  const ready = (options) => async () => {
    const api = await start(root, options);
    await once(api.child.kill() && api.child, 'exit');
    return api.readyMs;
  };
  const readyWarm = ready({ args: ['--cache-dir', `${tools}/cache`] });
  await readyWarm();
  const works = [ready(), readyWarm, () => timed(pack), ...(other ? [ready({ command: other })] : [])];
  const [cold, warm, packed, others] = (await interleaved(3, ...works)).map(median);
  report('Start to ready', cold, 'ms', { against: [REPOMIX, packed], most: 0.5 });
  if (other) report('Start to ready', cold, 'ms', { against: ['the other build', others], most: 1.15 });
  report('Start to ready from a cache', warm, 'ms', { against: [REPOMIX, packed], most: 0.1 });
}

async function benchWorktree(root) {
  const other = `${tempDirectory()}/other`;
  const behind = git(root, 'rev-list', '--first-parent', '-n', '6', 'HEAD').split('\n').at(-1);
  git(root, 'worktree', 'add', '-q', '--detach', other, behind);
  const [runs] = await interleaved(3, async () => {
    const api = await start(root);
    await sleep(SETTLE_MS);
    const first = megabytes(api, 'VmRSS');
    const { ms } = await request(api, `/repository?${new URLSearchParams({ worktree: other })}`);
    await sleep(SETTLE_MS);
    const added = megabytes(api, 'VmRSS') - first;
    api.stop();
    return { ms, added, first, cold: api.readyMs };
  });
  const of = (field) => median(runs.map((run) => run[field]));
  report('A second worktree, ready', of('ms'), 'ms', { against: ['a cold start', of('cold')], most: 0.25 });
  report('A second worktree, memory added', of('added'), 'MB', { against: ['the first', of('first')], most: 0.25 });
  git(root, 'worktree', 'remove', '--force', other);
}

const longestWord = (text) => text.match(/\w+/g)?.sort((a, b) => b.length - a.length)[0] ?? 'nothing';
const grepFor = ({ root }, intent) => gitTime(root, 'grep', '-n', '-F', '-e', longestWord(intent));

async function benchCompile(api, intents) {
  const [ours, greps] = await interleaved(
    intents.length,
    async (round) => (await request(api, '/devcontext', { intent: intents[round], source_ranges: true })).ms,
    (round) => grepFor(api, intents[round]),
  );
  const against = ['`git grep`', median(greps)];
  report('Compile of a new intent, median', median(ours), 'ms', { against, most: 0.15 });
  report('Compile of a new intent, p99', quantile(ours, 0.99), 'ms', { against, most: 1 });
}

async function benchRender(api, intents) {
  const [ours, greps] = await interleaved(
    Math.min(100, intents.length),
    async (round) => (await request(api, '/devcontext/render', { intent: intents[round], budget_tokens: 8000 })).ms,
    (round) => grepFor(api, intents[round]),
  );
  report('Render of 8,000 tokens, median', median(ours), 'ms', { against: ['`git grep`', median(greps)], most: 0.4 });
}

/** Each round edits a line inside another definition, so that its callers and its tests are sought anew. */
async function benchReview(api) {
  const file = typicalFile(api.root);
  const { definitions } = JSON.parse((await request(api, `/symbols?${new URLSearchParams({ path: file })}`)).body);
  const lines = fs.readFileSync(`${api.root}/${file}`, 'utf8').split('\n');
  const review = async (round) => {
    const at = definitions[round % definitions.length].lines[1] - 1;
    fs.writeFileSync(`${api.root}/${file}`, lines.with(at, lines[at] + ' '.repeat(round + 1)).join('\n'));
    const { ms, body } = await request(api, '/review');
    if (JSON.parse(body).total_files !== 1) throw new Error(`the review after an edit of ${file} is stale`);
    return ms;
  };
  const [ours, statuses] = await interleaved(21, review, () => gitTime(api.root, 'status', '--porcelain'));
  report('A review after one edit', median(ours), 'ms', { against: ['`git status`', median(statuses)], most: 3 });
  git(api.root, 'checkout', '--', file);
}

async function benchSymbols(api) {
  const lines = git(api.root, 'grep', '-hoE', '^ *(def|class|func|fn|function) +[A-Za-z_][A-Za-z0-9_]*');
  const all = [...new Set(lines.match(/\w+$/gm))];
  const names = all.filter((_, at) => at % Math.ceil(all.length / 100) === 0);
  const [ours, greps] = await interleaved(
    names.length,
    async (round) => (await request(api, `/symbols?name=${names[round]}`)).ms,
    (round) => gitTime(api.root, 'grep', '-nw', '-e', names[round]),
  );
  report('`/symbols` for a name, median', median(ours), 'ms', {
    against: ['`git grep -nw`', median(greps)],
    most: 0.15,
  });
}

async function benchRepeat(api, intent) {
  const input = { intent, source_ranges: true };
  const { body } = await request(api, '/devcontext', input);
  const bare = spawn(process.execPath, [BARE]);
  bare.stdin.end(body);
  const bareUrl = String(await once(bare.stdout, 'data')).trim();
  const load = (url) => async () => {
    const { requests, non2xx } = await autocannon({
      url: `${url}/api/v1/devcontext`,
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
      connections: 16,
      duration: 4,
    });
    if (non2xx > 0) throw new Error(`${non2xx} repeated requests were refused`);
    return requests.average;
  };
  const [ours, theirs] = (await interleaved(3, load(api.url), load(bareUrl))).map(median);
  bare.kill();
  const name = `A repeated request (${Math.round(body.length / 1000)} KB)`;
  report(name, ours, '/s', { against: ['bare Fastify', theirs], least: 0.6 });
}

/** Memory on a small repository. */
export async function benchSmall(source) {
  const api = await start(await scratchClone(source));
  heading(`${git(api.root, 'ls-files').split('\n').length} files`);
  await request(api, '/devcontext/render', { intent: commitMessages(api.root)[0] });
  report('Memory after a render', megabytes(api, 'VmRSS'), 'MB', { most: 160 });
  api.stop();
}

export async function benchStartUp(source, other) {
  const root = await scratchClone(source);
  heading(`Starting on ${git(root, 'ls-files').split('\n').length} files`);
  await benchStart(root, other);
  await benchWorktree(root);
}

export async function benchRepository(source, taskIntents) {
  const root = await scratchClone(source);
  const intents = [...new Set(taskIntents ?? commitMessages(root))];
  heading(`${git(root, 'ls-files').split('\n').length} files, ${intents.length} intents`);
  const api = await start(root);
  await benchCompile(api, intents);
  await benchRender(api, intents);
  await benchSymbols(api);
  await benchReview(api);
  await benchRepeat(api, intents[0]);
  const file = typicalFile(root);
  const [edits, statuses] = await interleaved(
    21,
    (round) => editToAnswer(api, file, round),
    () => gitTime(root, 'status', '--porcelain'),
  );
  report('One edit to a fresh answer', median(edits), 'ms', { against: ['`git status`', median(statuses)], most: 1.6 });
  report('Peak memory', megabytes(api), 'MB', { most: 300 });
  api.stop();
}
