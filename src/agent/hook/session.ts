import { closeSync, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { STATE_DIRECTORY } from '../../common/base/paths.js';
import { platform } from '../../common/base/platform.js';
import { oneLine } from '../../common/base/refusal.js';
import type { Agent, Audience } from '../../common/schema/context-request.js';
import { TreeReader } from '../../source/files.js';
import type { Git } from '../../source/git.js';
import { type Location, locate, nearest } from '../../source/location.js';
import { hasOtherWorktrees, listWorktrees, locateWorktree } from '../../source/worktrees.js';
import { EpisodeWriter } from '../episode-writer.js';
import { readLastLines, type StoredRecord } from '../records.js';
import { findCheckout, sessionDenials } from '../session-directory.js';
import type { HookEvent } from './event.js';
import { digest, Journal } from './journal.js';

const JOURNALS = `${STATE_DIRECTORY}/hook`;
const HOUR_MS = 3_600_000;
/** An end may never come, so a start closes our episodes that have been silent for this long. */
const SILENCE_MS = 12 * HOUR_MS;
/** A session can be resumed with its transcript long after its end. */
const JOURNAL_LIFE_MS = 30 * 24 * HOUR_MS;

const isPlainId = (session: string): boolean => /^[\w-]{1,100}$/.test(session);
export const episodeId = (provider: string, session: string): string =>
  `${provider}-${isPlainId(session) ? session : digest(session)}`;

const isFromHook = ({ id, fields: { provider, provider_session: session } }: StoredRecord): boolean =>
  provider !== undefined && session !== undefined && (id === episodeId(provider, session) || !isPlainId(session));

/** A journal's name starts with the id of its session. */
function listJournals({ root }: Location): { name: string; id: string; writtenAt: number }[] {
  const reader = new TreeReader(root);
  return (reader.names(JOURNALS) ?? []).flatMap((name) => {
    const stats = reader.stats(`${JOURNALS}/${name}`);
    return stats?.isFile() ? { name, id: name.replace(/\..*/, ''), writtenAt: stats.mtimeMs } : [];
  });
}

/** One session of an agent in one worktree: its episode, and what we remember of it. */
export class Session {
  readonly id: string;
  readonly writer: EpisodeWriter;

  constructor(
    readonly git: Git,
    readonly location: Location,
    readonly event: HookEvent,
    /** Where the agent is. Its transcript is one, whichever worktree it edits. */
    private readonly home = location,
  ) {
    this.id = episodeId(event.vendor.name, event.session);
    this.writer = new EpisodeWriter(git, location);
  }

  /** What happened in the session. */
  get journal(): Journal {
    return this.journalOf(this.id);
  }

  journalOf(id: string): Journal {
    return new Journal(this.writer.directory(JOURNALS), `${id}.jsonl`);
  }

  /** What the transcript of this agent, or subagent, holds. */
  get transcript(): Journal {
    return this.transcriptOf(this.id);
  }

  transcriptOf(id: string): Journal {
    const directory = new EpisodeWriter(this.git, this.home).directory(JOURNALS);
    return new Journal(directory, `${id}.${digest(this.event.subagent)}.jsonl`);
  }

  /** The ids of the other sessions that have a journal here, the last to have written first. */
  listOthers(): string[] {
    return listJournals(this.location)
      .sort((a, b) => b.writtenAt - a.writtenAt)
      .flatMap(({ name, id }) => (id !== this.id && name === `${id}.jsonl` ? id : []));
  }

  /** The last ledger lines of an episode, the newest first. */
  readLedger(id: string): Record<string, unknown>[] {
    const ledger = new TreeReader(this.location.root).open(`${STATE_DIRECTORY}/ledger.jsonl`);
    try {
      return ledger ? [...readLastLines(ledger.descriptor, id)] : [];
    } finally {
      if (ledger) closeSync(ledger.descriptor);
    }
  }

  /** Who asks, for a request. */
  async audience(agent: Agent = this.event.vendor.name): Promise<Audience> {
    return { agent, deny: await sessionDenials(agent, this.location, this.event.sessionDirectory) };
  }

  /** Any event opens the episode: the hook may be new to the session, or the agent to the worktree. */
  async open(): Promise<void> {
    if (this.event.moment !== 'start' && this.writer.records().some(({ id }) => id === this.id)) return;
    const { vendor, session } = this.event;
    await this.writer.start(this.id, { provider: vendor.name, providerSession: oneLine(session.slice(0, 200)) });
  }

  /** The episode that holds this agent's task. An orchestration tool may have opened one for it in this worktree. */
  self(): string {
    const others = this.writer.records().filter((record) => !isFromHook(record));
    const unclaimed = others
      .filter(({ fields }) => fields.provider_session === undefined)
      .sort((a, b) => Date.parse(b.fields.started_at ?? '') - Date.parse(a.fields.started_at ?? ''));
    return (others.find(({ fields }) => fields.provider_session === this.event.session) ?? unclaimed[0] ?? this).id;
  }

  /** Whether the hook has remembered anything of it here. Asking writes nothing. */
  get hasJournal(): boolean {
    return new TreeReader(this.location.root).stats(`${JOURNALS}/${this.id}.jsonl`) !== undefined;
  }

  /** The same session in each of the repository's other worktrees. */
  async elsewhere(): Promise<Session[]> {
    const { git, location, event, home } = this;
    return (hasOtherWorktrees(location) ? await listWorktrees(git, location) : [])
      .flatMap((worktree) => locateWorktree(worktree, location) ?? [])
      .filter(({ top }) => !platform.isSamePath(top, location.top))
      .map((other) => new Session(git, other, event, home));
  }

  /** Closes it in every worktree that the agent has been in. */
  async close(): Promise<void> {
    const stop = async ({ writer, id }: Session): Promise<void> => {
      if (writer.records().some((record) => record.id === id)) await writer.stop(id);
    };
    // This one first, since an agent that is quitting may not wait for git to list the others.
    await stop(this);
    for (const other of await this.elsewhere()) await stop(other);
  }

  /** Closes the episodes of hooks whose end never came, and drops the journals of sessions that are long over. */
  async tidy(now = Date.now()): Promise<void> {
    for (const record of this.writer.records().filter((one) => one.id !== this.id && isFromHook(one))) {
      const [last] = this.readLedger(record.id);
      if (now - Date.parse(String(last?.ts ?? record.fields.started_at)) > SILENCE_MS)
        await this.writer.stop(record.id);
    }
    const journals = listJournals(this.location);
    const alive = new Set(journals.flatMap(({ id, writtenAt }) => (now - writtenAt > JOURNAL_LIFE_MS ? [] : id)));
    for (const { name, id } of journals)
      if (id !== this.id && !alive.has(id)) this.writer.directory(JOURNALS).remove(name);
  }
}

/** The worktree that holds a file, if it is of a repository that the agent works in. A submodule or a home directory's is not. */
function findHolder(file: string, known: readonly Location[]): Location | undefined {
  const holder = findCheckout(nearest(dirname(file), existsSync) ?? file);
  if (!holder) return undefined;
  const isOurs =
    known.length === 0 ||
    known.some(({ commonDirectory }) => platform.isSamePath(commonDirectory, holder.commonDirectory));
  return known.find(({ top }) => platform.isSamePath(top, holder.top)) ?? (isOurs ? holder : undefined);
}

/** One for each worktree that an event is about. An edit belongs where its file lies, and an end to every repository of the agent's. */
export function findSessions(git: Git, event: HookEvent): Session[] {
  const { directory, sessionDirectory, roots, files, moment } = event;
  const isEnding = moment === 'end' || moment === 'stop';
  if (files.length === 0 && !isEnding) return [new Session(git, locate(directory), event)];
  const known = [...new Set([directory, sessionDirectory, ...roots])].flatMap((one) => findCheckout(one) ?? []);
  const places = isEnding ? known : files.flatMap((file) => findHolder(file, known) ?? []);
  const distinct = new Map(places.map((place) => [platform.pathKey(place.root), place]));
  return [...distinct.values()].map((place) => new Session(git, place, event, known[0]));
}
