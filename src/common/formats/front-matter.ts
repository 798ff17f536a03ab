import { toBytes } from '../base/text.js';
import { type Mapping, plainText } from './values.js';
import { readMapping } from './yaml.js';

const MAX_HEADER_BYTES = 64 * 1024;

interface HeaderProblem {
  code: 'malformed_front_matter' | 'oversized';
  problem: string;
}

/** `header` is absent when the text has no front matter. */
interface SplitText {
  header?: string;
  body: string;
  /** The lines above the header, for line numbers in messages. */
  linesAbove: number;
}

export function splitFrontMatter(source: string): SplitText | HeaderProblem {
  const text = plainText(source);
  const start = text.length - text.trimStart().length;
  const opening = /^---[ \t]*(?:\n|$)/.exec(text.slice(start));
  if (!opening) return { body: text, linesAbove: 0 };
  const rest = text.slice(start + opening[0].length);
  const closing = /^(?:---|\.\.\.)[ \t]*$/m.exec(rest);
  if (!closing)
    return { code: 'malformed_front_matter', problem: 'the front matter is never closed; end it with `---`' };
  const header = rest.slice(0, closing.index);
  if (toBytes(header).length > MAX_HEADER_BYTES) {
    return { code: 'oversized', problem: 'the front matter is over 64 KiB; move the text into the body' };
  }
  const linesAbove = text.slice(0, start).split('\n').length;
  return { header, body: rest.slice(closing.index + closing[0].length + 1), linesAbove };
}

/** The YAML front matter of a Markdown text. `fields` is absent when it has none. */
export function readFrontMatter(source: string): { fields?: Mapping; body: string } | HeaderProblem {
  const split = splitFrontMatter(source);
  if ('problem' in split || split.header === undefined) return split;
  const result = readMapping(split.header);
  if ('fields' in result) return { fields: result.fields, body: split.body };
  return { code: 'malformed_front_matter', problem: `line ${result.line + split.linesAbove}: ${result.problem}` };
}
