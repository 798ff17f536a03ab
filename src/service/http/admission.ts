import type { FastifyRequest } from 'fastify';
import type { Answer } from '../operations/answer.js';
import type { Operation } from '../operations/operation.js';
import type { Repositories } from '../operations/repositories.js';
import { overloaded } from '../operations/work-queue.js';

/** Requests beyond this many, waiting on one repository's refresh or on a worker, are refused at once. */
const MAX_IN_FLIGHT = 512;

/** Runs an operation on input that is already validated. */
export type Invoke = (operation: Operation, input: unknown, request: FastifyRequest) => Promise<Answer>;

export function admission(repositories: Repositories): Invoke {
  const inFlight = new WeakMap<object, number>();
  return async (operation, sent, request) => {
    const { repository: name, ...input } = sent as { repository?: string };
    const named = operation.isOfService ? undefined : repositories.get(name);
    const subject = named ?? repositories;
    const count = (): number => inFlight.get(subject) ?? 0;
    if (count() >= MAX_IN_FLIGHT && !operation.isProbe) throw overloaded();
    inFlight.set(subject, count() + 1);
    try {
      return await operation.handle(input, {
        // The service answers about itself even while it has no repository.
        get repository() {
          return named ?? repositories.get();
        },
        repositories,
        noCache: /\bno-cache\b/i.test(request.headers['cache-control'] ?? ''),
        isAbandoned: () => request.raw.socket.destroyed,
      });
    } finally {
      inFlight.set(subject, count() - 1);
    }
  };
}
