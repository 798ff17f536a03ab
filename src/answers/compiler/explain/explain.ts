import type { Explanation } from '../../../common/schema/context.js';
import { type CatalogObject, parseExcerptUri } from '../../../snapshot/catalog/model.js';
import type { Plan, Selection } from '../plan.js';
import { planOfText } from '../render/details.js';
import type { Typeset } from '../render/layout.js';
import { isShownByChange } from '../render/parts.js';
import type { Tokenizer } from '../render/render.js';
import { excludedRow } from '../report/exclusions.js';
import { findObject, type Task, uriAtPath } from '../task.js';
import { compileRemedy, reachRemedy, renderRemedy } from './budget-remedy.js';
import { whyNotReached, whyUnknown } from './why-not.js';

type Verdict = Omit<Explanation, 'uri' | 'budget'>;
/** Says what would give an object that the budget left out. */
type Remedy = (plan: Plan, object: CatalogObject) => string;

/** `selections` are of one object, the best first. */
function selectedVerdict(selections: readonly Selection[]): Verdict {
  const { entry } = selections[0] as Selection;
  const spans = selections.flatMap(({ span }) => span ?? []).sort((a, b) => a.first - b.first);
  const ranges = spans.map(({ first, last }) => `${first}-${last}`).join(', ');
  const how = ranges ? `Lines ${ranges} are selected` : 'It is selected';
  return {
    standing: 'selected',
    entry,
    detail: `${how}, at relevance ${entry.relevance}. ${entry.discovered_by[0]?.reason}`,
  };
}

/** `uri` is the name that was asked about, which for a symlink is not that of `object`. */
function verdictOn(
  uri: string,
  object: CatalogObject,
  plan: Plan,
  remedy: Remedy,
  lines?: { first: number; last: number },
): Verdict {
  const own = uri === object.uri ? plan.selections.filter(({ candidate }) => candidate.object === object) : [];
  const wanted = own.filter(({ span }) => !lines || !span || (span.first <= lines.last && lines.first <= span.last));
  if (wanted.length > 0) return selectedVerdict(wanted);
  if (own.length > 0)
    return {
      standing: 'not_reached',
      detail: `Other lines of the file are selected: ${own.map(({ entry }) => entry.facts?.lines).join(', ')}.`,
    };
  const exclusion = uri === object.uri ? plan.exclusions.find((candidate) => candidate.object === object) : undefined;
  const excluded = exclusion && excludedRow(exclusion, plan);
  const held = plan.deduplicated.find(
    ({ key, dropped }) => key === 'have' && dropped.some((part) => part === uri || parseExcerptUri(part)?.uri === uri),
  );
  if (held)
    return { standing: 'deduplicated', detail: 'A receipt in `have` says that the caller has it.', deduplicated: held };
  if (excluded)
    return {
      standing: 'excluded',
      detail: excluded.reason === 'budget' ? remedy(plan, object) : excluded.detail,
      excluded,
    };
  const deduplicated = plan.deduplicated.find(({ dropped }) => dropped.includes(uri));
  if (deduplicated)
    return {
      standing: 'deduplicated',
      detail: `${deduplicated.kept} stands for it. ${deduplicated.detail}`,
      deduplicated,
    };
  const kept = plan.task.snapshot.guidanceName(uri)?.kept;
  if (kept && kept !== uri) {
    const verdict = verdictOn(kept, plan.task.snapshot.object(kept) as CatalogObject, plan, remedy);
    return { ...verdict, detail: `It is another name of ${kept}. ${verdict.detail}` };
  }
  return { standing: 'not_reached', detail: whyNotReached(object, plan) };
}

/** By the id that a record declares. Of several versions, it is one that nothing replaces. */
function findById({ snapshot, whyDenied }: Task, asked: string): CatalogObject | undefined {
  const id = asked.trim().toLowerCase();
  const found = snapshot.objects.filter(
    ({ identity, path }) =>
      identity !== path &&
      [identity, identity.split('@')[0]].some((name) => name?.toLowerCase() === id) &&
      !whyDenied(path),
  );
  return found.find((object) => !snapshot.successionOf(object)?.successors.length) ?? found[0];
}

/** Why one object is or is not in the context that the same request compiles. */
export function explain(plan: Plan, asked: string, remedy: Remedy = compileRemedy): Explanation {
  const { snapshot, local, whyDenied } = plan.task;
  const excerpt = findObject(snapshot, local, asked) ? undefined : parseExcerptUri(asked);
  const uri = uriAtPath(snapshot, asked) ?? (excerpt && (uriAtPath(snapshot, excerpt.uri) ?? excerpt.uri)) ?? asked;
  const object = findObject(snapshot, local, uri) ?? findById(plan.task, uri);
  const denial = object && whyDenied(object.path);
  const verdict: Verdict = denial
    ? { standing: 'not_reached', detail: `It is never given to this caller: ${denial}.` }
    : object
      ? verdictOn(snapshot.guidanceName(uri) ? uri : object.uri, object, plan, remedy, excerpt)
      : { standing: 'unknown', detail: whyUnknown(uri, plan.task) };
  return { uri: asked, object: denial ? undefined : object?.uri, ...verdict, budget: plan.budget };
}

/** As `explain`, for what a render gives. Its budget is counted as the render counts it. */
export function explainRender(typeset: Typeset, asked: string, tokenizer: Tokenizer): Explanation {
  const { plan, form } = typeset;
  const explanation = explain(planOfText(typeset), asked, (_, object) =>
    isShownByChange(plan.task, form, { object, isNamed: plan.task.paths.includes(object.path) })
      ? 'Beside a change, a changed file is shown by its diff and a test is pointed at. Name it in `uris` to have it quoted.'
      : form.brief
        ? 'A brief quotes only the likeliest places and the nearest rules. Name it in `uris` to have it all the same.'
        : renderRemedy(plan, object, tokenizer),
  );
  const { excluded } = explanation;
  if (!excluded) return explanation;
  const detail = [explanation.detail, ...reachRemedy(typeset, excluded.uri, tokenizer)].join(' ');
  return { ...explanation, detail, excluded: { ...excluded, detail } };
}
