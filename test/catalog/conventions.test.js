import t from 'tap';
import { build } from '../support/build.js';
import { uri } from '../support/client.js';
import { filler, front, numbered, SAVED_AS } from '../support/fixtures.js';
import { link, write } from '../support/git.js';

const PATHS = ['top.ts', 'src/a.ts', 'src/a.css', 'pkg/src/b.ts'];
const CODE = Object.fromEntries(PATHS.map((path) => [path, '1\n']));
const ALWAYS = ['', ...PATHS];
const ANY_TS = ['top.ts', 'src/a.ts', 'pkg/src/b.ts'];

/** A file, its header, and the requests that it applies to; `''` is the request that names nothing. */
const GUIDANCE = [
  ['.claude/rules/plain.md', undefined, ALWAYS],
  ['.claude/rules/deep/list.md', 'paths:\n  - "src/**/*.ts" # typed\n  - pkg/**', ['src/a.ts', 'pkg/src/b.ts']],
  ['.claude/rules/bare.md', 'paths: *.ts', ANY_TS],
  ['.cursor/rules/on.mdc', 'alwaysApply: True\nglobs: none', ALWAYS],
  [
    '.cursor/rules/loose.mdc',
    'description: Style: CSS "first\nglobs: **/*.css, pkg/**/*.{ts,tsx}',
    ['src/a.css', 'pkg/src/b.ts'],
  ],
  ['.cursor/rules/flow.mdc', 'globs: [\n  "*.ts",\n  "!pkg/**"\n]', ['top.ts', 'src/a.ts']],
  ['.cursor/rules/manual.mdc', 'globs:\nalwaysApply: false', []],
  ['.cursor/rules/wrong-extension.md', 'alwaysApply: true', []],
  ['pkg/.cursor/rules/own.mdc', 'globs: src/*.ts', ['pkg/src/b.ts']],
  ['pkg/.claude/rules/own.md', undefined, ['pkg/src/b.ts']],
  ['.github/instructions/all.instructions.md', 'applyTo: "**"', ALWAYS],
  ['.github/instructions/ts.instructions.md', "applyTo: '*.ts,*.tsx'", ANY_TS],
  ['.github/instructions/none.instructions.md', undefined, []],
  ['.windsurf/rules/on.md', 'trigger: always_on', ALWAYS],
  ['.windsurf/rules/glob.md', 'trigger: glob\nglobs: *.ts', ANY_TS],
  ['.windsurf/rules/manual.md', 'trigger: manual\nglobs: *.ts', []],
  ['.clinerules/plain.txt', undefined, ALWAYS],
  ['.clinerules/src.md', 'paths: [src/**]', ['src/a.ts', 'src/a.css']],
  ['.clinerules/bare.md', 'paths: *.ts', ['top.ts']],
  ['.clinerules/off.md', 'paths: []', []],
  ['.clinerules/workflows/ship.md', undefined, []],
  ['.github/instructions/review.instructions.md', 'applyTo: "**"\nexcludeAgent: coding-agent', []],
  ['.continue/rules/css.md', 'globs: "**/*.css"', ['src/a.css']],
  ['.trae/rules/manual.md', 'alwaysApply: false', []],
  ['.augment/rules/asked.md', 'type: agent_requested', []],
  ['.devin/rules/glob.md', 'trigger: glob\nglobs: *.ts', ANY_TS],
  ...['roo', 'kilocode', 'amazonq', 'augment', 'agent', 'agents', 'continue', 'trae'].map((vendor) => [
    `.${vendor}/rules/plain.md`,
    undefined,
    ALWAYS,
  ]),
  ['.kiro/steering/plain.md', undefined, ALWAYS],
  ['.kiro/steering/match.md', 'inclusion: fileMatch\nfileMatchPattern: "*.css"', ['src/a.css']],
  ['.kiro/steering/auto.md', 'inclusion: auto', []],
  ...[
    'AGENTS.md',
    '.claude/CLAUDE.md',
    'GEMINI.md',
    '.cursorrules',
    '.windsurfrules',
    '.claude/AGENTS.md',
    'WARP.md',
    'QWEN.md',
    '.junie/guidelines.md',
    '.roorules',
    '.github/copilot-instructions.md',
    '.specify/memory/constitution.md',
  ].map((path) => [path, undefined, ALWAYS]),
  ['pkg/.claude/CLAUDE.md', undefined, ['pkg/src/b.ts']],
  ['pkg/.cursorrules', undefined, []],
  ['src/AGENTS.md', undefined, []],
  ['src/AGENTS.override.md', undefined, ['src/a.ts', 'src/a.css']],
  ['CLAUDE.local.md', undefined, []],
];
const guidanceFiles = (save) =>
  Object.fromEntries(
    GUIDANCE.map(([path, header]) => [path, save(header ? front(header, `In ${path}\n`) : `In ${path}\n`)]),
  );

