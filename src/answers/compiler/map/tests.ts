import { caseUsing, chooseTests, type TestChoice } from '../../../analysis/links/choose-tests.js';
import { holdsTests, isTestCase, nearestTests } from '../../../analysis/links/nearest-tests.js';
import { visibleFiles } from '../../../analysis/links/project.js';
import { findTestCommands, type TestCommand } from '../../../analysis/links/test-commands/find-test-commands.js';
import { findLines } from '../../../analysis/links/uses.js';
import { type Defined, defined } from '../../../analysis/links/value.js';
import { remember } from '../../../common/base/collections.js';
import type { MapRow } from '../../../common/schema/map.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { mayUse } from '../../../snapshot/catalog/symbol-lookup.js';
import { type Definition, definitionAt } from '../../../snapshot/facts/definitions.js';
import type { Derivation, FileFacts } from '../../../snapshot/facts/file-facts.js';
import { isWrittenAsCode } from '../../../snapshot/index/words.js';
import { chooseTestsOfChange, MAX_TESTS } from '../../review/review.js';
import type { Prepared } from '../plan.js';
import type { Task } from '../task.js';
import { definitionMatcher, placeOf } from './map.js';
import { linkerFor } from './uses.js';

/** What does not depend on the plan, since a render asks once for each plan that it tries. */
interface Choices {
  byDefinitions: TestChoice[];
  others: TestChoice[];
  rows: Map<string, MapRow>;
}

/** Of the definitions that a task names, the first say what it is about. */
const MAX_NAMED = 2;

const known = new WeakMap<Task, Choices>();

function choose(prepared: Prepared): Choices {
  const { task, ranking, paths, pins } = prepared;
  const { snapshot, evidence } = task;
  const named = [...pins]
    .filter(([{ role }]) => role === 'code')
    .flatMap(([object, own]) =>
      own.flatMap(({ named: definition }): Defined | [] =>
        definition ? defined(snapshot.facts(object), definition) : [],
      ),
    )
    .slice(0, MAX_NAMED);
  // In a report, a name is one clue among many, and the ranking weighs the others.
  const isReport = ranking?.isReport === true;
  const byDefinitions = [
    ...(evidence ? chooseTestsOfChange(evidence) : []),
    ...(isReport ? [] : chooseTests(task, linkerFor(task), named, 3)),
  ];
  const byName = paths
    .filter(({ path, isGuess, isChanged }) => !isGuess && !isChanged && snapshot.objectAt(path)?.role === 'code')
    .slice(0, 20)
    .flatMap(({ path }) =>
      nearestTests(snapshot, path).map((test) => ({ path: test.path, reason: `It is named after ${path}.` })),
    );
  const reason = 'Its name, its words or its history tie it to the best matches.';
  const byWords = paths.some(({ isGuess }) => isGuess) ? (ranking?.tests(2 * MAX_TESTS) ?? []) : [];
  return {
    byDefinitions,
    others: [...byName, ...byWords.map(({ document: { path } }) => ({ path, reason }))],
    rows: new Map(),
  };
}

export const commandsFor = (task: Task, tests: readonly Pick<MapRow, 'path'>[]): TestCommand[] =>
  findTestCommands(visibleFiles(linkerFor(task).project, task.whyDenied), tests);

/** `@Test`, `#[test]` or `[Fact]`, with only other attributes and the head's first words after it. */
const MARKED_AS_TEST = /(?:@(?:\w+\.)*\w*Test|#\[(?:\w+::)*\w*test|\[(?:Fact|Theory|Test(?:Case|Method)?))\b[^{};]*$/;
const MAX_MARK_DISTANCE = 300;
const HAS_MARKS = /\.(?:java|kt|scala|groovy|cs|rs|swift|php)$/;

function isMarkedAsTest({ masked: { code, ends } }: FileFacts, { kind, head, lines }: Definition): boolean {
  const lead = code.slice(Math.max(0, head[0] - MAX_MARK_DISTANCE), Math.min(head[1], ends[lines[0] - 1] ?? 0));
  return (kind === 'function' || kind === 'method') && MARKED_AS_TEST.test(lead);
}

/** The cases and titled suites of a test file, without its helpers and fixtures. */
const CASES: Derivation<Set<Definition>> = {
  compute(file) {
    const hasMarks = HAS_MARKS.test(file.path);
    return new Set(
      file.definitions.filter(
        (one) => isTestCase(one) || one.kind === 'suite' || (hasMarks && isMarkedAsTest(file, one)),
      ),
    );
  },
  bytes: ({ size }) => 200 + 30 * size,
};

/** For a helper, the case around it or the first that calls it. */
function caseFor(file: FileFacts, cases: ReadonlySet<Definition>, definition: Definition): Definition | undefined {
  if (cases.has(definition)) return definition;
  const lines = [definition.lines[0], ...findLines(file, definition.name)];
  const all = [...cases];
  return lines.map((line) => definitionAt(all, line)).find(Boolean);
}

function rowOf({ task, ranking }: Prepared, test: CatalogObject, { path, reason, definition }: TestChoice): MapRow {
  const identifiers = (ranking?.terms ?? []).filter(
    ({ inTitle, isJoined, word }) => inTitle && !isJoined && isWrittenAsCode(word),
  );
  const file = task.snapshot.facts(test);
  const user = identifiers
    .slice(0, 3)
    .reduce(
      (found, { word }) => found ?? (mayUse(task.snapshot, test, word) ? caseUsing(file, word) : undefined),
      definition,
    );
  const cases = file.derive(CASES);
  const found = user && caseFor(file, cases, user);
  const { run, from } = commandsFor(task, [{ path }])[0] ?? {};
  return {
    path,
    role: 'test',
    ...(found ? placeOf(found) : definitionMatcher(task, ranking)(test, cases)),
    command: run,
    command_from: from,
    reason,
  };
}

/** The tests most likely to need a change or to catch a mistake. */
export function testRows(prepared: Prepared, given: readonly CatalogObject[]): MapRow[] {
  const { task } = prepared;
  const choices = remember(known, task, () => choose(prepared));
  const inContext = given
    .filter(({ kind }) => kind === 'test')
    .map(({ path }) => ({ path, reason: 'It is in the context.' }));
  const rows = new Map<string, MapRow>();
  for (const choice of [...choices.byDefinitions, ...inContext, ...choices.others]) {
    const { path, reason } = choice;
    const test =
      rows.size < MAX_TESTS && !rows.has(path) && !task.whyDenied(path) ? task.snapshot.objectAt(path) : undefined;
    // Of a file that the request names, the caller knows best.
    if (!test || !(task.paths.includes(path) || holdsTests(task.snapshot.facts(test)))) continue;
    const row = remember(choices.rows, path, () => rowOf(prepared, test, choice));
    rows.set(path, { ...row, reason });
  }
  return [...rows.values()];
}
