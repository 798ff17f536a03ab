// Whatever cannot be given is told, with its cause.
import fs from 'node:fs';
import t from 'tap';
import { build } from '../support/build.js';
import { uri } from '../support/client.js';
import { filler, front, numbered } from '../support/fixtures.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';

const CROWD = numbered(60, (n) => [`views/v${n}.js`, `export const view${n} = (page) => page.draw(${n});\n`]);
const steps = (count, special = {}) =>
  Array.from(
    { length: count },
    (_, n) => `def ${special[n] ?? `step${n}`}(crates):\n${'    crates = turn(crates)\n'.repeat(15)}\n`,
  ).join('');

t.test('a task gets code though one of its words is new', async (t) => {
  const api = await build(t, {
    ...CROWD,
    'lib/page.js': 'export class Page {\n  draw(shape) {\n    return this.canvas.fill(shape);\n  }\n}\n',
    'lib/loan.js': 'export const dueDay = 3;\nexport const isLate = (day) => day > dueDay;\n',
    'lib/bump.js': 'export const bump = (count) => count + 1;\n',
    'Cargo.toml': `[dependencies]\n${Object.values(numbered(30, (n) => [n, `crate${n} = "1"\n`])).join('')}inkwell = "0.4"\n`,
  });
  for (const [intent, wanted] of [
    ['Add avif support to page.draw', 'this.canvas.fill(shape)'],
    ['Rename dueDay to returnBy', 'day > dueDay'],
    ['Bump inkwell to 0.5', 'inkwell = "0.4"'],
  ])
    t.match((await api.render({ intent, budget_tokens: 1500 })).text, wanted, intent);
  for (const [request, wanted] of [
    [{ intent: 'zzyzx plugh' }, /No code is given: no file matches the words "zzyzx", "plugh"/],
    [{ paths: ['lib/laon.js'] }, /lib\/loan\.js/],
    [{ paths: ['src/loan.js'] }, /lib\/loan\.js/],
    [{ intent: 'It breaks in lib/pgae.js' }, /lib\/page\.js/],
    [{ paths: ['Cargo.toml'], source_ranges: false, budget_tokens: 70 }, /does not fit/],
  ])
    t.match((await api.render(request)).text, wanted, JSON.stringify(request));
});

t.test('the best file is given in part at any budget, and explain reads the plan of the render', async (t) => {
  const api = await build(t, { 'depot.py': steps(40, { 30: 'restack_pallets' }), 'small.py': steps(3) });
  for (const budget_tokens of [150, 400, 3000, 4200, 4400, 4600, 9000]) {
    const request = { intent: 'restack_pallets drops a crate', budget_tokens };
    const { text, uris } = await api.render(request);
    t.match(text, 'def restack_pallets', `${budget_tokens} tokens`);
    for (const path of ['depot.py', 'small.py']) {
      const { standing } = await api.explain(`implementation/${path}`, { ...request, render: true });
      t.equal(
        standing === 'selected',
        uris.some((given) => given.includes(path)),
      );
    }
  }
  const { uris } = await api.render({ uris: [uri('implementation/depot.py#L18-L34')], budget_tokens: 300 });
  t.strictSame(uris, [uri('implementation/depot.py#L18-L34')], 'an excerpt is a seed');
});

t.test('no file vanishes', async (t) => {
  const cell = (type, source, more) => ({ cell_type: type, source, ...more });
  const picture = { outputs: [{ data: { 'image/png': 'iVBOR'.repeat(300_000) } }] };
  const root = repository({
    'a/Tax.java': Buffer.from('// caf\xe9\nclass Tax { int levy() { return 1; } }\n', 'latin1'),
    'a/yen.c': Buffer.from('/* \x89\x7e\x95\x5c */\nint yen(void) { return 2; }\n', 'latin1'),
    'a/plot.ipynb': JSON.stringify({
      cells: [cell('markdown', ['# Plot']), cell('code', ['fit(', 'curve)'], picture)],
    }),
    'big/schema.sql': filler((1 << 20) + 1),
  });
  fs.writeFileSync(Buffer.from(`${root}/a/na\xefve.js`, 'latin1'), 'x\n');
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', repository({ 'core.c': 'x\n' }), 'engine');
  commit(root);
  const api = await build(t, root);
  const { text } = await api.render({ paths: ['a'] });
  for (const wanted of ['int levy()', 'int yen(void)', 'fit(curve)', 'its name is not UTF-8']) t.match(text, wanted);
  t.notMatch(text, 'iVBOR');
  for (const [request, wanted] of [
    [{ paths: ['big/schema.sql'] }, /bytes pass the limit/],
    [{ intent: 'The index is missing from schema.sql' }, /bytes pass the limit/],
    [{ paths: ['engine/core.c'] }, /submodule/],
    [{ intent: 'A crash at engine/core.c:1' }, /submodule/],
  ])
    t.match((await api.render(request)).text, wanted, JSON.stringify(request));
});

