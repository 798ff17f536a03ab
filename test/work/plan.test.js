import fc from 'fast-check';
import t from 'tap';
import { fillWaves } from '../../dist/answers/plan/waves.js';
import { build } from '../support/build.js';
import { refused } from '../support/client.js';
import { jsonLines, numbered } from '../support/fixtures.js';
import { commit, git, tempDirectory, write } from '../support/git.js';

const ticket = (id, title, status, ...needs) => ({
  id,
  title,
  status,
  dependencies: needs.map((other) => ({ issue_id: id, depends_on_id: other, type: 'blocks' })),
});

const api = await build(t, {
  ...numbered(12, (n) => [`src/shelf${n}.js`, `export function stack${n}(books) {\n  return books.slice(${n});\n}\n`]),
  'src/fees.js': 'export function lateFee(days) {\n  return days * 20;\n}\n',
  'src/desk.js':
    "import { lateFee } from './fees.js';\nexport function checkIn(loan) {\n  return lateFee(loan.days);\n}\n",
  'src/holds.js': 'export function expireHold(hold) {\n  return hold.age > 7;\n}\n',
  '.beads/issues.jsonl': jsonLines(
    ticket('lib-a1', 'lateFee counts holidays', 'open', 'lib-b2'),
    ticket('lib-b2', 'Paint the reading room', 'in_progress', 'lib-c3'),
    ticket('lib-c3', 'expireHold is a day early', 'open', 'lib-d4'),
    ticket('lib-d4', 'Buy a ladder', 'closed'),
    ticket('lib-e5', 'stack1 drops a book', 'open', 'lib-f6'),
    ticket('lib-f6', 'stack2 drops two books', 'open', 'lib-e5'),
  ),
});
const plan = async (tasks, more) => (await api.send('/plan', { tasks, ...more })).json;
const [FEE, HOLD] = [
  { id: 'fee', intent: 'lateFee counts holidays' },
  { id: 'hold', intent: 'expireHold is a day early' },
];

t.test('tasks that want one file are in different waves', async (t) => {
  const tasks = [FEE, HOLD, { id: 'cap', paths: ['src/fees.js'] }];
  const { waves, overlaps, diagnostics } = await plan(tasks);
  t.strictSame(waves, [['fee', 'hold'], ['cap']]);
  t.match(overlaps[0], { tasks: ['fee', 'cap'], path: 'src/fees.js' });
  t.ok(overlaps[0].chance > 0.5);
  t.equal(diagnostics, undefined);
  t.strictSame((await plan(tasks, { max_chance: 1 })).waves, [['fee', 'hold', 'cap']]);
  t.strictSame((await plan(tasks, { parallel: 1 })).waves, [['fee'], ['hold'], ['cap']]);
  t.strictSame((await plan(tasks, { deny: ['fees.js'] })).overlaps, [], 'a denied file is not named');
});

t.test('a new file, a directory and the uses of a renamed function count', async (t) => {
  const shared = async (a, b) =>
    (
      await plan([
        { id: 'a', ...a },
        { id: 'b', ...b },
      ])
    ).overlaps[0]?.path;
  t.equal(await shared({ paths: ['src/new.js'] }, { paths: ['./src/new.js'] }), 'src/new.js');
  t.equal(await shared({ paths: ['src'] }, { paths: ['src/holds.js'] }), 'src/holds.js');
  t.equal(await shared({ intent: 'Rename lateFee to overdueFee' }, { paths: ['src/desk.js'] }), 'src/desk.js');
});

t.test('a task that sweeps over many files is kept apart from a task on any of them', async (t) => {
  const desk = { id: 'desk', paths: ['src/desk.js'] };
  for (const [sweep, waves] of [
    [{ paths: ['src'] }, 1],
    [{ paths: ['src'], intent: 'Put a header on every module' }, 2],
    [{ paths: ['src/**/*.js'] }, 2],
    [{ paths: ['src/shelf*.js'] }, 1],
    [{ intent: 'Rename lateFee to overdueFee everywhere' }, 2],
  ])
    t.equal((await plan([{ id: 'sweep', ...sweep }, desk])).waves.length, waves, JSON.stringify(sweep));
});

