import t from 'tap';
import { Rivals } from '../../dist/work/fleet/rivals.js';
import { build } from '../support/build.js';
import { jsonLines, state } from '../support/fixtures.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';
import { eventually } from '../support/process.js';
import { loan, worktree } from './trees.js';

const LOAN = 'src/loan.py';
const FILES = {
  [LOAN]: loan(),
  'desk/__init__.py': 'from src.loan import loan_days\n',
  'cover.dat': '\0a',
  'uv.lock': 'a\n',
};
const edit = (fields) => ({ [LOAN]: loan(fields) });
const caller = (text = 'from src.loan import loan_days\n\ndue = loan_days(member)\n') => ({ 'web/due.py': text });

async function shop(t, options) {
  const root = repository(FILES);
  const api = await build(t, root, { start: false, ...options });
  const rows = async () =>
    (await api.get('/fleet')).collisions.map(
      ({ kind, path, with_base }) => `${kind} ${path}${with_base ? ' base' : ''}`,
    );
  return { root, api, rows };
}

t.test('what two changes make of each other, committed or not', async (t) => {
  const { root, rows } = await shop(t);
  const moved = (path, fields) => ({ [LOAN]: null, [path]: loan(fields) });
  const cases = {
    'one line': [edit({ days: 1 }), edit({ days: 2 }), 'lines'],
    'adjacent lines': [edit({ days: 1 }), edit({ third: '# Why.' }), 'lines'],
    'distant lines': [edit({ days: 1 }), edit({ fee: 1 }), 'file'],
    'equal edits': [edit({ days: 1 }), edit({ days: 1 })],
    'equal edits but for CRLF': [{ [LOAN]: loan({ days: 1 }).replaceAll('\n', '\r\n') }, edit({ days: 1 })],
    'an equal edit and another': [edit({ days: 1 }), edit({ days: 1, fee: 1 }), 'file'],
    'an edit and a deletion': [edit({ days: 1 }), { [LOAN]: null }, 'lines'],
    'two deletions': [{ [LOAN]: null }, { [LOAN]: null }],
    'two new files': [{ new: 'a\n' }, { new: 'b\n' }, 'lines', 'new'],
    'a binary file': [{ 'cover.dat': '\0b' }, { 'cover.dat': '\0c' }, 'lines', 'cover.dat'],
    'a rename and an edit': [moved('a.py'), edit({ fee: 1 }), 'file'],
    'a rename with the same line': [moved('a.py', { fee: 2 }), edit({ fee: 1 }), 'lines'],
    'two renames': [moved('a.py'), moved('b.py'), 'lines'],
    'a renamed definition and a new use': [edit({ name: 'term' }), caller(), 'definition'],
    'new parameters and a new use': [edit({ parameters: 'member, book' }), caller(), 'definition'],
    'a deleted file and a new use': [{ [LOAN]: null }, caller(), 'definition'],
    'a new body and a new use': [edit({ days: 1 }), caller()],
    'parameters laid out anew': [edit({ parameters: '\n    member,\n' }), caller()],
    'a use in a comment': [edit({ name: 'term' }), caller('import src.loan\n# see loan_days\n')],
    'a namesake': [edit({ name: 'term' }), caller('import src.loan\ndef loan_days():\n    pass\nloan_days()\n')],
    'an optional parameter': [edit({ parameters: 'member, book=None' }), caller()],
    'a call that already fits': [
      edit({ parameters: 'member, book' }),
      caller('import src.loan\nsrc.loan.loan_days(1, 2)\n'),
    ],
    'a name that is kept as an alias': [{ [LOAN]: `${loan({ name: 'term' })}\nloan_days = term\n` }, caller()],
    'a use through its module': [
      edit({ name: 'term' }),
      caller('from src import loan\nloan.loan_days(1)\n'),
      'definition',
    ],
    'a use through a package that passes it on': [
      edit({ name: 'term' }),
      caller('import desk\ndesk.loan_days(1)\n'),
      'definition',
    ],
    'a namesake in a dependency': [
      edit({ name: 'term' }),
      caller('import src.loan\nfrom terms import loan_days\nloan_days(1)\n'),
    ],
    'another language': [edit({ name: 'term' }), { 'web/loan.js': 'loan_days(loan);\n' }],
  };
  const trees = [worktree(root), worktree(root)];
  for (const [name, [ours, theirs, kind, path = LOAN]] of Object.entries(cases)) {
    for (const [at, tree] of trees.entries()) {
      git(tree, 'reset', '-q', '--hard', 'main');
      git(tree, 'clean', '-qfd');
      write(tree, [ours, theirs][at]);
    }
    t.strictSame(await rows(), kind ? [`${kind} ${path}`] : [], name);
    commit(trees[1]);
    t.strictSame(await rows(), kind ? [`${kind} ${path}`] : [], `${name}, one committed`);
  }
});