t.test("each file applies by its own vendor's meaning, however it was saved", async (t) => {
  const api = await build(t, CODE);
  for (const [how, save] of Object.entries({ clean: (text) => text, ...SAVED_AS })) {
    write(api.root, guidanceFiles(save));
    for (const path of ALWAYS) {
      const wanted = GUIDANCE.filter(([, , applies]) => applies.includes(path))
        .map(([file]) => file)
        .sort();
      t.strictSame(
        (await api.compile({ paths: path ? [path] : [] })).paths('context', 'rule'),
        wanted,
        `${how}: ${path}`,
      );
    }
  }
  const context = await api.compile({ paths: ['pkg'] });
  t.ok(
    context.entry('context/pkg/.claude/CLAUDE.md').relevance > context.entry('context/AGENTS.md').relevance,
    'the nearer outranks the general',
  );
  t.match(context.entry('rule/.cursor/rules/loose.mdc').discovered_by[0].reason, 'pkg/**/*.{ts,tsx}');
  for (const [name, detail] of [
    ['rule/.clinerules/bare.md', /applies to \*\.ts\..*that one directory.*paths are pkg/],
    ['rule/.cursor/rules/manual.mdc', /only the words of an intent/],
    ['context/src/AGENTS.md', /AGENTS\.override\.md replaces/],
  ]) {
    t.match(await api.explain(name, { paths: ['pkg'] }), { standing: 'not_reached', detail });
  }
});

