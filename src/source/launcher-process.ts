// The other end of `Launcher`.

import { setMaxListeners } from 'node:events';
import { type Launch, launch } from './launch.js';

const stop = new AbortController();
setMaxListeners(0, stop.signal);

process.on('message', async ({ id, request }: { id: number; request: Launch }) => {
  // What cannot be started here is tried again by the service, which then reports why.
  const ending = await launch(request, stop.signal).catch(() => undefined);
  if (process.connected) process.send?.({ id, ending }, undefined, undefined, () => undefined);
});
// This comes however the service ends, so no program outlives it.
process.on('disconnect', () => stop.abort());
process.send?.({});
