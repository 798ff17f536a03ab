import { Cache } from '../../common/base/cache.js';
import { remember } from '../../common/base/collections.js';
import { directoryOf, prefixOf } from '../../common/base/paths.js';
import { SortedTable } from '../../common/base/sorted-table.js';
import { toBytes } from '../../common/base/text.js';
import type { Audience } from '../../common/schema/context-request.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import type { Location } from '../../source/location.js';
import { type Restrictions, type WhyWithheld, withheldFrom } from '../../source/withholding/rule.js';
import { FileFacts } from '../facts/file-facts.js';
import type { PackedFacts } from '../facts/packed.js';
import { type History, NO_HISTORY } from '../index/history.js';
import type { SearchIndex } from '../index/search-index.js';
import type { AgentSettings } from './agent-settings.js';
import type { Catalog } from './catalog.js';
import { findGuidancePlace, isGeneratorSource } from './conventions/vendors.js';
import type { Corpus } from './corpus.js';
import { asWholeFile } from './describe.js';
import type { Edge } from './graph.js';
import type { GuidanceName } from './guidance.js';
import type { Layout } from './layout.js';
import { type Links, looseName } from './links.js';
import {
  type CatalogObject,
  type FileEntry,
  isDirectory,
  OUTSIDE_CHECKOUT,
  objectAt,
  objectsIn,
  parseUri,
  uriOf,
} from './model.js';
import type { Succession } from './succession.js';
import { beadText } from './tickets/beads.js';
import { ticketsNamed } from './tickets/names.js';
import { DEFAULT_TAG } from './tickets/settings.js';

export interface GitState {
  branch?: string;
  head?: string;
  working_tree: 'clean' | 'dirty';
}

export interface SnapshotData {
  readonly root: string;
  /** For a commit: the repository that holds its files, which are not on disk. */
  readonly committedIn?: Location;
  readonly git: GitState;
  /** The paths under the root that `git status` gave as changed or untracked. */
  readonly changedPaths: readonly string[];
  /** The tracked paths that a sparse checkout leaves out, sorted. */
  readonly outsideCheckout: readonly string[];
  readonly agentSettings: AgentSettings;
  /** Only the lists that bind one agent. */
  readonly restrictions: Restrictions;
  /** What was noticed of the tree as a whole. */
  readonly notices: readonly Diagnostic[];
  readonly catalog: Catalog;
  readonly index: SearchIndex<CatalogObject>;
  /** The trackers' objects, apart, so that however many there are they change no word's weight in the code. */
  readonly ticketIndex: SearchIndex<CatalogObject>;
  readonly history: History;
}

/** Gives the content of the file that has this blob id, or a slice of it. It throws rather than give any other. */
export type BlobSource = (
  tree: Pick<SnapshotData, 'root' | 'committedIn'>,
  file: Pick<CatalogObject, 'path' | 'blob' | 'slice'>,
) => Uint8Array;

/** By URI, so that a file's next version takes the place of this one. */
const knownFacts = new Cache<string, FileFacts>(({ bytes }) => bytes);

function rememberFacts(object: CatalogObject, file: FileFacts): FileFacts {
  file.onGrowth = () => knownFacts.set(object.uri, file, object);
  return knownFacts.set(object.uri, file, object);
}

/** It takes only where the tree lies. Facts stay cached past their snapshot, and must not keep that alive. */
function contentReader(
  blobs: BlobSource,
  { root, committedIn }: SnapshotData,
  object: CatalogObject,
): FileFacts['read'] {
  return () => {
    if (object.text !== undefined) return toBytes(object.text);
    const bytes = blobs({ root, committedIn }, object);
    return object.slice ? toBytes(beadText(bytes)) : bytes;
  };
}

let lastSerial = 0;

/** One tree at one moment, and the questions that can be put to it. It never changes, so no answer is half of two. */
export class Snapshot {
  /** Tells this snapshot from every other of the process. */
  readonly serial = ++lastSerial;
  readonly root: string;
  readonly git: GitState;
  readonly layout: Layout;
  readonly fingerprint: string;
  readonly kinds: ReadonlyMap<string, number>;
  /** In URI order. */
  readonly objects: readonly CatalogObject[];
  /** What was noticed while indexing, by path. */
  readonly diagnostics: readonly Diagnostic[];
  /** Every name of an instruction or rule file, by path. */
  readonly guidanceNames: readonly GuidanceName[];
  readonly unreadGuidance: Links['unreadGuidance'];
  readonly decidedDirectories: Links['graph']['namedDirectories'];
  readonly agentSettings: AgentSettings;
  readonly hasTickets: boolean;
  readonly withoutTickets: readonly string[];
  readonly submodules: readonly string[];
  private readonly links: Links;
  private readonly wholeFiles = new Map<string, CatalogObject>();
  private knownCorpus?: Corpus<CatalogObject>;
  private knownTicketCorpus?: Corpus<CatalogObject>;

