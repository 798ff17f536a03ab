import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { slices } from '../../dist/common/base/collections.js';
import { Repository } from '../../dist/service/operations/repository-state.js';
import { Runtime } from '../../dist/service/operations/runtime.js';
import { readFleet } from '../../dist/service/operations/work.js';
import { readStatus } from '../../dist/source/status.js';
import { watchOnDisk } from '../../dist/source/watch/notices.js';
import { ACTIONS, answersOf, STEP } from '../support/edits.js';
import { commit, git, link, repository, tempDirectory, write } from '../support/git.js';
import { eventually } from '../support/process.js';

const { WATCH_SEED = 5, WATCH_ROUNDS = 3 } = process.env;
const FILES = {
  'src/pay.js': 'pay();\n',
  'src/deep/er/tax.js': 'tax();\n',
  'lib/pay.py': 'pay()\n',
  'AGENTS.md': 'Be brief.\n',
};
const DIRECTORIES = ['src', 'lib', 'docs', 'src/deep', 'lib/deep', 'out', 'docs/adr'];
const IGNORES = ['', 'lib/\n', 'out\n*.py\n', 'deep/\n', 'lib/*\n!lib/pay.py\n', '*\n', '*\n!*/\n!*.js\n'];
const IGNORE_FILES = ['.gitignore', 'src/.gitignore', '.git/info/exclude', '.git/more-ignores', 'lib/.aiignore'];

const pickFrom = (list, number) => list[number % list.length];
const remove = (path) => fs.rmSync(path, { recursive: true, force: true });

const MORE_ACTIONS = {
  ...ACTIONS,
  append: (root, { pick }) => fs.appendFileSync(`${root}/${pickFrom(Object.keys(FILES), pick)}`, 'refund();\n'),
  restore: (root, { pick }) => write(root, Object.fromEntries([pickFrom(Object.entries(FILES), pick)])),
  saveAside(root, { file, content }) {
    write(root, { [`${file}.tmp`]: content });
    fs.renameSync(`${root}/${file}.tmp`, `${root}/${file}`);
  },
  editIn: (root, { directory, content }) => write(root, { [`${directory}/er/tax.js`]: content }),
  makeDirectory: (root, { directory }) => fs.mkdirSync(`${root}/${directory}/er`, { recursive: true }),
  moveDirectory(root, { directory, pick }) {
    const aside = `${tempDirectory()}/aside`;
    fs.renameSync(`${root}/${directory}`, aside);
    remove(`${root}/${pickFrom(DIRECTORIES, pick)}`);
    fs.renameSync(aside, `${root}/${pickFrom(DIRECTORIES, pick)}`);
  },
  replaceDirectory(root, { directory, content }) {
    remove(`${root}/${directory}`);
    write(root, { [`${directory}/pay.js`]: content });
  },
  directoryToFile(root, { directory, pick }) {
    remove(`${root}/${directory}`);
    write(root, { [directory]: pickFrom(['refund\n', link('src'), null], pick) });
  },
  nest: (root, { directory }) => git(`${root}/${directory}`, 'init', '-q'),
  unnest: (root) => DIRECTORIES.map((directory) => remove(`${root}/${directory}/.git`)),
  ignore: (root, { pick, directory }) =>
    write(root, { [pickFrom(IGNORE_FILES, pick)]: pickFrom(IGNORES, pick + DIRECTORIES.indexOf(directory)) }),
  stage: (root, { directory }) => git(root, 'add', '-f', directory),
  unstage: (root, { directory }) => git(root, 'rm', '-r', '-q', '-f', '--cached', directory),
  chmod: (root, { pick }) =>
    fs.chmodSync(`${root}/${pickFrom(Object.keys(FILES), pick)}`, pickFrom([0o644, 0o755, 0o755], pick)),
  stash: (root) => git(root, 'stash', '-u'),
};

const NAMES = ['append', 'editIn', 'editIn', 'ignore', 'ignore', ...Object.keys(MORE_ACTIONS)];
const EACH = { minLength: NAMES.length, maxLength: NAMES.length };

