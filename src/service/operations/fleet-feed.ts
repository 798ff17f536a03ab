import { remember } from '../../common/base/collections.js';
import { NotYet } from '../../common/base/refusal.js';
import type { FleetEvent } from '../../common/schema/events.js';
import { type FleetRequest, MAX_COLLISIONS } from '../../common/schema/work.js';
import { silenceLimitOf } from '../../work/lifecycle/freshness.js';
import { Answer } from './answer.js';
import { diffFleet, type FleetState } from './fleet-events.js';
import type { Repository } from './repository-state.js';
import { readFleet } from './work.js';

/** Events as they leave. All who hear them get the same list. */
export type Batch = readonly { name: FleetEvent['name']; answer: Answer }[];

interface Listener {
  hear(batch: Batch): void;
  /** The fleet could not be read. Nothing follows. */
  fail(error: unknown): void;
}

/** The listeners who ask the same. */
interface Topic {
  input: FleetRequest;
  /** They have not had their first event. */
  joining: Set<Listener>;
  listeners: Set<Listener>;
  told?: FleetState;
}

const MAX_TOPICS = 32;
/** The least pause between looks, when nothing says that one is needed. */
const POLL_MS = 1000;
/** With a watcher, a look is still needed for the episodes that fall silent, and for its slow sweep. */
const WATCHED_POLL_MS = { least: 10_000, most: 60_000 };
/** That pause is so many times a look's length, so that a large fleet at rest costs no more than a small one. */
const WATCHED_PAUSE = 1000;
/** A file is often emptied and then written, which is one edit. */
const SETTLE_MS = 15;

const toBatch = (events: readonly FleetEvent[]): Batch =>
  events.map(({ name, data }) => ({ name, answer: new Answer<unknown>(data) }));

/** Looks at one repository's fleet for all who listen, and tells them what changed. With no listener it does nothing. */
export class FleetFeed {
  private readonly topics = new Map<string, Topic>();
  private timer?: NodeJS.Timeout;
  private dueAt = Number.POSITIVE_INFINITY;
  private restsUntil = 0;
  private isLooking = false;

  constructor(private readonly repository: Repository) {
    repository.watcher?.on('wake', () => this.plan(Math.max(performance.now() + SETTLE_MS, this.restsUntil)));
  }

  /** The first event reflects every edit made before the call. Gives the function that ends the listening. */
  listen(input: FleetRequest, listener: Listener): () => void {
    const key = JSON.stringify([input.base, input.refs, input.max_age_days, input.agent, input.deny]);
    if (this.topics.size >= MAX_TOPICS && !this.topics.has(key))
      throw new NotYet(`Streams are open for ${MAX_TOPICS} different queries. Use one of those, or ask again later.`);
    const topic = remember(this.topics, key, (): Topic => ({ input, joining: new Set(), listeners: new Set() }));
    topic.joining.add(listener);
    this.plan(0);
    return () => {
      const wasThere = topic.joining.delete(listener) || topic.listeners.delete(listener);
      if (wasThere && topic.joining.size + topic.listeners.size === 0) this.topics.delete(key);
    };
  }

  private plan(at: number): void {
    if (this.topics.size === 0 || at >= this.dueAt) return;
    this.dueAt = at;
    clearTimeout(this.timer);
    if (!this.isLooking) this.timer = setTimeout(() => this.look(), Math.max(0, at - performance.now())).unref();
  }

  private async look(): Promise<void> {
    const started = performance.now();
    [this.isLooking, this.dueAt] = [true, Number.POSITIVE_INFINITY];
    // At the same time, so that the topics share what they ask of git.
    await Promise.all([...this.topics.values()].map((topic) => this.tell(topic)));
    const [now, asked] = [performance.now(), this.dueAt];
    const took = now - started;
    // Steady edits must leave time for requests. Whoever joins does not wait for that.
    this.restsUntil = now + Math.min(took, POLL_MS);
    [this.isLooking, this.dueAt] = [false, Number.POSITIVE_INFINITY];
    const pause = this.repository.watcher?.hearsAll
      ? Math.min(WATCHED_POLL_MS.most, Math.max(WATCHED_POLL_MS.least, WATCHED_PAUSE * took))
      : Math.max(POLL_MS, 2 * took);
    this.plan(asked === 0 ? 0 : Math.min(now + pause, Math.max(asked, this.restsUntil)));
  }

  private async tell(topic: Topic): Promise<void> {
    const { input, joining, listeners } = topic;
    const joined = [...joining];
    try {
      // With all collisions, or one that others push off the list would seem closed.
      const fleet = await readFleet(input, this.repository, Number.POSITIVE_INFINITY);
      const silenceMs = 60_000 * silenceLimitOf(this.repository.workspace.served.latest?.snapshot);
      const { told, events } = diffFleet(topic.told, fleet, Date.now() - silenceMs);
      topic.told = told;
      const batch = toBatch(events);
      if (batch.length > 0) for (const listener of listeners) listener.hear(batch);
      if (joined.length === 0) return;
      const first = toBatch([
        { name: 'fleet', data: { ...fleet, collisions: fleet.collisions.slice(0, MAX_COLLISIONS) } },
      ]);
      for (const listener of joined.filter((one) => joining.delete(one))) {
        listeners.add(listener);
        listener.hear(first);
      }
    } catch (error) {
      for (const listener of [...listeners, ...joined.filter((one) => joining.has(one))]) listener.fail(error);
    }
  }
}
