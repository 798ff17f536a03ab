// node test/bench/rollout.js [REPOSITORY] [--clients 16]
// Two replicas of the Kustomize base behind nginx, which must be on the PATH. Under load, each is replaced as in a rollout.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { remember } from '../../dist/common/base/collections.js';
import { git, tempDirectory, write } from '../support/git.js';
import { eventually, freePort } from '../support/process.js';
import { PRE_STOP_MS, replica, TOKEN } from '../support/replica.js';
import { heading, median, report } from './measure.js';

const BRANCHES = 6;
/** How long a proxy takes to hear that a pod is going. */
const PROPAGATION_MS = 2000;

/** The base is set back, and the commits after it become a stack of branches. */
function buildRemote(source) {
  const remote = `${tempDirectory()}/remote.git`;
  git('.', 'clone', '-q', '--shared', '--bare', '--single-branch', '--no-tags', resolve(source), remote);
  for (let at = 0; at < BRANCHES; at++) git(remote, 'branch', `agent/${at}`, `HEAD~${at}`);
  git(remote, 'update-ref', 'HEAD', `HEAD~${BRANCHES}`);
  return remote;
}

const routesOf = (remote) => [
  '/fleet?max_age_days=100000',
  ...Array.from({ length: BRANCHES }, (_, at) => `/review?ref=agent/${at}&max_age_days=100000`),
  ...git(remote, 'log', '-20', '--format=%s')
    .split('\n')
    .map(encodeURIComponent)
    .flatMap((words) => [
      `/devcontext?intent=${words}`,
      `/devcontext/render?intent=${words}`,
      `/search?query=${words}`,
    ]),
];

/** It never tries another replica, so a request that fails is seen to. */
const configuration = (port, pods) => `
daemon off; pid nginx.pid; events {}
http {
  access_log off;
  ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`).join(' ')}
  upstream replicas { ${pods.map((pod) => `server 127.0.0.1:${pod.port};`).join(' ')} keepalive 32; }
  server {
    listen 127.0.0.1:${port};
    location / {
      proxy_pass http://replicas; proxy_http_version 1.1; proxy_set_header Connection "";
      proxy_next_upstream off; proxy_buffering off;
      add_header X-Replica $upstream_addr;
    }
  }
}`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { clients: { type: 'string', default: '16' } },
});
const remote = buildRemote(positionals[0] ?? '.');
const [routes, prefix, port] = [routesOf(remote), tempDirectory(), await freePort()];
const cleanUps = [];

async function startPod() {
  const pod = replica(remote);
  const stopMirror = pod.startMirror();
  cleanUps.push(stopMirror);
  const api = await pod.startService();
  cleanUps.push(api.stop);
  return { ...api, stopMirror };
}

const ask = (route) =>
  fetch(`http://127.0.0.1:${port}/api/v1${route}`, { headers: { authorization: `Bearer ${TOKEN}` } });
const [answers, failures, latencies] = [new Map(), [], []];
let [sent, isRunning] = [0, true];

async function sendRequests() {
  while (isRunning) {
    const route = routes[sent++ % routes.length];
    const started = performance.now();
    try {
      const response = await ask(route);
      const text = await response.text();
      if (!response.ok) throw new Error(`${response.status} ${text}`);
      const seen = remember(answers, route, () => ({ texts: new Set(), replicas: new Set() }));
      seen.texts.add(text);
      seen.replicas.add(response.headers.get('x-replica'));
    } catch (error) {
      failures.push(`${route}: ${error.cause ?? error}`);
    }
    latencies.push(performance.now() - started);
  }
}

try {
  const pods = [await startPod(), await startPod()];
  write(prefix, { 'nginx.conf': configuration(port, pods) });
  const nginx = spawn('nginx', ['-p', prefix, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  await once(nginx, 'spawn');
  cleanUps.push(() => nginx.kill());
  const reload = () => {
    write(prefix, { 'nginx.conf': configuration(port, pods) });
    nginx.kill('SIGHUP');
  };
  await eventually(() => ask('/ready').catch(() => false), 'nginx');
  const clients = Array.from({ length: Number(values.clients) }, sendRequests);
  const exitCodes = [];
  for (const old of [...pods]) {
    pods.push(await startPod());
    await sleep(PROPAGATION_MS);
    pods.shift();
    reload();
    await sleep(PRE_STOP_MS - PROPAGATION_MS);
    old.child.kill('SIGTERM');
    exitCodes.push((await once(old.child, 'exit'))[0]);
    await old.stopMirror();
  }
  isRunning = false;
  await Promise.all(clients);
  const compared = [...answers.values()].filter(({ replicas }) => replicas.size > 1);
  for (const failure of new Set(failures)) console.log(failure);
  heading(`A rollout under ${values.clients} clients; the old replicas exited with ${exitCodes.join(' and ')}`);
  report(`Failed, of ${sent} requests`, failures.length, 'requests', { most: 0 });
  report(
    `Unequal bytes, of ${compared.length} routes that several replicas answered`,
    compared.filter(({ texts }) => texts.size > 1).length,
    'routes',
    { most: 0 },
  );
  report('Latency, median', median(latencies), 'ms', {});
  report('Latency, longest', Math.max(...latencies), 'ms', {});
} finally {
  isRunning = false;
  for (const cleanUp of cleanUps) await cleanUp();
}
