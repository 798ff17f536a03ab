import type { Task } from '../task.js';
import type { CandidateSet } from './candidates.js';

const BLOCKING_RULE = 0.6;

export function selectGovernance({ snapshot: { links }, allBlockingRules }: Task, found: CandidateSet): void {
  const way = { selector: 'governance', depth: 0, confidence: 1 } as const;
  for (const kind of ['policy', 'scope']) {
    for (const object of links.byKind.get(kind) ?? [])
      found.add(object, { ...way, relevance: 1, reason: `The ${kind} governs every task.` });
  }
  for (const rule of allBlockingRules ? links.blockingRules : []) {
    found.add(rule, {
      ...way,
      relevance: BLOCKING_RULE,
      reason: 'The request asks for every blocking rule.',
    }).ignoresFloor = true;
  }
}