t.test('a member that may live on in a form that is not read is no break', async (t) => {
  const shelf = (...lines) => ({ 'shelf.rb': `class Shelf\n${lines.map((line) => `  ${line}\n`).join('')}end\n` });
  const [label, count] = ['to_s', 'book_count'].map((name) => `def ${name}\n    1\n  end`);
  const root = repository(shelf(label, count));
  const api = await build(t, root, { start: false });
  const trees = [worktree(root), worktree(root)];
  const cases = [
    [shelf(label, count.replace('book', 'title')), 'rows.map { |row| row.book_count() }', 1],
    [shelf(label, 'attr_reader :book_count'), 'rows.map { |row| row.book_count() }', 0],
    [shelf(count), 'rows.map { |row| row.to_s() }', 0],
  ];
  for (const [files, use, total] of cases) {
    write(trees[0], files);
    write(trees[1], { 'desk.rb': `puts ${use}\n` });
    t.equal((await api.get('/fleet')).total_collisions, total, use);
  }
});

t.test('a class that moved to a dependency is no break, and one that is gone is', async (t) => {
  const user = (name) => ({
    [`src/${name}.php`]: `<?php\nnamespace Desk;\nuse Shop\\Cart;\nclass ${name} { function run() { return new Cart(); } }\n`,
  });
  const root = repository({ 'src/Cart.php': '<?php\nnamespace Shop;\nclass Cart {}\n', ...user('Old') });
  const api = await build(t, root, { start: false });
  const mover = worktree(root);
  write(worktree(root), user('Fresh'));
  write(mover, { 'src/Cart.php': null });
  t.equal((await api.get('/fleet')).total_collisions, 0);
  write(mover, { 'src/Old.php': null });
  t.equal((await api.get('/fleet')).total_collisions, 1);
});

t.test('a use in a file that the other deletes is only that conflict', async (t) => {
  const use = "const shop = require('./index.js');\nconst cart = new shop.Cart();\ncart.checkOut();\n";
  const root = repository({
    'cart.js': 'module.exports = Cart;\nfunction Cart() {}\nCart.prototype.checkOut = function () {};\n',
    'index.js': "exports.Cart = require('./cart.js');\n",
    'desk.js': '// The desk.\n',
  });
  const api = await build(t, root, { start: false });
  const [mover, user] = [worktree(root), worktree(root)];
  const rows = async () => (await api.get('/fleet')).collisions.map(({ kind, path }) => `${kind} ${path}`);
  write(user, { 'desk.js': use });
  write(mover, { 'cart.js': null, 'index.js': '' });
  t.strictSame(await rows(), ['definition cart.js']);
  write(mover, { 'desk.js': null });
  t.strictSame(await rows(), ['lines desk.js']);
});

