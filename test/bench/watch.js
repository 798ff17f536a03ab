// node test/bench/watch.js LARGE MID_SIZED
// What `serve --watch` and the event stream cost. The second repository is the one that gets 100 worktrees.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { git, tempDirectory } from '../support/git.js';
import { listen } from '../support/listen.js';
import { addWorktree, cloneOf, sourcesOf } from './fleet.js';
import { generatedPath, generateRepository } from './generate.js';
import { benchHook } from './hook.js';
import { editToAnswer, heading, interleaved, median, megabytes, report, request, start, timed } from './measure.js';
import { gitTime, scratchClone, typicalFile } from './repository.js';

const ROUNDS = 41;
/** Long enough to hold some of the watcher's slow sweeps, which begin after a minute. */
const STILL_SECONDS = 90;

async function withWatcher(root, work) {
  const api = await start(root, { args: ['--watch'] });
  try {
    await work(api);
  } finally {
    api.stop();
  }
}

/** Until its index is a second newer than its files, git hashes them all. */
async function settle(trees) {
  await sleep(1100);
  for (const tree of trees) git(tree, 'status');
}

const statusTime = (tree) => gitTime(tree, 'status', '--porcelain');

/** Of a process and all that it started, in ms. A child counts as its parent's only once it has ended. */
function processorTime(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const running = spawnSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' }).stdout.match(/\d+/g) ?? [];
  const own = 10 * fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
  return running.reduce((sum, child) => sum + processorTime(child), own);
}

async function benchEdits(api, fileAt, most) {
  const [again, first, created, status] = (
    await interleaved(
      ROUNDS,
      (round) => editToAnswer(api, fileAt(0), `a${round}`),
      (round) => editToAnswer(api, fileAt(round + 1), `b${round}`),
      (round) => editToAnswer(api, `new${round}.py`, `c${round}`),
      () => statusTime(api.root),
    )
  ).map(median);
  const against = ['`git status`', status];
  report('One edit to a fresh answer', again, 'ms', { against, most });
  report('The first edit of a file', first, 'ms', { against, most });
  report('A new file', created, 'ms', { against });
}

/** Two worktrees append to one file. The second's edit is made and taken back. */
async function benchCollision(api, file) {
  const rival = `${tempDirectory()}/rival`;
  git(api.root, 'worktree', 'add', '-q', '-b', 'rival', rival);
  await settle([rival]);
  const original = fs.readFileSync(`${rival}/${file}`);
  const told = (listeners, name, change) =>
    timed(() => {
      change();
      return Promise.all(listeners.map(({ next }) => next(name)));
    });
  const round = (count) => async () => {
    const listeners = await Promise.all(Array.from({ length: count }, () => listen(api)));
    await sleep(300);
    const ms = await told(listeners, 'collision.opened', () => fs.appendFileSync(`${rival}/${file}`, '\n# rival\n'));
    await told(listeners, 'collision.closed', () => fs.writeFileSync(`${rival}/${file}`, original));
    for (const { close } of listeners) close();
    return ms;
  };
  const [one, many, status] = (await interleaved(11, round(1), round(200), () => statusTime(rival))).map(median);
  report('An edit to its `collision.opened`', one, 'ms', { against: ['`git status`', status], most: 5 });
  report('The same, to the last of 200 listeners', many, 'ms', { against: ['one listener', one] });
}

export async function benchWatch(source) {
  const root = await scratchClone(source);
  const [file, sources] = [typicalFile(root), sourcesOf(root)];
  const others = sources.filter((path) => Math.abs(Math.log(fs.statSync(`${root}/${path}`).size / 4000)) < 1);
  heading(`Under --watch: ${source}`);
  await withWatcher(root, async (api) => {
    await benchEdits(api, (at) => (at === 0 ? file : others[(17 * at) % others.length]), 0.6);
    await benchCollision(api, file);
  });
}

export async function benchWatchScale() {
  const root = generateRepository(100_000);
  await settle([root]);
  heading('Under --watch: 100,000 generated files');
  await withWatcher(root, (api) => benchEdits(api, (at) => generatedPath(7 + 997 * at), 0.2));
}

export async function benchWatchFleet(source, size = 100) {
  const root = cloneOf(source);
  const sources = sourcesOf(root);
  const added = Array.from({ length: size }, (_, number) => addWorktree(root, number, sources));
  const trees = added.map(({ tree }) => tree);
  await settle([root, ...trees]);
  heading(`Under --watch: ${size} edited worktrees of ${source}, of which every pair collides`);
  await withWatcher(root, async (api) => {
    const idle = megabytes(api, 'VmRSS');
    const first = await request(api, '/fleet');
    const afterEdits = async (round) => {
      const times = [];
      for (const { file } of added.slice(3 * round, 3 * round + 3)) {
        fs.appendFileSync(file, `again_${round} = 1\n`);
        times.push((await request(api, '/fleet')).ms);
      }
      return median(times);
    };
    const afterCommit = async (round) => {
      git(trees.at(-1 - round), 'commit', '-qam', 'More');
      return (await request(api, '/fleet')).ms;
    };
    const statuses = () =>
      timed(async () => {
        for (const tree of trees) await statusTime(tree);
      });
    const [edit, committed, status] = (await interleaved(9, afterEdits, afterCommit, statuses)).map(median);
    const against = ['their `git status`', status];
    report('The first /fleet', first.ms, 'ms', { against });
    report('/fleet after one edit', edit, 'ms', { against, most: 0.05 });
    report('/fleet after one commit', committed, 'ms', { against });
    report('Memory above idle', megabytes(api, 'VmRSS') - idle, 'MB', {});
    const listener = await listen(api);
    await sleep(5000);
    const before = processorTime(api.child.pid);
    await sleep(1000 * STILL_SECONDS);
    report(
      'A listener on the still fleet',
      (processorTime(api.child.pid) - before) / (10 * STILL_SECONDS),
      '% of a core',
      {
        most: 1,
      },
    );
    listener.close();
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [large = '.', midSized = large] = process.argv.slice(2);
  await benchWatch(large);
  await benchHook(large, { watch: true });
  await benchWatchScale();
  await benchWatchFleet(midSized);
}
