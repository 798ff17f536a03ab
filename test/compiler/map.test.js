import t from 'tap';
import { build } from '../support/build.js';
import { refused } from '../support/client.js';
import { front, numbered } from '../support/fixtures.js';
import { commit, git, write } from '../support/git.js';

const method = (name) =>
  `  ${name}(shelf) {\n${`    shelf = this.dust(shelf, '${name}');\n`.repeat(14)}    return shelf;\n  }\n\n`;
const methods = Array.from({ length: 40 }, (_, n) => method(n === 25 ? 'lateFee' : `sort${n}`)).join('');
const CALLERS = numbered(15, (n) => [
  `desks/d${n}.js`,
  `${'// a desk\n'.repeat(200)}export const d${n} = (loan) => loan.lateFee(${n});\n`,
]);
const FILES = {
  ...CALLERS,
  'src/loan.js': `export class Loan {\n${methods}}\n`,
  'src/other.js': '// lateFee is charged by the desk\nconst lateFees = 1;\n',
  'docs/fees.md': '# Fees\n\nSee lateFee.\n',
  'test/loan.test.js': "import { Loan } from '../src/loan.js';\ntest('a loan', () => new Loan());\n",
  'package.json': '{"scripts": {"test": "node --test"}}\n',
  'pnpm-lock.yaml': '\n',
};

t.test('definitions, uses and the map', async (t) => {
  const api = await build(t, FILES);
  const { definitions, uses, total_uses } = await api.get('/symbols', { name: 'Loan::lateFee', limit: 100 });
  t.match(definitions, [{ path: 'src/loan.js', kind: 'method', container: 'Loan', lines: [452, 468] }]);
  t.equal(total_uses + 1, git(api.root, 'grep', '-nw', 'lateFee').split('\n').length, 'all that git grep finds');
  t.strictSame(
    uses.slice(-2).map(({ path }) => path),
    ['src/other.js', 'docs/fees.md'],
    'comments and documents last',
  );
  t.equal((await api.get('/symbols', { path: 'src/loan.js' })).definitions.length, 41);
  t.match((await api.get('/symbols', { name: 'absent' })).note, '1 file could not be seen');
  refused(t, await api.ask('/symbols', { path: 'src/laon.js' }), 404, /src\/loan\.js/);
  refused(t, await api.ask('/symbols'), 400, /`name`/);
  t.match((await api.get('/search', { query: 'lateFee' })).hits[0], { line: 452, definition: 'Loan.lateFee' });

  const { text } = await api.render({ intent: 'Rename lateFee to overdueFee', budget_tokens: 1200 });
  t.match(text, method('lateFee').trimEnd(), 'the named definition is whole');
  t.match(text, /lines 452-\d+, in class Loan/);
  t.strictSame(
    Object.keys(CALLERS).filter((path) => !text.includes(`${path}:201`)),
    [],
    'every user is named',
  );
  t.match(text, /run with `node --test test\/loan\.test\.js` \(from package\.json\):\n\n- test\/loan\.test\.js/);

  const { map } = await api.compile({
    intent: 'Loan.lateFee counts holidays',
    budget_tokens: 500,
    source_ranges: true,
  });
  t.strictSame([...new Set(map.map(({ role }) => role))].sort(), ['match', 'test', 'use']);
  const outline = await api.render({ intent: 'Split class Loan in two', budget_tokens: 1500 });
  t.match(outline.text, /The rest of Loan in src\/loan\.js, by line:\n\n- .*sort\d+ \d+/);
});

t.test('a rename is given its uses, and no guesses', async (t) => {
  const filler = Array.from({ length: 300 }, (_, n) => `export const fee${n} = ${n};\n`).join('');
  const api = await build(t, {
    'src/fees.js': `${filler}export function lateFee(days) {\n  return days;\n}\n`,
    'src/desk.js': `${filler}export const due = lateFee(2);\n${filler}`,
    'src/late.js': 'export const late = (fee) => fee;\n',
  });
  const { text } = await api.render({ intent: 'Rename lateFee to overdueFee' });
  t.match(text, 'export function lateFee(days) {\n  return days;\n}');
  t.match(text, /src\/desk\.js, lines 300-302\n\nWhy: It holds lateFee, which the task renames/);
  t.notMatch(text, /fee150|src\/late\.js/);
});

