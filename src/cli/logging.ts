import type { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import { messageOf, oneLine } from '../common/base/refusal.js';
import type { RepositoryEvents } from '../service/operations/repository-state.js';

/** JSON lines, or readable text on a terminal. */
export async function createLogger(level: string): Promise<Logger> {
  const { pino } = await import('pino');
  if (!process.stdout.isTTY) return pino({ level });
  const { build } = await import('pino-pretty');
  return pino(
    { level },
    build({ ignore: 'pid,hostname,reqId', singleLine: true, sync: true, translateTime: 'SYS:HH:MM:ss' }),
  );
}

/** Logs each change between failing and working, rather than each attempt. A refresh that a shutdown cuts off is no failure. */
export function logRefreshes(
  repository: EventEmitter<RepositoryEvents>,
  log: Logger,
  shutdown: { isStopping: boolean },
): void {
  const failures = new Map<string, string>();
  repository.on('refresh', ({ root, seconds, filesRead, snapshot, error }) => {
    if (snapshot) {
      log[failures.delete(root) ? 'info' : 'debug']({ root, filesRead, ms: Math.round(seconds * 1000) }, 'refreshed');
    } else if (!shutdown.isStopping && failures.get(root) !== messageOf(error)) {
      failures.set(root, messageOf(error));
      log.error({ root }, messageOf(error));
    }
  });
}

const CLEAR_LINE = '\r\u001b[K';
/** Fewer files than this are read before anyone would look. */
const MIN_FILES_FOR_PROGRESS = 500;

export function showProgress(repository: EventEmitter<RepositoryEvents>): void {
  if (!process.stderr.isTTY) return;
  repository.on('progress', (read, total) => {
    if (total >= MIN_FILES_FOR_PROGRESS)
      process.stderr.write(read < total ? `${CLEAR_LINE}Indexing: ${read} of ${total} files` : CLEAR_LINE);
  });
}

/** One line on standard error. Standard output may become part of a prompt. */
export const tell = (message: string): void => void process.stderr.write(`majordomus-api: ${oneLine(message)}\n`);
