import { join } from 'node:path';
import { info } from '../../common/base/diagnostics.js';
import { compareText } from '../../common/base/order.js';
import { containsPath, directoryOf, prefixOf } from '../../common/base/paths.js';
import { Refusal } from '../../common/base/refusal.js';
import { plainText } from '../../common/formats/values.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import type { Finding, GuidanceAudit } from '../../common/schema/guidance.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import { lastCommits, movedBy, textBefore, unlistedAmong } from '../../source/departures.js';
import type { Git } from '../../source/git.js';
import type { Location } from '../../source/location.js';
import { statsAt } from '../../source/stamps.js';
import { type Mention, missingPath } from './missing-paths.js';
import type { Survey } from './survey.js';

const MAX_MOVES = 4;
const SAYS_IT_IS_GONE =
  /\b(?:retired|obsolete|no longer|formerly|used to|(?:is|was|were|been) (?:removed|deleted|dropped|moved|renamed|replaced))\b/i;

const besideIt = ({ path }: Mention): string => `${prefixOf(directoryOf(path))}any-other-file`;

async function missingPaths(git: Git, location: Location, snapshot: Snapshot, mentions: Mention[]): Promise<Finding[]> {
  const { head } = snapshot.git;
  if (head === undefined) return [];
  const whereNow = async (path: string, commit: string | undefined, moves = 1): Promise<string | undefined> => {
    const next = commit && (await movedBy(git, location, commit, path));
    if (!next || snapshot.file(next) || snapshot.isDirectory(next)) return next;
    if (moves === MAX_MOVES) return undefined;
    return whereNow(next, (await lastCommits(git, location, head, [next])).get(next), moves + 1);
  };
  const commits = await lastCommits(
    git,
    location,
    head,
    mentions.flatMap(({ paths }) => paths),
  );
  const moved = new Map<string, string | undefined>();
  for (const [path, commit] of commits) moved.set(path, await whereNow(path, commit));
  const findings: Finding[] = [];
  for (const mention of mentions) {
    const path = mention.paths.find((one) => commits.has(one));
    if (path === undefined || SAYS_IT_IS_GONE.test(mention.sentence)) continue;
    const commit = commits.get(path) as string;
    // Whoever wrote the line after the removal knew of it, and may well be saying "never add this again".
    const earlier = moved.get(path) ? undefined : await textBefore(git, location, commit, mention.path);
    if (earlier === undefined || plainText(earlier).includes(mention.sentence))
      findings.push(missingPath(mention, commit, moved.get(path)));
  }
  return findings;
}

/** Keeps what git confirms of a survey. A wrong finding costs more than a missed one. */
export async function audit(git: Git, location: Location, snapshot: Snapshot, survey: Survey): Promise<GuidanceAudit> {
  const { files, launch, suspects, mentions } = survey;
  const unlisted = await unlistedAmong(git, location, [
    ...[...suspects, ...mentions].flatMap(({ paths = [] }) => paths),
    ...new Set(mentions.map(besideIt)),
  ]);
  // A tracked rule may lie in a directory that git ignores, and then so would anything that it names from there.
  const meant = mentions.map((mention) => ({
    ...mention,
    paths: mention.paths.filter(
      (path) => !unlisted.has(besideIt(mention)) || !containsPath(directoryOf(mention.path), path),
    ),
  }));
  const stands = ({ paths = [] }: { paths?: string[] }): boolean => !paths.some((path) => unlisted.has(path));
  const findings: Finding[] = suspects.filter(stands).map(({ paths: _, ...finding }) => finding);
  const diagnostics: Diagnostic[] = snapshot.unreadGuidance.map(({ diagnostic }) => diagnostic);
  if (statsAt(join(location.commonDirectory, 'shallow'))) {
    const message = 'This is a shallow clone, so `missing_path` cannot be judged. Run `git fetch --unshallow`.';
    diagnostics.push(info('shallow_history', message));
  } else {
    try {
      findings.push(...(await missingPaths(git, location, snapshot, meant.filter(stands))));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      diagnostics.push(info('history_unavailable', `\`missing_path\` cannot be judged. ${error.message}`));
    }
  }
  const distinct = [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
  distinct.sort((a, b) => compareText(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0));
  return { files, findings: distinct, launch, diagnostics };
}
