import type { JSX } from 'preact';
import type { Episode } from '../../../common/schema/episodes.js';
import { Disclosure } from '../parts/disclosure.js';
import { Paged } from '../parts/paged.js';
import { Diagnostics, Message } from '../parts/status.js';
import { counted, duration, minutesSince } from '../wording.js';
import type { Parties, Party } from './parties.js';
import { Timeline } from './timeline.js';

const LONG_SILENCE_MINUTES = 30;

interface Row {
  party: Party;
  episode: Episode;
  /** Absent when none of its times can be read. */
  silence?: number;
}

/** By the service's clock, where it says. It does not for an episode that a branch brought. */
function silenceOf({ idle_minutes }: Party, { session_id, last_activity, started_at }: Episode): number | undefined {
  if (idle_minutes) return idle_minutes[session_id];
  const times = [last_activity, started_at].map((time) => Date.parse(time ?? '')).filter(Number.isFinite);
  return times.length > 0 ? minutesSince(Math.max(...times)) : undefined;
}

function EpisodeRow({ party, episode, silence }: Row): JSX.Element {
  const { session_id, worker, provider, owner, standing, last_event, note } = episode;
  const summary = (
    <>
      <span class="line">
        <b>{worker ?? provider ?? session_id}</b>
        <span class="quiet">on {party.label}</span>
        {(standing === 'foreign' || standing === 'stranded') && party.path && (
          <span class="tag warning">{standing}</span>
        )}
        <span class={`cost ${silence === undefined || silence >= LONG_SILENCE_MINUTES ? 'tag warning' : 'quiet'}`}>
          {silence === undefined
            ? 'no time is known'
            : silence === 0
              ? 'active now'
              : `silent for ${duration(silence)}`}
        </span>
      </span>
      <span class="quiet">
        {[session_id, worker && provider, owner && `for ${owner}`, last_event && `last: ${last_event}`]
          .filter(Boolean)
          .join(' · ')}
      </span>
    </>
  );
  return (
    <Disclosure name={`episode ${party.id} ${session_id}`} summary={summary}>
      <p class="quiet">
        <Message text={note} />
      </p>
      {party.path && <Timeline episode={episode} worktree={party.path} />}
    </Disclosure>
  );
}

export function Episodes({ parties }: { parties: Parties }): JSX.Element {
  const all = [...parties.values()];
  const rows = all
    .flatMap((party) => party.episodes.map((episode): Row => ({ party, episode, silence: silenceOf(party, episode) })))
    .sort((a, b) => (b.silence ?? -1) - (a.silence ?? -1));
  const findings = all.flatMap(({ label, findings = [] }) =>
    findings.map((text) => ({ severity: 'warning' as const, code: 'ledger', message: `${label}: ${text}` })),
  );
  return (
    <section class="episodes">
      <h2>
        {rows.length > 0 ? counted(rows.length, 'open episode') : 'No open episode'}{' '}
        {rows.length > 1 && <span class="quiet">The longest silent first.</span>}
      </h2>
      <Diagnostics name="ledgers" rows={findings} />
      <Paged name="episodes" rows={rows} size={10}>
        {(row) => (
          <li key={row.party.id + row.episode.session_id}>
            <EpisodeRow {...row} />
          </li>
        )}
      </Paged>
    </section>
  );
}
