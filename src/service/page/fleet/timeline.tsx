import type { JSX } from 'preact';
import type { Episode } from '../../../common/schema/episodes.js';
import { Answered } from '../parts/status.js';
import { useAnswer } from '../state/answers.js';
import { counted, timeOf } from '../wording.js';

const SHOWN = 100;
/** Every line has these, and the episode's own row says them. */
const ENVELOPE = new Set(['ts', 'event', 'session', 'head', 'branch', 'by']);

const textOf = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

/** The newest lines of an episode's ledger. */
export function Timeline({ episode, worktree }: { episode: Episode; worktree: string }): JSX.Element {
  // In whole pages, so that a new line rarely makes it another request, which would clear what is shown.
  const skipped = Math.max(0, Math.floor(episode.events / SHOWN) - 1) * SHOWN;
  const request = { session: episode.session_id, worktree, after: String(skipped), limit: 2 * SHOWN };
  return (
    <Answered asked={useAnswer('lifecycle/events', request)}>
      {({ events }) => (
        <ol class="timeline">
          {events.length === 0 && <li class="quiet">The ledger has no line of this episode.</li>}
          {(events as Record<string, unknown>[]).toReversed().map((line, at) => (
            <li key={events.length - at}>
              <span class="quiet">{timeOf(textOf(line.ts))}</span> <b>{textOf(line.event)}</b>{' '}
              <span class="quiet">
                {Object.entries(line)
                  .filter(([name]) => !ENVELOPE.has(name))
                  .map(([name, value]) => `${name}: ${textOf(value).slice(0, 300)}`)
                  .join(' · ')}
              </span>
            </li>
          ))}
          {skipped > 0 && <li class="quiet">And {counted(skipped, 'earlier line')}.</li>}
        </ol>
      )}
    </Answered>
  );
}
