import { type Ranking, rank } from '../../../analysis/rank/rank.js';
import { firstLine, parseTerms } from '../../../analysis/rank/terms.js';
import { prefixOf } from '../../../common/base/paths.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import type { Snapshot } from '../../../snapshot/catalog/snapshot.js';
import { packageOf } from '../../../snapshot/catalog/tickets/names.js';
import { isFinishedStatus } from '../../../snapshot/catalog/tickets/ticket.js';
import type { Task } from '../task.js';
import { type CandidateSet, rounded, type TaskPath } from './candidates.js';
import type { Arrival } from './relation.js';

const NAMED = 0.9;
/** A ticket's list of files is a forecast or a memory, so its words still order them. */
const LISTED = { least: 0.45, byMatch: 0.3 };
const MAX_LISTED = 40;
const BY_WORDS = { count: 2, leastConfidence: 0.7, leastWords: 2, relevance: 0.4 };
/** An intent restates a ticket when its first line has this share of the words of the ticket's title. */
const RESTATED = 0.6;

const tellingWords = (text: string): number[] =>
  parseTerms(text).flatMap(({ term, isTelling, isJoined }) => (isTelling && !isJoined ? term : []));

/** The tickets that the request or its intent names. */
const startingTickets = ({ seeds, namedTickets }: Task): CatalogObject[] => [
  ...seeds.flatMap(({ object }) => (object.ticket ? object : [])),
  ...namedTickets,
];

/** A ticket with its plan, its tasks and its other documents. */
function partsOf(snapshot: Snapshot, ticket: CatalogObject): CatalogObject[] {
  const near = snapshot
    .edgesAt(ticket.uri)
    .flatMap(({ from, to }) => snapshot.object(from === ticket.uri ? to : from) ?? []);
  return [ticket, ...near.filter((object) => object.ticket?.partOf !== undefined)];
}

/** Reaches the tickets that the intent names, and gives them as places to set out from. */
export function selectNamedTickets({ namedTickets }: Task, found: CandidateSet): Arrival[] {
  return namedTickets.map((object) => {
    const arrival = { relevance: NAMED, depth: 0, confidence: NAMED };
    found.add(object, { selector: 'intent_match', reason: 'The intent names it.', ...arrival }).isNamed = true;
    return { object, ...arrival };
  });
}

/** Reaches the files that the starting tickets list, and gives them as paths of the task. */
export function selectListedFiles(
  task: Task,
  found: CandidateSet,
  ranking: Ranking<CatalogObject> | undefined,
): TaskPath[] {
  const { snapshot, namedTickets } = task;
  const objectAt = (path: string): CatalogObject | undefined => snapshot.objectAt(snapshot.storedPath(path));
  return startingTickets(task).flatMap((ticket) => {
    const confidence = namedTickets.includes(ticket) ? NAMED : 1;
    const paths = new Set(partsOf(snapshot, ticket).flatMap((part) => part.ticket?.paths ?? []));
    return [...paths]
      .flatMap((path) => objectAt(prefixOf(packageOf(ticket)) + path) ?? objectAt(path) ?? [])
      .filter((object) => !object.ticket && !task.whyDenied(object.path))
      .map((object) => ({ object, relevance: LISTED.least + LISTED.byMatch * (ranking?.match(object) ?? 0) }))
      .sort((a, b) => b.relevance - a.relevance)
      .slice(0, MAX_LISTED)
      .map(({ object, relevance }) => {
        const way = { relevance, depth: 1, confidence };
        found.add(object, { selector: 'scope_path', reason: `${ticket.identity} lists it.`, via: ticket.uri, ...way });
        return { path: object.path, ...way, scopeOf: ticket };
      });
  });
}

/** Tickets are ranked apart from the code, since one that restates the task would make all code look a poor match. */
export function selectTicketsByWords(task: Task, found: CandidateSet): void {
  const { snapshot, intent, whyDenied } = task;
  if (!intent || !snapshot.hasTickets || startingTickets(task).length > 0) return;
  const ranking = rank(intent, snapshot.ticketCorpus, ({ path }) => !whyDenied(path));
  const title = new Set(tellingWords(firstLine(intent)));
  const words = new Set(tellingWords(intent));
  for (const hit of ranking.hits.slice(0, BY_WORDS.count)) {
    const own = tellingWords(hit.document.title ?? '');
    const shared = own.filter((word) => title.has(word)).length;
    const isRestated = shared >= Math.max(BY_WORDS.leastWords, RESTATED * own.length, (RESTATED * title.size) / 2);
    const confidence = rounded(isRestated ? Math.max(hit.confidence, BY_WORDS.leastConfidence) : hit.confidence);
    const id = snapshot.ticketCorpus.index.idOf(hit.document) as number;
    const held = [...words].filter((word) => snapshot.ticketCorpus.index.countsOf(id, word) > 0).length;
    if (confidence < BY_WORDS.leastConfidence || held < Math.min(words.size, BY_WORDS.leastWords)) continue;
    const isOpen = !isFinishedStatus(hit.document.status);
    const way = { relevance: (isRestated && isOpen ? NAMED : BY_WORDS.relevance) * confidence, depth: 1, confidence };
    const reason = (): string => (isRestated ? 'The intent restates it.' : ranking.reason(hit));
    found.add(hit.document, { selector: 'intent_match', reason, ...way }).isNamed ||= isRestated && isOpen;
  }
}

/** The documents of a starting ticket are the task. Any other ticket gets only its tier's share, and what the code leaves. */
export function placeTickets(task: Task, found: CandidateSet): void {
  if (!task.snapshot.hasTickets) return;
  const own = new Set(startingTickets(task).flatMap((ticket) => partsOf(task.snapshot, ticket)));
  for (const candidate of found.candidates.values()) {
    if (own.has(candidate.object)) candidate.tier = 'task';
    else if (candidate.object.ticket && !candidate.isNamed) candidate.isBackground = true;
  }
}
