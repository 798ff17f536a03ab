import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { build } from '../support/build.js';
import { jsonLines, numbered, state } from '../support/fixtures.js';
import { write } from '../support/git.js';

const api = await build(t, { '.gitignore': '.ai/\n', 'src/pay.js': 'pay();\n' });
const reset = (files) => write(api.root, { '.ai': null, ...state(files) });

t.test('a comment is no part of an id or of a quoted value, and a path keeps its #', async (t) => {
  reset({
    'sessions-open/a.yaml':
      'session_id: a#1  # by hand\nworker: "x # y" # z\nbranch: main\t# then\nworktree: /a shop #2\n',
  });
  const [{ session_id, worker, branch, worktree }] = (await api.get('/lifecycle/episodes')).episodes;
  t.strictSame([session_id, worker, branch, worktree], ['a#1', 'x # y', 'main', '/a shop #2']);
});

t.test('a ledger whose lines end in CR', async (t) => {
  const lines = ['één', 'two', 'three'].map((event) => ({ event, session: 'a' }));
  const saved = jsonLines(...lines).replaceAll('\n', '\r');
  for (const text of [saved, saved.trimEnd(), `${saved}{"event":"half`, `${saved}\n`, saved.replace('\r', '\n')]) {
    reset({ 'ledger.jsonl': text });
    t.strictSame(await api.get('/lifecycle/events', { session: 'a' }), { events: lines });
  }
  reset({ 'ledger.jsonl': saved.repeat(20_000) });
  t.match(String((await api.get('/lifecycle/episodes')).findings), /end in CR alone/);
});

t.test('the events of an episode that never existed say so', async (t) => {
  reset({ 'sessions-open/a.yaml': 'session_id: quiet\n' });
  t.strictSame(await api.get('/lifecycle/events', { session: 'quiet' }), { events: [] });
  t.match(await api.get('/lifecycle/events', { session: 'typo' }), { note: /no episode "typo"/ });
});

t.test('a compile opens no record twice, and sees a new one at once', async (t) => {
  reset({
    ...numbered(2000, (at) => [`sessions-open/${at}.yaml`, `session_id: s${at}\n`]),
    'ledger.jsonl': jsonLines({ event: 'task.started', session: 'late', task_id: 't', scope: 'src' }),
  });
  // A file that was written within the last tick of the clock is always read again.
  await sleep(50);
  const codes = async () => (await api.compile({ paths: ['src'] })).codes;
  t.strictSame(await codes(), []);
  const opened = t.capture(fs, 'openSync', fs.openSync);
  syncBuiltinESMExports();
  t.teardown(syncBuiltinESMExports);
  write(api.root, state({ 'sessions-open/late.yaml': 'session_id: late\n' }));
  t.strictSame(await codes(), ['concurrent_episode']);
  const records = opened().filter(({ args }) => String(args[0]).includes('sessions-open'));
  t.strictSame([...new Set(records.map(({ args }) => args[0].split('/').pop()))], ['late.yaml']);
});
