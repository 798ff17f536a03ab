import { isTestPath } from '../../common/formats/file-types.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import type { Review, ReviewFinding } from '../../common/schema/review.js';
import type { Viewer } from '../../snapshot/catalog/snapshot.js';
import type { ChangedFile, Collision } from '../../work/changes/model.js';
import type { Impact } from './impact.js';

/** What an episode or a ticket may change. */
export interface TaskScope {
  /** As in "the scope of …". */
  of: string;
  paths: readonly string[];
}

/** All that a review is told. */
export interface Evidence extends Viewer {
  impact: Impact;
  /** What the base's last commits changed, where they touched a name that the change uses and nothing defines. */
  recent: readonly Impact[];
  /** This worktree is the first party of each. */
  collisions: readonly Collision[];
  mergeAfter: NonNullable<Review['merge_after']>;
  scope?: TaskScope;
  /** What could not be gathered. */
  diagnostics: readonly Diagnostic[];
}

export type Severity = ReviewFinding['severity'];

/** One kind of thing that a change may leave undone. */
export type Check = (evidence: Evidence) => ReviewFinding[];

export const MAX_FINDING_LINES = 50;

export const linesOf = (places: readonly { line: number }[]): number[] =>
  [...new Set(places.map(({ line }) => line))].sort((a, b) => a - b).slice(0, MAX_FINDING_LINES);

/** The changed file, and where a line of its old text is today. */
export const causeOf = (
  impact: Impact,
  changed: ChangedFile,
  oldLine: number,
): Pick<ReviewFinding, 'because' | 'because_line'> => ({
  because: changed.path,
  because_line: impact.lineNow(changed, oldLine),
});

const SAMPLES =
  /(?:^|[/._-])(?:examples?|samples?|demos?|playgrounds?|templates?|fixtures?|mocks?|snap(?:shots?)?)(?:[/._-]|$)/i;

/** Tests, fixtures and examples are made up, and may be wrong on purpose. */
export const isSample = (path: string): boolean => isTestPath(path) || SAMPLES.test(path);
