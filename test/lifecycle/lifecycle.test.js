import fs from 'node:fs';
import t from 'tap';
import { build } from '../support/build.js';
import { refused } from '../support/client.js';
import { front, jsonLines, LAYER, SAVED_AS, session, state } from '../support/fixtures.js';
import { commit, git, link, repository, tempDirectory, write } from '../support/git.js';
import { run } from '../support/process.js';

const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
const byId = ({ episodes = [] }) => Object.fromEntries(episodes.map((episode) => [episode.session_id, episode]));

/** One server for all; each test starts from an empty local state. */
const api = await build(t, { ...LAYER, 'src/pay.js': 'pay();\n' });
const { root } = api;
const reset = (files = {}) => {
  write(root, { '.ai/local': null });
  write(root, state(files));
};
const episodes = () => api.get('/lifecycle/episodes');

t.test('a fresh clone has no state, and nothing is wrong', async (t) => {
  reset();
  t.strictSame(await episodes(), { present: false, store: '.ai/local/state/sessions-open', worktree: root });
  t.match(await api.get('/lifecycle/recovery'), { present: false, findings: undefined });
  t.match(await api.get('/continuity'), { present: false, branch: 'main' });
});

t.test('standing, order and the join with the ledger', async (t) => {
  reset({
    'sessions-open/a.yaml': `session_id: a\nstarted_at: 2026-03-01T10:00:00Z\nworktree: ${root}\n`,
    'sessions-open/b.yaml': 'session_id: b\nstarted_at: 2026-03-01T12:30:00+02:00\n',
    'sessions-open/c.yaml': `session_id: c\nworktree: ${tempDirectory()}\n`,
    'sessions-open/d.yaml': `session_id: d\nworktree: ${root}-gone\n`,
    'sessions-open/e.yaml.mj-tmp': 'session_id: staged\n',
    'session-current.yaml': link('sessions-open/a.yaml'),
    'ledger.jsonl': jsonLines(
      { ts: '2026-03-01T10:00:00Z', event: 'session.started', session: 'a' },
      { ts: '2026-03-01T13:05:00+02:00', event: 'task.started', session: 'a', task_id: 't-2' },
      { ts: '2026-03-01T11:00:00Z', event: 'task.gate', session: 'a', task: 't-1' },
      { ts: 'yesterday', event: 'note', session: 'a', task_id: 'none' },
      { ts: '2026-03-02T00:00:00Z', event: 'unowned' },
    ),
  });
  const answer = await episodes();
  t.strictSame(
    answer.episodes.map(({ session_id, standing, events }) => `${session_id} ${standing} ${events}`),
    ['b open 0', 'a current 4', 'c foreign 0', 'd stranded 0'],
  );
  t.match(answer, { current: 'a', findings: undefined });
  t.match(byId(answer).a, { last_event: 'task.started', last_activity: '2026-03-01T13:05:00+02:00' });
  t.strictSame(byId(answer).a.tasks, ['t-2', 't-1']);

  const first = await api.get('/lifecycle/events', { session: 'a', limit: 3 });
  const rest = await api.get('/lifecycle/events', { session: 'a', after: first.next });
  t.strictSame(
    [...first.events, ...rest.events].map(({ event }) => event),
    ['session.started', 'task.started', 'task.gate', 'note'],
  );
  t.equal(rest.next, undefined);
  refused(t, await api.ask('/lifecycle/events', { session: 'a', after: 'x' }), 400, /`after`/);
});

t.test('a record is text as written, however it was saved', async (t) => {
  const record = 'session_id: 007\nowner: "CORP\\nina \\"n\\""\n# a comment\nbranch: 1.10\nworker: #12\nprovider: @x\n';
  for (const [name, saved] of Object.entries({ clean: (text) => text, ...SAVED_AS })) {
    reset({ 'sessions-open/r.yaml': saved(record) });
    t.match(
      byId(await episodes())['007'],
      { owner: 'CORP\\nina "n"', branch: /^1\.10$/, worker: '#12', provider: '@x' },
      name,
    );
  }
});

