// node test/bench/fleet.js [REPOSITORY] [--worktrees 16,100]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { commit, git, tempDirectory } from '../support/git.js';
import { heading, interleaved, median, megabytes, report, request, start, timed } from './measure.js';

const ROUNDS = 7;
const COMPILES = 600;

export function cloneOf(source) {
  const root = `${tempDirectory()}/main`;
  git('.', 'clone', '-q', '--shared', source, root);
  return root;
}

export const sourcesOf = (root) =>
  git(root, 'ls-files')
    .split('\n')
    .filter((path) => /^[\w/-]+\.(?:py|[jt]s|go|rs|java|rb|c)$/.test(path));

/** It commits three files and leaves two edited. All edit one file, so that every pair collides. */
export function addWorktree(root, number, sources) {
  const tree = `${root}-${number}`;
  git(root, 'worktree', 'add', '-q', '-b', `agent-${number}`, tree);
  const edit = (at) => fs.appendFileSync(`${tree}/${sources[at % sources.length]}`, `\nedited_${number} = ${at}\n`);
  for (const at of [1, 2, 3]) edit(5 * number + at);
  commit(tree);
  for (const at of [5 * number + 4, 0]) edit(at);
  return { tree, file: `${tree}/${sources[(5 * number + 4) % sources.length]}` };
}

async function benchCompile(alone, crowded, sources) {
  const compile = (api) => async (round) =>
    (
      await request(api, '/devcontext', {
        intent: `fix ${sources[round % sources.length].replace(/\W/g, ' ')} ${round}`,
      })
    ).ms;
  // One after the other: the crowded service's background looks would slow its neighbour too.
  const times = [[], []];
  for (let turn = 0; turn < 4; turn++) {
    for (const [at, api] of [alone, crowded].entries()) {
      const [some] = await interleaved(COMPILES, (round) => compile(api)(turn * COMPILES + round));
      if (turn > 0) times[at].push(...some);
      await sleep(1500);
    }
  }
  report('A compile', median(times[1]), 'ms', { against: ['with no other worktree', median(times[0])], most: 1.1 });
}

export async function benchFleet(source, sizes = [16, 100]) {
  const root = cloneOf(source);
  const sources = sourcesOf(root);
  const trees = [];
  let smallest;
  for (const size of sizes) {
    while (trees.length < size) trees.push(addWorktree(root, trees.length, sources));
    // Until its index is a second newer than its files, git hashes them all.
    await sleep(1100);
    for (const tree of [root, ...trees.map(({ tree }) => tree)]) git(tree, 'status');
    const api = await start(root);
    await sleep(2000);
    const idle = megabytes(api, 'VmRSS');
    const first = await request(api, '/fleet');
    if (JSON.parse(first.body).total_collisions < (size * (size - 1)) / 2) throw new Error('collisions are missing');
    const [fleet, status] = (
      await interleaved(
        ROUNDS,
        async (round) => {
          for (const { file } of trees) fs.appendFileSync(file, `again_${round} = 1\n`);
          return (await request(api, '/fleet')).ms;
        },
        () => timed(() => trees.map(({ tree }) => execFileSync('git', ['status', '--porcelain'], { cwd: tree }))),
      )
    ).map(median);
    heading(`${size} edited worktrees of ${source}`);
    report('The first /fleet', first.ms, 'ms', { against: ['their git status', status] });
    report('/fleet after an edit in each', fleet, 'ms', { against: ['their git status', status], most: 1.5 });
    report('Memory above idle', megabytes(api, 'VmRSS') - idle, 'MB', smallest ? {} : { most: 50 });
    if (smallest)
      report('/fleet for each worktree', fleet / size, 'ms', { against: [`among ${sizes[0]}`, smallest], most: 1.1 });
    else {
      smallest = fleet / size;
      const alone = await start(cloneOf(source));
      await benchCompile(alone, api, sources);
      alone.stop();
    }
    api.stop();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { worktrees: { type: 'string', default: '16,100' } },
  });
  await benchFleet(positionals[0] ?? '.', values.worktrees.split(',').map(Number));
}
