import { LRUCache } from 'lru-cache';
import { redact } from './secrets.js';

/** Every secret has a long unbroken run, a password in a URL, a key's header or a telling name. Most texts have none, and skip the rules. */
const SUSPECT = /(?<![\w+/=-])[\w+/=-]{20}|:\/\/\S{0,512}@|@(?:tcp|unix)\(|jdbc:|xox[a-z]-|pass|pwd|secret|token|key/i;

const seen = new LRUCache<string, string>({
  max: 20_000,
  maxSize: 4 << 20,
  sizeCalculation: (text, key) => 1 + text.length + key.length,
  memoMethod: (text) => redact(text).text,
});

/** A short text of unknown origin, with its secrets replaced. */
export const scrubText = (text: string): string => (text.length >= 8 && SUSPECT.test(text) ? seen.memo(text) : text);
