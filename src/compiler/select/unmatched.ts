import { distance } from 'fastest-levenshtein';
import { warning } from '../../base/diagnostics.js';
import { compareText, firstOf } from '../../base/order.js';
import { cleanPath, directoryOf, nameOf } from '../../base/paths.js';
import { quoted } from '../../base/refusal.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { Diagnostic } from '../../schema/diagnostic.js';
import { modulePathOf } from '../../search/file-names.js';
import { exactTerm } from '../../search/words.js';
import type { Task } from '../task.js';

const MAX_COMPARED = 20_000;
const MAX_SUGGESTED = 3;
const MAX_MENTIONS = 20;
const FILE_LIKE = /(?<![\w./\\@-])[\w./-]{1,200}\.[A-Za-z]\w{0,9}(?![\w/(])/g;

const namesakesOf = ({ corpus }: Snapshot, path: string): string[] =>
  corpus.index
    .holders(exactTerm('file', nameOf(modulePathOf(path))))
    .map((object) => object.path)
    .filter((other) => nameOf(other) === nameOf(path));

/** The paths that a misspelt one may have meant: those a slip or two away, or else files of its name. */
export function nearestPaths({ snapshot, whyDenied }: Pick<Task, 'snapshot' | 'whyDenied'>, path: string): string[] {
  let directory = directoryOf(path);
  while (!snapshot.isDirectory(directory)) directory = directoryOf(directory);
  const level = path.split('/').length;
  const nearby = new Set<string>();
  let compared = 0;
  for (const file of snapshot.filesUnder(directory)) {
    if (++compared > MAX_COMPARED) break;
    if (file.objects.length > 0) nearby.add(file.path.split('/', level).join('/'));
  }
  const allowed = nameOf(path).length < 6 ? 1 : 2;
  const slips = (other: string): number => distance(path.toLowerCase(), other.toLowerCase());
  const near = [...nearby].filter(
    (other) => Math.abs(other.length - path.length) <= allowed && slips(other) <= allowed,
  );
  const offered = (near.length > 0 ? near : namesakesOf(snapshot, path)).filter((other) => !whyDenied(other));
  return firstOf(offered, MAX_SUGGESTED, (a, b) => slips(a) - slips(b) || compareText(a, b));
}

export const didYouMean = (nearest: readonly string[]): string =>
  nearest.length > 0 ? ` Did you mean ${nearest.join(' or ')}?` : '';

/** Why nothing is given for one of the task's paths. */
export function unmatchedPath(task: Task, path: string): Diagnostic {
  const why = task.whyDenied(path) ?? task.snapshot.whyNotHeld(path);
  const message = why
    ? `${quoted(path)} is not indexed: ${why}.`
    : `${quoted(path)} holds nothing yet.${didYouMean(nearestPaths(task, path))}`;
  return warning('unmatched_path', `${message} What governs it is still given.`, path);
}

/** What a path in a text may have meant. A report is full of other people's paths, so only one that starts like ours can be a slip. */
function meantBy(task: Task, path: string): string[] {
  const { snapshot } = task;
  const isOurs = path.includes('/') && snapshot.isDirectory(path.split('/')[0] as string);
  return !isOurs || snapshot.file(path) || namesakesOf(snapshot, path).length > 0 ? [] : nearestPaths(task, path);
}

/** A misspelt path that can mean only one file is ranked as that file. */
export function withPathsCorrected(task: Task, text: string): string {
  let left = MAX_MENTIONS;
  return text.replace(FILE_LIKE, (written) => {
    const path = left-- > 0 ? cleanPath(written) : undefined;
    const meant = path && !task.snapshot.whyNotHeld(path) ? meantBy(task, path) : [];
    return meant.length === 1 ? (meant[0] as string) : written;
  });
}

/** The files that the intent spells out and that we do not hold, each with the cause. */
export function unmatchedMentions(task: Task): Diagnostic[] {
  const { snapshot, intent = '' } = task;
  const written = [...new Set(intent.match(FILE_LIKE))].flatMap((token) => cleanPath(token) ?? []);
  return written.slice(0, MAX_MENTIONS).flatMap((token): Diagnostic[] => {
    const path = token.includes('/') || snapshot.file(token) ? token : (snapshot.oversizedNamed(token) ?? token);
    if (task.paths.includes(path)) return [];
    const why = (snapshot.file(path) && task.whyDenied(path)) || snapshot.whyNotHeld(path);
    if (why) return [warning('unmatched_path', `The task names ${quoted(path)}, which is not given: ${why}.`, path)];
    const nearest = meantBy(task, path);
    return nearest.length > 0
      ? [warning('unmatched_path', `There is no ${quoted(path)}.${didYouMean(nearest)}`, path)]
      : [];
  });
}
