import { groupBy } from '../../common/base/collections.js';
import { lowerBound } from '../../common/base/order.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import type { Derivation, FileFacts } from '../../snapshot/facts/file-facts.js';
import type { Import } from '../../snapshot/facts/imports/import.js';
import { FILLER } from '../../snapshot/facts/languages/masked-code.js';
import { isTitled } from '../../snapshot/facts/test-cases.js';
import { type Dialect, dialectOf } from './dialects.js';
import { type Bracket, Brackets } from './syntax/brackets.js';
import { lastUpTo, MAX_NESTING, NestedRanges } from './syntax/ranges.js';

export const IDENTIFIER_PART = /[\w$\u00c0-\uffff]/;

/** As `\w`, for a character's code. */
const isInWord = (char: number): boolean =>
  (char >= 97 && char <= 122) || (char >= 65 && char <= 90) || (char >= 48 && char <= 57) || char === 95;

/** The offsets at which `word` stands as a whole word, as `git grep -w` has it. */
export function findWord(text: string, word: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(word); at >= 0 && word !== ''; at = text.indexOf(word, at + 1))
    if (!isInWord(text.charCodeAt(at - 1)) && !isInWord(text.charCodeAt(at + word.length))) offsets.push(at);
  return offsets;
}

/** As `findWord`, in code, where `$total` is another name than `total`. */
export const findName = ({ text }: Code, name: string): number[] =>
  findWord(text, name).filter((at) => text[at - 1] !== '$' && text[at + name.length] !== '$');

function withInterpolations({ path, text, inert, masked }: FileFacts): string {
  const interpolates = dialectOf(path)?.interpolates;
  let code = '';
  for (let at = 0; interpolates && at < inert.length; at += 3) {
    const start = inert[at] as number;
    if (inert[at + 2] || !interpolates.opening.test(text.slice(Math.max(0, start - 2), start + 1).padStart(3)))
      continue;
    for (const { 0: inside, index } of text.slice(start, inert[at + 1]).matchAll(interpolates.code)) {
      const bare = inside.slice(1, -1).replace(/'[^'\n]*'|"[^"\n]*"/g, (string) => FILLER.repeat(string.length));
      code += `${masked.code.slice(code.length, start + index)};${bare};`;
    }
  }
  return code + masked.code.slice(code.length);
}

/** A file's code as the resolver reads it: without comments and strings, but with what strings interpolate. */
export class Code {
  readonly text: string;
  readonly dialect: Dialect | undefined;
  private brackets?: Brackets;
  private definitions?: NestedRanges<Definition>;
  /** By the start of their statement and each of their names. */
  private namedImports?: Map<string, Import>;

  constructor(readonly file: FileFacts) {
    this.text = withInterpolations(file);
    this.dialect = dialectOf(file.path);
  }

  /** From 1. */
  lineAt(offset: number): number {
    const { ends } = this.file.masked;
    return 1 + lowerBound(ends.length, (at) => (ends[at] as number) < offset);
  }

  offsetsOf({ lines: [first, last] }: Pick<Definition, 'lines'>): [start: number, end: number] {
    const { ends } = this.file.masked;
    return [(ends[first - 2] ?? -1) + 1, ends[last - 1] ?? this.text.length];
  }

  /** The definitions around an offset, the innermost first. */
  definitionsAround(offset: number): Definition[] {
    this.definitions ??= new NestedRanges(
      this.file.definitions.filter((one) => !isTitled(one)),
      ({ lines }) => lines,
    );
    return this.definitions.around(this.lineAt(offset));
  }

  /** An import of the statement that an offset lies in. With `name`, the one that takes it, binds it or has it in its path. */
  importAt(offset: number, name?: string): Import | undefined {
    const { bindings } = this.file.imports;
    const last = lastUpTo(bindings, offset, ({ start }) => start);
    if (!last || offset >= last.end || last.module === '') return undefined;
    if (name === undefined) return last;
    this.namedImports ??= new Map([
      ...(this.dialect?.importsPaths ? bindings : []).flatMap((one) =>
        one.module.split('.').map((part) => [`${one.start} ${part}`, one] as const),
      ),
      ...bindings.map((one) => [`${one.start} ${one.local}`, one] as const),
      ...bindings.map((one) => [`${one.start} ${one.name}`, one] as const),
    ]);
    return this.namedImports.get(`${last.start} ${name}`);
  }

