// What `episode share` pushed from other clones. Anyone who can push wrote it, so every part is checked and bounded.

import { Cache } from '../../common/base/cache.js';
import { groupBy, present, remember } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import { takeTurn } from '../../common/base/pacer.js';
import { cleanPaths } from '../../common/base/paths.js';
import { oneLine } from '../../common/base/refusal.js';
import { newestFirst, parseInstant } from '../../common/formats/instant.js';
import { isMapping, plainText } from '../../common/formats/values.js';
import { scrubText } from '../../common/redaction/scrub-text.js';
import { redact } from '../../common/redaction/secrets.js';
import type { Episode } from '../../common/schema/episodes.js';
import { CommitTree, isRegular, type TreeEntry } from '../../source/commit-tree.js';
import type { Git } from '../../source/git.js';
import { type Location, rootPrefixOf } from '../../source/location.js';
import { listRefs, type Ref, SHARED_REFS, SHARED_SUBJECT } from '../../source/refs.js';
import { lastSignOf } from './freshness.js';
import type { LedgerLine } from './ledger/line.js';
import { Tally } from './ledger/tally.js';
import type { Note } from './notes.js';

/** One file of a shared commit. A clone has one for its open episodes, and one for each branch that it left a handover on. */
export interface SharedFile {
  /** Without a remote. */
  branch: string;
  /** The root's path from the top of the work tree. */
  project: string;
  episodes?: (Omit<Episode, 'path' | 'standing' | 'note' | 'worktree'> & { ledger: LedgerLine[] })[];
  handover?: { created_at?: string; head?: string; text: string };
}

/** An episode, with what its ledger lines tell. */
export interface ArrivedEpisode {
  episode: Episode;
  /** The scopes of its unfinished tasks. */
  paths: string[];
  /** In milliseconds. */
  lastSign?: number;
}

/** What has arrived for one branch. */
export interface Arrived {
  /** The newest first. */
  episodes: Episode[];
  /** The same, with what they are at. */
  work: ArrivedEpisode[];
  handovers: Note[];
}

export const SHARED_LIMITS = {
  fileBytes: 256 << 10,
  handoverLength: 20_000,
  episodes: 20,
  ledgerLines: 100,
  paths: 50,
  filesOfRef: 200,
  refs: 1000,
};
const MAX_FIELD_LENGTH = 200;
const TEXT_FIELDS = [
  'owner',
  'worker',
  'provider',
  'provider_session',
  'start_head',
  'started_at',
  'last_activity',
  'last_event',
] as const;

const field = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== ''
    ? oneLine(scrubText(value.slice(0, 10 * MAX_FIELD_LENGTH))).slice(0, MAX_FIELD_LENGTH)
    : undefined;

const itemsOf = (value: unknown, limit: number): unknown[] => (Array.isArray(value) ? value.slice(0, limit) : []);

function readScopes(id: string, ledger: unknown): string[] {
  const tally = new Tally();
  for (const line of itemsOf(ledger, SHARED_LIMITS.ledgerLines)) tally.add(JSON.stringify(line), 0, 0);
  const scopes = [...(tally.sessions.get(id)?.unfinished?.values() ?? [])].flat();
  return [...new Set(cleanPaths(scopes.slice(0, SHARED_LIMITS.paths).flatMap((scope) => field(scope) ?? [])))];
}

function toEpisode(sent: unknown, branch: string, path: string): ArrivedEpisode[] {
  const fields = isMapping(sent) ? sent : {};
  const [id, events] = [field(fields.session_id), Number(typeof fields.events === 'number' && fields.events)];
  if (id === undefined) return [];
  const episode: Episode = {
    session_id: id,
    path,
    ...Object.fromEntries(TEXT_FIELDS.map((key) => [key, field(fields[key])])),
    branch,
    standing: 'foreign',
    events: Number.isSafeInteger(events) ? Math.max(0, events) : 0,
    tasks: present(itemsOf(fields.tasks, SHARED_LIMITS.episodes).flatMap((task) => field(task) ?? [])),
    note: 'It is open in another clone, which shared it. Nothing here confirms what it says.',
  };
  const lastSign = lastSignOf(episode.last_activity, episode.started_at);
  return [{ episode, paths: readScopes(id, fields.ledger), lastSign }];
}

