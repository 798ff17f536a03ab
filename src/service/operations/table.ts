import { repositoryField } from '../../common/schema/fields.js';
import { devcontextOperations } from './devcontext.js';
import { guidanceOperation } from './guidance.js';
import { healthOperations } from './health.js';
import { lifecycleOperations } from './lifecycle.js';
import { objectOperations } from './objects.js';
import type { Operation } from './operation.js';
import { planOperation } from './plan.js';
import { repositoryOperations } from './repository.js';
import { reviewOperation } from './review.js';
import { workOperations } from './work.js';

/** The server picks the repository by this field, so no handler sees it. */
const withRepositoryField = (operation: Operation): Operation =>
  operation.isOfService
    ? operation
    : {
        ...operation,
        input: { ...operation.input, properties: { ...operation.input.properties, repository: repositoryField } },
      };

/** The one table from which the REST routes, the OpenAPI document and the MCP tools are made. */
export const OPERATIONS: readonly Operation[] = [
  ...devcontextOperations,
  ...objectOperations,
  ...repositoryOperations,
  guidanceOperation,
  ...workOperations,
  planOperation,
  reviewOperation,
  ...lifecycleOperations,
  ...healthOperations,
].map(withRepositoryField);
