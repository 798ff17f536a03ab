import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { askAfresh, findTrouble } from '../state/answers.js';
import { type Failure, hasToken, keepToken } from '../state/api.js';
import { duration } from '../wording.js';
import { Message } from './status.js';

const NOTICES: Record<Exclude<Failure['kind'], 'token' | 'refused'> | 'slow', [string, string, string]> = {
  indexing: ['info', 'Not ready yet', 'The answer will appear here by itself.'],
  slow: ['warning', 'The service is not answering', 'It is busy or suspended. This page keeps waiting.'],
  unavailable: ['error', 'The service cannot answer now', 'This page keeps trying.'],
  gone: ['error', 'The service has gone', 'Start it again with `majordomus-api serve`. This page keeps trying.'],
};

function Age({ answeredAt }: { answeredAt?: number }): JSX.Element | null {
  if (answeredAt === undefined) return null;
  const seconds = Math.round((Date.now() - answeredAt) / 1000);
  // Outside the alert, or it would be read out every second.
  return <p>What is shown is {seconds < 120 ? `${seconds} s` : duration(Math.floor(seconds / 60))} old.</p>;
}

function TokenForm(): JSX.Element {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    keepToken(String(new FormData(event.currentTarget as HTMLFormElement).get('token')).trim());
    askAfresh();
  };
  return (
    <form onSubmit={submit}>
      <p role="alert">
        <strong>{hasToken() ? 'That token is wrong' : 'This service wants its token'}</strong>
        Give the one that it was started with. It is kept for this tab alone.
      </p>
      <div class="inline">
        <label>
          Token
          <input name="token" type="password" required pattern="\s*[!-~]+\s*" autocomplete="off" />
        </label>
        <button type="submit">Use it</button>
      </div>
    </form>
  );
}

/** Why the page is not current, and how old it is. It stays in sight, and lasts as long as its cause. */
export function Trouble(): JSX.Element | null {
  const [, setNow] = useState(0);
  useEffect(() => {
    const clock = setInterval(() => document.hidden || setNow(Date.now()), 1000);
    return () => clearInterval(clock);
  }, []);
  const { failure, answeredAt } = findTrouble();
  if (!failure && answeredAt === undefined) return null;
  const kind = failure?.kind ?? 'slow';
  const [level, title, advice] = kind in NOTICES ? NOTICES[kind as keyof typeof NOTICES] : ['warning'];
  return (
    <div class={`trouble notice ${level}`}>
      {kind === 'token' ? (
        <TokenForm />
      ) : (
        <p role={kind === 'indexing' ? 'status' : 'alert'}>
          <strong>{title}</strong>
          <Message text={`${failure?.message ?? ''} ${advice}`} />
        </p>
      )}
      <Age answeredAt={answeredAt} />
    </div>
  );
}
