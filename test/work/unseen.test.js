// Breaks and conflicts that no shared line gives away.
import t from 'tap';
import { brief, lines } from '../review/support.js';
import { build } from '../support/build.js';
import { commit, git, repository } from '../support/git.js';
import { branch, clone, loan } from './trees.js';

const shelf = (bases = '') =>
  lines(
    `class Shelf${bases}:`,
    '    def book_count(self):',
    '        return 1',
    '',
    '    def label(self):',
    '        return 2',
  );
const COUNT = '    def book_count(self):\n        return 1\n\n';
const DESK = {
  'desk.py': lines('from shelf import Shelf', 'def show(shelf: Shelf):', '    return shelf.book_count()'),
};
const MAPPING = { 'shelf.py': `from collections import UserDict\n${shelf('(UserDict)')}` };
const CART = {
  'go.mod': 'module example.com/shop\n',
  'cart.go': lines(
    'package shop',
    '',
    'type Cart struct {',
    '\tItemCount int',
    '}',
    '',
    'func (c *Cart) IsEmpty() bool { return true }',
  ),
};
const till = (body) => ({ 'till.go': lines('package shop', '', `func ring(c *Cart) any { return ${body} }`) });
const EMITTER = {
  'cart.js': lines(
    "import { EventEmitter } from 'node:events';",
    'export class Cart extends EventEmitter {',
    '  checkOut() {',
    '    return 1;',
    '  }',
    '}',
  ),
};
const TILL = { 'till.js': lines("import { Cart } from './cart.js';", 'const cart = new Cart();', 'cart.checkOut();') };
const RATE = 'export const rate = () => 19;\n';
const RATE_GO = 'package shop\n\nfunc taxRate() int { return 19 }\n';
const importing = (from, name = 'rate') => `import { ${name} } from '${from}';\n${name}();\n`;
const aliasTo = (directory) => JSON.stringify({ compilerOptions: { paths: { '@/*': [`./${directory}/*`] } } });

/** A case is `[title, files, ours, theirs]`. An edit is a file's new text, `null`, or `[old, new]`. */
async function withBranches(t, cases, check) {
  const root = repository({ 'start.txt': 'start\n' });
  const start = git(root, 'rev-parse', 'HEAD');
  const api = await build(t, root, { refs: ['ours', 'theirs'] });
  for (const [title, files, ours, theirs, ...wanted] of cases) {
    git(root, 'reset', '-q', '--hard', start);
    commit(root, files);
    for (const [name, edits] of Object.entries({ ours, theirs })) {
      const texts = Object.entries(edits).map(([path, edit]) => [
        path,
        Array.isArray(edit) ? files[path].replaceAll(...edit) : edit,
      ]);
      branch(root, name, Object.fromEntries(texts));
    }
    await check({ root, api, title }, ...wanted);
  }
}

const conflictsInGit = (root, ours, theirs) => {
  git(root, 'switch', '-q', '--detach', ours);
  try {
    git(root, 'merge', '-q', '--no-edit', theirs);
    return false;
  } catch {
    return true;
  } finally {
    git(root, 'reset', '-q', '--hard');
    git(root, 'switch', '-q', 'main');
  }
};

