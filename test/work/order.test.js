import fs from 'node:fs';
import t from 'tap';
import { build } from '../support/build.js';
import { jsonLines, state } from '../support/fixtures.js';
import { commit, git, repository, write } from '../support/git.js';
import { branch, loan, worktree } from './trees.js';

const LOAN = 'src/loan.py';
const edit = (fields) => ({ [LOAN]: loan(fields) });
const calls = (name, path = `web/${name}.py`) => ({ [path]: `from src.loan import ${name}\n\n${name}(1)\n` });

async function shop(t, files, options) {
  const root = repository({ ...edit(), ...files });
  return { root, api: await build(t, root, { start: false, refs: ['*'], ...options }) };
}

t.test('a worktree is merged once it had work and the base holds it all', async (t) => {
  const { root, api } = await shop(t);
  const work = (tree, name) => commit(tree, { [name]: name });
  const squash = (name) => [git(root, 'merge', '-q', '--squash', name), commit(root)];
  const cases = {
    unstarted: [false, () => {}],
    'caught-up': [false, (tree) => [commit(root), git(tree, 'merge', '-q', 'main')]],
    'empty-commit': [false, (tree) => commit(tree)],
    abandoned: [false, (tree, name) => [work(tree, name), git(tree, 'reset', '-q', '--hard', 'main')]],
    working: [false, work],
    'goes-on': [false, (tree, name) => [work(tree, name), git(root, 'merge', '-q', name), write(tree, { more: '' })]],
    forwarded: [true, (tree, name) => [work(tree, name), git(root, 'merge', '-q', '--ff-only', name)]],
    joined: [true, (tree, name) => [work(tree, name), git(root, 'merge', '-q', '--no-ff', name)]],
    squashed: [true, (tree, name) => [work(tree, name), squash(name)]],
    'squashed-and-pulled': [true, (tree, name) => [work(tree, name), squash(name), git(tree, 'merge', '-q', 'main')]],
    'squashed-and-rebased': [true, (tree, name) => [work(tree, name), squash(name), git(tree, 'rebase', '-q', 'main')]],
  };
  for (const [name, [, make]] of Object.entries(cases)) make(worktree(root, { branch: name }), name);
  const { worktrees } = await api.get('/fleet');
  t.strictSame(Object.fromEntries(worktrees.map(({ branch, merged = false }) => [branch, merged])), {
    main: false,
    ...Object.fromEntries(Object.entries(cases).map(([name, [isMerged]]) => [name, isMerged])),
  });
});

t.test('progress counts commits and edits, and a merged party raises no warning', async (t) => {
  const { root, api } = await shop(t);
  const tree = worktree(root, { branch: 'fix' });
  commit(tree, edit({ days: 1 }));
  for (const name of ['a', 'b']) commit(root, { [name]: '' });
  write(tree, { draft: '' });
  fs.utimesSync(`${tree}/draft`, new Date('2100-01-02'), new Date('2100-01-02'));
  t.match((await api.get('/fleet')).worktrees[1], {
    ahead: 1,
    behind: 2,
    uncommitted: 1,
    last_change: '2100-01-02T00:00:00Z',
  });
  const started = { ts: new Date().toISOString(), event: 'task.started', session: 's', task_id: 't', scope: 'src' };
  write(tree, {
    draft: null,
    '.ai/local/.gitignore': '*\n',
    ...state({ 'sessions-open/s.yaml': 'session_id: s\n', 'ledger.jsonl': jsonLines(started) }),
  });
  const warnings = async () => {
    await api.get('/fleet');
    return (await api.compile({ paths: [LOAN] })).codes.filter((code) => code.startsWith('concurrent'));
  };
  t.strictSame(await warnings(), ['concurrent_edit', 'concurrent_episode']);
  git(root, 'merge', '-q', 'fix');
  t.strictSame(await warnings(), []);
});

