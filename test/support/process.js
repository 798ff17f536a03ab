// The built command, as a process of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { client } from './client.js';

export const COMMAND = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Without the caller's variables, such as a token, which would change what the command does. */
const cleanEnvironment = (more = {}) => ({
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  ...more,
});

export async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Runs a program to its end. */
export async function run(program, args, { input = '', env, ...options } = {}) {
  const child = spawn(program, args, { env: cleanEnvironment(env), ...options });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  return { code, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
}

export const runCommand = (args, options) => run(process.execPath, [COMMAND, ...args], options);

/** Polls until `check` gives something, and gives that. */
export async function eventually(check, what, timeoutMs = 60_000, pollMs = 5) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(pollMs)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** Starts `serve`, and waits for the route `until` to answer 200. */
export async function serve(
  root,
  { args = [], env, nodeArgs = [], command = COMMAND, until = '/ready', timeoutMs, pollMs, port, ...options } = {},
) {
  port ??= await freePort();
  const child = spawn(
    process.execPath,
    [...nodeArgs, command, 'serve', '--repo', root, '--port', String(port), ...args],
    { env: cleanEnvironment(env), ...options },
  );
  const api = { ...client(port), root, child, log: '', stop: () => child.kill('SIGKILL') };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (data) => {
      api.log = (api.log + data).slice(-100_000);
    });
  }
  await eventually(
    async () => {
      if (child.exitCode !== null) throw new Error(`the service exited with ${child.exitCode}: ${api.log}`);
      return (await api.raw(`/api/v1${until}`).catch(() => ({}))).status === 200;
    },
    until,
    timeoutMs,
    pollMs,
  );
  return api;
}

/** As `serve`, and stopped with the test. */
export async function serveFor(t, root, options) {
  const api = await serve(root, options);
  t.teardown(api.stop);
  return api;
}
