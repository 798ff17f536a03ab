// Counts the steps that a model takes, and the tokens that it reads, until it knows where to make a change.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { countTokens } from '../../dist/snapshot/facts/tokens/counter.js';
import { git } from '../support/git.js';
import { findClone, readTasks } from './tasks.js';

const USAGE = `Usage: node test/bench/trial.js DIR prepare TASKS.jsonl CLONES
       node test/bench/trial.js DIR shell|brief N                 read task N
       node test/bench/trial.js DIR shell|brief N run COMMAND     one step, in its checkout
       node test/bench/trial.js DIR shell|brief N answer FILE...  the files to change
       node test/bench/trial.js DIR report`;
const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const ARMS = ['shell', 'brief'];
const HOOK_BUDGET = '2300';

const [directory, action, ...rest] = process.argv.slice(2);
const inside = (...names) => path.resolve(directory, ...names);

function prepare(file, clones) {
  const tasks = readTasks(file).map(({ repo, base, intent, gold }, at) => {
    const root = inside(String(at + 1));
    fs.mkdirSync(root, { recursive: true });
    // Only the base is fetched, so that the real fix cannot be looked up.
    git(root, 'init', '-q', '-b', 'main');
    git(root, 'fetch', '-q', '--no-tags', findClone(clones, repo), base);
    git(root, 'reset', '-q', '--hard', base);
    const [title] = intent.split('\n');
    const flags = ['--brief', '--no-cache', '--budget-tokens', HOOK_BUDGET, '--intent', title];
    const brief = execFileSync(process.execPath, [MAIN, 'context', ...flags], { cwd: root, encoding: 'utf8' });
    return JSON.stringify({ repo, title, brief, files: Object.keys(gold) });
  });
  fs.writeFileSync(inside('tasks.jsonl'), tasks.join('\n'));
}

function act(arm, number, verb, ...words) {
  const { title, brief } = readTasks(inside('tasks.jsonl'))[number - 1];
  const note = (entry) =>
    fs.appendFileSync(inside('log.jsonl'), `${JSON.stringify({ arm, number: Number(number), ...entry })}\n`);
  if (verb === 'answer') return note({ answer: words });
  const command = verb === 'run' ? words.join(' ') : undefined;
  const text = command
    ? spawnSync('bash', ['-c', `exec 2>&1; ${command}`], { cwd: inside(number), encoding: 'utf8' }).stdout
    : `Task: ${title}\n${arm === 'brief' ? `\n${brief}` : ''}`;
  note({ command, tokens: countTokens(text) });
  process.stdout.write(text);
}

function report() {
  const log = readTasks(inside('log.jsonl'));
  const rows = readTasks(inside('tasks.jsonl')).map(({ files }, at) =>
    ARMS.flatMap((arm) => {
      const own = log.filter((entry) => entry.arm === arm && entry.number === at + 1);
      const { answer = [] } = own.findLast((entry) => entry.answer) ?? {};
      return [
        own.filter(({ command }) => command).length,
        own.reduce((sum, { tokens = 0 }) => sum + tokens, 0),
        Number(files.every((file) => answer.includes(file))),
      ];
    }),
  );
  const names = ARMS.flatMap((arm) => ['steps', 'tokens', 'right'].map((figure) => `${arm} ${figure}`));
  const totals = names.map((_, column) => rows.reduce((sum, row) => sum + row[column], 0));
  console.table([...rows, totals].map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]]))));
}

if (action === 'prepare') prepare(...rest);
else if (action === 'report') report();
else if (ARMS.includes(action)) act(action, ...rest);
else {
  console.error(USAGE);
  process.exit(1);
}
