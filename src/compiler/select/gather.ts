import { compareText } from '../../base/order.js';
import { scopeOf } from '../../catalog/graph.js';
import type { CatalogObject } from '../../catalog/model.js';
import type { Diagnostic } from '../../schema/diagnostic.js';
import type { Ranking } from '../../search/rank.js';
import type { Task } from '../task.js';
import { CandidateSet, type TaskPath } from './candidates.js';
import { selectContracts } from './contract.js';
import { selectGovernance } from './governance.js';
import { selectGuidance } from './guidance.js';
import { rankingFor, selectIntent } from './intent.js';
import { type Arrival, selectRelations } from './relation.js';
import { selectScopePaths } from './scope-path.js';
import { selectSeeds } from './seed.js';
import { selectSessionState } from './session-state.js';

export interface Gathered {
  found: CandidateSet;
  /** The effective paths, and then the files of the intent's best hits. */
  paths: TaskPath[];
  ranking?: Ranking<CatalogObject>;
  diagnostics: Diagnostic[];
}

/** The request's paths, and the scope of each issue and milestone within one hop of a seed. */
function effectivePaths(task: Task, seeds: readonly Arrival[]): TaskPath[] {
  const paths = new Map<string, TaskPath>(
    task.paths.map((path) => [path, { path, relevance: 1, depth: 0, confidence: 1 }]),
  );
  const nearSeeds = new CandidateSet(task);
  selectSeeds(task, nearSeeds);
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
    for (const path of scopeOf(object))
      if (!paths.has(path)) paths.set(path, { path, relevance, depth, confidence: 1, scopeOf: object });
  }
  return [...paths.values()];
}

/** Every instruction file that was reached sets out along its imports. */
function importers(task: Task, found: CandidateSet): Arrival[] {
  return task.snapshot.guidanceNames.flatMap(({ kept: uri, sameAs }) => {
    const kept = task.snapshot.object(uri) as CatalogObject;
    const candidate = sameAs === 'self' && kept.references ? found.candidates.get(found.keptFor(kept)) : undefined;
    return (candidate?.ways ?? []).map(({ relevance, depth, confidence }) => ({
      object: kept,
      relevance,
      depth,
      confidence,
      importsOnly: true,
    }));
  });
}

/** Runs every selector. What is reached never depends on the budget. */
export function gather(task: Task): Gathered {
  const found = new CandidateSet(task);
  const seeds = task.seeds.map(({ object }): Arrival => ({ object, relevance: 1, depth: 0, confidence: 1 }));
  const effective = effectivePaths(task, seeds);
  const ranking = rankingFor(task);
  selectSeeds(task, found);
  selectGovernance(task, found);
  selectSessionState(task, found, effective);
  const scoped = selectScopePaths(task, found, effective, ranking);
  const guessed = task.intent && ranking ? selectIntent(found, ranking) : { origins: [], paths: [] };
  const paths = [...effective, ...guessed.paths];
  selectContracts(task, found, paths);
  selectGuidance(task, found, paths, ranking);
  selectRelations(task, found, seeds.concat(scoped.origins, guessed.origins, importers(task, found)));
  return { found, paths, ranking, diagnostics: scoped.diagnostics };
}
