import t from 'tap';
import { build } from '../support/build.js';
import { refused, uri } from '../support/client.js';

const CODE = {
  'src/tides.py': 'def high_water(harbour):\n    return harbour.lunar_table.peak()\n',
  'src/berths.py': 'def assign_berth(vessel):\n    return free_quays()[0]\n',
};
const jsonLines = (...rows) => rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');
const backlog = (id, title, more = '') =>
  `---\nid: ${id}\ntitle: ${title}\nstatus: To Do\nassignee: [@skipper]\n${more}---\n\nThe lunar table gives high water an hour late.\n`;
const LATE = 'The lunar table gives high water an hour late.';

/** For each tracker: its files, the names that mean one ticket, that ticket, and what else it must bring. */
const TRACKERS = {
  'Backlog.md': [
    {
      'backlog/tasks/port-7 - Late-tides.md': backlog('PORT-7', 'Late tides', 'dependencies:\n  - task-3\n'),
      'backlog/completed/port-3 - Tables.md': backlog('PORT-3', 'Tables'),
      'backlog/archive/tasks/port-7 - Old.md': backlog('PORT-7', 'Old'),
    },
    ['PORT-7', 'port-7', 'task-7', '7'],
    { identity: 'PORT-7', title: 'Late tides', status: 'To Do' },
    'issue/PORT-3',
  ],
  beads: [
    {
      '.beads/issues.jsonl': jsonLines(
        { id: 'port-a1', title: 'Tables', status: 'open' },
        '{"id": "port-torn", "tit',
        { _type: 'memory', id: 'port-m', title: 'A note' },
        {
          id: 'port-b2',
          title: 'Late tides',
          status: 'in_progress',
          description: LATE,
          dependencies: [{ issue_id: 'port-b2', depends_on_id: 'port-a1', type: 'blocks' }],
        },
      ),
    },
    ['port-b2'],
    { identity: 'port-b2', title: 'Late tides', status: 'in_progress' },
    'issue/port-a1',
  ],
  'Task Master': [
    {
      '.taskmaster/state.json': '{"currentTag": "spring"}\n',
      '.taskmaster/tasks/tasks.json': JSON.stringify(
        {
          master: { tasks: [{ id: 4, title: 'Another', subtasks: [{ id: 2, title: 'Another part' }] }] },
          spring: {
            tasks: [
              {
                id: '4',
                title: 'Tides',
                subtasks: [
                  { id: 1, title: 'Tables' },
                  { id: 2, title: 'Late tides', status: 'pending', details: LATE, dependencies: [1] },
                ],
              },
            ],
          },
        },
        null,
        2,
      ),
    },
    ['spring/4.2', '4.2'],
    { identity: 'spring/4.2', title: 'Late tides', status: 'pending' },
    'issue/spring/4.1',
  ],
  'spec-kit': [
    {
      '.specify/templates/spec.md': '# Template\n',
      'specs/004-tides/spec.md': `# Feature Specification: Late tides\n\n**Status**: Draft\n\n${LATE}\n`,
      'specs/004-tides/plan.md': '# Plan\n\nShift by the zone.\n',
    },
    ['004-tides', '004', '4'],
    { identity: '004-tides', title: 'Late tides', status: 'Draft' },
    'document/specs/004-tides/plan.md',
  ],
  OpenSpec: [
    {
      'openspec/changes/fix-tides/proposal.md': `# Change: Late tides\n\n## Why\n\n${LATE}\n`,
      'openspec/changes/fix-tides/tasks.md': '- [x] Reproduce\n- [ ] Shift by the zone\n',
      'openspec/changes/archive/2025-01-02-fix-tides/proposal.md': '# Change: Old\n',
    },
    ['fix-tides'],
    { identity: 'fix-tides', title: 'Late tides', status: 'in-progress' },
    'document/openspec/changes/fix-tides/tasks.md',
  ],
  Kiro: [
    {
      '.kiro/specs/late-tides/bugfix.md': `# Requirements Document: Late tides\n\n${LATE}\n`,
      '.kiro/specs/late-tides/tasks.md': '- [x] Shift by the zone\n- [ ]* Draw a chart\n',
    },
    ['late-tides'],
    { identity: 'late-tides', title: 'Late tides', status: 'done' },
    'document/.kiro/specs/late-tides/tasks.md',
  ],
};

