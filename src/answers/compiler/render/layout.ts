import type { ServedText } from '../../../common/redaction/served-text.js';
import type { Pointer } from '../../../common/schema/context.js';
import type { Meter } from '../budget/meter.js';
import { useRows } from '../map/uses.js';
import { makePlan, type Plan, type Prepared } from '../plan.js';
import { entrySections, inReadingOrder, type Measure } from './entries.js';
import { mapSection, roomForMap } from './map-section.js';
import { type RenderOptions, wants } from './parts.js';
import type { Fragment, Section } from './section.js';

/** A plan and the text that shows it. */
export interface Typeset {
  plan: Plan;
  /** All that the text could have held. A brief plans with only some of it. */
  offered: Prepared['offered'];
  form: RenderOptions;
  text: ServedText;
  tokens: number;
  /** What `text` has before its entries, and after them. */
  opening: Fragment[];
  map: Fragment[];
  /** For the lines that are no entries. */
  receipts: string[];
  pointers?: Pointer[];
}

/** What every layout is given besides the task. */
export interface LayoutInput {
  form: RenderOptions;
  measure: Measure;
  meter: Meter;
  /** The cost of the required entries. */
  required: number;
  /** Each use that a finding tells of already, as its path and its definition. */
  told: ReadonlySet<string>;
}

/** Fills the room that the warnings and the change leave. It is called again with less, if the text comes out too long. */
export type Layout = (limit: number) => { plan: Plan; entries: Fragment[]; map: Section[]; pointers?: Pointer[] };

const MAP_MARGIN = 20;

/** As much as fits, and a map of the rest. */
export function fullLayout(prepared: Prepared, { form, measure, meter, required, told }: LayoutInput): Layout {
  const hasMap = wants(form, 'map');
  const uses = hasMap ? useRows(prepared).filter(({ path, definition }) => !told.has(`${path} ${definition}`)) : [];
  return (limit) => {
    const mapFor = (plan: Plan, room: number): Section[] => (hasMap ? [mapSection(plan, uses, measure, room)] : []);
    const reserved = hasMap ? roomForMap(prepared, uses, measure, limit - required) : 0;
    let plan = makePlan(prepared, meter, limit - reserved);
    // What the map does not need goes back to the entries.
    const forMap = (mapFor(plan, reserved)[0]?.spent ?? 0) + MAP_MARGIN;
    if (forMap < reserved - MAP_MARGIN) plan = makePlan(prepared, meter, limit - forMap);
    return { plan, entries: entrySections(prepared.task, inReadingOrder(plan)), map: mapFor(plan, limit - plan.spent) };
  };
}
