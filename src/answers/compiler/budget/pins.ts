import { findLines } from '../../../analysis/links/uses.js';
import type { Ranking } from '../../../analysis/rank/rank.js';
import { isPhrase } from '../../../analysis/rank/snippet.js';
import { append } from '../../../common/base/collections.js';
import { toText } from '../../../common/base/text.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { definitionsNamed, findDefiners, mayUse } from '../../../snapshot/catalog/symbol-lookup.js';
import { type Span, spanOf } from '../../../snapshot/facts/chunks.js';
import { type Definition, definitionAt } from '../../../snapshot/facts/definitions.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { isLeadIn } from '../../../snapshot/facts/parse.js';
import type { LineRange } from '../../../work/changes/model.js';
import { renamedBy } from '../select/intent.js';
import type { Task } from '../task.js';
import { findLiterals } from './literals.js';

/** Lines that the task points at, which are bought before any guess. */
export interface Pin {
  /** The definition that they are or lie in. */
  whole: Span;
  /** What is given when that does not fit. */
  least: Span;
  /** Set when the task names the definition itself. */
  named?: Definition;
  /** Set when it gives these lines, or spells out something in them. */
  lines?: LineRange;
}

/** A name that several files define means the best ranked of them, if that is among so many hits. */
const LIKELY_HITS = 5;
const MAX_NAMES = 4;
const MAX_OVERLOADS = 3;
const MAX_PINNED_FILES = 200;
const CONTEXT_LINES = 3;
/** A line in a longer definition is better seen by itself. */
const MAX_ENCLOSING_LINES = 120;
const LINES_OF_A_LONG_DEFINITION = 12;
const QUOTATION = /(?<!\w)(["'`])(?<words>\w[^\n"'`]{10,200})\1|[“‘](?<curly>\w[^\n”’]{10,200})[”’]/g;
const MAX_QUOTATIONS = 6;
/** A quotation that a file holds more often points at no place in it. */
const MAX_REPEATS = 2;

class PinCutter {
  private readonly file: FileFacts;
  private readonly starts: readonly number[];

  constructor({ snapshot }: Task, object: CatalogObject) {
    this.file = snapshot.facts(object);
    this.starts = this.file.lineStarts;
  }

  ofDefinition(named: Definition): Pin {
    const [first, last] = named.lines;
    return {
      named,
      whole: this.withLeadIn(first, last),
      least: this.span(first, Math.min(last, first + CONTEXT_LINES)),
    };
  }

  private textOf(line: number): string {
    const { start, end } = this.span(line, line);
    return toText(this.file.content.subarray(start, end));
  }

  ofUse(line: number): Pin {
    const [above, below] = [line - 1, line + 1].map((beside) => (this.textOf(beside).trim() === '' ? line : beside));
    return { whole: this.span(above as number, below as number), least: this.span(line, line) };
  }

  ofLines([first, last]: LineRange, margin: number): Pin[] {
    if (first >= this.starts.length) return [];
    const least = this.span(first - CONTEXT_LINES, last + CONTEXT_LINES);
    const enclosing = (line: number): LineRange => {
      const lines = definitionAt(this.file.definitions, line)?.lines;
      return lines && lines[1] - lines[0] < MAX_ENCLOSING_LINES ? lines : [line - margin, line + margin];
    };
    return [
      {
        whole: this.span(enclosing(first)[0], enclosing(last)[1]),
        least,
        lines: [first, Math.min(last, this.starts.length - 1)],
      },
    ];
  }

  private span(first: number, last: number): Span {
    return spanOf(this.starts, Math.max(0, first - 1), Math.min(last, this.starts.length - 1));
  }

  /** With the comment and the decorators above it. */
  private withLeadIn(first: number, last: number): Span {
    let top = first;
    while (top > 1 && first - top < 20 && isLeadIn(this.file, top - 2)) top--;
    return this.span(top, last);
  }
}

function runsOf(lines: readonly number[]): LineRange[] {
  const runs: LineRange[] = [];
  for (const line of lines) {
    const run = runs.at(-1);
    if (run && line === run[1] + 1) run[1] = line;
    else runs.push([line, line]);
  }
  return runs;
}

/** The file that the task means by each name in its first line. */
function namedDefinitions(task: Task, ranking: Ranking<CatalogObject>): [CatalogObject, Definition[]][] {
  const hits = ranking.hits.map(({ document }) => document);
  return ranking.names
    .filter(({ inTitle }) => inTitle)
    .slice(0, MAX_NAMES)
    .flatMap(({ name, qualifier }): [CatalogObject, Definition[]][] => {
      const definers = new Set(findDefiners(task.snapshot, name));
      const likely = (definers.size === 1 ? hits : hits.slice(0, LIKELY_HITS)).filter((hit) => definers.has(hit));
      const found = likely.map((file): [CatalogObject, Definition[]] => [
        file,
        definitionsNamed(task.snapshot.facts(file).definitions, name, qualifier),
      ]);
      const best = found.find(([, [first]]) => qualifier && first?.container === qualifier) ?? found[0];
      return best && best[1].length <= MAX_OVERLOADS ? [best] : [];
    });
}

/** Three words or more in quotes, such as a message or a test's title. */
const quotationsIn = (intent: string): string[] =>
  [...new Set([...intent.matchAll(QUOTATION)].map(({ groups }) => groups?.words ?? groups?.curly ?? ''))]
    .filter(isPhrase)
    .slice(0, MAX_QUOTATIONS);

function quotedLines({ snapshot }: Task, file: CatalogObject, quotations: readonly string[]): number[] {
  return quotations.flatMap((words) => {
    const lines = findLines(snapshot.facts(file), words);
    return lines.length <= MAX_REPEATS ? lines : [];
  });
}

/** What the task points at in each file, in the order in which it is bought. */
export function findPins(task: Task, ranking: Ranking<CatalogObject> | undefined): Map<CatalogObject, Pin[]> {
  const pins = new Map<CatalogObject, Pin[]>();
  const pinLines = (object: CatalogObject, ranges: readonly LineRange[], margin: number): void => {
    const cutter = new PinCutter(task, object);
    for (const pin of ranges.flatMap((range) => cutter.ofLines(range, margin))) append(pins, object, pin);
  };
  for (const { path, lines } of task.changedFiles.slice(0, MAX_PINNED_FILES)) {
    const object = task.snapshot.objectAt(path);
    if (object && object.role !== 'record') pinLines(object, lines, CONTEXT_LINES);
  }
  if (!ranking || !task.intent) return pins;
  for (const [object, definitions] of namedDefinitions(task, ranking)) {
    const cutter = new PinCutter(task, object);
    for (const definition of definitions) append(pins, object, cutter.ofDefinition(definition));
  }
  const quotations = quotationsIn(task.intent);
  for (const { document } of ranking.hits.slice(0, LIKELY_HITS).filter((hit) => hit.document.role !== 'record')) {
    const lines = [...(ranking.lines.get(document) ?? []), ...quotedLines(task, document, quotations)];
    if (lines.length > 0) pinLines(document, runsOf(lines), LINES_OF_A_LONG_DEFINITION);
  }
  for (const [object, lines] of findLiterals(task, ranking)) {
    const cutter = new PinCutter(task, object);
    for (const run of runsOf(lines))
      for (const pin of cutter.ofLines(run, CONTEXT_LINES)) append(pins, object, { ...pin, whole: pin.least });
  }
  const renamed = renamedBy(task, ranking);
  if (renamed === undefined || !task.sourceRanges) return pins;
  for (const { document } of ranking.hits) {
    if (document.role === 'record' || !mayUse(task.snapshot, document, renamed)) continue;
    const uses = findLines(task.snapshot.facts(document), renamed);
    if (uses.length === 0) continue;
    const cutter = new PinCutter(task, document);
    for (const line of uses) append(pins, document, cutter.ofUse(line));
  }
  return pins;
}
