import { extensionOf } from '../../common/base/paths.js';
import { toBytes, toText } from '../../common/base/text.js';
import { ServedText } from '../../common/redaction/served-text.js';
import { lineStarts, type Span } from './chunks.js';
import { type Definition, findDefinitions } from './definitions.js';
import { type Imports, NO_IMPORTS, readImports } from './imports/import.js';
import { formatSignature } from './languages/header.js';
import type { Language } from './languages/language.js';
import {
  findInert,
  type Inert,
  type InertRanges,
  inertAt,
  type MaskedLines,
  maskLines,
  splitCode,
} from './languages/masked-code.js';
import { findLanguage } from './languages/table.js';
import type { Outline } from './outline.js';
import { type PackedFacts, packFacts, unpackFact } from './packed.js';
import { type FileIdentity, type ParsedFile, parseFile, withoutByteOrderMark } from './parse.js';
import { isTitled } from './test-cases.js';

/** Something that follows from a file's facts, and is kept with them once it has been asked for. */
export interface Derivation<Value> {
  compute(file: FileFacts): Value;
  /** What it keeps alive. */
  bytes(value: Value): number;
}

/** `alone` works the fact out without the others, for a text of which little is asked. */
const stored = <Name extends keyof ParsedFile>(
  name: Name,
  bytes: (value: ParsedFile[Name]) => number,
  alone?: (file: FileFacts) => ParsedFile[Name],
): Derivation<ParsedFile[Name]> => ({
  compute: (file) => (alone && file.isLoose ? alone(file) : unpackFact(file.packed, name)),
  bytes,
});

const DEFINITIONS = stored(
  'definitions',
  ({ length }) => 200 * length,
  (file) => (file.language ? findDefinitions(file.text, splitCode(file.masked, file.language), file.language) : []),
);
const CHUNKS = stored('chunks', ({ length }) => 64 * length);
const NOTICE = stored('notice', () => 40);
const INERT_RANGES = stored(
  'inert',
  ({ length }) => 8 * length,
  ({ text, language }) => (language ? findInert(text, language) : []),
);
const IMPORTS = stored(
  'imports',
  ({ bindings }) => 160 * bindings.length,
  (file) => (file.language ? readImports(file.text, file.masked.code, file.language) : NO_IMPORTS),
);
const CONTENT: Derivation<Uint8Array> = { compute: (file) => file.read(), bytes: ({ length }) => length + 200 };
const TEXT: Derivation<string> = { compute: (file) => toText(file.borrowContent()), bytes: ({ length }) => length };
const LINE_STARTS: Derivation<number[]> = {
  compute: ({ content }) => lineStarts(content),
  bytes: ({ length }) => 8 * length,
};
const MASKED: Derivation<MaskedLines> = {
  compute: ({ text, inert }) => maskLines(text, inert),
  bytes: ({ code, ends }) => code.length + 8 * ends.length,
};
const SERVED: Derivation<ServedText> = {
  compute: (file) => ServedText.ofFile(file.path, file.derive(TEXT)),
  bytes: ({ text, redactions }) => (redactions > 0 ? text.length : 0) + text.length / 4,
};
const PACKED: Derivation<PackedFacts> = {
  compute: (file) => packFacts(parseFile(file.identity, file.content, file.derive(TEXT))),
  bytes: ({ length }) => length,
};

/** All that follows from one blob. What indexing stored is unpacked, and the rest worked out, when it is first asked for. */
export class FileFacts {
  readonly path: string;
  /** An estimate of what it holds. */
  bytes = 400;
  /** It was made by `ofText`. */
  isLoose = false;
  /** Told when `bytes` grows. */
  onGrowth?: () => void;
  private readonly derived = new Map<Derivation<unknown>, unknown>();

  /** `indexed` is what the index has of it. Without that, the file is parsed. */
  constructor(
    readonly identity: FileIdentity,
    public read: () => Uint8Array,
    private readonly indexed?: PackedFacts,
  ) {
    this.path = identity.path;
  }

  /** For a text that no index holds, such as a file's old version. */
  static ofText(path: string, text: string): FileFacts {
    const file = new FileFacts({ path, kind: 'implementation', role: 'code' }, () => toBytes(text));
    file.derived.set(TEXT, text);
    file.isLoose = true;
    return file;
  }

  derive<Value>(derivation: Derivation<Value>): Value {
    const known = this.derived.get(derivation);
    if (known !== undefined) return known as Value;
    const value = derivation.compute(this);
    this.derived.set(derivation, value);
    this.bytes += derivation.bytes(value);
    this.onGrowth?.();
    return value;
  }

  get packed(): PackedFacts {
    return this.indexed ?? this.derive(PACKED);
  }

  /** It may cost a read of the disk. */
  get content(): Uint8Array {
    return this.derive(CONTENT);
  }

  /** As `content`, but what is read is not kept. */
  borrowContent(): Uint8Array {
    return (this.derived.get(CONTENT) as Uint8Array | undefined) ?? this.read();
  }

  /** Not redacted, and without a byte order mark. Every offset but those of a `Span` is into this. */
  get text(): string {
    return withoutByteOrderMark(this.derive(TEXT));
  }

  /** As `text`, with its byte order mark. */
  get wholeText(): string {
    return this.derive(TEXT);
  }

  /** One line of `text`, from 1. */
  line(number: number): string {
    const { ends } = this.masked;
    return this.text.slice((ends[number - 2] ?? -1) + 1, ends[number - 1]);
  }

  /** The byte offset of each line, and then the size. */
  get lineStarts(): readonly number[] {
    return this.derive(LINE_STARTS);
  }

  get language(): Language | undefined {
    return findLanguage(this.path, extensionOf(this.path) === '' ? this.text : '');
  }

  get inert(): InertRanges {
    return this.derive(INERT_RANGES);
  }

  get masked(): MaskedLines {
    return this.derive(MASKED);
  }

  get definitions(): readonly Definition[] {
    return this.derive(DEFINITIONS);
  }

  get outline(): Outline {
    return unpackFact(this.packed, 'outline');
  }

  get chunks(): readonly Span[] {
    return this.derive(CHUNKS);
  }

  get notice(): ParsedFile['notice'] {
    return this.derive(NOTICE);
  }

  get imports(): Imports {
    return this.derive(IMPORTS);
  }

  /** Its content, or some of its lines, as it may be served. */
  body(lines?: { first: number; last: number }): ServedText {
    const whole = this.derive(SERVED);
    return lines ? whole.lines(lines.first, lines.last) : whole;
  }

  /** A definition's head on one line, without its comments. It is not redacted. */
  signature(definition: Definition): string {
    const { text } = this;
    return isTitled(definition)
      ? text.slice(...definition.head)
      : formatSignature(text, this.masked.code, ...definition.head);
  }

  /** What an offset lies in, unless that is code. */
  inertAt(offset: number): Inert | undefined {
    return inertAt(this.inert, offset);
  }
}
