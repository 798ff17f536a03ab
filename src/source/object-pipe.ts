import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { builtFile } from '../common/base/package.js';
import { Refusal } from '../common/base/refusal.js';

/** How to start git in one repository. */
export interface GitCommand {
  program: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface ObjectRequest {
  repository: string;
  /** Only with the first request about a repository. */
  command?: GitCommand;
  id: string;
  maxBytes: number;
}

const PATIENCE_MS = 12_000;

/**
 * Reads git's objects synchronously, as the disk is read, so that code which takes a file when it needs it works on a
 * commit too. A thread talks to a running git, since starting one for each object takes fifty times as long.
 */
export class ObjectPipe {
  private thread?: { worker: Worker; port: MessagePort; signal: Int32Array; known: Set<string> };

  /** Nothing for an object that is missing, or larger than `maxBytes`. */
  read(repository: string, id: string, maxBytes: number, describe: () => GitCommand): Buffer | undefined {
    const { port, signal, known } = this.thread ?? this.start();
    const request: ObjectRequest = {
      repository,
      id,
      maxBytes,
      command: known.has(repository) ? undefined : describe(),
    };
    known.add(repository);
    Atomics.store(signal, 0, 0);
    port.postMessage(request);
    // The notice of the answer before may arrive only now, so the flag decides.
    while (Atomics.load(signal, 0) === 0) {
      if (Atomics.wait(signal, 0, 0, PATIENCE_MS) !== 'timed-out') continue;
      this.close();
      throw new Refusal(
        'unavailable',
        `git cat-file gave no answer in ${PATIENCE_MS / 1000} s. Check the disk, then ask again.`,
      );
    }
    const bytes: Uint8Array | undefined = receiveMessageOnPort(port)?.message;
    return bytes && Buffer.from(bytes.buffer);
  }

  close(): void {
    void this.thread?.worker.terminate();
    this.thread = undefined;
  }

  private start(): NonNullable<ObjectPipe['thread']> {
    const [{ port1, port2 }, signal] = [new MessageChannel(), new Int32Array(new SharedArrayBuffer(4))];
    const worker = new Worker(builtFile('source/object-worker.js'), {
      workerData: { port: port2, signal },
      transferList: [port2],
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 2 },
    });
    worker.on('error', () => undefined).unref();
    this.thread = { worker, port: port1, signal, known: new Set() };
    return this.thread;
  }
}
