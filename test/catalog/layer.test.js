import t from 'tap';
import { build } from '../support/build.js';
import { refused, uri } from '../support/client.js';
import { adr, filler, front, issue, LAYER, manifest, rule, SAVED_AS } from '../support/fixtures.js';
import { commit, link, repository, write } from '../support/git.js';

const problems = async (api) => (await api.get('/repository')).diagnostics.map(({ path, code }) => `${path} ${code}`);

t.test('asking for an issue whose file is broken points at the cause', async (t) => {
  const api = await build(t, { ...LAYER, '.ai/plan/issues/a.yaml': 'id: A\nscope: [never closed\n' });
  refused(t, await api.ask('/devcontext', { issue: 'A' }), 404, /broken one that `\/repository` reports/);
});

t.test('each kind has its identity, title and provenance', async (t) => {
  const api = await build(t, {
    ...LAYER,
    '.ai/plan/issues/a.yaml': 'id: 0052\ntitle: Storage: one file\nobjective: Keep it small\ntags: [disk]\n',
    ...rule('small', '1.10', { title: 'Stay small' }),
    '.ai/rules/NOTES.md': '# About rules\n',
    '.ai/adrs/about.md': front('kind: context\nid: decisions'),
    '.ai/runbooks/restart.yaml': 'id: restart\n',
    'CLAIMS.yaml': 'claims:\n  - id: fast\n    claim: It is fast\n',
    'README.md': '# Shop\n',
    'AGENTS.md': 'Be brief.\n',
  });
  t.strictSame(await api.object('issue/0052'), {
    source: 'declarative',
    uri: uri('issue/0052'),
    id: 'issue.0052',
    kind: 'issue',
    identity: '0052',
    title: 'Storage: one file',
    description: 'Keep it small',
    metadata: { id: '0052', title: 'Storage: one file', objective: 'Keep it small', tags: ['disk'] },
    provenance: {
      path: '.ai/plan/issues/a.yaml',
      directory: '.ai/plan/issues',
      source_class: 'issues',
      section: 'issues',
      bytes: 72,
    },
    media_type: 'application/yaml',
    content: 'id: 0052\ntitle: Storage: one file\nobjective: Keep it small\ntags: [disk]\n',
    redactions: 0,
  });
  t.match(await api.object('rule/small@1.10'), { title: 'Stay small', media_type: 'text/markdown' });
  t.match(
    await api.object('document/.ai/rules/NOTES.md'),
    { title: 'About rules' },
    'a rule with no front matter is a document',
  );
  t.match(
    await api.object('context/decisions'),
    { provenance: { source_class: 'adrs' } },
    '`kind: context` wins over the class',
  );
  t.match(await api.object('claim/fast'), {
    content: '{\n  "id": "fast",\n  "claim": "It is fast"\n}',
    provenance: { member: 'claims.0' },
  });
  t.match(await api.object('document/README.md'), { provenance: { directory: '.', source_class: 'documents' } });
  t.match(
    await api.object('context/AGENTS.md'),
    { provenance: { source_class: 'repository' } },
    'a document class leaves instructions to the conventions',
  );
  t.match(await api.object('runbook/restart'), { kind: 'runbook' });
  t.strictSame(await problems(api), ['.ai/runbooks/restart.yaml unknown_kind']);
  t.strictSame(
    (await api.get('/objects', { tag: 'disk' })).objects.map(({ id }) => id),
    ['issue.0052'],
  );
});

t.test('a file gives the same object however it was saved', async (t) => {
  const files = {
    ...LAYER,
    ...adr('one', { title: 'One', related: ['file:a.js'] }, 'Body\n'),
    ...issue('I1', { scope: ['a.js'] }),
    'a.js': 'a\n',
  };
  const api = await build(t, files);
  const seen = async () =>
    (await api.compile({ issue: 'I1' })).selected.map(({ uri, title, status, relevance }) => ({
      uri,
      title,
      status,
      relevance,
    }));
  const clean = await seen();
  t.equal(clean.length, 3);
  for (const [name, save] of Object.entries(SAVED_AS)) {
    write(
      api.root,
      Object.fromEntries(
        Object.entries(files)
          .filter(([path]) => path.startsWith('.ai/'))
          .map(([path, text]) => [path, save(text)]),
      ),
    );
    t.strictSame(await seen(), clean, name);
  }
});

