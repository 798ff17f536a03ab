// node test/bench/merges.js REPOSITORY… [--merges N] [--skip N] [--as worktrees|branches] [--misses]
// Makes the two parents of real merges two parties, and holds the fleet's `lines` collisions to `git merge-tree`.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { git, tempDirectory } from '../support/git.js';
import { heading, report, request, start } from './measure.js';

const names = (output) => output.split('\0').filter(Boolean);

/** The merges with one merge base whose two sides changed some file differently, the newest first. */
function* mergesOf(clone) {
  const rows = git(clone, 'rev-list', '--all', '--min-parents=2', '--max-parents=2', '--parents');
  for (const [merge, ...parents] of rows ? rows.split('\n').map((row) => row.split(' ')) : []) {
    const bases = spawnSync('git', ['merge-base', '--all', ...parents], { cwd: clone, encoding: 'utf8' }).stdout.match(
      /\w+/g,
    );
    if (bases?.length !== 1 || parents.includes(bases[0])) continue;
    const changed = (from, to) => names(git(clone, 'diff-tree', '-r', '-z', '--name-only', from, to));
    const theirs = new Set(changed(bases[0], parents[1]));
    const shared = changed(bases[0], parents[0]).filter((path) => theirs.has(path));
    if (shared.length > 0) yield { merge, parents, base: bases[0], shared };
  }
}

function conflictsOf(clone, parents) {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...parents];
  const { status, stdout, stderr } = spawnSync('git', args, { cwd: clone, encoding: 'utf8' });
  if (status > 1) throw new Error(`git merge-tree failed; it needs git 2.38: ${stderr}`);
  return new Set(names(stdout).slice(1));
}

/** Each gives the repository to serve, and a function that makes two commits the parties, or says that it cannot. */
const PARTIES = {
  worktrees(source, scratch) {
    const [clone, ...trees] = ['clone', 'ours', 'theirs'].map((name) => `${scratch}/${name}`);
    git('.', 'clone', '-q', '--shared', source, clone);
    for (const tree of trees) git(clone, 'worktree', 'add', '-q', '--detach', tree);
    // The service's own tree takes no part: with no files and no history it has no change.
    git(clone, 'switch', '-q', '--orphan', 'bench-idle');
    const place = (parents) => {
      const checkOut = (cwd, at) => spawnSync('git', ['checkout', '-q', '-f', '--detach', parents[at]], { cwd }).status;
      if (trees.map(checkOut).every((status) => status === 0)) return true;
      for (const tree of trees) git(tree, 'clean', '-qffdx');
      return false;
    };
    return { clone, place, query: '' };
  },
  branches(source, scratch) {
    const clone = `${scratch}/clone.git`;
    git('.', 'clone', '-q', '--shared', '--bare', source, clone);
    const place = (parents) => parents.map((parent, at) => git(clone, 'update-ref', `refs/heads/bench/${at}`, parent));
    return { clone, place, query: '&refs=bench/*&max_age_days=100000' };
  },
};

export async function benchMerges(source, { merges = 150, skip = 0, misses = false, as = 'worktrees' } = {}) {
  const { clone, place, query } = PARTIES[as](source, tempDirectory());
  const api = await start(clone);
  const total = { merges: 0, conflicts: 0, found: 0, clean: 0, alarms: 0, definitions: 0 };
  let seen = 0;
  try {
    for (const { merge, parents, base, shared } of mergesOf(clone)) {
      if (seen++ < skip) continue;
      if (!place(parents)) {
        console.log(`${merge} is passed over: the clone lacks some of its files`);
        continue;
      }
      const fleet = JSON.parse((await request(api, `/fleet?base=${base}${query}`)).body);
      const flagged = new Set(fleet.collisions.filter(({ kind }) => kind === 'lines').map(({ path }) => path));
      const conflicts = conflictsOf(clone, parents);
      // Git names a renamed file by its new path, and the fleet by the one that both sides began with.
      const origins = new Map(
        parents.flatMap((parent) => {
          const fields =
            conflicts.size > 0
              ? names(git(clone, 'diff-tree', '-r', '-z', '-M', '--diff-filter=R', '--name-status', base, parent))
              : [];
          return fields.flatMap((_, at) => (at % 3 === 0 ? [[fields[at + 2], fields[at + 1]]] : []));
        }),
      );
      const missed = [...conflicts].filter((path) => !flagged.has(path) && !flagged.has(origins.get(path)));
      const real = new Set([...conflicts].flatMap((path) => [path, origins.get(path)]));
      const alarms = [...flagged].filter((path) => !real.has(path));
      const definitions = fleet.collisions.filter(({ kind, breaks }) => kind === 'definition' || breaks);
      total.conflicts += conflicts.size;
      total.found += conflicts.size - missed.length;
      total.clean += shared.filter((path) => !real.has(path)).length;
      total.alarms += alarms.length;
      total.definitions += definitions.length;
      if (misses) {
        for (const path of missed) console.log(`missed ${merge} ${path}`);
        for (const path of alarms) console.log(`false alarm ${merge} ${path}`);
        for (const { kind, path, detail } of definitions) console.log(`break ${merge} ${kind} ${path} ${detail}`);
      }
      if (++total.merges === merges) break;
    }
  } finally {
    api.stop();
  }
  const { conflicts, found, clean, alarms, definitions } = total;
  heading(`${total.merges} merges of ${source} in which both sides changed a file, as ${as}`);
  if (conflicts > 0)
    report(`Conflicts found (${found} of ${conflicts})`, (100 * found) / conflicts, '%', { least: 95 });
  if (clean > 0)
    report(`False alarms (${alarms} of ${clean} files that merge)`, (100 * alarms) / clean, '%', { most: 3 });
  report('Rows of `definition` or with `breaks`, which git cannot judge', definitions, 'rows', {});
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      merges: { type: 'string', default: '150' },
      skip: { type: 'string', default: '0' },
      as: { type: 'string', default: 'worktrees' },
      misses: { type: 'boolean' },
    },
  });
  for (const source of positionals.length > 0 ? positionals : ['.'])
    await benchMerges(source, {
      merges: Number(values.merges),
      skip: Number(values.skip),
      misses: values.misses,
      as: values.as,
    });
}
