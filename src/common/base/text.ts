const encoder = new TextEncoder();

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const toBytes = (text: string): Uint8Array => encoder.encode(text);

export const toText = (bytes: Uint8Array): string => decoder.decode(bytes);

/** `3 files`, `1 file`. */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** One word of a shell command. */
export const shellWord = (text: string): string =>
  /^\w[\w./-]*$|^\.\/[\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** The first `limit` items, and a word that there are others. */
export const listFirst = (items: readonly string[], limit: number): string =>
  items.slice(0, limit).join(', ') + (items.length > limit ? ' and more' : '');

/** As `listFirst`, with the number of the others. */
export const listAndCount = (items: readonly string[], limit: number): string =>
  items.slice(0, limit).join(', ') + (items.length > limit ? ` and ${items.length - limit} more` : '');

/** A text with a broken escape stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
