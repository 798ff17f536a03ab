// node test/bench/plan.js TASKS.jsonl CLONES
// How well `/plan` finds the pairs of real tasks whose fixes changed a common file.
import { slices } from '../../dist/common/base/collections.js';
import { git } from '../support/git.js';
import { request, start } from './measure.js';
import { checkoutsOf, findClone, readTasks } from './tasks.js';

/** So many tasks that follow each other are planned together, at the base of the oldest. */
const GROUP = 20;
const FLAGGED = 0.15;

const [file, clones] = process.argv.slice(2);
const tasks = readTasks(file);
const timeOf = ({ repo, base }) => Number(git(findClone(clones, repo), 'show', '-s', '--format=%ct', base));
const groups = [...new Set(tasks.map(({ repo }) => repo))].flatMap((repo) => {
  const own = tasks.filter((task) => task.repo === repo).map((task) => ({ ...task, time: timeOf(task) }));
  return slices(
    own.sort((a, b) => a.time - b.time),
    GROUP,
  ).map((members) => ({ repo, base: members[0].base, members }));
});

async function open(root) {
  const api = await start(root);
  return { api, close: api.stop };
}

const pairs = [];
for await (const {
  task: { members },
  session,
} of checkoutsOf(groups, clones, open)) {
  const input = { tasks: members.map(({ id, intent }) => ({ id, intent })) };
  const { overlaps } = JSON.parse((await request(session.api, '/plan', input, { 'cache-control': 'no-cache' })).body);
  const chances = new Map(overlaps.map((row) => [row.tasks.join(), row.chance]));
  for (const [at, a] of members.entries())
    for (const b of members.slice(at + 1))
      pairs.push({
        chance: chances.get(`${a.id},${b.id}`) ?? 0,
        isShared: Object.keys(a.gold).some((path) => path in b.gold),
      });
}

const sharedIn = (rows) => rows.filter(({ isShared }) => isShared).length;
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
const flagged = pairs
  .filter(({ chance }) => chance > 0)
  .sort((a, b) => b.chance - a.chance)
  .slice(0, FLAGGED * pairs.length);
console.log(`${pairs.length} pairs, of which ${sharedIn(pairs)} share a file`);
console.log(
  `The highest ${percent(flagged.length, pairs.length)} hold ${percent(sharedIn(flagged), sharedIn(pairs))} of those`,
);
for (const [least, most] of [
  [0, 0.02],
  [0.02, 0.15],
  [0.15, 0.4],
  [0.4, 1.1],
]) {
  const band = pairs.filter(({ chance }) => chance >= least && chance < most);
  console.log(
    `From a chance of ${least}: ${band.length} pairs, of which ${percent(sharedIn(band), band.length)} share one`,
  );
}
