import t from 'tap';
import { build } from '../support/build.js';
import { repository, write } from '../support/git.js';
import { clone, worktree } from '../work/trees.js';

/** `source` is the library's file, with its function under some name. `use` imports it from some package. */
const ECOSYSTEMS = {
  npm: {
    library: { 'package.json': '{"name": "@shop/tax", "main": "dist/index.js"}' },
    source: (name, more = '') => ({ 'src/index.ts': `export function ${name}(country${more}) {\n  return 19;\n}\n` }),
    name: 'taxRate',
    manifest: { 'package.json': '{"name": "web", "devDependencies": {"@shop/tax": "1"}}' },
    file: 'src/index.ts',
    use: (from = '@shop/tax') => `import { taxRate } from '${from}';\n\nexport const quote = () => taxRate('FR');\n`,
    lines: [1, 3],
  },
  Python: {
    library: { 'pyproject.toml': '[project]\nauthors = [\n  { name = "A" },\n]\nname = "Shop_Tax"\n' },
    source: (name) => ({ 'src/shop_tax/__init__.py': `def ${name}(country):\n    return 19\n` }),
    name: 'tax_rate',
    manifest: { 'requirements/base.txt': 'flask\nshop-tax[eu]>=1.2  # rates\n' },
    file: 'web/quote.py',
    use: (from = 'shop_tax') => `from ${from} import tax_rate\n\ndef quote():\n    return tax_rate('FR')\n`,
    lines: [1, 4],
  },
  Go: {
    library: { 'go.mod': 'module example.com/shop/v2\n' },
    source: (name) => ({ 'tax/tax.go': `package tax\n\nfunc ${name}(country string) int {\n\treturn 19\n}\n` }),
    name: 'TaxRate',
    manifest: { 'go.mod': 'module example.com/web\n\nrequire (\n\texample.com/shop/v2 v2.1.0\n)\n' },
    file: 'web/quote.go',
    use: (from = 'shop/v2') =>
      `package web\n\nimport "example.com/${from}/tax"\n\nfunc quote() int {\n\treturn tax.TaxRate("FR")\n}\n`,
    lines: [6],
  },
  Cargo: {
    library: { 'Cargo.toml': '[workspace]\n', 'tax/Cargo.toml': '[package]\nname = "shop-tax"\n' },
    source: (name) => ({ 'tax/src/lib.rs': `pub fn ${name}(country: &str) -> u8 {\n    19\n}\n` }),
    name: 'tax_rate',
    manifest: { 'Cargo.toml': '[package]\nname = "web"\n\n[dependencies]\nshop-tax = "1"\n' },
    file: 'src/main.rs',
    use: (from = 'shop_tax') => `use ${from}::tax_rate;\n\nfn main() {\n    tax_rate("FR");\n}\n`,
    lines: [1, 4],
  },
};

const serveAll = (t, library, others) =>
  build(t, library, { repo: [library, ...Object.entries(others).map(([name, root]) => `${name}=${root}`)] });
const rows = ({ findings }) =>
  findings.map(({ severity, code, repository, path, lines }) => `${severity} ${code} ${repository} ${path} ${lines}`);

for (const [title, { library, source, name, manifest, file, use, lines }] of Object.entries(ECOSYSTEMS))
  t.test(`a rename shows in a dependent by ${title}, and in no stranger`, async (t) => {
    const root = repository({ ...library, ...source(name) });
    const api = await serveAll(t, root, {
      web: clone(
        repository({ ...manifest, [file]: use(), [file.replace(/\w+\./, 'other.')]: use('another') }),
        '--bare',
      ),
      stranger: repository({ [file]: use() }),
      fork: repository({
        ...library,
        ...source(name),
        'app/x': '',
        ...Object.fromEntries(
          Object.entries({ ...manifest, [file]: use() }).map(([path, text]) => [`app/${path}`, text]),
        ),
      }),
    });
    const symbols = await api.get('/symbols', { name, dependents: true });
    t.strictSame(
      symbols.uses.map((row) => [row.repository, row.path, row.line, row.certainty]),
      lines.map((line) => ['web', file, line, 'sure']),
    );
    t.strictSame([symbols.dependents, symbols.total_uses], [['web'], lines.length]);
    t.strictSame((await api.get('/symbols', { name })).uses, []);
    t.strictSame(rows(await api.get('/review', { dependents: true })), []);
    write(root, source(`${name}Now`));
    t.strictSame(rows(await api.get('/review', { dependents: true })), [`warning dangling_use web ${file} ${lines}`]);
    t.strictSame(rows(await api.get('/review')), []);
    t.match(
      (await api.get('/repositories')).repositories.slice(2),
      [{ ready: false }, { ready: false }],
      'strangers stay unindexed',
    );
  });

const { library, source, manifest, use } = ECOSYSTEMS.npm;

t.test("a dependent's calls, edits and lists count", async (t) => {
  const root = repository({ ...library, ...source('taxRate') });
  const web = repository({
    ...manifest,
    'a.js': use(),
    'b.js': use(),
    'c.js': use(),
    '.aiignore': 'b.js\n',
    '.cursorignore': 'c.js\n',
  });
  const api = await serveAll(t, root, { web, own: worktree(root) });
  const review = () => api.get('/review', { dependents: true, agent: 'cursor' });
  write(root, source('taxRate', ', year'));
  const answer = await review();
  t.strictSame(rows(answer), ['warning stale_call web a.js 3']);
  t.strictSame(answer.callers, [
    { definition: 'taxRate', defined_in: 'src/index.ts', repository: 'web', path: 'a.js', lines: [3] },
  ]);
  const { uses } = await api.get('/symbols', { name: 'taxRate', dependents: true, agent: 'cursor' });
  t.strictSame([...new Set(uses.map(({ path }) => path))], ['a.js']);
  write(web, { 'a.js': use().replace("'FR'", "'FR', 2020") });
  t.strictSame(rows(await review()), []);
});

t.test('what could not be searched is said', async (t) => {
  const broken = repository({ ...manifest, '.ai/manifest.yaml': 'schema: [\n' });
  const api = await serveAll(t, repository({ ...library, ...source('taxRate') }), { broken, plain: repository() });
  t.match(await api.get('/review', { dependents: true }), {
    diagnostics: [{ code: 'not_searched', message: /broken was not searched/ }],
  });
  t.match((await api.get('/symbols', { name: 'taxRate', dependents: true })).note, /broken was not searched/);
  t.match((await api.get('/review', { dependents: true, repository: 'plain' })).diagnostics, [
    { message: /No manifest/ },
  ]);
});
