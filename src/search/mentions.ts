import { containsPath, nameOf } from '../base/paths.js';
import type { Searchable } from './document.js';
import type { SearchIndex } from './search-index.js';
import { modulePathOf } from './term-vector.js';
import { exactTerm } from './words.js';

export type MentionKind = 'path' | 'frame' | 'module' | 'symbol' | 'titleSymbol';

/** How surely a task names a file, for each kind of mention, and what it wrote. Symbols add up; the rest are at most 1. */
export type Mentions = Partial<Record<MentionKind, { strength: number; written: string }>>;

export interface Mentioned<Document> {
  byDocument: Map<Document, Mentions>;
  /** Line numbers that the task gives with a file. */
  lines: Map<Document, number[]>;
}

/** A name that more files share than this points at none of them. */
const MAX_NAMESAKES = 12;
const MAX_MENTIONS = 300;
const MAX_LOOKED_AT = 2000;

const NAME_OR_PATH = /[\p{L}\p{N}_$@~./\\-]+/gu;
const LINE_AFTER = /^(?:", line |:|#L|\()(\d{1,6})/;
const INSTALLED = /^[/~]|^\.\./;
const LOOKS_LIKE_CODE = /[a-z0-9][A-Z]|[A-Z]{2}[a-z]|_/;

function sharedEnding(a: readonly string[], b: readonly string[]): number {
  let shared = 0;
  while (shared < a.length && shared < b.length && a.at(-1 - shared) === b.at(-1 - shared)) shared++;
  return shared;
}

/** Finds the paths, stack frames, dotted modules and defined symbols that a task spells out. */
export function findMentions<Document extends Searchable>(
  text: string,
  index: SearchIndex<Document>,
): Mentioned<Document> {
  const found: Mentioned<Document> = { byDocument: new Map(), lines: new Map() };
  const credit = (documents: readonly Document[], kind: MentionKind, strength: number, written: string): void => {
    if (documents.length > MAX_NAMESAKES) return;
    for (const document of documents) {
      const mentions = found.byDocument.get(document) ?? {};
      const share = strength / documents.length;
      const known = mentions[kind];
      const isSymbol = kind === 'symbol' || kind === 'titleSymbol';
      mentions[kind] = {
        strength: isSymbol ? (known?.strength ?? 0) + share : Math.max(share, known?.strength ?? 0),
        written: known && known.strength >= share ? known.written : written,
      };
      found.byDocument.set(document, mentions);
    }
  };
  const holders = (space: 'file' | 'symbol', name: string): Document[] => {
    const term = exactTerm(space, name);
    return index.frequency(term) > MAX_LOOKED_AT ? [] : index.holders(term);
  };
  /** The files whose path, as `pathOf` gives it, ends with most of `written`. */
  const filesEndingWith = (
    written: string,
    name: string,
    pathOf: (path: string) => string,
    least: number,
  ): Document[] => {
    const segments = written.split('/');
    // Splitting the path of every namesake is costly, and most lack even the segment before the name.
    const parent = least > 1 ? (segments.at(-2) as string) : '';
    const scored = holders('file', name)
      .filter(({ path }) => path.includes(parent))
      .map((document) => ({
        document,
        shared: sharedEnding(segments, pathOf(document.path).split('/')),
      }));
    const most = Math.max(least, ...scored.map(({ shared }) => shared));
    const best = scored.filter(({ shared }) => shared === most).map(({ document }) => document);
    const exact = best.filter((document) => containsPath(pathOf(document.path), written));
    return exact.length > 0 ? exact : best;
  };

  const titleEnd = text.includes('\n') ? text.indexOf('\n') : text.length;
  const seen = new Set<string>();
  const frames: { documents: Document[]; written: string }[] = [];
  for (const match of text.matchAll(NAME_OR_PATH)) {
    if (seen.size >= MAX_MENTIONS) break;
    if (match[0].length > 300) continue;
    const end = match.index + match[0].length;
    const written = match[0].replaceAll('\\', '/').replace(/[./-]+$/, '');
    const inTitle = match.index < titleEnd;
    const line = LINE_AFTER.exec(text.slice(end, end + 16))?.[1];
    const files = /\.\w{1,10}$/.test(written)
      ? filesEndingWith(written, nameOf(modulePathOf(written)), (path) => path, 1)
      : [];
    if (files.length > 0) {
      seen.add(written);
      // A person writes a path from the root; a stack trace quotes it, or gives it as it was installed.
      const isFrame = line !== undefined && (text[end] === '"' || (text[end] !== '#' && INSTALLED.test(written)));
      if (isFrame) frames.push({ documents: files, written: `line ${line}` });
      else credit(files, 'path', 1, written);
      for (const file of line === undefined ? [] : files)
        found.lines.set(file, [...(found.lines.get(file) ?? []), Number(line)]);
      continue;
    }
    if (seen.has(written)) continue;
    const names = written.split(/[./]/).filter((name) => name !== '');
    for (let count = Math.min(names.length, 8); count >= 2; count--) {
      const modules = filesEndingWith(names.slice(0, count).join('/'), names[count - 1] as string, modulePathOf, 2);
      if (modules.length === 0) continue;
      credit(modules, 'module', 1, written);
      break;
    }
    const isMarked =
      names.length > 1 || text[end] === '(' || text[end] === '`' || (text[end] === ':' && text[end + 1] === ':');
    for (const name of names) {
      const isCode =
        isMarked ||
        LOOKS_LIKE_CODE.test(name) ||
        (/^[A-Z]/.test(name) && /[a-z,] $/.test(text.slice(Math.max(0, match.index - 2), match.index)));
      if (!isCode || name.length < 3 || seen.has(name)) continue;
      seen.add(name);
      const definers = holders('symbol', name);
      const inCode = definers.filter((document) => document.role === 'code');
      credit(inCode.length > 0 ? inCode : definers, inTitle ? 'titleSymbol' : 'symbol', 1, name);
    }
    if (names.length > 1) seen.add(written);
  }
  // Python prints the innermost frame last, and most other languages first.
  if (/most recent call last|File "/.test(text)) frames.reverse();
  frames.forEach(({ documents, written }, distance) => {
    credit(documents, 'frame', 1 / (1 + distance / 3), written);
  });
  return found;
}