t.test('the order of merging', async (t) => {
  const renamesFee = { [LOAN]: loan().replace('late_fee', 'fine') };
  const cases = {
    'the calm first, then each after those it conflicts with': [
      { a: [edit({ days: 1 })], b: [edit({ days: 2 })], c: [edit({ fee: 1 })], d: [{ d: '' }] },
      ['d', 'c', 'a', 'b after a'],
    ],
    'a use before its removal': [{ a: [edit({ name: 'term' })], b: [calls('loan_days')] }, ['b', 'a after b']],
    'a stack from the bottom': [
      { c: [{ c: '' }], b: [{ b: '' }, 'c'], a: [{ a: '' }, 'b'] },
      ['c', 'b after c', 'a after b c'],
    ],
    'a cycle': [
      { a: [{ ...edit({ name: 'term' }), ...calls('late_fee') }], b: [{ ...renamesFee, ...calls('loan_days') }] },
      ['a cycle', 'b after a'],
    ],
  };
  const { root, api } = await shop(t);
  for (const [title, [branches, expected]] of Object.entries(cases)) {
    for (const [name, [files, from]] of Object.entries(branches)) branch(root, name, files, from);
    const steps = (await api.get('/fleet')).merge_order.map(({ party, after, reason }) =>
      [party, ...(after ? ['after', ...after] : []), ...(/cycle/.exec(reason) ?? [])].join(' '),
    );
    t.strictSame(steps, expected, title);
    git(root, 'branch', '-D', ...Object.keys(branches));
  }
  const parent = worktree(root, { branch: 'parent' });
  commit(parent, { shared: '' });
  const child = worktree(root, { branch: 'child', from: 'parent' });
  write(child, { draft: '' });
  commit(parent, { later: '' });
  t.match(
    (await api.get('/fleet')).merge_order,
    [{ party: parent }, { party: child, after: [parent] }],
    'a parent that went on',
  );
});

t.test('two changes that add the same thing', async (t) => {
  const [top, bottom] = [(text, line) => `${line}\n${text}`, (text, line) => `${text}${line}\n`];
  const script = 'export const a = 1;\n\nexport class Cart {\n  one() {}\n\n  two() {}\n}\n\nexport const b = 2;\n';
  const java = 'class Cart {\n  void one() {}\n\n  void two() {}\n}\n';
  const member = (text, name, line) => text.replace(new RegExp(`^.*${name}.*\n`, 'm'), `$&  ${line}\n`);
  const { root, api } = await shop(t, { 'cart.js': script, 'Cart.java': java, 'db/migrations/0001_start.sql': '' });
  const sql = (...names) => Object.fromEntries(names.map((name) => [`db/migrations/${name}`, name]));
  const go = (name, text = 'func Total() {}', head = 'package shop') => ({
    [`shop/${name}.go`]: `${head}\n\n${text}\n`,
  });
  const inScript = (line) => [top, bottom].map((place) => ({ 'cart.js': place(script, line) }));
  const inClass = (path, text, ...lines) =>
    ['one', 'two'].map((name, at) => ({ [path]: member(text, name, lines.at(-at)) }));
  const cases = {
    'one migration number': [sql('0002_users.up.sql', '0002_users.down.sql'), sql('0002_carts.up.sql'), 'definition'],
    'a number in two spellings': [sql('V2__users.sql'), sql('V02__carts.sql'), 'definition'],
    'migrations as directories': [sql('0002_users/up.sql'), sql('0002_carts/up.sql'), 'definition'],
    'two numbers': [sql('V2_1__users.sql'), sql('V2_2__carts.sql')],
    'two directories': [sql('a/0002_users.sql'), sql('b/0002_carts.sql')],
    'one migration': [sql('0002_users.up.sql'), sql('0002_users.up.sql', '0002_users.down.sql')],
    'numbered files that are no migrations': [{ 'lessons/02_a.sql': '' }, { 'lessons/02_b.sql': '' }],
    'one name in one file': [...inScript('export function total() {}'), 'definition'],
    'one method': [...inClass('cart.js', script, 'total() {}'), 'definition'],
    'one overload': [...inClass('Cart.java', java, 'void total(int a) {}'), 'definition'],
    'two overloads': [...inClass('Cart.java', java, 'void total(int a) {}', 'void total(long a) {}'), 'file'],
    'one name at one place': [
      { 'cart.js': bottom(script, 'function total() {}') },
      { 'cart.js': top(bottom(script, 'function total() {}'), '// Carts.') },
      'file',
    ],
    'one local name': [...inScript('run(() => {\n  const total = () => 1;\n});'), 'file'],
    'one name in one package': [go('a'), go('b'), 'definition'],
    'a package and its tests': [go('a'), go('b_test', undefined, 'package shop_test')],
    'two platforms': [go('a_linux'), go('a_windows')],
    'two initialisers': [go('a', 'func init() {}'), go('b', 'func init() {}')],
    'methods of two types': [go('a', 'func (a A) Total() {}'), go('b', 'func (b B) Total() {}')],
    'one name in two modules': [{ 'a.js': 'export function total() {}\n' }, { 'b.js': 'export function total() {}\n' }],
  };
  for (const [title, [ours, theirs, ...kinds]] of Object.entries(cases)) {
    branch(root, 'ours', ours);
    branch(root, 'theirs', theirs);
    t.strictSame(
      (await api.get('/fleet')).collisions.map(({ kind }) => kind),
      kinds,
      title,
    );
  }
  branch(root, 'ours', sql('0002_users.sql'));
  commit(root, sql('0002_carts.sql'));
  t.match((await api.get('/fleet')).collisions, [
    { with_base: true, path: /users/, other_path: /carts/, detail: /ours in \S+users\.sql, and main in \S+carts\.sql/ },
  ]);
});