t.test('a bad record or pointer is a finding, and costs nothing else', async (t) => {
  const cases = [
    [{ 'sessions-open/x.yaml': 'owner: nobody\n' }, /x\.yaml.*session_id/],
    [{ 'sessions-open/x.yaml': Buffer.from('\uFEFFsession_id: x\n', 'utf16le') }, /x\.yaml.*UTF-16/],
    [{ 'session-current.yaml': link('sessions-open/missing.yaml') }, /session-current\.yaml/],
    [{ 'session-current.yaml': link('../../../src/pay.js') }, /session-current\.yaml/],
    [{ 'sessions-open/x.yaml': link('../../../../src/pay.js') }, /x\.yaml.*regular file/],
  ];
  for (const [files, finding] of cases) {
    reset({ 'sessions-open/good.yaml': 'session_id: good\n', ...files });
    const answer = await episodes();
    t.strictSame(Object.keys(byId(answer)), ['good']);
    t.match(answer.findings, [finding]);
  }
  reset({ 'sessions-open/x.yaml': 'owner: nobody\n', 'session-current.yaml': link('sessions-open/x.yaml') });
  t.match((await episodes()).findings, [/session_id/, /Mend that file/], 'a sound pointer is not blamed');
  reset({ 'sessions-open/good.yaml': 'session_id: good\n', 'session-current.yaml': 'session_id: good\n' });
  t.match(
    await episodes(),
    { current: 'good', episodes: { 0: { standing: 'current' }, length: 1 } },
    'an inline pointer',
  );
});

t.test('--host-root maps the paths that the host recorded', async (t) => {
  const record = (id, worktree) => `session_id: ${id}\nrepository_id: /on/host/shop/.git\nworktree: ${worktree}\n`;
  reset({
    'sessions-open/a.yaml': record('a', '/on/host/shop'),
    'sessions-open/b.yaml': record('b', '/on/host/shop-2'),
  });
  t.match(await episodes(), { findings: [/--host-root/] });
  const mapped = await (await build(t, root, { hostRoot: '/on/host/shop' })).get('/lifecycle/episodes');
  t.match(mapped, {
    episodes: [{ standing: 'open' }, { standing: 'foreign', note: /cannot see/ }],
    findings: undefined,
  });
});

t.test('recovery names what is stranded, and its remedy works in a shell', async (t) => {
  const odd = "sessions-open/it's $HOME.yaml";
  reset({
    [odd]: 'session_id: done\n',
    'sessions-open/live.yaml': 'session_id: live\n',
    'ledger.jsonl': jsonLines(...['done', 'live'].map((id) => ({ event: 'session.started', session: id })), {
      event: 'session.closed',
      session: 'done',
    }),
  });
  write(root, { '.ai/sessions/.tmp.1': 'half' });
  t.teardown(() => write(root, { '.ai/sessions/.tmp.1': null }));
  const before = await api.get('/lifecycle/recovery');
  t.match(before.balance, { started: 2, closed: 1, open: 2, unaccounted: -1, agrees: false });
  t.match(JSON.stringify(before.orphans), /\.ai\/sessions\/\.tmp\.1/);
  t.equal(before.stranded.length, 1);
  await run('sh', ['-c', before.stranded[0].remedy], { cwd: root });
  t.strictSame(fs.readdirSync(`${root}/.ai/local/state/sessions-open`), ['live.yaml']);
  t.equal((await api.get('/lifecycle/recovery')).balance.agrees, true);
});

t.test('continuity, and the handover in a compile', async (t) => {
  const start = git(root, 'rev-parse', 'HEAD');
  const head = commit(root, { 'src/pay.js': 'pay(1);\n' });
  const note = ({ minutes = 5, branch = 'main', at = head, worktree = root }, action = 'Finish it.') =>
    front(
      `schema_version: 1\ncreated_at: ${minutesAgo(minutes)}\ntask_id: none\nworktree: ${worktree}\nbranch: ${branch}\nhead: ${at}\nworking_tree: clean`,
      `# Next Action\n\n${action}\n\n# Notes\n\nMore.\n`,
    );
  const cases = [
    [{}, { divergence: 'exact', freshness: 'fresh', next_action: /^Finish it\.$/ }, 0.95],
    [{ at: start, minutes: 1000 }, { divergence: 'advanced', freshness: 'aging' }, 0.95],
    [{ at: 'f'.repeat(40) }, { divergence: 'diverged' }, 0.475],
    [{ minutes: 5000 }, { freshness: 'stale', next_action: undefined, next_action_withheld: /stale/ }, 0.475],
    [{ minutes: -10 }, { freshness: 'invalid', next_action: undefined }, 0.475],
  ];
  const handover = 'local-handover/.ai/local/state/handovers/h.md';
  for (const [fields, wanted, relevance] of cases) {
    reset({ 'handovers/h.md': note(fields) });
    t.match((await api.get('/continuity')).handover, wanted);
    const context = await api.compile();
    t.equal(context.entry(handover).relevance, relevance);
    t.equal(context.codes.includes('stale_record'), relevance < 0.5);
  }
  t.match((await api.object(handover)).content, /Finish it/);

  reset({
    'handovers/ours.md': note({ minutes: 60 }, 'Ours.'),
    'handovers/newer-elsewhere.md': note({ worktree: '/elsewhere' }),
    'handovers/other-branch.md': note({ branch: 'side' }),
    'open-questions.md': '- [unresolved] Which rate?\n- [resolved] Done\n<!--\n- [unresolved] A sample\n-->\n',
    'current.yaml': 'id: t-1\ntask: Pay\n',
  });
  const continuity = await api.get('/continuity');
  t.match(continuity, {
    present: true,
    task: { id: 't-1' },
    handover: { next_action: 'Ours.' },
    tallies: { handovers: 3, blockers: 1 },
  });
  t.strictSame(continuity.blockers, ['Which rate?']);
  refused(
    t,
    await api.ask('/object', { uri: 'majordomus://local-handover/.ai/local/state/current.yaml' }),
    404,
    /current\.yaml/,
  );
});

