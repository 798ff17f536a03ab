import { toText } from '../base/text.js';
import { areClean, scrubText } from './scrub-text.js';
import { redact, type SecretPlace } from './secrets.js';

function findLineStarts(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
}

/** Text whose secrets have been replaced. Only this class makes one; any other string is scanned on its way out. */
export class ServedText {
  private starts?: number[];

  private constructor(
    readonly text: string,
    /** The secrets that were replaced. */
    readonly places: readonly SecretPlace[] = [],
  ) {}

  /** A whole file, so that an excerpt from the middle of a key gives nothing away. */
  static ofFile(path: string, content: Uint8Array | string): ServedText {
    const { text, places } = redact(typeof content === 'string' ? content : toText(content), path);
    return new ServedText(text, places);
  }

  /** A plain string among the parts is scanned as any other would be. */
  static join(parts: readonly (ServedText | string)[]): ServedText {
    const isClean = areClean(parts.filter((part) => typeof part === 'string'));
    const served = parts.map((part) =>
      typeof part === 'string' ? new ServedText(isClean ? part : scrubText(part)) : part,
    );
    return new ServedText(
      served.map(({ text }) => text).join(''),
      served.flatMap(({ places }) => places),
    );
  }

  get redactions(): number {
    return this.places.length;
  }

  /** From 1, inclusive, with their line ends. */
  lines(first: number, last: number): ServedText {
    this.starts ??= findLineStarts(this.text);
    const [start = this.text.length, end] = [this.starts[first - 1], this.starts[last]];
    const places = this.places.filter((place) => place.first <= last && place.last >= first);
    return new ServedText(this.text.slice(start, end), places);
  }

  /** For cutting, quoting or marking the text. `change` must bring in nothing from the repository. */
  reshaped(change: (text: string) => string): ServedText {
    return new ServedText(change(this.text), this.places);
  }

  toJSON(): string {
    return this.text;
  }
}

/** An output in which served text may stand for any string. */
export type Servable<Value> = Value extends string
  ? string extends Value
    ? string | ServedText
    : Value
  : Value extends object
    ? { [Key in keyof Value]: Servable<Value[Key]> }
    : Value;
