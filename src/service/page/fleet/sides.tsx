// An open collision: what each side does to each file that is concerned.

import type { JSX } from 'preact';
import type { Ranges } from '../parts/code.js';
import { type DiffLine, Edit, type EditRequest, isMarkedBy, useEdit } from '../parts/edit.js';
import { chosenFleet } from '../state/choices.js';
import { BASE, type Collision, type FleetProps, nameIn, type Party, sidesOf } from './parties.js';

interface SidesProps extends FleetProps {
  collision: Collision;
}

/** By path, the lines that the service names for one side. It names none of the base's own edits. */
function placesOf({ fleet, collision }: SidesProps, id: string, side: number): Map<string, Ranges> {
  const { path, other_path, lines, used_in, used_by = BASE, breaks = [] } = collision;
  const own = id === used_by && used_in ? used_in : (side === 1 && other_path) || path;
  const places = new Map<string, Ranges>([[own, lines[side] ?? []]]);
  for (const use of breaks)
    if (use.used_by === (id === BASE ? fleet.base : id))
      places.set(use.used_in, [...(places.get(use.used_in) ?? []), ...use.lines]);
  return places;
}

/** A worktree that is rebasing is compared as its branch was before. */
const changeOf = ({ tree, state, branch, head }: Party): Omit<EditRequest, 'path'> => ({
  tree: state === 'rebasing' && branch ? { ref: `refs/heads/${branch}` } : tree,
  head,
  base: chosenFleet().base,
});

/** The base's change is measured from where the party left it, so the two have one old text. */
function BaseSide({ party, ...props }: SidesProps & { party: Party }): JSX.Element {
  const { path, lines, kind, definition, base_commits = [] } = props.collision;
  const change = changeOf(party);
  const ours = useEdit(kind === 'lines' ? { ...change, path } : undefined).diff.answer ?? [];
  const contested = ours.filter(isMarkedBy(lines[0] ?? [])).flatMap(({ look, oldNumber }) => (look ? oldNumber : []));
  const isConcerned = ({ oldNumber, text }: DiffLine): boolean =>
    kind === 'definition'
      ? definition !== undefined && text.includes(definition)
      : contested.some((line) => Math.abs(line - oldNumber) <= 1);
  return (
    <div>
      {base_commits.flatMap((commit) =>
        [...placesOf(props, BASE, 1)].map(([path, marks]) => (
          <Edit
            key={commit + path}
            who={nameIn(props, BASE) + (base_commits.length > 1 ? ` at ${commit.slice(0, 8)}` : '')}
            tree={{ ref: commit }}
            base={change.tree.ref ?? party.head}
            path={path}
            focus={(line) => isMarkedBy(marks)(line) || isConcerned(line)}
          />
        )),
      )}
    </div>
  );
}

export function Sides(props: SidesProps): JSX.Element {
  const sides = sidesOf(props.collision);
  const first = props.parties.get(sides[0]);
  return (
    <div class="sides">
      {sides.map((id, side) => {
        const party = props.parties.get(id);
        if (!party) return first && <BaseSide key={id} {...props} party={first} />;
        return (
          <div key={id}>
            {[...placesOf(props, id, side)].map(([path, marks]) => (
              <Edit key={path} who={party.label} {...changeOf(party)} path={path} focus={isMarkedBy(marks)} />
            ))}
          </div>
        );
      })}
    </div>
  );
}
