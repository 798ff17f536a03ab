import type { Ranking } from '../../../analysis/rank/rank.js';
import { compareText } from '../../../common/base/order.js';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import { importDepthOf } from '../../../snapshot/catalog/conventions/vendors.js';
import { scopeOf } from '../../../snapshot/catalog/graph.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { fold } from '../fold/fold.js';
import type { Task } from '../task.js';
import { CandidateSet, type TaskPath } from './candidates.js';
import { selectContracts } from './contract.js';
import { selectGovernance, selectSeeds } from './governance.js';
import { selectGuidance } from './guidance.js';
import { rankingFor, renamedBy, selectIntent } from './intent.js';
import { type Arrival, selectRelations } from './relation.js';
import { selectScopePaths } from './scope-path.js';
import { selectSessionState } from './session-state.js';
import { placeTickets, selectListedFiles, selectNamedTickets, selectTicketsByWords } from './tickets.js';

export interface Gathered {
  found: CandidateSet;
  /** The effective paths, and then the files of the intent's best hits. */
  paths: TaskPath[];
  ranking?: Ranking<CatalogObject>;
  diagnostics: Diagnostic[];
}

const MAX_CHANGED_PATHS = 1000;

/** The request's paths, the changed files, and the scope of each issue and milestone within one hop of a seed. */
function effectivePaths(task: Task, seeds: readonly Arrival[]): TaskPath[] {
  const paths = new Map<string, TaskPath>(
    task.paths.map((path) => [path, { path, relevance: 1, depth: 0, confidence: 1 }]),
  );
  for (const { path } of task.changedFiles.slice(0, MAX_CHANGED_PATHS))
    if (!paths.has(path)) paths.set(path, { path, relevance: 1, depth: 0, confidence: 1, isChanged: true });
  const nearSeeds = new CandidateSet(task);
  selectSeeds(task, nearSeeds);
  selectNamedTickets(task, nearSeeds);
  selectRelations(task, nearSeeds, seeds);
  const holders = [...nearSeeds.candidates.values()]
    .map(({ object, ways, relevance }) => ({
      object,
      relevance,
      depth: ways.reduce((least, way) => Math.min(least, way.depth), 2),
    }))
    .filter(({ depth }) => depth <= 1)
    .sort((a, b) => b.relevance - a.relevance || a.depth - b.depth || compareText(a.object.uri, b.object.uri));
  for (const { object, relevance, depth } of holders) {
    for (const path of scopeOf(object).map((written) => task.snapshot.storedPath(written)))
      if (!paths.has(path)) paths.set(path, { path, relevance, depth, confidence: 1, scopeOf: object });
  }
  return [...paths.values()];
}

/** Every instruction file that was reached sets out along its imports. */
function importers(task: Task, found: CandidateSet): Arrival[] {
  return task.snapshot.guidanceNames.flatMap(({ kept: uri, sameAs, place }) => {
    const kept = task.snapshot.object(uri) as CatalogObject;
    const candidate =
      sameAs !== 'content' && task.snapshot.edgesAt(uri).length > 0
        ? found.candidates.get(found.keptFor(kept))
        : undefined;
    return (candidate?.ways ?? []).map(({ relevance, depth, confidence }) => ({
      object: kept,
      relevance,
      depth,
      confidence,
      importsLeft: importDepthOf(place),
    }));
  });
}

/** Runs every selector. What is reached never depends on the budget. */
export function gather(task: Task): Gathered {
  const found = new CandidateSet(task);
  const seeds = task.seeds.map(({ object }): Arrival => ({ object, relevance: 1, depth: 0, confidence: 1 }));
  seeds.push(...selectNamedTickets(task, found));
  const effective = effectivePaths(task, seeds);
  const ranking = rankingFor(task);
  selectSeeds(task, found);
  selectGovernance(task, found);
  selectSessionState(task, found, effective);
  const scoped = selectScopePaths(task, found, effective, ranking);
  // Beside a change, words such as "review this branch" name no other work.
  const isWorthGuessing = task.intent && ranking && (task.changedFiles.length === 0 || ranking.isTask);
  if (isWorthGuessing && renamedBy(task, ranking) === undefined) selectTicketsByWords(task, found);
  const guessed = isWorthGuessing ? selectIntent(task, found, ranking) : { origins: [], paths: [] };
  const paths = [...effective, ...selectListedFiles(task, found, ranking), ...guessed.paths];
  selectContracts(task, found, paths);
  selectGuidance(task, found, paths, ranking);
  selectRelations(task, found, seeds.concat(scoped.origins, guessed.origins, importers(task, found)));
  placeTickets(task, found);
  return { found, paths, ranking, diagnostics: scoped.diagnostics };
}

/** The URIs of the rules and instructions over the files of a change, the most specific first. */
export function findGoverning(task: Task): string[] {
  const found = new CandidateSet(task);
  const paths = effectivePaths(task, []);
  if (paths.length === 0) return [];
  selectContracts(task, found, paths);
  selectGuidance(task, found, paths, undefined);
  return fold(task, found)
    .offered.sort((a, b) => b.relevance - a.relevance || compareText(a.object.uri, b.object.uri))
    .map(({ object }) => object.uri);
}
