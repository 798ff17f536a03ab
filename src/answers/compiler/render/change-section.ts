import { groupBy, sumOf } from '../../../common/base/collections.js';
import { compareText } from '../../../common/base/order.js';
import { directoryOf } from '../../../common/base/paths.js';
import { counted } from '../../../common/base/text.js';
import { isProgramSource, isTestPath } from '../../../common/formats/file-types.js';
import { fenced, inline, literal } from '../../../common/formats/markdown-text.js';
import { ServedText } from '../../../common/redaction/served-text.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import type { ChangedFile, Hunk } from '../../../work/changes/model.js';
import { describeRanges } from '../../../work/changes/wording.js';
import type { Evidence } from '../../review/finding.js';
import type { Task } from '../task.js';
import type { Measure } from './entries.js';
import type { RenderOptions } from './parts.js';
import { Section } from './section.js';

/** Of the section's room: the most for the list of files, so that some of the diff is always shown. */
const LIST_SHARE = 0.4;
const MAX_DEFINITIONS = 6;
/** A longer run of lines is cut, unless the whole diff fits. */
const SHORT_RUN = 8;
/** The first that fits is shown. */
const FORMS = [
  { context: 3, maxRun: Number.POSITIVE_INFINITY },
  { context: 0, maxRun: Number.POSITIVE_INFINITY },
  { context: 0, maxRun: SHORT_RUN },
];
const MAX_NAMED = 100;

function fileLine(task: Task, { path, status, from, lines, definitions }: ChangedFile, isBrief: boolean): string {
  const origin = from ? ` from ${literal(from)}` : '';
  if (isBrief || task.whyDenied(path)) return `- ${literal(path)}: ${status}${origin}\n`;
  // The members of a class that comes or goes go with it.
  const wholes = new Set<string | undefined>(
    definitions.filter(({ change }) => change === 'added' || change === 'removed').map(({ name }) => name),
  );
  const names = definitions
    .filter(({ name, container }) => name === container || !wholes.has(container))
    .map(({ name, change }) => (change === 'removed' ? `${name} (removed)` : name));
  const touched =
    [...new Set(names)].slice(0, MAX_DEFINITIONS).join(', ') + (names.length > MAX_DEFINITIONS ? ' and more' : '');
  const where = status === 'added' || lines.length === 0 ? '' : `, ${describeRanges(lines)}`;
  return `- ${literal(path)}: ${status}${origin}${where}${touched && `; ${inline(touched)}`}\n`;
}

function directoryLines(files: readonly ChangedFile[], level: number): string[] {
  const groups = groupBy(files, ({ path }) => directoryOf(path).split('/').slice(0, level).join('/') || '.');
  return [...groups]
    .sort(([a], [b]) => compareText(a, b))
    .map(([directory, own]) => {
      const counts = [...groupBy(own, ({ status }) => status)].map(([status, { length }]) => `${length} ${status}`);
      return `- ${literal(`${directory}/`)}: ${counts.join(', ')}\n`;
    });
}

/** Those that would share a line of context are shown as one. */
function groupHunks(hunks: readonly Hunk[], context: number): Hunk[][] {
  const groups: Hunk[][] = [];
  for (const hunk of hunks) {
    const previous = groups.at(-1)?.at(-1);
    if (previous && hunk.newFirst - previous.newFirst - previous.newCount <= 2 * context) groups.at(-1)?.push(hunk);
    else groups.push([hunk]);
  }
  return groups;
}

