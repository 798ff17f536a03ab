import { oneLine } from '../base/refusal.js';

// Writes a repository's text into Markdown so that it stays text.

const MAX_LINE_LENGTH = 600;
const ACTIVE = /[*`<[\]\\~]|&#?\w+;|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u;
/** A tokenizer's time is quadratic in an unbroken run of letters, of signs or of space, and no reader needs one so long. */
const MAX_RUN = 2000;
const LONG_LINE_OR_GAP = new RegExp(`(?:^|\\n)[^\\n]{${MAX_RUN}}|\\n\\s{79}`);
const RUNS = /[\p{L}\p{M}]+|[^\s\p{L}\p{N}]+|\s+/gu;

function ticksFor(text: string, least: number): string {
  let longest = least - 1;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return '`'.repeat(longest + 1);
}

export function codeSpan(text: string): string {
  const ticks = ticksFor(text, 1);
  const padding = ticks.length > 1 ? ' ' : '';
  return ticks + padding + oneLine(text) + padding + ticks;
}

/** A path or a name: as it is where that is safe, and else as code. */
export const literal = (text: string): string =>
  ACTIVE.test(text) || /^[#>+=-]|^\d+[.)] /.test(text) ? codeSpan(text) : oneLine(text);

/** A sentence of ours that holds names. Each word that Markdown would act on becomes code. */
export const inline = (text: string): string =>
  oneLine(text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text).replace(
    /(?:`[^`]+`|\S)+/g,
    (word) => {
      if (!ACTIVE.test(word.replace(/^([("]?)`[^`]+`/, '$1'))) return word;
      const [, name = word, closing = ''] = /^(.+?)([.,;:?]*)$/.exec(word) ?? [];
      return codeSpan(name) + closing;
    },
  );

/** A text as it stands inside a fence. */
export function plainBody(body: string): string {
  const text = body.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const hasLongLine = text.length > MAX_RUN && LONG_LINE_OR_GAP.test(text);
  if (!hasLongLine) return text;
  return text.replace(RUNS, (run) =>
    run.length > MAX_RUN ? `${run.slice(0, 200)}[${run.length - 200} more characters]` : run,
  );
}

/** In a fence that the text cannot close. */
export function fenced(body: string, language: string): string {
  const text = plainBody(body);
  const fence = ticksFor(text, 3);
  return `${fence}${language}\n${text}${text.endsWith('\n') ? '' : '\n'}${fence}\n\n`;
}
