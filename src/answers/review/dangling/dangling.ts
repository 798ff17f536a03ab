import type { ReviewFinding } from '../../../common/schema/review.js';
import type { Impact } from '../impact.js';
import { findUnassigned } from './commonjs.js';
import { findDroppedImports } from './dropped-imports.js';
import { findLostDefault, findUnexported } from './exports.js';
import { findDanglingFields } from './fields.js';
import { findDanglingImports } from './imports.js';
import { findDanglingNames } from './names.js';
import { findNoLongerPassedOn } from './passed-on.js';
import { findUsesOfRemovedFields } from './removed-fields.js';

export function findDanglingIn(impact: Impact): ReviewFinding[] {
  return impact.change.files.flatMap((changed) => {
    const imports = findDanglingImports(impact, changed);
    // A file whose import is told of needs no word of each name that it took.
    const told = new Set(changed.status === 'modified' ? [] : imports.map(({ path }) => path));
    const names = [
      findDanglingNames,
      findUnexported,
      findLostDefault,
      findDroppedImports,
      findDanglingFields,
      findUsesOfRemovedFields,
    ].flatMap((find) => find(impact, changed));
    const isNew = ({ path, definition }: ReviewFinding): boolean =>
      !names.some((one) => one.path === path && one.definition === definition);
    const others = [findUnassigned, findNoLongerPassedOn].flatMap((find) => find(impact, changed)).filter(isNew);
    return [...imports, ...[...names, ...others].filter(({ path }) => !told.has(path))];
  });
}
