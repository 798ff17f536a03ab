import { capped, info, warning } from '../../../common/base/diagnostics.js';
import { overlaps } from '../../../common/base/paths.js';
import { counted, listFirst } from '../../../common/base/text.js';
import { isProgramSource } from '../../../common/formats/file-types.js';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import { type CatalogObject, isRetired } from '../../../snapshot/catalog/model.js';
import type { Plan, Prepared } from '../plan.js';
import { unmatchedMentions } from '../select/unmatched.js';
import { concurrentEdits, concurrentEpisodes } from './concurrency.js';

const MAX_OF_A_CODE = 10;

const SUBMODULES_SHOWN = 5;

function whyNoneIsFound({ task, ranking, offered, purchases, exclusions }: Plan): string[] {
  const isCode = ({ role }: CatalogObject): boolean => role !== 'record';
  if (
    (!task.intent && task.paths.length === 0) ||
    purchases.some(({ candidate }) => isCode(candidate.object) && candidate.tier !== 'governance')
  )
    return [];
  const said = (cause: string): string[] => [`No code is given: ${cause}`];
  if (offered.some(({ object, tier }) => isCode(object) && tier !== 'governance'))
    return said(`what was found does not fit. Raise the budget${task.sourceRanges ? '' : ', or set `source_ranges`'}.`);
  if (exclusions.some(({ object }) => isCode(object)))
    return said('the matches are too weak. Name a file, a definition or an error message, or lower `floor`.');
  if (!task.intent || task.changedFiles.length > 0) return [];
  const unknown = (ranking?.terms ?? []).filter(({ frequency, isJoined }) => frequency === 0 && !isJoined);
  const words = unknown
    .slice(0, 5)
    .map(({ word }) => `"${word}"`)
    .join(', ');
  return said(
    `no file matches ${words ? `the words ${words}` : 'the task'}. Try the words that the code uses, or name a path.`,
  );
}

/** A document that matches is no sign that the code is here. */
function whatWasNotSearched({ task, purchases }: Plan): string[] {
  const submodules = task.snapshot.submodules.filter((path) => !task.whyDenied(path));
  if (!task.intent || submodules.length === 0) return [];
  if (purchases.some(({ candidate }) => isProgramSource(candidate.object.path))) return [];
  const shown = listFirst(submodules, SUBMODULES_SHOWN);
  return [`Submodules were not searched: ${shown}. Serve one as a repository of its own.`];
}

/** Why a task that asks for code gets none, and what to try. */
export function whyNoCode(plan: Plan): Diagnostic[] {
  const sentences = [...whyNoneIsFound(plan), ...whatWasNotSearched(plan)];
  return sentences.length > 0 ? [info('no_code', sentences.join(' '))] : [];
}

function staleInputs({ task: { seeds, local, snapshot } }: Prepared): Diagnostic[] {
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
    doubt ? warning('stale_record', `${doubt} The tree may no longer be as it says.`, object.path) : [],
  );
  return [...ofSeeds, ...ofNotes];
}

/** What the agent can act on, whatever the budget buys. */
export function collectWarnings(prepared: Prepared): Diagnostic[] {
  const { task, paths } = prepared;
  return [
    ...concurrentEdits(prepared),
    ...concurrentEpisodes(prepared),
    ...staleInputs(prepared),
    ...task.snapshot.unreadGuidance
      .filter(({ directory }) => directory === '.' || paths.some(({ path }) => overlaps(directory, path)))
      .map(({ diagnostic }) => ({ ...diagnostic, severity: 'warning' as const })),
    ...(task.change?.diagnostics ?? []),
    ...prepared.diagnostics,
    ...unmatchedMentions(task),
  ];
}

/** What a reader of this context should know, in a fixed order. */
export function collectDiagnostics(plan: Plan): Diagnostic[] {
  const { snapshot } = plan.task;
  const selected = [...new Set(plan.selections.map(({ candidate }) => candidate.object))];
  const errors = snapshot.diagnostics.filter(({ severity }) => severity === 'error');
  const degraded = `The index has ${counted(errors.length, 'error')}, the first in ${errors[0]?.path}. \`/repository\` lists them.`;
  return capped(
    [
      ...(errors.length > 0 ? [warning('index_degraded', degraded)] : []),
      ...collectWarnings(plan),
      ...whyNoCode(plan),
      ...selected.flatMap((object) => snapshot.relationFaults(object.uri).cycle ?? []),
      ...selected.flatMap(({ uri }) => snapshot.relationFaults(uri).unresolved ?? []),
    ],
    MAX_OF_A_CODE,
  );
}
