import type { Task } from '../task.js';
import type { CandidateSet } from './candidates.js';

export function selectSeeds({ seeds }: Task, found: CandidateSet): void {
  for (const { object, from } of seeds) {
    const way = {
      selector: 'seed',
      reason: `The request names it in \`${from}\`.`,
      relevance: 1,
      depth: 0,
      confidence: 1,
    } as const;
    Object.assign(found.add(object, way), { isSeed: true, tier: 'task' });
  }
}
