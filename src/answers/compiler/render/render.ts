import { present } from '../../../common/base/collections.js';
import { capped } from '../../../common/base/diagnostics.js';
import { Refusal } from '../../../common/base/refusal.js';
import { inline } from '../../../common/formats/markdown-text.js';
import { type Servable, ServedText } from '../../../common/redaction/served-text.js';
import type { RenderedContext } from '../../../common/schema/context.js';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import { excerptUri } from '../../../snapshot/catalog/model.js';
import { findAll } from '../../review/review.js';
import { briefLayout } from '../brief/layout.js';
import { isRequired, spend } from '../budget/allocator.js';
import { BYTE_METER } from '../budget/meter.js';
import { receiptsFor } from '../fold/receipts.js';
import { makePlan, type Prepared } from '../plan.js';
import { collectWarnings, whyNoCode } from '../report/diagnostics.js';
import { changeSection } from './change-section.js';
import { detailsOf } from './details.js';
import { entrySections, inReadingOrder, type Measure, textMeter } from './entries.js';
import { fullLayout, type Layout, type Typeset } from './layout.js';
import { narrowed, type RenderOptions, wants, wantsWarning } from './parts.js';
import { reviewSection } from './review-section.js';
import { Section } from './section.js';

/** Passed in, since loading a vocabulary is I/O. */
export interface Tokenizer {
  name: string;
  count(text: string): number;
}

const TITLE = '# Context for this task\n\n';
const NOTHING_NEW = 'All that bears on this task was given before.\n';
const WARNINGS = { ofACode: 4, share: 0.3 };
/** Of the room that is left: the most for the findings, and for the change. Beside an intent, other code needs room too. */
const SHARES = { review: 0.3, change: 0.75, changeWithIntent: 0.5 };

const warningLine = ({ path, message }: Diagnostic): string =>
  `- Warning: ${inline(path && !message.includes(path) ? `${path}: ${message}` : message)}\n`;

function measurer(tokenizer: Tokenizer, tokensPerChar: number): Measure {
  const known = new Map<string, number>();
  return (text) => {
    const cost = known.get(text) ?? Math.max(tokenizer.count(text), text.length * tokensPerChar);
    known.set(text, cost);
    return cost;
  };
}

function refuseRequired(tokens: number, chars: number, budget: number): never {
  const [field, needed] = tokens > budget ? ['budget_tokens', tokens] : ['max_chars', chars];
  throw new Refusal(
    'invalid_input',
    `The required entries alone need ${tokens} tokens and ${chars} characters. Raise \`${field}\` to at least ${needed}.`,
  );
}

