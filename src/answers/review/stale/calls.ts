// Calls and overrides that were written for a definition's old parameters.

import { asCalled, definedIn, isConstructor, readArguments, whyStale } from '../../../analysis/links/breaks.js';
import { codeIn } from '../../../analysis/links/code.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { haveOtherParameters, readParameters } from '../../../analysis/links/parameters.js';
import { type Use, UseFinder } from '../../../analysis/links/uses.js';
import type { Defined } from '../../../analysis/links/value.js';
import { groupBy } from '../../../common/base/collections.js';
import { counted } from '../../../common/base/text.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { type Check, linesOf } from '../finding.js';
import type { Impact, Touched } from '../impact.js';
import { findOverrides } from '../overrides.js';

interface Misfit {
  path: string;
  line: number;
  /** As in "total now …". */
  why: string;
}

function findStaleArguments(impact: Impact, { old, now }: Touched, name: string): Misfit[] {
  const called = now.map((one) => asCalled(impact.now, one));
  const finder = new UseFinder(impact.now, name, called);
  // Where a field may be given another value, its type is only the likeliest. A call that fitted, and no longer does, settles it.
  const isTied = (file: FileFacts, { isExact, certainty, start, end }: Use): boolean =>
    isExact === true ||
    (certainty === 'sure' &&
      dialectOf(file.path)?.isDynamic === true &&
      called.length === 1 &&
      finder.isTarget(impact.now.resolveAt(file, start, end).value));
  return finder
    .findAll((path) => dialectOf(path) !== undefined)
    .flatMap((use) => {
      const file = use.isDefinition ? undefined : impact.file(use.path);
      const call = file && isTied(file, use) ? readArguments(file, use) : undefined;
      if (!file || !call || impact.isAdded(use.path, use.line, codeIn(file).lineAt(call.end))) return [];
      const why = whyStale(call, old, now);
      return why ? { path: use.path, line: use.line, why: `${why} here` } : [];
    });
}

/** Whether a method can stand in for another. JavaScript drops the arguments that are not taken. */
function canReplace(override: Defined, base: Defined): boolean {
  const [own, wanted] = [override, base].map(({ file, definition }) => readParameters(file, definition));
  if (!own || !wanted) return true;
  const { isDynamic, family } = dialectOf(base.file.path) ?? {};
  if (!isDynamic) return own.length === wanted.length;
  const [needed, given] = [own, wanted].map((list) => list.filter((one) => !one.isOptional && !one.isRest).length) as [
    number,
    number,
  ];
  const takesAll = family === 'javascript' || own.some(({ isRest }) => isRest) || own.length >= given;
  return takesAll && (needed <= wanted.length || wanted.some(({ isRest }) => isRest));
}

function findStaleOverrides(impact: Impact, { touched, old, now }: Touched): Misfit[] {
  const [[was], [base]] = [old, now];
  if (!was || !base || isConstructor(touched)) return [];
  // Only the old tree shows what implemented a Go interface.
  const overrides = findOverrides(impact.before, was);
  const count = counted(readParameters(base.file, base.definition)?.length ?? 0, 'argument');
  return overrides.flatMap((other) => {
    const today = definedIn(impact.file(other.file.path), other.definition);
    const fits = (some: Defined[], bases: Defined[]): boolean =>
      some.some((one) => bases.some((own) => canReplace(one, own)));
    if (!today[0] || !fits([other], old) || fits(today, now)) return [];
    const why = `takes ${count} in ${touched.container}, and this version of it does not`;
    return { path: other.file.path, line: today[0].definition.lines[0], why };
  });
}

/** The definitions that have moved to another file, as they are there. */
function findMoved(impact: Impact): Touched[] {
  const added = groupBy(impact.touched('added'), ({ touched }) => `${touched.container} ${touched.name}`);
  return impact.touched('removed').flatMap(({ touched, old }) => {
    const [moved, another] = added.get(`${touched.container} ${touched.name}`) ?? [];
    return moved && !another && haveOtherParameters(old, moved.now) ? { ...moved, old } : [];
  });
}

export const findStaleCalls: Check = ({ impact }) =>
  [...impact.touched('signature'), ...findMoved(impact)].flatMap((one) => {
    const [first] = one.now;
    if (!first) return [];
    const { name } = asCalled(impact.now, first).definition;
    const misfits = [...findStaleArguments(impact, one, name), ...findStaleOverrides(impact, one)];
    return [...groupBy(misfits, ({ path }) => path)].map(
      ([path, own]): ReviewFinding => ({
        code: 'stale_call',
        severity: 'warning',
        path,
        lines: linesOf(own),
        definition: name,
        because: one.changed.path,
        because_line: first.definition.lines[0],
        message: `${name} now ${own[0]?.why}.`,
      }),
    );
  });
