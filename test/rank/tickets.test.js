import t from 'tap';
import { rank } from '../../dist/analysis/rank/rank.js';
import { findBestLine } from '../../dist/analysis/rank/snippet.js';
import { FileFacts } from '../../dist/snapshot/facts/file-facts.js';
import { classifyRole } from '../../dist/snapshot/index/roles.js';
import { SearchIndex } from '../../dist/snapshot/index/search-index.js';
import { build } from '../support/build.js';
import { definitionsIn } from '../support/facts.js';
import { numbered } from '../support/fixtures.js';

const FILES = {
  ...numbered(120, (at) => [`src/rooms/room${at}.js`, `export const room${at} = (guest) => guest.greet(${at});\n`]),
  'package.json': '{"name": "innkeeper", "dependencies": {"datekit": "^2.0.0", "mailer": "^1.0.0"}}\n',
  'api/requirements.txt': 'ormkit==1.4\n',
  '.github/ISSUE_TEMPLATE/bug.yml': 'body:\n  - attributes:\n      label: Which kernel and platform architecture\n',
  'src/platform.js': 'export const platform = () => [kernel, architecture];\n',
  'src/guest.js': 'export class Guest {\n  greet(name) {\n    return hello(name);\n  }\n}\n',
  'src/signup.js':
    "import datekit from 'datekit';\nexport function register(answer) {\n  if (answer === 'yes') continue;\n}\n",
  'src/upgrade.js': 'export const upgrade = (room) => room.upgrade();\n',
  'src/connect.c': 'int dial(void) { return 0; }\n',
  'src/auth.js': 'export const check = 1;\n',
  'src/router.js': 'export const route = 1;\n',
  'test/signup.test.js': "import '../src/signup.js';\n",
  'test/guest.test.js': 'const x = 1;\n',
  'app/(desk)/stay/[id]/+page.svelte': '<p />\n',
  'app/(desk)/stay/+page.svelte': '<p />\n',
  'app/[...rest]/+page.svelte': '<p />\n',
  'inn/folio/views.py': 'x = 1\n',
  'inn/keys/views.py': 'x = 2\n',
  'Inn/Folio/Clerk.cs': 'class Clerk {}\n',
  'Inn/Keys/Clerk.cs': 'class Clerk {}\n',
  'jvm/org/inn/folio/Porter.java': 'package org.inn.folio;\nclass Porter {}\n',
  'jvm/org/inn/keys/Porter.java': 'package org.inn.keys;\nclass Porter {}\n',
  'jvm/org/inn/keys/Thread.java': 'package org.inn.keys;\nclass Thread {}\n',
  'cmd/night/audit.go': 'package night\n',
  'cmd/night/server.go': 'package night\n',
  'lib/inn/bell.rb': 'x = 1\n',
  'lib/base.rb': 'x = 2\n',
};
const { service } = await build(t, FILES);
const { corpus } = (await service.workspace.served.refresh().done).snapshot;
const ask = (intent, within = corpus) => rank(intent, within, () => true);
const shown = ({ document, confidence }) => `${document.path} ${confidence}`;
const pathsOf = (hits) => hits.map(({ document }) => document.path);

