import { groupBy } from '../../../common/base/collections.js';
import { info, warning } from '../../../common/base/diagnostics.js';
import { compareText } from '../../../common/base/order.js';
import { containsPath, overlaps } from '../../../common/base/paths.js';
import { counted } from '../../../common/base/text.js';
import { isProse } from '../../../common/formats/file-types.js';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import { collisionFor } from '../../../work/changes/audience.js';
import { COLLISION_KINDS, type Collision, type Rival } from '../../../work/changes/model.js';
import { describeCollision, describeRanges, filesInvolved } from '../../../work/changes/wording.js';
import { inWords } from '../../../work/lifecycle/freshness.js';
import type { Prepared } from '../plan.js';
import type { TaskPath } from '../select/candidates.js';

const SHOWN = 10;

const listed = (items: readonly string[], limit = SHOWN): string =>
  items.slice(0, limit).join(', ') + (items.length > limit ? ' and more' : '');

/** A guess with less of the best one's confidence is too weak to trouble the reader with. */
const LEAST_SHARE = 0.75;

/** The paths that the task names, and those of the intent's guesses that are nearly as likely as the best and of its sort. */
function concernedPaths({ paths }: Prepared): TaskPath[] {
  const best = paths.find(({ isGuess }) => isGuess);
  const isLikely = ({ path, confidence }: TaskPath, first: TaskPath): boolean =>
    confidence >= LEAST_SHARE * first.confidence && (isProse(path) || !isProse(first.path));
  return paths.filter((one) => !one.isGuess || !best || isLikely(one, best));
}

export function concurrentEpisodes(prepared: Prepared): Diagnostic[] {
  const [{ task }, paths] = [prepared, concernedPaths(prepared)];
  return task.local.working.flatMap(({ sessionId, providerSession, worktree, paths: theirs, silentMinutes }) => {
    if (task.session !== undefined && (task.session === sessionId || task.session === providerSession)) return [];
    const narrower = paths.flatMap(({ path }) =>
      theirs.filter((other) => overlaps(other, path)).map((other) => (containsPath(other, path) ? path : other)),
    );
    const shared = [...new Set(narrower)].sort(compareText);
    if (shared.length === 0) return [];
    const advice =
      silentMinutes === undefined ? '' : ` It has been silent for ${inWords(silentMinutes)}, and may have crashed.`;
    return warning(
      'concurrent_episode',
      `The episode ${sessionId} in ${worktree} has an unfinished task on ${listed(shared)}.${advice}`,
    );
  });
}

const nameOf = ({ branch, path, episodes }: Rival): string =>
  `${branch ? `The branch ${branch}` : `The worktree ${path}`}${episodes.length > 0 ? ` (episode ${listed(episodes, 3)})` : ''}`;

/** This worktree is the first party of each of its collisions. */
const told = (collision: Collision): string => `${collision.path}: ${describeCollision(collision, { isOwn: true })}`;

const wouldMerge = ({ kind, isUnread }: Collision): boolean => kind === 'file' && !isUnread;

function clashWarning(rival: Rival, clashes: readonly Collision[]): Diagnostic | undefined {
  const [gravest] = clashes;
  if (!gravest) return undefined;
  const places = clashes.slice(0, 3).map(told).join(' ');
  const more = clashes.length > 3 ? ` And ${clashes.length - 3} more.` : '';
  const verb = gravest.kind === 'file' ? 'may collide with' : 'collides with';
  return warning('concurrent_edit', `${nameOf(rival)} ${verb} your change. ${places}${more}`, gravest.path);
}

/** There is nothing to do about these, so they are only counted. */
function countHarmless(harmless: readonly Collision[]): Diagnostic[] {
  const [parties, files] = [
    new Set(harmless.map(({ worktrees }) => worktrees[1])),
    new Set(harmless.map(({ path }) => path)),
  ];
  const message = `Your change shares ${counted(files.size, 'file')} with ${counted(parties.size, 'other change')}, in lines that would merge.`;
  return harmless.length > 0 ? [info('concurrent_edit', message)] : [];
}

function editWarning(rival: Rival, asked: readonly string[], directories: readonly string[]): Diagnostic | undefined {
  const under =
    directories.length === 0
      ? []
      : [...rival.files.keys()].filter((path) => directories.some((directory) => containsPath(directory, path)));
  const shared = [...new Set([...asked.filter((path) => rival.files.has(path)), ...under])];
  if (shared.length === 0) return undefined;
  const places = shared.map((path) => {
    const lines = rival.files.get(path) ?? [];
    return lines.length > 0 ? `${path} (${describeRanges(lines)})` : path;
  });
  const message = `${nameOf(rival)} is changing ${listed(places, 4)}.`;
  return warning('concurrent_edit', message, shared[0]);
}

const gravityOf = ([gravest]: readonly Collision[]): number => COLLISION_KINDS.indexOf(gravest?.kind ?? 'file');

/** One warning for each party that collides with this one's change, or else edits a path of the task. The gravest come first. */
export function concurrentEdits(prepared: Prepared): Diagnostic[] {
  const { task } = prepared;
  const asked = concernedPaths(prepared).flatMap(({ path, isChanged }) => (isChanged ? [] : path));
  const directories = asked.filter((path) => task.snapshot.isDirectory(path));
  const isAsked = (path: string): boolean => asked.some((own) => containsPath(own, path));
  // A break is told without `changes` too: the other side need not touch the file that it breaks.
  const all = task.local.collisions
    .filter((one) => task.change || ((one.breaks || one.kind === 'definition') && filesInvolved(one).some(isAsked)))
    .map((collision) => collisionFor(task, collision, task.whyDenied));
  const byOther = groupBy(
    all.filter((one) => !wouldMerge(one)),
    ({ worktrees }) => worktrees[1],
  );
  const ofRivals = task.local.rivals
    .map((rival) => ({ rival, clashes: byOther.get(rival.path) ?? [] }))
    .sort((a, b) => gravityOf(a.clashes) - gravityOf(b.clashes))
    .flatMap(({ rival, clashes }) => clashWarning(rival, clashes) ?? editWarning(rival, asked, directories) ?? []);
  const ofBase = all
    .filter(({ withBase, kind }) => withBase && kind !== 'file')
    .map((collision) => warning('concurrent_edit', `The base has moved on in ${told(collision)}`, collision.path));
  return [...ofBase, ...ofRivals, ...countHarmless(all.filter((one) => wouldMerge(one) && !one.withBase))];
}
