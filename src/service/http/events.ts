import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { remember } from '../../common/base/collections.js';
import { NotYet } from '../../common/base/refusal.js';
import { ErrorBody } from '../../common/schema/diagnostic.js';
import { EpisodeNotice, FleetSummary, StreamRequest } from '../../common/schema/events.js';
import { Collision, Fleet, FleetBranch, FleetWorktree } from '../../common/schema/work.js';
import { type Batch, FleetFeed } from '../operations/fleet-feed.js';
import type { Repositories } from '../operations/repositories.js';
import type { Repository } from '../operations/repository-state.js';
import { errorBody, refusalFor } from './errors.js';
import { EventStream, frame, STREAM_LIMITS, type StreamLimits } from './event-stream.js';
import { streamSchema } from './openapi.js';
import { API_PREFIX, validateInputs } from './rest.js';

export const EVENTS_PATH = `${API_PREFIX}/events`;

const ROUTE = {
  id: 'repository.events',
  summary: 'Be told of changes to the fleet',
  description:
    'A stream of Server-Sent Events. The first is `fleet`, with what `/fleet` would answer, so a client that reconnects has missed nothing. The form of Swagger UI gets only that one.',
  input: StreamRequest,
  example: {},
};

const EVENTS =
  'Each event has one line of JSON. `fleet`: a Fleet. `fleet.changed`: a FleetSummary. `collision.opened`, `collision.changed` and `collision.closed`: a Collision. `party.changed` and `party.removed`: a FleetWorktree or a FleetBranch. `episode.opened`, `episode.silent` and `episode.closed`: an EpisodeNotice. `failed`: an ErrorBody, after which the stream ends.';

const DATA = [Fleet, FleetSummary, Collision, FleetWorktree, FleetBranch, EpisodeNotice, ErrorBody];

const HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
  'x-content-type-options': 'nosniff',
};

/** The stream of each repository's fleet. */
export async function eventRoutes(
  app: FastifyInstance,
  { repositories, limits = STREAM_LIMITS }: { repositories: Repositories; limits?: StreamLimits },
): Promise<void> {
  const feeds = new WeakMap<Repository, FleetFeed>();
  const framed = new WeakMap<Batch, Buffer>();
  /** For each listener, the function that ends its answer. */
  const open = new Set<() => void>();
  const stopping = new NotYet('The service is stopping. Ask again shortly.');
  let isStopping = false;

  /** Resolves with the first event, so that a failure before it is an ordinary refusal. */
  function openStream(request: FastifyRequest, reply: FastifyReply): Promise<EventStream> {
    const { repository: name, once, ...input } = request.query as StreamRequest;
    if (isStopping) throw stopping;
    if (open.size >= limits.maxListeners)
      throw new NotYet(`The service has ${limits.maxListeners} listeners, and takes no more. Ask again later.`);
    const repository = repositories.get(name);
    return new Promise((resolve, reject) => {
      let stream: EventStream | undefined;
      const leave = remember(feeds, repository, () => new FleetFeed(repository)).listen(input, {
        hear(batch) {
          stream ??= new EventStream(limits);
          stream.send(
            remember(framed, batch, () => Buffer.concat(batch.map((one) => frame(one.name, one.answer.json)))),
          );
          resolve(stream);
          if (once || request.method === 'HEAD') end();
        },
        fail(error) {
          stream?.send(frame('failed', JSON.stringify(errorBody(refusalFor(error, request)))));
          reject(error);
          end();
        },
      });
      function end(): void {
        leave();
        stream?.end();
        reject(stopping);
      }
      function stop(): void {
        end();
        if (reply.raw.writableLength > 0) reply.raw.destroy();
      }
      open.add(stop);
      reply.raw.once('close', () => {
        open.delete(stop);
        end();
        stream?.destroy();
      });
    });
  }

  validateInputs(app);
  const options = { config: { operation: ROUTE.id }, schema: streamSchema(ROUTE, EVENTS, DATA) };
  app.get(EVENTS_PATH, options, async (request, reply) => {
    const stream = await openStream(request, reply);
    return reply.headers(HEADERS).send(stream);
  });
  app.addHook('preClose', async () => {
    isStopping = true;
    for (const stop of open) stop();
  });
}
