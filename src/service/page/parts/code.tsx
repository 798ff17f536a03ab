import type { JSX } from 'preact';
import { useAnswer } from '../state/answers.js';
import type { Input } from '../state/api.js';
import { paging } from './paged.js';
import { Answered } from './status.js';

export const CONTEXT_LINES = 3;
const LINES_AT_ONCE = 1000;

/** Each `[first, last]`. */
export type Ranges = readonly (readonly number[])[];

export const isWithin = (ranges: Ranges, line: number, slack = 0): boolean =>
  ranges.some(([first = 0, last = first]) => first - slack <= line && line <= last + slack);

export const rangesAt = (lines: readonly number[] | undefined): Ranges | undefined =>
  lines?.map((line) => [line, line]);

export interface Line {
  /** For a removed line, that of the line which now follows. */
  number: number;
  text: string;
  look?: 'marked' | 'added' | 'removed';
}

export function Lines({ name, lines }: { name: string; lines: readonly Line[] }): JSX.Element {
  const [shown, more] = paging(`lines ${name}`, lines.length, LINES_AT_ONCE, LINES_AT_ONCE);
  const isAfterGap = ({ number }: Line, before?: Line): boolean =>
    before !== undefined && number > before.number + Number(before.look !== 'removed');
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <pre class="code" tabIndex={0}>
        {lines.slice(0, shown).map((line, at) => (
          <span
            key={at}
            data-line={line.look === 'removed' ? '' : line.number}
            class={`${line.look ?? ''} ${isAfterGap(line, lines[at - 1]) ? 'after-gap' : ''}`}
          >
            {line.text}
            {'\n'}
          </span>
        ))}
      </pre>
      {more}
    </>
  );
}

interface CodeProps {
  request: Input<'object'>;
  /** Only these lines are shown. */
  only?: Ranges;
  /** Only these lines, which are marked, and a few around them. */
  marks?: Ranges;
}

/** An object's text with its line numbers. */
export function Code({ request, only, marks }: CodeProps): JSX.Element {
  const linesOf = (content: string): Line[] =>
    content
      .replace(/\r?\n$/, '')
      .split(/\r?\n/)
      .map(
        (text, at): Line => ({ text, number: at + 1, look: marks && isWithin(marks, at + 1) ? 'marked' : undefined }),
      )
      .filter(({ number }) => (marks ? isWithin(marks, number, CONTEXT_LINES) : !only || isWithin(only, number)));
  return (
    <Answered asked={useAnswer('object', request)} isText>
      {({ content }) => <Lines name={request.uri} lines={linesOf(content)} />}
    </Answered>
  );
}