function diffOf({ impact }: Evidence, file: ChangedFile, { context, maxRun }: (typeof FORMS)[number]): ServedText {
  const [old, now] = [impact.oldFile(file), impact.file(file.path)];
  const run = (text: FileFacts | undefined, sign: string, first: number, count: number): (ServedText | string)[] => {
    if (!text || count <= 0) return [];
    const shown = text.body({ first, last: first + Math.min(count, maxRun) - 1 });
    const signed = shown.reshaped((lines) => `${sign}${lines.replace(/\n$/, '').replaceAll('\n', `\n${sign}`)}\n`);
    return count > maxRun ? [signed, `${sign}… ${counted(count - maxRun, 'more line')}\n`] : [signed];
  };
  const parts = groupHunks(file.hunks, context).flatMap((group) => {
    const [first, last] = [group[0], group.at(-1)] as [Hunk, Hunk];
    const above = Math.min(context, first.newFirst - 1);
    const end = last.newFirst + last.newCount;
    const below = Math.max(0, Math.min(context, (now?.lineStarts.length ?? 0) - end));
    const [oldFirst, newFirst] = [first.oldFirst - above, first.newFirst - above];
    return [
      `@@ -${oldFirst},${last.oldFirst + last.oldCount + below - oldFirst} +${newFirst},${end + below - newFirst} @@\n`,
      ...run(now, ' ', newFirst, above),
      ...group.flatMap((hunk, at) => {
        const after = hunk.newFirst + hunk.newCount;
        return [
          ...run(old, '-', hunk.oldFirst, hunk.oldCount),
          ...run(now, '+', hunk.newFirst, hunk.newCount),
          ...run(now, ' ', after, (group[at + 1]?.newFirst ?? end + below) - after),
        ];
      }),
    ];
  });
  return ServedText.join([
    `### Diff of ${literal(file.path)}\n\n`,
    ServedText.join(parts).reshaped((text) => fenced(text, 'diff')),
  ]);
}

const sizeOf = ({ hunks }: ChangedFile): number => sumOf(hunks, ({ oldCount, newCount }) => oldCount + newCount);
const rankOf = ({ path, status }: ChangedFile): number =>
  status === 'deleted' ? 3 : isTestPath(path) ? 2 : Number(!isProgramSource(path));

/** Source before tests, and the smallest first, so that each has a fair share of what the others leave. */
function takeDiffs(section: Section, evidence: Evidence): void {
  const { impact, whyDenied } = evidence;
  const files = impact.change.files
    .filter(({ path, hunks }) => hunks.length > 0 && !whyDenied(path))
    .sort((a, b) => rankOf(a) - rankOf(b) || sizeOf(a) - sizeOf(b));
  const notice = (left: readonly ChangedFile[], named: number): string => {
    const names = left.slice(0, named).map(({ path }) => literal(path));
    return `No room for the diff of ${[...names, ...(left.length > named ? [counted(left.length - named, named ? 'more file' : 'file')] : [])].join(', ')}.\n\n`;
  };
  const reserved = Math.min(section.left / 4, section.cost([notice(files, MAX_NAMED)]));
  const left = files.filter((file, at) => {
    const peers = files.slice(at, at + 3).filter((other) => rankOf(other) === rankOf(file)).length;
    const allowance = (section.left - reserved) / peers;
    const isRead =
      (file.status === 'added' || impact.oldFile(file)) && (file.status === 'deleted' || impact.file(file.path));
    const mayFit = ({ maxRun }: (typeof FORMS)[number]): boolean =>
      maxRun === SHORT_RUN
        ? 10 * file.hunks.length < allowance
        : file.status !== 'deleted' && 2 * sizeOf(file) + 10 * file.hunks.length < allowance;
    return !isRead || !FORMS.filter(mayFit).some((form) => section.take([diffOf(evidence, file, form)], '', allowance));
  });
  if (left.length > 0) [MAX_NAMED, 20, 3, 0].some((named) => section.take([notice(left, named)], '\n'));
}

/** Lists every changed file, or their count by directory, and shows what was removed and added while there is room. */
export function changeSection(
  task: Task,
  evidence: Evidence,
  measure: Measure,
  room: number,
  { places, brief }: RenderOptions,
): Section {
  const section = new Section(measure, '## The change\n\n', room);
  const { change } = evidence.impact;
  const { files } = change;
  const over = change.mergeBase && change.base ? `over ${literal(change.base)}` : 'not yet committed';
  const heading = `${counted(files.length, 'file')} ${over}:\n\n`;
  const isWhole = change.mergeBase && !change.diagnostics.some(({ code }) => code === 'guessed_base');
  if (files.length === 0)
    section.take([
      isWhole
        ? `Nothing is changed ${over}.\n`
        : 'Nothing is uncommitted. What was committed could not be compared with a base.\n',
    ]);
  const lists = [
    ...(files.length < room ? [false, true] : []).map(
      (isBrief) => () => files.map((file) => fileLine(task, file, isBrief)),
    ),
    ...[3, 2, 1, 0].map((level) => () => directoryLines(files, level)),
  ];
  lists.some((list, at) => section.take(list(), heading, at === 1 ? room * 0.8 : room * LIST_SHARE));
  if (!places && !brief) takeDiffs(section, evidence);
  return section;
}
