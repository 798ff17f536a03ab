import type { JSX } from 'preact';
import { counted } from '../wording.js';
import { type Collision, KINDS, pairOf, sidesOf } from './parties.js';

/** A larger grid cannot be taken in. The list beside it has every collision. */
const MAX_PARTIES = 16;

interface GridProps {
  /** The heaviest first. */
  collisions: readonly Collision[];
  nameOf: (party: string) => string;
  chosen?: string;
  addressOf: (pair?: string) => string;
}

/** Columns are numbered as the rows are. Names that are cut to fit a column would often read the same. */
export function Grid({ collisions, nameOf, chosen, addressOf }: GridProps): JSX.Element {
  const everyone = [...new Set(collisions.flatMap(sidesOf))];
  const parties = everyone.slice(0, MAX_PARTIES).sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
  const byPair = new Map<string, Collision[]>();
  for (const collision of collisions) {
    const pair = pairOf(sidesOf(collision));
    byPair.set(pair, [...(byPair.get(pair) ?? []), collision]);
  }
  const cell = (row: string, column: string): JSX.Element => {
    const pair = pairOf([row, column]);
    const between = byPair.get(pair) ?? [];
    const kind = between[0]?.kind;
    if (!kind) return <td key={column} class={row === column ? 'self' : ''} />;
    const label = `${nameOf(row)} and ${nameOf(column)}: ${KINDS[kind].meaning}, ${counted(between.length, 'file')}`;
    return (
      <td key={column}>
        <a
          class={`sign kind-${kind}`}
          href={addressOf(pair === chosen ? undefined : pair)}
          aria-current={pair === chosen}
          aria-label={label}
          title={label}
        >
          {KINDS[kind].sign}
          {between.length > 1 && <small>{between.length}</small>}
        </a>
      </td>
    );
  };
  return (
    <div class="grid">
      <table aria-label="Party against party">
        <thead>
          <tr>
            <td />
            {parties.map((party, at) => (
              <th key={party} scope="col" title={nameOf(party)}>
                {at + 1}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {parties.map((row, at) => (
            <tr key={row}>
              <th scope="row">
                <span>
                  {nameOf(row)} <b>{at + 1}</b>
                </span>
              </th>
              {parties.map((column) => cell(row, column))}
            </tr>
          ))}
        </tbody>
      </table>
      <ul class="legend">
        {Object.entries(KINDS).map(([kind, { sign, meaning }]) => (
          <li key={kind}>
            <span class={`sign kind-${kind}`}>{sign}</span> {meaning}
          </li>
        ))}
      </ul>
      {everyone.length > parties.length && (
        <p class="quiet">
          The {parties.length} with the heaviest collisions, of {everyone.length}.
        </p>
      )}
    </div>
  );
}
