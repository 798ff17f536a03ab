import { PARTS, type Part, type RenderRequest } from '../../../common/schema/context-request.js';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import type { Tier } from '../../../common/schema/entry.js';
import { exclude } from '../fold/fold.js';
import type { Prepared } from '../plan.js';
import type { Candidate } from '../select/candidates.js';
import type { Task } from '../task.js';

/** What a render request says about the text, beyond the task. */
export type RenderOptions = Pick<RenderRequest, 'max_chars' | 'only' | 'places' | 'brief' | 'details'>;

const PART_OF_TIER: Partial<Record<Tier, Part>> = {
  governance: 'rules',
  source: 'code',
  history: 'code',
  decision: 'decisions',
  knowledge: 'notes',
};

const PART_OF_WARNING: Record<string, Part> = {
  concurrent_edit: 'collisions',
  concurrent_episode: 'collisions',
  stale_record: 'notes',
  stale_seed: 'code',
  unmatched_path: 'code',
};

export const wants = ({ only = [...PARTS] }: RenderOptions, part: Part): boolean => only.includes(part);

export const wantsWarning = (form: RenderOptions, { code }: Diagnostic): boolean =>
  code !== 'scope_too_broad' && wants(form, PART_OF_WARNING[code] ?? 'rules');

/** A changed file is shown by its diff, and a test beside a change is pointed at, unless the request names it. */
export const isShownByChange = (
  { evidence }: Task,
  form: RenderOptions,
  { object, isNamed }: Pick<Candidate, 'object' | 'isNamed'>,
): boolean =>
  evidence !== undefined &&
  wants(form, 'change') &&
  !isNamed &&
  (evidence.impact.changed.has(object.path) || object.kind === 'test');

/** Without the entries of the parts that are not asked for. Code that is only to be pointed at is left to the map. */
export function narrowed(prepared: Prepared, form: RenderOptions): Prepared {
  const isWanted = ({ tier }: { tier: Tier }): boolean => tier === 'task' || wants(form, PART_OF_TIER[tier] as Part);
  const isQuoted = (candidate: Candidate): boolean =>
    PART_OF_TIER[candidate.tier] !== 'code' || (!form.places && !isShownByChange(prepared.task, form, candidate));
  const wanted = prepared.offered.filter(isWanted);
  const pointedAt = wanted.filter((candidate) => !isQuoted(candidate)).map((candidate) => exclude(candidate, 'budget'));
  return {
    ...prepared,
    offered: wanted.filter(isQuoted),
    exclusions: prepared.exclusions.filter(isWanted).concat(pointedAt),
  };
}
