import type { Static } from '@sinclair/typebox';
import type { Explanation, RenderedContext } from '../../../common/schema/context.js';
import type { ExplainRequest, RenderRequest } from '../../../common/schema/context-request.js';
import type { ErrorBody } from '../../../common/schema/diagnostic.js';
import type { EpisodeEvents, EventsRequest } from '../../../common/schema/episodes.js';
import type { TreeRequest } from '../../../common/schema/fields.js';
import type { GuidanceAudit } from '../../../common/schema/guidance.js';
import type { ObjectRequest, ObjectView } from '../../../common/schema/objects.js';
import type { RepositoryList, Worktrees } from '../../../common/schema/repository.js';
import type { Review, ReviewRequest } from '../../../common/schema/review.js';
import type { Changes, ChangesRequest, Fleet, FleetRequest } from '../../../common/schema/work.js';

export interface Routes {
  changes: { input: Static<typeof ChangesRequest>; output: Changes };
  'devcontext/explain': { input: ExplainRequest; output: Explanation };
  'devcontext/render': { input: RenderRequest; output: RenderedContext };
  fleet: { input: FleetRequest; output: Fleet };
  guidance: { input: Static<typeof TreeRequest>; output: GuidanceAudit };
  'lifecycle/events': { input: Static<typeof EventsRequest>; output: EpisodeEvents };
  object: { input: Static<typeof ObjectRequest>; output: ObjectView };
  repositories: { input: object; output: Static<typeof RepositoryList> };
  review: { input: ReviewRequest; output: Review };
  worktrees: { input: object; output: Worktrees };
}
export type Route = keyof Routes;
export type Input<Name extends Route> = Routes[Name]['input'] & { repository?: string };

/** Names a worktree or a commit. With neither, it is the served tree. */
export type Tree = Static<typeof TreeRequest>;

export class Failure extends Error {
  constructor(
    readonly kind: 'indexing' | 'token' | 'refused' | 'unavailable' | 'gone',
    message: string,
  ) {
    super(message);
  }
}

const TOKEN_KEY = `majordomus-api token ${location.pathname}`;

export const hasToken = (): boolean => sessionStorage.getItem(TOKEN_KEY) !== null;

export const keepToken = (token: string): void => sessionStorage.setItem(TOKEN_KEY, token);

export const authorization = (): Record<string, string> =>
  hasToken() ? { authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}` } : {};

export function urlOf(route: Route | 'events', query: object = {}): URL {
  const url = new URL(`api/v1/${route}`, location.href);
  for (const [name, value] of Object.entries(query))
    for (const item of [value ?? []].flat()) url.searchParams.append(name, `${item}`);
  return url;
}

function failureOf(status: number, body: Partial<ErrorBody> | undefined): Failure {
  // An answer that is not in our envelope is a proxy's.
  if (!body?.error) return new Failure('gone', `Something in front of it answered with status ${status}.`);
  const { message, transient } = body.error;
  if (status === 401) return new Failure('token', message);
  return new Failure(transient ? 'indexing' : status === 503 ? 'unavailable' : 'refused', message);
}

/** The answer, or why there is none. With `isFresh`, it reflects every edit made before the call. */
export async function ask(route: Route, input: object, signal: AbortSignal, isFresh: boolean): Promise<object> {
  const isPost = route.startsWith('devcontext');
  const response = await fetch(urlOf(route, isPost ? {} : input), {
    signal,
    method: isPost ? 'POST' : 'GET',
    headers: {
      ...authorization(),
      ...(isPost && { 'content-type': 'application/json' }),
      ...(isFresh && { 'cache-control': 'no-cache' }),
    },
    body: isPost ? JSON.stringify(input) : undefined,
  }).catch(() => undefined);
  if (!response) return new Failure('gone', `Nothing answers at ${location.origin}.`);
  const body: object | undefined = await response.json().catch(() => undefined);
  return response.ok && body ? body : failureOf(response.status, body);
}