t.test('a new use of what the other takes away, in the fleet and in the review after the merge', async (t) => {
  const cases = [
    [
      'a renamed method',
      { 'shelf.py': shelf() },
      { 'shelf.py': ['book_', 'title_'] },
      DESK,
      'replaces book_count with title_count',
      'error',
    ],
    [
      'a removed method',
      { 'shelf.py': shelf() },
      { 'shelf.py': [COUNT, ''] },
      DESK,
      'removes or renames book_count',
      'error',
    ],
    [
      'a renamed method beside an unseen base',
      MAPPING,
      { 'shelf.py': ['book_', 'title_'] },
      DESK,
      'replaces book_count',
      'warning',
    ],
    ['a removed method that an unseen base may have', MAPPING, { 'shelf.py': [COUNT, ''] }, DESK],
    [
      'a method that moves to a base',
      { 'shelf.py': shelf() },
      { 'shelf.py': `class Store:\n${COUNT}${shelf('(Store)').replace(COUNT, '')}` },
      DESK,
    ],
    [
      'a renamed method on a value of no known type',
      { 'shelf.py': shelf() },
      { 'shelf.py': ['book_', 'title_'] },
      { 'desk.py': 'def show(it):\n    return it.book_count()\n' },
      'replaces book_count',
      'warning',
    ],
    [
      'an import that its file no longer needed',
      { 'desk.py': lines('import json', '', '', 'def show():', '    return 1') },
      { 'desk.py': ['import json\n', ''] },
      { 'desk.py': ['return 1', 'return json.dumps(1)'] },
      'drops the import of json',
    ],
    [
      'the same, where the word is only a member',
      { 'desk.py': lines('import json', '', '', 'def show(reply):', '    return 1') },
      { 'desk.py': ['import json\n', ''] },
      { 'desk.py': ['return 1', 'return reply.json()'] },
    ],
    [
      'a Go method',
      CART,
      { 'cart.go': ['IsEmpty', 'IsBare'] },
      till('c.IsEmpty()'),
      'replaces IsEmpty with IsBare',
      'error',
    ],
    [
      'a Go method that becomes a function',
      CART,
      { 'cart.go': ['(c *Cart) IsEmpty()', 'IsEmpty(c *Cart)'] },
      till('c.IsEmpty()'),
      'removes or renames IsEmpty',
      'error',
    ],
    ['a JavaScript method', EMITTER, { 'cart.js': ['checkOut', 'pay'] }, TILL, 'replaces checkOut with pay', 'warning'],
    [
      'a Go field',
      CART,
      { 'cart.go': ['ItemCount', 'Size'] },
      till('c.ItemCount'),
      'renames the field ItemCount to Size',
      'warning',
    ],
    [
      'a Go field as a key',
      CART,
      { 'cart.go': ['ItemCount', 'Size'] },
      till('&Cart{ItemCount: 1}'),
      'renames the field',
      'warning',
    ],
    [
      "another struct's field",
      { ...CART, 'box.go': 'package shop\n\ntype Box struct {\n\tItemCount int\n}\n' },
      { 'cart.go': ['ItemCount', 'Size'] },
      till('Box{ItemCount: 1}.ItemCount'),
    ],
    [
      'a moved file',
      { 'tax-rate.js': RATE },
      { 'tax-rate.js': null, 'vat.js': RATE },
      { 'till.js': importing('./tax-rate.js') },
      'moves tax-rate.js to vat.js',
      'error',
    ],
    [
      'a file that becomes a directory',
      { 'rate.js': RATE },
      { 'rate.js': null, 'rate/index.js': RATE },
      { 'till.js': importing('./rate') },
    ],
    [
      'a moved module',
      { 'shop/__init__.py': '', 'shop/loan.py': loan() },
      { 'shop/loan.py': null, 'shop/lend.py': loan() },
      { 'due.py': 'from shop import loan\n' },
      'moves shop/loan.py to shop/lend.py',
      'error',
    ],
    [
      'a file that moves to another Go package',
      { ...CART, 'rate.go': RATE_GO },
      { 'rate.go': null, 'tax/rate.go': RATE_GO },
      till('taxRate()'),
      'moves taxRate to tax/rate.go',
      'error',
    ],
    [
      'a dropped re-export',
      { 'rate.js': RATE, 'index.js': "export { rate } from './rate.js';\n" },
      { 'index.js': 'export {};\n' },
      { 'till.js': importing('./index.js') },
      'no longer exports rate from index.js',
      'error',
    ],
    [
      'a dropped re-export that is not used',
      { 'rate.js': RATE, 'index.js': "export { rate } from './rate.js';\n" },
      { 'index.js': 'export {};\n' },
      { 'till.js': importing('./rate.js') },
    ],
    [
      'a re-export that a star takes over',
      { 'rate.js': RATE, 'index.js': "export { rate } from './rate.js';\n" },
      { 'index.js': ['{ rate }', '*'] },
      { 'till.js': importing('./index.js') },
    ],
    [
      'a name that a package drops',
      { 'shop/__init__.py': 'from .loan import loan_days\n', 'shop/loan.py': loan() },
      { 'shop/__init__.py': '\n' },
      { 'due.py': 'from shop import loan_days\n' },
      'no longer exports loan_days',
      'error',
    ],
    [
      'an alias that follows the move',
      { 'tsconfig.json': aliasTo('src'), 'src/rate.ts': RATE },
      { 'tsconfig.json': aliasTo('lib'), 'src/rate.ts': null, 'lib/rate.ts': RATE },
      { 'till.ts': importing('@/rate') },
    ],
  ];
  await withBranches(t, cases, async ({ root, api, title }, deed, severity) => {
    const { collisions } = await api.get('/fleet');
    t.match(
      collisions.filter(({ kind }) => kind !== 'file'),
      deed ? { length: 1, 0: { kind: 'definition', used_by: 'theirs', detail: `ours ${deed}` } } : { length: 0 },
      title,
    );
    git(root, 'merge', '-q', 'ours');
    git(root, 'switch', '-q', 'theirs');
    git(root, 'merge', '-q', '--no-edit', 'main');
    const found = brief(await api.get('/review')).map((finding) => finding.split(' ', 2).join(' '));
    t.strictSame(found, severity ? [`${severity} dangling_use`] : [], `${title}, reviewed`);
    git(root, 'switch', '-q', 'main');
  });
});

