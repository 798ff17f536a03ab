import type { JSX } from 'preact';
import { Disclosure } from '../parts/disclosure.js';
import { FleetFields, Toolbar } from '../parts/fields.js';
import { Paged } from '../parts/paged.js';
import { Answered, Message } from '../parts/status.js';
import { useAnswer } from '../state/answers.js';
import { chosenFleet } from '../state/choices.js';
import { useEvents } from '../state/events.js';
import { counted, timeOf } from '../wording.js';
import { Collisions } from './collisions.js';
import { Episodes } from './episodes.js';
import { type FleetProps, nameIn, type Party, partiesIn } from './parties.js';
import { ReviewLink } from './review-link.js';

/** No event tells that a minute has passed. Without the stream, the fleet is asked as often as anything. */
const FOLLOWING_PAUSE_MS = 30_000;

function Change({ party: { id, files, total_files, reachable = true, error } }: { party: Party }): JSX.Element {
  if (error !== undefined && total_files === 0) return <p class="quiet">Its change is not known</p>;
  if (total_files === 0) return <p class="quiet">{reachable ? 'No change' : 'It cannot be seen from the service'}</p>;
  const summary = (
    <span class="line">
      {counted(total_files, 'file')} changed <code class="quiet">{files[0]}</code>
    </span>
  );
  return (
    <Disclosure name={`change ${id}`} summary={summary}>
      <Paged name={`files ${id}`} rows={files} size={20} class="bare">
        {(file) => (
          <li key={file}>
            <code>{file}</code>
          </li>
        )}
      </Paged>
      {total_files > files.length && <p class="quiet">The first {files.length} are listed.</p>}
    </Disclosure>
  );
}

function PartyRow({ party }: { party: Party }): JSX.Element {
  const { label, path, state, error, merged, ahead, behind, uncommitted, last_change, episodes, total_files } = party;
  const progress = [
    ahead && `${ahead} ahead`,
    behind && `${behind} behind`,
    uncommitted && `${uncommitted} uncommitted`,
    last_change && `changed ${timeOf(last_change)}`,
  ];
  const workers = episodes.map(({ worker, provider, session_id }) => worker ?? provider ?? session_id);
  return (
    <li class="party">
      <div>
        <h3 class="line">
          {label}
          {state && state !== 'detached' && <span class="tag warning">{state}</span>}
          {merged && <span class="tag">merged</span>}
          {total_files > 0 && !merged && <ReviewLink party={party} />}
        </h3>
        {path ? <code class="quiet">{path}</code> : <span class="quiet">A branch with no worktree here</span>}
      </div>
      <div>
        <Change party={party} />
        {error && (
          <p>
            <Message text={error} />
          </p>
        )}
      </div>
      <p class="quiet">
        {progress.filter(Boolean).join(' · ')}
        <br />
        {workers.length > 0 && `${counted(workers.length, 'episode')}: ${[...new Set(workers)].join(', ')}`}
      </p>
    </li>
  );
}

function MergeOrder(props: FleetProps): JSX.Element {
  const { merge_order: steps = [] } = props.fleet;
  return (
    <section class="order">
      <h2>{steps.length > 0 ? 'Merge order' : 'Nothing to merge'}</h2>
      {steps.length > 0 && (
        <p class="quiet">
          The order is about collisions, and takes no account of errors. Fix a branch's errors before you merge it.
        </p>
      )}
      <Paged name="order" rows={steps} size={10}>
        {({ party, after, reason }, at) => (
          <li key={party} class="step">
            <b>{at + 1}</b>
            <span class="line">
              <b>{nameIn(props, party)}</b>
              {props.parties.has(party) && <ReviewLink party={props.parties.get(party) as Party} />}
              {after && <span>after {after.map((id) => nameIn(props, id)).join(', ')}</span>}
            </span>
            <span class="quiet">{reason}</span>
          </li>
        )}
      </Paged>
    </section>
  );
}

function Overview(props: FleetProps): JSX.Element {
  const { fleet, parties } = props;
  const { worktrees, branches, base } = fleet;
  return (
    <>
      <Collisions {...props} />
      <div class="columns">
        <MergeOrder {...props} />
        <Episodes parties={parties} />
      </div>
      <section>
        <h2>
          {counted(worktrees.length, 'worktree')}
          {branches && ` and ${counted(branches.length, 'branch', 'branches')}`}{' '}
          {base && <span class="quiet">Changes are measured against {base}.</span>}
        </h2>
        <Paged name="parties" rows={[...parties.values()]} size={100}>
          {(party) => <PartyRow key={party.id} party={party} />}
        </Paged>
      </section>
    </>
  );
}

export function FleetView(): JSX.Element {
  const isFollowing = useEvents(chosenFleet());
  const asked = useAnswer('fleet', chosenFleet(), { pauseMs: isFollowing ? FOLLOWING_PAUSE_MS : undefined });
  return (
    <>
      <Toolbar names={['base', 'refs']}>
        <FleetFields />
      </Toolbar>
      <Answered asked={asked}>{(fleet) => <Overview fleet={fleet} parties={partiesIn(fleet)} />}</Answered>
    </>
  );
}