/** Every action, in any order, two of them between looks. */
const ROUND = fc
  .tuple(fc.shuffledSubarray(NAMES, EACH), fc.array(fc.tuple(STEP, fc.constantFrom(...DIRECTORIES)), EACH))
  .map(([actions, details]) =>
    slices(
      details.map(([step, directory], at) => ({ ...step, directory, action: actions[at] })),
      2,
    ),
  );

/** Many steps do not apply to what those before have left. One that fails halfway is a change like any other. */
function attempt(root, step) {
  try {
    MORE_ACTIONS[step.action](root, step);
  } catch {}
}

function open(t, repo, watch) {
  const service = new Repository(new Runtime(), { repo, maxStalenessMs: 600_000, maxWorktrees: 1, watch });
  const notices = [];
  service.on('notice', (message) => notices.push(message));
  const close = () => {
    service.watcher?.close();
    return service.runtime.close();
  };
  t.teardown(close);
  return Object.assign(service, { notices, close });
}

const stateOf = async (service) => [...(await answersOf(service)), JSON.stringify(await readFleet({}, service))];

async function assertAsCold(t, warm, root) {
  const cold = open(t, root);
  assert.deepEqual(await stateOf(warm), await stateOf(cold));
  await cold.close();
}

/** A watch function that lists the directories that it watches, and has room for `limit` of them. */
function counting(limit = Number.POSITIVE_INFINITY) {
  const watched = new Map();
  const watch = (directory, hear) => {
    if (watched.size >= limit) throw Object.assign(new Error('no room'), { code: 'ENOSPC' });
    const handle = watchOnDisk(directory, hear);
    watched.set(handle, directory);
    return { close: () => watched.delete(handle) && handle.close() };
  };
  return { open: watch, directories: () => [...watched.values()] };
}

t.test('after any work on files, directories and ignore lists, the answers are those of a cold start', async (t) => {
  const rounds = fc.sample(ROUND, { seed: Number(WATCH_SEED), numRuns: Number(WATCH_ROUNDS) });
  for (const [at, round] of rounds.entries()) {
    const root = repository(FILES);
    git(root, 'config', 'core.excludesFile', `${root}/.git/more-ignores`);
    const rival = `${tempDirectory()}/rival`;
    git(root, 'worktree', 'add', '-q', '-b', 'rival', rival);
    write(rival, { 'src/pay.js': 'rival();\n' });
    const third = `${tempDirectory()}/third`;
    git(root, 'worktree', 'add', '-q', '-b', 'third', third);
    write(third, { 'src/pay.js': 'third();\n' });
    const warm = open(t, root, true);
    await stateOf(warm);
    for (const [upTo, steps] of round.entries()) {
      for (const step of steps) attempt(root, step);
      const { status, location } = await warm.workspace.current(undefined, true);
      const done = JSON.stringify(round.slice(0, upTo + 1));
      assert.deepEqual(status, await readStatus(warm.runtime.git, location), `round ${at}: ${done}`);
      await readFleet({}, warm);
    }
    await assertAsCold(t, warm, root);
    t.strictSame(warm.notices, [], 'and it never fell back');
    await warm.close();
  }
});

t.test('an edit costs no process and no sweep, and what git ignores has no watch', async (t) => {
  const root = repository({ ...FILES, '.gitignore': 'out/\n', 'out/a/b.js': '' });
  git(root, 'worktree', 'add', '-q', '-b', 'rival', `${tempDirectory()}/rival`);
  const watches = counting();
  const service = open(t, root, watches);
  write(root, { 'src/pay.js': 'pay(1);\n' });
  await stateOf(service);
  t.ok(watches.directories().includes(`${root}/src/deep/er`));
  t.notOk(watches.directories().some((directory) => /\/out\b|\/objects\b/.test(directory)));
  const { git: runner, pool } = service.runtime;
  const [processes, tasks] = [runner, pool].map((owner) => t.capture(owner, 'run', owner.run));
  write(root, { 'src/pay.js': 'pay(1, 2);\n', 'lib/pay.py': 'refund(tax)\n' });
  t.match((await stateOf(service)).at(-1), '"files":["lib/pay.py","src/pay.js"]');
  t.strictSame(
    processes().map(({ args }) => args[1][0]),
    [],
  );
  t.notOk(tasks().some(({ args }) => args[0] === 'stamps'));
});

