// The files that usually change with those of a change, and have not.

import { codeIn } from '../../analysis/links/code.js';
import { dialectOf } from '../../analysis/links/dialects.js';
import { groupBy, sumOf } from '../../common/base/collections.js';
import type { ReviewFinding } from '../../common/schema/review.js';
import type { ChangedFile } from '../../work/changes/model.js';
import type { Check } from './finding.js';
import type { Impact } from './impact.js';
import { findDueLockFile, isLockOf } from './lock-files.js';
import { findNeighboursHomes } from './neighbours.js';

const HABIT = {
  /** How many of a file's commits are read, and in how many of them a companion must be. */
  last: 30,
  commits: 3,
  /** What a commit weighs against the one after it. */
  decay: 0.9,
  /** The weight of commits that are assumed without the companion, so that a short history says less. */
  doubt: 1,
  /** The least share of the weight. */
  share: 0.44,
};

interface Companion {
  path: string;
  of: ChangedFile;
  share: number;
  message: string;
}

function findByHabit({ snapshot }: Impact, of: ChangedFile): Companion[] {
  const commits = snapshot.corpus.history.activity.get(of.path)?.commits.slice(0, HABIT.last) ?? [];
  // A large commit says less about any two of its files.
  const weighed = commits.map(({ paths }, age) => ({ paths, weight: HABIT.decay ** age / Math.sqrt(paths.length) }));
  const whole = HABIT.doubt + sumOf(weighed, ({ weight }) => weight);
  const pairs = weighed.flatMap(({ paths, weight }) => paths.map((path) => ({ path, weight })));
  return [...groupBy(pairs, ({ path }) => path)].flatMap(([path, shared]) => {
    const share = sumOf(shared, ({ weight }) => weight) / whole;
    // Whether a lock file is due is told by the lines of its manifest.
    if (shared.length < HABIT.commits || share < HABIT.share || isLockOf(of.path, path)) return [];
    const message = `It may need an edit too: it changed with ${of.path} in ${shared.length} of that file's last ${commits.length} commits.`;
    return { path, of, share, message };
  });
}

function findCompanions(impact: Impact, of: ChangedFile): Companion[] {
  const lock = findDueLockFile(impact, of);
  const message = `The dependencies in ${of.path} changed, and this lock file did not.`;
  return [...(lock ? [{ path: lock, of, share: 1, message }] : []), ...findByHabit(impact, of)];
}

/** Mending imports is no part of a file's own work. */
function changesOnlyImports(impact: Impact, { path, hunks }: ChangedFile): boolean {
  const file = dialectOf(path) && impact.file(path);
  if (!file) return false;
  const code = codeIn(file);
  const isImport = (line: number): boolean =>
    file.imports.bindings.some(
      ({ module, start, end }) => module !== '' && code.lineAt(start) <= line && line <= code.lineAt(end - 1),
    );
  return hunks.every(
    ({ newFirst, newCount, oldCount }) =>
      oldCount > 0 && isImport(newFirst) && isImport(newFirst + Math.max(0, newCount - 1)),
  );
}

export const findMissingCompanions: Check = ({ impact }) => {
  const modified = impact.change.files.filter(
    (changed) => changed.status === 'modified' && !changesOnlyImports(impact, changed),
  );
  const usual = modified
    .flatMap((changed) => findCompanions(impact, changed))
    .filter(({ path }) => !impact.changed.has(path) && impact.snapshot.file(path))
    .sort((a, b) => b.share - a.share)
    .map(
      ({ path, of, message }): ReviewFinding => ({
        code: 'missing_companion',
        severity: 'info',
        path,
        because: of.path,
        because_line: of.lines[0]?.[0],
        message,
      }),
    );
  // A file is told of once, and with a line if there is one.
  const all = [...modified.flatMap((changed) => findNeighboursHomes(impact, changed)), ...usual];
  return [...groupBy(all, ({ path }) => path).values()].flatMap(([first]) => first ?? []);
};
