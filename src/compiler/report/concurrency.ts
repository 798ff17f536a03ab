import { warning } from '../../base/diagnostics.js';
import { compareText } from '../../base/order.js';
import { containsPath, overlaps } from '../../base/paths.js';
import { inWords } from '../../lifecycle/freshness.js';
import type { Diagnostic } from '../../schema/diagnostic.js';
import type { Rival } from '../../work/model.js';
import { describeRanges } from '../../work/overlap.js';
import type { Prepared } from '../plan.js';

const SHOWN = 10;

const listed = (items: readonly string[], limit = SHOWN): string =>
  items.slice(0, limit).join(', ') + (items.length > limit ? ' and more' : '');

export function concurrentEpisodes({ task, paths }: Prepared): Diagnostic[] {
  return task.local.working.flatMap(({ sessionId, providerSession, worktree, paths: theirs, silentMinutes }) => {
    if (task.session !== undefined && (task.session === sessionId || task.session === providerSession)) return [];
    const narrower = paths.flatMap(({ path }) =>
      theirs.filter((other) => overlaps(other, path)).map((other) => (containsPath(other, path) ? path : other)),
    );
    const shared = [...new Set(narrower)].sort(compareText);
    if (shared.length === 0) return [];
    const advice =
      silentMinutes === undefined
        ? 'Agree with it before editing there.'
        : `It has been silent for ${inWords(silentMinutes)}, and may have crashed.`;
    return warning(
      'concurrent_episode',
      `The episode ${sessionId} in ${worktree} has an unfinished task on ${listed(shared)}. ${advice}`,
    );
  });
}

const nameOf = ({ branch, path, episodes }: Rival): string =>
  `${branch ? `The branch ${branch}` : `The worktree ${path}`}${episodes.length > 0 ? ` (episode ${listed(episodes, 3)})` : ''}`;

/** One warning for each worktree that collides with this one's change, or else edits a path of the task. */
export function concurrentEdits({ task, paths }: Prepared): Diagnostic[] {
  const { rivals, collisions } = task.local;
  const asked = paths.filter(({ isChanged }) => !isChanged).map(({ path }) => path);
  const directories = asked.filter((path) => task.snapshot.isDirectory(path));
  const withBase = task.change ? collisions.filter((collision) => collision.withBase) : [];
  const ofRivals = rivals.flatMap((rival): Diagnostic[] => {
    const clashes = task.change ? collisions.filter(({ worktrees }) => worktrees.includes(rival.path)) : [];
    const [clash] = clashes;
    if (clash) {
      const places = clashes.slice(0, 3).map(({ path, detail }) => `${path}: ${detail}`);
      const more = clashes.length > 3 ? ` And ${clashes.length - 3} more.` : '';
      return [
        warning(
          'concurrent_edit',
          `${nameOf(rival)} also changes what this branch does. ${places.join(' ')}${more}`,
          clash.path,
        ),
      ];
    }
    const under =
      directories.length === 0
        ? []
        : [...rival.files.keys()].filter((path) => directories.some((directory) => containsPath(directory, path)));
    const shared = [...new Set([...asked.filter((path) => rival.files.has(path)), ...under])];
    const places = shared.map((path) => {
      const lines = rival.files.get(path) ?? [];
      return lines.length > 0 ? `${path} (${describeRanges(lines)})` : path;
    });
    return shared.length === 0
      ? []
      : [
          warning(
            'concurrent_edit',
            `${nameOf(rival)} is changing ${listed(places, 4)}. Keep clear of those lines, or agree with it first.`,
            shared[0],
          ),
        ];
  });
  return [
    ...ofRivals,
    ...withBase.map(({ path, detail }) =>
      warning('concurrent_edit', `The base has moved on in ${path}. ${detail}`, path),
    ),
  ];
}
