import { asCalled, findNearUses } from '../../../analysis/links/breaks.js';
import { Linker } from '../../../analysis/links/linker.js';
import { projectOf } from '../../../analysis/links/project.js';
import { compareCertainty, findDefined, type Use, UseFinder, withQualifier } from '../../../analysis/links/uses.js';
import type { Defined } from '../../../analysis/links/value.js';
import { firstLine } from '../../../analysis/rank/terms.js';
import { groupBy, remember } from '../../../common/base/collections.js';
import { compareText } from '../../../common/base/order.js';
import { directoryOf } from '../../../common/base/paths.js';
import { counted } from '../../../common/base/text.js';
import { isProgramSource, isTestPath } from '../../../common/formats/file-types.js';
import { concernsEveryUse } from '../../../common/formats/request-kind.js';
import type { MapRow } from '../../../common/schema/map.js';
import type { Certainty } from '../../../common/schema/symbols.js';
import { findDefiners } from '../../../snapshot/catalog/symbol-lookup.js';
import type { Impact } from '../../review/impact.js';
import type { Prepared } from '../plan.js';
import type { Task } from '../task.js';

const MAX_NAMES = { named: 3, changed: 12 };
/** A name that more files hold than this is not resolved, and they are counted by directory. */
const MAX_FILES = { usual: 25, sweep: 400 };
/** Of a name with more definitions than this, the task does not say which it means. */
const MAX_DEFINERS = 3;
/** Up to this many files that possibly use a changed definition are listed. More are counted. */
const FEW = 3;
const MAX_DIRECTORIES = 6;
export const MAX_USE_LINES = 50;

export const isSweep = ({ intent = '', change }: Task): boolean =>
  change !== undefined || concernsEveryUse(firstLine(intent));

/** The rows of a name that too many files hold. */
export function byDirectory(name: string, paths: readonly string[]): MapRow[] {
  const topOf = (path: string): string => directoryOf(path).split('/').slice(0, 2).join('/');
  const groups = [...groupBy(paths, topOf)].sort(([a, x], [b, y]) => y.length - x.length || compareText(a, b));
  const listed = groups.filter(([directory]) => directory !== '.').slice(0, MAX_DIRECTORIES);
  const rest = groups.filter((group) => !listed.includes(group)).flatMap(([, files]) => files);
  return [...listed, ...(rest.length > 0 ? [['.', rest] as const] : [])].map(([path, files]) => ({
    path,
    role: 'use',
    definition: name,
    files: files.length,
    reason: `${counted(files.length, files === rest ? 'other file' : 'file')} under it may use ${name}.`,
  }));
}

/** A name whose users the task has to mind. */
interface Subject {
  name: string;
  targets: readonly Defined[];
  /** The task's first line has it. Otherwise the change touches it. */
  isNamed: boolean;
}

const linkers = new WeakMap<Task, Linker>();

export function linkerFor(task: Task): Linker {
  return task.evidence?.impact.now ?? remember(linkers, task, () => new Linker(projectOf(task.snapshot)));
}

function namedSubjects({ task, ranking }: Pick<Prepared, 'task' | 'ranking'>): Subject[] {
  const inTitle = task.intent ? (ranking?.names ?? []).filter((one) => one.inTitle) : [];
  // In `Order.total`, the class only says which `total` is meant.
  const named = inTitle.filter(({ name }) => !inTitle.some(({ qualifier }) => qualifier === name));
  return [...new Map(named.map((one) => [one.name, one])).values()]
    .filter(
      ({ name, qualifier }) =>
        isSweep(task) || findDefiners(task.snapshot, name).length <= (qualifier ? MAX_FILES.usual : MAX_DEFINERS),
    )
    .map(({ name, qualifier }) => {
      const all = findDefined(linkerFor(task).project, name).filter(({ file }) => !task.whyDenied(file.path));
      return { name, targets: withQualifier(all, qualifier), isNamed: true };
    })
    .filter(({ targets }) => isSweep(task) || new Set(targets.map(({ file }) => file)).size <= MAX_DEFINERS)
    .slice(0, MAX_NAMES.named);
}