t.test('what the deleter of a file can still reach is no break', async (t) => {
  const desk = "const shop = require('./index.js');\nconst Cart = shop.Cart;\nconst cart = new Cart();\n";
  const till = `package shop\n\n${'// The till adds up what is in a cart.\n'.repeat(5)}`;
  const root = repository({
    'cart.js': 'module.exports = Cart;\nfunction Cart() {}\nCart.prototype.checkOut = function () {};\n',
    'index.js': "exports.Cart = require('./cart.js');\n",
    'desk.js': desk,
    'old/rate.go': 'package shop\n\nfunc taxRate() int { return 19 }\n',
    'old/till.go': till,
  });
  const api = await build(t, root, { start: false });
  const [mover, user] = [worktree(root), worktree(root)];
  const broken = async () =>
    (await api.get('/fleet')).collisions.flatMap(({ breaks = [] }) => breaks.map((one) => one.definition));
  write(user, { 'desk.js': `${desk}cart.checkOut();\n`, 'old/till.go': `${till}var rate = taxRate()\n` });
  write(mover, { 'cart.js': null, 'index.js': '', 'desk.js': desk.replaceAll('Cart', 'Basket') });
  write(mover, { 'old/rate.go': null, 'old/till.go': null, 'new/till.go': till });
  t.strictSame(await broken(), ['checkOut', 'taxRate']);
  write(mover, { 'index.js': "const carts = require('carts');\nexports.Cart = carts.Cart;\n", 'desk.js': desk });
  write(mover, {
    'new/tax.go': `package shop\n\nvar rates = map[string]int{"de": 19}\n\nfunc taxRate() (percent int) {\n\treturn rates["de"]\n}\n`,
  });
  t.strictSame(await broken(), []);
});

t.test('a method that its class now inherits is no break in that file', async (t) => {
  const method = '    def count(self):\n        return 1\n\n    def label(self):\n        return 2\n';
  const shelf = `class Shelf:\n${method}`;
  const root = repository({ 'shelf.py': shelf });
  const api = await build(t, root, { start: false });
  const mover = worktree(root);
  write(worktree(root), { 'shelf.py': `${shelf}\n    def twice(self):\n        return 2 * self.count()\n` });
  for (const [bases, isBroken] of [
    ['(Counter)', false],
    ['', true],
  ]) {
    write(mover, {
      'shelf.py': shelf.replace('Shelf', 'Counter').replace('    def label', `class Shelf${bases}:\n$&`),
    });
    t.equal((await api.get('/fleet')).collisions[0].breaks !== undefined, isBroken, bases);
  }
});

t.test("a row has each worktree's own lines", async (t) => {
  const { root, api } = await shop(t);
  const trees = [worktree(root), worktree(root)];
  write(trees[0], edit({ fee: 1 }));
  write(trees[1], { [LOAN]: `import os\n${loan({ fee: 2 })}` });
  const [row] = (await api.get('/fleet')).collisions;
  t.strictSame(
    trees.map((tree) => row.lines[row.worktrees.indexOf(tree)]),
    [[[9, 9]], [[10, 10]]],
  );
  t.match(row, { definition: 'late_fee', detail: /in late_fee/ });
});

t.test("a parent's work and the base's are nobody's collision", async (t) => {
  const { root, rows } = await shop(t);
  const parent = worktree(root, { branch: 'parent' });
  commit(parent, edit({ days: 1, parameters: 'member, book' }));
  const child = worktree(root, { from: 'parent' });
  commit(child, { ...edit({ days: 2, parameters: 'member, book' }), ...caller() });
  t.strictSame(await rows(), []);
  write(parent, edit({ days: 3, parameters: 'member, book' }));
  t.strictSame(await rows(), [`lines ${LOAN}`], 'until the parent goes on');
  git(root, 'worktree', 'remove', '--force', child);
  commit(root, edit({ days: 4 }));
  write(worktree(root), edit({ days: 4, fee: 1 }));
  t.strictSame(
    await rows(),
    [`lines ${LOAN} base`, `file ${LOAN}`],
    'one that left the base later brings only its own lines',
  );
});

t.test('a squashed branch is finished, and its rival collides with the base', async (t) => {
  for (const hasBaseMoved of [false, true]) {
    const { root, api, rows } = await shop(t);
    const [first, rival] = [worktree(root, { branch: 'first' }), worktree(root)];
    commit(first, { ...edit({ days: 1, name: 'term' }), 'added.txt': 'a\n' });
    write(rival, caller());
    const fee = hasBaseMoved ? 6 : 5;
    commit(root, edit({ fee }));
    git(root, 'merge', '-q', '--squash', 'first');
    commit(root);
    commit(root, { ...edit({ days: 2, name: 'term', fee }), 'added.txt': 'b\n' });
    t.strictSame(await rows(), [`definition ${LOAN} base`]);
    t.match(await api.get('/changes', { worktree: first }), {
      files: { length: 0 },
      diagnostics: [{ code: 'already_in_base' }],
    });
    write(first, { [LOAN]: loan({ days: 1, name: 'term' }).replace('cents', 'pence') });
    t.strictSame(
      (await api.get('/changes', { worktree: first })).files.map(({ lines }) => lines),
      [[[5, 5]]],
      'only later work counts',
    );
  }
});

