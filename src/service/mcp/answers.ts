import { formatCommands, formatFindings } from '../../answers/review/formats/text.js';
import { groupBy } from '../../common/base/collections.js';
import { oneLine, Refusal } from '../../common/base/refusal.js';
import { counted, listAndCount } from '../../common/base/text.js';
import { newestFirst } from '../../common/formats/instant.js';
import type { ObjectView, SearchResult } from '../../common/schema/objects.js';
import type { Review } from '../../common/schema/review.js';
import { CERTAINTIES, type Symbols, type SymbolUse } from '../../common/schema/symbols.js';
import type { Fleet } from '../../common/schema/work.js';
import { TOKENIZER } from '../../snapshot/facts/tokens/counter.js';

// The answers of operations as plain text, in the shapes that a model knows from grep and cat.

/** Under what any client passes on whole. */
export const MAX_ANSWER = { tokens: 7500, characters: 36_000 };
const MAX_LINE_LENGTH = 2000;
const FILES_SHOWN = 12;
const USES_SHOWN = 60;

/** As many lines as fit an answer. `more` is told how many did. */
function fitted(
  lines: readonly string[],
  more = (count: number) => `(${counted(lines.length - count, 'more line')})`,
): string {
  const kept: string[] = [];
  let [tokens, characters] = [0, 0];
  for (const whole of lines) {
    const line = whole.length > MAX_LINE_LENGTH ? `${whole.slice(0, MAX_LINE_LENGTH)}… (cut)` : whole;
    tokens += TOKENIZER.count(line) + 1;
    characters += line.length + 1;
    if (tokens > MAX_ANSWER.tokens || characters > MAX_ANSWER.characters)
      return [...kept, more(kept.length)].join('\n');
    kept.push(line);
  }
  return kept.join('\n');
}

const titled = (title: string, lines: readonly string[]): string[] => (lines.length > 0 ? [title, ...lines] : []);

export function fileText({ content, provenance }: ObjectView, first = 1, last = Number.POSITIVE_INFINITY): string {
  const lines = content.replace(/\r?\n$/, '').split(/\r?\n/);
  if (first > lines.length || first > last)
    throw new Refusal(
      'invalid_input',
      `${provenance.path} has ${counted(lines.length, 'line')}. Give \`from\` and \`to\` among them, in order.`,
    );
  const numbered = lines.slice(first - 1, last).map((line, at) => `${first + at}\t${line}`);
  const rest = (count: number): string => `(Cut here. Read on with from=${first + count}.)`;
  return `${oneLine(provenance.path)}, ${counted(lines.length, 'line')}\n${fitted(numbered, rest)}`;
}

export function hitsText({ hits }: SearchResult): string {
  const lines = hits.map(({ path, line, definition, snippet, title }) => {
    const place = `${oneLine(path)}${line ? `:${line}` : ''}${definition ? ` (${definition})` : ''}`;
    return snippet || title ? `${place}: ${snippet ?? title}` : place;
  });
  return fitted(lines) || 'No file has those words. Try others, or the symbol tool for an exact name.';
}

/** Lines that may be uses are given one by one up to this many, and else counted by file. */
const FEW_POSSIBLE = 10;

/** The sure uses by line. Those of a name that nothing here defines are all given, as grep would. */
export function symbolsText({
  definitions,
  uses,
  total_uses: total,
  imports = [],
  imported_by = [],
  note,
}: Symbols): string {
  const defined = definitions.map(
    ({ path, lines, container, signature }) =>
      `${oneLine(path)}:${lines.join('-')}${container ? ` (${container})` : ''}: ${signature}`,
  );
  const byLine = ({ path, line, within, text }: SymbolUse): string =>
    `${oneLine(path)}:${line}${within ? ` (${within})` : ''}: ${text}`;
  const some = (paths: readonly string[]): string => oneLine(listAndCount(paths, FILES_SHOWN));
  const byFile = (rows: readonly SymbolUse[]): string[] =>
    rows.length > 0
      ? [some([...groupBy(rows, ({ path }) => path)].map(([path, { length }]) => `${path} (${length})`))]
      : [];

  const [sure = [], possible = [], text = []] = CERTAINTIES.map((certainty) =>
    uses.filter((use) => use.certainty === certainty),
  );
  const ofDefined = [
    ...titled(`Uses (${sure.length}):`, sure.slice(0, USES_SHOWN).map(byLine)),
    ...titled('More uses; `path` narrows them:', byFile(sure.slice(USES_SHOWN))),
    ...titled(
      `Possible uses, of unknown type (${possible.length}):`,
      possible.length > FEW_POSSIBLE ? byFile(possible) : possible.map(byLine),
    ),
    ...titled(`In comments, strings and documents, or a namesake (${text.length}):`, byFile(text)),
  ];
  const lines = [
    ...titled('Definitions:', defined),
    ...(defined.length > 0
      ? ofDefined
      : titled(`Uses (${uses.length}):`, [
          ...uses.slice(0, USES_SHOWN).map(byLine),
          ...byFile(uses.slice(USES_SHOWN)),
        ])),
    ...(total > uses.length ? [`${counted(total - uses.length, 'more line')}; narrow them with \`path\`.`] : []),
    ...(imports.length > 0 ? [`Imports: ${some(imports)}`] : []),
    ...(imported_by.length > 0 ? [`Imported by: ${some(imported_by)}`] : []),
  ];
  return fitted(lines) || (note ?? 'It has no definitions.');
}

const BRANCHES_SHOWN = 30;
const STEPS_SHOWN = 15;

