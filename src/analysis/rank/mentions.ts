import { remember } from '../../common/base/collections.js';
import { nameOf } from '../../common/base/paths.js';
import { findRenamed } from '../../common/formats/request-kind.js';
import { withWordsBefore, writtenPaths } from '../../common/formats/written-paths.js';
import type { Corpus } from '../../snapshot/catalog/corpus.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { modulePathOf } from '../../snapshot/index/file-names.js';
import { IS_TYPE } from '../../snapshot/index/term-vector.js';
import { exactTerm } from '../../snapshot/index/words.js';
import { filesEndingWith, filesMeant, readWithSpaces } from './named-files.js';

export type MentionKind = 'path' | 'frame' | 'module' | 'symbol' | 'titleSymbol' | 'titleType' | 'member';

/** How surely a task names a file, for each kind of mention, and what it wrote. */
export type Mentions = Partial<Record<MentionKind, { strength: number; written: string }>>;

/** An identifier that a task spells out as code, and that the repository defines. */
export interface Name {
  name: string;
  /** What stands before it, as `Order` in `Order.total`. It may be a variable. */
  qualifier?: string;
  inTitle: boolean;
}

export interface Mentioned<Document> {
  byDocument: Map<Document, Mentions>;
  /** Line numbers that the task gives with a file. */
  lines: Map<Document, number[]>;
  /** The words on the lines of each file's frames, such as a function's name, with 1 for the innermost frame. */
  frames: Map<Document, Map<string, number>>;
  /** In the order of the text. */
  names: Name[];
  /** The task without the frames of other packages, whose words are not about this repository. */
  text: string;
}

/** A name that more files share than this points at none of them. */
const MAX_NAMESAKES = 12;
const MAX_DEFINERS = 500;
const MAX_MENTIONS = 300;
const NAME_ALONE = 0.75;
const MAX_RANGE = 200;
const ADDS_UP = new Set<MentionKind>(['symbol', 'titleSymbol', 'titleType', 'member']);

