import type { ComponentChildren, JSX } from 'preact';
import { amend, isOpen, opening } from '../state/address.js';

interface DisclosureProps {
  /** Names the row in the address. It holds nothing that an edit would move, such as a line. */
  name: string;
  summary: ComponentChildren;
  children: ComponentChildren;
}

/** What is inside is not drawn, and so asks for nothing, until it is opened. */
export function Disclosure({ name, summary, children }: DisclosureProps): JSX.Element {
  const toggle = (event: Event): void => {
    event.preventDefault();
    amend(opening([name], !isOpen(name)));
  };
  return (
    <details open={isOpen(name)}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button. */}
      <summary onClick={toggle}>{summary}</summary>
      {isOpen(name) && <div class="inside">{children}</div>}
    </details>
  );
}
