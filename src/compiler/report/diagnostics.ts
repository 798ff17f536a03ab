import { counted } from '../../base/collections.js';
import { warning } from '../../base/diagnostics.js';
import { compareText } from '../../base/order.js';
import { containsPath, overlaps } from '../../base/paths.js';
import { isRetired } from '../../catalog/model.js';
import type { Diagnostic } from '../../schema/diagnostic.js';
import type { Plan } from '../plan.js';

const SHARED_PATHS_SHOWN = 10;

function concurrentEpisodes({ task, paths }: Plan): Diagnostic[] {
  return task.local.working.flatMap(({ sessionId, providerSession, worktree, paths: theirs }) => {
    if (task.session !== undefined && (task.session === sessionId || task.session === providerSession)) return [];
    const narrower = paths.flatMap(({ path }) =>
      theirs.filter((other) => overlaps(other, path)).map((other) => (containsPath(other, path) ? path : other)),
    );
    const shared = [...new Set(narrower)].sort(compareText);
    if (shared.length === 0) return [];
    const more = shared.length > SHARED_PATHS_SHOWN ? ' and more' : '';
    const where = shared.slice(0, SHARED_PATHS_SHOWN).join(', ') + more;
    return warning(
      'concurrent_episode',
      `The episode ${sessionId} in ${worktree} has an unfinished task on ${where}. Agree with it before editing there.`,
    );
  });
}

function staleInputs({ task: { seeds, local, snapshot } }: Plan): Diagnostic[] {
  const ofSeeds = [...new Set(seeds.map(({ object }) => object))].flatMap((object) => {
    const successor = snapshot.successionOf(object)?.successors[0];
    const why = successor
      ? `is superseded by ${successor.uri}`
      : isRetired(object)
        ? `has the status ${object.status}`
        : undefined;
    return why
      ? warning('stale_seed', `${object.uri} ${why}. It is given because the request names it.`, object.path)
      : [];
  });
  const ofNotes = local.notes.flatMap(({ object, doubt }) =>
    doubt ? warning('stale_record', `${doubt} Check the tree before you act on it.`, object.path) : [],
  );
  return [...ofSeeds, ...ofNotes];
}

/** What a reader of this context should know, in a fixed order. */
export function diagnosticsOf(plan: Plan): Diagnostic[] {
  const { snapshot } = plan.task;
  const selected = [...new Set(plan.selections.map(({ candidate }) => candidate.object))];
  const errors = snapshot.diagnostics.filter(({ severity }) => severity === 'error');
  const degraded = `The index has ${counted(errors.length, 'error')}, the first in ${errors[0]?.path}. \`repository.info\` lists them.`;
  return [
    ...(errors.length > 0 ? [warning('index_degraded', degraded)] : []),
    ...concurrentEpisodes(plan),
    ...staleInputs(plan),
    ...snapshot.unreadGuidance
      .filter(({ directory }) => directory === '.' || plan.paths.some(({ path }) => overlaps(directory, path)))
      .map(({ diagnostic }) => ({ ...diagnostic, severity: 'warning' as const })),
    ...plan.diagnostics,
    ...selected.flatMap((object) => snapshot.relationFaults(object.uri).cycle ?? []),
    ...selected.flatMap(({ uri }) => snapshot.relationFaults(uri).unresolved ?? []),
  ];
}
