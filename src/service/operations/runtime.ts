import { AsyncCache } from '../../common/base/cache.js';
import { Blobs } from '../../snapshot/indexer/blobs.js';
import { PART_SIZES } from '../../snapshot/indexer/index-writer.js';
import { IndexPool } from '../../snapshot/indexer/pool.js';
import { Git } from '../../source/git.js';
import type { Answer } from './answer.js';
import { WorkQueue } from './work-queue.js';

const MAX_ANSWERS = 48;

/** What belongs to the process and not to a repository: workers, queues and caches. */
export class Runtime {
  readonly git: Git;
  readonly pool: IndexPool;
  readonly blobs: Blobs;
  readonly queue = new WorkQueue();
  private readonly answers = new AsyncCache<Answer>(({ json }, key) => json.length + key.length, MAX_ANSWERS);

  constructor({ git = new Git(), partSizes = PART_SIZES } = {}) {
    this.git = git;
    this.blobs = new Blobs(git);
    // A one-shot command has nobody else to answer, so it may index on its event loop.
    this.pool = new IndexPool(git.isOneShot, partSizes);
  }

  /** The answer to `request` in `state`, which must name all that it depends on. Equal requests that overlap share one computation. */
  remember<Output>(request: string, state: string, compute: () => Promise<Answer<Output>>): Promise<Answer<Output>> {
    return this.answers.memo(request, compute, state) as Promise<Answer<Output>>;
  }

  /** After a refresh that changed something, few of the answers before it can be given again. */
  forgetAnswers(): void {
    this.answers.clear();
  }

  close(): Promise<void> {
    this.git.close();
    return this.pool.close();
  }
}