t.test('closed sessions and the runtime', async (t) => {
  const head = commit(root, {
    ...session('old', { created_at: '2026-01-01T00:00:00Z', branch: 'main' }),
    ...session('new', { created_at: '2026-02-01T00:00:00Z', branch: 'side' }),
  });
  t.match(await api.get('/lifecycle/closed'), {
    total: 2,
    on_this_branch: 1,
    window: 2,
    newest: [{ session_id: 'new' }, { session_id: 'old' }],
  });
  const runtime = await api.get('/lifecycle/runtime');
  t.equal(runtime.agree, true);
  t.match(JSON.stringify(runtime), head);
});

t.test('worktrees', async (t) => {
  const main = repository({ '.gitignore': '.ai/local/\n', 'src/pay.js': 'pay();\n', 'docs/a.md': '# A\n' });
  const [side, gone] = [`${main}/.trees/side`, `${tempDirectory()}/gone`];
  git(main, 'worktree', 'add', '-q', '-b', 'side', side);
  git(main, 'worktree', 'add', '-q', '-b', 'gone', gone);
  write(gone, { '.': null });
  commit(side, { 'src/only-here.js': 'here();\n' });
  const started = { event: 'task.started', session: 'theirs', task_id: 't', scope: './src/ lib' };
  write(
    side,
    state({
      'sessions-open/s.yaml': 'session_id: theirs\nprovider_session: p-1\n',
      'ledger.jsonl': jsonLines(started),
    }),
  );
  const api = await build(t, main, { maxWorktrees: 2 });

  const { worktrees } = await api.get('/worktrees');
  t.strictSame(worktrees.map(({ branch, reachable, open_episodes }) => [branch, reachable, open_episodes]).sort(), [
    ['gone', false, undefined],
    ['main', true, 0],
    ['side', true, 1],
  ]);
  for (const worktree of ['side', side]) {
    t.strictSame((await api.compile({ worktree, paths: ['src'] })).paths('implementation'), [
      'src/only-here.js',
      'src/pay.js',
    ]);
    t.equal((await api.get('/lifecycle/episodes', { worktree })).episodes[0].session_id, 'theirs');
  }
  t.notMatch(JSON.stringify(await api.get('/objects')), /only-here/, 'a nested worktree is no part of the outer one');
  refused(t, await api.ask('/repository', { worktree: 'nope' }), 404, /nope/);
  refused(t, await api.ask('/repository', { worktree: 'gone' }), 404, /mount it/);

  const warnings = async (request) =>
    (await api.compile(request)).diagnostics.filter(({ code }) => code === 'concurrent_episode');
  t.match(await warnings({ paths: ['src/pay.js'] }), [{ severity: 'warning', message: /theirs.*side.*src\/pay\.js/ }]);
  t.equal((await warnings({ intent: 'pay' })).length, 1, "the intent's best hits count");
  t.match((await api.render({ paths: ['src'] })).text, /Warning: .*theirs/);
  for (const request of [
    { paths: ['docs'] },
    { paths: ['src'], session: 'theirs' },
    { paths: ['src'], session: 'p-1' },
  ])
    t.strictSame(await warnings(request), []);
  write(
    side,
    state({ 'ledger.jsonl': jsonLines(started, { event: 'task.finished', session: 'another', task_id: 't' }) }),
  );
  t.strictSame(await warnings({ paths: ['src'] }), [], 'any episode may finish the task');
});
