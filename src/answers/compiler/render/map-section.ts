import type { TestCommand } from '../../../analysis/links/test-commands/find-test-commands.js';
import { groupBy } from '../../../common/base/collections.js';
import { takeFirst } from '../../../common/base/order.js';
import { counted, listAndCount } from '../../../common/base/text.js';
import { codeSpan, inline, literal } from '../../../common/formats/markdown-text.js';
import type { ExclusionReason } from '../../../common/schema/entry.js';
import type { MapRow } from '../../../common/schema/map.js';
import type { Certainty } from '../../../common/schema/symbols.js';
import { MAX_TESTS } from '../../review/review.js';
import { matchRows } from '../map/map.js';
import { commandsFor, testRows } from '../map/tests.js';
import { byDirectory, isSweep, MAX_USE_LINES } from '../map/uses.js';
import type { Plan } from '../plan.js';
import { byRelevance } from '../report/exclusions.js';
import type { Task } from '../task.js';
import type { Measure } from './entries.js';
import { Section } from './section.js';

const MAX_MATCHES = 24;
const MAX_LEFT_OUT = 8;
const MAX_LINES = 8;
const MAX_MEMBERS = 40;
const MAX_UNKNOWN_WORDS = 5;
/** Unless the task is to touch many places, the most of the map's room that the users of one name take. */
const USES_SHARE = 0.3;

const LEFT_OUT: Partial<Record<ExclusionReason, string>> = {
  budget: 'No room',
  depth: 'Too far',
  stale: 'Not in force',
  superseded: 'Superseded',
};

const placeLine = ({ path, line, definition }: MapRow): string =>
  `- ${literal(line ? `${path}:${line}` : path)}${definition ? ` ${literal(definition)}` : ''}\n`;

const DOUBTS: Partial<Record<Certainty, string>> = { possible: ' (possibly)', text: ' (as text)' };

function useLines(rows: readonly MapRow[], maxLines: number): string[] {
  const counts = rows
    .filter(({ files, certainty }) => files && !certainty)
    .map(({ path, files }) => `${files} ${path === '.' ? 'elsewhere' : `in ${literal(`${path}/`)}`}`);
  if (counts.length > 0) return [`- Too many files to list: about ${counts.join(', ')}\n`];
  return rows.map(({ path, lines = [], files, certainty = 'sure' }) =>
    files
      ? `- Possibly in ${counted(files, 'other file')}\n`
      : `- ${literal(`${path}:${lines.slice(0, maxLines).join(',')}`)}${lines.length > maxLines ? ' and more' : ''}${DOUBTS[certainty] ?? ''}\n`,
  );
}

export function takeUses(
  section: Section,
  task: Task,
  uses: readonly MapRow[],
  toRun: readonly MapRow[],
  most = section.room,
): void {
  const tests = new Set(toRun.map(({ path }) => path));
  const isForSweep = isSweep(task);
  for (const [name = '', all] of groupBy(uses, ({ definition }) => definition)) {
    // Beyond a few, tests that merely use the name would bury those to run.
    const isNamed = ({ path }: MapRow): boolean =>
      isForSweep ||
      task.snapshot.objectAt(path)?.kind !== 'test' ||
      tests.has(path) ||
      (tests.size < MAX_TESTS && Boolean(tests.add(path)));
    const rows = all.filter(isNamed);
    const rest = rows.length < all.length ? [`- ${counted(all.length - rows.length, 'more test file')}\n`] : [];
    const heading = `Uses of ${literal(name)}:\n\n`;
    const allowance = isForSweep ? Math.min(most, section.left) : section.room * USES_SHARE;
    [...(isForSweep && !task.change ? [MAX_USE_LINES - 1] : []), MAX_LINES, 1].some((maxLines) =>
      section.take([...useLines(rows, maxLines), ...rest], heading, allowance),
    ) ||
      section.take(
        useLines(
          all[0]?.files && !all[0].certainty
            ? all
            : byDirectory(
                name,
                all.filter(({ files }) => !files).map(({ path }) => path),
              ),
          1,
        ),
        heading,
        allowance,
      );
  }
}

export function takeTests(section: Section, task: Task, rows: readonly MapRow[], isBrief = false): void {
  const headingFor = (command: TestCommand | undefined): string => {
    if (!command) return 'Tests:\n\n';
    const { run, cwd, from, tests } = command;
    const how = rows.every((row) => tests.includes(row.path) || (row.command ?? run) === run)
      ? 'run with'
      : 'the first of them run with';
    return `Tests, ${how} ${codeSpan(run)}${cwd === '.' ? '' : ` in ${literal(`${cwd}/`)}`} (from ${literal(from)}):\n\n`;
  };
  // One command for all says each path twice, which only a change, or a list of three, is worth.
  const alone = headingFor(commandsFor(task, rows.filter(({ command }) => command).slice(0, 1))[0]);
  if (
    (task.change || isBrief) &&
    section.take(rows.map(placeLine), headingFor(commandsFor(task, rows)[0]), section.left / 2)
  )
    return;
  if (section.take(rows.map(placeLine), alone, section.left / (isBrief ? 1 : 3))) return;
  for (const heading of [alone, headingFor(undefined)])
    if (rows.filter(({ path }) => section.take([`- ${literal(path)}\n`], heading)).length > 0) return;
}

