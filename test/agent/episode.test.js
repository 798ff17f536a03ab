import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { build } from '../support/build.js';
import { jsonLines, numbered, state } from '../support/fixtures.js';
import { git, link, repository, tempDirectory, write } from '../support/git.js';
import { COMMAND, run, runCommand } from '../support/process.js';

const STATE = '.ai/local/state';
const episode = (cwd, args, input) => runCommand(['episode', ...args], { cwd, input });
const ledgerText = (root) => fs.readFileSync(`${root}/${STATE}/ledger.jsonl`, 'utf8');
const events = (root) =>
  ledgerText(root)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line).event);
const listing = (directory) => fs.readdirSync(directory, { recursive: true }).sort();

const root = repository(
  { 'src/pay.js': 'pay();\n' },
  fs.mkdirSync(`${tempDirectory()}/it's "shop" #1`, { recursive: true }),
);
const api = await build(t, root, { start: false });
const reset = (files = {}) => write(root, { '.ai': null, ...files });
const recovery = () => api.get('/lifecycle/recovery');

t.test('start, stop and start again, each twice', async (t) => {
  reset();
  for (const _ of [1, 2])
    t.strictSame(
      await episode(`${root}/src`, [
        'start',
        'a1',
        '--worker',
        'CORP\\nina "n" #2',
        '--scope',
        'pay.js',
        '../odd name',
      ]),
      { code: 0, stdout: '', stderr: '' },
    );
  t.match(await api.get('/lifecycle/episodes'), {
    episodes: {
      0: { session_id: 'a1', standing: 'open', branch: 'main', worktree: root, worker: 'CORP\\nina "n" #2', events: 2 },
      length: 1,
    },
    findings: undefined,
  });
  t.match(ledgerText(root), '"scope":["src/pay.js","odd name"]');
  t.equal(git(root, 'status', '--porcelain'), '');
  for (const verb of ['stop', 'stop', 'start']) t.match(await episode(root, [verb, 'a1']), { code: 0 });
  t.strictSame(events(root), ['session.started', 'task.started', 'session.closed', 'session.started']);
  t.match(await recovery(), { stranded: undefined, findings: undefined, balance: { agrees: true, open: 1 } });
});

t.test("others' records are closed, from any worktree", async (t) => {
  reset(
    state({
      'sessions-open/hand.yaml': '\uFEFFsession_id: "s 1" # mine\r\n',
      'session-current.yaml': link('sessions-open/hand.yaml'),
    }),
  );
  await run('sh', [fileURLToPath(new URL('episode.sh', import.meta.url)), 'start', 'old', 'src'], { cwd: root });
  t.match((await api.get('/lifecycle/episodes')).episodes, [
    { session_id: 'old', standing: 'open' },
    { session_id: /^s 1$/, standing: 'current' },
  ]);
  t.match(await episode(root, ['start', 'hand']), { code: 1, stderr: /record of the episode "s 1"/ });
  const other = `${tempDirectory()}/other`;
  git(root, 'worktree', 'add', '-q', '--detach', other);
  for (const id of ['old', 's 1']) t.match(await episode(other, ['stop', id]), { code: 0, stderr: /^$/ });
  t.strictSame(listing(`${root}/${STATE}`), ['ledger.jsonl', 'sessions-open']);
  t.notOk(fs.existsSync(`${other}/.ai`));
});

t.test('hostile input writes nothing', async (t) => {
  reset();
  const cases = [
    ...['../up', '..', 'a/b', 'a\nb: c', '', 'x'.repeat(300)].map((id) => [['start', id], /letters, digits/]),
    [['stop', '../../../../src/pay'], /letters, digits/],
    [['handover', '../x'], /letters, digits/, 'Text.'],
    [['start', 'a', '--worker', 'x\nworktree: /'], /control character/],
    [['start', 'a', '--scope', '../elsewhere'], /no path inside/],
    [['handover', 'a'], /empty/, ' \n'],
    [['handover', 'a'], /UTF-16/, Buffer.from('Text.', 'utf16le')],
    [['handover', 'a'], /over 1 MB/, 'x'.repeat(3e6)],
  ];
  for (const [args, stderr, input] of cases) t.match(await episode(root, args, input), { code: 1, stderr });
  t.notOk(fs.existsSync(`${root}/.ai`));
  t.match(await episode(tempDirectory(), ['start', 'a']), { code: 1, stderr: /not in a git work tree/ });
});