t.test('one text under several names is paid for once', async (t) => {
  const shared = `Shared words.\n${filler(300)}`;
  const api = await build(t, {
    'docs/guide.md': 'Guide. Mail me@example.com, tag @param, use `@quoted.md`, read @style.md.\n',
    'docs/style.md': '# Style\n',
    'docs/quoted.md': '# Quoted\n',
    'AGENTS.md': link('docs/guide.md'),
    'CLAUDE.md': '@AGENTS.md\n',
    'GEMINI.md': 'AGENTS.md',
    'a/CLAUDE.md': 'Local.\r\n',
    'b/AGENTS.md': 'Local.\n',
    '.claude/rules/twin.md': front('paths: a/**', shared),
    '.cursor/rules/twin.mdc': front('globs: a/**', shared),
    '.cursor/rules/linked.mdc': link('../../shared/linked.md'),
    'shared/linked.md': front('globs: b/**', 'Linked.\n'),
  });
  const context = await api.compile({ paths: ['a'] });
  t.strictSame(context.paths('context', 'rule', 'document'), [
    '.claude/rules/twin.md',
    'b/AGENTS.md',
    'docs/guide.md',
    'docs/style.md',
  ]);
  t.equal(context.entry('document/docs/style.md').tier, 'governance');
  t.strictSame(
    context.deduplicated.filter(({ key }) => key !== 'uri').map(({ key, dropped }) => [key, dropped]),
    [
      ['content', [uri('context/a/CLAUDE.md')]],
      ['path', ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'].map((name) => uri(`context/${name}`))],
      ['content', [uri('rule/.cursor/rules/twin.mdc')]],
    ],
  );
  t.equal((await api.explain('context/AGENTS.md')).standing, 'deduplicated');
  t.strictSame((await api.compile({ paths: ['b/x.js'] })).paths('rule'), ['shared/linked.md']);
  write(api.root, { 'AGENTS.md': 'Own.\n' });
  const [first] = (await api.compile({})).entry('context/AGENTS.md').discovered_by;
  t.equal(first.reason, 'It governs the whole repository.', 'its own name gives the first reason');
  t.equal((await api.object('document/docs/guide.md')).kind, 'document', 'without its symlink it is a document again');
});

t.test('what an agent loads by itself is left out', async (t) => {
  const files = [
    'AGENTS.md',
    'GEMINI.md',
    '.cursorrules',
    '.github/copilot-instructions.md',
    '.claude/rules/a.md',
    'imported.md',
    'src/CLAUDE.md',
  ];
  const api = await build(t, {
    ...Object.fromEntries(files.map((path) => [path, `In ${path}\n`])),
    'CLAUDE.md': 'See @imported.md\n',
    '.cursor/rules/a.mdc': front('alwaysApply: true', 'On.\n'),
  });
  const free = async (agent) =>
    (await api.compile({ agent, paths: ['src'] })).deduplicated
      .find(({ key }) => key === 'agent')
      ?.dropped.map((name) => name.split('/').slice(3).join('/'));
  t.strictSame(await free('claude-code'), ['CLAUDE.md', 'imported.md', '.claude/rules/a.md']);
  t.strictSame(await free('codex'), ['AGENTS.md']);
  t.strictSame(await free('cursor'), ['.cursorrules', 'AGENTS.md', 'CLAUDE.md', '.cursor/rules/a.mdc']);
  t.strictSame(await free('copilot'), ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md']);
  t.strictSame(await free('gemini'), ['GEMINI.md']);
  write(api.root, { '.gemini/settings.json': '// ours\n{"context": {"fileName": "CLAUDE.md"}}' });
  t.strictSame(await free('gemini'), ['CLAUDE.md', 'imported.md']);
  write(api.root, { 'CLAUDE.md': null, 'CLAUDE.local.md': 'Mine.\n' });
  t.strictSame(await free('claude-code'), ['.claude/rules/a.md']);
  write(api.root, { 'CLAUDE.local.md': null, 'AGENTS.md': filler(33_000) });
  t.strictSame([await free('claude-code'), await free('codex')], [['AGENTS.md', '.claude/rules/a.md'], undefined]);
});

t.test('guidance that cannot be read is reported in the context that it would govern', async (t) => {
  const api = await build(t, {
    'AGENTS.md': Buffer.from('\uFEFFRules\n', 'utf16le'),
    'a/AGENTS.md': Buffer.from('caf\xe9\n', 'latin1'),
    'a/CLAUDE.md': link('/etc/hostname'),
    'b/AGENTS.md': filler((1 << 20) + 1),
    '.claude/rules': link('../shared/rules'),
    '.windsurf/rules': link('../.cursor/rules'),
    '.cursor/rules/open.mdc': '---\nglobs: *.ts\n',
    '.cursor/rules/wild.mdc': front(`globs: ${'{a,b}'.repeat(20)}`, 'x\n'),
  });
  const { diagnostics } = await api.compile({ paths: ['a'] });
  t.strictSame(
    diagnostics
      .filter(({ path }) => path)
      .map(({ path, code }) => `${path} ${code}`)
      .sort(),
    [
      '.claude/rules out_of_scope',
      '.cursor/rules/open.mdc malformed_front_matter',
      '.cursor/rules/wild.mdc unusable_glob',
      'AGENTS.md out_of_scope',

      'a/CLAUDE.md out_of_scope',
    ],
  );
  t.match((await api.explain('context/AGENTS.md')).detail, /UTF-16/);
  t.match((await api.render()).text, /Warning: AGENTS\.md: Not indexed/);
});

t.test('imports go as deep as their vendor follows them', async (t) => {
  const chain = numbered(7, (n) => [`notes/${n + 1}.md`, `Step ${n + 1}, then @${n + 2}.md and back to @1.md\n`]);
  const api = await build(t, chain);
  for (const [importer, text, depth] of [
    ['CLAUDE.md', 'Read @notes/1.md\n', 4],
    ['GEMINI.md', 'Read @notes/1.md\n', 5],
    ['.cursor/rules/a.mdc', front('alwaysApply: true', 'Read @notes/1.md\n'), 1],
  ]) {
    write(api.root, { [importer]: text });
    t.strictSame((await api.compile()).paths('document'), Object.keys(chain).slice(0, depth), importer);
    write(api.root, { [importer]: null });
  }
});

t.test('decisions in other places, formats and languages', async (t) => {
  const retired = {
    'doc/adr/0001-cache.adoc': '= 1. Cache\n\n== Status\n\nSuperseded by link:0009-new.adoc[9]\n',
    'doc/adr/0002-cache.rst': 'Cache\n=====\n\nStatus\n------\n\nDeprecated\n',
    'architecture-decisions/0003-cache.md': '# Cache\n\n## Statut\n\nRemplacée par [9](0009.md)\n',
    'wiki/ADR-004-cache.md': '# Cache\n\n* Status: ersetzt durch ADR-009\n',
    'doc/adr/0005-cache.md': '# Caché\n\n## Estado\n\nRechazada\n',
    'doc/adr/0006-cache.md': '# 缓存\n\n## 状态\n\n已废弃\n',
  };
  const inForce = {
    'doc/adr/0009-new.adoc': '= 9. New\n\n== Status\n\nAccepted\n',
    'design_decisions/2024-03-01-cache.md': '# Cache\n\n## Status\n\nAngenommen\n',
    'doc/adr/0010-cache.md':
      '# Cache\n\n## Status\n\nAccepted\n\n## Context\n\nThe old one was\nsuperseded by accident.\n',
  };
  const files = Object.entries({ ...retired, ...inForce, 'testdata/adr/0001-x.md': '# X\n' });
  const api = await build(t, {
    'src/cache.js': '1\n',
    ...Object.fromEntries(files.map(([path, text]) => [path, `${text}\nIt binds \`src/cache.js\`.\n`])),
  });
  const context = await api.compile({ paths: ['src/cache.js'] });
  t.strictSame(context.paths('adr'), Object.keys(inForce).sort());
  for (const path of Object.keys(retired)) t.match(context.why(`adr/${path}`), /stale|superseded/, path);
});

t.test('decisions in each dialect', async (t) => {
  /** The text of record 1, its status, and whether record 2 retires it. */
  const records = [
    ['# 1. Old\n\nDate: 2020-01-02\n\n## Status\n\nSuperceded by [2. New](0002-new.md)\n', 'superseded', true],
    ['# Old\n\n## Status\n\nAccepted\n\nAmended by [2. Supersedes nothing](0002-new.md)\n', 'accepted', false],
    ['# Old\n\n## Status\n\nPartly superseded by [2](0002-new.md)\n', 'partly superseded', false],
    ['Old\n===\n\nStatus\n------\n\n~~Accepted~~ SUPERSEDED by ADR-2\n', 'superseded', true],
    [
      '# Old\n\n* Status: superseded by [New](./0002-new.md#top) <!-- optional -->\n* Date: 2020-01-02\n',
      'superseded',
      true,
    ],
    ['# Old\n\n**Status**: Accepted\n**Superseded by:** ADR 0002\n', 'accepted', true],
    ['# Old\n\n| Status | ✅ Accepted |\n', 'accepted', false],
    [front('status: "superseded by ADR-0002"\ndate: 2020-01-02', '# Old\n'), 'superseded', true],
    ['# Old\n\n## Options\n\n* Status: rejected\n\n```md\n## Status\nRejected\n```\n', undefined, false],
  ];
  const api = await build(t, {
    'src/db.ts': '1\n',
    'src/pay/a.ts': '1\n',
    '.adr-dir': 'design/log\r\n',
    'design/log/2021-05-06-pay.md': '# Pay\n\nAll of `src/pay/` is synchronous.\n',
    ...Object.fromEntries(
      ['docs/adr/0000-template.md', 'docs/adr/README.md', 'test/fixtures/adr/0001-a.md', 'docs/notes/0001-a.md'].map(
        (path) => [path, '# Not one\n'],
      ),
    ),
    'docs/decisions/ADR-7-template-engine.md': '# Templates\n',
    'backlog/decisions/decision-3 - Queues.md': '# Queues\n',
    'docs/adr/0002-new.md': '# New\n',
  });
  for (const [text, status, isRetired] of records) {
    for (const save of [(clean) => clean, SAVED_AS.CRLF, SAVED_AS['CR alone'], SAVED_AS['a byte-order mark']]) {
      write(api.root, { 'docs/adr/0001-old.md': save(`${text}\n## Decision\n\nSee \`src/db.ts:12\`.\n`) });
      const context = await api.compile({ paths: ['src/db.ts'] });
      const { metadata } = await api.object('adr/docs/adr/0001-old.md');
      t.strictSame(
        [metadata.status, context.why('adr/docs/adr/0001-old.md') === 'superseded'],
        [status, isRetired],
        text,
      );
    }
  }
  write(api.root, { 'docs/adr/0002-new.md': '# New\n\n- Status: accepted\n- Supersedes: [old](0001-old.md)\n' });
  t.strictSame(
    (await api.compile({ paths: ['src/db.ts'] })).paths('adr'),
    ['docs/adr/0002-new.md'],
    "either side's statement is enough",
  );
  t.strictSame((await api.compile({ paths: ['src/pay/a.ts'] })).paths('adr'), ['design/log/2021-05-06-pay.md']);
  t.equal((await api.get('/objects', { kind: 'adr' })).count, 5);
});

t.test('ordinary files', async (t) => {
  const kinds = {
    implementation: ['src/contest.py', 'src/支付/a b#1.ts', 'Makefile', 'requirements.txt', '.env.example'],
    test: ['pkg/a_test.go', 'tests/helper.py', 'src/a.spec.ts', 'src/PayTest.java', 'test_a.py'],
    document: ['README', 'docs/a.rst', 'spec/api.md', 'notes.txt'],
    skill: ['.agents/skills/ship/SKILL.md'],
  };
  const leftOut = [
    'yarn.lock',
    'package-lock.json',
    'a.min.js',
    'a.js.map',
    'node_modules/x/AGENTS.md',
    'gen/api.ts',
    'logo.png',
  ];
  const api = await build(t, {
    ...Object.fromEntries([...Object.values(kinds).flat(), ...leftOut].map((path) => [path, 'x\n'])),
    '.agents/skills/ship/SKILL.md': front(
      'name: ship\ndescription: Use when: publishing a release',
      'Mind the zebra.\n',
    ),
    '.gitattributes': 'gen/** linguist-generated\n',
  });
  const listed = async (kind) =>
    (await api.get('/objects', { kind })).objects.map(({ path }) => path).filter((path) => path !== '.gitattributes');
  for (const [kind, paths] of Object.entries(kinds)) t.strictSame(await listed(kind), paths.toSorted(), kind);
  t.strictSame((await api.get('/repository')).diagnostics, []);
  t.strictSame(
    [
      (await api.compile({ intent: 'publishing a release' })).paths('skill'),
      (await api.compile({ intent: 'zebra' })).paths('skill'),
    ],
    [kinds.skill, []],
  );
  write(api.root, { '.gitattributes': '' });
  t.ok((await listed('implementation')).includes('gen/api.ts'), 'a change of attributes shows');
});

t.test('large files leave room for each other', async (t) => {
  const sections = Array.from(
    { length: 30 },
    (_, n) => `## Part ${n}\n\`\`\`sh\n# no heading\n\`\`\`\n${filler(400)}`,
  ).join('');
  const api = await build(t, {
    'AGENTS.md': sections,
    'pay/AGENTS.md': 'Cents.\n',
    'pay/big.ts': filler(40_000),
    ...numbered(40, (n) => [
      `.cursor/rules/r${n}.mdc`,
      front('globs: **/*', `${n === 33 ? 'pay' : `rule${n}`}\n${filler(400)}`),
    ]),
  });
  const context = await api.compile({ paths: ['pay/big.ts'], budget_tokens: 2000, source_ranges: true });
  const [root, head] = ['AGENTS.md', 'pay/big.ts'].map((path) =>
    context.selected.find(({ provenance }) => provenance.path === path),
  );
  t.ok(context.entry('context/pay/AGENTS.md'));
  t.match([root.facts.lines, head.facts.lines], [/^1-/, /^1-/]);
  const { content } = await api.get('/object', { uri: root.uri });
  t.ok(sections.startsWith(`${content}## Part`), 'whole sections from the top');
  t.equal(
    context.selected.find(({ kind }) => kind === 'rule').provenance.path,
    '.cursor/rules/r33.mdc',
    'the words of the path choose among equal rules',
  );
  t.equal(
    (await api.compile({ budget_tokens: 2000 })).why('context/AGENTS.md'),
    'budget',
    'no excerpts unless asked for',
  );
});
