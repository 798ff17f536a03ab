import type { ContentOf } from './document.js';
import { ROLES, type Searchable } from './document.js';
import type { History } from './history.js';
import type { SearchIndex } from './search-index.js';

/** Scores by id, and the ids that have one. */
export interface Located {
  ids: number[];
  scores: Float64Array;
}

const NOT_LOOKED_UP = -2;
const GONE = -1;

/** By the documents of an index's part. A large one outlives many snapshots. */
const knownRoles = new WeakMap<readonly Searchable[], Uint8Array>();

function rolesOf(documents: readonly Searchable[]): Uint8Array {
  const roles = knownRoles.get(documents) ?? Uint8Array.from(documents, ({ role }) => ROLES.indexOf(role));
  knownRoles.set(documents, roles);
  return roles;
}

/** All that a task is ranked against. It keeps flat arrays by id, since visiting thousands of objects is what costs. */
export class Corpus<Document extends Searchable> {
  /** By id: the place of the document's role in `ROLES`. */
  readonly roles: Uint8Array;
  /** By the number of a path in the history. */
  private readonly ids: Int32Array;

  constructor(
    readonly index: SearchIndex<Document>,
    readonly history: History,
    readonly documentAt: (path: string) => Document | undefined,
    readonly contentOf: ContentOf<Document>,
  ) {
    this.roles = new Uint8Array(index.idLimit);
    for (const { documents, firstId } of index.parts) this.roles.set(rolesOf(documents), firstId);
    this.ids = new Int32Array(history.paths.length).fill(NOT_LOOKED_UP);
  }

  /** Scores of the history's paths, as scores by id of the documents that are still there. */
  located(byNumber: Float64Array): Located {
    const ids: number[] = [];
    const scores = new Float64Array(this.index.idLimit);
    for (let number = 0; number < byNumber.length; number++) {
      const id = byNumber[number] === 0 ? GONE : this.idOfPath(number);
      if (id === GONE) continue;
      ids.push(id);
      scores[id] = byNumber[number] as number;
    }
    return { ids, scores };
  }

  private idOfPath(number: number): number {
    if (this.ids[number] === NOT_LOOKED_UP) {
      const document = this.documentAt(this.history.paths[number] as string);
      this.ids[number] = (document && this.index.idOf(document)) ?? GONE;
    }
    return this.ids[number] as number;
  }
}
