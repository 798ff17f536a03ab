import { LRUCache } from 'lru-cache';
import { redact } from './secrets.js';

/** Every secret has a long unbroken run, a password in a URL, or a key's header. Most texts have none, and skip the rules. */
const SUSPECT = /(?<![\w+/=-])[\w+/=-]{20}|:\/\/\S{0,512}@|PRIVATE KEY|_authToken|xox[a-z]-/;

/** Names that a caller must be able to send back, and texts that are redacted where they are made. */
const UNTOUCHED = new Set(
  'uri uris omitted id identity path directory via kept dropped current against named_by next fingerprint blob head content text snippet'.split(
    ' ',
  ),
);
/** Below these keys the repository chooses the names, so none is exempt. */
const FREE_FORM = new Set(['metadata', 'events', 'facts']);

const seen = new LRUCache<string, string>({
  max: 20_000,
  maxSize: 4 << 20,
  sizeCalculation: (text, key) => 1 + text.length + key.length,
  memoMethod: (text) => redact(text).text,
});

export const scrubText = (text: string): string => (text.length >= 8 && SUSPECT.test(text) ? seen.memo(text) : text);

/** A copy of an answer with the secrets in its texts replaced. What holds none is shared, not copied. */
export function scrub(value: unknown, isFreeForm = false): unknown {
  if (typeof value === 'string') return scrubText(value);
  if (typeof value !== 'object' || value === null) return value;
  const original = value as Record<string, unknown>;
  let copy = original;
  for (const key of Object.keys(original)) {
    const item = original[key];
    const clean = !isFreeForm && UNTOUCHED.has(key) ? item : scrub(item, isFreeForm || FREE_FORM.has(key));
    if (clean === item) continue;
    if (copy === original) copy = (Array.isArray(value) ? [...value] : { ...original }) as Record<string, unknown>;
    copy[key] = clean;
  }
  return copy;
}
