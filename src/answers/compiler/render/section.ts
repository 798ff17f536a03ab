import type { ServedText } from '../../../common/redaction/served-text.js';
import { receiptForText } from '../fold/receipts.js';
import type { Measure } from './entries.js';

export type Fragment = ServedText | string;

export const textOf = (fragment: Fragment): string => (typeof fragment === 'string' ? fragment : fragment.text);

const receiptOf = (heading: string, line: Fragment): string => receiptForText(heading + textOf(line));

export const isHeld = (have: ReadonlySet<string>, line: Fragment, heading = ''): boolean =>
  have.has(receiptOf(heading, line));

/** A part of the text that is no entry: lines under headings, taken while there is room. */
export class Section {
  private readonly groups: { heading: string; lines: Fragment[] }[] = [];
  private readonly reminders = new Set<Fragment>();
  spent = 0;

  constructor(
    private readonly measure: Measure,
    private readonly title: string,
    readonly room: number,
  ) {}

  get left(): number {
    return this.room - this.spent;
  }

  cost(lines: readonly Fragment[], heading = ''): number {
    const isOpen = this.groups.some((group) => group.heading === heading);
    const opening = (this.groups.length === 0 ? this.title : '') + (isOpen ? '' : `${heading}\n`);
    return this.measure(opening + lines.map(textOf).join(''));
  }

  /** Takes all the lines under a heading, or none. */
  take(lines: readonly Fragment[], heading = '', allowance = this.left): boolean {
    const cost = this.cost(lines, heading);
    if (lines.length === 0 || cost > Math.min(allowance, this.left)) return false;
    const group = this.groups.find((candidate) => candidate.heading === heading);
    if (group) group.lines.push(...lines);
    else this.groups.push({ heading, lines: [...lines] });
    this.spent += cost;
    return true;
  }

  /** Takes a line about what was given before. It is no news, so it has no receipt and is said every time. */
  remind(line: string): void {
    if (this.take([line])) this.reminders.add(line);
  }

  /** What it holds, less the lines that the caller has receipts for. */
  set(have: ReadonlySet<string>): { fragments: Fragment[]; receipts: string[] } {
    const receipts: string[] = [];
    const fragments = this.groups.flatMap(({ heading, lines }) => {
      const fresh = lines.filter((line) => !isHeld(have, line, heading));
      receipts.push(...fresh.flatMap((line) => (this.reminders.has(line) ? [] : receiptOf(heading, line))));
      const last = fresh.at(-1);
      return last === undefined ? [] : [heading, ...fresh, textOf(last).endsWith('\n\n') ? '' : '\n'];
    });
    return { fragments: fragments.length > 0 ? [this.title, ...fragments] : [], receipts };
  }
}
