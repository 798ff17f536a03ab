import { useEffect, useState } from 'preact/hooks';
import type { FleetRequest } from '../../../common/schema/work.js';
import { field } from './address.js';
import { renewAll } from './answers.js';
import { authorization, urlOf } from './api.js';

const RECONNECT_MS = 3000;
/** More than two of the service's heartbeats. */
const SILENCE_MS = 40_000;

/** Reads the stream until it ends or falls silent. `EventSource` could not send a token. */
async function listen(url: string, signal: AbortSignal, onEvent: () => void): Promise<void> {
  const { ok, body } = await fetch(url, { signal, headers: authorization() });
  if (!ok || !body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    const silence = setTimeout(() => reader.cancel(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    // A heartbeat is a colon alone.
    if (/[^:\s]/.test(value)) onEvent();
  }
}

/**
 * Follows `/events` while the page is visible, and says whether it does. An event only makes the page ask again,
 * so there is no second copy of the fleet to keep right.
 */
export function useEvents(request: FleetRequest): boolean {
  const url = urlOf('events', { ...request, repository: field('repository') }).href;
  const [isFollowing, setFollowing] = useState(false);
  useEffect(() => {
    let connection: AbortController | undefined;
    const connect = async (): Promise<void> => {
      connection?.abort();
      if (document.hidden) return;
      connection = new AbortController();
      const { signal } = connection;
      while (!signal.aborted) {
        await listen(url, signal, () => {
          setFollowing(true);
          renewAll();
        }).catch(() => {});
        setFollowing(false);
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    };
    void connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      connection?.abort();
      document.removeEventListener('visibilitychange', connect);
    };
  }, [url]);
  return isFollowing;
}
