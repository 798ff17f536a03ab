// Where a change meets other work, or leaves its own.

import { present } from '../../common/base/collections.js';
import { containsPath } from '../../common/base/paths.js';
import { isTestPath } from '../../common/formats/file-types.js';
import { isBookkeeping } from '../../snapshot/catalog/conventions/defaults.js';
import { describeCollision } from '../../work/changes/wording.js';
import { type Check, linesOf } from './finding.js';

export const findCollisions: Check = ({ collisions, impact }) =>
  collisions
    .filter(({ kind }) => kind !== 'file')
    .map((collision) => {
      const {
        path: shared,
        usedIn,
        userSide,
        names,
        lines: [own = []],
        definition,
      } = collision;
      const met = userSide === 0 ? (usedIn ?? shared) : shared;
      const path = impact.change.files.find(({ from }) => from === met)?.path ?? met;
      const lines = present(linesOf(own.map(([line]) => ({ line }))));
      const message = `Against ${names[1]}: ${describeCollision(collision, { isOwn: true })}`;
      return {
        code: 'collision',
        severity: 'warning',
        path,
        lines,
        definition,
        because: path,
        because_line: lines?.[0],
        message,
      };
    });

export const findOutOfScope: Check = ({ impact, scope }) =>
  impact.change.files
    .filter(
      ({ path }) =>
        scope && !isBookkeeping(path) && !isTestPath(path) && !scope.paths.some((own) => containsPath(own, path)),
    )
    .map(({ path, lines }) => ({
      code: 'out_of_scope',
      severity: 'info',
      path,
      because: path,
      because_line: lines[0]?.[0],
      message: `It lies outside the scope of ${scope?.of}: ${scope?.paths.slice(0, 5).join(', ')}.`,
    }));
