import type { JSX } from 'preact';
import { Disclosure } from '../parts/disclosure.js';
import { Paged } from '../parts/paged.js';
import { Diagnostics } from '../parts/status.js';
import { addressOf, field, opening } from '../state/address.js';
import { counted } from '../wording.js';
import { Grid } from './grid.js';
import { type Collision, type FleetProps, KINDS, nameIn, pairOf, sidesOf } from './parties.js';
import { Sides } from './sides.js';

const OPENED_WITH_PAIR = 3;
const DOUBTFUL_NAMED = 10;

const rowName = (collision: Collision): string => `collision ${pairOf(sidesOf(collision))} ${collision.path}`;

function CollisionRow(props: FleetProps & { collision: Collision }): JSX.Element {
  const { collision } = props;
  const { kind, path, detail, breaks = [] } = collision;
  const summary = (
    <>
      <span class="line">
        <b>
          <span class={`sign kind-${kind}`} role="img" aria-label={KINDS[kind].meaning}>
            {KINDS[kind].sign}
          </span>{' '}
          {sidesOf(collision)
            .map((id) => nameIn(props, id))
            .join(' and ')}
        </b>
        <code>{path}</code>
        {[...new Set(breaks.map(({ definition }) => definition))].map((definition) => (
          <span key={definition} class="tag warning">
            breaks {definition}
          </span>
        ))}
      </span>
      <span class="quiet">{detail}</span>
    </>
  );
  return (
    <Disclosure name={rowName(collision)} summary={summary}>
      <Sides {...props} />
    </Disclosure>
  );
}

/** The parties of which the answer may not tell all. */
function findDoubtful({ fleet, parties }: FleetProps): string[] {
  const unread = [...parties.values()].filter(({ error, state }) => error !== undefined || state === 'rebasing');
  return [...new Set([...(fleet.incomplete ?? []), ...unread.map(({ id }) => id)])];
}

function Doubts({ doubtful, ...props }: FleetProps & { doubtful: string[] }): JSX.Element {
  const named = doubtful.slice(0, DOUBTFUL_NAMED).map((id) => {
    const { state, error } = props.parties.get(id) ?? {};
    const why = error === undefined ? state : 'cannot be read';
    return why && why !== 'detached' ? `${nameIn(props, id)} (${why})` : nameIn(props, id);
  });
  return (
    <p class="notice warning" role="status">
      <strong>{counted(doubtful.length, 'party', 'parties')} could not be fully compared</strong>
      {named.join(', ')}
      {doubtful.length > named.length && ' and more'}.{' '}
      {props.fleet.total_collisions > 0
        ? 'There may be more collisions.'
        : 'The rest do not collide, but this is no all-clear.'}
    </p>
  );
}

function CollisionList(props: FleetProps): JSX.Element {
  const { collisions, total_collisions } = props.fleet;
  const between = (pair?: string): Collision[] => collisions.filter((one) => pairOf(sidesOf(one)) === pair);
  const chosen = between(field('pair')).length > 0 ? field('pair') : undefined;
  const addressOfPair = (pair?: string): string =>
    addressOf({ pair, ...opening(between(pair).slice(0, OPENED_WITH_PAIR).map(rowName)) });
  return (
    <section>
      <h2>
        {counted(total_collisions, 'collision')}
        {total_collisions > collisions.length && <span class="quiet"> The first {collisions.length} are shown.</span>}
      </h2>
      <div class="collisions">
        <Grid collisions={collisions} nameOf={(id) => nameIn(props, id)} chosen={chosen} addressOf={addressOfPair} />
        <div>
          <Paged name="collisions" rows={chosen ? between(chosen) : collisions} size={10}>
            {(collision) => (
              <li key={rowName(collision)}>
                <CollisionRow {...props} collision={collision} />
              </li>
            )}
          </Paged>
          {chosen && <a href={addressOfPair()}>Show every pair</a>}
        </div>
      </div>
    </section>
  );
}

export function Collisions(props: FleetProps): JSX.Element {
  const { fleet, parties } = props;
  const doubtful = findDoubtful(props);
  return (
    <>
      {doubtful.length > 0 && <Doubts {...props} doubtful={doubtful} />}
      <Diagnostics name="fleet" rows={fleet.diagnostics} />
      {fleet.total_collisions > 0 && <CollisionList {...props} />}
      {fleet.total_collisions + doubtful.length === 0 && (
        <p class="notice info">
          <strong>No collisions</strong>
          {parties.size > 1
            ? 'No two changes touch one file, or break a definition that the other uses.'
            : 'There is nobody to compare. Give each agent a worktree with git worktree add, or name branches above.'}
        </p>
      )}
    </>
  );
}
