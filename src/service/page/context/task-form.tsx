import type { JSX } from 'preact';
import type { Agent } from '../../../common/schema/context-request.js';
import { Disclosure } from '../parts/disclosure.js';
import { CheckField, TreeFields } from '../parts/fields.js';
import { bound, isEdited, submitting, typed } from '../state/form.js';
import { FIELDS, FINE_FIELDS } from './request.js';

const AGENT_TITLES: Record<Agent, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  cursor: 'Cursor',
  copilot: 'Copilot',
  gemini: 'Gemini CLI',
  factory: 'Factory',
};

export const FINE_SETTINGS = 'fine settings';

function FineSettings(): JSX.Element {
  const summary = (
    <span class="line">
      More:
      {FINE_FIELDS.map((name) => (
        <code key={name} class={typed(name) ? 'tag warning' : 'quiet'}>
          {typed(name) ? `${name} is set` : name}
        </code>
      ))}
    </span>
  );
  return (
    <Disclosure name={FINE_SETTINGS} summary={summary}>
      <label class="wide">
        <span>
          Always give, a path or URI on each line <code>uris</code>
        </span>
        <textarea rows={2} spellcheck={false} {...bound('uris')} />
      </label>
      <label>
        <span>
          Least relevance <code>floor</code>
        </span>
        <input type="text" inputMode="decimal" placeholder="0.25" {...bound('floor')} />
      </label>
      <label>
        <span>
          Steps <code>max_depth</code>
        </span>
        <input type="text" inputMode="numeric" placeholder="3" {...bound('max_depth')} />
      </label>
      <label class="wide">
        <span>
          What the change is compared with <code>base</code>
        </span>
        <input type="text" spellcheck={false} placeholder="The default branch" {...bound('base')} />
      </label>
      <CheckField name="all_blocking_rules">
        Every blocking rule <code>all_blocking_rules</code>
      </CheckField>
    </Disclosure>
  );
}

export function TaskForm(): JSX.Element {
  return (
    <form
      class="task"
      aria-label="The task"
      onSubmit={submitting(FIELDS)}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
      }}
    >
      <label class="wide">
        Task
        <textarea rows={7} placeholder="A sentence, or a whole bug report" {...bound('intent')} />
      </label>
      <label class="wide">
        <span>
          Paths, one on each line <code>paths</code>
        </span>
        <textarea rows={2} spellcheck={false} {...bound('paths')} />
      </label>
      <label>
        Ticket
        <input type="text" spellcheck={false} {...bound('ticket')} />
      </label>
      <label>
        <span>
          Budget <code>budget_tokens</code>
        </span>
        <input type="text" inputMode="numeric" placeholder="24000" {...bound('budget')} />
      </label>
      <TreeFields />
      <label class="wide">
        Agent
        <select {...bound('agent')}>
          <option value="">Any</option>
          {Object.entries(AGENT_TITLES).map(([agent, title]) => (
            <option key={agent} value={agent}>
              {title}
            </option>
          ))}
        </select>
      </label>
      <CheckField name="changes">Its change is part of the task</CheckField>
      <CheckField name="brief">Brief: quote the likely places, point at the rest</CheckField>
      <FineSettings />
      <button type="submit" class="primary wide" title="Ctrl+Enter">
        Compile
      </button>
      {isEdited(FIELDS) && <p class="wide tag warning">The form has changed since this was compiled</p>}
    </form>
  );
}