t.test('a new file conflicts with the shape of the other tree just where git says so', async (t) => {
  const files = { 'lib/rate.js': RATE, 'lib/till.js': '// The till.\n'.repeat(9) };
  const moved = { 'lib/rate.js': null, 'src/rate.js': RATE };
  const allMoved = { ...moved, 'lib/till.js': null, 'src/till.js': files['lib/till.js'] };
  const cases = [
    ['a file and a directory', files, { tools: 'a\n' }, { 'tools/bin/run': 'b\n' }, 'tools'],
    ['a moved directory', files, allMoved, { 'lib/new.txt': 'a\n' }, 'lib/new.txt'],
    ['a directory that keeps a file', files, moved, { 'lib/new.txt': 'a\n' }],
    ['a new directory in a moved one', files, allMoved, { 'lib/more/new.txt': 'a\n' }],
    [
      'an import between two files that move together',
      files,
      allMoved,
      { 'lib/till.js': files['lib/till.js'] + importing('./rate.js') },
    ],
  ];
  await withBranches(t, cases, async ({ root, api, title }, path) => {
    const { collisions } = await api.get('/fleet');
    const rows = collisions.filter(({ kind }) => kind !== 'file').map((row) => `${row.kind} ${row.path}`);
    t.strictSame(rows, path ? [`lines ${path}`] : [], title);
    t.equal(conflictsInGit(root, 'ours', 'theirs'), path !== undefined, `${title}, in git`);
  });
});

function squash(root, name) {
  git(root, 'merge', '-q', '--squash', name);
  return commit(root);
}

t.test('a child of a squashed branch conflicts with the base just where git says so', async (t) => {
  const root = repository({ 'loan.py': loan() });
  branch(root, 'parent', { 'loan.py': loan({ days: 1 }), 'added.txt': 'a\n' });
  squash(root, 'parent');
  const api = await build(t, root, { start: false, refs: ['child'] });
  for (const [files, path] of [
    [{ 'loan.py': loan({ days: 2 }) }, 'loan.py'],
    [{ 'added.txt': 'a\nb\n' }, 'added.txt'],
    [{ 'loan.py': loan({ days: 1, fee: 2 }) }],
  ]) {
    branch(root, 'child', files, 'parent');
    const wanted = path ? [{ kind: 'lines', path, with_base: true, detail: /rebase only/ }] : [];
    t.match((await api.get('/fleet')).collisions, { ...wanted, length: wanted.length });
    t.equal(conflictsInGit(root, 'main', 'child'), path !== undefined);
  }
});

t.test('a squash that was reverted holds nothing', async (t) => {
  for (const fee of [5, 6]) {
    const root = repository({ 'loan.py': loan(), 'old.txt': 'old\n' });
    branch(root, 'term', { 'loan.py': loan({ days: 1 }), 'added.txt': 'a\n', 'old.txt': null });
    const api = await build(t, root, { start: false, refs: ['term'] });
    const squashed = squash(root, 'term');
    t.match((await api.get('/fleet')).branches, [{ merged: true }]);
    commit(root, { 'loan.py': loan({ days: 1, fee }), 'notes.txt': 'later\n' });
    git(root, 'revert', '--no-edit', squashed);
    const [{ merged, files }] = (await api.get('/fleet')).branches;
    t.strictSame([merged, files], [undefined, ['added.txt', 'loan.py', 'old.txt']]);
  }
});

