import { move, Piscina, transferableSymbol, valueSymbol } from 'piscina';
import { messageOf, Refusal } from './refusal.js';

type Tasks<Module> = { [Name in keyof Module]: (input: never) => unknown };

/** A task's own error comes back as a value, which tells it from the death of its worker. */
type Outcome<Value> = { value: Value } | { error: unknown };

/** The buffers of the typed arrays in `value` or its parts, which then cross between threads without a copy. */
export const buffersOf = (...values: object[]): ArrayBuffer[] =>
  values.flatMap((value) =>
    Object.values(value).flatMap((item) => (ArrayBuffer.isView(item) ? (item.buffer as ArrayBuffer) : [])),
  );

/** Wraps what a worker's module exports. `given` names the buffers that are handed over with the result. */
export const task =
  <Input, Value>(work: (input: Input) => Value, given: (value: Value, input: Input) => ArrayBuffer[] = () => []) =>
  (input: Input): Outcome<Value> => {
    try {
      const value = work(input);
      const envelope = { [transferableSymbol]: given(value, input), [valueSymbol]: { value } };
      return move(envelope) as unknown as Outcome<Value>;
    } catch (error) {
      return { error };
    }
  };

/** A worker that has had nothing to do for this long ends, and gives its memory back. */
const IDLE_MS = 30_000;

/** Runs the functions that a module exports in worker threads. A worker that dies is replaced. */
export class WorkerPool<Module extends Tasks<Module>> {
  private readonly pool: Piscina;

  constructor(module: URL, threads: number) {
    this.pool = new Piscina({
      filename: module.href,
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: IDLE_MS,
      concurrentTasksPerWorker: 2,
      // Waiting in Atomics would keep a worker from ever collecting its garbage.
      atomics: 'disabled',
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    // A death also rejects the worker's tasks, which is where it is reported.
    this.pool.on('error', () => undefined);
  }

  async run<Name extends keyof Module & string>(
    name: Name,
    input: Parameters<Module[Name]>[0],
    transfer: ArrayBuffer[] = [],
  ): Promise<Extract<ReturnType<Module[Name]>, { value: unknown }>['value']> {
    const outcome = await this.pool.run(input, { name, transferList: transfer }).catch((error) => {
      throw new Refusal('unavailable', `A worker thread failed (${messageOf(error)}). Ask again.`);
    });
    if ('error' in outcome) throw outcome.error;
    return outcome.value;
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
