// npm run bench:retrieval -- TASKS.jsonl CLONES
import { createHash } from 'node:crypto';
import { compile } from '../../dist/compiler/report/compile.js';
import { median } from './measure.js';
import { scorePlainBm25 } from './plain-bm25.js';
import { readTasks, scoreCompiler, snapshotsOf } from './tasks.js';

const [file, clones] = process.argv.slice(2);
if (!clones) {
  console.error('Usage: npm run bench:retrieval -- TASKS.jsonl CLONES\nSee docs/retrieval.md for both.');
  process.exit(1);
}

/** The weights were fitted on the other half. */
const isHeldOut = ({ id }) => createHash('sha1').update(id).digest()[0] % 2 === 1;

const tasks = readTasks(file);
const rows = [];
for await (const { task, snapshot } of snapshotsOf(tasks, clones)) {
  rows.push({ task, ours: scoreCompiler(compile, task, snapshot), plain: scorePlainBm25(task, snapshot) });
  if (process.stderr.isTTY) process.stderr.write(`\r${rows.length} of ${tasks.length} tasks`);
}

const figures = (scores) =>
  ['first', 'five', 'covered']
    .map((name) => ((100 * scores.filter((score) => score[name]).length) / scores.length).toFixed(1))
    .join(' / ');

function print(name, some) {
  const ours = some.map((row) => row.ours);
  const heldOut = some.filter(({ task }) => isHeldOut(task)).map((row) => row.ours);
  const cells = [
    name,
    some.length,
    figures(some.map(({ plain }) => plain)),
    figures(ours),
    heldOut.length ? figures(heldOut) : '',
    median(ours.map(({ tokens }) => tokens)),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}

console.log('\n| Acc@1 / Acc@5 / Covered, % | Tasks | Plain BM25 | Ours | Ours, held-out half | Median tokens |');
console.log('|---|---|---|---|---|---|');
for (const repo of new Set(tasks.map((task) => task.repo)))
  print(
    repo,
    rows.filter(({ task }) => task.repo === repo),
  );
print('All', rows);
