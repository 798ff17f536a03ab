// Usage: node orchestrator.mjs REMOTE AGENT [ARGUMENT…]
// Takes a repository's open tickets through sandboxes and reviews to merges. The agent reads its prompt on standard input.
import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const [remote, agent, ...agentArguments] = process.argv.slice(2);
const { MAJORDOMUS_API_URL: url = 'http://127.0.0.1:8741', MAJORDOMUS_API_TOKEN: token } = process.env;
const PARALLEL = 4;
const REFS = 'agent/*';

async function run(cwd, program, args, input) {
  const running = promisify(execFile)(program, args, { cwd, maxBuffer: 1 << 28 });
  running.child.stdin.on('error', () => {}).end(input);
  return (await running).stdout.trim();
}
const git = (cwd, ...args) => run(cwd, 'git', args);

/** Asks until `isCurrent` accepts the answer: the service may be starting, or serve a mirror that is a fetch behind. */
async function ask(route, body, isCurrent = () => true) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(`${url}/api/v1${route}`, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    const answer = await response.json();
    if (response.ok && isCurrent(answer)) return answer;
    if (attempt === 120 || !(response.ok || [404, 503].includes(response.status)))
      throw new Error(`${route}: ${answer.error?.message ?? 'the service has not seen the last push'}`);
    await sleep(500);
  }
}

const base = (await ask('/repository')).repository.git.branch;
const sandboxes = await mkdtemp(join(tmpdir(), 'sandboxes-'));

/** Pushes a sandbox's HEAD, and waits until the service has it. */
async function push({ directory }, branch) {
  await git(directory, 'push', 'origin', `HEAD:refs/heads/${branch}`);
  const head = await git(directory, 'rev-parse', 'HEAD');
  await ask(
    `/repository?${new URLSearchParams({ ref: branch })}`,
    undefined,
    ({ repository }) => repository.git.head === head,
  );
}

async function prompt(task, text) {
  await run(task.directory, agent, agentArguments, text);
  await git(task.directory, 'add', '--all');
  await git(task.directory, 'commit', '--allow-empty', '--message', `${task.id}: ${task.title}`);
  await push(task, task.branch);
}

async function start({ identity: id, title }) {
  const name = id.replace(/[^\w-]/g, '-');
  const task = { id, title, branch: `agent/${name}`, directory: join(sandboxes, name) };
  await git('.', 'clone', '--', remote, task.directory);
  await git(task.directory, 'switch', '--create', task.branch);
  const { text } = await ask('/devcontext/render', { issue: id });
  await prompt(task, `${text}\n\n# Your task\n\n${id}: ${title}\n`);
  return task;
}

/** The review's errors, and its warnings about code. One that could not see everything is no all-clear, and stops the run. */
async function review({ id, branch }) {
  // The branches that are still to be merged get their own turn.
  const { findings, diagnostics = [] } = await ask(`/review?${new URLSearchParams({ ref: branch, refs: '!*' })}`);
  const gap = diagnostics.find(({ severity }) => severity !== 'info');
  if (gap) throw new Error(`${id} needs a person: ${gap.message}`);
  return findings
    .filter(({ severity, code }) => severity === 'error' || (severity === 'warning' && code !== 'stale_text'))
    .map(({ severity, path, lines = [1], message }) => ({ severity, text: `${path}:${lines[0]}: ${message}` }));
}

/** The branch takes in the base first, so that what is reviewed is what will be merged. */
async function merge(task) {
  const { id, directory, branch } = task;
  await git(directory, 'fetch', 'origin');
  await git(directory, 'merge', '--no-edit', `origin/${base}`).catch(({ stdout, message }) => {
    console.log(`${id} goes back to its agent, with a conflict`);
    return prompt(task, `# Resolve this merge\n\n${stdout || message}`);
  });
  await push(task, branch);
  const faults = (await review(task)).map(({ text }) => text);
  if (faults.length > 0) {
    console.log(`${id} goes back to its agent:\n  ${faults.join('\n  ')}`);
    await prompt(task, `# Mend these\n\n${faults.join('\n')}\n`);
    // A warning may be wrong, so the agent has the last word on it.
    const left = (await review(task)).find(({ severity }) => severity === 'error');
    if (left) throw new Error(`${id} needs a person: ${left.text}`);
  }
  await git(directory, 'switch', '--detach', `origin/${base}`);
  await git(directory, 'merge', '--no-ff', '--message', `Merge ${id}`, branch);
  await push(task, base);
  await git(directory, 'push', 'origin', '--delete', branch);
  console.log(`${id} is merged`);
}

try {
  const { objects: tickets } = await ask('/objects?kind=issue&open=true&limit=200');
  const tasks = tickets.map(({ identity }) => ({ id: identity, issue: identity }));
  const { waves } = tasks.length > 0 ? await ask('/plan', { tasks, parallel: PARALLEL }) : { waves: [] };
  for (const wave of waves) {
    console.log(`Starting ${wave.join(', ')}`);
    const started = await Promise.all(tickets.filter(({ identity }) => wave.includes(identity)).map(start));
    const isCurrent = ({ branches = [] }) => started.every(({ branch }) => branches.some(({ ref }) => ref === branch));
    const { merge_order: order = [] } = await ask(`/fleet?refs=${REFS}`, undefined, isCurrent);
    for (const { party, reason } of order) {
      const task = started.find(({ branch }) => branch === party);
      if (!task) continue;
      console.log(`${task.id} is next. ${reason}`);
      await merge(task);
    }
    const idle = started.find(({ branch }) => order.every(({ party }) => party !== branch));
    if (idle) throw new Error(`${idle.id} needs a person: its agent changed nothing.`);
  }
  await rm(sandboxes, { recursive: true });
} catch (error) {
  console.error(`${error.message}\nThe sandboxes are kept in ${sandboxes}.`);
  process.exitCode = 1;
}