t.test('a worktree in any state is a row', async (t) => {
  const { root, api } = await shop(t);
  const clash = (verb) => (tree) => {
    commit(tree, edit({ days: 1 }));
    t.throws(() => git(tree, verb, 'main'));
  };
  const data = (tree) => git(tree, 'rev-parse', '--absolute-git-dir');
  const cases = {
    rebasing: clash('rebase'),
    merging: clash('merge'),
    'cherry-picking': clash('cherry-pick'),
    unborn: (tree) => git(tree, 'checkout', '-q', '--orphan', 'new'),
    detached: (tree) => git(tree, 'switch', '-q', '--detach'),
    locked: (tree) => git(tree, 'worktree', 'lock', tree),
    missing: (tree) => write(tree, { '.': null }),
    creating: (tree) => write(data(tree), { index: null, locked: 'initializing' }),
    broken: (tree) => write(data(tree), { index: 'no index' }),
  };
  const trees = Object.keys(cases).map((branch) => worktree(root, { branch }));
  commit(root, edit({ days: 2 }));
  for (const [at, make] of Object.values(cases).entries()) make(trees[at]);
  const { worktrees } = await api.get('/fleet');
  const rows = trees.map((tree) => worktrees.find(({ path }) => path === tree));
  t.strictSame(
    rows.map(({ state, error }) => (error ? 'broken' : state)),
    Object.keys(cases),
  );
  t.match(rows[0], { branch: 'rebasing', files: [LOAN] });
  t.equal(
    (await api.get('/lifecycle/episodes', { worktree: 'rebasing' })).worktree,
    trees[0],
    'a rebase keeps its branch',
  );

  const empty = tempDirectory();
  git(empty, 'init', '-q');
  write(empty, edit());
  t.match((await (await build(t, empty, { start: false })).get('/fleet')).worktrees, [
    { state: 'unborn', files: [LOAN] },
  ]);
});

t.test('a compile is told of the last view, which is renewed behind it', async (t) => {
  const { root, api } = await shop(t);
  const other = worktree(root, { branch: 'other' });
  commit(other, { ...edit({ days: 1 }), 'uv.lock': 'b\n', '.beads/issues.jsonl': '{}\n' });
  write(other, state({ 'sessions-open/s.yaml': 'session_id: s\n' }));
  write(root, { ...edit({ days: 2 }), 'uv.lock': 'c\n' });
  const { work, workspace, lifecycle } = api.service;
  const local = await lifecycle.localState(workspace.locate(), await api.service.start());
  const rival = local.rivals.find(({ branch }) => branch === 'other');
  t.strictSame([rival.path, rival.episodes, [...rival.files]], [other, ['s'], [[LOAN, [[2, 2]]]]]);
  t.strictSame(
    [...new Set(local.collisions.map(({ path, worktrees }) => `${path} ${worktrees[0]}`))],
    [`${LOAN} ${root}`],
  );

  const stacked = worktree(root, { from: 'other' });
  let ahead = 0;
  const rivals = new Rivals(work, {
    isBookkeeping: () => false,
    episodesOf: async () => [],
    now: () => work.lastView.startedAt + ahead,
  });
  t.strictSame(
    (await rivals.of(await workspace.locationOf(stacked))).rivals.map(({ path }) => path),
    [root],
    'a parent is no rival',
  );
  const sees = async (path) => (await rivals.of(workspace.locate())).rivals.some(({ files }) => files.has(path));
  write(other, { second: '' });
  ahead = 6000;
  t.notOk(await sees('second'));
  await eventually(() => sees('second'), 'a new view');
  write(other, { third: '' });
  ahead = 61_000;
  t.ok(await sees('third'));
});

