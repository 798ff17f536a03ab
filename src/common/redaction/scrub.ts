import { append, remember } from '../base/collections.js';
import { MAX_NESTING } from '../formats/values.js';
import { isSecretField, isSecretName } from './literals.js';
import { areClean, scrubText } from './scrub-text.js';
import { MARKER, redact } from './secrets.js';
import { ServedText } from './served-text.js';

/** Deeper than any record of the index lies in an answer. A ledger event has no bound of its own. */
const MAX_DEPTH = MAX_NESTING + 16;
const CUT = '[nested too deep]';
const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY/;

/** Maps each string, with the name of the field that holds it or its list. What does not change is shared, not copied. */
function mapStrings(value: unknown, change: (text: string, field: string) => string, field = '', depth = 0): unknown {
  if (typeof value === 'string') return change(value, field);
  if (typeof value !== 'object' || value === null || value instanceof ServedText) return value;
  if (depth === MAX_DEPTH) return CUT;
  const original = value as Record<string, unknown>;
  const isList = Array.isArray(value);
  let copy = original;
  for (const key of isList ? value.keys() : Object.keys(original)) {
    const item = original[key];
    const changed = mapStrings(item, change, typeof key === 'string' ? key : field, depth + 1);
    if (changed === item) continue;
    if (copy === original) copy = (isList ? [...value] : { ...original }) as Record<string, unknown>;
    copy[key] = changed;
  }
  return copy;
}

/** `line1` and `line2` hold one text, as the items of a list do. */
const seriesOf = (field: string): string => field.replace(/\d+/g, '');

/** Reads the strings of each series as the lines of one text, so that a key is found though each line stands alone. */
function redactAcross(value: unknown, series: ReadonlySet<string>): unknown {
  const texts = new Map<string, string[]>();
  mapStrings(value, (text, field) => {
    if (series.has(seriesOf(field))) append(texts, seriesOf(field), text);
    return text;
  });
  const lines = new Map([...texts].map(([name, all]) => [name, redact(all.join('\n')).text.split('\n').values()]));
  return mapStrings(value, (text, field) => {
    const left = lines.get(seriesOf(field));
    return left
      ? text
          .split('\n')
          .map(() => left.next().value)
          .join('\n')
      : text;
  });
}

/** Most answers hold nothing that must be replaced, which is quick to tell of all their strings together. */
function isPlainlyClean(value: unknown): boolean {
  const [texts, fields] = [new Set<string>(), new Set<string>()];
  const walked = mapStrings(value, (text, field) => {
    texts.add(text);
    fields.add(field);
    return text;
  });
  const hasKey = (text: string): boolean => text.includes('-----BEGIN');
  return walked === value && ![...fields].some(isSecretName) && ![...texts].some(hasKey) && areClean(texts);
}

/** An answer with the secrets in its strings replaced. The one that is given stays as it is. */
export function scrub(value: unknown): unknown {
  if (isPlainlyClean(value)) return value;
  const withKeys = new Set<string>();
  // An answer repeats its paths and names many times.
  const scrubbed = new Map<string, string>();
  const scrubField = (text: string, field: string): string =>
    isSecretField(field, text) ? MARKER : remember(scrubbed, text, () => scrubText(text));
  const clean = mapStrings(value, (text, field) => {
    if (text.includes('-----BEGIN') && KEY_HEADER.test(text)) withKeys.add(seriesOf(field));
    return scrubField(text, field);
  });
  return withKeys.size === 0 ? clean : mapStrings(redactAcross(value, withKeys), scrubField);
}
