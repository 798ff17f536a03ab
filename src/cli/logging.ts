import { type Logger, pino } from 'pino';
import { messageOf } from '../base/refusal.js';
import type { Repository } from '../operations/repository-state.js';

const CLEAR_LINE = '\r\u001b[K';
/** Fewer files than this are read before anyone would look. */
const MIN_FILES_FOR_PROGRESS = 500;

/** JSON lines, or readable text on a terminal. */
export async function createLogger(level: string): Promise<Logger> {
  if (!process.stdout.isTTY) return pino({ level });
  const { build } = await import('pino-pretty');
  return pino(
    { level },
    build({ ignore: 'pid,hostname,reqId', singleLine: true, sync: true, translateTime: 'SYS:HH:MM:ss' }),
  );
}

export function showProgress(repository: Repository): void {
  if (!process.stderr.isTTY) return;
  repository.on('progress', (read, total) => {
    if (total >= MIN_FILES_FOR_PROGRESS)
      process.stderr.write(read < total ? `${CLEAR_LINE}Indexing: ${read} of ${total} files` : CLEAR_LINE);
  });
}

/** Logs each change between failing and working, rather than each attempt. */
export function logRefreshes(repository: Repository, log: Logger): void {
  const failures = new Map<string, string>();
  repository.on('refresh', ({ root, seconds, filesRead, snapshot, error }) => {
    if (snapshot) {
      log[failures.delete(root) ? 'info' : 'debug']({ root, filesRead, ms: Math.round(seconds * 1000) }, 'refreshed');
    } else if (failures.get(root) !== messageOf(error)) {
      failures.set(root, messageOf(error));
      log.error({ root }, messageOf(error));
    }
  });
}
