// Preloaded into the service: a worker thread exits when it opens a file, while the marker file exists.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (!isMainThread) {
  const { openSync } = fs;
  fs.openSync = (...args) => (fs.existsSync(process.env.DYING_WORKER_MARKER) ? process.exit(1) : openSync(...args));
  syncBuiltinESMExports();
}
