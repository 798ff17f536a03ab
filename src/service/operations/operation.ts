import type { Static, TObject, TSchema } from '@sinclair/typebox';
import { Refusal } from '../../common/base/refusal.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import { ChangedOnDisk } from '../../snapshot/indexer/blobs.js';
import type { IndexedTree } from '../../snapshot/indexer/indexer.js';
import type { Location } from '../../source/location.js';
import { locateRef, withBareHead } from '../../source/refs.js';
import type { Answer } from './answer.js';
import type { Repositories } from './repositories.js';
import type { Repository } from './repository-state.js';
import { Abandoned } from './work-queue.js';

/** One request, whichever way it came in. */
export interface Call {
  /** The one that the request names. */
  readonly repository: Repository;
  /** All that a service has. A command has only its own. */
  repositories?: Repositories;
  /** Whether the client has hung up, so that work still waiting for it can be dropped. */
  isAbandoned?: () => boolean;
  /** The answer must reflect every edit made before the request. */
  noCache: boolean;
}

export interface Operation<Input extends TObject = TObject, Output extends TSchema = TSchema> {
  id: string;
  /** Under `/api/v1`. */
  path: string;
  /** Its name as an MCP tool. */
  tool?: string;
  summary: string;
  description: string;
  input: Input;
  output: Output;
  /** An input for the OpenAPI document. */
  example: Static<Input>;
  /** One that is about a file of the served repository, for Swagger UI's form. */
  exampleOn?(file: CatalogObject): Static<Input>;
  /** It takes its input as a JSON body too, or only so. */
  post?: true | 'only';
  /** It needs no token, and is never refused for load. */
  isProbe?: boolean;
  /** It is about the service as a whole, and so takes no `repository`. */
  isOfService?: boolean;
  /** The field of its output that is sent alone to a client that asks for this media type. */
  asText?: {
    field: string;
    type: 'text/markdown' | 'text/plain';
    /** Only Swagger UI lists it. In the OpenAPI document it would widen the type that generated clients rely on. */
    isUnlisted?: boolean;
  };
  handle(input: Static<Input>, call: Call): Answer<Static<Output>> | Promise<Answer<Static<Output>>>;
}

/** Checks a handler against its schemas, and forgets the types so that operations fit one table. */
export const operation = <Input extends TObject, Output extends TSchema>(
  definition: Operation<Input, Output>,
): Operation => definition as unknown as Operation;

/** How a request names its tree. With neither, it is the served one. */
interface TreeName {
  worktree?: string;
  ref?: string;
}

function checkOneName({ worktree, ref }: TreeName): void {
  if (worktree !== undefined && ref !== undefined)
    throw new Refusal('invalid_input', 'Give `worktree` or `ref`, not both.');
}

/** The tree that a request is about, as fresh as it asks. */
export async function treeFor(name: TreeName, { repository, noCache }: Call): Promise<IndexedTree> {
  checkOneName(name);
  await repository.use();
  const { workspace } = repository;
  return name.ref === undefined ? workspace.current(name.worktree, noCache) : workspace.currentAt(name.ref, noCache);
}

/** Where that tree is, for an answer that needs no index. */
export async function locationFor(name: TreeName, { repository: { workspace, runtime } }: Call): Promise<Location> {
  checkOneName(name);
  const location = await withBareHead(runtime.git, await workspace.locationOf(name.worktree));
  return name.ref === undefined ? location : locateRef(runtime.git, location, name.ref);
}

const MAX_ATTEMPTS = 4;

/** Answers from one snapshot. If a file that the answer needs has changed since, it answers from the next. */
export async function withTree<Result>(
  input: TreeName,
  call: Call,
  answer: (tree: IndexedTree, attempt: Call) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      const asked = attempt === 1 ? call : { ...call, noCache: true };
      return await answer(await treeFor(input, asked), asked);
    } catch (error) {
      const mayRetry = error instanceof ChangedOnDisk || error instanceof Abandoned;
      if (!mayRetry || attempt === MAX_ATTEMPTS || call.isAbandoned?.()) throw error;
    }
  }
}

/** Runs costly work when its turn comes. */
export const inTurn = <Result>({ repository, isAbandoned }: Call, work: () => Result): Promise<Result> =>
  repository.runtime.queue.run(work, isAbandoned);
