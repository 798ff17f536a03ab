// A field that is renamed, and still used under its old name.

import { isUnresolved, resolveField, typeOfReceiver } from '../../../analysis/links/breaks.js';
import { codeIn, findWord } from '../../../analysis/links/code.js';
import { declaresField } from '../../../analysis/links/declarations.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import { isWrittenAsCode } from '../../../snapshot/index/words.js';
import { findRenamedFields } from '../../../work/changes/lost-names.js';
import type { ChangedFile } from '../../../work/changes/model.js';
import { causeOf, isSample, linesOf } from '../finding.js';
import type { Impact } from '../impact.js';
import { isStillInProduct } from './old-uses.js';

export function findDanglingFields(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  const { family } = dialectOf(changed.path) ?? {};
  const [old, file] = [impact.oldFile(changed), impact.file(changed.path)];
  if (!family || !old || !file || isSample(changed.path)) return [];
  const renamed = findRenamedFields(old, file, changed.hunks).filter(({ name }) => isWrittenAsCode(name));
  return renamed.flatMap(({ name, heir, line }) => {
    const holders = impact.now.project
      .holders(name)
      .flatMap((path) => (dialectOf(path)?.family === family && impact.file(path)) || []);
    if (isStillInProduct(impact.now, name) || holders.some((one) => !isSample(one.path) && declaresField(one, name)))
      return [];
    return holders.flatMap((user): ReviewFinding | [] => {
      const code = codeIn(user);
      const uses = findWord(code.text, name).filter((at) => {
        const { value, receiver } = resolveField(impact.now, user, at, at + name.length);
        const type = receiver && typeOfReceiver(impact.now, receiver);
        const isOfOurType = type?.is === 'definition' && type.file.path === changed.path;
        return (
          receiver !== undefined &&
          (isUnresolved(value) || (value?.is === 'foreign' && isOfOurType)) &&
          !impact.isAdded(user.path, code.lineAt(at))
        );
      });
      if (uses.length === 0) return [];
      return {
        code: 'dangling_use',
        severity: 'warning',
        path: user.path,
        lines: linesOf(uses.map((at) => ({ line: code.lineAt(at) }))),
        definition: name,
        ...causeOf(impact, changed, line),
        message: `The field ${name} is now ${heir}, and one of the old name is still used here.`,
      };
    });
  });
}
