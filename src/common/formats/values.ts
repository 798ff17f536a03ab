/** What YAML or front matter reads as. */
export type Value = string | number | boolean | Value[] | Mapping;
export interface Mapping {
  [key: string]: Value | undefined;
}

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Nothing for a text that is not JSON. */
export function parseJson(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const asMapping = (value: Value | undefined): Mapping => (isMapping(value) ? value : {});

/** A scalar as text. Anything else, and blank text, is absent. */
export function asText(value: Value | undefined): string | undefined {
  if (value === undefined || typeof value === 'object') return undefined;
  return String(value).trim() === '' ? undefined : String(value);
}

export const asItems = (value: Value | undefined): Value[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

/** A field that holds a string or a list of them; `-` means none. */
export const asTexts = (value: Value | undefined): string[] =>
  asItems(value)
    .flatMap((item) => asText(item)?.trim() ?? [])
    .filter((item) => item !== '-');

/** A status or a mode, in whatever case it was typed. */
export const asWord = (value: Value | undefined): string | undefined => asText(value)?.trim().toLowerCase();

/** A line's indent, heading or list marker, and key. Text pasted from a web page has no-break spaces there. */
const LINE_SYNTAX = /^[ \u00a0]*(?:[#*-]{1,6}[ \u00a0]+)?(?:[\w-]{1,64}:[ \u00a0]+)?/gm;

/** Text without its byte-order mark, with `\n` for each line end, and with plain spaces where they are syntax. */
export function plainText(source: string): string {
  const text = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  return text.includes('\u00a0') ? text.replace(LINE_SYNTAX, (lead) => lead.replaceAll('\u00a0', ' ')) : text;
}

/** Copying, storing and serving a value all recurse, so no record may be nested deeper. */
export const MAX_NESTING = 64;
export const TOO_DEEP = `values are nested more than ${MAX_NESTING} deep`;

export const isTooDeep = (value: unknown, levelsLeft = MAX_NESTING): boolean =>
  typeof value === 'object' &&
  value !== null &&
  Object.values(value).some((item) => levelsLeft === 0 || isTooDeep(item, levelsLeft - 1));

const KEY = /^([A-Za-z_][\w-]*)[ \t]*:/;

/** Reads each top-level key alone, with the lines below it, so that one odd line costs nothing else. */
export function readByKey(text: string, read: (written: string, key: string) => Value | undefined): Mapping {
  const entries: { key: string; lines: string[] }[] = [];
  const lines = text.split('\n');
  const margin = /^[ \t]*/.exec(lines.find((line) => line.trim() !== '') ?? '')?.[0] ?? '';
  for (const indented of lines) {
    const line = indented.startsWith(margin) ? indented.slice(margin.length) : indented;
    const match = KEY.exec(line);
    if (match) entries.push({ key: match[1] as string, lines: [line.slice(match[0].length)] });
    else if (!line.startsWith('#')) entries.at(-1)?.lines.push(line);
  }
  return Object.fromEntries(
    entries.flatMap(({ key, lines }) => {
      const value = read(lines.join('\n').trimEnd(), key);
      return value === undefined ? [] : [[key, value]];
    }),
  );
}
