import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Location } from '../../source/location.js';

/** Not the path of a URL, nor the rest of a relative one. */
const ABSOLUTE_PATH =
  /(?<![\w.~/\\-]|(?<!file):\/(?=\/))(?:file:\/\/)?(?:[A-Za-z]:[\\/]|\/)[\p{L}\p{N}_.@+-]+(?:[\\/][\p{L}\p{N}_.@+-]+)*/gu;

/** `/api/v1/orders` is a route, and `/srv/agents/7` a place on this machine, whether or not its last part is still there. */
function isOfMachine(written: string): boolean {
  const segments = written.replace(/^file:\/\//, '').split(/[\\/]/);
  return segments.length > 2 && existsSync(`${segments.slice(0, 2).join('/')}/`);
}

/** Makes the paths in a worktree relative to it, and blanks every other path of this machine. */
export function withoutMachinePaths(text: string, { root, top, commonDirectory }: Location): string {
  const known = [
    [commonDirectory, '.git'],
    [root, '.'],
    [top, '[top]'],
    [homedir(), '~'],
  ] as const;
  let rest = text;
  for (const [path, stand] of known.filter(([one]) => one.length > 1)) {
    const literal = path.replace(/[^\w]/g, '\\$&');
    rest = rest.replace(new RegExp(`(?<![\\w.-])(?:file://)?${literal}(?![\\w-]|\\.\\w)`, 'g'), stand);
  }
  return rest.replace(ABSOLUTE_PATH, (path) => (isOfMachine(path) ? '[local path]' : path));
}
