import type { ComponentChildren, JSX } from 'preact';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import type { Asked } from '../state/answers.js';
import { Paged } from './paged.js';

/** The service's messages put names between backticks. */
export function Message({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</>;
}

interface AnsweredProps<Output> {
  asked: Asked<Output>;
  /** It is the text of a file, and many a file is rightly not served. */
  isText?: boolean;
  children: (answer: Output) => ComponentChildren;
}

/** An answer, or its refusal. Any other failure concerns the whole page, and `Trouble` tells it. */
export function Answered<Output>({ asked: { answer, failure }, isText, children }: AnsweredProps<Output>): JSX.Element {
  if (answer !== undefined) return <>{children(answer)}</>;
  if (failure?.kind !== 'refused')
    return (
      <p class="waiting" role="status">
        {failure ? 'No answer yet.' : 'Asking…'}
      </p>
    );
  return isText ? (
    <p class="quiet">
      No text to show. <Message text={failure.message} />
    </p>
  ) : (
    <p class="notice error" role="alert">
      <strong>The service refused this</strong>
      <Message text={failure.message} />
    </p>
  );
}

export function Diagnostics({ name, rows = [] }: { name: string; rows?: readonly Diagnostic[] }): JSX.Element {
  return (
    <Paged name={`diagnostics ${name}`} rows={rows} size={5} class="notices">
      {({ severity, path, message }) => (
        <li class={`notice ${severity}`}>
          <span class="tag">{severity}</span> {path && !message.includes(path) && <code>{path}: </code>}
          <Message text={message} />
        </li>
      )}
    </Paged>
  );
}
