// Reads the manual, so that what it prints can be run as printed.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const project = fileURLToPath(new URL('../..', import.meta.url));
export const read = (page) => fs.readFileSync(path.join(project, page), 'utf8');
export const FENCED = /^(`{3,})\w*\n([\s\S]*?)^\1$/gm;
export const printed = (page, words) =>
  [...read(page).matchAll(FENCED)].map((match) => match[2]).find((block) => block.includes(words));
export const DEFAULT_URL = 'http://127.0.0.1:8741';

/** The command and the output of a block that starts with `$`. */
export const session = (page, words) => /^\$ (.+)\n([\s\S]*)/.exec(printed(page, words)).slice(1);
