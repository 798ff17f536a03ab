import { compareText } from '../../../common/base/order.js';
import { EDGES } from '../../../snapshot/catalog/edges.js';
import type { Edge } from '../../../snapshot/catalog/graph.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import type { Task } from '../task.js';
import { type CandidateSet, type DiscoveryPath, rounded } from './candidates.js';

/** The end of a walk along the edges, from which the next step is taken. */
export interface Arrival {
  object: CatalogObject;
  relevance: number;
  depth: number;
  confidence: number;
  /** It set out from an instruction file, and follows only imports: so many more of them. */
  importsLeft?: number;
  by?: Edge;
}

const isAtLeast = (a: Arrival, b: Arrival): boolean =>
  a.relevance >= b.relevance &&
  a.confidence >= b.confidence &&
  (b.importsLeft === undefined ? a.importsLeft === undefined : (a.importsLeft ?? 0) >= b.importsLeft);

/** Whether earlier arrivals can take every step that this one can, as well. None may step back along its own edge. */
function isOutdone(arrival: Arrival, earlier: readonly Arrival[]): boolean {
  const better = earlier.filter((other) => isAtLeast(other, arrival));
  return better.some(({ by }) => by === undefined || by === arrival.by || by !== better[0]?.by);
}

/** A finished ticket is history, so a step to one counts for less. A step within one ticket's documents does not. */
const FINISHED = 0.55;

/** A ticket that waits for this one says nothing about how to do it. */
const WAITING = 0.4;

function wayAlong(edge: Edge, from: Arrival, to: CatalogObject, isForward: boolean): DiscoveryPath {
  const { forward, reverse, means } = EDGES[edge.name];
  const isHistory = to.ticket?.isFinished && to.ticket.partOf === undefined && from.object.ticket?.partOf === undefined;
  const isWaiting = to.ticket !== undefined && edge.name === 'depends_on' && !isForward;
  const weight = (isForward ? forward : reverse) * (isWaiting ? WAITING : isHistory ? FINISHED : 1);
  const via = from.object.uri;
  const verb = edge.isImport ? 'imports' : means;
  const name = from.object.role === 'record' ? via : from.object.path;
  const alongEdge = isForward ? `${name} ${verb} it` : `It ${verb} ${name}`;
  const isItsDocument = to.ticket?.partOf !== undefined && from.object.kind === 'issue';
  const statement = isItsDocument ? `It is a document of ${from.object.identity}` : alongEdge;
  const reason = from.confidence < 1 ? `${statement}, following the intent.` : `${statement}.`;
  const { confidence } = from;
  return {
    selector: 'relation',
    reason,
    via,
    edge: edge.name,
    weight,
    relevance: from.relevance * weight,
    depth: from.depth + 1,
    confidence,
  };
}

/** Walks level by level and keeps every arrival that could still lead somewhere better, so the order of visiting changes nothing. */
export function selectRelations(
  { snapshot, maxDepth, maxImportDepth, floor }: Task,
  found: CandidateSet,
  origins: readonly Arrival[],
): void {
  const edgesOf = (object: CatalogObject): readonly Edge[] => snapshot.edgesAt(snapshot.keptFor(object).uri);
  const levels: Arrival[][] = [];
  const arrive = (arrival: Arrival): void => {
    levels[arrival.depth] ??= [];
    levels[arrival.depth]?.push(arrival);
  };
  for (const origin of origins)
    if (rounded(origin.relevance) >= floor && edgesOf(origin.object).length > 0) arrive(origin);
  const walked = new Map<CatalogObject, Arrival[]>();
  for (const level of levels) {
    level?.sort(
      (a, b) => b.relevance - a.relevance || b.confidence - a.confidence || compareText(a.object.uri, b.object.uri),
    );
    for (const arrival of level ?? []) {
      const earlier = walked.get(arrival.object) ?? [];
      if (isOutdone(arrival, earlier)) continue;
      walked.set(arrival.object, [...earlier, arrival]);
      const own = snapshot.keptFor(arrival.object).uri;
      for (const edge of edgesOf(arrival.object)) {
        const isForward = edge.from === own;
        const isImport = edge.isImport && isForward;
        if (edge === arrival.by || (arrival.importsLeft !== undefined && !(isImport && arrival.importsLeft > 0)))
          continue;
        const importsLeft = arrival.importsLeft === undefined ? undefined : arrival.importsLeft - 1;
        const object = snapshot.object(isForward ? edge.to : edge.from) as CatalogObject;
        const way = wayAlong(edge, arrival, object, isForward);
        if (way.depth > (importsLeft === undefined ? maxDepth : maxImportDepth))
          found.cut(object, { reason: 'depth', way });
        else if (rounded(way.relevance) < floor) found.cut(object, { reason: 'relevance', way });
        else {
          const candidate = found.add(object, way);
          if (isImport && !candidate.isSeed) candidate.tier = 'governance';
          candidate.isWanted ||= isImport || way.confidence === 1;
          const { relevance, depth, confidence } = way;
          arrive({ object, relevance, depth, confidence, importsLeft, by: edge });
        }
      }
    }
  }
}
