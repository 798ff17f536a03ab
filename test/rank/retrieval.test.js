import t from 'tap';
import { build } from '../support/build.js';
import { refused } from '../support/client.js';
import { numbered } from '../support/fixtures.js';
import { git, tempDirectory, write } from '../support/git.js';
import { library } from '../support/library.js';

const matchOf = (entry) => entry.discovered_by.find(({ selector }) => selector === 'intent_match');
const hitsOf = ({ selected }) =>
  selected
    .filter(matchOf)
    .map((entry) => ({ path: entry.provenance.path, ...matchOf(entry) }))
    .sort((a, b) => b.confidence - a.confidence);

/** An intent, the files that must lead in this order, and what the reason for the first must say. */
const GOLDEN = [
  ['The overdue fine is one day too high', ['lending/fines.py'], /"overdue"/],
  [
    'A member can renew a reserved book, which should be refused',
    ['lending/loans.py', 'tests/test_loans.py'],
    /"reserved"/,
  ],
  ['Suggestions are not debounced in the search box', ['web/searchBox.ts'], /"suggestions"/i],
  ['`ParseISBN` accepts twelve digits', ['scanner/barcode.go', 'examples/barcode.go'], /defines ParseISBN/],
  ['clamp is wrong in web/utils.ts', ['web/utils.ts', 'lending/utils.py'], /named as web\/utils\.ts/],
  ['lending.utils.clamp is wrong', ['lending/utils.py'], /named as lending\.utils/],
  ['fix(scanner): empty buffer', ['scanner/serial.go', 'scanner/barcode.go'], /"buffer"/],
  [
    'It crashes\n\nTraceback (most recent call last):\n  File "/srv/app/lending/loans.py", line 5, in renew\n  File "/srv/app/lending/calendar.py", line 3, in next_open_day\nTypeError',
    ['lending/calendar.py', 'lending/loans.py'],
    /stack trace, at line 3/,
  ],
  ['Boxing Day is missing from the holidays', ['lending/calendar.py'], /commits with like messages \([0-9a-f]{8}/],
  ['Hangs when unplugged', ['scanner/serial.go'], /commits with like messages/],
  ['The cover image is blurred', ['web/shelf.ts', 'web/schema.ts'], /"cover/],
  ['The nightly backup fails', ['bin/backup', 'bin/backup.conf'], /"backup"/],
  ['Add tests for renewing a reserved book', ['tests/test_loans.py'], /"reserved"/],
  ['docs: say how often a member may renew a loan', ['docs/renewals.md'], /"renew"/],
  ['延滞料金がおかしい', ['web/greeting.ts'], /延滞|滞料|料金/],
  ['ПРИВЕТСТВИЕ сломано', ['web/greeting.ts'], /приветствие/i],
];

const root = library();
const api = await build(t, root);

t.test('the golden ranking', async (t) => {
  for (const [intent, leaders, reason] of GOLDEN) {
    const hits = hitsOf(await api.compile({ intent, floor: 0 }));
    const title = intent.split('\n')[0];
    t.same(
      hits.slice(0, leaders.length).map(({ path }) => path),
      leaders,
      title,
    );
    t.match(hits[0].reason, reason, `${title}: the reason`);
  }
});

t.test('a stack frame that fits two files names neither in the reason of the other', async (t) => {
  const twins = await build(t, { 'a/views.py': 'x = 1\n', 'b/views.py': 'x = 2\n' });
  const hits = hitsOf(await twins.compile({ intent: 'File "/srv/views.py", line 1', floor: 0 }));
  t.equal(hits.length, 2);
  for (const { reason } of hits) t.match(reason, /^It is in the stack trace, at line 1;/);
});

t.test('confidence means something by itself', async (t) => {
  const best = async (intent) => hitsOf(await api.compile({ intent, floor: 0 }))[0]?.confidence;
  const clear = await best('The overdue fine is one day too high');
  t.ok(clear >= 0.6 && clear < 1, `a clear match has ${clear}`);
  const poor = await best('Migrate the kubernetes ingress certificates to a new return channel');
  t.ok(poor < 0.5, `the best of a poor lot has ${poor}`);
  t.equal(await best('zebra quasar'), undefined, 'words that match nothing reach nothing');
});

t.test('a few words bring the instructions and decisions over the code', async (t) => {
  const context = await api.compile({ intent: 'The overdue fine is one day too high' });
  t.same(context.paths('context', 'adr'), ['AGENTS.md', 'docs/adr/0001-cents.md', 'lending/AGENTS.md']);
  t.ok(context.entry('adr/docs/adr/0001-cents.md').confidence < 1, 'what follows from a guess is a guess');
});

t.test('a shallow clone ranks by the words alone', async (t) => {
  const shallow = tempDirectory();
  git(shallow, 'clone', '-q', '--depth', '1', `file://${root}`, '.');
  const clone = await build(t, shallow);
  t.equal(hitsOf(await clone.compile({ intent: 'The overdue fine is too high' }))[0].path, 'lending/fines.py');
  t.same(hitsOf(await clone.compile({ intent: 'Hangs when unplugged', floor: 0 })), []);
});

t.test('search', async (t) => {
  const { hits } = await api.get('/search', { query: 'overdue_fine' });
  t.match(hits[0], { uri: 'majordomus://implementation/lending/fines.py', snippet: /def overdue_fine/ });
  const documents = await api.get('/search', { query: 'renew loan', kind: 'document', limit: 1 });
  t.same(
    documents.hits.map(({ uri }) => uri),
    ['majordomus://document/docs/renewals.md'],
  );
  refused(t, await api.ask('/search', { query: 'loan', limit: 201 }), 400, /limit/);
});

t.test('a large file is cut at definitions, and an excerpt does not outlive an edit', async (t) => {
  const routine = (name) => `# About ${name}\ndef ${name}(rows):\n${'    rows = shuffle(rows)\n'.repeat(17)}\n`;
  const text = Object.values(numbered(300, (at) => [at, routine(at === 200 ? 'reconcile_stock' : `step${at}`)])).join(
    '',
  );
  const large = await build(t, { 'stock.py': text });
  const request = { intent: 'reconcile_stock loses a row', budget_tokens: 1000 };
  t.equal((await large.compile(request)).why('implementation/stock.py'), 'budget', 'whole files by default');

  const { entry, standing } = await large.explain('implementation/stock.py', { ...request, source_ranges: true });
  t.equal(standing, 'selected');
  const [first, last] = entry.facts.lines.split('-').map(Number);
  t.ok(first <= 4001 && last >= 4020, `${entry.facts.lines} holds the definition`);
  t.same([first % 20, last % 20], [1, 0], 'each definition is whole, with its comment');
  const query = { uri: entry.uri, blob: entry.facts.blob };
  const { content } = await large.get('/object', query);
  t.equal(
    content,
    text
      .split(/(?<=\n)/)
      .slice(first - 1, last)
      .join(''),
  );
  t.equal(entry.cost_bytes, content.length);

  write(large.root, { 'stock.py': `import os\n${text}` });
  refused(t, await large.ask('/object', query), 404, /changed/);
});

t.test('a name in small letters counts when the task marks or renames it', async (t) => {
  const users = Array.from({ length: 12 }, (_, n) => [`job${n}.py`, 'from disk import makeroom\nmakeroom()\n']);
  const api = await build(t, { 'disk.py': 'def makeroom():\n    pass\n', ...Object.fromEntries(users) });
  for (const intent of ['look into makeroom()', 'look into `makeroom`'])
    t.ok((await api.render({ intent })).is_task, intent);
  t.match((await api.render({ intent: 'Rename makeroom to make_room', brief: true })).text, /Uses of .?makeroom/);
  t.notMatch((await api.render({ intent: 'makeroom is slow (#98765)', brief: true })).text, '98765');
});