t.test('a broken file or member costs only itself', async (t) => {
  const api = await build(t, {
    ...LAYER,
    ...adr('good'),
    '.ai/adrs/open.md': '---\nid: open\n',
    '.ai/adrs/nameless.md': front('title: No id'),
    '.ai/adrs/latin1.md': Buffer.from(front('id: caf\xe9'), 'latin1'),
    '.ai/adrs/large.md': front('id: large', filler(1 << 20)),
    '.ai/adrs/header.md': front(`id: header\nnote: ${'x'.repeat(70_000)}`),
    '.ai/adrs/twin.md': front('id: good'),
    '.ai/plan/issues/I9.yaml': 'id: I9\nscope: [a\n',
    'lib/CONTEXT.md': '# No header\n',
    'CLAIMS.yaml': 'claims:\n  - id: one\n  - id: two\n    note: "open\n  - claim: no id\n  - id: four\n',
    'logo.dat': Buffer.from([1, 0, 2]),
  });
  t.strictSame(await problems(api), [
    '.ai/adrs/header.md oversized',
    '.ai/adrs/large.md oversized',

    '.ai/adrs/nameless.md missing_field',
    '.ai/adrs/open.md malformed_front_matter',
    '.ai/adrs/twin.md duplicate_identity',
    '.ai/plan/issues/I9.yaml malformed_yaml',
    'CLAIMS.yaml malformed_yaml',
    'CLAIMS.yaml missing_field',
    'lib/CONTEXT.md missing_front_matter',
  ]);
  t.match(await api.get('/repository'), { state: 'degraded', kinds: { adr: 2, claim: 2 } });
  t.equal((await api.object('adr/good')).provenance.path, '.ai/adrs/good.md');
  t.equal((await api.object('claim/four')).provenance.member, 'claims.3');
  t.strictSame((await api.compile()).codes, ['index_degraded']);
  t.match(await api.explain('issue/I9'), { standing: 'unknown', detail: /I9\.yaml.*malformed_yaml: line \d/ });
  write(api.root, { '.ai/adrs/good.md': null });
  t.equal((await api.object('adr/good')).provenance.path, '.ai/adrs/twin.md', 'the next path inherits the URI');
});

t.test('the scope keeps files out, and explain names the rule', async (t) => {
  const api = await build(t, {
    ...LAYER,
    '.ai/manifest.yaml': manifest('  scope: scope.yaml\n'),
    '.ai/scope.yaml':
      "version: 1\nin: ['.ai/**', 'src/**', yarn.lock]\nout:\n  paths: ['**/tmp/']\n  max_bytes: 2000\n  generated:\n    names: ['*.gen.js']\n  fixtures:\n    paths: ['**/data/']\n    max_bytes: 50\n",
    ...adr('long', {}, filler(3000)),
    ...Object.fromEntries(
      [
        'src/a.js',
        'src/tmp/b.js',
        'src/c.gen.js',
        'other.js',
        'src/.env',
        'yarn.lock',
        'AGENTS.md',
        'src/data/small.json',
      ].map((path) => [path, 'x\n']),
    ),
    'src/data/big.json': filler(100),
  });
  t.strictSame((await api.compile({ paths: ['src', 'yarn.lock', 'other.js'] })).paths('implementation'), [
    'src/a.js',
    'src/data/small.json',
    'yarn.lock',
  ]);
  for (const [path, cause] of [
    ['src/tmp/b.js', /\*\*\/tmp\/.*out\.paths/],
    ['src/c.gen.js', /out\.generated/],
    ['other.js', /no `in` pattern/],
    ['src/data/big.json', /limit of 50/],
  ]) {
    t.match((await api.explain(`implementation/${path}`)).detail, cause);
  }
  t.strictSame(await problems(api), [
    '.ai/adrs/long.md out_of_scope',
    'AGENTS.md out_of_scope',
    'src/.env tracked_secret',
  ]);
});

