import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CacheFlags } from '../agent/backend/backend.js';
import { readPosition } from '../agent/episode-writer.js';
import { findSessionDirectory, sessionDenials, workingDirectoryIn } from '../agent/session-directory.js';
import { formatGithub, withoutWorkflowCommands } from '../answers/review/formats/github.js';
import { formatSarif } from '../answers/review/formats/sarif.js';
import { formatText } from '../answers/review/formats/text.js';
import { warning } from '../common/base/diagnostics.js';
import { VERSION } from '../common/base/package.js';
import { codeOf, messageOf } from '../common/base/refusal.js';
import type { Agent } from '../common/schema/context-request.js';
import {
  MAX_FINDINGS,
  REVIEW_MEANINGS,
  REVIEW_SEVERITIES,
  type Review,
  type ReviewFinding,
} from '../common/schema/review.js';
import { Git } from '../source/git.js';
import { type Location, locate, readGitFile, rootPrefixOf } from '../source/location.js';
import { askOnce } from './ask.js';
import { parseIgnores } from './ignore.js';
import { tell } from './logging.js';

interface ReviewFlags extends CacheFlags {
  repo: string;
  base?: string;
  ref?: string;
  refs?: string[];
  agent?: Agent;
  format: 'text' | 'json' | 'github' | 'sarif';
  failOn: ReviewFinding['severity'];
  ignore?: string[];
  strict?: boolean;
}

const EXIT = { passed: 0, failed: 1, notReviewed: 2 };

/** A shallow clone usually has one branch too, so `--unshallow` alone would not bring the base. */
const HOW_TO_FETCH =
  "This clone is shallow, and a review needs the base and the history back to where the branch left it. Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or give actions/checkout `fetch-depth: 0`.";

const isShallow = ({ commonDirectory }: Location): boolean => existsSync(join(commonDirectory, 'shallow'));

const isClone = (location: Location): boolean =>
  isShallow(location) || /^\[remote /m.test(readGitFile(join(location.commonDirectory, 'config')) ?? '');

const hasDiagnostic = ({ diagnostics = [] }: Review, ...codes: string[]): boolean =>
  diagnostics.some(({ code }) => codes.includes(code));

async function askForReview(location: Location, flags: ReviewFlags): Promise<Review> {
  const { repo, base, ref, refs, agent } = flags;
  const deny = await sessionDenials(agent, location, findSessionDirectory(agent, repo));
  const review = await askOnce<Review>(repo, flags, 'repository.review', { base, ref, refs, agent, deny }).catch(
    (error) => {
      const lacksBase = codeOf(error) === 'not_found' && isShallow(location);
      throw lacksBase ? new Error(`${messageOf(error)} ${HOW_TO_FETCH}`) : error;
    },
  );
  if (!isShallow(location) || !hasDiagnostic(review, 'no_merge_base', 'guessed_base')) return review;
  return { ...review, diagnostics: [...(review.diagnostics ?? []), warning('shallow_history', HOW_TO_FETCH)] };
}

/** `whole` is the review before `--ignore`, and `kept` what that leaves of its findings. */
async function chooseExitCode(
  whole: Review,
  kept: ReviewFinding[],
  location: Location,
  flags: ReviewFlags,
): Promise<number> {
  // Before the first commit, what is not committed is the whole change.
  if (hasDiagnostic(whole, 'no_merge_base') && (await readPosition(new Git(), location)).head) return EXIT.notReviewed;
  // With a guessed base and no change, the one branch of a clone was compared with itself.
  if (hasDiagnostic(whole, 'guessed_base') && whole.total_files === 0 && isClone(location)) return EXIT.notReviewed;
  const fails = ({ severity }: ReviewFinding): boolean =>
    REVIEW_SEVERITIES.indexOf(severity) <= REVIEW_SEVERITIES.indexOf(flags.failOn);
  if (kept.some(fails)) return EXIT.failed;
  if (flags.strict && whole.diagnostics?.some(({ severity }) => severity !== 'info')) return EXIT.notReviewed;
  // When ignored findings fill the list, one that fails may lie past its end.
  const mayHideFailure = whole.total_findings > MAX_FINDINGS && whole.findings.slice(MAX_FINDINGS - 1).some(fails);
  return mayHideFailure ? EXIT.notReviewed : EXIT.passed;
}

async function printReview(flags: ReviewFlags): Promise<void> {
  const isIgnored = parseIgnores(flags.ignore, Object.keys(REVIEW_MEANINGS));
  const location = locate(flags.repo);
  const whole = await askForReview(location, flags);
  const findings = whole.findings.filter((finding) => !isIgnored(finding));
  const shown = { ...whole, findings, total_findings: whole.total_findings - whole.findings.length + findings.length };
  const exitCode = await chooseExitCode(whole, findings, location, flags);
  const [{ directory }, prefix] = [workingDirectoryIn(location, flags.repo), rootPrefixOf(location)];
  const formats = {
    text: () => formatText(shown, directory),
    json: () => JSON.stringify(shown, null, 2),
    github: () => formatGithub(shown, directory, prefix),
    sarif: () => formatSarif(shown, { version: VERSION, prefix, isSuccessful: exitCode !== EXIT.notReviewed }),
  };
  process.exitCode = exitCode;
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error) => (codeOf(error) === 'EPIPE' ? process.exit(exitCode) : fail(error, flags)));
  process.stdout.write(`${formats[flags.format]()}\n`);
  if (exitCode === EXIT.notReviewed) tell('The change could not be reviewed in full. The output says why.');
}

function fail(error: unknown, { format }: ReviewFlags): never {
  tell(format === 'github' ? withoutWorkflowCommands(messageOf(error)) : messageOf(error));
  process.exit(EXIT.notReviewed);
}

export async function review(flags: ReviewFlags): Promise<void> {
  // Node would exit 1, which means a finding.
  process.on('uncaughtException', (error) => fail(error, flags));
  await printReview(flags).catch((error) => fail(error, flags));
}