t.test('when the watches run out', async (t) => {
  for (const limit of [0, 20]) {
    const root = repository(FILES);
    const watches = counting(limit);
    const service = open(t, root, watches);
    await stateOf(service);
    for (let n = 0; n < 20; n++) write(root, { [`more/${n}/tax.js`]: 'tax();\n' });
    await stateOf(service);
    write(root, { 'more/3/tax.js': 'refund();\n', 'src/deep/er/tax.js': 'refund();\n' });
    await assertAsCold(t, service, root);
    t.match(service.notices, { length: 1, 0: /max_user_watches/ }, `with room for ${limit}, it says so once`);
    t.notOk(service.watcher.hearsAll);
    await eventually(() => watches.directories().every((one) => one.includes('.git')), 'the watches to be given back');
  }
});

t.test('when more events come than the kernel queues', async (t) => {
  const [root, noisy] = [repository(FILES), repository({ a: '', b: '' })];
  const [service, neighbour] = [open(t, root, true), open(t, noisy, true)];
  await Promise.all([stateOf(service), stateOf(neighbour)]);
  // The queue is the process's, so another repository can fill it. The kernel joins equal events that follow each other.
  const queued = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  for (let n = 0; n <= queued; n++) fs.utimesSync(`${noisy}/${'ab'[n % 2]}`, n, n);
  write(root, { 'src/pay.js': 'refund();\n', 'late/tax.js': 'tax();\n' });
  await assertAsCold(t, service, root);
  write(root, { 'late/tax.js': 'refund();\n' });
  await assertAsCold(t, service, root);
  t.match(service.notices, { length: 1, 0: /More events/ });
});

t.test('when the whole tree is replaced', async (t) => {
  const root = repository(FILES);
  const service = open(t, root, true);
  await stateOf(service);
  for (const clear of [() => fs.renameSync(root, `${tempDirectory()}/old`), () => remove(root)]) {
    clear();
    fs.mkdirSync(root);
    repository({ 'src/pay.js': 'other();\n' }, root);
    await stateOf(service);
    commit(root, { 'src/tax.js': 'tax();\n' });
    write(root, { 'src/pay.js': 'refund();\n' });
    await t.resolves(assertAsCold(t, service, root));
  }
});

t.test('a list where no watch is binds the fleet at once', async (t) => {
  const lists = tempDirectory();
  const root = repository({ ...FILES, '.gitignore': '.claude/\n', '.aiignore': link(`${lists}/list`) });
  const rival = `${tempDirectory()}/rival`;
  git(root, 'worktree', 'add', '-q', '-b', 'rival', rival);
  for (const tree of [root, rival]) write(tree, { 'src/pay.js': `// ${tree}\n`, '.claude/notes': '' });
  const service = open(t, root, true);
  const linesShown = async () => (await readFleet({ agent: 'claude-code' }, service)).collisions[0].lines.flat().length;
  t.equal(await linesShown(), 2);
  write(lists, { list: 'src/\n' });
  t.equal(await linesShown(), 0, 'behind a symlink');
  write(lists, { list: '' });
  t.equal(await linesShown(), 2);
  write(rival, { '.claude/settings.json': '{"permissions": {"deny": ["Read(./src/**)"]}}' });
  t.equal(await linesShown(), 0, 'in an ignored directory');
});

t.test('the slow sweep finds what no event told of, and the watcher is trusted no more', async (t) => {
  const root = repository(FILES);
  const service = open(t, root, { open: () => ({ close() {} }), sweepAfterMs: 20 });
  await stateOf(service);
  write(root, { 'src/pay.js': 'refund();\n' });
  await eventually(async () => (await readFleet({}, service)).worktrees[0].total_files === 1, 'the sweep');
  write(root, { 'src/pay.js': 'refund(tax);\n' });
  await assertAsCold(t, service, root);
  t.match(service.notices, { length: 1, 0: /no event/ });
});
