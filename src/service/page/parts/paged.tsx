import type { ComponentChildren, JSX } from 'preact';
import { amend, isOpen, opening } from '../state/address.js';
import { figure } from '../wording.js';

/** How many rows of a list are shown, and the button for more. Each further page is an open row of the address. */
export function paging(name: string, total: number, first: number, step: number): [number, ComponentChildren] {
  let shown = first;
  while (shown < total && isOpen(`${name} after ${shown}`)) shown += step;
  const rest = total - shown;
  const more = rest > 0 && (
    <button type="button" class="more" onClick={() => amend(opening([`${name} after ${shown}`]))}>
      Show {figure(Math.min(rest, step))} more{rest > step && ` of ${figure(rest)}`}
    </button>
  );
  return [shown, more];
}

interface PagedProps<Row> {
  name: string;
  rows: readonly Row[];
  size?: number;
  class?: string;
  children: (row: Row, at: number) => ComponentChildren;
}

/** A list that draws its first rows, and more on request. */
export function Paged<Row>({ name, rows, size = 50, class: look = 'rows', children }: PagedProps<Row>): JSX.Element {
  const [shown, more] = paging(name, rows.length, size, 200);
  return (
    <>
      {rows.length > 0 && <ul class={look}>{rows.slice(0, shown).map(children)}</ul>}
      {more}
    </>
  );
}
