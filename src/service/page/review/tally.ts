import type { Review } from '../../../common/schema/review.js';
import { counted } from '../wording.js';

const NOUNS = { error: 'error', warning: 'warning', info: 'note' };

/** As `2 errors`. Findings come gravest first, so only the last severity of a list that is cut may have more. */
export function tally({ findings, total_findings }: Review, severity: keyof typeof NOUNS): string | undefined {
  const count = findings.filter((finding) => finding.severity === severity).length;
  const isCut = total_findings > findings.length && findings.at(-1)?.severity === severity;
  return count > 0 ? `${isCut ? 'at least ' : ''}${counted(count, NOUNS[severity])}` : undefined;
}

/** Something was not looked at or is not listed, so silence is no clean result. */
export const hasGaps = ({ findings, total_findings, diagnostics = [] }: Review): boolean =>
  diagnostics.length > 0 || total_findings > findings.length;

/** For a list that is empty. */
export const noneFound = (review: Review): string =>
  hasGaps(review) ? 'None was found in what could be read.' : 'None was found.';
