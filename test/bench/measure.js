// What the benchmarks share. Memory is read from /proc, so they need Linux.
import fs from 'node:fs';
import http from 'node:http';
import { serve } from '../support/process.js';

export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
export const median = (values) => quantile(values, 0.5);

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs each of `works` in turn, `count` times over, so that a slow spell of the machine hits them all. */
export async function interleaved(count, ...works) {
  const results = works.map(() => []);
  for (let round = 0; round < count; round++)
    for (const [at, work] of works.entries()) results[at].push(await work(round));
  return results;
}

export function megabytes({ child }, field = 'VmHWM') {
  const status = fs.readFileSync(`/proc/${child.pid}/status`, 'utf8');
  return (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) * 1024) / 1e6;
}

const agent = new http.Agent({ keepAlive: true });

/** The time until the last byte of a 200, on a kept connection. */
export function request({ port }, route, input, headers = {}) {
  const start = performance.now();
  const options = input && { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
  return new Promise((resolve, reject) => {
    http
      .request({ host: '127.0.0.1', port, path: `/api/v1${route}`, agent, headers, ...options }, async (response) => {
        const chunks = await response.toArray();
        const ms = performance.now() - start;
        const body = Buffer.concat(chunks);
        if (response.statusCode === 200) resolve({ ms, body });
        else reject(new Error(`${route} answered ${response.statusCode}: ${body}`));
      })
      .on('error', reject)
      .end(input && JSON.stringify(input));
  });
}

/** Starts the service with its defaults, and gives it with the time until it was ready. */
export async function start(root, options) {
  const started = performance.now();
  const api = await serve(root, { timeoutMs: 600_000, pollMs: 25, ...options });
  return Object.assign(api, { readyMs: performance.now() - started });
}

/** Appends a new word to a file, and times the request that must then find the file by it. */
export async function editToAnswer(api, file, round) {
  const word = `zqedited${round}`;
  fs.appendFileSync(`${api.root}/${file}`, `\n# ${word}\n`);
  const { ms, body } = await request(api, '/devcontext', { intent: word }, { 'cache-control': 'no-cache' });
  if (!body.includes(`"path":"${file}"`)) throw new Error(`the answer after an edit of ${file} is stale`);
  return ms;
}

const figure = (value) =>
  value >= 100 ? Math.round(value).toLocaleString('en') : value.toPrecision(value >= 1 ? 3 : 2);

export const heading = (title) =>
  console.log(`\n${title}\n\n| | Measured | Against | Ratio | Target |\n|---|---|---|---|---|`);

/** One row. With `against`, the target is a ratio. */
export function report(name, value, unit, { against, most = Infinity, least }) {
  const judged = against ? value / against[1] : value;
  const suffix = against ? '×' : ` ${unit}`;
  const target = least ? `at least ${least}${suffix}` : most < Infinity ? `at most ${most}${suffix}` : '';
  const verdict = judged <= most && judged >= (least ?? -Infinity) ? '' : ', missed';
  const baseline = against ? `${against[0]}: ${figure(against[1])} ${unit} | ${figure(judged)}×` : ' | ';
  console.log(`| ${name} | ${figure(value)} ${unit} | ${baseline} | ${target}${verdict} |`);
}
