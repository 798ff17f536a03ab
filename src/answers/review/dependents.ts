// What a change breaks in the repositories that depend on this one.

import { canImport, type Dependent, pathInDependent, withDependent } from '../../analysis/links/dependent.js';
import type { Review, ReviewFinding } from '../../common/schema/review.js';
import { findCallers } from './callers.js';
import { findDanglingIn } from './dangling/dangling.js';
import type { Evidence } from './finding.js';
import { Impact } from './impact.js';
import { findStaleCalls } from './stale/calls.js';

export type DependentReview = Pick<Review, 'findings' | 'callers'>;

/** A dependent may pin an older version, so nothing there is an error. */
export function reviewDependent(evidence: Evidence, dependent: Dependent): DependentReview {
  const { snapshot, change, now } = evidence.impact;
  const impact = new Impact(snapshot, change, withDependent(now.project, dependent));
  const joined = {
    ...evidence,
    impact,
    whyDenied: (path: string) => (pathInDependent(path) ? undefined : 'it is ours'),
  };
  const theirs = <Row extends { path: string }>(row: Row, home: string): Row[] => {
    const path = pathInDependent(row.path);
    return path && canImport(dependent, path, home) ? [{ ...row, path, repository: dependent.repository }] : [];
  };
  const softened = (finding: ReviewFinding): ReviewFinding =>
    finding.severity === 'error' ? { ...finding, severity: 'warning' } : finding;
  return {
    findings: [...findDanglingIn(impact), ...findStaleCalls(joined)].flatMap((one) =>
      theirs(softened(one), one.because),
    ),
    callers: findCallers(joined).flatMap((one) => theirs(one, one.defined_in)),
  };
}