const SAVED = { plainly: (text) => text, 'on Windows': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}` };

for (const [tracker, [files, names, ticket, brought]] of Object.entries(TRACKERS))
  for (const [how, save] of Object.entries(SAVED))
    t.test(`${tracker}, saved ${how}`, async (t) => {
      const saved = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)]));
      const api = await build(t, { ...CODE, ...saved });
      for (const issue of names) {
        const context = await api.compile({ issue });
        t.equal(context.seeds[0].uri, uri(`issue/${ticket.identity}`), issue);
        t.hasStrict(context.entry(`issue/${ticket.identity}`), { title: ticket.title, status: ticket.status });
        t.ok(context.entry(brought), brought);
        t.strictSame(context.paths('implementation'), ['src/tides.py'], 'its words find the code');
      }
    });

t.test('a ticket in a collection is served alone, and a broken line costs only itself', async (t) => {
  const api = await build(t, { ...CODE, ...TRACKERS.beads[0] });
  const { content } = await api.object('issue/port-b2');
  t.match(content, LATE);
  t.notMatch(content, 'Tables');
  t.match((await api.get('/repository')).diagnostics, [{ code: 'malformed_ticket', message: /line 2\b/i }]);
  refused(t, await api.send('/devcontext', { issue: 'port-m' }), 404, /bd export/);
  refused(t, await api.send('/devcontext', { issue: 'port-b3' }), 404, /port-b2/);
});

t.test('a task that is not JSON costs no other task', async (t) => {
  const tasks = '{"tasks": [\n{"id": 1, "title": "One"},\n{"id": 2 "title": "Two"},\n{"id": 3, "title": "Three"},]}';
  const api = await build(t, { '.taskmaster/tasks/tasks.json': tasks });
  const { objects } = await api.get('/objects', { kind: 'issue' });
  t.strictSame(
    objects.map(({ title }) => title),
    ['One', 'Three'],
  );
  t.match((await api.get('/repository')).diagnostics, [{ code: 'malformed_ticket', message: /line 3/ }]);
});

t.test('an intent names a ticket by its id or with a cue, and never by a bare number', async (t) => {
  const api = await build(t, { ...CODE, ...TRACKERS['Backlog.md'][0] });
  for (const intent of ['Implement PORT-7', 'do task 7']) {
    const context = await api.compile({ intent });
    t.match(context.entry('issue/PORT-7'), { tier: 'task', required: false }, intent);
    t.strictSame(context.paths('implementation'), ['src/tides.py']);
  }
  t.notOk((await api.compile({ intent: 'assign_berth fails after 7 retries' })).entry('issue/PORT-7'));
});

t.test('a ticket brings what it waits for, and not what waits for it', async (t) => {
  const task = (id, after) => [
    `backlog/tasks/port-${id} - A.md`,
    backlog(`PORT-${id}`, 'A', after && `dependencies: [PORT-${after}]\n`),
  ];
  const api = await build(t, Object.fromEntries([task(1), task(2, 1), task(3, 2), task(4, 1)]));
  const { selected } = await api.compile({ issue: 'PORT-2' });
  t.strictSame(
    selected.map(({ uri }) => uri.split('/').at(-1)),
    ['PORT-2', 'PORT-1'],
  );
});

t.test('a finished ticket counts for less than an open one', async (t) => {
  const api = await build(t, {
    'backlog/tasks/port-1 - A.md': backlog('PORT-1', 'A'),
    'backlog/tasks/port-2 - B.md': backlog('PORT-2', 'B').replace('To Do', 'Done'),
    'backlog/tasks/port-3 - C.md': backlog('PORT-3', 'C', 'dependencies: [PORT-1, PORT-2]\n'),
  });
  const context = await api.compile({ issue: 'PORT-3' });
  t.ok(context.entry('issue/PORT-2').relevance < context.entry('issue/PORT-1').relevance);
});

t.test('with no tickets, an unknown one is told to use an intent', async (t) => {
  refused(t, await (await build(t, CODE)).send('/devcontext', { issue: 'PORT-7' }), 404, /`intent`/);
});