  before(offset: number, length = 120): string {
    return this.text.slice(Math.max(0, offset - length), offset);
  }

  /** The length of what a sticky pattern matches at an offset; -1 for no match. */
  lengthAt(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.exec(this.text)?.[0].length ?? -1;
  }

  /** The offset after the last character before `end` that is no space. */
  skipBack(end: number): number {
    let at = end;
    while (at > 0 && this.text.charCodeAt(at - 1) <= 32 && this.text[at - 1] !== FILLER) at--;
    return at;
  }

  /** The innermost bracket that is open at an offset. For a closing bracket, that is its partner. */
  bracketAround(offset: number): Bracket | undefined {
    this.brackets ??= new Brackets(this.text);
    return this.brackets.around(offset);
  }

  /** The braces that are open at an offset, the innermost first. */
  blocksAround(offset: number): Bracket[] {
    const blocks: Bracket[] = [];
    let bracket = this.bracketAround(offset);
    for (let depth = 0; bracket && depth < MAX_NESTING; bracket = this.bracketAround(bracket.open), depth++)
      if (this.text[bracket.open] === '{') blocks.push(bracket);
    return blocks;
  }

  /** The offset of the bracket that closes the one at `open`. */
  closeOf(open: number): number {
    return this.bracketAround(open + 1)?.close ?? this.text.length;
  }

  /** Where the expression that starts at an offset ends: at a comma, at a bracket that it did not open, or with its statement. */
  endOfExpression(start: number): number {
    const { text } = this;
    let at = start;
    for (let read = 0; at < text.length && read < MAX_EXPRESSION; at++, read++) {
      const char = text[at] as string;
      if ('([{'.includes(char)) at = this.closeOf(at);
      else if (char === '<') at += Math.max(0, this.lengthAt(TYPES_OF_A_CALL, at) - 1);
      else if (')]},;'.includes(char) || (char === '\n' && this.lengthAt(GOES_ON, at) < 0)) break;
    }
    return Math.min(at, text.length);
  }

  /** The code between two offsets, with its brackets emptied. */
  outline(start: number, end: number): string {
    let outline = '';
    for (let at = start; at < end && outline.length < MAX_EXPRESSION; at++) {
      outline += this.text[at];
      if ('([{'.includes(this.text[at] as string)) at = this.closeOf(at) - 1;
    }
    return outline;
  }
}

/** The commas in `make<A, B>()` end no expression. */
const TYPES_OF_A_CALL = /(?<=[\w:])<[\w\s,.|<>[\]]{1,200}>(?=\()/y;

/** How much of an expression is read, not counting what is in its brackets. */
const MAX_EXPRESSION = 600;
/** At a line end: the statement goes on after an operator, or with a call on the next line. */
const GOES_ON = /(?<=(?:[=.+&|?]|=>)[ \t\r]{0,80})|\s{1,200}\??\.[^.]/y;

const CODE: Derivation<Code> = {
  compute: (file) => new Code(file),
  // Its brackets and ranges take about as much as its text, which is the masked one unless a string interpolates.
  bytes: ({ text, file }) => (text === file.masked.code ? 1 : 2) * text.length,
};

export const codeIn = (file: FileFacts): Code => file.derive(CODE);

const DECORATOR = /^\s*(?:@(?!(?:static|class)method\b)|#\[)/;

/** Whether a decorator or an attribute stands before a definition. */
export function isDecorated(file: FileFacts, { head: [start] }: Definition): boolean {
  const code = codeIn(file);
  const last = code.skipBack(start) - 1;
  const opening = ')]'.includes(code.text.charAt(last)) ? code.bracketAround(last)?.open : undefined;
  return [start, opening ?? last].some((at) => DECORATOR.test(file.line(code.lineAt(at))));
}

const BY_NAME: Derivation<Map<string, Definition[]>> = {
  compute: ({ definitions }) => groupBy(definitions, ({ name }) => name),
  bytes: ({ size }) => 120 * size,
};

export const definitionsCalled = (file: FileFacts, name: string): readonly Definition[] =>
  file.derive(BY_NAME).get(name) ?? [];
