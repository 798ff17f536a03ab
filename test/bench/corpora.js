// What the ranking sees at each task's base, built from git's objects with no checkout: every version of every file
// goes into one segment, and a base removes those that it lacks. That is many times quicker than indexing each base.
import { execFileSync } from 'node:child_process';
import { remember } from '../../dist/common/base/collections.js';
import { ordinaryKindOf, whyLeftOut } from '../../dist/snapshot/catalog/conventions/defaults.js';
import { documentVector } from '../../dist/snapshot/catalog/document-vector.js';
import { FileFacts } from '../../dist/snapshot/facts/file-facts.js';
import { buildHistory, messageVector, NO_HISTORY, toldBy } from '../../dist/snapshot/index/history.js';
import { classifyRole } from '../../dist/snapshot/index/roles.js';
import { SearchIndex } from '../../dist/snapshot/index/search-index.js';
import { concatenate, invert } from '../../dist/snapshot/index/segment.js';
import { parseLog } from '../../dist/source/commits.js';

const HISTORY_DEPTH = 5000;
const MAX_FILE_BYTES = 1 << 20;
const ROLE_OF_KIND = { implementation: 'code', test: 'test', document: 'prose' };

const git = (cwd, args, input) => execFileSync('git', args, { cwd, input, maxBuffer: 2 ** 31 });
const linesOf = (output) =>
  String(output)
    .split(/[\0\n]/)
    .filter(Boolean);

function partOf(indexed) {
  const vectors = indexed.map(({ vector }) => ({ ...vector, ends: [vector.terms.length] }));
  const lengths = Uint32Array.from(vectors, ({ length }) => length);
  return { segment: invert(concatenate(vectors)), documents: indexed.map(({ document }) => document), lengths };
}

function indexOf(part, places) {
  const removed = new Uint8Array(part.documents.length).fill(1);
  for (const place of places) removed[place] = 0;
  const removedPlaces = [...removed.keys()].filter((place) => removed[place]);
  const totalLength = places.reduce((sum, place) => sum + part.lengths[place], 0);
  return new SearchIndex([{ ...part, removed, removedPlaces, totalLength }]);
}

/** Gives each distinct key a place, and the keys of each base as places. */
function numbered(bases, keysAt) {
  const places = new Map();
  const placeOf = (key) => places.get(key) ?? places.set(key, places.size).size - 1;
  const byBase = new Map(bases.map((base) => [base, Uint32Array.from(keysAt(base), placeOf)]));
  return { keys: [...places.keys()], byBase };
}

function readFiles(clone, bases) {
  const { keys, byBase } = numbered(bases, (base) =>
    linesOf(git(clone, ['ls-tree', '-rlz', base])).flatMap((row) => {
      const [, blob, size, path] = /^100\d+ blob (\w+) +(\d+)\t(.*)/.exec(row) ?? [];
      return blob && size <= MAX_FILE_BYTES && !whyLeftOut(path) ? `${blob} ${path}` : [];
    }),
  );
  const output = git(clone, ['cat-file', '--batch=%(objectsize) %(rest)'], keys.join('\n'));
  let at = 0;
  const contents = new Map();
  const indexed = keys.map((key) => {
    const start = output.indexOf(10, at) + 1;
    const size = Number.parseInt(output.toString('utf8', at, start), 10);
    const content = output.subarray(start, output.subarray(start, start + size).includes(0) ? start : start + size);
    at = start + size + 1;
    const [blob, path, text] = [key.slice(0, key.indexOf(' ')), key.slice(key.indexOf(' ') + 1), String(content)];
    const kind = ordinaryKindOf(path);
    const document = {
      uri: `${kind}/${path}`,
      path,
      kind,
      role: classifyRole(ROLE_OF_KIND[kind], path, text),
      size,
      blob,
    };
    contents.set(document, content);
    return { document, vector: documentVector(document, { content, text, labels: [], isLabelled: false }) };
  });
  return { part: partOf(indexed), byBase, contents };
}

function readCommits(clone, bases) {
  const { keys, byBase } = numbered(bases, (base) =>
    linesOf(git(clone, ['rev-list', '--no-merges', `-${HISTORY_DEPTH}`, base])),
  );
  const options = ['--stdin', '-r', '-z', '--always', '--name-only', '--no-renames', '--format=/%H%x00%B'];
  const logged = parseLog(String(git(clone, ['diff-tree', ...options], `${keys.join('\n')}\n`))).map(toldBy);
  return {
    part: partOf(logged.map(({ id, paths, message }) => ({ document: { id, paths }, vector: messageVector(message) }))),
    byBase,
  };
}

/** Plain data, from which `corpusAt` gives any of `bases`. */
export const readVersions = (clone, bases) => ({
  files: readFiles(clone, bases),
  commits: readCommits(clone, bases),
});

const facts = new WeakMap();

export function corpusAt({ files, commits }, base, { shallow = false } = {}) {
  const documentsOf = ({ part, byBase }) => Array.from(byBase.get(base), (place) => part.documents[place]);
  const indexAt = ({ part, byBase }) => indexOf(part, byBase.get(base));
  const byPath = new Map(documentsOf(files).map((document) => [document.path, document]));
  const history = shallow ? NO_HISTORY : buildHistory(documentsOf(commits), indexAt(commits));
  return {
    index: indexAt(files),
    history,
    documentAt: (path) => byPath.get(path),
    isListed: () => true,
    factsOf: (document) => remember(facts, document, () => new FileFacts(document, () => files.contents.get(document))),
  };
}