/** Those most likely to break a user come first. */
function changedSubjects({ evidence }: Task): Subject[] {
  const { impact } = evidence ?? {};
  return (['removed', 'signature', 'edited'] as const)
    .flatMap((change) => impact?.touched(change) ?? [])
    .filter(
      ({ changed, touched, now }) =>
        !isTestPath(changed.path) &&
        (now.length > 0 ||
          !changed.definitions.some(({ name, change }) => name === touched.container && change === 'removed')),
    )
    .slice(0, MAX_NAMES.changed)
    .map(({ touched, old, now }) => {
      const targets = now.length > 0 ? now.map((one) => asCalled((impact as Impact).now, one)) : old;
      return { name: targets[0]?.definition.name ?? touched.name, targets, isNamed: false };
    });
}

const VERBS: Record<Certainty, string> = { sure: 'uses', possible: 'may use', text: 'mentions' };

function rowsOf({ task, ranking }: Prepared, { name, targets, isNamed }: Subject): MapRow[] {
  const { snapshot, evidence } = task;
  const linker = linkerFor(task);
  const wantsText = isNamed && isSweep(task);
  // A report needs to know who relies on a name. Its tests are chosen apart.
  const skipsTests = isNamed && ranking?.isReport === true;
  const isWanted = (path: string): boolean =>
    !task.whyDenied(path) && (wantsText || (isProgramSource(path) && !(skipsTests && isTestPath(path))));
  const holders = isNamed ? linker.project.holders(name).filter(isWanted) : [];
  if (holders.length > MAX_FILES[wantsText ? 'sweep' : 'usual']) return byDirectory(name, holders);
  const found = isNamed
    ? new UseFinder(linker, name, targets).findAll(isWanted)
    : findNearUses(linker, targets, isWanted);
  const uses = found.filter(
    ({ path, line, certainty, isDefinition }) =>
      !(isDefinition && certainty === 'sure') &&
      (wantsText || certainty !== 'text') &&
      (isNamed || !evidence?.impact.isAdded(path, line)),
  );
  const isCode = ({ path }: MapRow): boolean => snapshot.objectAt(path)?.role === 'code';
  const rows = [...groupBy(uses, ({ path }) => path)]
    .map(([path, all]): MapRow & Pick<Use, 'certainty'> => {
      const { certainty } = all.toSorted(compareCertainty)[0] as Use;
      const lines = all.filter((use) => isNamed || use.certainty === certainty).map(({ line }) => line);
      const reason = `It ${VERBS[certainty]} ${name} on ${counted(lines.length, 'line')}.`;
      return {
        path,
        role: 'use',
        line: lines[0],
        lines: lines.slice(0, MAX_USE_LINES),
        definition: name,
        certainty,
        reason,
      };
    })
    .sort((a, b) => compareCertainty(a, b) || Number(isCode(b)) - Number(isCode(a)));
  const sure = rows.filter(({ certainty }) => certainty === 'sure');
  const files = rows.length - sure.length;
  if (isNamed || files <= FEW) return rows;
  const reason = `${counted(files, 'other file')} may use ${name}.`;
  return [...sure, { path: '.', role: 'use', definition: name, certainty: 'possible', files, reason }];
}

/** The files that use a definition which the task names or changes. */
export function useRows(prepared: Prepared): MapRow[] {
  const subjects = groupBy([...namedSubjects(prepared), ...changedSubjects(prepared.task)], ({ name }) => name);
  return [...subjects.values()].flatMap((same) => {
    const first = same[0] as Subject;
    return rowsOf(prepared, first.isNamed ? first : { ...first, targets: same.flatMap(({ targets }) => targets) });
  });
}
