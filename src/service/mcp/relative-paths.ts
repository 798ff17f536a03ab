import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { resolveFrom } from '../../common/base/paths.js';
import { MAX_PROMPT_LENGTH } from '../../common/formats/request-kind.js';
import { writtenPaths } from '../../common/formats/written-paths.js';

// A session in a package of a monorepo types paths from there, while requests and answers give them from the root.

/** Where a session works. */
export interface WorkingDirectory {
  root: string;
  /** From the root. */
  directory: string;
}

/** A stack trace can name more files than are worth a look at the disk. */
const MAX_PATHS = 200;
const LINES = /:\d+(?:-\d+)?$/;

/** How many of its last segments do not exist. */
function countMissing(root: string, path: string): number {
  const segments = path.split('/');
  const first = segments.findIndex((_, at) => !existsSync(join(root, ...segments.slice(0, at + 1))));
  return first < 0 ? 0 : segments.length - first;
}

/** A typed path, from the root. It is read from the session's directory, unless more of it exists from the root. */
export function pathFromRoot({ root, directory }: WorkingDirectory, typed: string): string {
  if (directory === '.' || typed.trim() === '' || typed.includes('://')) return typed;
  const written = typed.trim().replaceAll('\\', '/');
  const [near, far] = [directory, '.'].map((from) => resolveFrom(from, written));
  if (near === undefined || far === undefined) return near ?? typed;
  const [lackingNear = 0, lackingFar = 0] = [near, far].map((path) => countMissing(root, path.replace(LINES, '')));
  return lackingNear <= lackingFar ? near : typed;
}

/** The text, with each file that it names from the session's directory named from the root. */
export function withPathsFromRoot({ root, directory }: WorkingDirectory, text: string): string {
  if (directory === '.') return text;
  let [result, from, count] = ['', 0, 0];
  for (const { path, start, end } of writtenPaths(text)) {
    if (++count > MAX_PATHS) break;
    const near = resolveFrom(directory, path);
    if (start < from || near === undefined || !existsSync(join(root, near))) continue;
    result += text.slice(from, start) + near;
    from = end;
  }
  const whole = result + text.slice(from);
  return whole.length > MAX_PROMPT_LENGTH ? text : whole;
}