function toHandover(sent: unknown, branch: string, path: string): Note[] {
  if (!isMapping(sent) || typeof sent.text !== 'string') return [];
  const fields = { created_at: field(sent.created_at), branch, head: field(sent.head) };
  // Redacted before it is cut, so that half a key is not let through.
  const content = Buffer.from(redact(sent.text).text.slice(0, SHARED_LIMITS.handoverLength));
  return [
    { kind: 'local-handover', path, fields, createdAt: parseInstant(fields.created_at), content, isShared: true },
  ];
}

type Parsed = Omit<Arrived, 'episodes'> & { branch: string; project: string };

function parseFile(bytes: Buffer | undefined, path: string): Parsed[] {
  let sent: unknown;
  try {
    sent = JSON.parse(plainText(bytes?.toString() ?? ''));
  } catch {
    return [];
  }
  if (!isMapping(sent) || typeof sent.branch !== 'string') return [];
  const { branch, project = '' } = sent;
  return [
    {
      branch,
      project: typeof project === 'string' ? project : '',
      work: itemsOf(sent.episodes, SHARED_LIMITS.episodes).flatMap((episode) => toEpisode(episode, branch, path)),
      handovers: toHandover(sent.handover, branch, path),
    },
  ];
}

/** The episodes and handovers that fetches have brought. */
export class Arrivals {
  private readonly byRefs = new WeakMap<readonly Ref[], Promise<Map<string, Arrived>>>();
  /** By blob. */
  private readonly files = new Cache<string, Parsed[]>((parsed) => JSON.stringify(parsed).length);

  constructor(private readonly git: Git) {}

  /** By branch. What cannot be read is passed over. */
  async read(location: Location): Promise<ReadonlyMap<string, Arrived>> {
    const refs = await listRefs(this.git, location);
    return remember(this.byRefs, refs, () =>
      this.readRefs(location, refs).catch((error) => {
        this.byRefs.delete(refs);
        throw error;
      }),
    );
  }

  /** The branches with an episode that has given a sign since a time, in milliseconds. */
  async activeSince(location: Location, time: number): Promise<Set<string>> {
    const active = [...(await this.read(location))].filter(([, { work }]) =>
      work.some(({ lastSign = 0 }) => lastSign >= time),
    );
    return new Set(active.map(([branch]) => branch));
  }

  private async readRefs(location: Location, refs: readonly Ref[]): Promise<Map<string, Arrived>> {
    const carriers = refs.filter(({ subject }) => subject === SHARED_SUBJECT).sort((a, b) => b.time - a.time);
    const files = new Map<string, Parsed[]>();
    for (const { head } of carriers.slice(0, SHARED_LIMITS.refs)) {
      await takeTurn();
      for (const entry of this.filesAt(location, head)) {
        const read = (): Parsed[] =>
          parseFile(this.git.readObject(location, entry.id, SHARED_LIMITS.fileBytes), `.git/${SHARED_REFS}${entry.id}`);
        files.set(entry.id, this.files.memo(entry.id, read));
        await takeTurn();
      }
    }
    const ours = [...files.values()].flat().filter(({ project }) => project === rootPrefixOf(location));
    return new Map(
      [...groupBy(ours, ({ branch }) => branch)].map(([branch, parsed]) => {
        const work = parsed
          .flatMap((one) => one.work)
          .sort(
            ({ episode: a }, { episode: b }) =>
              newestFirst(a.started_at, b.started_at) || compareText(a.session_id, b.session_id),
          )
          .slice(0, SHARED_LIMITS.episodes);
        const handovers = parsed.flatMap((one) => one.handovers);
        return [branch, { episodes: work.map(({ episode }) => episode), work, handovers }];
      }),
    );
  }

  private filesAt(location: Location, commit: string): TreeEntry[] {
    try {
      const tree = new CommitTree(this.git, location, commit);
      const names = tree.namesIn('.').filter((name) => name.endsWith('.json'));
      return names
        .slice(0, SHARED_LIMITS.filesOfRef)
        .flatMap((name) => tree.entry(name) ?? [])
        .filter(isRegular);
    } catch {
      return [];
    }
  }
}