/** The members of each named definition that was too large to be given whole. */
function takeOutlines(section: Section, { task, pins, purchases }: Plan): void {
  for (const [object, own] of pins) {
    const spans = purchases.filter(({ candidate }) => candidate.object === object).map(({ span }) => span);
    const isGiven = (line: number): boolean => spans.some((span) => !span || (span.first <= line && line <= span.last));
    for (const { name, lines } of own.flatMap(({ named }) => named ?? [])) {
      const members = task.snapshot
        .facts(object)
        .definitions.filter(
          ({ container, lines: [first] }) =>
            container === name && first > lines[0] && first <= lines[1] && !isGiven(first),
        )
        .map((member) => `${literal(member.name)} ${member.lines[0]}`);
      const line = (count: number): string[] => [`- ${listAndCount(members, count)}\n`];
      const heading = `The rest of ${literal(name)} in ${literal(object.path)}, by line:\n\n`;
      if (members.length > 0) [MAX_MEMBERS, 10].some((count) => section.take(line(count), heading, section.left / 2));
    }
  }
}

export function takeLeftOut(section: Section, { exclusions }: Plan, reasons = Object.keys(LEFT_OUT)): void {
  const records = exclusions.filter(
    ({ object, reason, tier }) => reasons.includes(reason) && (object.role === 'record' || tier === 'governance'),
  );
  for (const { object, reason } of takeFirst(records, MAX_LEFT_OUT, byRelevance)) {
    const name = object.member === undefined ? literal(object.path) : inline(`${object.kind} ${object.identity}`);
    section.take([`- ${LEFT_OUT[reason]}: ${name}\n`], 'Left out:\n\n', section.left / 2);
  }
}

/** That a word is nowhere saves a search for it, and shows how much of the task the guesses leave unexplained. */
export function takeUnknownWords(section: Section, { ranking, paths }: Plan): void {
  const terms = paths.some(({ isGuess }) => isGuess)
    ? (ranking?.terms ?? []).filter(({ inTitle, isJoined, isTelling }) => inTitle && isTelling && !isJoined)
    : [];
  const unknown = terms.filter(({ frequency, forms }) => frequency === 0 && forms.length === 0).map(({ word }) => word);
  const isMostOfTask = unknown.length > terms.length / 2;
  // A plain word that is missing is only the writer's choice of words.
  const said = unknown.filter(
    (word) =>
      (isMostOfTask || (word !== terms[0]?.word && /[A-Z_\d]/.test(word))) &&
      word.length > 3 &&
      /\D/.test(word) &&
      !unknown.some((whole) => whole !== word && whole.includes(word)),
  );
  const words = said.slice(0, MAX_UNKNOWN_WORDS).map(literal).join(', ');
  if (words)
    section.take([`No indexed file holds ${words}${isMostOfTask ? ', so this may be the wrong place' : ''}.\n\n`]);
}

/** Points at what the text does not give. A line here costs a hundredth of the code that it points at. */
export function mapSection(plan: Plan, uses: readonly MapRow[], measure: Measure, room: number): Section {
  const section = new Section(measure, '## Map\n\n', room);
  const tests = testRows(
    plan,
    plan.purchases.map(({ candidate }) => candidate.object),
  );

  takeUnknownWords(section, plan);
  const areUsesFirst = isSweep(plan.task) && !plan.task.change;
  if (areUsesFirst) takeUses(section, plan.task, uses, tests);
  takeTests(section, plan.task, tests);
  if (!areUsesFirst) takeUses(section, plan.task, uses, tests);
  takeLeftOut(section, plan);
  takeOutlines(section, plan);
  for (const row of matchRows(plan, Math.min(MAX_MATCHES, Math.ceil(section.left / 10))))
    if (!section.take([placeLine(row)], 'Next best matches:\n\n')) break;
  return section;
}

/** The room to keep back for the map: about a tenth, and more when the task is to touch many places. */
export function roomForMap(
  { task }: Pick<Plan, 'task'>,
  uses: readonly MapRow[],
  measure: Measure,
  free: number,
): number {
  const forUses = isSweep(task)
    ? measure(
        useLines(
          uses.filter(({ files }) => !files),
          task.change ? MAX_LINES : MAX_USE_LINES,
        ).join(''),
      ) +
      12 * Math.min(uses.length, 8)
    : 0;
  return Math.min(0.1 * free, 900) + Math.min(forUses, (task.change ? 0.2 : 0.6) * free);
}
