import { firstLine } from '../../../analysis/rank/terms.js';
import { sumOf } from '../../../common/base/collections.js';
import { extensionOf, nameOf } from '../../../common/base/paths.js';
import { fenced, literal } from '../../../common/formats/markdown-text.js';
import { ServedText } from '../../../common/redaction/served-text.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { type Span, spanOf } from '../../../snapshot/facts/chunks.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import type { LineRange } from '../../../work/changes/model.js';
import { uncovered } from '../budget/account.js';
import type { Prepared } from '../plan.js';
import type { Fragment } from '../render/section.js';
import type { Task } from '../task.js';
import { tokensFor } from '../tiers.js';
import { type Place, trimmed } from './places.js';

/** A place whose text is given, but for its long comments and its imports. */
export interface Quote extends Place {
  /** What is given of it. */
  spans: Span[];
  /** By its first line: what the lines that are left out hold. */
  gaps: Map<number, string>;
}

const MAX_QUOTES = 3;
/** A quote saves the reader a step if it is the place, and costs its tokens either way. */
const [LEAST_CHANCE, LEAST_CHANCE_PER_TOKEN] = [0.1, 0.2 / 1000];
/** With a part of a long function, the reader mostly fetches the rest as well. */
const LEAST_CHANCE_OF_A_PART = 0.2;
/** Beside a far likelier place, another is only pointed at. */
const SHARE_OF_BEST = 0.25;
const SMALL_FILE_BYTES = 4000;
const MAX_SMALL_FILES = 5;
/** A comment or a list of imports of more lines is left out, but for the first lines of a comment. */
const [LONG, KEPT_OF_A_COMMENT] = [7, 2];

/** The runs of lines that hold nothing but a comment, a docstring or imports, and are long. */
function findSkipped(file: FileFacts, [first, last]: LineRange): { lines: LineRange; what: string }[] {
  if (!file.language) return [];
  const { masked, imports, text, notice } = file;
  const whatIs = (line: number): string | undefined => {
    const start = (masked.ends[line - 2] ?? -1) + 1;
    const written = text.slice(start, masked.ends[line - 1]);
    const at = start + written.search(/\S|$/);
    if (line <= notice.last) return 'the licence';
    if (written.trim() === '') return '';
    if (imports.bindings.some((one) => one.kind === 'import' && one.start <= at && at < one.end)) return 'imports';
    const inert = file.inertAt(at + 1);
    const isAllInert = inert && inert.end >= start + written.trimEnd().length - 1;
    // A docstring is a string that stands by itself.
    const standsAlone =
      inert &&
      /(?:^|[:\n])\s*\n\s*[rRuU]?["']*$/.test(`\n${masked.code.slice(Math.max(0, inert.start - 200), inert.start)}`);
    return isAllInert && (inert.isComment || standsAlone) ? 'a comment' : undefined;
  };
  const runs: { lines: LineRange; what: string }[] = [];
  let open: (typeof runs)[number] | undefined;
  for (let line = first; line <= last; line++) {
    const what = whatIs(line);
    if (what === '') continue;
    if (open && what === open.what) open.lines[1] = line;
    else {
      open = what === undefined ? undefined : { lines: [line, line], what };
      if (open) runs.push(open);
    }
  }
  return runs
    .filter(({ lines, what }) => lines[1] - lines[0] >= LONG || what === 'the licence')
    .map(({ lines, what }) => ({
      what,
      lines: what === 'a comment' ? [lines[0] + KEPT_OF_A_COMMENT, lines[1] - 1] : lines,
    }));
}

function quote(task: Task, place: Place): Quote {
  const file = task.snapshot.facts(place.object);
  const lines = trimmed(task, place);
  const spanAt = ([first, last]: LineRange): Span => spanOf(file.lineStarts, first - 1, last);
  const skipped = findSkipped(file, lines);
  return {
    ...place,
    lines,
    spans: uncovered(
      spanAt(lines),
      skipped.map((run) => spanAt(run.lines)),
    ),
    gaps: new Map(
      skipped.map(({ lines: [first, last], what }) => [first, `[lines ${first}-${last} are left out: ${what}]\n`]),
    ),
  };
}

function smallNamedFiles({ task, offered, ranking }: Prepared): Place[] {
  // A report may name a file in passing.
  const isMeant = (object: CatalogObject): boolean =>
    ranking?.isSpeltOut(object) === true &&
    (firstLine(task.intent ?? '').includes(nameOf(object.path)) || (ranking.chances.get(object) ?? 0) >= LEAST_CHANCE);
  return offered
    .filter(
      ({ object, isNamed, isSeed }) =>
        !isSeed && (isNamed || isMeant(object)) && object.role !== 'record' && !object.ticket,
    )
    .filter(({ object }) => object.size > 0 && object.size <= SMALL_FILE_BYTES)
    .slice(0, MAX_SMALL_FILES)
    .map(({ object }) => ({
      object,
      lines: [1, task.snapshot.facts(object).lineStarts.length - 1],
      chance: 1,
    }));
}

/** The likeliest first. When no place is likely, there are none. */
export function chooseQuotes(prepared: Prepared, places: readonly Place[]): Quote[] {
  const { task } = prepared;
  const files = smallNamedFiles(prepared);
  const least = Math.max(LEAST_CHANCE, SHARE_OF_BEST * Math.max(...places.map(({ chance }) => chance)));
  const likely = places
    .filter(({ chance, object }) => chance >= least && !files.some((file) => file.object === object))
    .filter(({ chance, partOf }) => !partOf || chance >= LEAST_CHANCE_OF_A_PART)
    // Above the first definition there are mostly imports.
    .filter(
      ({ definition, object }) => definition !== undefined || task.snapshot.facts(object).definitions.length === 0,
    )
    .sort((a, b) => b.chance - a.chance)
    .map((place) => quote(task, place))
    .filter(
      ({ chance, spans }) =>
        chance >= LEAST_CHANCE_PER_TOKEN * tokensFor(sumOf(spans, ({ start, end }) => end - start)),
    );
  return [...files.map((file) => quote(task, file)), ...likely.slice(0, MAX_QUOTES)];
}

/** `given` are those of its lines that the reader lacks. */
export function quoteText(
  task: Task,
  { object, lines, definition, partOf, gaps, spans }: Quote,
  given = spans,
): Fragment[] {
  const [first, last] = lines;
  const file = task.snapshot.facts(object);
  const body: Fragment[] = [];
  let next = first;
  for (const span of [...given, { first: last + 1, last }]) {
    if (span.first > next) body.push(gaps.get(next) ?? `[lines ${next}-${span.first - 1} were given before]\n`);
    if (span.first <= last) body.push(file.body(span));
    next = span.last + 1;
  }
  const isWholeFile = !definition && first === 1 && spans.at(-1)?.end === object.size;
  return [
    `### ${literal(isWholeFile ? object.path : `${object.path}:${first}-${last}`)}${definition ? ` ${literal(definition)}` : ''}${partOf ? `, a part of lines ${partOf.join('-')}` : ''}\n\n`,
    ServedText.join(body).reshaped((text) => fenced(text, extensionOf(object.path).replace(/\W/g, ''))),
  ];
}
