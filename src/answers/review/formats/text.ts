import { groupBy } from '../../../common/base/collections.js';
import { ancestorsOf, containsPath, prefixOf } from '../../../common/base/paths.js';
import { oneLine } from '../../../common/base/refusal.js';
import { counted, shellWord } from '../../../common/base/text.js';
import type { Review, ReviewFinding } from '../../../common/schema/review.js';

// A review as lines of plain text, for the command, a model's tool and the hook.

const MAX_OTHER_LINES = 20;
const MAX_WAITS = 5;
const NOUNS = { error: 'error', warning: 'warning', info: 'note' };

/** `path:line: message`, which editors and terminals can follow. */
export function formatFinding({ path, lines = [], message, severity, code }: ReviewFinding): string {
  const [first = 1, ...others] = lines;
  const shown = [...others.slice(0, MAX_OTHER_LINES), ...(others.length > MAX_OTHER_LINES ? ['…'] : [])];
  const also = others.length > 0 ? ` Also on ${others.length > 1 ? 'lines' : 'line'} ${shown.join(', ')}.` : '';
  return oneLine(`${path}:${first}: ${message}${also} [${severity}: ${code}]`);
}

function formatSummary({ findings, total_findings, total_files, base, merge_base, diagnostics = [] }: Review): string {
  const counts = [...groupBy(findings, ({ severity }) => severity)].map(([severity, { length }]) =>
    counted(length, NOUNS[severity]),
  );
  const unlisted = total_findings - findings.length;
  if (unlisted > 0) counts.push(`${counted(unlisted, 'finding')} not shown`);
  const change = `${counted(total_files, 'changed file')}${base && merge_base ? `, against ${base}` : ''}`;
  if (counts.length > 0) return `${counts.join(', ')} in ${change}.`;
  return diagnostics.length > 0
    ? `The review is incomplete, with no findings in ${change}.`
    : `No findings in ${change}.`;
}

/** The findings, their count, and what could not be looked at. */
export function formatFindings(review: Review): string[] {
  const gaps = (review.diagnostics ?? []).map(
    ({ path, message }) => `- ${path && !message.includes(path) ? `${path}: ` : ''}${message}`,
  );
  const waits = (review.merge_after ?? [])
    .slice(0, MAX_WAITS)
    .map(({ party, reason }) => `Merge after ${party}. ${reason}`);
  const closing = [formatSummary(review), ...waits, ...(gaps.length > 0 ? ['Not looked at:', ...gaps] : [])];
  return [...review.findings.map(formatFinding), ...closing.map(oneLine)];
}

/** The way between two directories of the repository. */
function pathBetween(from: string, to: string): string {
  const ancestors = ancestorsOf(`${from}/file`);
  const steps = ancestors.findIndex((ancestor) => containsPath(ancestor, to));
  const shared = ancestors[steps] ?? '.';
  const down = shared === to ? [] : [to.slice(prefixOf(shared).length)];
  return [...Array<string>(steps).fill('..'), ...down].join('/');
}

/** The commands for the tests, to be pasted into a shell that stands in `directory`. */
export function formatCommands({ commands }: Review, directory: string): string[] {
  const lines = commands.map(({ run, cwd }) => {
    // `cd` would take a leading `-` for an option.
    const way = pathBetween(directory, cwd).replace(/^-/, './-');
    return oneLine(way ? `  (cd ${/^\.[\w./-]*$/.test(way) ? way : shellWord(way)} && ${run})` : `  ${run}`);
  });
  return lines.length > 0 ? ['Run the tests:', ...lines] : [];
}

export const formatText = (review: Review, directory: string): string =>
  [...formatFindings(review), ...formatCommands(review, directory)].join('\n');
