import { once } from 'node:events';
import net from 'node:net';
import t from 'tap';
import { createDemo } from '../demo/create.js';
import { numbered } from '../support/fixtures.js';
import { repository, tempDirectory, write } from '../support/git.js';
import { freePort, runCommand, serveFor } from '../support/process.js';

const root = createDemo();
const secrets = tempDirectory();
write(secrets, { token: '\uFEFFopen-sesame\r\n' });
const api = await serveFor(t, root, { args: ['--token-file', `${secrets}/token`] });
const env = { MAJORDOMUS_API_TOKEN: 'open-sesame' };
const ONE_LINE = /^[^\n]+\n$/;

t.test('a start that cannot work ends at once, with one line', async (t) => {
  const cases = [
    [['--prot', '1'], /--prot/],
    [['--port', 'http'], /whole number/],
    [['--repo', `${root}/missing`], /does not exist/],
    [['--repo', secrets], /git work tree/],
    [['--repo', root, '--port', String(api.port)], /port is in use/],
    [['--repo', root, '--host', '0.0.0.0'], /no token/],
    [['--repo', root, '--token-file', `${secrets}/missing`], /cannot be read/],
    [['--repo', root, '--port', '0'], /Install git/, { PATH: secrets }],
  ];
  for (const [flags, cause, env] of cases) {
    const { code, stderr } = await runCommand(['serve', ...flags], { env });
    t.equal(code, 1);
    t.match(stderr, cause);
    t.match(stderr, ONE_LINE);
  }
});

t.test('context gives the same text by itself and from a service', async (t) => {
  const flags = ['context', '--issue', 'I0002', '--budget-tokens', '2000', '--paths', 'src/mail', 'src/billing'];
  const alone = await runCommand(flags, { cwd: `${root}/src` });
  t.match(alone, { code: 0, stdout: /^# Context for this task\n[\s\S]*refund\.js/, stderr: /^$/ });
  t.equal((await runCommand([...flags, '--url', api.url], { cwd: root, env })).stdout, alone.stdout);
  const { stdout } = await runCommand(['context', '--json', '--url', api.url, 'refund', 'total'], { cwd: root, env });
  t.match(JSON.parse(stdout).seeds, [{ kind: 'intent', uri: 'refund total' }]);
  t.match(await runCommand(['context', '--url', api.url]), { code: 1, stderr: /token/ });
  t.match(await runCommand(['context', '--issue', 'I9', '--repo', root]), { code: 1, stdout: /^$/, stderr: /I9/ });
});

t.test('context says why it did not use a service', async (t) => {
  const cwd = repository({ 'a.js': 'export const lone = 1;\n' });
  const answer = await runCommand(['context', '--no-cache', '--url', api.url, '--paths', 'a.js'], { cwd, env });
  t.match(answer, { code: 0, stdout: /lone/, stderr: /service at .* was not used: it has no worktree at/ });
});

t.test('the hook stays under its limit, leaves out what the agent has, and never blocks', async (t) => {
  // A brief quotes each small file that is named, and these are more than fit.
  const named = numbered(20, (n) => [`src/refund${n}.js`, `function total${n}() {\n${'  add(line);\n'.repeat(60)}}\n`]);
  const cwd = repository({ 'CLAUDE.md': 'Loaded at launch.\n', 'src/AGENTS.md': 'Refund in cents.\n', ...named });
  const hook = (input, ...flags) =>
    runCommand(['context', '--hook', 'claude-code', ...flags], { input, env: { XDG_CACHE_HOME: tempDirectory() } });
  const input = JSON.stringify({
    session_id: 's',
    cwd,
    hook_event_name: 'UserPromptSubmit',
    prompt: `fix ${Object.keys(named).join(' ')}`,
  });
  const { code, stdout } = await hook(input);
  t.equal(code, 0);
  t.ok(stdout.length > 6000 && stdout.length < 10_000, `${stdout.length} characters`);
  t.match(stdout, 'Refund in cents.');
  t.notMatch(stdout, 'Loaded at launch.');
  const failures = [
    [['not JSON'], /JSON/],
    [['{}'], /prompt/],
    [[input, '--url', `http://127.0.0.1:${await freePort()}`], /No service/],
    [[input, '--repo', secrets], /git work tree/],
    [[input, '--no-such-flag'], /no-such-flag/],
  ];
  for (const [args, cause] of failures) {
    const { code, stdout, stderr } = await hook(...args);
    t.match({ code, stderr, ...JSON.parse(stdout) }, { code: 0, stderr: cause, systemMessage: cause });
  }
});

t.test('SIGTERM lets a request in flight finish, and the log holds no token or intent', async (t) => {
  const body = '{"intent":"confidential"}';
  const socket = net.connect(api.port, '127.0.0.1');
  const headers = `Host: localhost\r\nAuthorization: Bearer open-sesame\r\nContent-Type: application/json\r\nContent-Length: ${body.length}`;
  socket.write(`POST /api/v1/devcontext HTTP/1.1\r\n${headers}\r\nExpect: 100-continue\r\n\r\n`);
  await once(socket, 'data');
  const exited = once(api.child, 'close');
  api.child.kill('SIGTERM');
  socket.write(body);
  t.match(`${Buffer.concat(await socket.toArray())}`, /^HTTP\/1\.1 200/);
  t.strictSame(await exited, [0, null]);
  t.match(api.log, /"operation":"devcontext\.compile"/);
  t.notMatch(api.log, /open-sesame|confidential/);
});