const DOTTED_NAME = /[\p{L}\p{N}_$]+(?:(?:[./#]|::|->)[\p{L}\p{N}_$]+)*/gu;
const LOOKS_LIKE_CODE = /[a-z0-9][A-Z]|[A-Z]{2}[a-z]|_/;
/** The rest of a frame's line, and in Python the line of source below it. */
const REST_OF_FRAME = /"[^\n]*\n {4,}(?!File )[^\n]*|[^\n]*/y;

const titleEndOf = (text: string): number => (text.includes('\n') ? text.indexOf('\n') : text.length);

/** The words on the line of a path, but for the path's own. */
function wordsBeside(text: string, start: number, end: number): string[] {
  const before = text
    .slice(Math.max(0, start - 200), start)
    .split('\n')
    .at(-1);
  return `${before} ${text.slice(end, end + 200).split('\n', 1)[0]}`.match(/[\w$]+/g) ?? [];
}

class MentionReader<Document extends Searchable> implements Mentioned<Document> {
  readonly byDocument = new Map<Document, Mentions>();
  readonly lines = new Map<Document, number[]>();
  readonly frames = new Map<Document, Map<string, number>>();
  readonly names: Name[] = [];
  text = '';
  /** As `text`, and without the paths that were found. */
  private rest = '';
  private readonly seen = new Set<string>();

  constructor(
    task: string,
    private readonly corpus: Corpus<Document>,
  ) {
    this.readPaths(task);
    this.readNames(this.rest);
  }

  private credit(documents: readonly Document[], kind: MentionKind, strength: number, written: string): void {
    if (documents.length > MAX_NAMESAKES) return;
    const share = strength / documents.length;
    for (const document of documents) {
      const mentions = this.byDocument.get(document) ?? {};
      const known = mentions[kind];
      mentions[kind] = {
        strength: ADDS_UP.has(kind) ? (known?.strength ?? 0) + share : Math.max(share, known?.strength ?? 0),
        written: known && known.strength >= share ? known.written : written,
      };
      this.byDocument.set(document, mentions);
    }
  }

  private readPaths(task: string): void {
    const frames: { files: Document[]; where: string; sureness: number; words: string[] }[] = [];
    const titleEnd = titleEndOf(task);
    let [from, count] = [0, 0];
    const keep = (end: number): void => {
      this.text += task.slice(from, end);
      this.rest += task.slice(from, end);
    };
    const skip = (start: number, end: number): void => {
      keep(start);
      this.text += task.slice(start, end);
      from = end;
    };
    for (const unspaced of writtenPaths(task)) {
      if (unspaced.start < from) continue;
      if (++count > 3 * MAX_MENTIONS) break;
      const longer = withWordsBefore(task, unspaced).filter(({ start }) => start >= from);
      const written = readWithSpaces(this.corpus, longer) ?? unspaced;
      const { path, start, end, lines, isFrame } = written;
      const files = filesMeant(this.corpus, written);
      if (files.length === 0) {
        const lineStart = task.lastIndexOf('\n', start) + 1;
        if (!isFrame || !(written.installed || written.inPackage) || lineStart === 0 || lineStart < from) {
          // The directories of a path are no definitions.
          if (path.includes('/')) skip(start, end);
          continue;
        }
        keep(lineStart);
        REST_OF_FRAME.lastIndex = end;
        from = end + (REST_OF_FRAME.exec(task)?.[0].length ?? 0);
        continue;
      }
      skip(start, end);
      const [file] = files as [Document];
      // A name that fits without its directory may be a file of the reporter's own.
      const isSure =
        `/${path}`.endsWith(`/${file.path.normalize().split('/').slice(-2).join('/')}`) ||
        written.inPackage ||
        start < titleEnd;
      const sureness = isSure ? 1 : NAME_ALONE;
      if (isFrame)
        frames.push({
          files,
          where: lines ? `line ${lines[0]}` : nameOf(path),
          sureness,
          words: wordsBeside(task, start, end),
        });
      else this.credit(files, 'path', sureness ** 2, files.length === 1 && path.includes('//') ? file.path : path);
      if (!lines || files.length > MAX_NAMESAKES) continue;
      const range = Array.from({ length: Math.min(MAX_RANGE, lines[1] - lines[0] + 1) }, (_, at) => lines[0] + at);
      for (const named of files) this.lines.set(named, [...new Set([...(this.lines.get(named) ?? []), ...range])]);
    }
    keep(task.length);
    // Python prints the innermost frame last, and most other languages first.
    if (/most recent call last|File "/.test(task)) frames.reverse();
    for (const [distance, { files, where, sureness, words }] of frames.entries()) {
      const nearness = sureness / (1 + distance / 3);
      this.credit(files, 'frame', nearness, where);
      for (const file of files.slice(0, MAX_NAMESAKES)) {
        const known = remember(this.frames, file, () => new Map<string, number>());
        for (const word of words) if (!known.has(word)) known.set(word, nearness);
      }
    }
  }

  private readNames(text: string): void {
    const titleEnd = titleEndOf(text);
    const isAlone = /^\S+$/.test(text);
    const renamed = findRenamed(text.slice(0, titleEnd));
    for (const { 0: written, index: start } of text.matchAll(DOTTED_NAME)) {
      if (this.seen.size >= MAX_MENTIONS) break;
      if (written.length > 300 || this.seen.has(written)) continue;
      const names = written.split(/[./#]|::|->/);
      const inTitle = start < titleEnd;
      const isMarked =
        isAlone || written === renamed || names.length > 1 || /[(`]/.test(text.charAt(start + written.length));
      const isMidSentence = /[a-z,] $/.test(text.slice(Math.max(0, start - 2), start));
      this.readModule(names, written);
      names.forEach((name, at) => {
        const isCode = isMarked || LOOKS_LIKE_CODE.test(name) || (isMidSentence && /^[A-Z]/.test(name));
        if (isCode && name.length >= 3) this.readName(name, written.includes('/') ? undefined : names[at - 1], inTitle);
      });
      if (names.length > 1) this.seen.add(written);
    }
  }

  private readModule(names: readonly string[], written: string): void {
    for (let count = Math.min(names.length, 8); count >= 2; count--) {
      const modules = filesEndingWith(
        this.corpus,
        names.slice(0, count).join('/'),
        names[count - 1] as string,
        modulePathOf,
        2,
      );
      this.credit(modules, 'module', 1, written);
      if (modules.length > 0) return;
    }
  }

  private readName(name: string, qualifier: string | undefined, inTitle: boolean): void {
    const { index } = this.corpus;
    const [isNew, isNewMember] = [this.isNew(name), qualifier !== undefined && this.isNew(`${qualifier} ${name}`)];
    if ((!isNew && !isNewMember) || index.frequency(exactTerm('symbol', name)) === 0) return;
    this.names.push({ name, ...(qualifier !== undefined && { qualifier }), inTitle });
    const definers = this.definersOf(name);
    if (isNew) this.credit(definers, inTitle ? 'titleSymbol' : 'symbol', 1, name);
    if (isNew && inTitle) this.credit(this.definersOf(name, IS_TYPE), 'titleType', 1, name);
    if (!isNewMember || qualifier === undefined) return;
    // A variable is often named after its type.
    const containers = [qualifier, qualifier.charAt(0).toUpperCase() + qualifier.slice(1)].map((owner) =>
      exactTerm('container', owner),
    );
    const owners = definers.filter((file) =>
      containers.some((term) => index.countsOf(index.idOf(file) as number, term)),
    );
    this.credit(owners, 'member', inTitle ? 1 : 0.5, `${qualifier}.${name}`);
  }

  private isNew(key: string): boolean {
    return this.seen.size < this.seen.add(key).size;
  }

  /** Tests and generated files count only where no other code defines the name. */
  private definersOf(name: string, fields?: number): Document[] {
    const term = exactTerm('symbol', name);
    const definers = this.corpus.index.frequency(term) > MAX_DEFINERS ? [] : this.corpus.index.holders(term, fields);
    const inCode = definers.filter(({ role }) => role === 'code');
    return inCode.length > 0 ? inCode : definers;
  }
}

/** Finds the paths, stack frames, dotted modules and defined symbols that a task spells out. */
export const findMentions = <Document extends Searchable>(
  task: string,
  corpus: Corpus<Document>,
): Mentioned<Document> => new MentionReader(task, corpus);