t.test('every break is told with who does what, also beside a conflict and during a rebase', async (t) => {
  const { root, api } = await shop(t, { note: 'a\n' });
  const [user, renamer] = ['a-user', 'b-renamer'].map((name) => worktree(root, { branch: name }));
  commit(renamer, { note: 'b\n' });
  commit(renamer, { [LOAN]: loan({ name: 'term', days: 1 }).replace('late_fee', 'fine') });
  commit(user, { ...edit({ days: 2 }), ...calls('loan_days'), ...calls('late_fee') });
  commit(root, { note: 'c\n' });
  const between = async (query) => (await api.get('/fleet', query)).collisions.filter(({ with_base }) => !with_base);
  const broken = (definition) => ({
    definition,
    changed_by: renamer,
    used_by: user,
    used_in: `web/${definition}.py`,
    lines: [
      [1, 1],
      [3, 3],
    ],
  });
  const before = await between();
  t.match(before, [
    { kind: 'lines', used_in: undefined, detail: /b-renamer replaces late_fee with fine, and a-user adds a use/ },
  ]);
  t.strictSame(before[0].breaks, [broken('loan_days'), broken('late_fee')]);
  t.strictSame((await between({ deny: 'web/late_fee.py' }))[0].breaks, [broken('loan_days')]);
  t.throws(() => git(renamer, 'rebase', 'main'));
  t.strictSame(await between(), before);
  t.strictSame((await api.get('/fleet')).incomplete, [renamer]);
});

t.test('a lock file is compared by its lines, and never quoted', async (t) => {
  const lock = (first, last) => ({ 'uv.lock': `${first}\n${'= kept\n'.repeat(200_000)}${last}\n` });
  const { root, api } = await shop(t, lock('pear', 'plum'));
  const tree = worktree(root);
  write(tree, lock('quince', 'plum'));
  for (const [files, ...kinds] of [
    [lock('sloe', 'plum'), 'lines'],
    [lock('pear', 'sloe'), 'file'],
    [lock('quince', 'plum')],
  ]) {
    branch(root, 'other', files);
    t.strictSame(
      (await api.get('/fleet')).collisions.map(({ kind }) => kind),
      kinds,
    );
  }
  t.strictSame((await api.get('/changes', { worktree: tree })).files, [{ path: 'uv.lock', status: 'modified' }]);
  t.notMatch((await api.render({ worktree: tree, changes: true })).text, /pear|quince/);
});

t.test('a compile warns of what the task concerns, and only counts what would merge', async (t) => {
  const guide = '# Borrowing guide\n\nThe borrowing guide explains the loan days and the late fee to a member.\n';
  const { root, api } = await shop(t, { 'docs/borrowing.md': guide });
  for (const days of [1, 2]) branch(root, `days-${days}`, edit({ days }));
  const warnings = async (request) => {
    await api.get('/fleet');
    const { diagnostics } = await api.compile(request);
    return diagnostics.flatMap(({ code, severity, message }) =>
      code === 'concurrent_edit' ? `${severity}: ${message}` : [],
    );
  };
  t.strictSame(await warnings({ intent: 'Reword how the borrowing guide explains the late fee to a member' }), []);
  t.match(await warnings({ intent: 'late_fee is too high' }), [/days-1 is changing src\/loan\.py/, /days-2/]);
  write(root, edit({ fee: 1 }));
  t.strictSame(await warnings({ changes: true }), [
    'info: Your change shares 1 file with 2 other changes, in lines that would merge.',
  ]);
});
