import { createRequire } from 'node:module';
import type { Piscina } from 'piscina';
import { messageOf, Refusal } from './refusal.js';

/** Loaded on first use, since a short command seldom starts a worker. */
const loadPiscina = (): typeof import('piscina') => createRequire(import.meta.url)('piscina');

type Task<Input, Value> = ((input: Input) => Outcome<Value>) & { work(input: Input): Value };
type Tasks<Module> = { [Name in keyof Module]: Task<never, unknown> };

/** A task's own error comes back as a value, which tells it from the death of its worker. */
type Outcome<Value> = { value: Value } | { error: unknown };

/** The buffers of the typed arrays in `value` or its parts, which then cross between threads without a copy. */
export const buffersOf = (...values: object[]): ArrayBuffer[] =>
  values.flatMap((value) =>
    Object.values(value).flatMap((item) => (ArrayBuffer.isView(item) ? (item.buffer as ArrayBuffer) : [])),
  );

/** Wraps what a worker's module exports. `given` names the buffers that are handed over with the result. */
export function task<Input, Value>(
  work: (input: Input) => Value,
  given: (value: Value, input: Input) => ArrayBuffer[] = () => [],
): Task<Input, Value> {
  const inWorker = (input: Input): Outcome<Value> => {
    try {
      const value = work(input);
      const { move, transferableSymbol, valueSymbol } = loadPiscina();
      const envelope = { [transferableSymbol]: given(value, input), [valueSymbol]: { value } };
      return move(envelope as never) as unknown as Outcome<Value>;
    } catch (error) {
      return { error };
    }
  };
  return Object.assign(inWorker, { work });
}

/** A worker that has had nothing to do for this long ends, and gives its memory back. */
const IDLE_MS = 30_000;

/** Runs the functions that a module exports in worker threads. A worker that dies is replaced. */
export class WorkerPool<Module extends Tasks<Module>> {
  private pool?: Piscina;
  private running = 0;

  /** `inline.ms` is how much work this thread does itself before it starts any worker, which suits a short command. */
  constructor(
    private readonly module: URL,
    private readonly threads: number,
    private readonly inline?: { tasks(): Promise<Module>; ms: number },
  ) {}

  private open(): Piscina {
    const pool = new (loadPiscina().Piscina)({
      filename: this.module.href,
      minThreads: 0,
      maxThreads: this.threads,
      idleTimeout: IDLE_MS,
      concurrentTasksPerWorker: 2,
      // Waiting in Atomics would keep a worker from ever collecting its garbage.
      atomics: 'disabled',
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    // A death also rejects the worker's tasks, which is where it is reported.
    return pool.on('error', () => undefined);
  }

  /** A worker keeps the memory of its largest job, so after one those that are idle end. New ones start on demand. */
  endIfIdle(): void {
    if (this.running > 0) return;
    void this.pool?.destroy();
    this.pool = undefined;
  }

  async run<Name extends keyof Module & string>(
    name: Name,
    input: Parameters<Module[Name]>[0],
    transfer: ArrayBuffer[] = [],
  ): Promise<ReturnType<Module[Name]['work']>> {
    const { inline } = this;
    const tasks = await inline?.tasks();
    if (tasks && inline && inline.ms > 0) {
      const started = performance.now();
      const value = tasks[name].work(input as never);
      inline.ms -= performance.now() - started;
      return value as ReturnType<Module[Name]['work']>;
    }
    this.running++;
    this.pool ??= this.open();
    const outcome = await this.pool
      .run(input, { name, transferList: transfer })
      .catch((error) => {
        throw new Refusal('unavailable', `A worker thread failed (${messageOf(error)}). Ask again.`);
      })
      .finally(() => this.running--);
    if ('error' in outcome) throw outcome.error;
    return outcome.value;
  }

  async close(): Promise<void> {
    await this.pool?.destroy();
  }
}
