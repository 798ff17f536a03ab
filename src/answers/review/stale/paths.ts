// The old path of a moved file, wherever it is written as text.

import { codeIn } from '../../../analysis/links/code.js';
import { directoryOf, nameOf, resolveFrom } from '../../../common/base/paths.js';
import { isProgramSource, isTestPath } from '../../../common/formats/file-types.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { modulePathOf } from '../../../snapshot/index/file-names.js';
import type { Check } from '../finding.js';
import type { Impact } from '../impact.js';
import { findStanding, type Place } from './standing.js';

const MAX_MOVES = 100;
const MAX_PATH_LENGTH = 300;

/** The name that Python imports a file by, from its outermost package down. */
function dottedNameOf({ before }: Impact, path: string): string | undefined {
  const parts = modulePathOf(path).split('/');
  let top = parts.length - 1;
  while (top > 0 && before.project.has(`${parts.slice(0, top).join('/')}/__init__.py`)) top--;
  return path.endsWith('.py') && top < parts.length - 1 ? parts.slice(top).join('.') : undefined;
}

/** A program's imports are resolved, and its comments and code name no files. */
const isText = (file: FileFacts, at: number): boolean =>
  !isProgramSource(file.path) || (file.inertAt(at)?.isComment === false && !codeIn(file).importAt(at));

/** Whether the path whose file name is at an offset leads to `from`: from the root, or from where it is written. */
function namesPath(from: string, file: FileFacts, at: number): boolean {
  const end = at + nameOf(from).length;
  const lead = /[\w./@-]*$/.exec(file.text.slice(Math.max(0, at - MAX_PATH_LENGTH), at))?.[0] ?? '';
  // A test makes up files of its own, and a bare name may be any file's.
  if (
    !lead.endsWith('/') ||
    /^[.-]\w/.test(file.text.slice(end, end + 2)) ||
    (isProgramSource(file.path) && isTestPath(file.path))
  )
    return false;
  return ['.', directoryOf(file.path)].some((directory) => resolveFrom(directory, lead + nameOf(from)) === from);
}

function findMentions(impact: Impact, from: string, to: string): (Place & { words: string })[] {
  // A module that became a package keeps its name.
  const isImportable =
    modulePathOf(from) === modulePathOf(to) || impact.now.project.has(`${modulePathOf(from)}/__init__.py`);
  const dotted = isImportable ? undefined : dottedNameOf(impact, from);
  const find = (words: string, isMention: (file: FileFacts, at: number) => boolean): Place[] =>
    findStanding(impact, words, (file, at) => isText(file, at) && isMention(file, at), { inCodeToo: true });
  const byPath = find(nameOf(from), (file, at) => namesPath(from, file, at));
  const byName = dotted ? find(dotted, ({ text }, at) => text[at - 1] !== '.') : [];
  return [
    ...byPath.map((place) => ({ ...place, words: 'its old path' })),
    ...byName.map((place) => ({ ...place, words: `the name ${dotted}` })),
  ];
}

export const findStalePaths: Check = ({ impact }) =>
  impact.change.files
    .filter(
      ({ status, path, from = path }) => status === 'renamed' && !isTestPath(path) && !impact.now.project.has(from),
    )
    .slice(0, MAX_MOVES)
    .flatMap(({ path, from = path }) =>
      findMentions(impact, from, path).map(
        ({ words, ...place }): ReviewFinding => ({
          code: 'stale_text',
          severity: 'warning',
          ...place,
          because: path,
          message: `${from} is now ${path}, and ${words} still stands here.`,
        }),
      ),
    );