t.test('a ticket follows those that it depends on', async (t) => {
  const { objects } = await api.get('/objects', { open: true });
  t.strictSame(
    objects.map(({ identity, status }) => `${identity} ${status}`),
    ['lib-a1 open', 'lib-b2 in_progress', 'lib-c3 open', 'lib-e5 open', 'lib-f6 open'],
  );
  t.match((await api.get('/objects', { open: false })).objects, [{ identity: 'lib-d4' }]);
  const ofTickets = (...ids) => plan(ids.map((id) => ({ id, issue: id })));
  t.match(await ofTickets('lib-a1', 'lib-c3'), {
    waves: [['lib-c3'], ['lib-a1']],
    diagnostics: [{ code: 'blocked', message: /"lib-a1" .*: lib-b2\.$/ }],
  });
  t.match(await ofTickets('lib-e5', 'lib-f6'), {
    waves: [['lib-e5'], ['lib-f6']],
    diagnostics: [{ code: 'dependency_cycle' }],
  });
});

t.test('work in progress makes a task busy until it is merged', async (t) => {
  const other = `${tempDirectory()}/holds`;
  git(api.root, 'worktree', 'add', '-q', '-b', 'holds', other);
  write(other, { 'src/holds.js': 'export function expireHold(hold) {\n  return hold.age > 8;\n}\n' });
  const { busy } = await plan([FEE, HOLD]);
  t.match(busy, [{ task: 'hold', party: other, path: 'src/holds.js' }]);
  t.equal(busy.length, 1);
  commit(other);
  git(api.root, 'merge', '-q', '--squash', 'holds');
  commit(api.root);
  t.strictSame((await plan([FEE, HOLD])).busy, []);
});

t.test('what cannot be planned is said', async (t) => {
  t.match((await plan([{ id: 'x', intent: 'zzyzx quux' }])).diagnostics, [{ code: 'no_forecast' }]);
  refused(t, await api.send('/plan', { tasks: [FEE, FEE] }), 400, /Two tasks .*"fee"/);
  refused(t, await api.send('/plan', { tasks: [{ id: 'x' }] }), 400, /"x" needs/);
  refused(t, await api.send('/plan', { tasks: [{ id: 'x', issue: 'lib-z9' }] }), 404, /task "x".*lib-z9/);
  refused(t, await api.send('/plan', { tasks: [{ id: 'x', intnet: 'a' }] }), 400, /intnet.*intent/);
  refused(t, await api.send('/plan', { tasks: [{ intent: 'a' }] }), 400, /`tasks.*id` is missing/);
  t.strictSame((await plan([{ ...FEE, issue: null, paths: null }])).waves, [['fee']], 'null is absence');
  t.equal((await api.raw('/api/v1/plan')).status, 405);
});

t.test('waves keep every rule that has no cycle', async (t) => {
  const pairs = fc.array(fc.tuple(fc.nat(9), fc.nat(9)), { maxLength: 15 });
  const tasks = [3, 9, 0, 5, 1, 8, 2, 7, 4, 6];
  const holds = fc.property(pairs, pairs, fc.integer({ min: 1, max: 5 }), (clashes, needs, parallel) => {
    const clash = (a, b) => a !== b && clashes.some((pair) => pair.includes(a) && pair.includes(b));
    const waitsFor = (task) => needs.filter(([a, b]) => a === task && b < a).map(([, b]) => b);
    const { waves, forced } = fillWaves(tasks, { parallel, clash, waitsFor });
    const waveOf = (task) => waves.findIndex((wave) => wave.includes(task));
    return (
      forced.length === 0 &&
      waves.flat().sort().join('') === '0123456789' &&
      waves.every((wave) => wave.length <= parallel && wave.every((a) => wave.every((b) => !clash(a, b)))) &&
      tasks.every((task) => waitsFor(task).every((other) => waveOf(other) < waveOf(task)))
    );
  });
  t.doesNotThrow(() => fc.assert(holds, { seed: 7 }));
});