t.test('a fleet that was asked about nobody says so', async (t) => {
  const root = repository({ 'loan.py': loan() });
  branch(root, 'agent/one', { 'loan.py': loan({ days: 1 }) });
  const [hub, copy] = [await build(t, clone(root, '--bare')), await build(t, clone(root))];
  const cases = [
    [hub, {}, 'warning', /bare repository.*`refs=\*`/],
    [hub, { refs: 'origin/*' }, 'warning', /`origin\/\*` matches no branch.*`\*` would/],
    [hub, { refs: 'refs/heads/agent/*' }, 'warning', /`agent\/\*` would/],
    [copy, { refs: 'agent/*' }, 'warning', /`origin\/agent\/\*` would/],
    [hub, { refs: 'bot/*' }, 'info', /`bot\/\*` matches no branch.*agent\/one/],
    [hub, { refs: '["agent/*", "!gh-pages"]' }],
    [copy, {}],
  ];
  for (const [api, query, severity, message] of cases) {
    const { diagnostics = [] } = await api.get('/fleet', query);
    t.match(
      diagnostics,
      severity ? [{ code: 'no_branches', severity, message }] : { length: 0 },
      JSON.stringify(query),
    );
  }
  t.match((await hub.get('/review', { ref: 'agent/one', refs: 'origin/*' })).diagnostics, [{ code: 'no_branches' }]);
  t.equal((await hub.get('/review', { ref: 'agent/one' })).diagnostics, undefined);
});

t.test('a moved Go package is one collision', async (t) => {
  const files = {
    'go.mod': 'module example.com/shop\n',
    'tax/rate.go': 'package tax\n\nfunc Rate() {}\n',
    'tax/zone.go': 'package tax\n\nfunc Zone() {}\n',
  };
  const moved = {
    'tax/rate.go': null,
    'tax/zone.go': null,
    'vat/rate.go': files['tax/rate.go'],
    'vat/zone.go': files['tax/zone.go'],
  };
  const user = { 'till.go': lines('package shop', '', 'import "example.com/shop/tax"', '', 'var ring = tax.Zone') };
  await withBranches(t, [['moved', files, moved, user]], async ({ api }) => {
    const { collisions } = await api.get('/fleet');
    t.strictSame(
      collisions.map(({ used_in }) => used_in),
      ['till.go'],
    );
  });
});

t.test('a call with the old arguments is told before the merge, and after it', async (t) => {
  const files = { 'rate.go': `${RATE_GO}\nvar low = 7\n`, 'zone.go': 'package shop\n' };
  const reshaped = RATE_GO.replace('()', '(zone int)');
  const cases = [
    ['in place', files, { 'rate.go': ['()', '(zone int)'] }, till('taxRate()'), 'changes the parameters of taxRate'],
    [
      'with a move',
      files,
      { 'rate.go': 'package shop\n\nvar low = 7\n', 'zone.go': reshaped },
      till('taxRate()'),
      'moves taxRate to zone.go with other parameters',
    ],
  ];
  await withBranches(t, cases, async ({ root, api, title }, deed) => {
    t.match((await api.get('/fleet')).collisions, [{ kind: 'definition', detail: deed }], title);
    git(root, 'rebase', '-q', 'ours', 'theirs');
    git(root, 'switch', '-q', 'main');
    t.strictSame(brief(await api.get('/review', { ref: 'theirs', base: 'ours' })), ['warning stale_call till.go:3']);
  });
});

t.test('a conflict whose lines have other numbers on each side gives both', async (t) => {
  const files = { 'days.txt': 'one\ntwo\nthree\nfour\n' };
  const cases = [['shifted', files, { 'days.txt': 'a\nb\none\ntwo\nthree\nIV\n' }, { 'days.txt': ['four', '4'] }]];
  await withBranches(t, cases, async ({ api }) =>
    t.equal(
      (await api.get('/fleet')).collisions[0].detail,
      'Both change one place: line 6 of ours, and line 4 of theirs.',
    ),
  );
});

t.test("a worktree does not collide with its own last push, but with another's to the same branch", async (t) => {
  const hub = repository({ 'loan.py': loan() });
  branch(hub, 'work', { 'loan.py': loan({ days: 1 }) });
  const root = clone(hub);
  git(root, 'switch', '-q', 'work');
  git(root, 'reset', '-q', '--hard', 'HEAD~');
  commit(root, { 'loan.py': loan({ days: 2 }) });
  const api = await build(t, root, { refs: ['origin/*'] });
  t.strictSame((await api.get('/fleet')).collisions, []);
  branch(hub, 'work', { 'loan.py': loan({ days: 3 }) });
  git(root, 'fetch', '-q');
  t.match((await api.get('/fleet')).collisions, [{ kind: 'lines' }]);
});
