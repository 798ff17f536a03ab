import { sumOf } from '../../base/collections.js';
import { Refusal } from '../../base/refusal.js';
import type { RenderedContext } from '../../schema/context.js';
import type { Plan } from '../plan.js';
import { diagnosticsOf } from '../report/diagnostics.js';
import { excerptUri } from '../report/entries.js';
import { leftOutSections, warningsSection } from './markdown.js';
import { fits, less, type Size } from './size.js';
import { type RenderTools, Typesetter } from './typesetter.js';

/** A compile as one Markdown text whose true token count is within the budget. */
export function render(plan: Plan, maxChars: number | undefined, tools: RenderTools): RenderedContext {
  const limit = { tokens: plan.task.budget, chars: maxChars ?? Number.POSITIVE_INFINITY };
  const typesetter = new Typesetter(plan, tools);
  const blocks = typesetter.blocksFor(plan.selections);
  const required = blocks.filter(({ selection }) => selection.entry.required);
  const least = typesetter.measure(typesetter.assemble(required, ''));
  if (!fits(least, limit)) {
    const [field, needed] = least.tokens > limit.tokens ? ['budget_tokens', least.tokens] : ['max_chars', least.chars];
    throw new Refusal(
      'invalid_input',
      `The required entries alone need ${least.tokens} tokens and ${least.chars} characters. Raise \`${field}\` to at least ${needed}.`,
    );
  }
  const wanted = warningsSection(diagnosticsOf(plan));
  const warnings = fits(typesetter.measure(wanted), less(limit, least)) ? wanted : '';

  // Sizes add up almost exactly; the count of the whole text has the last word.
  for (let room = less(less(limit, least), typesetter.measure(warnings)); ; ) {
    const chosen = typesetter.choose(blocks, room);
    const given = new Set(chosen.map(({ selection }) => selection));
    const omitted = plan.selections.filter((selection) => !given.has(selection));
    const main = typesetter.assemble(chosen, room.tokens < 0 ? '' : warnings);
    const closings = leftOutSections(plan, omitted, new Set([...given].map(({ candidate }) => candidate.object.uri)));
    const spare = less(limit, typesetter.measure(main));
    const sizes = closings.map((closing) => typesetter.measure(closing));
    const text = main + (closings.find((_, at) => fits(sizes[at] as Size, spare)) ?? '');
    const size = typesetter.measure(text);
    if (fits(size, limit)) {
      return {
        text,
        tokens: size.tokens,
        tokenizer: tools.tokenizer,
        uris: typesetter.ordered(chosen).map(({ selection, span }) => excerptUri(selection.candidate.object.uri, span)),
        omitted: omitted.map(({ entry }) => entry.uri),
        fingerprint: plan.task.snapshot.fingerprint,
        redactions: sumOf(chosen, ({ redactions }) => redactions),
      };
    }
    room = less(room, {
      tokens: Math.max(1, size.tokens - limit.tokens),
      chars: Math.max(0, size.chars - limit.chars),
    });
  }
}
