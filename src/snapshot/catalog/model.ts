import { prefixOf } from '../../common/base/paths.js';
import type { SortedTable } from '../../common/base/sorted-table.js';
import type { Mapping } from '../../common/formats/values.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import type { Span } from '../facts/chunks.js';
import type { Searchable } from '../index/document.js';
import type { EdgeName } from './edges.js';

/** What a reference names, before it is looked up. Of several `paths`, the first that exists is meant. */
export type Target =
  { kind: string; identity: string } | { paths: string[] } | { decisionNumber: number } | { ticketFolder: string };

export interface Reference {
  edge: EdgeName;
  target: Target;
  /** The edge runs from the target to the object that declares it. */
  reversed?: boolean;
  /** How it was declared, for the complaint when it names nothing. Prose has none, and draws no complaint. */
  declared?: string;
}

/** An object as a reader makes it, before it is indexed. */
export interface Draft {
  kind: string;
  identity: string;
  title?: string;
  description?: string;
  metadata?: Mapping;
  status?: string;
  references?: Reference[];
  ticket?: TicketFacts;
  /** A member of a collection has its own place and text. With `slice`, the text is not kept but made again. */
  member?: { place: string; text: string; slice?: Slice };
}

/** Some bytes of a file, and a hash by which to know them again. */
export interface Slice {
  start: number;
  end: number;
  digest: string;
}

/** What one file gives: a broken file or member is a diagnostic, never an exception. */
export type Reading = (Draft | Diagnostic)[];

/** What is known of an object. Its content is reached through the snapshot, by blob id. */
export interface CatalogObject extends Omit<Draft, 'member' | 'kind'>, Searchable {
  /** The content of an object that is no whole file of the tree: a member of a collection, or a local note. */
  readonly text?: string;
  readonly sourceClass: string;
  readonly section?: string;
  readonly member?: string;
  /** The line of its file from which its content is made. */
  readonly slice?: Slice;
  readonly fileBytes: number;
  /** The git blob id of its file's bytes. */
  readonly blob: string;
}

/** What tells one text of guidance from another, and whether it only points elsewhere. */
export interface GuidanceText {
  /** Equal for copies, however their lines end. */
  copyKey: string;
  /** Equal for a long body under different headers, as rule generators write it for each vendor. */
  bodyKey?: string;
  /** The raw front matter, which each of its names reads by its own vendor's meaning. */
  header?: string;
  /** The file holds nothing but this path: as an import, or as a symlink that was checked out as text. */
  pointer?: { path: string; isImport: boolean };
}

/** What is known of one path of the tree. */
export interface FileEntry {
  readonly path: string;
  readonly objects: readonly CatalogObject[];
  readonly diagnostics?: readonly Diagnostic[];
  /** Why it has no objects, for explain. */
  readonly skipped?: string;
  /** The class of `sources.yaml` that claimed it. */
  readonly claimedBy?: string;
  /** For a symlink: the path in the root that it names, or `''` when it leads outside. */
  readonly link?: string;
  readonly guidance?: GuidanceText;
  /** What an ordinary document would import, if an instruction file imported it. */
  readonly imports?: readonly Reference[];
  readonly isOversized?: boolean;
  /** It holds NUL bytes, so it may be source that was saved as UTF-16. */
  readonly hasNul?: boolean;
  readonly isSubmodule?: boolean;
  /** It lies where a tracker keeps tickets, and gives none. */
  readonly lacksTickets?: boolean;
  /** The size of a file that holds many tickets. */
  readonly collectionBytes?: number;
  readonly blob?: string;
  /** Its part of the fingerprint. */
  readonly digest?: bigint;
}

/** What other files say about a file. */
export interface Marks {
  /** `.gitattributes` calls it generated or vendored. */
  generated?: boolean;
  /** It stands in for another: a symlink in the place of guidance names it, or its ticket lacks the main document. */
  adoptedAs?: 'context' | 'rule' | 'ticket';
  /** The status that the boxes in its ticket's list of tasks give. */
  progress?: string;
  /** It has the name of a secret, and git tracks it. */
  trackedSecret?: boolean;
  /** Why it must not be read: a list denies it, or it is past the allowance for untracked files. */
  withheld?: string;
  /** A sparse checkout leaves it out. */
  isOutsideCheckout?: boolean;
}

export const OUTSIDE_CHECKOUT = 'it lies outside the sparse checkout; `git sparse-checkout add` brings it in';

const SCHEME = 'majordomus://';
export const uriOf = (kind: string, identity: string): string => `${SCHEME}${kind}/${identity}`;

export function parseUri(uri: string): { kind: string; identity: string } | undefined {
  const slash = uri.indexOf('/', SCHEME.length);
  if (!uri.startsWith(SCHEME) || slash < 0) return undefined;
  return { kind: uri.slice(SCHEME.length, slash), identity: uri.slice(slash + 1) };
}

const RETIRED = new Set(['deprecated', 'superseded', 'rejected']);
const TENTATIVE = new Set(['proposed', 'draft']);

const statusWord = (object: Pick<Draft, 'status'>): string =>
  /[a-z]+/.exec(object.status?.toLowerCase() ?? '')?.[0] ?? '';

export const isRetired = (object: Pick<Draft, 'status'>): boolean =>
  object.status !== undefined && RETIRED.has(statusWord(object));
export const isInForce = (object: Pick<Draft, 'status'>): boolean =>
  !isRetired(object) && !TENTATIVE.has(statusWord(object));

/** A decision that was never accepted retires nothing. */
export const wasEverInForce = (object: Pick<Draft, 'status'>): boolean =>
  !TENTATIVE.has(statusWord(object)) && statusWord(object) !== 'rejected';

/** What an object is to a tracker. */
export interface TicketFacts {
  /** The directory whose tracker it belongs to, unless that is the root. Its names and paths start there. */
  package?: string;
  isFinished?: boolean;
  /** It has been put away, and its identity may be issued again. */
  isArchived?: boolean;
  /** The other names that its tracker knows it by. */
  aliases?: string[];
  /** The files that it says the work is in. Some may not exist yet. */
  paths?: string[];
  /** For a document that belongs to a ticket, such as its plan: the ticket's directory. */
  partOf?: string;
  /** For a list of tasks: the status that its boxes give the ticket. */
  progress?: string;
}

export const excerptUri = (uri: string, span: Pick<Span, 'first' | 'last'> | undefined): string =>
  span ? `${uri}#L${span.first}-L${span.last}` : uri;

/** The file's URI and the lines, when `uri` has the form of an excerpt's. */
export function parseExcerptUri(uri: string): { uri: string; first: number; last: number } | undefined {
  const match = /#L(\d{1,9})-L(\d{1,9})$/.exec(uri);
  return match ? { uri: uri.slice(0, match.index), first: Number(match[1]), last: Number(match[2]) } : undefined;
}

/** The files of a tree by path, and its objects by URI. */
export interface Tables {
  readonly files: SortedTable<FileEntry>;
  readonly objects: SortedTable<CatalogObject>;
}

/** The objects of a file, without those that lost their URI to an earlier file. */
export const objectsIn = ({ objects }: Tables, file: FileEntry | undefined): CatalogObject[] =>
  file?.objects.filter((object) => object.identity === object.path || objects.get(object.uri) === object) ?? [];

/** The object that a path means. A collection file means none. */
export const objectAt = (tables: Tables, path: string): CatalogObject | undefined =>
  objectsIn(tables, tables.files.get(path)).find((object) => object.member === undefined);

export const isDirectory = ({ files }: Tables, path: string): boolean =>
  path === '.' || files.hasPrefix(prefixOf(path));
