import { append, groupBy } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import { asText } from '../../common/formats/values.js';
import { type CatalogObject, isInForce, wasEverInForce } from './model.js';

/** What stands in the place of a retired object: the ends of its chains. */
export interface Succession<Successor = CatalogObject> {
  kind: 'version' | 'supersedes';
  successors: Successor[];
}

/** `1.10` is higher than `1.9`. */
function compareVersions(a: string, b: string): number {
  const [left, right] = [a.match(/\d+|\D+/g) ?? [], b.match(/\d+|\D+/g) ?? []];
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const [x, y] = [left[at] ?? '', right[at] ?? ''];
    const order = Number(x) - Number(y) || compareText(x, y);
    if (order !== 0) return order;
  }
  return 0;
}

/** The versions of each versioned identity, keyed by the URI without `@version`, the highest first. */
export function groupVersions(objects: readonly CatalogObject[]): Map<string, CatalogObject[]> {
  const versionOf = (object: CatalogObject): string => asText(object.metadata?.version) ?? '';
  const versioned = objects.filter(
    (object) => object.identity !== object.path && object.identity.endsWith(`@${versionOf(object)}`),
  );
  const versions = groupBy(versioned, (object) => object.uri.slice(0, -versionOf(object).length - 1));
  for (const list of versions.values()) list.sort((a, b) => compareVersions(versionOf(b), versionOf(a)));
  return versions;
}

interface Supersession {
  newer: CatalogObject;
  older: CatalogObject;
}

/** Visits each decision after all that supersede it, and returns the statements that a cycle keeps it from reaching. */
function inOrder(statements: readonly Supersession[], visit: (statement: Supersession) => void): Supersession[] {
  const byNewer = groupBy(statements, ({ newer }) => newer);
  const waiting = new Map<CatalogObject, number>();
  for (const { older } of statements) waiting.set(older, (waiting.get(older) ?? 0) + 1);
  const ready = [...byNewer.keys()].filter((decision) => !waiting.has(decision));
  for (const decision of ready) {
    for (const statement of byNewer.get(decision) ?? []) {
      visit(statement);
      const left = (waiting.get(statement.older) as number) - 1;
      waiting.set(statement.older, left);
      if (left === 0) ready.push(statement.older);
    }
  }
  return statements.filter(({ newer }) => waiting.get(newer));
}

function cyclicAmong(statements: readonly Supersession[]): Set<Supersession> {
  const suspects = inOrder(statements, () => undefined);
  const byNewer = groupBy(suspects, ({ newer }) => newer);
  const leadsBack = ({ newer, older }: Supersession): boolean => {
    const seen = new Set([older]);
    for (const decision of seen) for (const next of byNewer.get(decision) ?? []) seen.add(next.older);
    return seen.has(newer);
  };
  return new Set(suspects.filter(leadsBack));
}

export function linkSuccession(
  versions: ReadonlyMap<string, CatalogObject[]>,
  stated: readonly Supersession[],
): { successions: Map<CatalogObject, Succession>; cycles: Map<CatalogObject, CatalogObject[]> } {
  const successions = new Map<CatalogObject, Succession>();
  const cyclic = cyclicAmong(stated.filter(({ newer }) => wasEverInForce(newer)));
  const cycles = new Map<CatalogObject, CatalogObject[]>();
  for (const { newer, older } of cyclic) append(cycles, older, newer);
  inOrder(
    stated.filter((statement) => wasEverInForce(statement.newer) && !cyclic.has(statement)),
    ({ newer, older }) => {
      const ends = successions.get(newer)?.successors ?? (isInForce(newer) ? [newer] : []);
      const successors = [...new Set([...(successions.get(older)?.successors ?? []), ...ends])];
      if (successors.length > 0) successions.set(older, { kind: 'supersedes', successors });
    },
  );
  for (const list of versions.values()) {
    const current = list.findIndex(isInForce);
    const successors = list.slice(current, current + 1);
    for (const older of current < 0 ? [] : list.slice(current + 1))
      successions.set(older, { kind: 'version', successors });
  }
  return { successions, cycles };
}
