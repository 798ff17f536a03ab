import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { coalesce } from '../base/coalesce.js';
import { blobIdOf } from '../catalog/blob.js';
import { type CatalogObject, parseUri, uriOf } from '../catalog/model.js';
import type { Snapshot } from '../catalog/snapshot.js';
import { isAncestor } from '../workspace/commits.js';
import type { Git } from '../workspace/git.js';
import type { Location } from '../workspace/location.js';
import type { Checkout } from './checkout.js';
import type { DivergenceOf } from './continuity.js';
import { freshnessOf } from './freshness.js';
import { Ledger } from './ledger/ledger.js';
import type { LocalNote, LocalState } from './local-state.js';
import { NOTE_DIRECTORIES, type Note, type NoteKind, readNotes } from './notes.js';
import { StateFiles } from './state-files.js';
import { workingEpisodes } from './working.js';

/** Where the worktrees are: the served one, and all that can be seen. */
export interface Trees {
  locate(): Location;
  locations(): Promise<Location[]>;
}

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
    blob: blobIdOf(content),
    text: content.toString(),
    size: content.length,
  };
}

/** The local state of every worktree. It remembers ledgers and ancestry, and reads all else afresh. */
export class Lifecycle {
  private readonly ledgers = new LRUCache<string, Ledger>({ max: 256, memoMethod: (root) => new Ledger(root) });
  private readonly ancestry = new LRUCache<string, boolean>({ max: 1024 });
  private readonly readers = new WeakMap<Snapshot, () => Promise<LocalState>>();

  constructor(
    private readonly git: Git,
    private readonly trees: Trees,
    private readonly hostRoot: string | undefined,
  ) {}

  checkout(location: Location): Checkout {
    const servedRoot = this.hostRoot === undefined ? location.root : this.trees.locate().root;
    return { location, host: { hostRoot: this.hostRoot, servedRoot }, ledger: this.ledgers.memo(location.root) };
  }

  divergenceFrom(location: Location, head: string | undefined): DivergenceOf {
    return async (recorded) => {
      const commit = recorded?.toLowerCase() ?? '';
      if (head === undefined || !/^[0-9a-f]{7,64}$/.test(commit)) return 'unknown';
      if (head.startsWith(commit)) return 'exact';
      const key = `${commit} ${head}`;
      if (!this.ancestry.has(key)) this.ancestry.set(key, await isAncestor(this.git, location, commit, head));
      return this.ancestry.get(key) ? 'advanced' : 'diverged';
    };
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

  /** A handover or checkpoint of this branch, by its URI. */
  noteAt(location: Location, snapshot: Snapshot, uri: string): CatalogObject | undefined {
    const named = parseUri(uri);
    const kind = NOTE_KINDS.find((candidate) => candidate === named?.kind);
    const notes =
      kind &&
      readNotes(new StateFiles(location.root), kind, this.checkout(location), snapshot.git.branch, Date.now()).notes;
    const note = notes?.find(({ path }) => path === named?.identity);
    return note && objectOf(note);
  }

  private async readLocalState(location: Location, snapshot: Snapshot): Promise<LocalState> {
    const now = Date.now();
    const [files, checkout] = [new StateFiles(location.root), this.checkout(location)];
    const notes: LocalNote[] = [];
    for (const kind of NOTE_KINDS) {
      const [note] = readNotes(files, kind, checkout, snapshot.git.branch, now).notes;
      if (!note) continue;
      const { freshness, freshness_reason } = freshnessOf(note.createdAt, snapshot, now);
      const divergence = await this.divergenceFrom(location, snapshot.git.head)(note.fields.head);
      const doubts = [
        ...(freshness === 'stale' || freshness === 'invalid' ? [`It is ${freshness}. ${freshness_reason}`] : []),
        ...(divergence === 'diverged' ? ['Its commit has diverged from HEAD.'] : []),
      ];
      notes.push({ object: objectOf(note), doubt: doubts.join(' ') || undefined });
    }
    const everywhere = await Promise.all(
      (await this.trees.locations()).map((other) => workingEpisodes(this.checkout(other))),
    );
    const working = everywhere.flat();
    const key = hash(
      'sha1',
      JSON.stringify([notes.map(({ object, doubt }) => [object.uri, object.blob, doubt]), working]),
    );
    return { notes, working, key };
  }
}
