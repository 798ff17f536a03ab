import { Cache } from '../base/cache.js';
import { speaksOfSecret } from './literals.js';
import { redact } from './secrets.js';

/** A long unbroken run that is more than lower-case words, as a path is, and is no object id of git. */
const RANDOM_RUN = /(?<![\w+/=-])(?=[\w+/=-]{20})(?![\da-f]{40}$)[a-z_+/=-]*?(?:[A-Z\d]|[a-z]{16})/;
const TELLING = /:\/\/\S{0,512}@|@(?:tcp|unix)\(|jdbc:|xox[a-z]-|private key/i;

const SHORTEST = 8;

/** Every secret has such a run, a password in a URL, a key's header or a telling name. Most texts have none, and skip the rules. */
const isSuspect = (text: string): boolean =>
  text.length >= SHORTEST && (RANDOM_RUN.test(text) || TELLING.test(text) || speaksOfSecret(text));

const seen = new Cache<string, string>((text, key) => text.length + key.length);

/** A short text of unknown origin, with its secrets replaced. */
export const scrubText = (text: string): string => (isSuspect(text) ? seen.memo(text, () => redact(text).text) : text);

/** No rule reads across this. */
const SEPARATOR = '\n\0\n';

/** Whether `scrubText` would change none of them. One scan of them all costs a fraction of a scan of each. */
export const areClean = (texts: Iterable<string>): boolean =>
  redact([...texts].filter(({ length }) => length >= SHORTEST).join(SEPARATOR)).places.length === 0;
