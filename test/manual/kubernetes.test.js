import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import t from 'tap';
import { commit, git, repository, write } from '../support/git.js';
import { eventually, runCommand } from '../support/process.js';
import { replica, TOKEN } from '../support/replica.js';
import { branch, clone } from '../work/trees.js';

const tax = (rate) => ({ 'src/tax.js': `export function taxRate() {\n  return ${rate};\n}\n` });
const refsOf = (directory, ...patterns) =>
  git(directory, 'for-each-ref', '--format=%(refname) %(objectname)', ...patterns);
const MIRRORED = ['refs/heads', 'refs/tags', 'refs/majordomus'];
const authorised = { authorization: `Bearer ${TOKEN}` };

const caughtUp = ({ directory }, remote) =>
  eventually(
    () =>
      fs.existsSync(`${directory}/fetched`) &&
      refsOf(directory) === refsOf(remote, ...MIRRORED) &&
      git(directory, 'symbolic-ref', 'HEAD') === git(remote, 'symbolic-ref', 'HEAD'),
    'the mirror',
    60_000,
    100,
  );

t.test('the sidecar follows its remote, and an old replica and a new one give the same bytes', async (t) => {
  const remote = repository({ ...tax(19), '.gitignore': '.ai/local/\n' });
  for (const name of ['vat', 'fix', 'gone']) branch(remote, name, tax(`'${name}'`));
  git(remote, 'tag', 'v1');
  git(remote, 'update-ref', 'refs/pull/1/head', 'vat');
  const old = replica(remote);
  const stop = old.startMirror();
  t.teardown(stop);
  const first = await old.startService();
  t.teardown(first.stop);
  t.equal(
    refsOf(old.directory),
    refsOf(remote, ...MIRRORED),
    'the service starts with every branch, and no other refs',
  );
  t.equal((await first.ask('/fleet', {}, authorised)).json.total_collisions, 3);

  const sandbox = clone(remote, '--branch', 'vat');
  git(sandbox, 'reset', '-q', '--hard', 'origin/main');
  commit(sandbox, tax(21));
  git(sandbox, 'push', '-q', '--force');
  for (const args of [['start', 'box-1'], ['share']]) await runCommand(['episode', ...args], { cwd: sandbox });
  git(remote, 'branch', '-D', 'gone');
  git(remote, 'branch', '-m', 'fix', 'fix/rate');
  git(remote, 'tag', '-f', 'v1', commit(remote, { 'README.md': 'A shop.\n' }));
  git(remote, 'branch', '-m', 'main', 'trunk');
  await caughtUp(old, remote);
  t.match((await first.ask('/fleet', {}, authorised)).json, {
    base: 'trunk',
    branches: [{ ref: 'fix/rate' }, { ref: 'vat', episodes: [{ session_id: 'box-1' }] }],
    total_collisions: 1,
  });

  const fresh = replica(remote);
  t.teardown(fresh.startMirror());
  const second = await fresh.startService();
  t.teardown(second.stop);
  for (const route of [
    '/fleet',
    '/review?ref=vat',
    '/devcontext?intent=taxRate',
    '/devcontext/render?intent=taxRate&ref=vat',
  ]) {
    const [a, b] = await Promise.all([first, second].map((api) => api.raw(`/api/v1${route}`, { headers: authorised })));
    t.strictSame([a.status, a.text], [200, b.text], route);
  }

  t.equal(await stop(), 0, 'SIGTERM ends it');
  write(old.directory, { 'refs/heads/trunk.lock': '', 'packed-refs.lock': '', 'HEAD.lock': '', 'config.lock': '' });
  commit(remote, tax(7));
  t.teardown(old.startMirror());
  await t.resolves(caughtUp(old, remote), 'a start clears the locks of a git that was killed');
});

/** Git's own HTTP server for one repository, behind a password. */
async function serveGit(t, root, credentials) {
  const server = http.createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(credentials)}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    const [PATH_INFO, QUERY_STRING = ''] = request.url.split('?');
    const cgi = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    };
    const child = spawn('git', ['http-backend'], {
      env: { ...process.env, ...cgi, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1' },
    });
    request.pipe(child.stdin.on('error', () => {}));
    const output = Buffer.concat(await child.stdout.toArray());
    const bodyAt = output.indexOf('\r\n\r\n') + 4;
    response
      .writeHead(200, { 'content-type': /Content-Type: (\S+)/.exec(output.subarray(0, bodyAt))?.[1] ?? 'text/plain' })
      .end(output.subarray(bodyAt));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close());
  return `http://127.0.0.1:${server.address().port}/.git`;
}

t.test('a pod is ready only while its fetches work, and takes a new password as it runs', async (t) => {
  const remote = repository(tax(19));
  const pod = replica(await serveGit(t, remote, 'bot:plum otter'), {
    'credentials/username': 'bot',
    'credentials/password': 'wrong',
  });
  let log = '';
  const stop = pod.startMirror((text) => {
    log += text;
  });
  t.teardown(stop);
  await eventually(() => log.includes('The fetch failed'), 'a refusal');
  t.notOk(pod.passes('startupProbe'));
  write(pod.root, { 'credentials/password': 'plum otter\n' });
  await caughtUp(pod, remote);
  t.ok(pod.passes('startupProbe') && pod.passes('readinessProbe'));
  t.notMatch(log + fs.readFileSync(`${pod.directory}/config`), 'plum otter');
  await stop();
  fs.utimesSync(`${pod.directory}/fetched`, 0, 0);
  t.notOk(pod.passes('readinessProbe'));
});
