import { groupBy } from '../../base/collections.js';
import { bodyOf } from '../../redaction/bodies.js';
import type { Span } from '../../search/chunks.js';
import { isDivisible, isInstruction, piecesFromTop } from '../budget/pieces.js';
import type { Plan, Selection } from '../plan.js';
import { type BlockText, blockText, joined, TITLE, tierHeading } from './markdown.js';
import { fits, less, part, type Size, total } from './size.js';

/** What render needs from outside, and would not be pure if it fetched. */
export interface RenderTools {
  tokenizer: string;
  countTokens(text: string): number;
}

interface Block extends Size {
  selection: Selection;
  span?: Span;
  text: BlockText;
  redactions: number;
}

/** When not everything fits, the most that instruction files take before the rest has had its turn. */
const INSTRUCTION_SHARE = 0.5;
/** The most that is kept back for the closing list. */
const CLOSING_SHARE = 0.04;

/** Turns selections into measured blocks of text, and fits them into a room. */
export class Typesetter {
  constructor(
    private readonly plan: Plan,
    private readonly tools: RenderTools,
  ) {}

  measure(text: string): Size {
    return { tokens: this.tools.countTokens(text), chars: text.length };
  }

  blocksFor(selections: readonly Selection[], spans = selections.map(({ span }) => span)): Block[] {
    const best = new Map(
      this.plan.selections.toSorted((a, b) => b.order - a.order).map((selection) => [selection.candidate, selection]),
    );
    const drafts = selections.map((selection, at) => {
      const span = spans[at];
      const { text, redactions } = bodyOf(this.plan.task.snapshot, selection.candidate.object, span);
      return { selection, span, redactions, text: blockText(selection, span, text) };
    });
    // The excerpt that was bought first is the last to go, so it pays for the file's reason.
    const texts = drafts.map(({ selection, text }) => joined(text, best.get(selection.candidate) === selection));
    const tokens = texts.map(this.tools.countTokens);
    return drafts.map((draft, at) => ({ ...draft, tokens: tokens[at] as number, chars: (texts[at] as string).length }));
  }

  /** First fit, in the order in which the compile paid for them. */
  choose(blocks: readonly Block[], whole: Size): Block[] {
    const chosen = new Map(
      blocks.filter(({ selection }) => selection.entry.required).map((item) => [item.selection, item]),
    );
    const optional = blocks
      .filter(({ selection }) => !selection.entry.required)
      .sort((a, b) => a.selection.order - b.selection.order);
    const headings = this.measure(
      [...new Set(optional.map(({ selection }) => tierHeading(selection.entry.tier)))].join(''),
    );
    let room = less(whole, headings);
    if (fits(total(optional), room)) return [...blocks];
    room = less(room, {
      tokens: Math.min(120, room.tokens * CLOSING_SHARE),
      chars: Math.min(480, room.chars * CLOSING_SHARE),
    });
    const take = (item: Block, allowed: Size): Size => {
      const taken = fits(item, allowed) ? item : this.shortened(item, allowed);
      if (!taken) return total([]);
      chosen.set(item.selection, taken);
      room = less(room, taken);
      return taken;
    };
    const instructions = optional.filter(
      ({ selection }) => isInstruction(selection.candidate) && selection.candidate.governsFromLevel !== undefined,
    );
    let forInstructions = part(room, INSTRUCTION_SHARE);
    for (const item of instructions) forInstructions = less(forInstructions, take(item, forInstructions));
    for (const item of optional) if (!instructions.includes(item)) take(item, room);
    for (const item of instructions) {
      const held = chosen.get(item.selection);
      if (held === item) continue;
      room = total([room, held ?? total([])]);
      chosen.delete(item.selection);
      take(item, room);
    }
    return [...chosen.values()];
  }

  /** The longest start of an instruction file, or of a named file, that fits. It is cut where a compile would cut it. */
  private shortened({ selection, span }: Block, room: Size): Block | undefined {
    const { candidate } = selection;
    const canShrink =
      isInstruction(candidate) || (candidate.isNamed && this.plan.task.sourceRanges && isDivisible(candidate));
    const pieces = canShrink
      ? piecesFromTop(this.plan.task.snapshot, candidate).filter(
          ({ first, last }) => !span || (first >= span.first && last <= span.last),
        )
      : [];
    let best: Block | undefined;
    for (let low = 0, high = pieces.length - 1; low < high; ) {
      const middle = (low + high) >>> 1;
      const [{ first, start }, { last, end }] = [pieces[0] as Span, pieces[middle] as Span];
      const [attempt] = this.blocksFor([selection], [{ first, start, last, end }]);
      if (attempt && fits(attempt, room)) [best, low] = [attempt, middle + 1];
      else high = middle;
    }
    return best;
  }

  /** By tier and relevance, with the excerpts of one file together and in the order of their lines. */
  ordered(blocks: readonly Block[]): Block[] {
    const bySelection = new Map(blocks.map((item) => [item.selection, item]));
    const byFile = groupBy(
      this.plan.selections.flatMap((selection) => bySelection.get(selection) ?? []),
      ({ selection }) => selection.candidate,
    );
    return [...byFile.values()].flatMap((items) => items.sort((a, b) => (a.span?.first ?? 0) - (b.span?.first ?? 0)));
  }

  assemble(blocks: readonly Block[], warnings: string): string {
    const tiers = groupBy(this.ordered(blocks), ({ selection }) => selection.entry.tier);
    const sections = [...tiers].flatMap(([tier, items]) => [
      tierHeading(tier),
      ...items.map(({ selection, text }, at) =>
        joined(text, selection.candidate !== items[at - 1]?.selection.candidate),
      ),
    ]);
    return TITLE + warnings + sections.join('');
  }
}