/** A ticket, the file that must come first, and the lines that it gives there. */
const FIRST = [
  ['Blank after saving (see app/(desk)/stay/[id]/+page.svelte).', 'app/(desk)/stay/[id]/+page.svelte'],
  ['Blank\n`app/[...rest]/+page.svelte:1`', 'app/[...rest]/+page.svelte', [1]],
  [
    'Blank\n[here](https://example.com/o/r/blob/main/app/(desk)/stay/%5Bid%5D/%2Bpage.svelte#L2-L4)',
    'app/(desk)/stay/[id]/+page.svelte',
    [2, 3, 4],
  ],
  ['Wrong\nhttps://example.com/o/r/-/blob/fix/one/inn/keys/views.py?ref=heads#L7-8', 'inn/keys/views.py', [7, 8]],
  ['inn/keys/views.py:3:9 is wrong', 'inn/keys/views.py', [3]],
  ['Wrong in inn\\keys\\views.py, line 5', 'inn/keys/views.py', [5]],
  ['Crash\r\n   at Inn.Clerk.Pay() in C:\\My Work\\Inn\\Keys\\Clerk.cs:line 9\r\n', 'Inn/Keys/Clerk.cs', [9]],
  [
    'Crash\n\tat java.base/java.lang.Thread.run(Thread.java:8)\n\tat org.inn.keys.Porter.<init>(Porter.java:2)',
    'jvm/org/inn/keys/Porter.java',
    [2],
  ],
  [
    'panic\n\t/usr/local/go/src/net/http/server.go:20 +0x1d\n\t/build/cmd/night/audit.go:4 +0x2f',
    'cmd/night/audit.go',
    [4],
  ],
  ["Crash\n/usr/gems/ormkit-1.4/lib/base.rb:3:in 'save'\n/srv/lib/inn/bell.rb:1:in 'ring'", 'lib/inn/bell.rb', [1]],
  ['Crash\n  at next (/srv/node_modules/web/src/router.js:5:1)\n  at file:///srv/src/auth.js:1:2', 'src/auth.js', [1]],
  ['Crash\n  at next (/app/node_modules/innkeeper/src/router.js:5:1)', 'src/router.js', [5]],
  [
    'Crash\n  File "/v/site-packages/inn/folio/views.py", line 1, in a\n  File "/v/site-packages/web/keys/views.py", line 9, in b\n    platform(kernel)',
    'inn/folio/views.py',
    [1],
  ],
  [
    'Cannot register\n\n### Which kernel and platform architecture\n\n<!-- platform kernel -->\n- [x] I know my platform\nplatform: 6.1.0',
    'src/signup.js',
  ],
  [
    'Crash\nTraceback (most recent call last)\n~/inn/keys/views.py in a(x)\n~/inn/folio/views.py in b(x)',
    'inn/folio/views.py',
  ],
  ['Add Klingon support to guest.greet', 'src/guest.js'],
  ['Upgrade datekit to v3', 'package.json'],
  ['chore(deps): update datekit', 'package.json'],
  ['Bump ormkit from 1.4 to 2.0', 'api/requirements.txt'],
  ['Upgrade the room of a guest who stays long', 'src/upgrade.js'],
  ['It never connects', 'src/connect.c'],
  ['Authentication is slow', 'src/auth.js'],
];

t.test('what a ticket spells out comes first, above the default floor', async (t) => {
  for (const [intent, path, lines] of FIRST) {
    const ranking = ask(intent);
    const [{ document, confidence }] = ranking.hits;
    t.same(
      [document.path, ranking.lines.get(document), 0.6 * confidence >= 0.25],
      [path, lines, true],
      intent.slice(0, 70),
    );
  }
});

t.test('another package and a template lift nothing', async (t) => {
  t.same(
    [...ask(FIRST[10][0]).lines.keys()].map(({ path }) => path),
    ['src/auth.js'],
  );
  t.notOk(ask(FIRST[10][0]).terms.some(({ word }) => word === 'router'));
  t.notOk(pathsOf(ask(FIRST[13][0]).hits).includes('src/platform.js'));
});

t.test('a poor match is a guess, and still offered', async (t) => {
  const [{ confidence }] = ask('Teleport every llama to the hello dimension with quantum tunnels').hits;
  t.ok(confidence < 0.6 && 0.6 * confidence >= 0.25, `${confidence}`);
  t.same(ask('if the llama').hits, [], 'a word such as "if" is no match');
});

t.test('names are the identifiers that are written as code and defined', async (t) => {
  t.same(ask('Guest::greet and madeUp() fail to register\nalso `upgrade`').names, [
    { name: 'Guest', inTitle: true },
    { name: 'greet', qualifier: 'Guest', inTitle: true },
    { name: 'upgrade', inTitle: false },
  ]);
});

t.test('the tests of the best code are found, also where they share no word with the task', async (t) => {
  const ranking = ask('register() throws');
  t.same(pathsOf(ranking.tests(4)), ['test/signup.test.js']);
  t.match(ranking.reason(ranking.tests(1)[0]), /named like/);
});

