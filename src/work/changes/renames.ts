import { groupBy, sumOf } from '../../common/base/collections.js';
import { pacer } from '../../common/base/pacer.js';
import { nameOf } from '../../common/base/paths.js';
import type { Location } from '../../source/location.js';
import type { Content, Contents } from './contents.js';
import { type FileDelta, isUnquoted, type Version } from './delta.js';

/** Git's own threshold. */
const LEAST_SIMILARITY = 0.5;
/** Of each kind. Past it, only a file that moved unchanged is seen as renamed. */
const MAX_COMPARED = 200;

const lineSet = (content: Content | undefined): Set<string> =>
  new Set(typeof content === 'string' ? content.split(/\r?\n/).filter((line) => line.trim() !== '') : []);

function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const weight = (lines: Iterable<string>): number => sumOf(lines, (line) => line.length);
  return sumOf(a, (line) => (b.has(line) ? line.length : 0)) / Math.max(1, weight(a), weight(b));
}

/** Joins a deleted file with the added one that it became. Git finds the renames between commits; this finds the rest. */
export async function joinRenames(
  files: Map<string, FileDelta>,
  contents: Contents,
  location: Location,
): Promise<void> {
  const alone = (side: 'old' | 'now', other: 'old' | 'now'): Version[] =>
    [...files.values()].flatMap((file) =>
      file[other] || isUnquoted(file) || file[side]?.unreadable === 'withheld' || file[side]?.unreadable === 'unindexed'
        ? []
        : (file[side] ?? []),
    );
  const join = (old: Version, now: Version): void => {
    files.delete(old.path);
    files.set(now.path, { path: now.path, old, now });
  };
  const byId = groupBy(alone('old', 'now'), ({ id }) => id);
  if (byId.size === 0) return;
  for (const now of alone('now', 'old')) {
    const equals = byId.get(now.id) ?? [];
    const [old] = equals.splice(
      Math.max(
        0,
        equals.findIndex(({ path }) => nameOf(path) === nameOf(now.path)),
      ),
      1,
    );
    if (old) join(old, now);
  }
  const [deleted, added] = [alone('old', 'now'), alone('now', 'old').filter(({ root }) => root !== undefined)];
  if (deleted.length * added.length === 0 || Math.max(deleted.length, added.length) > MAX_COMPARED) return;
  const texts = await contents.read(location, [...deleted, ...added]);
  const candidates = added.map((now) => ({ now, lines: lineSet(texts.get(now.id)) }));
  const pairs: { old: Version; now: Version; score: number }[] = [];
  const pace = pacer();
  for (const old of deleted) {
    const oldLines = lineSet(texts.get(old.id));
    for (const { now, lines } of candidates) {
      const score = similarity(oldLines, lines);
      if (score >= LEAST_SIMILARITY) pairs.push({ old, now, score });
      await pace();
    }
  }
  for (const { old, now } of pairs.sort((a, b) => b.score - a.score))
    if (files.has(old.path) && !files.get(now.path)?.old) join(old, now);
}
