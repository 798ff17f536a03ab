import { type ChildProcess, fork } from 'node:child_process';
import { builtFile } from '../common/base/package.js';
import { type Ending, type Launch, launch } from './launch.js';

/** A start that holds the event loop for longer than this is worth a process that does nothing else. */
const SLOW_START_MS = 4;
const IDLE_MS = 30_000;

/**
 * Starts programs for a process that may be large. To start one copies the starter's page tables, which holds a service of
 * 300 MB for 10 ms, so a small process does it once that shows. While there is none, they are started from here.
 */
export class Launcher {
  private helper?: { child: ChildProcess; isReady: boolean; idle: NodeJS.Timeout };
  private readonly waiting = new Map<number, (ending?: Ending) => void>();
  private lastId = 0;

  constructor(private readonly slowStartMs = SLOW_START_MS) {}

  /** The program may be run twice, so it must only read. */
  async launch(request: Launch, signal: AbortSignal): Promise<Ending> {
    const ending = this.helper?.isReady ? await this.delegate(this.helper, request) : undefined;
    if (ending) return ending;
    const started = performance.now();
    const running = launch(request, signal);
    if (!this.helper && !signal.aborted && performance.now() - started > this.slowStartMs) this.start();
    return running;
  }

  close(): void {
    const { child, idle } = this.helper ?? {};
    this.helper = undefined;
    clearTimeout(idle);
    if (child?.connected) child.disconnect();
    for (const resolve of this.waiting.values()) resolve();
    this.waiting.clear();
  }

  /** Nothing if the helper went away first. */
  private delegate({ child, idle }: NonNullable<Launcher['helper']>, request: Launch): Promise<Ending | undefined> {
    const id = ++this.lastId;
    idle.refresh();
    child.channel?.ref();
    return new Promise((resolve) => {
      this.waiting.set(id, resolve);
      child.send({ id, request });
    });
  }

  private start(): void {
    const child = fork(builtFile('source/launcher-process.js'), {
      execArgv: ['--max-semi-space-size=1'],
      // A debugger or a preloaded module is meant for the service.
      env: { ...process.env, NODE_OPTIONS: '' },
      serialization: 'advanced',
      stdio: 'ignore',
    });
    const idle = setTimeout(() => (this.waiting.size > 0 ? idle.refresh() : this.close()), IDLE_MS).unref();
    const helper = { child, isReady: false, idle };
    this.helper = helper;
    const forget = (): unknown => this.helper === helper && this.close();
    child.on('error', forget).on('disconnect', forget).unref();
    child.channel?.unref();
    child.on('message', ({ id = 0, ending }: { id?: number; ending?: Ending }) => {
      helper.isReady = true;
      this.waiting.get(id)?.(ending);
      this.waiting.delete(id);
      if (this.waiting.size === 0) child.channel?.unref();
    });
  }
}
