import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';

/** Opens the event stream. `events` holds all that came, and `next` waits for one that has not been given yet. */
export async function listen({ port }, query = {}, { headers, prefix = '' } = {}) {
  const path = `${prefix}/api/v1/events?${new URLSearchParams(query)}`;
  const [response] = await once(http.get({ host: '127.0.0.1', port, path, headers, agent: false }), 'response');
  const [events, given] = [[], new Set()];
  let rest = '';
  response.on('error', () => {});
  response.setEncoding('utf8').on('data', (text) => {
    const frames = (rest + text).split('\n\n');
    rest = frames.pop();
    for (const frame of frames) {
      const [, name = 'heartbeat', data = 'null'] = /^event: (.*)\ndata: (.*)$/.exec(frame) ?? [];
      events.push({ name, data: JSON.parse(data) });
    }
  });
  async function next(name, matches = () => true) {
    for (const signal = AbortSignal.timeout(20_000); ; ) {
      const event = events.find((one) => one.name === name && !given.has(one) && matches(one.data));
      if (event) return given.add(event) && event.data;
      await once(response, 'data', { signal }).catch(() =>
        assert.fail(`no ${name} in ${events.map((one) => one.name)}`),
      );
    }
  }
  const ended = new Promise((resolve) => response.on('close', resolve));
  return { response, events, next, ended, close: () => response.destroy() };
}