  constructor(
    readonly data: SnapshotData,
    private readonly blobs: BlobSource,
  ) {
    const { links, layout, fingerprint, kinds, objects } = data.catalog;
    this.root = data.root;
    this.git = data.git;
    this.layout = layout;
    this.fingerprint = fingerprint;
    this.kinds = kinds;
    this.objects = objects.rows;
    this.links = links;
    this.hasTickets = data.ticketIndex.size > 0;
    this.diagnostics = [...data.notices, ...links.diagnostics];
    this.agentSettings = data.agentSettings;
    this.guidanceNames = links.guidance.names;
    this.withoutTickets = links.withoutTickets;
    this.submodules = links.submodules;
    this.unreadGuidance = links.unreadGuidance;
    this.decidedDirectories = links.graph.namedDirectories;
  }

  get state(): 'ok' | 'degraded' {
    return this.diagnostics.some(({ severity }) => severity === 'error') ? 'degraded' : 'ok';
  }

  /** The one way to look up a URI: a rule without `@version` is its highest, and a symlink is the text that it names. */
  object(uri: string): CatalogObject | undefined {
    const { objects } = this.data.catalog;
    return (
      objects.get(uri) ??
      objects.get(this.links.versions.get(uri)?.[0] ?? this.guidanceName(uri)?.kept ?? uri) ??
      this.otherwiseNamed(uri)
    );
  }

  /** A tracker's file and a generator's rule are also served under the URI that any other file of its path would have. */
  private otherwiseNamed(uri: string): CatalogObject | undefined {
    const { kind = '', identity = '' } = parseUri(uri) ?? {};
    const path = this.storedPath(identity);
    if (path !== identity) return this.object(uriOf(kind, path));
    const entry = this.file(path);
    if (entry?.guidance && isGeneratorSource(findGuidancePlace(path)))
      return kind === 'document' || kind === 'context' ? entry.objects[0] : undefined;
    const file = entry && asWholeFile(entry);
    if (file?.uri !== uri) return undefined;
    return remember(this.wholeFiles, uri, () => file);
  }

  /** The issues or milestones that a name may mean, as their trackers would read it. */
  ticketsNamed(kind: string, name: string): CatalogObject[] {
    const { tickets } = this.links;
    const { taskMasterTag = DEFAULT_TAG } = this.agentSettings;
    const named = ticketsNamed(tickets, kind, name);
    if (named[0]?.identity === name || !/^\d/.test(name)) return named;
    const tagged = ticketsNamed(tickets, kind, `${taskMasterTag}/${name}`, '.');
    return tagged.length === 0 ? named : [...named.filter(({ ticket }) => !ticket?.package), ...tagged];
  }

  /** A typed path as the tree spells it. An accent may be one character with its letter, or two. */
  storedPath(typed: string): string {
    if (typed.normalize('NFC') === typed.normalize('NFD') || this.file(typed)) return typed;
    return typed.split('/').reduce((above, name, at) => {
      const forms = [name, name.normalize('NFC'), name.normalize('NFD')].map((form) =>
        at ? `${above}/${form}` : form,
      );
      return forms.find((path) => this.file(path) ?? this.isDirectory(path)) ?? (forms[0] as string);
    }, '');
  }

  /** The object that a path means. A collection file means none. */
  objectAt(path: string): CatalogObject | undefined {
    return objectAt(this.data.catalog, path);
  }

  objectsAt(path: string): CatalogObject[] {
    return objectsIn(this.data.catalog, this.file(path));
  }

  /** In path order, and only of a kind that is no ordinary file. */
  records(kind: string): CatalogObject[] {
    return this.resolve(this.links.byKind.get(kind));
  }

  /** The closed sessions, the newest first. */
  sessions(): CatalogObject[] {
    return this.resolve(this.links.sessions);
  }

  file(path: string): FileEntry | undefined {
    return this.data.catalog.files.get(path);
  }

  filesStartingWith(prefix: string): Iterable<FileEntry> {
    return this.data.catalog.files.withPrefix(prefix);
  }

  filesUnder(directory: string): Iterable<FileEntry> {
    return this.filesStartingWith(prefixOf(directory));
  }

  /** The files that were reported while indexing. */
  reportedFiles(): FileEntry[] {
    return this.data.catalog.linkable.rows.filter(({ diagnostics }) => diagnostics);
  }

