import { remember } from '../../common/base/collections.js';
import { containsPath, nameOf } from '../../common/base/paths.js';
import type { WrittenPath } from '../../common/formats/written-paths.js';
import type { Corpus } from '../../snapshot/catalog/corpus.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { modulePathOf } from '../../snapshot/index/file-names.js';
import { exactTerm, splitTerms } from '../../snapshot/index/words.js';

const MAX_LOOKED_AT = 2000;
/** The manifests at the root, and how each gives the name under which the repository is installed. */
const OWN_NAME: Record<string, RegExp> = {
  'package.json': /"name"\s*:\s*"([^"]+)"/,
  'composer.json': /"name"\s*:\s*"[^"/]+\/([^"]+)"/,
  'Cargo.toml': /^name\s*=\s*"([^"]+)"/m,
  'go.mod': /^module \S*?([^/\s]+)(?:\/v\d+)?\s*$/m,
};

const SLASH = 47;

/** How many whole segments two paths end with alike. It splits neither, since a name may have hundreds of namesakes. */
function sharedEnding(a: string, b: string): number {
  let shared = 0;
  for (let back = 1; ; back++) {
    const inA = back > a.length ? SLASH : a.charCodeAt(a.length - back);
    if (inA !== (back > b.length ? SLASH : b.charCodeAt(b.length - back))) return shared;
    if (inA === SLASH) shared++;
    if (back > a.length || back > b.length) return shared;
  }
}

/** The files whose path, as `pathOf` gives it, ends with most of `written`, and with at least `least` segments of it. */
export function filesEndingWith<Document extends Searchable>(
  { index }: Corpus<Document>,
  written: string,
  name: string,
  pathOf: (path: string) => string,
  least: number,
): Document[] {
  const term = exactTerm('file', name);
  // Accents count the same however they are composed.
  const wanted = written.normalize();
  // Most namesakes lack even the segment before the name.
  const parent = least > 1 ? `${wanted.split('/').at(-2)}/` : '';
  const isPlain = !/\P{ASCII}/u.test(parent);
  const frequency = index.frequency(term);
  if (frequency === 0 || frequency > MAX_LOOKED_AT) return [];
  const scored = index
    .holders(term)
    .filter(({ path }) => (isPlain ? path : path.normalize()).includes(parent))
    .map((document) => ({ document, shared: sharedEnding(wanted, pathOf(document.path).normalize()) }));
  if (scored.length === 0) return [];
  const most = Math.max(least, ...scored.map(({ shared }) => shared));
  const best = scored.filter(({ shared }) => shared === most).map(({ document }) => document);
  const exact = best.filter((document) => containsPath(pathOf(document.path).normalize(), wanted));
  return exact.length > 0 ? exact : best;
}

const ownNames = new WeakMap<Searchable, string | undefined>();

function isOwnName<Document extends Searchable>(corpus: Corpus<Document>, name: string): boolean {
  return Object.entries(OWN_NAME).some(([path, pattern]) => {
    const manifest = corpus.documentAt(path);
    return manifest && remember(ownNames, manifest, () => pattern.exec(corpus.factsOf(manifest).text)?.[1]) === name;
  });
}

/** The files that a written path means. One in another package means none, whatever its name. */
export function filesMeant<Document extends Searchable>(corpus: Corpus<Document>, written: WrittenPath): Document[] {
  const { installed, inPackage } = written;
  const path = inPackage ? `${inPackage.replaceAll('.', '/')}/${written.path}` : written.path;
  const name = nameOf(modulePathOf(path));
  // A whole path is found however many namesakes it has.
  const whole = corpus.documentAt(path.replace(/^\.\/|^.*?\/blob\/[^/]+\//, ''));
  if (whole && path.includes('/')) return [whole];
  const endingWith = (least: number): Document[] => filesEndingWith(corpus, path, name, (own) => own, least);
  const inDirectory = path.includes('/') ? endingWith(2) : [];
  // Another package's file can only be ours if its directory is too.
  if (inDirectory.length === 0 && installed?.path.includes('/')) return [];
  const files = inDirectory.length > 0 ? inDirectory : endingWith(1);
  if (inPackage) {
    const { index } = corpus;
    const words = splitTerms(inPackage);
    return files.filter((file) => words.every((term) => index.countsOf(index.idOf(file) as number, term) > 0));
  }
  if (!installed) return files;
  return files.filter(
    (file) =>
      `/${file.path}`.endsWith(`/${installed.path}`) &&
      (`/${file.path.replace(/\.py$/, '')}/`.includes(`/${nameOf(installed.name)}/`) ||
        isOwnName(corpus, installed.name)),
  );
}

/** Of the readings of a path with spaces, the one that shares most with a file's. Nothing unless they share a space. */
export function readWithSpaces<Document extends Searchable>(
  corpus: Corpus<Document>,
  readings: readonly WrittenPath[],
): WrittenPath | undefined {
  let [best, most]: [WrittenPath | undefined, number] = [undefined, 0];
  for (const reading of readings) {
    const wanted = reading.path.normalize();
    const [file] = filesMeant(corpus, reading);
    const shared = file ? sharedEnding(wanted, file.path.normalize()) : 0;
    if (shared > most && wanted.split('/').slice(-shared).join().includes(' ')) [best, most] = [reading, shared];
  }
  return best;
}
