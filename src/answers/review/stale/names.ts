// The old name of a renamed definition, in tests, documents and settings.

import { codeIn, findWord } from '../../../analysis/links/code.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { findDefined } from '../../../analysis/links/project.js';
import { isTopLevel } from '../../../analysis/links/scopes.js';
import type { Defined } from '../../../analysis/links/value.js';
import { nameOf } from '../../../common/base/paths.js';
import { isProgramSource, isProse, isTestPath } from '../../../common/formats/file-types.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { isWrittenAsCode } from '../../../snapshot/index/words.js';
import { type Check, causeOf, isSample } from '../finding.js';
import type { Impact } from '../impact.js';
import { findStanding } from './standing.js';

/** A definition that a script or a test keeps to itself is not what a document speaks of. */
function isPublic({ file, definition }: Defined): boolean {
  if (isTestPath(file.path)) return false;
  if (dialectOf(file.path)?.family !== 'javascript' || !isTopLevel(file, definition)) return true;
  return (
    /\bexports?\b/.test(file.signature(definition)) ||
    file.imports.bindings.some(({ kind, name }) => kind === 'export' && name === definition.name)
  );
}

/** Another definition has the name, or the change keeps it as an alias. */
function isStillOffered(impact: Impact, path: string, name: string): boolean {
  const file = impact.file(path);
  return (
    findDefined(impact.now.project, name).some(isPublic) ||
    (file !== undefined && findWord(file.masked.code, name).some((at) => impact.isAdded(path, codeIn(file).lineAt(at))))
  );
}

/** In a program only a string counts, since its code is resolved. A plain word counts only between backticks. */
function isMention(was: Defined, file: FileFacts, at: number): boolean {
  const { name } = was.definition;
  if (isProgramSource(file.path) && file.inertAt(at)?.isComment !== false) return false;
  const isQuoted = /^`[`(]/.test(`${file.text[at - 1]}${file.text[at + name.length]}`);
  return isWrittenAsCode(name) || (isQuoted && isProse(file.path) && isTopLevel(was.file, was.definition));
}

export const findStaleNames: Check = ({ impact }) =>
  impact.touched('removed').flatMap(({ changed, old: [was] }) => {
    const heir = was && !isTestPath(changed.path) ? impact.heirOf(changed, was.definition) : undefined;
    if (!was || !heir || isStillOffered(impact, changed.path, was.definition.name)) return [];
    const { name, lines } = was.definition;
    // Documents have examples of their own, which take the same plain names.
    const isAbout = ({ path, text }: FileFacts): boolean =>
      !isSample(changed.path) || isSample(path) || text.includes(nameOf(changed.path));
    return findStanding(impact, name, (file, at) => isAbout(file) && isMention(was, file, at)).map(
      (place): ReviewFinding => ({
        code: 'stale_text',
        severity: 'warning',
        ...place,
        definition: name,
        ...causeOf(impact, changed, lines[0]),
        message: `${name} is now ${heir.name}, and still stands here.`,
      }),
    );
  });