  isDirectory(path: string): boolean {
    return isDirectory(this.data.catalog, path);
  }

  /** Why a path that the repository has gives no object. Nothing when it gives one, or when there is no such path. */
  whyNotHeld(path: string): string | undefined {
    const file = this.file(path);
    if (file)
      return file.objects.length > 0
        ? undefined
        : (file.skipped ?? file.diagnostics?.[0]?.message ?? 'it declares nothing');
    for (let above = directoryOf(path); above !== '.'; above = directoryOf(above)) {
      const holder = this.file(above);
      if (holder?.skipped) return `it lies under ${above}, and ${holder.skipped}`;
    }
    const outside = new SortedTable((row: string) => row, this.data.outsideCheckout);
    return !this.isDirectory(path) && (outside.get(path) || outside.hasPrefix(prefixOf(path)))
      ? OUTSIDE_CHECKOUT
      : undefined;
  }

  /** The files with this name or stem that are not indexed, though they may be text. */
  unreadNamed(name: string): readonly string[] {
    const { unread } = this.links;
    return unread.size === 0 ? [] : (unread.get(looseName(name)) ?? []);
  }

  /** Gives the line that keeps a path from an agent, if any does. What binds every caller is not in the index at all. */
  denier(audience: Audience): WhyWithheld {
    return withheldFrom(audience, this.data.restrictions);
  }

  /** The edges at an object, whichever way they run. */
  edgesAt(uri: string): readonly Edge[] {
    return this.links.graph.edgesAt.get(uri) ?? [];
  }

  /** What is wrong with the relations that an object declares. */
  relationFaults(uri: string): { cycle?: Diagnostic; unresolved?: Diagnostic[] } {
    return { cycle: this.links.cycles.get(uri), unresolved: this.links.graph.unresolved.get(uri) };
  }

  successionOf({ uri }: CatalogObject): Succession | undefined {
    const succession = this.links.successions.get(uri);
    return succession && { kind: succession.kind, successors: this.resolve(succession.successors) };
  }

  guidanceName(uri: string): GuidanceName | undefined {
    return this.links.guidance.byUri.get(uri);
  }

  /** All names of the text that is kept under this URI. */
  namesOf(kept: string): readonly GuidanceName[] {
    return this.links.guidance.namesOf.get(kept) ?? [];
  }

  /** The object that is given for any name of a text of guidance; any other object is itself. */
  keptFor(object: CatalogObject): CatalogObject {
    const name = object.role === 'record' ? this.guidanceName(object.uri) : undefined;
    return (name && this.object(name.kept)) ?? object;
  }

  readonly facts = (object: CatalogObject): FileFacts => {
    const read = contentReader(this.blobs, this.data, object);
    const file =
      knownFacts.get(object.uri, object) ??
      rememberFacts(object, new FileFacts(object, read, this.indexedFacts(object)));
    // Worktrees share an object, and each must read it from its own tree.
    file.read = read;
    return file;
  };

  indexedFacts(object: CatalogObject): PackedFacts | undefined {
    const id = this.data.index.idOf(object);
    return id === undefined ? undefined : this.data.index.factsOf(id);
  }

  get corpus(): Corpus<CatalogObject> {
    this.knownCorpus ??= this.corpusOf(this.data.index, this.data.history);
    return this.knownCorpus;
  }

  get ticketCorpus(): Corpus<CatalogObject> {
    this.knownTicketCorpus ??= this.corpusOf(this.data.ticketIndex, NO_HISTORY);
    return this.knownTicketCorpus;
  }

  private corpusOf(index: SearchIndex<CatalogObject>, history: History): Corpus<CatalogObject> {
    const documentAt = (path: string): CatalogObject | undefined => {
      const object = this.objectAt(path);
      return (object?.ticket !== undefined) === (index === this.data.ticketIndex) ? object : undefined;
    };
    // An object that lost its URI to an earlier file stays in the index, since it gets the URI when that file goes.
    const isListed = (object: CatalogObject): boolean =>
      object.identity === object.path || this.object(object.uri) === object;
    return { index, history, documentAt, isListed, factsOf: this.facts };
  }

  private resolve(uris: readonly string[] = []): CatalogObject[] {
    return uris.flatMap((uri) => this.data.catalog.objects.get(uri) ?? []);
  }
}

/** A snapshot as one caller may see it. */
export interface Viewer {
  snapshot: Snapshot;
  /** The line that keeps a file from this caller, if any does. */
  whyDenied(path: string): string | undefined;
}
