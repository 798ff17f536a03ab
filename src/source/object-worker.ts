import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { type MessagePort, workerData } from 'node:worker_threads';
import type { GitCommand, ObjectRequest } from './object-pipe.js';

// The other end of `ObjectPipe`. It keeps one `git cat-file` running for each repository that is being read.

/** A git that runs holds on to packs that a repack has replaced. */
const IDLE_MS = 10_000;

const { port, signal } = workerData as { port: MessagePort; signal: Int32Array };
const commands = new Map<string, GitCommand>();
const running = new Map<string, { child: ChildProcessWithoutNullStreams; idle: NodeJS.Timeout }>();

function stop(repository: string): void {
  const { child, idle } = running.get(repository) ?? {};
  clearTimeout(idle);
  child?.kill();
  running.delete(repository);
}

function start(repository: string): ChildProcessWithoutNullStreams {
  const known = running.get(repository);
  known?.idle.refresh();
  if (known?.child.stdout.readable) return known.child;
  stop(repository);
  const { program, cwd, env } = commands.get(repository) as GitCommand;
  const child = spawn(program, ['cat-file', '--batch'], { cwd, env, windowsHide: true });
  for (const emitter of [child, child.stdin, child.stderr.resume()]) emitter.on('error', () => undefined);
  running.set(repository, { child, idle: setTimeout(() => stop(repository), IDLE_MS) });
  return child;
}

function answer(bytes?: Uint8Array): void {
  port.postMessage(bytes);
  Atomics.store(signal, 0, 1);
  Atomics.notify(signal, 0);
}

port.on('message', ({ repository, command, id, maxBytes }: ObjectRequest) => {
  if (command) commands.set(repository, command);
  const { stdin, stdout } = start(repository);
  const chunks: Buffer[] = [];
  let [received, first, size] = [0, 0, 0];
  const finish = (bytes?: Uint8Array): void => {
    stdout.off('data', take).off('close', fail);
    answer(bytes);
  };
  const fail = (): void => {
    stop(repository);
    finish();
  };
  const take = (chunk: Buffer): void => {
    chunks.push(chunk);
    received += chunk.length;
    if (first === 0) {
      const head = chunks.length > 1 ? Buffer.concat(chunks) : chunk;
      first = head.indexOf('\n') + 1;
      size = first && Number(head.toString('latin1', 0, first).split(' ')[2]);
    }
    // A missing object has no size.
    if (!(size <= maxBytes)) fail();
    else if (first > 0 && received > first + size)
      finish(new Uint8Array(Buffer.concat(chunks).subarray(first, first + size)));
  };
  stdout.on('data', take).on('close', fail);
  stdin.write(`${id}\n`);
});