t.test('an excerpt leaves out the licence notice', async (t) => {
  const notice = '// Copyright 2020 The Library\n//\n// Licensed under the MIT licence.\n\n';
  const api = await build(t, { 'src/loan.js': notice + FILES['src/loan.js'] });
  const { text } = await api.render({ paths: ['src/loan.js'], budget_tokens: 600 });
  t.match(text, /lines 5-\d+\n[\s\S]*```js\nexport class Loan/);
});

t.test('a quoted title, a slip in a path and a word that is nowhere', async (t) => {
  const cases = Array.from(
    { length: 60 },
    (_, n) =>
      `  it('${n === 41 ? 'waits for the shelf' : `waits for shelf ${n}`}', () => {\n${'    wait(shelf);\n'.repeat(14)}  });\n`,
  );
  const api = await build(t, {
    ...FILES,
    'test/shelf.test.js': `describe('the shelf', () => {\n${cases.join('')}});\n`,
  });
  const textOf = async (intent) => (await api.render({ intent, budget_tokens: 700 })).text;
  t.match(await textOf("Flaky test: 'waits for the shelf' in shelf.test.js"), cases[41].trimEnd());
  t.match((await api.get('/search', { query: 'waits for the shelf' })).hits[0], {
    line: 658,
    definition: 'waits for the shelf',
  });
  t.match(await textOf('fix src/laon.js:455'), /Did you mean.*src\/loan\.js[\s\S]*lateFee\(shelf\)/);
  t.match(await textOf('Add Brotli to the loan desk'), 'No indexed file holds Brotli.');
});

t.test('a test that uses what was changed is named first, with its case', async (t) => {
  const api = await build(t, {
    ...FILES,
    'test/desk.test.js':
      "import { Loan } from '../src/loan.js';\ntest('opens', () => {\n  open();\n});\ntest('charges', () => {\n  new Loan().lateFee(1);\n});\n",
  });
  write(api.root, { 'src/loan.js': FILES['src/loan.js'].replace("'lateFee');", "'holidays');") });
  const { map } = await api.compile({ changes: true });
  t.match(
    map.find(({ role }) => role === 'test'),
    { path: 'test/desk.test.js', line: 5, definition: 'charges', reason: /uses lateFee/ },
  );
});

t.test('the test command is that of the nearest file which gives one', async (t) => {
  const projects = [
    ['py/tests/test_fee.py', { 'py/pyproject.toml': '[tool.pytest.ini_options]\n' }, 'pytest tests/test_fee.py'],
    ['go/fee/fee_test.go', { 'go/go.mod': 'module m\n' }, 'go test ./fee/'],
    ['rs/tests/fee.rs', { 'rs/Cargo.toml': '[package]\n' }, 'cargo test --test fee'],
    ['c/test/fee.c', { 'c/Makefile': 'all:\n\ncheck: all\n' }, 'make check'],
    ['bom/test/fee.js', { 'bom/package.json': '\uFEFF{"scripts": {"test": "karma"}}\r\n' }, 'npm test'],
    ['js/test/fee.js', { 'js/package.json': '{"scripts": {"test": "echo no test specified"}}' }, undefined],
    ['odd/tests/test_$(x).py', { 'odd/pytest.ini': '' }, "pytest 'tests/test_$(x).py'"],
  ];
  const api = await build(t, Object.assign({}, ...projects.map(([test, files]) => ({ [test]: 'x\n', ...files }))));
  for (const [test, , command] of projects)
    t.strictSame(
      (await api.compile({ paths: [test] })).map.map((row) => row.command),
      [command],
      test,
    );
});

t.test('the map names no test that is kept from the agent', async (t) => {
  const api = await build(t, FILES);
  const testsOf = async (deny) =>
    ((await api.compile({ paths: ['src/loan.js'], deny })).map ?? []).filter(({ role }) => role === 'test');
  t.match(await testsOf(), [{ path: 'test/loan.test.js' }]);
  t.strictSame(await testsOf(['test/']), []);
});

t.test('the best file is given in part when none of its passages fits', async (t) => {
  const api = await build(t, { 'src/dust.js': `${'shelf.dust(everyCornerOfTheReadingRoom);\n'.repeat(200)}` });
  const { selected } = await api.compile({ intent: 'dust the shelf', budget_tokens: 60, source_ranges: true });
  t.match(selected, [{ uri: /src\/dust\.js#L\d+-L\d+$/ }]);
});

t.test('a module that is only named like a test is none', async (t) => {
  const api = await build(t, {
    'app/mapper.py': 'def map_all():\n    pass\n',
    'app/test_mapper.py': 'class TestMapper:\n    def map_one(self):\n        pass\n',
    'app/mapper_test.py': 'def test_all():\n    pass\n',
  });
  const { map } = await api.compile({ paths: ['app/mapper.py'] });
  t.strictSame(
    map.map(({ path }) => path),
    ['app/mapper_test.py'],
  );
});

t.test('nothing is paid for twice, until it changes', async (t) => {
  const api = await build(t, { ...FILES, 'AGENTS.md': 'Count in cents.\n' });
  const request = { intent: 'Loan.lateFee counts holidays', budget_tokens: 1500 };
  const first = await api.render(request);
  const again = { ...request, have: [...first.given, 'nonsense', '1.2.3'] };
  t.match(await api.render(again), { text: /^# .*\n\nAll that bears on this task was given before\.\n$/ });
  t.match((await api.compile(again)).deduplicated, [{ key: 'have', dropped: [/AGENTS\.md/] }]);
  t.strictSame((await (await build(t, api.root)).render(request)).given, first.given, 'on any replica');
  write(api.root, { 'src/loan.js': FILES['src/loan.js'].replace("'lateFee');", "'holidays');") });
  const { text } = await api.render(again);
  t.match(text, "'holidays'");
  t.notMatch(text, 'Count in cents');
});

t.test('a change brings its diff, its rules, its tests and its callers', async (t) => {
  const api = await build(t, { ...FILES, '.claude/rules/src.md': front('paths: src/**', 'No floats.\n') });
  git(api.root, 'checkout', '-q', '-b', 'work');
  commit(api.root, { 'src/loan.js': FILES['src/loan.js'].replace('lateFee(shelf)', 'lateFee(shelf, day)') });
  write(api.root, { 'src/new.js': 'export const fresh = 1;\n', 'docs/fees.md': null });
  const { text } = await api.render({ changes: true, intent: 'Review this branch', budget_tokens: 3000 });
  for (const wanted of [
    '3 files over main',
    'docs/fees.md: deleted',
    '-  lateFee(shelf) {\n+  lateFee(shelf, day) {',
    'export const fresh',
    'No floats.',
    'test/loan.test.js',
    'desks/d14.js:201',
  ])
    t.match(text, wanted);
  t.match((await api.render({ base: 'HEAD' })).text, '2 files over HEAD');
  refused(t, await api.send('/devcontext', { base: 'nowhere' }), 404, /nowhere/);
});

t.test('`uris` takes a path as well as a URI', async (t) => {
  const api = await build(t, { ...FILES, 'AGENTS.md': '# Rules\n', 'keys/door.js': 'open();\n' });
  for (const path of ['src/other.js', './docs/fees.md', 'AGENTS.md']) {
    const { object } = await api.explain('', { uri: path });
    t.strictSame(await api.render({ uris: [path] }), await api.render({ uris: [object] }), path);
  }
  t.match((await api.render({ uris: ['src/other.js#L2-L2'] })).uris, [/other\.js#L2-L2$/]);
  refused(t, await api.send('/devcontext', { uris: ['src/absent.js'] }), 404, /not in the index/);
  refused(t, await api.send('/devcontext', { uris: ['keys/door.js'], deny: ['keys/**'] }), 404, /not served/);
});

t.test('a test is pointed at by a case, never by its helper', async (t) => {
  const api = await build(t, {
    'fees.py': 'def late_fee(days):\n    return days\n',
    'tests/test_fees.py':
      'from fees import late_fee\n\ndef _late_fee_twice():\n    late_fee(1)\n    return late_fee(2)\n\n' +
      'def test_nothing():\n    pass\n\ndef test_sum():\n    assert _late_fee_twice()\n',
    'Fines.java': 'class Fines {\n  static int dueFine(int days) {\n    return days;\n  }\n}\n',
    'test/FinesTest.java':
      'class FinesTest {\n  int dueFineOfOne() {\n    return Fines.dueFine(1);\n  }\n\n' +
      '  @Test\n  void charges() {\n    check(dueFineOfOne());\n  }\n}\n',
  });
  const briefOn = async (intent) => (await api.render({ intent, brief: true })).text;
  t.match(await briefOn('Fix late_fee'), /test_fees\.py:10 test_sum\n/);
  t.match(await briefOn('Fix dueFine'), /FinesTest\.java:7 FinesTest\.charges\n/);
});
