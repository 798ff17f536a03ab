import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Viewer } from '../../snapshot/catalog/snapshot.js';
import { isOpenTicket } from '../../snapshot/catalog/tickets/ticket.js';

/** The open tickets that must be done before these, also by way of others. */
export function findBlockers({ snapshot, whyDenied }: Viewer, tickets: readonly CatalogObject[]): CatalogObject[] {
  const reached = new Set(tickets);
  for (const { uri } of reached)
    for (const { name, from, to } of snapshot.edgesAt(uri)) {
      const target = name === 'depends_on' && from === uri ? snapshot.object(to) : undefined;
      if (target && isOpenTicket(target) && !whyDenied(target.path)) reached.add(target);
    }
  return [...reached].slice(tickets.length);
}
