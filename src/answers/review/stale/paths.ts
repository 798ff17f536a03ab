// The old path of a moved file, in tests, documents and settings.

import { isProgramSource, isTestPath } from '../../../common/formats/file-types.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { modulePathOf } from '../../../snapshot/index/file-names.js';
import type { Check } from '../finding.js';
import type { Impact } from '../impact.js';
import { findStanding } from './standing.js';

const MAX_MOVES = 100;

/** The name that Python imports a file by, from its outermost package down. */
function dottedNameOf({ before }: Impact, path: string): string | undefined {
  const parts = modulePathOf(path).split('/');
  let top = parts.length - 1;
  while (top > 0 && before.project.has(`${parts.slice(0, top).join('/')}/__init__.py`)) top--;
  return path.endsWith('.py') && top < parts.length - 1 ? parts.slice(top).join('.') : undefined;
}

/** `lib/a.js` stands neither in `web/lib/a.js` nor in `lib/a.js.map`. A program's imports are resolved, and not read here. */
function isMention(words: string, file: FileFacts, at: number): boolean {
  const [lead, rest] = [
    file.text.slice(Math.max(0, at - 3), at),
    file.text.slice(at + words.length, at + words.length + 2),
  ];
  const isPath = words.includes('/');
  if (/[\w./@-]$/.test(lead.replace(/(?<![\w./])\.\/$/, '')) || (isPath && /^[.-]\w/.test(rest))) return false;
  // A test makes up files of its own, but patches a module by its true name.
  return !isProgramSource(file.path) || (!isPath && file.inertAt(at)?.isComment === false);
}

export const findStalePaths: Check = ({ impact }) =>
  impact.change.files
    .filter(({ status, path }) => status === 'renamed' && !isTestPath(path))
    .slice(0, MAX_MOVES)
    .flatMap(({ path, from = path }) => {
      // A module that became a package keeps its name.
      const isImportable =
        modulePathOf(from) === modulePathOf(path) || impact.now.project.has(`${modulePathOf(from)}/__init__.py`);
      const spellings = [from.includes('/') ? from : undefined, isImportable ? undefined : dottedNameOf(impact, from)];
      return (impact.now.project.has(from) ? [] : spellings).flatMap((words) =>
        (words ? findStanding(impact, words, (file, at) => isMention(words, file, at)) : []).map(
          (place): ReviewFinding => ({
            code: 'stale_text',
            severity: 'warning',
            ...place,
            because: path,
            message: `${from} is now ${path}, and ${words === from ? 'its old path' : words} still stands here.`,
          }),
        ),
      );
    });
