// node test/bench/hook.js [REPOSITORY]
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { git, tempDirectory } from '../support/git.js';
import { COMMAND, run, runCommand } from '../support/process.js';
import { heading, interleaved, median, report, start, timed } from './measure.js';

const ROUNDS = 9;

/** A prompt with no service, against another build. Each has its own cache, which a first prompt fills. */
async function compareTask(cwd, other, task) {
  const prompt = (command) => {
    const env = { XDG_CACHE_HOME: tempDirectory() };
    return async (round) => {
      const event = { hook_event_name: 'UserPromptSubmit', session_id: `${Math.random()}`, cwd, prompt: task(round) };
      if (round === 0) await run(process.execPath, [command, 'context', task(round)], { cwd, env });
      const input = JSON.stringify(event);
      return timed(() => run(process.execPath, [command, 'hook', '--agent', 'claude-code'], { env, input }));
    };
  };
  const [ours, theirs] = (await interleaved(ROUNDS, prompt(COMMAND), prompt(other))).map(median);
  heading('The hook against another build');
  report('A task, with no service', ours, 'ms', { against: ['the other build', theirs], most: 0.65 });
  fs.rmSync(`${cwd}/.ai/local`, { recursive: true, force: true });
}

/** With `watch`, only through a service that has `--watch`. */
export async function benchHook(source, { other, watch = false } = {}) {
  const cwd = `${tempDirectory()}/main`;
  git('.', 'clone', '-q', '--shared', source, cwd);
  // Until its index is a second newer than its files, git hashes them all.
  await sleep(1100);
  git(cwd, 'status');
  const sources = git(cwd, 'ls-files')
    .split('\n')
    .filter(
      (path) => /^[\w/-]+\.(?:py|[jt]s|go|rs|java|rb|c)$/.test(path) && fs.statSync(`${cwd}/${path}`).size > 2000,
    );
  const env = { XDG_CACHE_HOME: tempDirectory() };
  const task = (round) => `fix ${sources[(37 * round) % sources.length]}`;
  const context = (round) => runCommand(['context', task(round), '--budget-tokens', '2300'], { cwd, env });
  await context(0);

  async function measure(title, flags, targets) {
    const event = (name, fields, mustSay) => async (round) => {
      const input = JSON.stringify({ hook_event_name: name, session_id: `s${round}`, cwd, ...fields?.(round) });
      const started = performance.now();
      const { stdout, stderr } = await runCommand(['hook', '--agent', 'claude-code', ...flags], { env, input });
      if (stderr || (mustSay && !stdout)) throw new Error(`${name} failed: ${stderr}`);
      return performance.now() - started;
    };
    const edit = (round) => {
      const file = `${cwd}/${sources[round % sources.length]}`;
      fs.appendFileSync(file, '\n');
      return { tool_name: 'Edit', tool_input: { file_path: file } };
    };
    const events = {
      'A start': event('SessionStart'),
      'A task': event('UserPromptSubmit', (round) => ({ prompt: task(round) }), true),
      'An idle prompt': event('UserPromptSubmit', () => ({ prompt: 'yes, do that' })),
      'An edit': event('PostToolUse', edit),
      'A shell command': event('PostToolUse', () => ({ tool_name: 'Bash', tool_input: { command: 'make' } })),
      'An end': event('SessionEnd'),
    };
    const [bare, warm, ...times] = (
      await interleaved(
        ROUNDS,
        () => timed(() => run(process.execPath, ['-e', '0'])),
        (round) => timed(() => context(round)),
        ...Object.values(events),
      )
    ).map(median);
    heading(`The hook on ${source}, ${title}`);
    for (const [at, name] of Object.keys(events).entries()) {
      const most = targets[name] ?? targets.other;
      report(
        name,
        times[at],
        'ms',
        most ? { against: ['node -e 0', bare], most } : { against: ['a warm `context`', warm] },
      );
    }
    fs.rmSync(`${cwd}/.ai/local`, { recursive: true });
  }

  if (other) await compareTask(cwd, other, task);
  if (!watch) await measure('with no service', [], { 'An edit': 6, 'A shell command': 6, 'An end': 3 });
  const api = await start(cwd, { args: watch ? ['--watch'] : [] });
  try {
    const targets = { other: 5, 'A task': 4, 'An idle prompt': 4, 'An end': 3 };
    await measure(`with a service${watch ? ' under --watch' : ''}`, ['--url', api.url], targets);
  } finally {
    api.stop();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await benchHook(process.argv[2] ?? '.');
