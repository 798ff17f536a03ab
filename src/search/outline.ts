import { extensionOf } from '../base/paths.js';
import { isMarkdown, isProgramSource, isProse } from '../formats/file-types.js';
import { proseLines } from '../formats/markdown.js';
import { type Definition, definitionsIn } from './definitions.js';
import type { Outlined, Searchable } from './document.js';
import { toText } from './words.js';

/** An outline entry is a line from 0, shifted left by this much, and its indent or heading level. */
export const LEVEL_BITS = 4;

function headingsIn(text: string, isFenced: boolean): Definition[] {
  return [...proseLines(text, isFenced)].flatMap(({ index, heading, text: name }) =>
    heading === undefined ? [] : [{ line: index, indent: heading, name }],
  );
}

/** The places at which a file can be cut, and the names given there. */
export function outlineOf(
  path: string,
  text: string,
  isInstruction = false,
): { outline: Uint32Array; names: string[] } {
  let found: Definition[] = [];
  if (isInstruction || isProse(path))
    found = headingsIn(text.replace(/^\uFEFF/, ''), isInstruction || isMarkdown(path));
  else if (isProgramSource(path) || extensionOf(path) === '') found = definitionsIn(text);
  return {
    outline: Uint32Array.from(found, ({ line, indent }) => (line << LEVEL_BITS) | indent),
    names: found.map(({ name }) => name),
  };
}

export const outlined = ({ path, kind, role }: Searchable, content: Uint8Array): Outlined => ({
  role,
  content,
  outline: outlineOf(path, toText(content), kind === 'context').outline,
});
