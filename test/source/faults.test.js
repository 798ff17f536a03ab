import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import t from 'tap';
import { refused } from '../support/client.js';
import { LAYER, manifest, numbered } from '../support/fixtures.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';
import { eventually, serveFor } from '../support/process.js';

const args = ['--max-staleness-ms', '0'];
const paths = async (api) => (await api.get('/objects', { kind: 'implementation' })).objects.map(({ path }) => path);
const heals = (api) =>
  eventually(async () => (await api.ask('/devcontext', { intent: 'pay' })).status === 200, 'it to heal');

// One process meets every fault in turn. Its `git` misbehaves while a marker file exists.
const markers = tempDirectory();
write(markers, {
  git: `#!/bin/sh
[ -e "${markers}/fail" ] && { echo 'fatal: disk on fire' >&2; exit 128; }
[ -e "${markers}/hang" ] && exec sleep 600
exec ${execSync('command -v git').toString().trim()} "$@"\n`,
});
fs.chmodSync(`${markers}/git`, 0o755);
const root = repository({ 'pay.js': 'pay(1);\n' });
const api = await serveFor(t, root, {
  args,
  env: { PATH: `${markers}:${process.env.PATH}`, DYING_WORKER_MARKER: `${markers}/die` },
  nodeArgs: ['--import', new URL('../support/dying-worker.js', import.meta.url).href],
});

const OUTAGES = [
  ['git fails', markers, { fail: '' }, /disk on fire/],
  ['git hangs', markers, { hang: '' }, /git is slow or hangs|no answer/],
  ['a worker dies', markers, { die: '' }, /worker thread failed/],
  ['the manifest is broken', root, { ...LAYER, '.ai/manifest.yaml': manifest('  - [') }, /manifest\.yaml/],
];
for (const [title, directory, files, cause] of OUTAGES) {
  t.test(`${title}: a 503 with the cause, until it is over`, async (t) => {
    write(directory, files);
    // So small a tree needs a worker only to read a file again.
    write(root, { 'pay.js': 'pay(1);\n' });
    const [answer, ready] = await Promise.all([api.ask('/devcontext'), api.ask('/ready')]);
    refused(t, answer, 503, cause);
    t.match(ready, { status: 503, json: { reasons: [cause] } });
    t.equal((await api.ask('/live')).status, 200);
    write(directory, Object.fromEntries(Object.keys(files).map((name) => [name, null])));
    await heals(api);
    t.strictSame(await paths(api), ['pay.js']);
  });
}

t.test('the repository is removed and restored', async (t) => {
  fs.renameSync(root, `${root}-away`);
  for (const route of ['/devcontext', '/lifecycle/episodes']) refused(t, await api.ask(route), 503, /does not exist/);
  fs.renameSync(`${root}-away`, root);
  t.strictSame(await paths(api), ['pay.js']);
});

t.test('a conflict in progress, and a leftover index.lock', async (t) => {
  git(root, 'checkout', '-q', '-b', 'side');
  commit(root, { 'pay.js': 'pay(2);\n' });
  git(root, 'checkout', '-q', 'main');
  commit(root, { 'pay.js': 'pay(3);\n' });
  for (const command of ['merge', 'rebase']) {
    t.throws(() => git(root, command, 'side'));
    write(root, { '.git/index.lock': '' });
    t.strictSame(await paths(api), ['pay.js']);
    t.match((await api.object('implementation/pay.js')).content, /^<<<<<<< /);
    write(root, { '.git/index.lock': null });
    git(root, command, '--abort');
    t.equal((await api.object('implementation/pay.js')).content, 'pay(3);\n');
  }
});

t.test('files vanish and change while they are read', async (t) => {
  const churn = `for (let n = 0; ; n++) { const f = 'churn' + (n % 50) + '.js'; n % 3 ? fs.writeFileSync(f, 'pay(' + n + ');') : fs.rmSync(f, { force: true }); }`;
  const writer = spawn(process.execPath, ['-e', churn], { cwd: root });
  t.teardown(() => writer.kill());
  await eventually(() => fs.existsSync(`${root}/churn1.js`), 'the writer');
  for (let round = 0; round < 10; round++) t.equal((await api.get('/repository')).state, 'ok');
  writer.kill();
  await once(writer, 'exit');
  t.strictSame(
    await paths(api),
    fs
      .readdirSync(root)
      .filter((name) => name.endsWith('.js'))
      .sort(),
  );
  git(root, 'clean', '-qf');
});

