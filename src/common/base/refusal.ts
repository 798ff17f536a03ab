export type RefusalCode =
  | 'invalid_input'
  | 'unauthorized'
  | 'forbidden'
  | 'not_found'
  | 'method_not_allowed'
  | 'too_large'
  | 'internal'
  | 'unavailable';

/** A sentence that sends the reader to a route. One who cannot call routes is told something else. */
interface Hint {
  route: string;
  text: string;
}

/** An error that is meant for the caller. Its message names the cause and says what to do. */
export class Refusal extends Error {
  constructor(
    readonly code: RefusalCode,
    /** The message without its hints. */
    readonly statement: string,
    readonly hints: readonly Hint[] = [],
  ) {
    super([statement, ...hints.map(({ text }) => text)].join(' '));
  }
}

/** A refusal that passes by itself: the same request will succeed shortly. */
export class NotYet extends Refusal {
  constructor(message: string) {
    super('unavailable', message);
  }
}

/** A caller's text inside a message: on one line, and of bounded length. */
export function quoted(text: string): string {
  const shown = text.length > 300 ? `${text.slice(0, 300)}…` : text;
  return `"${oneLine(shown)}"`;
}

/** Escapes what would end a line or drive a terminal. */
export const oneLine = (text: string): string =>
  text.replace(/[\p{Cc}\u2028\u2029]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The code of a system error, such as `ENOENT`. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error ? String(error.code) : undefined;