t.test('small talk is no task', async (t) => {
  for (const prompt of ['fix signup', 'arregla signup', 'Guest.greet', 'Bump datekit to 3', 'the route is ignored'])
    t.ok(ask(prompt).isTask, prompt);
  for (const prompt of [
    'yes, continue',
    'run the tests',
    'danke',
    '/review signup',
    "don't touch signup",
    'thanks, Guest.greet looks good now',
  ])
    t.notOk(ask(prompt).isTask, prompt);
});

t.test('what is generated or built is told from its source', async (t) => {
  const ROLES = [
    ['a/Form.Designer.cs', '', 'generated'],
    ['a/form.cs', '// <auto-generated>\n', 'generated'],
    ['a/api_pb2.py', '', 'generated'],
    ['a/api.go', '// Code generated by stringer. DO NOT EDIT.\n', 'generated'],
    ['dist/a.js', '', 'generated'],
    ['lib/a.js', `${'x();\n'.repeat(400)}//# sourceMappingURL=a.js.map\n`, 'generated'],
    ['build/release.js', '// Keys are generated at start.\n', 'code'],
    ['src/com/example/App.java', '', 'code'],
    ['Cargo.toml', '', 'manifest'],
  ];
  for (const [path, text, role] of ROLES) t.equal(classifyRole('code', path, text), role, path);
});

t.test('the best line is the one that defines the word', async (t) => {
  const text = 'greet(1);\nfunction greetAll() {}\nfunction greet() {}\n';
  t.equal(findBestLine(text, ask('greet').terms, definitionsIn('a.js', text)), 3);
});

t.test('a definition of up to 60 lines is not cut', async (t) => {
  const body = `${'  step();\n'.repeat(28)}  const inner = () => 1;\n${'  step();\n'.repeat(28)}`;
  const text = `function a() {\n  step();\n}\nfunction b() {\n${body}}\n`;
  const chunks = FileFacts.ofText('a.js', text).chunks;
  t.same(
    chunks.map(({ first, last }) => [first, last]),
    [
      [1, 3],
      [4, 62],
    ],
  );
});

t.test('a ranking does not depend on how the documents are spread over the parts', async (t) => {
  // Each part twice: once with its odd documents removed, and once with its even ones.
  const halves = [1, 0].flatMap((parity) =>
    corpus.index.parts.map((part) => {
      const removed = part.removed.map((isGone, place) => isGone || place % 2 === parity);
      const removedPlaces = [...removed.keys()].filter((place) => removed[place]);
      return { ...part, removed, removedPlaces, totalLength: parity * part.totalLength };
    }),
  );
  const spread = { ...corpus, index: new SearchIndex(halves.reverse()) };
  for (const intent of ['Greeting a guest in a room', ...FIRST.map(([ticket]) => ticket)]) {
    const [whole, split] = [corpus, spread].map((within) => ask(intent, within));
    t.same([split.hits, split.tests(5)].flat().map(shown), [whole.hits, whole.tests(5)].flat().map(shown));
  }
});

t.test('a flag that the code holds makes a task when it is spoken about, and none when it is passed', async (t) => {
  const api = await build(t, {
    ...numbered(40, (at) => [`src/m${at}.js`, `export const m${at} = () => log(quiet, force, trace, watch);\n`]),
    'src/main.js': "add('--quiet', quiet);\nadd('--force', force);\nadd('--trace-all', trace, watch);\n",
  });
  const CASES = {
    'The --quiet flag does nothing': true,
    '--quiet is ignored': true,
    "`--force` doesn't overwrite": true,
    'Use stderr instead of stdout for --quiet': true,
    'it crashes with --trace-all': true,
    '--trace does nothing': false,
    '--watch does nothing': false,
    'push it with --force': false,
    'git push --force is rejected': false,
    'run it with the --quiet flag': false,
    'npm test -- --quiet': false,
    '--force is fine': false,
  };
  for (const [intent, isTask] of Object.entries(CASES)) t.equal((await api.render({ intent })).is_task, isTask, intent);
});