/** Spends the budget in true tokens, and sets the text. Render gives that text, and explain reads that plan. */
export function typeset(whole: Prepared, tokenizer: Tokenizer, form: RenderOptions): Typeset {
  const prepared = narrowed(whole, form);
  const maxChars = form.max_chars ?? Number.POSITIVE_INFINITY;
  const { task } = prepared;
  const measure = measurer(tokenizer, task.budget / maxChars);
  const meter = textMeter(task, measure);
  const set = (before: Section[], { plan, entries, map, pointers }: ReturnType<Layout>): Typeset => {
    const [head = [], tail = []] = [before, map].map((sections) => sections.map((section) => section.set(task.have)));
    const sections = [...head, ...tail];
    const [opening = [], ending = []] = [head, tail].map((some) => some.flatMap(({ fragments }) => fragments));
    const body = [...opening, ...entries, ...ending];
    const receipts = sections.flatMap((section) => section.receipts);
    const isAllHeld = entries.length + receipts.length === 0 && before.length > 0 && task.have.size > 0;
    const text = ServedText.join([TITLE, ...body, ...(isAllHeld ? [NOTHING_NEW] : [])]);
    return {
      plan,
      offered: prepared.offered,
      form,
      text,
      opening,
      map: ending,
      pointers,
      tokens: tokenizer.count(text.text),
      receipts,
    };
  };
  const excessOf = ({ text, tokens }: Typeset): number =>
    Math.max(
      tokens - task.budget,
      text.text.length > maxChars ? ((text.text.length - maxChars) * task.budget) / maxChars : 0,
    );

  const bare = makePlan({ ...prepared, offered: prepared.offered.filter(isRequired) }, meter, -1);
  const least = set([], { plan: bare, entries: entrySections(task, inReadingOrder(bare)), map: [] });
  if (excessOf(least) > 0) refuseRequired(least.tokens, least.text.text.length, task.budget);
  const required = bare.spent;
  const warnings = capped(
    collectWarnings(prepared).filter((warning) => wantsWarning(form, warning)),
    WARNINGS.ofACode,
  );
  // A use that is a finding is told once.
  const told = new Set(
    task.evidence && wants(form, 'change')
      ? findAll(task.evidence).findings.map(({ path, definition }) => `${path} ${definition}`)
      : [],
  );
  const layout = (form.brief ? briefLayout : fullLayout)(prepared, { form, measure, meter, required, told });

  // Costs add up almost exactly; if the whole text is still too long, it is set again with less room.
  for (let free = task.budget - measure(TITLE) - required, attempt = 0; free > 0; attempt++) {
    const evidence = wants(form, 'change') ? task.evidence : undefined;
    const reviewed = evidence ? [reviewSection(evidence, task.have, measure, free * SHARES.review)] : [];
    const afterReview = free - (reviewed[0]?.spent ?? 0);
    const warned = new Section(measure, '## Warnings\n\n', afterReview);
    for (const warning of warnings)
      warned.take([warningLine(warning)], '', Math.max(free * WARNINGS.share, Math.min(free, 100)) - warned.spent);
    const forChange = (afterReview - warned.spent) * (task.intent ? SHARES.changeWithIntent : SHARES.change);
    const changed = evidence ? [changeSection(task, evidence, measure, forChange, form)] : [];
    const limit = required + afterReview - warned.spent - (changed[0]?.spent ?? 0);
    let laidOut = layout(limit);
    const isEmpty = wants(form, 'code') && !form.places && !evidence && !laidOut.pointers?.length;
    for (const { message } of isEmpty ? whyNoCode(laidOut.plan) : []) {
      const before = warned.spent;
      if (warned.take([`- ${inline(message)}\n`], '', limit - laidOut.plan.spent))
        laidOut = layout(limit - warned.spent + before);
    }
    const result = set([...reviewed, warned, ...changed], laidOut);
    if (excessOf(result) <= 0) return result;
    free -= Math.max(1, excessOf(result)) * 2 ** attempt;
  }
  return { ...least, plan: makePlan(prepared, meter, -1) };
}

/** A compile as one Markdown text whose true token count is within the budget. */
export function render(prepared: Prepared, tokenizer: Tokenizer, form: RenderOptions): Servable<RenderedContext> {
  const { snapshot, budget, echo, namedTickets } = prepared.task;
  const set = typeset(prepared, tokenizer, form);
  const { plan, text, tokens, receipts, pointers } = set;
  const selections = inReadingOrder(plan);
  const bought = new Set(plan.purchases.map(({ candidate }) => candidate));
  const byBytes = [...spend(plan, BYTE_METER, budget).purchases].filter(([candidate]) => !bought.has(candidate));
  return {
    text,
    tokens,
    tokenizer: tokenizer.name,
    uris: selections.map(({ entry }) => entry.uri),
    omitted: byBytes.flatMap(([{ object }, own]) => own.map(({ span }) => excerptUri(object.uri, span))),
    given: present([...selections.flatMap((selection) => receiptsFor(snapshot, selection)), ...receipts]),
    pointers: present(pointers),
    fingerprint: snapshot.fingerprint,
    redactions: text.redactions,
    is_task: echo.some(({ from }) => from === 'intent')
      ? namedTickets.length > 0 || (prepared.ranking?.isTask ?? false)
      : undefined,
    details: form.details ? detailsOf(set, (part) => tokenizer.count(part)) : undefined,
  };
}
