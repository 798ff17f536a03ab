import { visibleFiles } from '../../analysis/links/project.js';
import { findTestCommands } from '../../analysis/links/test-commands/find-test-commands.js';
import { present } from '../../common/base/collections.js';
import { MAX_CALLERS, MAX_FINDINGS, REVIEW_SEVERITIES, type Review } from '../../common/schema/review.js';
import { findBlindSpots } from './blind-spots.js';
import { findCallers } from './callers.js';
import { findAll } from './checks.js';
import type { DependentReview } from './dependents.js';
import type { Evidence } from './finding.js';
import { chooseTestsOfChange } from './tests.js';

export { findBlindSpots } from './blind-spots.js';
export { findAll } from './checks.js';
export { chooseTestsOfChange, MAX_TESTS } from './tests.js';

/** `rules` are the URIs of what governs the changed files. */
export function review(evidence: Evidence, rules: string[], dependents: readonly DependentReview[] = []): Review {
  const { impact, whyDenied } = evidence;
  const { base, mergeBase, files } = impact.change;
  const own = findAll(evidence);
  const elsewhere = dependents.flatMap(({ findings }) => findings);
  const findings = [...own.findings, ...elsewhere].sort(
    (a, b) => REVIEW_SEVERITIES.indexOf(a.severity) - REVIEW_SEVERITIES.indexOf(b.severity),
  );
  const tests = chooseTestsOfChange(evidence);
  return {
    base,
    merge_base: mergeBase,
    total_files: files.length,
    findings: findings.slice(0, MAX_FINDINGS),
    total_findings: own.total + elsewhere.length,
    callers: [...findCallers(evidence), ...dependents.flatMap(({ callers }) => callers)].slice(0, MAX_CALLERS),
    tests: tests.map(({ path, reason }) => ({ path, reason })),
    commands: findTestCommands(visibleFiles(impact.now.project, whyDenied), tests).map(({ run, cwd, from }) => ({
      run,
      cwd,
      from,
    })),
    rules,
    merge_after: present(evidence.mergeAfter),
    diagnostics: present([...impact.change.diagnostics, ...findBlindSpots(evidence)]),
  };
}
