import { nameOf } from '../../../common/base/paths.js';
import { AGENTS } from '../../../common/schema/context-request.js';
import { isInForce } from '../../../snapshot/catalog/model.js';
import { isFinishedStatus } from '../../../snapshot/catalog/tickets/ticket.js';
import { isRequired } from '../budget/allocator.js';
import { loadedAtLaunch } from '../fold/launch.js';
import type { Prepared } from '../plan.js';
import type { Candidate } from '../select/candidates.js';
import type { Task } from '../task.js';

/** A rule or a decision that only words reach must match this surely. */
const SURE_MATCH = 0.7;

/** Another agent's own instructions, where the reader has its own for the same directory. */
function isForAnother({ snapshot, agent }: Task, { object }: Candidate): boolean {
  const names = snapshot.namesOf(object.uri).map(({ path }) => path);
  const loaders = AGENTS.filter((one) => loadedAtLaunch(snapshot, one).some(({ path }) => names.includes(path)));
  return (
    agent !== undefined &&
    object.kind === 'context' &&
    nameOf(object.path) !== 'AGENTS.md' &&
    loaders.length > 0 &&
    loadedAtLaunch(snapshot, agent).length > 0
  );
}

const isFinished = ({ object }: Candidate): boolean => object.ticket !== undefined && isFinishedStatus(object.status);

function isWanted(task: Task, candidate: Candidate): boolean {
  const { object, tier, ways, isNamed, isBackground } = candidate;
  if (isRequired(candidate)) return true;
  if (tier === 'task') return !isBackground && !isFinished(candidate);
  if (tier === 'source' || tier === 'history' || object.ticket) return false;
  if (isNamed) return true;
  const isSure = ways.some(({ selector, confidence, depth }) =>
    selector === 'intent_match' ? confidence >= SURE_MATCH : selector !== 'relation' || depth <= 2,
  );
  return isSure && isInForce(object) && !isForAnother(task, candidate);
}

/** What a brief gives besides code: the task's ticket, and the rules and decisions in force over its likely places. */
export function briefRecords({ task, offered }: Prepared): { given: Candidate[]; finished: Candidate[] } {
  return {
    given: offered.filter((candidate) => isWanted(task, candidate)),
    finished: offered.filter((one) => one.isNamed && isFinished(one) && !isRequired(one)),
  };
}
