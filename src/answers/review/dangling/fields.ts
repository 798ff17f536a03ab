// A field or a variant of an enum that is renamed, and still used under its old name.

import { isUnresolved, makesNamesAtRunTime, resolveField, typeOfReceiver } from '../../../analysis/links/breaks.js';
import { codeIn, findWord } from '../../../analysis/links/code.js';
import { declaresField } from '../../../analysis/links/declarations.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { TYPE_KINDS, type Value } from '../../../analysis/links/value.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { isWrittenAsCode } from '../../../snapshot/index/words.js';
import { findRenamedFields } from '../../../work/changes/lost-names.js';
import type { ChangedFile } from '../../../work/changes/model.js';
import { causeOf, isSample, linesOf } from '../finding.js';
import type { Impact } from '../impact.js';
import { isStillInProduct } from './old-uses.js';

export function findDanglingFields(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  const { now } = impact;
  const { family } = dialectOf(changed.path) ?? {};
  const [old, file] = [impact.oldFile(changed), impact.file(changed.path)];
  if (!family || !old || !file || isSample(changed.path)) return [];
  const filesAt = (paths: readonly string[]): FileFacts[] =>
    paths.flatMap((path) => (dialectOf(path)?.family === family && impact.file(path)) || []);
  return findRenamedFields(old, file, changed.hunks).flatMap(({ name, heir = '', line }) => {
    const holders = now.project.holders(name);
    // Such a name is this field on any value. Another is only on a value that is known to have the new one.
    const isDistinct =
      isWrittenAsCode(name) &&
      !isStillInProduct(now, name) &&
      !filesAt(holders).some((one) => !isSample(one.path) && declaresField(one, name));
    if (!isDistinct && makesNamesAtRunTime(now, file, true)) return [];
    const owner = old.definitions.findLast(
      ({ kind, lines }) => TYPE_KINDS.has(kind) && lines[0] <= line && line <= lines[1],
    );
    const near = new Set([changed.path, ...(owner ? now.project.holders(owner.name) : [])]);
    const hasHeir = (type: Value): boolean => {
      const member =
        type.is === 'definition' && (isDistinct || !type.isGuess) ? now.memberOf(type, heir, 'field') : undefined;
      return member?.is === 'variable' && member.file.path === changed.path;
    };
    return filesAt(isDistinct ? holders : holders.filter((path) => near.has(path))).flatMap(
      (user): ReviewFinding | [] => {
        const code = codeIn(user);
        const uses = findWord(code.text, name).flatMap((at) => {
          const { value, receiver } = resolveField(now, user, at, at + name.length);
          const isMissing = isUnresolved(value) || value?.is === 'foreign';
          if (!receiver || !isMissing || impact.isAdded(user.path, code.lineAt(at))) return [];
          const isTied = hasHeir(typeOfReceiver(now, receiver));
          return isTied || (isDistinct && isUnresolved(value)) ? { line: code.lineAt(at), isTied } : [];
        });
        if (uses.length === 0) return [];
        return {
          code: 'dangling_use',
          severity: 'warning',
          path: user.path,
          lines: linesOf(uses),
          definition: name,
          ...causeOf(impact, changed, line),
          message: uses.some(({ isTied }) => isTied)
            ? `${name} is now ${heir}, and is still used here.`
            : `The field ${name} is now ${heir}, and one of the old name is still used here.`,
        };
      },
    );
  });
}
