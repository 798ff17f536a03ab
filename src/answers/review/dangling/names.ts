// Uses that meant something before the change, and mean nothing now.

import { definedIn, findNearUses, isUnresolved, resolveUse } from '../../../analysis/links/breaks.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import type { Use } from '../../../analysis/links/uses.js';
import { groupBy } from '../../../common/base/collections.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { ChangedFile } from '../../../work/changes/model.js';
import { causeOf, linesOf } from '../finding.js';
import type { Impact } from '../impact.js';
import { findOverrides } from '../overrides.js';
import { findLosses, type Loss } from './losses.js';
import { findOldUses, isStillInProduct } from './old-uses.js';
import { severityOfLoss, severityOfUse } from './severity.js';

/** The file that a definition has moved to. One that is renamed has none. */
const findNewHome = (impact: Impact, { target, heir }: Loss): ChangedFile | undefined =>
  heir ? undefined : impact.change.files.find(({ path }) => definedIn(impact.file(path), target.definition).length > 0);

function describeFate({ changed, name, heir }: Loss, home: ChangedFile | undefined): string {
  if (heir) return `${name} is now ${heir.name}`;
  return home ? `${name} is now in ${home.path}` : `${name} is gone from ${changed.path}`;
}

function describeUses(impact: Impact, loss: Loss, home: ChangedFile | undefined, uses: readonly Use[]): string {
  const isTakenFromOldHome = home && uses[0]?.path !== loss.changed.path;
  if (isTakenFromOldHome && dialectOf(loss.old.path)?.sees === 'file') return `taken from ${loss.old.path}`;
  if (uses.some(({ path, end }) => impact.file(path)?.text[end] === '(')) return 'called';
  return uses.every(({ isImport }) => isImport) ? 'imported' : 'used';
}

/** An override that keeps the old name of a renamed method is no longer called. */
function findOrphanedOverrides(impact: Impact, { changed, name, line, target, heir }: Loss): ReviewFinding[] {
  if (!heir) return [];
  const orphans = findOverrides(impact.before, target).flatMap(({ file: { path }, definition }) => {
    const today = impact.file(path);
    const hasFollowed = definedIn(today, { ...definition, name: heir.name }).length > 0;
    return hasFollowed ? [] : definedIn(today, definition).map((one) => ({ path, line: one.definition.lines[0] }));
  });
  return [...groupBy(orphans, ({ path }) => path)].map(([path, own]) => ({
    code: 'dangling_use',
    severity: 'warning',
    path,
    lines: linesOf(own),
    definition: name,
    ...causeOf(impact, changed, line),
    message: `${name} is now ${heir.name} in ${heir.container}, and is still overridden here.`,
  }));
}

/** With more files than this, the word is probably also the name of a library's method. */
const MAX_DOUBTFUL_FILES = 10;

/** The calls, on a receiver of unknown type, of a renamed method whose old name nothing defines any more. */
function findDoubtfulCalls(
  { now, before }: Impact,
  { name, heir, isMember, target, overloads }: Loss,
  told: readonly Use[],
): Map<string, Use[]> {
  if (!isMember || !heir || !before.types.ownerOf(target) || isStillInProduct(now, name)) return new Map();
  const isDoubtful = (use: Use): boolean => {
    const file = now.project.file(use.path);
    if (
      file?.text[use.end] !== '(' ||
      use.certainty === 'text' ||
      told.some(({ path, line }) => path === use.path && line === use.line)
    )
      return false;
    const { value, receiver } = resolveUse(now, file, use);
    return receiver !== undefined && isUnresolved(value);
  };
  const calls = groupBy(findNearUses(now, overloads).filter(isDoubtful), ({ path }) => path);
  return calls.size <= MAX_DOUBTFUL_FILES
    ? calls
    : new Map([...calls].filter(([path]) => told.some((use) => use.path === path)));
}

const ON_UNKNOWN_VALUE = 'A method of the old name is called here, on a value whose type is not known.';

export function findDanglingNames(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  return findLosses(impact, changed).flatMap((loss) => {
    const most = severityOfLoss(impact, loss);
    const uses = (most ? findOldUses(impact, loss) : []).flatMap((use) => {
      const severity = severityOfUse(impact, use, loss);
      return severity ? { ...use, severity } : [];
    });
    if (!most) return [];
    const home = findNewHome(impact, loss);
    const [fate, doubtful] = [describeFate(loss, home), findDoubtfulCalls(impact, loss, uses)];
    const about = { code: 'dangling_use' as const, definition: loss.name, ...causeOf(impact, changed, loss.line) };
    const isByNameAlone = (use: Use): boolean => {
      const file = loss.isMember && !use.isExact ? impact.file(use.path) : undefined;
      return file?.text[use.end] === '(' && isUnresolved(resolveUse(impact.beforeFor(use.path), file, use).value);
    };
    const broken = [...groupBy(uses, ({ path }) => path)].map(([path, own]): ReviewFinding => {
      const others = linesOf(doubtful.get(path) ?? []);
      const perhaps =
        others.length > 0 ? ` Perhaps also on ${others.length > 1 ? 'lines' : 'line'} ${others.join(', ')}.` : '';
      return {
        ...about,
        severity: most === 'error' && own.some(({ severity }) => severity === 'error') ? 'error' : 'warning',
        path,
        lines: linesOf(own),
        message: own.every(isByNameAlone)
          ? `${fate}. ${ON_UNKNOWN_VALUE}`
          : `${fate}, and is still ${describeUses(impact, loss, home, own)} here.${perhaps}`,
      };
    });
    const unsure = [...doubtful]
      .filter(([path]) => broken.every((finding) => finding.path !== path))
      .map(
        ([path, own]): ReviewFinding => ({
          ...about,
          severity: 'info',
          path,
          lines: linesOf(own),
          message: `${fate}. ${ON_UNKNOWN_VALUE}`,
        }),
      );
    return [...broken, ...findOrphanedOverrides(impact, loss), ...unsure];
  });
}