t.test('a broken configuration is refused with its place, and heals', async (t) => {
  const api = await build(t, LAYER);
  const sources = '.ai/knowledge/sources.yaml';
  for (const [files, message] of [
    [{ [sources]: 'version: 1\nsources: none\n' }, /sources\.yaml, line 2: `sources` must be a list/],
    [{ [sources]: 'sources:\n  - id: a\n    kind: rule\n' }, /line 2: class a needs/],
    [{ [sources]: null }, /manifest\.yaml, line 3: .* needs \.ai\/knowledge\/sources\.yaml/],
    [{ '.ai/manifest.yaml': 'schema: ai-repository/v1\nsections: [\n' }, /manifest\.yaml, line \d/],
    [{ '.ai/manifest.yaml': 'schema: ai-repository/v9\n' }, /not `ai-repository\/v9`/],
    [{ '.ai/manifest.yaml': manifest('  out: ../../etc\n') }, /line 7: the section `out`/],
  ]) {
    write(api.root, files);
    refused(t, await api.ask('/devcontext'), 503, message);
    t.match(await api.ask('/ready'), { status: 503, json: { ready: false, reasons: [message] } });
    write(api.root, LAYER);
    t.equal((await api.ask('/ready')).status, 200);
  }
  write(api.root, {
    [sources]: "sources:\n  - { id: laws, kind: rule, pathspec: ':(glob)laws/*.md', required: true }\n",
  });
  t.strictSame(await problems(api), [`${sources} required_source_empty`]);
  write(api.root, { '.ai/manifest.yaml': 'tool: another\n' });
  t.match(await api.get('/repository'), { state: 'ok', diagnostics: [{ severity: 'info' }] });
});

t.test('the root is the nearest directory with a layer, and only its files exist', async (t) => {
  const inside = Object.fromEntries(
    Object.entries({ ...LAYER, 'src/a.js': 'a\n', 'src/b.js': link('a.js') }).map(([path, text]) => [
      `shop/${path}`,
      text,
    ]),
  );
  const top = repository({ ...inside, 'outside.js': 'o\n' });
  commit(top, { 'shop/src/a.js': 'b\n' }, 'Reticulate the splines');
  write(top, { 'shop/src/new.js': 'n\n', 'shop/src/nested/x.js': 'x\n' });
  repository({}, `${top}/shop/src/nested`);
  const api = await build(t, `${top}/shop/src`);
  t.equal((await api.get('/repository')).repository.root, `${top}/shop`);
  t.strictSame((await api.compile({ paths: ['src'] })).paths('implementation'), ['src/a.js', 'src/new.js']);
  refused(t, await api.ask('/object', { uri: uri('implementation/../outside.js') }), 404, /not served/);
});

t.test('objects are listed in pages', async (t) => {
  const api = await build(t, { 'c.js': 'c\n', 'a.js': 'a\n', 'b.js': 'b\n', 'd.md': '# D\n' });
  const first = await api.get('/objects', { kind: 'implementation', limit: 2 });
  const second = await api.get('/objects', { kind: 'implementation', limit: 2, after: first.next });
  t.strictSame(
    [first, second].map(({ count, objects, next }) => [count, objects.map(({ path }) => path), next !== undefined]),
    [
      [3, ['a.js', 'b.js'], true],
      [3, ['c.js'], false],
    ],
  );
  refused(t, await api.ask('/objects', { kind: 'rule' }), 400, /document, implementation/);
});
