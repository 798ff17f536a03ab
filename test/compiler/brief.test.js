import t from 'tap';
import { build } from '../support/build.js';
import { front, jsonLines, numbered } from '../support/fixtures.js';

const lines = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');
const padding = (name) => lines(40, (n) => `def ${name}_${n}(shelf):\n    return shelf.row(${n})\n\n\n`);
const DOCSTRING = `    """The fee for a late loan.\n\n${lines(12, (n) => `    Remark ${n} of the board.\n`)}    """\n`;

const api = await build(t, {
  ...numbered(20, (n) => [`stacks/aisle${n}.py`, `def dust_aisle${n}(self, obj):\n    return self.wipe(obj, ${n})\n`]),
  'lending/fees.py': `from lending.calendar import open_days\n\n\n${padding('sort')}def late_fee(loan):\n${DOCSTRING}    return 20 * open_days(loan.due)\n\n\n${padding('file')}`,
  'lending/calendar.py': `${padding('mark')}def open_days(since):\n    return since.distance()\n`,
  'lending/cli.py': `${padding('parse')}OPTIONS = ['--skip-renewals']\n`,
  'lending/limits.py': 'MOST_LOANS = 12\n',
  'lending/AGENTS.md': 'Keep money in whole cents.\n',
  'stacks/AGENTS.md': 'Never shelve by colour.\n',
  'CLAUDE.md': 'Run the linter.\n',
  '.github/copilot-instructions.md': 'Prefer tabs.\n',
  'docs/adr/0001-flat-fee.md': front(
    'status: rejected',
    '# A flat late fee\n\nIn `lending/fees.py`, charge one crown.\n',
  ),
  'tests/test_fees.py': 'from lending.fees import late_fee\n\n\ndef test_late_fee():\n    assert late_fee(None)\n',
  'pytest.ini': '[pytest]\n',
  '.beads/issues.jsonl': jsonLines(
    { id: 'lib-a1', title: 'Reminder letters skip the branch address', status: 'open', description: 'Seen in Leeds.' },
    { id: 'lib-b2', title: 'Move late_fee into fees', status: 'closed', description: 'Done in spring.' },
    { id: 'lib-c3', title: 'Breaking ground for the annex', status: 'open', description: 'Bring spades.' },
  ),
});
const brief = (intent, more) => api.render({ intent, brief: true, ...more });

t.test('it quotes the likely definition, and points at what that calls', async (t) => {
  const { text, tokens, pointers, uris } = await brief('late_fee counts holidays', { agent: 'claude-code' });
  t.match(text, /### lending\/fees\.py:164-180 late_fee\n\n```py\ndef late_fee[\s\S]*open_days\(loan\.due\)\n```/);
  t.match(text, /\[lines 167-178 are left out: a comment\]/);
  t.match(
    pointers.find(({ path }) => path === 'lending/calendar.py'),
    { lines: [161, 162], definition: 'open_days' },
  );
  t.match(text, 'first:\n\n- lending/calendar.py:161-162 open_days\n');
  t.match(text, /pytest[^\n]*tests\/test_fees\.py/);
  t.match(text, 'whole cents', 'the rules over the place');
  t.notMatch(text, /colour|Prefer tabs|one crown|sort_39\(/, 'and no others');
  t.ok(tokens < 400, `${tokens} tokens`);
  for (const one of uris) t.equal((await api.ask('/object', { uri: one })).status, 200, one);
});

t.test('a file that is quoted whole is headed by its path alone', async (t) => {
  t.match((await brief('add markers to pytest.ini')).text, /^### pytest\.ini\n\n```ini\n\[pytest\]\n```$/m);
});

t.test('it quotes nothing when no place is likely', async (t) => {
  const { text, pointers } = await brief('shelf row is off');
  t.notMatch(text, 'def ');
  t.ok(pointers.length > 0 && pointers.length <= 10);
  t.ok(pointers.every(({ lines: [first, last] }) => last - first < 120));
});

t.test('it leads to what the request spells out', async (t) => {
  const flag = await brief('late_fee is charged in spite of --skip-renewals');
  t.ok(
    flag.pointers.some(({ path, lines }) => path === 'lending/cli.py' && lines[1] === 161),
    flag.text,
  );
  t.match((await brief('Raise the limit in lending/limits.py')).text, 'MOST_LOANS = 12');
  t.match((await brief(undefined, { paths: ['lending/fees.py'] })).pointers, [{ path: 'lending/fees.py' }]);
  t.ok((await brief(undefined, { paths: ['stacks'] })).pointers.length === 10);
});

t.test('it has the ticket that the task restates, and no other', async (t) => {
  t.match((await brief('Reminder letters skip the branch address', { budget_tokens: 200 })).text, 'Seen in Leeds');
  t.notMatch((await brief('Make a breaking change to open_days')).text, 'spades');
  const { text, tokens } = await brief('Rename late_fee to overdue_fee');
  t.notMatch(text, 'spring');
  t.match(text, 'tests/test_fees.py:');
  t.ok(tokens < 300, `${tokens} tokens`);
});

t.test('it keeps to any budget, and gives nothing twice', async (t) => {
  for (const budget of [30, 60, 120, 240]) {
    const { tokens, text, pointers = [] } = await brief('late_fee counts holidays', { budget_tokens: budget });
    t.ok(tokens <= budget && pointers.every(({ path, lines }) => text.includes(`${path}:${lines.join('-')}`)));
  }
  const { given } = await brief('late_fee counts holidays');
  t.match(await brief('late_fee counts holidays', { have: given }), {
    text: /given before\.\n$/,
    pointers: undefined,
  });
});

t.test('a reason names no word that is everywhere, and no directory as a definition', async (t) => {
  const intent = 'late_fee fails\n  File "/venv/site-packages/mark_3/runner.py", line 9, in call\n    self.call(obj)';
  const { selected } = await api.compile({ intent, floor: 0 });
  const reasons = selected.flatMap(({ discovered_by }) => discovered_by.map(({ reason }) => reason)).join('\n');
  t.match(reasons, 'late_fee');
  t.notMatch(reasons, /\bself\b|defines mark_3/);
});

t.test('a pointer names the other definitions in its lines', async (t) => {
  t.match((await brief('shelf row is off')).text, /^- \S+\.py:\d+-\d+ `?(\w+)_\d+`?(?:, `?\1_\d+`?){3}$/m);
});
