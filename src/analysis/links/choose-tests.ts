// Which tests are likely to execute some definitions. Nothing is run: a test is judged by the words that it holds.

import { groupBy, remember } from '../../common/base/collections.js';
import { compareText, takeFirst } from '../../common/base/order.js';
import { directoryOf, nameOf } from '../../common/base/paths.js';
import { isProgramSource, isTestPath } from '../../common/formats/file-types.js';
import type { Snapshot, Viewer } from '../../snapshot/catalog/snapshot.js';
import { type Definition, definitionAt } from '../../snapshot/facts/definitions.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import { holdersInRole } from '../../snapshot/index/search-index.js';
import { splitTerms, termOfWord } from '../../snapshot/index/words.js';
import { asCalled, definedIn } from './breaks.js';
import { codeIn } from './code.js';
import type { Linker } from './linker.js';
import { holdsTests, nearestTests } from './nearest-tests.js';
import { findLines, UseFinder } from './uses.js';
import type { Defined } from './value.js';

export interface TestChoice {
  path: string;
  reason: string;
  /** The case that says most about it. */
  definition?: Definition;
}

/** What a test gains by each clue. Those that are words count times their rarity among the tests. */
const CLUES = {
  name: 1.5,
  part: 2.5,
  container: 1,
  body: 1.5,
  caller: 0.5,
  callerPart: 2,
  farCaller: 1,
  sureUse: 6,
  imports: 2.5,
  beside: 2,
  namedAfter: 6,
  namedAfterCaller: 4,
  namedAfterDefinition: 4,
  changedWith: 4,
};
const LIMITS = { subjects: 12, bodyWords: 40, holders: 20, callers: 8, shortlist: 15 };
/** A test with less than this share of the best score is not worth running first. */
const LEAST_SHARE = 0.3;

interface Clue {
  gain: number;
  reason: string;
  /** The word by which to find the case. */
  word?: string;
}

interface Score {
  score: number;
  /** The clue that is told. */
  best: Clue;
}

const NO_CLUE: Clue = { gain: 0, reason: '' };

class Tally {
  readonly byPath = new Map<string, Score>();
  private readonly testCount: number;

  constructor(private readonly snapshot: Snapshot) {
    this.testCount = snapshot.kinds.get('test') ?? 0;
  }

  add(path: string, gain: number, reason?: string, word?: string): void {
    const known = remember(this.byPath, path, () => ({ score: 0, best: NO_CLUE }));
    known.score += gain;
    if (reason !== undefined && (gain > known.best.gain || known.best.reason === ''))
      known.best = { gain, reason, word };
  }

  /** A fact is told in place of any likeness. */
  addFact(path: string, gain: number, reason: string, word: string): void {
    this.byPath.set(path, {
      score: (this.byPath.get(path)?.score ?? 0) + gain,
      best: { gain: Number.POSITIVE_INFINITY, reason, word },
    });
  }

  addNamedAfter(path: string, gain: number, reason: string): void {
    for (const [at, test] of nearestTests(this.snapshot, path).entries()) this.add(test.path, gain / (1 + at), reason);
  }

  /** The words share the weight, so that a long body says no more than a short one. */
  addWords(terms: ReadonlyMap<number, string | undefined>, weight: number, reason: (word?: string) => string): void {
    for (const [term, word] of terms) {
      const tests = holdersInRole(this.snapshot.corpus.index, term, 'test');
      const gain = (weight * Math.log((1 + this.testCount) / (tests.length + 0.5))) / Math.sqrt(terms.size);
      const said = reason(word);
      for (const { path } of tests) this.add(path, gain, said, word);
    }
  }
}

const termsOf = (words: readonly string[]): Map<number, string> =>
  new Map(words.map((word) => [termOfWord(word), word]));

/** The definitions of the product in which one is surely used. */
function findCallers(linker: Linker, subject: Defined): Defined[] {
  const callers = new Map<Definition, Defined>();
  const called = asCalled(linker, subject);
  const holders = linker.project
    .holders(called.definition.name)
    .filter((path) => isProgramSource(path) && !isTestPath(path));
  // The callers of what is used everywhere tell nothing, and its own file still does.
  const searched = holders.length > LIMITS.holders ? [subject.file.path] : holders;
  const finder = new UseFinder(linker, called.definition.name, [called]);
  const files = searched.flatMap((path) => linker.project.file(path) ?? []);
  for (const file of files) {
    if (callers.size >= LIMITS.callers) break;
    for (const { start, certainty, isDefinition } of finder.usesIn(file)) {
      if (certainty !== 'sure' || isDefinition) continue;
      const definition = codeIn(file)
        .definitionsAround(start)
        .findLast(({ kind }) => kind === 'function' || kind === 'method');
      if (definition && definition !== subject.definition)
        callers.set(definition, asCalled(linker, { is: 'definition', file, definition }));
    }
  }
  return [...callers.values()].slice(0, LIMITS.callers);
}

function tallyFile(tally: Tally, snapshot: Snapshot, path: string): void {
  tally.addNamedAfter(path, CLUES.namedAfter, `It is named after ${path}.`);
  const commits = snapshot.corpus.history.activity.get(path)?.commits.slice(0, 30) ?? [];
  for (const [test, { length }] of groupBy(
    commits.flatMap(({ paths }) => paths.filter(isTestPath)),
    String,
  ))
    tally.add(test, (CLUES.changedWith * length) / (commits.length + 1), `It often changes with ${path}.`);
}

const partsOf = (names: readonly (string | undefined)[]): Map<number, undefined> =>
  new Map(splitTerms(names.join(' ')).map((term) => [term, undefined]));

