import { definedIn } from '../../analysis/links/breaks.js';
import { chooseTests, type TestChoice } from '../../analysis/links/choose-tests.js';
import { holdsTests } from '../../analysis/links/nearest-tests.js';
import { isTopLevel } from '../../analysis/links/scopes.js';
import type { Defined } from '../../analysis/links/value.js';
import { isProgramSource, isProse, isTestPath } from '../../common/formats/file-types.js';
import type { ReviewFinding } from '../../common/schema/review.js';
import type { ChangedFile } from '../../work/changes/model.js';
import { findAll } from './checks.js';
import type { Evidence } from './finding.js';
import type { Impact } from './impact.js';

export const MAX_TESTS = 5;
/** Of those that the change edits or breaks. */
const MAX_CERTAIN = 20;
const BREAKS: readonly ReviewFinding['code'][] = ['dangling_use', 'stale_call', 'stale_text'];

/** The definitions that some files change, and then the files that change outside any. */
function listSubjects(impact: Impact, files: readonly ChangedFile[]): (Defined | string)[] {
  const byFile = files.map((changed) => {
    const [old, now] = [impact.oldFile(changed), impact.file(changed.path)];
    const defined = changed.definitions.flatMap((one) => definedIn(one.change === 'removed' ? old : now, one)[0] ?? []);
    const moved = changed.status === 'renamed' && now ? now.definitions.filter((one) => isTopLevel(now, one)) : [];
    return {
      path: changed.path,
      defined: [...defined, ...moved.slice(0, 3).flatMap((one) => definedIn(now, one)[0] ?? [])],
    };
  });
  return [
    ...byFile.flatMap(({ defined }) => defined),
    ...byFile.flatMap(({ path, defined }) => (defined[0] ? [] : path)),
  ];
}

/** The tests that the change edits or breaks, and then those that are likely to execute it. */
export function chooseTestsOfChange(evidence: Evidence): TestChoice[] {
  const { impact, whyDenied } = evidence;
  const { files } = impact.change;
  const isTest = (path: string): boolean => {
    const file = isTestPath(path) && !whyDenied(path) ? impact.file(path) : undefined;
    return file !== undefined && holdsTests(file);
  };
  const broken = findAll(evidence).findings.filter(({ code }) => BREAKS.includes(code));
  const certain = [
    ...broken.map(({ path }) => ({ path, reason: 'It has a finding.' })),
    ...files.map(({ path }) => ({ path, reason: 'The change edits it.' })),
  ].filter(({ path }) => isTest(path));
  // A manifest bears on every test, so none stands out.
  const product = files.filter(
    ({ path, unreadable }) =>
      !unreadable && !isProse(path) && !isTest(path) && impact.snapshot.objectAt(path)?.role !== 'manifest',
  );
  const subjects = [
    ...listSubjects(impact, product),
    ...new Set(broken.map(({ path }) => path).filter((path) => isProgramSource(path) && !isTestPath(path))),
  ];
  const likely = chooseTests(evidence, impact.now, subjects, MAX_TESTS, impact.before);
  // A test keeps its first place, and takes the last reason, which says most.
  const byPath = new Map<string, TestChoice>([...certain, ...likely].map((test) => [test.path, test]));
  const certainCount = new Set(certain.map(({ path }) => path)).size;
  return [...byPath.values()].slice(0, Math.max(MAX_TESTS, Math.min(certainCount, MAX_CERTAIN)));
}
