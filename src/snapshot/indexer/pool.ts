import { availableParallelism } from 'node:os';
import { buffersOf, WorkerPool } from '../../common/base/worker-pool.js';
import type { SearchIndex } from '../index/search-index.js';
import { IndexWriter, PART_SIZES } from './index-writer.js';
import type * as tasks from './worker.js';

/** More threads shorten only the first index, and each costs memory. */
const MAX_THREADS = 4;

/** About what it costs to start the workers. */
const ONE_SHOT_INLINE_MS = 300;

/** The workers that index, and the sizes of what they build. */
export class IndexPool extends WorkerPool<typeof tasks> {
  constructor(
    isOneShot: boolean,
    private readonly sizes = PART_SIZES,
  ) {
    super(
      new URL('./worker.js', import.meta.url),
      Math.min(MAX_THREADS, availableParallelism()),
      isOneShot ? { tasks: () => import('./worker.js'), ms: ONE_SHOT_INLINE_MS } : undefined,
    );
  }

  writerOn<Document>(before: SearchIndex<Document>): IndexWriter<Document> {
    return new IndexWriter(before, (input) => this.run('segment', input, buffersOf(...input.fresh)), this.sizes);
  }
}