type PartyRow = Partial<Fleet['worktrees'][number]> &
  Pick<Fleet['worktrees'][number], 'files' | 'total_files' | 'episodes'>;

/** A worktree whose change could not be read, or only in part. */
const isUnread = ({ error, reachable, state }: Fleet['worktrees'][number]): boolean =>
  error !== undefined || !reachable || state === 'creating' || state === 'shallow';

function partyLine(name: string, row: PartyRow, isUnseen: boolean): string {
  const { branch, state, error, files, total_files: count, episodes, idle_minutes: idle = {}, merged, behind } = row;
  const changed = `${files.slice(0, FILES_SHOWN).join(', ')}${count > FILES_SHOWN ? ` and ${count - FILES_SHOWN} more` : ''}`;
  const working = episodes.map(
    ({ session_id: id }) => `episode ${id}${Object.hasOwn(idle, id) ? `, idle ${idle[id]} min` : ''}`,
  );
  const nothing = merged ? 'merged' : isUnseen ? 'its change is not known' : 'no change';
  const facts = [
    branch,
    state,
    error,
    ...working,
    count > 0 && behind && `${behind} behind`,
    count > 0 ? `changes ${changed}` : nothing,
  ];
  return `- ${name}: ${facts.filter(Boolean).join('; ')}`;
}

/** The collisions come first, and those of the asker's worktree ahead of the others. */
export function fleetText(fleet: Fleet, own: string): string {
  const {
    base,
    worktrees,
    branches = [],
    collisions,
    total_collisions: total,
    merge_order: order = [],
    diagnostics = [],
  } = fleet;
  const incomplete = [...new Set([...worktrees.filter(isUnread).map(({ path }) => path), ...(fleet.incomplete ?? [])])];
  const nameOf = (party: string): string => worktrees.find((row) => row.path === party)?.branch ?? party;
  const some = (names: readonly string[], limit: number): string => listAndCount(names.map(nameOf), limit);
  const clashes = collisions
    .toSorted((a, b) => Number(b.worktrees.includes(own)) - Number(a.worktrees.includes(own)))
    .slice(0, 50)
    .map(({ path, worktrees: parties, with_base, detail }) => {
      const names = [...parties.map(nameOf), ...(with_base ? [base ?? 'the base'] : [])];
      return `- ${path} (${names.join(' and ')}): ${detail}`;
    });
  const gaps = [
    ...(incomplete.length > 0 ? [`Not fully compared: ${some(incomplete, FILES_SHOWN)}.`] : []),
    ...diagnostics.map(({ message }) => message),
  ];
  const doubts = gaps.length > 0 ? ['Collisions may be missing here.', ...gaps] : [];
  const verdict = [
    ...doubts,
    ...titled(`Collisions (${clashes.length < total ? `${clashes.length} of ` : ''}${total}):`, clashes),
  ];
  const steps =
    order.length < 2
      ? []
      : [
          `Merge order: ${some(
            order.map(({ party }) => party),
            STEPS_SHOWN,
          )}.`,
          ...order.flatMap(({ party, after, reason }) =>
            party === own && after ? `Yours comes after ${some(after, STEPS_SHOWN)}. ${reason}` : [],
          ),
        ];
  const doubtsAll = diagnostics.some(({ code }) => code !== 'incomplete');
  const line = (name: string, row: PartyRow): string => partyLine(name, row, doubtsAll || incomplete.includes(name));
  const newest = branches
    .filter(({ merged }) => !merged)
    .sort((a, b) => newestFirst(a.last_change, b.last_change))
    .slice(0, BRANCHES_SHOWN);
  const lines = [
    ...(verdict.length > 0 ? verdict : ['No collisions.']),
    ...steps,
    ...titled(
      base ? `Worktrees, against ${base}:` : 'Worktrees:',
      worktrees.map((row) => line(row.path, row)),
    ),
    ...titled(
      'Branches with no worktree here:',
      newest.map((row) => line(row.ref, row)),
    ),
    ...(branches.length > newest.length
      ? [`Merged or older branches, not listed: ${branches.length - newest.length}.`]
      : []),
  ];
  return fitted(lines.map(oneLine));
}

/** Few enough to leave room for what follows them. */
const REVIEW_SHOWN = { findings: 40, definitions: 10, callers: 6, lines: 3, tests: 8 };

const firstOf = (items: readonly string[], count: number): string[] =>
  items.length > count ? [...items.slice(0, count), `and ${items.length - count} more`] : [...items];

/** One line for each definition. */
const formatCallers = ({ callers }: Review): string[] =>
  [...groupBy(callers, ({ definition, defined_in }) => `${definition} (${defined_in})`)].map(([name, rows]) => {
    const places = rows.map(({ path, lines }) => `${path}:${lines.slice(0, REVIEW_SHOWN.lines).join(',')}`);
    return `- ${name}: ${firstOf(places, REVIEW_SHOWN.callers).join(', ')}`;
  });

/** The findings, the callers, the tests, and the commands as run from `directory`. */
export function reviewText(review: Review, directory: string): string {
  const tests = review.tests.map(({ path, reason }) => `- ${path}: ${reason}`);
  return fitted([
    ...formatFindings({ ...review, findings: review.findings.slice(0, REVIEW_SHOWN.findings) }),
    ...titled('Callers outside the change:', firstOf(formatCallers(review), REVIEW_SHOWN.definitions)).map(oneLine),
    ...titled('Tests:', firstOf(tests, REVIEW_SHOWN.tests)).map(oneLine),
    ...formatCommands(review, directory),
  ]);
}
