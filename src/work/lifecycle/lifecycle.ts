import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { coalesce } from '../../common/base/coalesce.js';
import { remember } from '../../common/base/collections.js';
import type { Continuity } from '../../common/schema/continuity.js';
import { isBookkeeping } from '../../snapshot/catalog/conventions/defaults.js';
import { type CatalogObject, parseUri, uriOf } from '../../snapshot/catalog/model.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import { type Base, isBaseBranch } from '../../source/base.js';
import { hashBlob } from '../../source/blob.js';
import type { Git } from '../../source/git.js';
import type { Location } from '../../source/location.js';
import { ABSENT, settledStampOf, statsAt } from '../../source/stamps.js';
import type { Rivalry } from '../changes/model.js';
import type { WorkingParty } from '../fleet/party.js';
import { Rivals } from '../fleet/rivals.js';
import type { Work } from '../fleet/work.js';
import { Arrivals } from './arrivals.js';
import { type BestNote, readContinuity } from './continuity.js';
import { judgeFreshness, silenceLimitOf } from './freshness.js';
import { Ledger } from './ledger/ledger.js';
import { describeLineage, Lineage } from './lineage.js';
import type { LocalNote, LocalState } from './local-state.js';
import { matchNotes, NOTE_DIRECTORIES, type Note, type NoteKind, readNotes } from './notes.js';
import { readOpenRecords } from './open-records.js';
import { StateFiles } from './state-files.js';
import { workingEpisodes, workingOnBranches } from './working.js';
import type { Checkout } from './worktree-location.js';

/** Where the worktrees are: the served one, and all that can be seen. */
export interface Trees {
  locate(): Location;
  locations(): Promise<Location[]>;
}

/** A worktree that is added or removed is seen at once, and one that moves after this long. */
const LOCATIONS_TRUSTED_MS = 1000;
const NOTE_KINDS = Object.keys(NOTE_DIRECTORIES) as NoteKind[];

function objectOf({ kind, path, fields, content }: Note): CatalogObject {
  return {
    uri: uriOf(kind, path),
    kind,
    identity: path,
    path,
    title: kind === 'local-handover' ? 'Handover' : 'Checkpoint',
    metadata: fields,
    sourceClass: 'local-state',
    role: 'record',
    fileBytes: content.length,
    blob: hashBlob(content),
    text: content.toString(),
    size: content.length,
  };
}

/** The local state of every worktree. It remembers what it has parsed, and checks that against the disk. */
export class Lifecycle {
  private readonly ledgers = new LRUCache<string, Ledger>({ max: 256, memoMethod: (root) => new Ledger(root) });
  readonly arrivals: Arrivals;
  private readonly lineage: Lineage;
  private readonly rivals: Rivals;
  private readonly bases = new WeakMap<object, Promise<Base | undefined>>();
  private everywhere?: { stamp: number; at: number; locations: Location[] };
  private readonly readers = new WeakMap<Snapshot, () => Promise<LocalState>>();

  constructor(
    git: Git,
    private readonly trees: Trees,
    private readonly hostRoot: string | undefined,
    private readonly work: Work,
  ) {
    this.lineage = new Lineage(git, work);
    this.arrivals = new Arrivals(git);
    work.branches.activeSince = (location, time) => this.arrivals.activeSince(location, time);
    const episodesOf = async ({ worktree, branch = '', diff: { location } }: WorkingParty): Promise<string[]> => {
      const open = worktree
        ? readOpenRecords(new StateFiles(location.root))
        : (await this.arrivals.read(location)).get(branch)?.episodes;
      return (open ?? []).map(({ session_id }) => session_id);
    };
    this.rivals = new Rivals(work, { isBookkeeping, episodesOf });
  }

  checkout(location: Location): Checkout {
    const servedRoot = this.hostRoot === undefined ? location.root : this.trees.locate().root;
    return { location, host: { hostRoot: this.hostRoot, servedRoot }, ledger: this.ledgers.memo(location.root) };
  }

  continuity(location: Location, snapshot: Snapshot): Promise<Continuity> {
    const [checkout, now] = [this.checkout(location), Date.now()];
    return readContinuity(
      checkout,
      snapshot,
      (files, kind) => this.findNote(files, kind, checkout, snapshot, now),
      now,
    );
  }

  /** Reflects every edit made before the call. Calls that arrive together share one look. */
  localState(location: Location, snapshot: Snapshot): Promise<LocalState> {
    let read = this.readers.get(snapshot);
    if (!read) {
      read = coalesce(() => this.readLocalState(location, snapshot));
      this.readers.set(snapshot, read);
    }
    return read();
  }

  /** By its URI: a checkpoint of this branch, or a handover, which may come from another. */
  async noteAt(location: Location, snapshot: Snapshot, uri: string): Promise<CatalogObject | undefined> {
    const named = parseUri(uri);
    const kind = NOTE_KINDS.find((candidate) => candidate === named?.kind);
    if (!kind) return undefined;
    const checkout = this.checkout(location);
    const { notes } = await this.readNotes(new StateFiles(location.root), kind, checkout);
    const served = kind === 'local-handover' ? notes : matchNotes(notes, checkout, snapshot.git.branch, Date.now());
    const note = served.find(({ path }) => path === named?.identity);
    return note && objectOf(note);
  }