t.test('a client hangs up', async (t) => {
  const post =
    'POST /api/v1/devcontext/render HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n{}';
  for (const sent of [post.slice(0, 20), post.slice(0, -1), post]) {
    const socket = net.connect(api.port, '127.0.0.1');
    await new Promise((resolve) => socket.write(sent, resolve));
    socket.resetAndDestroy();
  }
  t.match((await api.render({ paths: ['pay.js'] })).text, 'pay(3);');
  t.notMatch((await api.raw('/metrics')).text, /status="500"/);
});

t.test('it writes nothing, and runs nothing that the repository configures', async (t) => {
  const trap = `touch ${markers}/ran; cat`;
  for (const key of ['core.fsmonitor', 'filter.trap.clean', 'diff.trap.textconv']) git(root, 'config', key, trap);
  write(root, { '.gitattributes': '* filter=trap diff=trap\n', 'pay.js': 'pay(4);\n' });
  const stamps = () =>
    fs.readdirSync(root, { recursive: true }).map((name) => `${name} ${fs.lstatSync(`${root}/${name}`).ctimeMs}`);
  const before = stamps();
  for (const route of ['/devcontext', '/lifecycle/runtime', '/continuity', '/worktrees']) await api.get(route);
  t.strictSame(stamps(), before);
  t.notOk(fs.existsSync(`${markers}/ran`));
});

t.test('no commits yet, a shallow clone and a sparse one', async (t) => {
  const empty = tempDirectory();
  git(empty, 'init', '-q');
  write(empty, { 'a/pay.js': 'pay();\n' });
  const origin = repository({ 'a/pay.js': 'pay();\n' });
  commit(origin, { 'b/tax.js': 'tax();\n' });
  const [shallow, sparse] = [['--depth=1'], ['--sparse']].map((flags) => {
    const clone = tempDirectory();
    git(clone, 'clone', '-q', ...flags, `file://${origin}`, '.');
    return clone;
  });
  git(sparse, 'sparse-checkout', 'set', 'a');
  for (const [directory, wanted] of [
    [empty, ['a/pay.js']],
    [shallow, ['a/pay.js', 'b/tax.js']],
    [sparse, ['a/pay.js']],
  ]) {
    const served = await serveFor(t, directory);
    t.strictSame(await paths(served), wanted);
    t.strictSame((await served.compile({ intent: 'pay' })).paths('implementation'), ['a/pay.js']);
  }
});

t.test('input past a limit is refused, under a cap on memory', async (t) => {
  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join('\n');
  const hostile = repository({
    ...LAYER,
    '.ai/plan/issues/bomb.yaml': `id: bomb\na0: &a0 lol\n${laughs}\n`,
    '.ai/plan/issues/deep.yaml': `id: ${'['.repeat(500_000)}`,
    '.cursor/rules/braces.mdc': `---\nglobs: ${'{a,b}'.repeat(60)}\n---\n`,
    ...numbered(3, (n) => [`.ai/rules/huge${n}.md`, `---\n${'a: b\n'.repeat(50_000)}---\n`]),
  });
  write(hostile, { 'AGENTS.md': '', '.ai/local/state/ledger.jsonl': '{' });
  for (const name of ['AGENTS.md', '.ai/local/state/ledger.jsonl']) fs.truncateSync(`${hostile}/${name}`, 400 << 20);
  const capped = await serveFor(t, hostile, { nodeArgs: ['--max-old-space-size=96'] });
  const reported = (await capped.get('/repository')).diagnostics.map(({ path }) => path?.split('/').at(-1));
  for (const name of ['bomb.yaml', 'deep.yaml', 'braces.mdc', 'huge0.md', 'AGENTS.md'])
    t.ok(reported.includes(name), name);
  t.match((await capped.get('/lifecycle/episodes')).findings, [/over-long/]);
});
