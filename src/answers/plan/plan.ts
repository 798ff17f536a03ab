import { present } from '../../common/base/collections.js';
import { info, warning } from '../../common/base/diagnostics.js';
import { quoted } from '../../common/base/refusal.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import {
  DEFAULT_MAX_CHANCE,
  LEAST_SHOWN_CHANCE,
  MAX_BUSY_PER_TASK,
  type Plan,
  type PlanRequest,
} from '../../common/schema/plan.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Viewer } from '../../snapshot/catalog/snapshot.js';
import { isOpenTicket } from '../../snapshot/catalog/tickets/ticket.js';
import { describeGaps } from '../../work/fleet/compare.js';
import { hasWork, type Party, whyIncomplete } from '../../work/fleet/party.js';
import { type Forecast, findShared } from './forecast.js';
import { fillWaves } from './waves.js';

const NOTE =
  'This is advice. The files are guessed before any work is done, and two changes to one file seldom conflict. `/fleet` shows the real collisions.';

const likeliest = <Row extends { chance: number }>(rows: Row[]): Row[] =>
  rows.filter(({ chance }) => chance >= LEAST_SHOWN_CHANCE).sort((a, b) => b.chance - a.chance);

const between = (a: Forecast, b: Forecast) => findShared(a, (path) => b.chances.get(path) ?? 0);

function findOverlaps(tasks: readonly Forecast[]): Plan['overlaps'] {
  return likeliest(
    tasks.flatMap((a, at) =>
      tasks.slice(at + 1).flatMap((b) => {
        const shared = between(a, b);
        return shared ? { tasks: [a.id, b.id], ...shared } : [];
      }),
    ),
  );
}

function findBusy(tasks: readonly Forecast[], parties: readonly Party[]): Plan['busy'] {
  const working = parties.filter(hasWork).filter(({ isMerged }) => !isMerged);
  const rowsOf = (task: Forecast): Plan['busy'] =>
    working.flatMap(({ id, diff }) => {
      const shared = findShared(task, (path) => Number(diff.files.has(path)));
      return shared ? { task: task.id, party: id, ...shared } : [];
    });
  return likeliest(tasks.flatMap((task) => likeliest(rowsOf(task)).slice(0, MAX_BUSY_PER_TASK)));
}

/** The open tickets that must be done before these, also by way of others. */
function findBlockers({ snapshot, whyDenied }: Viewer, tickets: readonly CatalogObject[]): CatalogObject[] {
  const reached = new Set(tickets);
  for (const { uri } of reached)
    for (const { name, from, to } of snapshot.edgesAt(uri)) {
      const target = name === 'depends_on' && from === uri ? snapshot.object(to) : undefined;
      if (target && isOpenTicket(target) && !whyDenied(target.path)) reached.add(target);
    }
  return [...reached].slice(tickets.length);
}

export function makeWorkPlan(
  viewer: Viewer,
  tasks: readonly Forecast[],
  parties: readonly Party[],
  { parallel = Number.POSITIVE_INFINITY, max_chance: maxChance = DEFAULT_MAX_CHANCE }: PlanRequest,
): Plan {
  const diagnostics: Diagnostic[] = [];
  const planned = new Set(tasks.flatMap(({ tickets }) => tickets));
  const earlier = new Map<Forecast, Forecast[]>();
  for (const task of tasks) {
    const blockers = findBlockers(viewer, task.tickets);
    const missing = blockers.filter((ticket) => !planned.has(ticket)).map(({ identity }) => identity);
    earlier.set(
      task,
      tasks.filter((other) => other !== task && other.tickets.some((ticket) => blockers.includes(ticket))),
    );
    if (missing.length > 0)
      diagnostics.push(
        warning('blocked', `${quoted(task.id)} depends on open tickets that are not planned: ${missing.join(', ')}.`),
      );
    if (task.chances.size === 0)
      diagnostics.push(
        info('no_forecast', `No file is known for ${quoted(task.id)}, so it may overlap with any. Give its \`paths\`.`),
      );
  }
  const { waves, forced } = fillWaves(tasks, {
    parallel,
    waitsFor: (task) => earlier.get(task) ?? [],
    clash: (a, b) => (between(a, b)?.chance ?? 0) > maxChance,
  });
  const cycles = forced.map(({ id }) =>
    warning('dependency_cycle', `${quoted(id)} is in a cycle of dependencies, and goes before a ticket that it needs.`),
  );
  const gaps = parties.flatMap((party): [string, string][] => {
    const why = whyIncomplete(party);
    return why ? [[party.id, why]] : [];
  });
  return {
    waves: waves.map((wave) => wave.map(({ id }) => id)),
    overlaps: findOverlaps(tasks),
    busy: findBusy(tasks, parties),
    note: NOTE,
    diagnostics: present([...diagnostics, ...cycles, ...describeGaps(new Map(gaps))]),
  };
}
