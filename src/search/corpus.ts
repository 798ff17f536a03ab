import { type ContentOf, ROLES, type Searchable } from './document.js';
import type { History } from './history.js';
import type { SearchIndex } from './search-index.js';

/** By the documents of an index's part. A large one outlives many snapshots. */
const knownRoles = new WeakMap<readonly Searchable[], Uint8Array>();

/** The place in `ROLES` of each document's role, in a flat array, since visiting thousands of objects is what costs. */
export function rolesOf(documents: readonly Searchable[]): Uint8Array {
  const roles = knownRoles.get(documents) ?? Uint8Array.from(documents, ({ role }) => ROLES.indexOf(role));
  knownRoles.set(documents, roles);
  return roles;
}

/** All that a task is ranked against. */
export class Corpus<Document extends Searchable> {
  constructor(
    readonly index: SearchIndex<Document>,
    readonly history: History,
    readonly documentAt: (path: string) => Document | undefined,
    readonly contentOf: ContentOf<Document>,
  ) {}
}
