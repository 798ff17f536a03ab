import { plainBody } from '../../../common/formats/markdown-text.js';
import { type Servable, ServedText } from '../../../common/redaction/served-text.js';
import type { RenderDetails } from '../../../common/schema/context.js';
import { exclude } from '../fold/fold.js';
import type { Plan } from '../plan.js';
import { collectDiagnostics } from '../report/diagnostics.js';
import { excludedRows } from '../report/exclusions.js';
import { inReadingOrder, type Measure } from './entries.js';
import type { Typeset } from './layout.js';

/** The plan of a text, with its budget as a render counts it, and with all that was reached and is not in it. */
export function planOfText({ plan, offered, tokens }: Typeset): Plan {
  const weighed = new Set([...plan.offered, ...plan.purchases.map(({ candidate }) => candidate)]);
  const passedOver = offered.filter((one) => !weighed.has(one)).map((one) => exclude(one, 'budget'));
  return {
    ...plan,
    exclusions: plan.exclusions.concat(passedOver),
    budget: { ...plan.budget, used_tokens: tokens, remaining_tokens: plan.task.budget - tokens, over_budget: false },
  };
}

export function detailsOf(typeset: Typeset, count: Measure): Servable<RenderDetails> {
  const plan = planOfText(typeset);
  const selections = inReadingOrder(plan);
  const costs = selections.map(({ entry, candidate, span }) => [
    entry.uri,
    count(plainBody(plan.task.snapshot.facts(candidate.object).body(span).text)),
  ]);
  return {
    budget: plan.budget,
    selected: selections.map(({ entry }) => entry),
    tokens: Object.fromEntries(costs),
    opening: ServedText.join(typeset.opening),
    map: ServedText.join(typeset.map),
    excluded: excludedRows(plan),
    total_excluded: plan.exclusions.length,
    deduplicated: plan.deduplicated,
    // A brief that only points at code is meant to.
    diagnostics: collectDiagnostics(plan).filter(({ code }) => code !== 'no_code' || !typeset.pointers?.length),
  };
}