function tallyWords(tally: Tally, { file, definition }: Defined, name: string): void {
  const code = codeIn(file);
  const body = [...new Set(code.text.slice(...code.offsetsOf(definition)).match(/[A-Za-z_]\w{3,}/g))];
  const container = termsOf(definition.container ? [definition.container] : []);
  const sharesWords = (): string => `It shares rare words with ${name}.`;
  tally.addWords(termsOf([name]), CLUES.name, () => `It names ${name}.`);
  tally.addWords(partsOf([name]), CLUES.part, sharesWords);
  tally.addWords(container, CLUES.container, (word) => `It names ${word}, which has ${definition.name}.`);
  tally.addWords(termsOf(body.slice(0, LIMITS.bodyWords)), CLUES.body, sharesWords);
}

function tallyCallers(tally: Tally, linker: Linker, subject: Defined, name: string): void {
  const callers = findCallers(linker, subject);
  const farCallers = callers.slice(0, 3).flatMap((caller) => findCallers(linker, caller));
  const names = (some: readonly Defined[]): Map<number, string> => termsOf(some.map((one) => one.definition.name));
  const parts = partsOf(callers.flatMap(({ definition }) => [definition.name, definition.container]));
  tally.addWords(names(callers), CLUES.caller, (word) => `It names ${word}, which uses ${name}.`);
  tally.addWords(names(farCallers), CLUES.farCaller, (word) => `It names ${word}, which leads to ${name}.`);
  tally.addWords(parts, CLUES.callerPart, () => `It shares rare words with what uses ${name}.`);
  const paths = new Set([...callers, ...farCallers].map(({ file }) => file.path));
  paths.delete(subject.file.path);
  for (const path of paths)
    tally.addNamedAfter(
      path,
      CLUES.namedAfterCaller / Math.sqrt(paths.size),
      `It is named after ${path}, which leads to ${name}.`,
    );
}

/** The clues that cost a look at each test, and so are sought only in the best so far. */
function tallyShortlist(tally: Tally, linker: Linker, { file, definition }: Defined, called: Defined): void {
  const { name } = called.definition;
  const finder = new UseFinder(linker, name, [called]);
  const parts = partsOf([name, definition.container]);
  for (const [path] of bestOf(tally.byPath, LIMITS.shortlist)) {
    const test = path === file.path ? undefined : linker.project.file(path);
    if (!test) continue;
    const shared = splitTerms(nameOf(path).replace(/\.\w+$/, '')).filter((term) => parts.has(term)).length;
    if (shared > 0) tally.add(path, (CLUES.namedAfterDefinition * shared) / Math.sqrt(parts.size));
    if (directoryOf(path) === directoryOf(file.path)) tally.add(path, CLUES.beside);
    if (linker.scopes.imports(test, file.path)) tally.add(path, CLUES.imports);
    if (finder.isSurelyUsedIn(test)) tally.addFact(path, CLUES.sureUse, `It uses ${name}.`, name);
  }
}

function tallyDefinition(tally: Tally, linker: Linker, subject: Defined): void {
  const called = asCalled(linker, subject);
  const { name } = called.definition;
  tallyWords(tally, subject, name);
  tallyCallers(tally, linker, subject, name);
  const own = CLUES.sureUse + CLUES.namedAfter + CLUES.imports;
  if (holdsTests(subject.file)) tally.addFact(subject.file.path, own, `It holds ${name} and its tests.`, name);
  tallyShortlist(tally, linker, subject, called);
}

const bestOf = (byPath: ReadonlyMap<string, Score>, limit: number): [string, Score][] =>
  takeFirst(byPath, limit, ([a, x], [b, y]) => y.score - x.score || compareText(a, b));

const CASE_KINDS = new Set(['function', 'method', 'test', 'suite']);

/** The case of a test that holds a word on most lines. */
export function caseUsing(test: FileFacts, word: string): Definition | undefined {
  const cases = test.definitions.filter(({ kind }) => CASE_KINDS.has(kind));
  const holders = findLines(test, word).flatMap((line) => definitionAt(cases, line) ?? []);
  return [...groupBy(holders, (holder) => holder)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

/** A subject is a definition, or the path of a file that changed outside any. The likeliest test comes first.
 * The uses of a definition that is gone are sought in `before`. */
export function chooseTests(
  { snapshot, whyDenied }: Viewer,
  linker: Linker,
  subjects: readonly (Defined | string)[],
  limit: number,
  before = linker,
): TestChoice[] {
  const total = new Tally(snapshot);
  const words = new Map<string, string | undefined>();
  const isTest = (path: string): boolean => {
    const file = whyDenied(path) ? undefined : linker.project.file(path);
    return file !== undefined && holdsTests(file);
  };
  for (const subject of subjects.slice(0, LIMITS.subjects)) {
    const tally = new Tally(snapshot);
    tallyFile(tally, snapshot, typeof subject === 'string' ? subject : subject.file.path);
    if (typeof subject !== 'string') {
      const isGone = definedIn(linker.project.file(subject.file.path), subject.definition).length === 0;
      tallyDefinition(tally, isGone ? before : linker, subject);
    }
    const tests = bestOf(tally.byPath, 2 * LIMITS.shortlist).filter(([path]) => isTest(path));
    const most = tests[0]?.[1].score ?? 0;
    // Squared, so that the best test of one subject comes before a test that is middling for all.
    for (const [path, { score, best }] of tests.filter(([, { score }]) => score > 0 && score >= LEAST_SHARE * most)) {
      total.add(path, (score / most) ** 2, best.reason, best.word);
      words.set(path, words.get(path) ?? best.word);
    }
  }
  return bestOf(total.byPath, limit).map(([path, { best }]) => {
    const word = best.word ?? words.get(path);
    const test = linker.project.file(path);
    return { path, reason: best.reason, definition: test && word !== undefined ? caseUsing(test, word) : undefined };
  });
}
