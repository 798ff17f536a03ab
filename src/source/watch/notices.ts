// All that depends on how inotify and libuv behave. The kernel keeps one queue for the process, so this state is global too.

import { watch } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { coalesce } from '../../common/base/coalesce.js';
import { readGitFile } from '../location.js';

/** Watches the entries of one directory. A test hands in one that fails, or that hears nothing. */
export type WatchFunction = (directory: string, hear: (name: string | null) => void) => { close(): void };

export const watchOnDisk: WatchFunction = (directory, hear) =>
  watch(directory, { persistent: false }, (_kind, name) => hear(name)).on('error', () => hear(null));

let burstSize: number | undefined;
let heardInTurn = 0;
let overflows = 0;

/**
 * libuv drops the kernel's notice of an overflow, but empties the queue in one turn. So a turn with half as many events
 * as the queue holds counts as one.
 */
function countEvent(): void {
  burstSize ??= Math.ceil((Number(readGitFile('/proc/sys/fs/inotify/max_queued_events')) || 2048) / 2);
  if (heardInTurn++ === 0)
    setImmediate(() => {
      heardInTurn = 0;
    });
  if (heardInTurn === burstSize) overflows++;
}

/** While it stays the same, no event was lost. */
export const overflowCount = (): number => overflows;

/** Waits until every event from before the call was heard. The kernel is polled between any two turns. */
export async function hearAll(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** The kernel queues an event for each, which libuv does not show. */
const CLOSED_AT_ONCE = 128;
const toClose: { close(): void }[] = [];

/** The events of a closed watch cannot be counted, so it is closed only just after the queue was emptied. */
const closeSome = coalesce(async (): Promise<void> => {
  await hearAll();
  for (const handle of toClose.splice(0, CLOSED_AT_ONCE)) handle.close();
  if (toClose.length > 0) void closeSome();
});

/** Starts a watch whose events are counted, and gives the function that ends it. */
export function listen(open: WatchFunction, directory: string, hear: (name: string | null) => void): () => void {
  let isOpen = true;
  const handle = open(directory, (name) => {
    countEvent();
    if (isOpen) hear(name);
  });
  return () => {
    isOpen = false;
    toClose.push(handle);
    void closeSome();
  };
}
