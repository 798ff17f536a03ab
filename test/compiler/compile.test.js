import t from 'tap';
import { build } from '../support/build.js';
import { refused, uri } from '../support/client.js';
import { adr, filler, front, issue, LAYER, milestone, numbered, rule, session } from '../support/fixtures.js';
import { commit } from '../support/git.js';

const figures = (context, ...names) =>
  names.map((name) => [context.entry(name)?.relevance, context.entry(name)?.depth]);

t.test('the walk', async (t) => {
  const api = await build(t, {
    ...LAYER,
    ...milestone('M', { slug: 'launch' }),
    ...issue('A', {
      milestone: 'M',
      depends_on: ['B', 'missing'],
      scope: ['pay'],
      evidence: [{ commit: 'abc1234', covers: 'tests' }],
      tags: ['x', 'y'],
      updated_at: '2026-03-01',
    }),
    ...issue('B', { depends_on: 'C', scope: ['mail/send.js'] }),
    ...issue('C', { depends_on: 'D', scope: ['far'] }),
    ...issue('D', { depends_on: 'E' }),
    ...issue('E', { depends_on: '-' }),
    ...issue('S', { milestone: 'M' }),
    ...adr('cents', { related: ['file:pay/refund.js', 'rule:whole'] }),
    ...rule('whole', 9, { class: 'blocking' }),
    ...rule('whole', 10, { class: 'Blocking' }),
    'CLAIMS.yaml': 'claims:\n  - id: sends\n    implementation: mail/send.js\n    source: docs\n',
    ...Object.fromEntries(
      [
        'pay/refund.js',
        'payroll/run.js',
        'mail/send.js',
        'far/x.js',
        'docs/x.md',
        'test/send.test.js',
        'test/resend.test.js',
      ].map((path) => [path, '1\n']),
    ),
  });
  const context = await api.compile({ issue: 'A' });
  t.strictSame(figures(context, 'milestone/M', 'issue/B', 'issue/C', 'issue/D', 'issue/S'), [
    [0.95, 1],
    [0.9, 1],
    [0.81, 2],
    [0.729, 3],
    [0.428, 2],
  ]);
  t.strictSame(
    figures(
      context,
      'implementation/pay/refund.js',
      'implementation/mail/send.js',
      'test/test/send.test.js',
      'claim/sends',
    ),
    [
      [0.8, 1],
      [0.81, 2],
      [0.54, 2],
      [0.689, 3],
    ],
  );
  t.strictSame(
    context.paths('implementation', 'test'),
    ['mail/send.js', 'pay/refund.js', 'test/send.test.js'],
    'whole segments, whole words and one hop',
  );
  t.match(context.entry('rule/whole@10'), { required: true, relevance: 0.72 }, 'no version means the highest');
  t.equal(context.why('issue/E'), 'depth');
  t.strictSame(
    context.entry('issue/B').discovered_by.map(({ via }) => via),
    [uri('issue/A')],
    'a step back is no path',
  );
  t.strictSame(context.entry('issue/A').facts, {
    commits: 'abc1234',
    milestone: 'M',
    scope: 'pay',
    tags: 'x, y',
    updated_at: '2026-03-01',
  });
  t.strictSame(context.git.commits, [{ commit: 'abc1234', named_by: uri('issue/A'), covers: 'tests' }]);
  t.strictSame(
    context.diagnostics.map(({ code, message }) => [code, /missing/.test(message)]),
    [['unresolved_reference', true]],
  );
  t.equal((await api.compile({ issue: 'A', floor: 0.81 })).why('issue/D'), 'relevance');
  t.ok(
    (await api.compile({ issue: 'A', max_depth: 0 })).entry('implementation/pay/refund.js'),
    'max_depth bounds relations only',
  );
  t.strictSame((await api.compile({ milestone: 'launch', paths: [' .\\pay\\ '], intent: 'x' })).seeds, [
    { uri: uri('milestone/M'), kind: 'milestone', from: 'milestone', resolved: 'M' },
    { uri: 'pay', kind: 'path', from: 'paths' },
    { uri: 'x', kind: 'intent', from: 'intent' },
  ]);
  for (const [name, input, standing, detail] of [
    ['issue/B', {}, 'selected', /depends on it/],
    ['issue/E', { max_excluded: 0 }, 'excluded', /Raise `max_depth`/],
    ['issue/B', { budget_tokens: 1 }, 'excluded', /\d+ are missing/],
    ['implementation/far/x.js', {}, 'not_reached', /Name it in `uris`/],
    ['issue/Z', {}, 'unknown', /No object/],
  ]) {
    t.match(await api.explain(name, { issue: 'A', ...input }), { standing, detail });
  }
  for (const [input, status, message] of [
    [{ issue: ' ' }, 400, /`issue` is blank/],
    [{ issue: 'M' }, 404, /No issue .*"M"/],
    [{ uris: ['nothing'] }, 404, /"nothing"/],
    ...['', '/etc', 'C:\\x', 'a/../b'].map((path) => [{ paths: [path] }, 400, `"${path}"`]),
  ]) {
    refused(t, await api.send('/devcontext', input), status, message);
  }
});