t.test('a compile says who breaks what, with or without `changes`', async (t) => {
  const root = repository({ ...FILES, 'web/due.py': 'due = 0\n' });
  const [renamer, user] = ['renamer', 'user'].map((branch) => worktree(root, { branch }));
  write(renamer, edit({ name: 'days_for' }));
  write(user, caller());
  const api = await build(t, root);
  const warnings = async (request) =>
    ((await api.compile(request)).diagnostics ?? []).flatMap(({ code, message }) =>
      code === 'concurrent_edit' ? message : [],
    );
  t.match(await warnings({ worktree: 'user', paths: ['web/due.py'] }), [
    /branch renamer collides.*renamer replaces loan_days with days_for, and your change adds a use of it in web\/due\.py/,
  ]);
  t.match(await warnings({ worktree: 'renamer', changes: true }), [
    /branch user collides.*Your change replaces.*and user adds a use/,
  ]);
  t.match(await warnings({ paths: [LOAN] }), [/branch renamer is changing src\/loan\.py \(line 1\)/]);
  t.strictSame(await warnings({ worktree: 'user', paths: ['cover.dat'] }), []);
});

t.test('a conflict that a rebase waits on is told with the change', async (t) => {
  const { root, api } = await shop(t);
  const tree = worktree(root);
  commit(tree, edit({ days: 1 }));
  commit(root, edit({ days: 2 }));
  t.throws(() => git(tree, 'rebase', 'main'));
  t.match((await api.get('/changes', { worktree: tree })).diagnostics, [{ code: 'unmerged', path: LOAN }]);
});

t.test('an episode that fell silent', async (t) => {
  const { root, api } = await shop(t);
  const line = (session, hours) => ({
    ts: new Date(Date.now() - hours * 3_600_000).toISOString(),
    event: 'task.started',
    session,
    task_id: session,
    scope: 'src',
  });
  write(
    root,
    state({
      'sessions-open/a.yaml': 'session_id: awake\n',
      'sessions-open/b.yaml': 'session_id: gone\n',
      'ledger.jsonl': jsonLines(line('awake', 1), line('gone', 13.5)),
    }),
  );
  t.strictSame((await api.get('/fleet')).worktrees[0].idle_minutes, { awake: 60, gone: 810 });
  const silent = (await api.get('/lifecycle/recovery')).findings.filter((finding) => finding.includes('silent'));
  t.match(silent, { 0: /gone has been silent for 13 hours.*episode stop gone/, length: 1 });
  const { findings } = await api.get('/lifecycle/recovery', { worktree: worktree(root) });
  t.match(findings, [`In ${root}: The episode gone has been silent`], 'from another worktree too');
  const { workspace, lifecycle } = api.service;
  const { working } = await lifecycle.localState(workspace.locate(), await api.service.start());
  t.strictSame(
    working.map(({ silentMinutes }) => silentMinutes),
    [undefined, 780],
  );
});

t.test('a row tells of every use that one file breaks', async (t) => {
  const { root, api } = await shop(t);
  write(worktree(root), edit({ name: 'term' }));
  write(worktree(root), { ...caller(), 'web/late.py': 'import desk\ndesk.loan_days(1)\n' });
  t.match((await api.get('/fleet')).collisions, [
    { used_in: 'web/due.py', detail: /in web\/due\.py, lines 1, 3, and in web\/late\.py, line 2\.$/ },
  ]);
  t.notMatch((await api.get('/fleet', { deny: 'web/late.py' })).collisions[0].detail, 'loan_days');
});

t.test("a new view takes the place of a worktree's older look", async (t) => {
  const { root, api } = await shop(t);
  const { work, workspace } = api.service;
  commit(worktree(root), edit({ days: 1 }));
  const rivals = new Rivals(work, { isBookkeeping: () => false, episodesOf: async () => [] });
  const collisions = async () => (await rivals.of(workspace.locate())).collisions.length;
  await work.view();
  write(root, edit({ days: 2 }));
  await api.get('/changes');
  t.equal(await collisions(), 1);
  write(root, edit());
  await work.view();
  t.equal(await collisions(), 0);
});
