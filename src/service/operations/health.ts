import { setTimeout as sleep } from 'node:timers/promises';
import { VERSION } from '../../common/base/package.js';
import { Refusal } from '../../common/base/refusal.js';
import { EmptyRequest } from '../../common/schema/fields.js';
import { Liveness, Readiness, RepositoryList, type ServedRepository } from '../../common/schema/repository.js';
import { Answer } from './answer.js';
import { operation, treeFor } from './operation.js';
import type { Repository } from './repository-state.js';

const probe = { input: EmptyRequest, example: {}, isProbe: true, isOfService: true };

/** One slow repository must not hold up the list. */
const PATIENCE_MS = 1000;

async function checkHealth(
  { isInUse, workspace }: Repository,
  noCache: boolean,
): Promise<Omit<ServedRepository, 'name'>> {
  const { served } = workspace;
  try {
    workspace.locate();
    if (isInUse && !served.isBuildingFirst)
      await Promise.race([served.current(noCache), sleep(PATIENCE_MS, undefined, { ref: false })]);
    return { ready: served.latest !== undefined };
  } catch (error) {
    return {
      ready: false,
      error: error instanceof Refusal ? error.message : "It failed. The cause is in the service's log.",
    };
  }
}

export const healthOperations = [
  operation({
    id: 'repository.list',
    path: '/repositories',
    tool: 'majordomus_repositories',
    summary: 'List the repositories',
    description: 'Each repository that is served, and whether it can answer. Listing them indexes none.',
    input: EmptyRequest,
    output: RepositoryList,
    example: {},
    isOfService: true,
    async handle(_input, { repositories, noCache }) {
      const rows = (repositories?.list() ?? []).map(async ({ name, repository }) => ({
        name,
        ...(await checkHealth(repository, noCache)),
      }));
      return new Answer({ repositories: await Promise.all(rows) });
    },
  }),
  operation({
    ...probe,
    id: 'health.live',
    path: '/live',
    summary: 'Check that the process answers',
    description: 'Answers from the moment the port opens, whatever the state of the index.',
    output: Liveness,
    handle: () => new Answer({ alive: true, version: VERSION }),
  }),
  operation({
    ...probe,
    id: 'health.ready',
    path: '/ready',
    summary: 'Check that the index can answer',
    description:
      'It speaks for the first repository. The status is 503, with the reasons, until the first index stands and while git or a configuration file fails.',
    output: Readiness,
    async handle(_input, call) {
      try {
        const { snapshot } = await treeFor({}, call);
        return new Answer<Readiness>({ ready: true, version: VERSION, objects: snapshot.objects.length });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return new Answer<Readiness>({ ready: false, version: VERSION, objects: 0, reasons: [error.message] }, false);
      }
    },
  }),
];