t.test('contracts and closed sessions', async (t) => {
  const day = (number) => `2026-04-${10 + number}T00:00:00Z`;
  const api = await build(t, {
    ...LAYER,
    'CONTEXT.md': front('id: all\nscope: subtree'),
    'a/CONTEXT.md': front('id: here'),
    'x/CONTEXT.md': front('id: named\nscope: explicit\npaths: [a/b]'),
    'y/CONTEXT.md': front('id: tracker\nscope: explicit\ntracks: [a/b/deep.js]'),
    'a/top.js': '1\n',
    'a/b/deep.js': '1\n',
    ...Object.assign(
      {},
      ...[0, 1, 2, 3, 4, 5, 6].map((n) =>
        session(`s${n}`, {
          created_at: day(n),
          branch: n < 4 ? 'main' : 'other',
          changed_files: n > 0 ? ['a/top.js'] : [],
        }),
      ),
    ),
  });
  const over = async (path) =>
    (await api.compile({ paths: [path] })).selected
      .filter(({ kind }) => kind === 'context')
      .map(({ uri }) => uri.split('/').pop())
      .sort();
  t.strictSame(await over('a/top.js'), ['all', 'here']);
  t.strictSame(await over('a/b'), ['all', 'named', 'tracker']);
  t.strictSame(await over('z/new.js'), ['all']);
  t.strictSame((await api.compile({ paths: ['z/new.js'] })).codes, ['unmatched_path']);
  const { selected } = await api.compile({ paths: ['a'] });
  t.strictSame(
    selected.filter(({ kind }) => kind === 'session').map(({ uri, relevance }) => `${uri.slice(-2)} ${relevance}`),
    ['s2 0.75', 's3 0.75', 's4 0.75', 's5 0.75', 's6 0.75', 's1 0.5'],
  );
});

t.test('only what is in force is given', async (t) => {
  const on = (file) => ({ related: [`file:${file}.js`] });
  const api = await build(t, {
    ...LAYER,
    ...numbered(4, (n) => [`${n}.js`, '1\n']),
    ...adr('first', on(0)),
    ...adr('middle', { status: 'Superseded', supersedes: 'first', superseded_by: 'last' }),
    ...adr('last'),
    ...adr('kept', on(1)),
    ...adr('idea', { status: 'draft', supersedes: 'kept' }),
    ...adr('hen', { ...on(2), supersedes: 'egg' }),
    ...adr('egg', { supersedes: 'hen' }),
    ...adr('dropped', { ...on(3), status: 'DEPRECATED' }),
    ...rule('r', 1, { class: 'blocking' }),
    ...rule('r', 2, { class: 'blocking' }),
    ...rule('r', 3, { class: 'blocking', status: 'proposed' }),
  });
  const chain = await api.compile({ paths: ['0.js'], max_depth: 2 });
  t.strictSame([chain.why('adr/first'), chain.entry('adr/last').relevance], ['superseded', 0.765]);
  t.match(chain.conflicts, [{ current: uri('adr/last'), against: uri('adr/first'), kind: 'supersedes' }]);
  t.ok((await api.compile({ paths: ['1.js'] })).entry('adr/kept'), 'a draft retires nothing');
  const cycle = await api.compile({ paths: ['2.js'] });
  t.strictSame([cycle.paths('adr').length, cycle.codes[0]], [2, 'supersession_cycle']);
  t.equal((await api.compile({ paths: ['3.js'] })).why('adr/dropped'), 'stale');
  const seeded = await api.compile({ uris: [uri('adr/first')] });
  t.strictSame(
    [seeded.entry('adr/first').tier, seeded.entry('adr/last').relevance, seeded.codes],
    ['task', 1, ['stale_seed']],
  );
  const rules = await api.compile({ all_blocking_rules: true, floor: 0.9 });
  t.strictSame(
    [rules.why('rule/r@1'), rules.entry('rule/r@2').required, rules.entry('rule/r@3').required],
    ['superseded', true, false],
  );
  t.match(
    rules.deduplicated.find(({ key }) => key === 'identity'),
    { kept: uri('rule/r@2'), dropped: [uri('rule/r@1')] },
  );
});

t.test('the budget', async (t) => {
  const api = await build(t, {
    ...LAYER,
    '.ai/policy.yaml': 'version: 1\n',
    ...numbered(60, (n) => [`big/f${n}.js`, filler(400)]),
    'named.js': filler(2000),
    ...adr('weak', { related: ['file:big/f59.js'] }, filler(200)),
  });
  const flood = await api.compile({ paths: ['big'], budget_tokens: 1000, max_excluded: 5 });
  t.ok(flood.entry('adr/weak'), 'a decision keeps its share against more relevant source');
  t.strictSame([flood.excluded.length, flood.budget.tiers[2].selected + flood.budget.tiers[2].excluded], [5, 60]);
  t.strictSame(flood.codes, ['scope_too_broad', 'excluded_truncated']);
  t.ok(
    (await api.compile({ paths: ['big', 'named.js'], budget_tokens: 600 })).entry('implementation/named.js'),
    'a named file comes before the shares',
  );
  const over = await api.compile({ uris: [uri('implementation/named.js')], paths: ['big'], budget_tokens: 100 });
  t.strictSame([over.budget.over_budget, over.selected.map(({ kind }) => kind)], [true, ['implementation', 'policy']]);
  commit(api.root, { 'big/f7.js': filler(401) });
  t.match(
    (await api.compile({ paths: ['big'] })).selected[1],
    { uri: uri('implementation/big/f7.js'), relevance: 0.8 },
    'what changes often leads a broad scope',
  );
  t.match(await api.get('/devcontext/policy'), {
    tiers: [{ tier: 'task', share: 0.1 }],
    edges: { 14: { edge: 'is_a', refused: true } },
  });
});
