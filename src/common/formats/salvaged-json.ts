import { getLocation, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { plainText, TOO_DEEP, type Value } from './values.js';

/** Placing a fault reads the text again. Past so many, what the parser recovered is not to be trusted. */
const MAX_FAULTS = 20;

interface JsonFault {
  /** The keys and indexes that lead to it, joined by dots. */
  place: string;
  line: number;
  problem: string;
}

/** JSON with comments, as far as it can be read. Nothing when it is nested too deep for the parser. */
export function parseLooseJson(text: string, errors: ParseError[] = []): Value | undefined {
  try {
    return parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    errors.length = 0;
    return undefined;
  }
}

/** What can be read of a JSON text, and where it is broken. Comments and trailing commas are no faults. */
export function salvageJson(source: string): { value?: Value; faults: JsonFault[] } {
  try {
    return { value: JSON.parse(source.replace(/^\uFEFF/, '')), faults: [] };
  } catch {
    const [text, errors]: [string, ParseError[]] = [plainText(source), []];
    const value = parseLooseJson(text, errors);
    if (value === undefined && errors.length === 0 && /^\s*[[{]/.test(text))
      return { faults: [{ place: '', line: 1, problem: TOO_DEEP }] };
    const hasTooMany = errors.length > MAX_FAULTS;
    const faults = errors.slice(0, hasTooMany ? 1 : undefined).map(({ error, offset }) => ({
      place: getLocation(text, offset).path.join('.'),
      line: text.slice(0, offset).split('\n').length,
      problem: printParseErrorCode(error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase(),
    }));
    return { value: hasTooMany ? undefined : value, faults };
  }
}