  /** With the handovers that came by git. None is taken for the base, or one push could address every agent that works there. */
  private async readNotes(
    files: StateFiles,
    kind: NoteKind,
    checkout: Checkout,
  ): Promise<{ notes: Note[]; count: number }> {
    const { notes, count } = readNotes(files, kind, checkout);
    const { location } = checkout;
    const arrived = kind === 'local-handover' ? await this.arrivals.read(location).catch(() => undefined) : undefined;
    if (!arrived?.size) return { notes, count };
    const base = await remember(this.bases, arrived, () => this.work.baseOf(location).catch(() => undefined));
    // Our own come back with a fetch.
    const known = new Set(notes.map(({ fields }) => `${fields.branch} ${fields.created_at}`));
    const shared = [...arrived].flatMap(([branch, { handovers }]) => (isBaseBranch(base, branch) ? [] : handovers));
    return {
      notes: [...notes, ...shared.filter(({ fields }) => !known.has(`${fields.branch} ${fields.created_at}`))],
      count,
    };
  }

  private async findNote(
    files: StateFiles,
    kind: NoteKind,
    checkout: Checkout,
    { git }: Snapshot,
    now: number,
  ): Promise<BestNote> {
    const { location } = checkout;
    const { branch, head } = git;
    const { notes, count } = await this.readNotes(files, kind, checkout);
    let [best] = matchNotes(notes, checkout, branch, now);
    if (!best && notes.length > 0 && kind === 'local-handover' && branch && head)
      [best] = matchNotes(notes, checkout, branch, now, await this.lineage.ownCommits(location, branch, head));
    return { count, best: best && { ...best, ...(await this.lineage.descent(location, best.fields.head, head)) } };
  }

  /** Finding each worktree takes a dozen reads, which would be most of what other worktrees cost a compile. */
  private async locations({ commonDirectory }: Location): Promise<Location[]> {
    const stats = statsAt(`${commonDirectory}/worktrees`);
    const [stamp, at] = [stats ? settledStampOf(stats) : ABSENT, performance.now()];
    if (this.everywhere?.stamp !== stamp || at - this.everywhere.at > LOCATIONS_TRUSTED_MS)
      this.everywhere = { stamp, at, locations: await this.trees.locations() };
    return this.everywhere.locations;
  }

  private async readLocalState(location: Location, snapshot: Snapshot): Promise<LocalState> {
    const now = Date.now();
    const [files, checkout] = [new StateFiles(location.root), this.checkout(location)];
    const notes: LocalNote[] = [];
    for (const kind of NOTE_KINDS) {
      const { best } = await this.findNote(files, kind, checkout, snapshot, now);
      if (!best) continue;
      const { freshness, freshness_reason } = judgeFreshness(best.createdAt, snapshot, now);
      const doubts = [
        ...(freshness === 'stale' || freshness === 'invalid' ? [`It is ${freshness}. ${freshness_reason}`] : []),
        ...(best.divergence === 'diverged' ? ['Its commit has diverged from HEAD.'] : []),
      ];
      const history = kind === 'local-handover' ? describeLineage(best, best, now) : undefined;
      notes.push({ object: objectOf(best), doubt: doubts.join(' ') || undefined, history });
    }
    const locations = await this.locations(location);
    const limit = silenceLimitOf(snapshot);
    const alone: Rivalry = { worktree: location.top, rivals: [], collisions: [], key: '' };
    const hasOthers = locations.length > (location.commit ? 0 : 1) || this.work.options.refs?.length;
    // The warnings are an extra: a base that is gone, or a git that fails elsewhere, must not cost the answer.
    const rivalry = hasOthers ? await this.rivals.of(location).catch(() => alone) : alone;
    const here = (
      await Promise.all(
        locations
          .filter(({ root }) => !rivalry.mergedRoots?.includes(root))
          .map((other) =>
            workingEpisodes({ ...checkout, location: other, ledger: this.ledgers.memo(other.root) }, now, limit),
          ),
      )
    ).flat();
    const branches = hasOthers
      ? (this.work.lastView?.parties.filter(({ ref, isMerged }) => ref && !isMerged) ?? [])
      : [];
    const arrived = branches.length > 0 ? await this.arrivals.read(location).catch(() => undefined) : undefined;
    // Our own come back with a fetch, and a branch may be here under two names.
    const working = [...here];
    for (const shared of arrived ? workingOnBranches(branches, arrived, now, limit) : [])
      if (working.every(({ sessionId }) => sessionId !== shared.sessionId)) working.push(shared);
    const ofNotes = notes.map(({ object, doubt, history }) => [object.uri, object.blob, doubt, history]);
    return { ...rivalry, notes, working, key: hash('sha1', JSON.stringify([ofNotes, working, rivalry.key])) };
  }
}
