// Retrieval tasks: each is a real fix, with the words that asked for it and the lines that it changed.
import fs from 'node:fs';
import path from 'node:path';
import { git, tempDirectory } from '../support/git.js';

export const readTasks = (file) =>
  fs
    .readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));

export function findClone(clones, repo) {
  const names = [repo, repo.replace('/', '__'), repo.replace('/', '+'), repo.split('/').at(-1)];
  const found = names.map((name) => path.resolve(clones, name)).find((directory) => fs.existsSync(directory));
  if (!found) throw new Error(`No clone of ${repo} in ${clones}. Clone it there as ${names[1]}.`);
  return found;
}

/**
 * Yields each task with a scratch clone at its base, oldest first so that checkouts are small. `open(root)` is called
 * once for each repository, and gives a `session` with a `close`. With `shallow`, no base has a parent.
 */
export async function* checkoutsOf(tasks, clones, open, { shallow = false } = {}) {
  for (const repo of new Set(tasks.map((task) => task.repo))) {
    const root = tempDirectory();
    git(root, 'clone', '-q', '--shared', '--no-checkout', findClone(clones, repo), '.');
    const dated = tasks
      .filter((task) => task.repo === repo)
      .map((task) => ({ task, time: Number(git(root, 'show', '-s', '--format=%ct', task.base)) }));
    let session;
    let base;
    try {
      for (const { task } of dated.sort((a, b) => a.time - b.time)) {
        if (task.base !== base) git(root, 'checkout', '-q', '-f', '--detach', task.base);
        if (task.base !== base && shallow) fs.writeFileSync(`${root}/.git/shallow`, `${task.base}\n`);
        base = task.base;
        session ??= await open(root);
        yield { task, root, session };
      }
    } finally {
      await session?.close();
      fs.rmSync(root, { recursive: true, force: true });
    }
  }
}

/** Whether every file that the fix changed is among the first `count` of the paths `ranked`. */
export const isAmong = ({ gold }, ranked, count) =>
  Object.keys(gold).every((file) => ranked.slice(0, count).includes(file));

const isGiven = (given, file) => (line) =>
  given.some(({ path, first = 0, last = Infinity }) => path === file && first <= line && line <= last);

/** `given` is `{path, first?, last?}` for each entry inside the budget. */
export const isCovered = ({ gold }, given) =>
  Object.entries(gold).every(([file, lines]) => lines.every(isGiven(given, file)));

/** Whether a changed line of every file is given. */
export const isTouched = ({ gold }, given) =>
  Object.entries(gold).every(([file, lines]) => lines.some(isGiven(given, file)));

/** NDCG@10 of a query over the distinct paths under its root. */
export function ndcgOf({ root, relevant, secondary = [] }, paths) {
  const wanted = new Set([...relevant, ...secondary]);
  const gainOf = (hits) => hits.slice(0, 10).reduce((sum, isHit, at) => sum + isHit / Math.log2(at + 2), 0);
  const inside = [...new Set(paths)].filter((path) => !root || root === '.' || path.startsWith(`${root}/`));
  return gainOf(inside.map((path) => wanted.has(path))) / gainOf([...wanted].map(() => true));
}
