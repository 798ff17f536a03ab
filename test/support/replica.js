// One pod of the Kustomize base, as two processes. Commands, variables and probes are the manifests' own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { parse } from 'yaml';
import { tempDirectory, write } from './git.js';
import { eventually, serve } from './process.js';

const read = (name) => fs.readFileSync(new URL(`../../docs/kubernetes/${name}`, import.meta.url), 'utf8');
const {
  initContainers: [mirror],
  containers: [service],
} = parse(read('deployment.yaml')).spec.template.spec;
const settings = parse(read('kustomization.yaml')).configMapGenerator.flatMap(({ literals = [] }) => literals);

export const TOKEN = 'a-token-for-tests';
export const PRE_STOP_MS = 1000 * service.lifecycle.preStop.exec.command[1];

/** `root` stands for the pod's `/`. */
export function replica(url, files = {}) {
  const root = tempDirectory();
  write(root, { 'script/mirror.sh': read('mirror.sh'), ...files });
  const inPod = (text) => text.replace(/(?<=^| )\/(?=(?:git|cache|script|credentials)\b)/g, `${root}/`);
  const variables = ({ env }) => ({
    PATH: process.env.PATH,
    HOME: root,
    ...Object.fromEntries(settings.map((setting) => setting.split('='))),
    ...Object.fromEntries(env.map(({ name, value = TOKEN }) => [name, inPod(value)])),
    MIRROR_URL: url,
    MIRROR_PERIOD_SECONDS: '0.2',
  });
  const commandOf = ({ command: [program, ...args] }) => [program, args.map(inPod)];
  const directory = variables(mirror).MIRROR_DIR;
  return {
    root,
    directory,
    passes: (probe) => spawnSync(...commandOf(mirror[probe].exec)).status === 0,
    /** Gives the function that stops it, which gives its exit code. */
    startMirror(onError = () => {}) {
      const child = spawn(...commandOf(mirror), { env: variables(mirror), stdio: ['ignore', 'ignore', 'pipe'] });
      child.stderr.on('data', (text) => onError(String(text)));
      // Its last git may outlive it, and holds the pipe until then.
      const closed = once(child, 'close');
      return async () => {
        child.kill();
        return (await closed)[0];
      };
    },
    async startService() {
      await eventually(() => this.passes('startupProbe'), 'the first fetch', 300_000, 100);
      const until = service.readinessProbe.httpGet.path.replace('/api/v1', '');
      return serve(variables(service).MAJORDOMUS_API_REPO, { env: variables(service), until });
    },
  };
}
