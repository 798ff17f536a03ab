import { isProse } from '../../common/formats/file-types.js';
import type { Searchable } from '../index/document.js';
import { cutChunks, lineStarts, type Span } from './chunks.js';
import { type Definition, findDefinitions } from './definitions.js';
import { type Imports, NO_IMPORTS, readImports } from './imports/import.js';
import {
  FILLER,
  findInert,
  firstOf,
  type InertRanges,
  inertAt,
  type MaskedLines,
  maskLines,
  splitCode,
} from './languages/masked-code.js';
import { findLanguage } from './languages/table.js';
import { headingsIn, type Outline, outlineDefinitions } from './outline.js';
import { findTestCases } from './test-cases.js';

/** What decides how a file is read, besides its bytes. */
export type FileIdentity = Pick<Searchable, 'path' | 'kind' | 'role'>;

/** All that indexing works out from one blob. Offsets are those of its text without a byte order mark. */
export interface ParsedFile {
  inert: InertRanges;
  /** By first line. A test file's include its titled tests. */
  definitions: readonly Definition[];
  outline: Outline;
  chunks: readonly Span[];
  /** The copyright notice that it opens with, which bears on no task. */
  notice: Pick<Span, 'last' | 'end'>;
  imports: Imports;
}

const LICENCE = /\bcopyright\b[\s\S]*\blicen[cs]e|\blicensed (?:to|under)\b/i;
const MAX_NOTICE_LENGTH = 2000;
/** A decorator, an annotation or an attribute. */
const DECORATOR = /@|#\[|\[[A-Z]/y;

export const withoutByteOrderMark = (text: string): string => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);

/** Whether a line, from 0, holds only a comment or a decorator, and so belongs to the definition below it. */
export function isLeadIn(
  { text, inert, masked }: { text: string; inert: InertRanges; masked: MaskedLines },
  line: number,
): boolean {
  const { code, ends } = masked;
  const first = firstOf(masked, line);
  if (first === ends[line]) {
    const start = (ends[line - 1] ?? -1) + 1;
    if (text.slice(start, ends[line]).trim() !== '') return true;
    // An empty line inside a comment, or just below a doc comment, does not part it from its definition.
    const above = inertAt(inert, start - (text[start - 2] === '\r' ? 3 : 2));
    return above?.isComment === true && (above.end > start || text.startsWith('/**', above.start));
  }
  DECORATOR.lastIndex = first;
  return code[first] !== FILLER && DECORATOR.test(text);
}

/** The first comment, or the first run of line comments, if it is a licence. The blank lines below go with it. */
function countNoticeLines(text: string, inert: InertRanges): number {
  let end = 0;
  for (let at = 0; inert[at + 2] && (inert[at] as number) < MAX_NOTICE_LENGTH; at += 3) {
    const gap = text.slice(end, inert[at]);
    if (at === 0 ? gap.trim() !== '' : gap !== '\n' || text.endsWith('*/', end)) break;
    end = inert[at + 1] as number;
  }
  if (end > MAX_NOTICE_LENGTH || text.startsWith('#!') || !LICENCE.test(text.slice(0, end))) return 0;
  const blank = /^.*\r?\n(?:[ \t]*\r?\n)*/.exec(text.slice(end, end + 200))?.[0] ?? '';
  return (text.slice(0, end) + blank).split('\n').length - 1;
}

/** `headings` are the titles of a document's sections. */
export function parseFile(
  { path, kind, role }: FileIdentity,
  content: Uint8Array,
  written: string,
): ParsedFile & { headings: string[] } {
  const text = withoutByteOrderMark(written);
  const isDocument = kind === 'context' || isProse(path);
  const headings = isDocument ? headingsIn(path, text, kind === 'context') : [];
  const language = role === 'record' || role === 'prose' ? undefined : findLanguage(path, text);
  const inert = language ? findInert(text, language) : [];
  const masked = language && splitCode(maskLines(text, inert), language);
  const named = masked ? findDefinitions(text, masked, language) : [];
  const definitions =
    role === 'test' ? [...findTestCases(text), ...named].sort((a, b) => a.lines[0] - b.lines[0]) : named;
  const outline = isDocument ? headings.map(({ entry }) => entry) : outlineDefinitions(definitions);
  const last = countNoticeLines(text, inert);
  return {
    inert,
    definitions,
    outline,
    chunks: cutChunks(content, outline, (line) => masked !== undefined && isLeadIn({ text, inert, masked }, line)),
    notice: { last, end: last && (lineStarts(content.subarray(0, 4 * MAX_NOTICE_LENGTH))[last] ?? 0) },
    imports: masked ? readImports(text, masked.code, language) : NO_IMPORTS,
    headings: headings.map(({ name }) => name),
  };
}
