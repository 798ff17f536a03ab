import { type JSX, render } from 'preact';
import { useEffect } from 'preact/hooks';
import { ContextView } from './context/context-view.js';
import { FleetView } from './fleet/fleet-view.js';
import { RepositoryField } from './parts/fields.js';
import { Trouble } from './parts/trouble.js';
import { ReviewView } from './review/review-view.js';
import { RulesView } from './rules/rules-view.js';
import { addressOf, currentView } from './state/address.js';
import { useRedraw } from './state/redraw.js';
import './styles/base.css';
import './styles/context.css';
import './styles/fleet.css';

const VIEWS = [
  { name: 'context', title: 'Context', View: ContextView },
  { name: 'review', title: 'Review', View: ReviewView },
  { name: 'fleet', title: 'Fleet', View: FleetView },
  { name: 'rules', title: 'Rules', View: RulesView },
] as const;

function Page(): JSX.Element {
  useRedraw();
  const current = VIEWS.find(({ name }) => name === currentView()) ?? VIEWS[0];
  useEffect(() => {
    document.title = `${current.title} · majordomus-api`;
  }, [current]);
  return (
    <>
      <header class="top">
        <h1>majordomus-api</h1>
        <nav aria-label="Views">
          {VIEWS.map(({ name, title }) => (
            <a key={name} href={addressOf({}, name)} aria-current={name === current.name && 'page'}>
              {title}
            </a>
          ))}
        </nav>
        <RepositoryField />
        <a href="swagger/">Swagger UI</a>
      </header>
      <main>
        <Trouble />
        <current.View />
      </main>
    </>
  );
}

render(<Page />, document.body);
