// node test/bench/branches.js [REPOSITORY] [--branches 300] [--spread 100]
// A bare mirror with many pushed branches. Each replays a real commit on one of the base's last `spread` commits.
import { execFileSync, spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { git, tempDirectory } from '../support/git.js';
import { heading, interleaved, median, megabytes, report, request, start, timed } from './measure.js';

const [STARTS, PUSHES] = [3, 7];

/** Makes a commit of `parent` with a patch applied, unless it does not apply there. */
function commitPatch(mirror, parent, patch) {
  const options = { cwd: mirror, encoding: 'utf8', env: { ...process.env, GIT_INDEX_FILE: `${mirror}/bench-index` } };
  execFileSync('git', ['read-tree', parent], options);
  if (spawnSync('git', ['apply', '--cached'], { ...options, input: patch }).status !== 0) return undefined;
  return git(mirror, 'commit-tree', '-p', parent, '-m', 'work', execFileSync('git', ['write-tree'], options).trim());
}

/** The base is set back, and the commits that came after it become the work in progress. */
function buildMirror(source, count, spread) {
  const mirror = `${tempDirectory()}/mirror.git`;
  git('.', 'clone', '-q', '--shared', '--bare', '--single-branch', '--no-tags', source, mirror);
  const line = git(mirror, 'rev-list', '--first-parent', `--max-count=${3 * count + spread}`, 'HEAD').split('\n');
  const [later, starts] = [line.slice(0, -spread).reverse(), line.slice(-spread)];
  git(mirror, 'update-ref', 'HEAD', starts[0]);
  const patches = later.values();
  const advance = (parent) => {
    for (const commit of patches) {
      const patch = execFileSync('git', ['diff-tree', '-p', '--binary', `${commit}^`, commit], {
        cwd: mirror,
        maxBuffer: 1 << 28,
      });
      const made = commitPatch(mirror, parent, patch);
      if (made) return made;
    }
    throw new Error('Too few commits apply. Ask for fewer branches.');
  };
  const branches = Array.from({ length: count }, (_, at) => `agent/${at}`);
  for (const [at, branch] of branches.entries())
    git(mirror, 'update-ref', `refs/heads/${branch}`, advance(starts[at % starts.length]));
  git(mirror, 'repack', '-q', '-d', '-l');
  return { mirror, branches, push: (branch) => git(mirror, 'update-ref', `refs/heads/${branch}`, advance(branch)) };
}

export async function benchBranches(source, { count = 300, spread = 100 } = {}) {
  const { mirror, branches, push } = buildMirror(source, count, spread);
  const diffEach = () =>
    timed(() =>
      branches.map((branch) => execFileSync('git', ['diff', `HEAD...${branch}`], { cwd: mirror, maxBuffer: 1 << 28 })),
    );
  let api;
  let fleet;
  const ask = async () => {
    const { ms, body } = await request(api, '/fleet?refs=*');
    fleet = JSON.parse(body);
    if (fleet.branches.length !== count || fleet.branches.some(({ error }) => error))
      throw new Error('branches are missing');
    return ms;
  };
  const askFirst = async () => {
    api?.stop();
    api = await start(mirror);
    await sleep(2000);
    return ask();
  };
  const [first, diffs] = (await interleaved(STARTS, askFirst, diffEach)).map(median);
  const [pushed] = await interleaved(PUSHES, async (round) => {
    push(branches[round]);
    const ms = await ask();
    if (fleet.branches.find(({ ref }) => ref === branches[round]).ahead !== 2) throw new Error('the push is not seen');
    return ms;
  });
  const against = ['a git diff of each', diffs];
  heading(
    `${count} branches of ${source}, with ${fleet.total_collisions} collisions and ${fleet.incomplete?.length ?? 0} incomplete`,
  );
  report('The first /fleet', first, 'ms', { against, most: 2 });
  report('/fleet after one push', median(pushed), 'ms', { against, most: 0.15 });
  report('Memory of the service', megabytes(api, 'VmRSS'), 'MB', {});
  api.stop();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { branches: { type: 'string', default: '300' }, spread: { type: 'string', default: '100' } },
  });
  await benchBranches(positionals[0] ?? '.', { count: Number(values.branches), spread: Number(values.spread) });
}
