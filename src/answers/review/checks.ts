// Every check, and the order of what they find.

import { remember } from '../../common/base/collections.js';
import { isTestPath } from '../../common/formats/file-types.js';
import { REVIEW_MEANINGS, REVIEW_SEVERITIES, type ReviewFinding } from '../../common/schema/review.js';
import { findUsesOfBaseRemovals } from './base-removals.js';
import { findMissingCompanions } from './companions.js';
import { findConflictMarkers } from './conflict-markers.js';
import { findDanglingIn } from './dangling/dangling.js';
import { findDuplicateNames } from './duplicates.js';
import type { Check, Evidence } from './finding.js';
import { findCollisions, findOutOfScope } from './others.js';
import { findSecrets } from './secrets.js';
import { findStaleCalls } from './stale/calls.js';
import { findStaleNames } from './stale/names.js';
import { findStalePaths } from './stale/paths.js';
import { findStaleWords } from './stale/words.js';
import { findMisfitCalls } from './stale/written-calls.js';

const CHECKS: readonly Check[] = [
  ({ impact }) => findDanglingIn(impact),
  findUsesOfBaseRemovals,
  findConflictMarkers,
  findSecrets,
  findStaleCalls,
  findMisfitCalls,
  findStaleNames,
  findStalePaths,
  findStaleWords,
  findCollisions,
  findDuplicateNames,
  findMissingCompanions,
  findOutOfScope,
];

const CODES = Object.keys(REVIEW_MEANINGS);

interface Findings {
  /** The gravest first. */
  findings: ReviewFinding[];
  /** With those in files that are kept from the caller. */
  total: number;
}

const known = new WeakMap<Evidence, Findings>();

export function findAll(evidence: Evidence): Findings {
  return remember(known, evidence, () => runChecks(evidence));
}

function runChecks(evidence: Evidence): Findings {
  const all = CHECKS.flatMap((check) => check(evidence)).sort(
    (a, b) =>
      REVIEW_SEVERITIES.indexOf(a.severity) - REVIEW_SEVERITIES.indexOf(b.severity) ||
      CODES.indexOf(a.code) - CODES.indexOf(b.code) ||
      Number(isTestPath(a.path)) - Number(isTestPath(b.path)),
  );
  // A file that has a finding needs no reminder, a name that is broken there is not stale too, and two commits may have removed one.
  const told = new Set<string>();
  const distinct = all.filter(({ code, path, definition, message, lines }) => {
    const [name, place] = [
      `${path}\0${definition ?? message}`,
      `${path}\0${code}\0${code === 'dangling_use' ? `${definition} ${lines}` : message}`,
    ];
    const isTold = told.has(code === 'missing_companion' ? path : code === 'stale_text' ? name : place);
    told.add(path).add(name).add(place);
    return !isTold;
  });
  return { findings: distinct.filter(({ path }) => !evidence.whyDenied(path)), total: distinct.length };
}