t.test('no symlink is followed', async (t) => {
  const outside = tempDirectory();
  write(outside, { file: 'kept\n' });
  const [directory, file] = [link(outside), link(`${outside}/file`)];
  const cases = [
    ['.ai', directory, 1],
    ['.ai/local', directory, 1],
    [STATE, directory, 1],
    [`${STATE}/sessions-open`, directory, 1],
    [`${STATE}/ledger.jsonl`, file, 1],
    [`${STATE}/sessions-open/a.yaml`, file, 0],
    ['.ai/local/.gitignore', file, 0],
  ];
  for (const [path, target, code] of cases) {
    reset();
    write(root, { [path]: target });
    t.match(await episode(root, ['start', 'a']), { code, stderr: code ? /Move it away/ : /^$/ }, path);
  }
  write(root, { [`${STATE}/handovers`]: directory });
  t.match(await episode(root, ['handover', 'a'], 'Text.'), { code: 1, stderr: /Move it away/ });
  write(root, { [`${STATE}/handovers`]: null, '.git/majordomus': directory });
  t.match(await episode(root, ['handover', 'a'], 'Text.'), { code: 0, stderr: /ends with this worktree/ });
  write(root, { '.git/majordomus': null });
  t.strictSame([listing(outside), fs.readFileSync(`${outside}/file`, 'utf8')], [['file'], 'kept\n']);
});

t.test('the next command finishes what a killed one left', async (t) => {
  const [started, closed] = ['session.started', 'session.closed'].map((event) => ({ event, session: 'a' }));
  const record = { 'sessions-open/a.yaml': 'session_id: a\n' };
  const opening = { 'sessions-open/.86f7e437faa5a7fce15d1ddcb9eaeaea377667b8.mj-tmp': '' };
  const cases = {
    'a record with no start': { ...record, ...opening },
    'a close that left its record': { ...record, 'ledger.jsonl': jsonLines(started, closed) },
    'a start whose record is lost': { 'ledger.jsonl': jsonLines(started) },
  };
  for (const [name, files] of Object.entries(cases)) {
    for (const [verb, open] of [
      ['start', 1],
      ['stop', 0],
    ]) {
      reset();
      write(root, state(files));
      t.match(JSON.stringify(await recovery()), /episode stop a|rm --/, `recovery names ${name}`);
      await episode(root, [verb, 'a']);
      t.match(await recovery(), { balance: { agrees: true, open }, findings: undefined }, `${verb} after ${name}`);
    }
  }
  write(root, state({ 'ledger.jsonl': '{"event":"torn' }));
  await episode(root, ['start', 'b']);
  t.match(ledgerText(root), /^\{"event":"torn\n\{.*"session":"b"\}\n$/);
});

t.test('fifty writers at once, some of them killed as they write', async (t) => {
  reset();
  // Dies just before its nth change to the disk.
  const killer = `${tempDirectory()}/killer.cjs`;
  fs.writeFileSync(
    killer,
    `const fs = require('fs'); let left = Number(process.env.STEPS);
    for (const name of ['renameSync', 'writeSync', 'rmSync']) { const real = fs[name];
      fs[name] = (...args) => (--left === 0 ? process.kill(process.pid, 'SIGKILL') : real(...args)); }
    require('module').syncBuiltinESMExports();`,
  );
  const writers = Array.from({ length: 50 }, async (_, at) => {
    const env = { ...process.env, STEPS: at < 10 ? String(1 + (at % 5)) : '-1' };
    const id = `e${at < 10 ? at : 5 + (at % 20)}`;
    const [code] = await once(
      spawn(process.execPath, ['-r', killer, COMMAND, 'episode', 'start', id], { cwd: root, env }),
      'exit',
    );
    return { id, code };
  });
  const results = await Promise.all(writers);
  t.ok(results.some(({ code }) => code === null) && results.slice(10).every(({ code }) => code === 0));
  const starts = ledgerText(root)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line).session);
  for (const id of new Set(results.slice(10).map(({ id }) => id)))
    t.equal(starts.filter((one) => one === id).length, 1, id);
  const named = [...JSON.stringify((await recovery()).findings ?? []).matchAll(/episode stop (\w+)/g)];
  await Promise.all(named.map(([, id]) => episode(root, ['stop', id])));
  t.match((await recovery()).balance, { agrees: true });
});

t.test('old copies of handovers are pruned', async (t) => {
  const shared = '.git/majordomus/handovers';
  reset({ [`${shared}/20200101T000000000Z-old-0.md`]: '---\nbranch: side\n---\n', [`${shared}/mine.md`]: '' });
  for (const text of Object.values(numbered(4, (at) => [at, `Note ${at}.`])))
    await episode(root, ['handover', 'a'], text);
  const texts = listing(`${root}/${shared}`).map((name) =>
    fs.readFileSync(`${root}/${shared}/${name}`, 'utf8').slice(-8),
  );
  t.strictSame(texts, ['Note 1.\n', 'Note 2.\n', 'Note 3.\n', '']);
});

t.test('the writer loads no schema, parser or server', async (t) => {
  const { stderr } = await runCommand(['episode', 'stop', 'a'], { cwd: root, env: { NODE_DEBUG: 'esm' } });
  // The bundle names each source above its code.
  const loaded = [...new Set(stderr.match(/file:\/\/\S+\.js\b/g))]
    .map((url) => `${url}\n${fs.readFileSync(new URL(url))}`)
    .join('\n');
  t.ok(loaded.includes('// src/agent/episode-writer.ts'));
  t.equal(/node_modules\/(?:@sinclair|yaml|fastify)/.exec(loaded)?.[0], undefined);
});
