import assert from 'node:assert/strict';
import http from 'node:http';
import { assertConforms } from './contract.js';

export const uri = (rest) => `majordomus://${rest}`;

/** A compiled context with shorthands for looking into it. */
const readable = (context) =>
  Object.defineProperties(context, {
    entry: { value: (rest) => context.selected.find((entry) => entry.uri === uri(rest)) },
    why: { value: (rest) => context.excluded.find((row) => row.uri === uri(rest))?.reason },
    paths: {
      value: (...kinds) =>
        [
          ...new Set(
            context.selected.filter(({ kind }) => kinds.includes(kind)).map(({ provenance }) => provenance.path),
          ),
        ].sort(),
    },
    codes: { value: context.diagnostics.map(({ code }) => code) },
  });

export function client(port) {
  const raw = (path, { body, ...options } = {}) =>
    new Promise((resolve, reject) => {
      const request = http.request({ host: '127.0.0.1', port, path, agent: false, ...options }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        const json = text && response.headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
        resolve({ status: response.statusCode, headers: response.headers, text, json });
      });
      request.on('error', reject).end(body);
    });
  const checked = async (route, suffix, options) => {
    const answer = await raw(`/api/v1${route}${suffix}`, options);
    if (answer.json) assertConforms(`/api/v1${route}`, answer.status, answer.json);
    return answer;
  };
  const ask = (route, query = {}, headers = {}, agent = false) =>
    checked(route, `?${new URLSearchParams(query)}`, { headers, agent });
  const send = (route, input, headers = {}) =>
    checked(route, '', {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(input),
    });
  const ok = async (asked) => {
    const { status, text, json } = await asked;
    assert.equal(status, 200, text);
    return json;
  };
  return {
    port,
    url: `http://127.0.0.1:${port}`,
    raw,
    ask,
    send,
    get: (route, query) => ok(ask(route, query)),
    object: (rest, more) => ok(ask('/object', { uri: uri(rest), ...more })),
    compile: async (input = {}, headers) => readable(await ok(send('/devcontext', input, headers))),
    explain: (rest, input) => ok(send('/devcontext/explain', { uri: uri(rest), ...input })),
    render: (input = {}) => ok(send('/devcontext/render', input)),
  };
}

/** Asserts a refusal with that status whose message matches. */
export function refused(t, { status, json }, wantedStatus, message, title = `${wantedStatus}: ${message}`) {
  t.match({ status, message: json?.error?.message }, { status: wantedStatus, message }, title);
}
