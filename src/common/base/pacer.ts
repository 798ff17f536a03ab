import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 10;

/** Await the result between the steps of long work: it lets other requests in every few milliseconds. */
export function pacer(): () => Promise<void> | undefined {
  let since = performance.now();
  return () =>
    performance.now() - since < SLICE_MS
      ? undefined
      : nextTurn().then(() => {
          since = performance.now();
        });
}

const pace = pacer();
let lastInLine: Promise<void> = Promise.resolve();

/** As `pacer`, for many tasks that run side by side: they go on one at a time, in the order in which they asked. */
export function takeTurn(): Promise<void> {
  lastInLine = lastInLine.then(pace);
  return lastInLine;
}

/** Lets the event loop turn between the passes of a long job. */
export async function inTurns<Result>(passes: Generator<undefined, Result>): Promise<Result> {
  for (let pass = passes.next(); ; pass = passes.next()) {
    if (pass.done) return pass.value;
    await nextTurn();
  }
}