t.test('a sparse checkout names the rules and files that it hides', async (t) => {
  const root = repository({
    'web/a.js': 'x\n',
    'api/b.js': 'x\n',
    '.cursor/rules/all.mdc': front('alwaysApply: true'),
  });
  git(root, 'sparse-checkout', 'set', 'web');
  const { text } = await (await build(t, root)).render({ paths: ['web', 'api/b.js'] });
  t.match(text, /all\.mdc.*sparse/);
  t.match(text, /api\/b\.js.*sparse/);
});

t.test("a bare repository's own data is no file", async (t) => {
  const root = tempDirectory();
  git(root, 'clone', '-q', '--bare', repository({ 'a.js': 'x\n' }), '.store');
  write(root, { '.git': 'gitdir: .store\n' });
  git(root, 'config', 'core.bare', 'false');
  const { objects } = await (await build(t, root)).get('/objects');
  t.strictSame(objects, []);
});

t.test('an edit of equal size and time makes the tree dirty', async (t) => {
  const root = repository({ 'a.js': 'one();\n' });
  fs.utimesSync(`${root}/a.js`, 1e9, 1e9);
  git(root, 'update-index', '--refresh');
  const api = await build(t, root);
  const state = async () => (await api.compile()).git.working_tree;
  for (const [content, wanted] of [
    ['two();\n', 'dirty'],
    ['one();\n', 'clean'],
  ]) {
    write(root, { 'a.js': content });
    fs.utimesSync(`${root}/a.js`, 1e9, 1e9);
    t.equal(await state(), wanted);
  }
});

t.test('damaged history and a broken .adr-dir cost themselves alone', async (t) => {
  const root = repository({ 'lib/a.js': 'one();\n', '.adr-dir': Buffer.from([0xff, 0xfe, 0x64, 0]) });
  const first = git(root, 'rev-parse', 'HEAD:lib');
  for (const name of ['two', 'three']) commit(root, { 'lib/a.js': `${name}();\n` });
  fs.rmSync(`${root}/.git/objects/${first.slice(0, 2)}/${first.slice(2)}`);
  const api = await build(t, root);
  t.match((await api.render({ intent: 'three is wrong' })).text, 'three();');
  t.match(JSON.stringify((await api.get('/repository')).diagnostics), 'history_unavailable');
});

t.test('many rules over many paths give a small answer', async (t) => {
  const code = numbered(300, (n) => [`src/d${n % 9}/f${n}.ts`, `export const f${n} = 1;\n`]);
  const rules = numbered(300, (n) => [`.claude/rules/r${n}.md`, front('paths: src/**', `Rule ${n}.\n`)]);
  const { text } = await (await build(t, { ...code, ...rules })).send('/devcontext', { paths: Object.keys(code) });
  t.ok(text.length < 1_500_000, `${text.length} bytes`);
});

t.test('a name is never live Markdown', async (t) => {
  const names = ['p/__main__.py', 'p/<i>.js', 'p/*a*.js', 'p/[x](y).js', 'p/`q`.js'];
  const api = await build(t, Object.fromEntries(names.map((name) => [name, 'x = 1\n'])));
  const { text } = await api.render({ paths: [...names, 'p/__gone__.py'] });
  const prose = text.replace(/^(`{3,})[\s\S]*?^\1$/gm, '').replace(/(`+).*?\1(?!`)|\\./g, '');
  t.notMatch(prose, /__\w+__|<i>|\*a\*|\[x\]\(/);
});
