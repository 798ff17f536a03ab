import type { JSX } from 'preact';
import type { RenderDetails, RenderedContext } from '../../../common/schema/context.js';
import { Copy } from '../parts/copy.js';
import { Disclosure } from '../parts/disclosure.js';
import { Answered, Diagnostics } from '../parts/status.js';
import { useAnswer } from '../state/answers.js';
import { figure } from '../wording.js';
import { BudgetBar } from './budget-bar.js';
import { LeftOut, Pointers, Selected } from './entries.js';
import { groupByTier } from './files.js';
import { curlOf, taskRequest } from './request.js';
import { TaskForm } from './task-form.js';
import { Why } from './why.js';

const MAX_LEFT_OUT = 1000;

const Prose = ({ text }: { text: string }): JSX.Element => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
  <pre class="code prose" tabIndex={0}>
    {text}
  </pre>
);

function Text({ title, about, text }: { title: string; about: string; text: string }): JSX.Element {
  const summary = (
    <span class="line">
      <b>{title}</b> <span class="quiet">{about}</span>
    </span>
  );
  return (
    <li>
      <Disclosure name={title} summary={summary}>
        <Prose text={text} />
      </Disclosure>
    </li>
  );
}

/** All of it comes from one render, so the list is what the copy holds. */
function Context({ text, pointers, details }: RenderedContext & { details: RenderDetails }): JSX.Element {
  const request = taskRequest();
  const namesNothing = !(request.intent || request.paths || request.issue || request.changes || request.uris);
  const tiers = groupByTier(details);
  return (
    <>
      {namesNothing && (
        <p class="notice info">
          <strong>Describe a task to see what an agent would be given</strong>
          Until then, this is what every task gets.
        </p>
      )}
      <div class="heading">
        <h2>
          {figure(details.budget.used_tokens)} of {figure(details.budget.limit_tokens)} tokens
        </h2>
        <div class="copy">
          <Copy label="Copy Markdown" text={text} />
          <Copy label="Copy as curl" text={curlOf(request)} />
        </div>
      </div>
      <BudgetBar tiers={tiers} budget={details.budget} />
      {!namesNothing && !request.changes && tiers.length === 0 && !pointers && (
        <p class="notice warning">
          <strong>Nothing was selected</strong>
          Name a file under Paths, use words that stand in the code, or raise the budget.
        </p>
      )}
      <Diagnostics name="context" rows={details.diagnostics} />
      {request.changes && details.opening && (
        <section>
          <h3>
            The opening <span class="quiet">The review's findings, and the change itself.</span>
          </h3>
          <Prose text={details.opening} />
        </section>
      )}
      <Why />
      {tiers.map((tier) => (
        <Selected key={tier.tier} tier={tier} />
      ))}
      {pointers && <Pointers pointers={pointers} />}
      <section>
        <ul class="rows">
          {details.map && (
            <Text title="The map" about="What the text points at, and does not give." text={details.map} />
          )}
          <Text title="The Markdown" about="The whole text, as the agent gets it." text={text} />
        </ul>
      </section>
      <LeftOut details={details} />
    </>
  );
}

export function ContextView(): JSX.Element {
  const asked = useAnswer('devcontext/render', { ...taskRequest(), details: true, max_excluded: MAX_LEFT_OUT });
  return (
    <div class="context">
      <TaskForm />
      <div>
        <Answered asked={asked}>
          {({ details, ...rest }) => details && <Context {...rest} details={details} />}
        </Answered>
      </div>
    </div>
  );
}
