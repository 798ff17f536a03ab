import { execFileSync } from 'node:child_process';
import t from 'tap';
import { batched } from '../../dist/common/base/batched.js';
import { fleetText } from '../../dist/service/mcp/answers.js';
import { Git } from '../../dist/source/git.js';
import { locate } from '../../dist/source/location.js';
import { readForks } from '../../dist/work/changes/forks.js';
import { build } from '../support/build.js';
import { refused } from '../support/client.js';
import { commit, git, link, repository, tempDirectory, write } from '../support/git.js';
import { runCommand, serveFor } from '../support/process.js';
import { branch, clone, loan, worktree } from './trees.js';

const LOAN = 'src/loan.py';
const edit = (fields) => ({ [LOAN]: loan(fields) });
const CALLER = { 'web/due.py': 'from src.loan import loan_days\n\ndue = loan_days(member)\n' };
const names = ({ branches = [] }) => branches.map(({ ref, merged }) => (merged ? `${ref} merged` : ref));
const rows = ({ collisions }) => collisions.map(({ kind, worktrees }) => `${kind} ${worktrees.join(' ')}`);

t.test('which refs are parties', async (t) => {
  const hub = repository(edit());
  for (const name of ['a/deep/one', 'held', 'ahead', 'tracked', 'joined', 'squashed'])
    branch(hub, name, { [`${name}.txt`]: name });
  git(hub, 'branch', 'unstarted');
  git(hub, 'merge', '-q', '--no-ff', 'joined');
  git(hub, 'merge', '-q', '--squash', 'squashed');
  commit(hub);
  const root = clone(hub);
  const longAgo = { ...process.env, GIT_COMMITTER_DATE: '2001-01-01T00:00:00Z' };
  const identity = ['-c', 'user.name=t', '-c', 'user.email=t@example.com'];
  const old = execFileSync('git', [...identity, 'commit-tree', '-p', 'main', '-m', 'old', 'main^{tree}'], {
    cwd: root,
    env: longAgo,
  });
  git(root, 'update-ref', 'refs/remotes/origin/old', old.toString().trim());
  git(root, 'tag', 'origin/tag', 'origin/ahead');
  commit(worktree(root, { branch: 'held', from: 'origin/held' }), { more: '' });
  worktree(root, { branch: 'ahead', from: 'origin/ahead~' });
  worktree(root, { branch: 'renamed', from: 'origin/tracked' });
  git(root, 'branch', '--no-track', 'local', 'origin/a/deep/one');
  const api = await build(t, root, { start: false });
  const recent = [
    'origin/a/deep/one',
    'origin/ahead',
    'origin/joined merged',
    'origin/squashed merged',
    'origin/unstarted',
  ];
  const cases = [
    [{ refs: 'origin/*' }, recent],
    [{ refs: '*' }, ['local', ...recent]],
    [{ refs: 'o*/*e*/*e' }, ['origin/a/deep/one']],
    [{ refs: '["origin/*", "!*d"]' }, ['origin/a/deep/one']],
    [{ refs: 'origin/o*', max_age_days: 100_000 }, ['origin/old']],
    [{ refs: 'origin' }, []],
    [{ refs: '--all' }, []],
  ];
  for (const [query, expected] of cases)
    t.strictSame(names(await api.get('/fleet', query)), expected, JSON.stringify(query));
  t.equal((await api.get('/fleet')).branches, undefined, 'none unless asked');
  t.match((await api.get('/fleet', { refs: 'origin/o*', max_age_days: 100_000 })).branches, [
    { ahead: 1, behind: 0, last_change: '2001-01-01T00:00:00Z', uncommitted: undefined },
  ]);
});

t.test('a look follows pushes, deletions, the base and the served lists, and redoes nothing else', async (t) => {
  const root = repository(edit());
  branch(root, 'one', edit({ days: 1 }));
  const api = await build(t, root, { start: false, refs: ['*'] });
  const diffOfOne = () => api.service.work.lastView.parties.find(({ id }) => id === 'one').diff;
  t.strictSame(rows(await api.get('/fleet')), []);
  const first = diffOfOne();
  branch(root, 'two', edit({ days: 2 }));
  t.strictSame(rows(await api.get('/fleet')), ['lines one two']);
  t.equal(diffOfOne(), first);
  commit(root, { other: '' });
  t.match(await api.get('/fleet'), {
    branches: [{ behind: 1 }, { behind: 1 }],
    collisions: [{ definition: 'loan_days' }],
  });
  t.equal(diffOfOne().files, first.files);
  write(root, { 'src/.aiignore': 'loan.py\n' });
  t.notMatch(JSON.stringify(await api.get('/fleet')), 'loan_days');
  write(root, { 'src/.aiignore': null });
  git(root, 'pack-refs', '--all');
  git(root, 'branch', '-D', 'two');
  t.strictSame(names(await api.get('/fleet')), ['one']);
});

t.test('a commit is answered as its checkout would be', async (t) => {
  const root = repository({
    ...edit(),
    'gone.py': 'gone = 1\n',
    'AGENTS.md': 'Days are whole. See `gone.py` and `build/out.js`.\n',
    '.gitignore': 'build/\n',
    '.beads/issues.jsonl':
      '{"id":"bd-1","title":"Longer loans","status":"open"}\n{"id":"bd-2","title":"Fees","status":"open"}\n',
  });
  const head = branch(root, 'next', {
    ...edit({ days: 14 }),
    ...CALLER,
    'gone.py': null,
    'CLAUDE.md': link('AGENTS.md'),
    'outside.py': link('/etc/hostname'),
    '.gitattributes': '*.gen.py linguist-generated\nkept.gen.py -linguist-generated\n',
    'src/a.gen.py': 'a = 1\n',
    'src/kept.gen.py': 'b = 1\n',
    'large.txt': 'word '.repeat(300_000),
    'empty.py': '',
    '.env': 'PIN=1\n',
    '.cursor/rules/out.mdc': '---\nglobs: build/*.js\n---\nNever edit these.\n',
  });
  const [api, mirror, checkout] = [
    await build(t, root),
    await build(t, clone(root, '--bare')),
    await build(t, clone(root, '--branch=next')),
  ];
  const answers = async (service, tree) => {
    const { fingerprint, kinds, diagnostics, repository } = await service.get('/repository', tree);
    return [
      { fingerprint, kinds, diagnostics, git: repository.git },
      await service.get('/objects', tree),
      await service.get('/guidance', tree),
      await service.get('/symbols', { name: 'loan_days', ...tree }),
      await service.object('issue/bd-2', tree),
      (await service.get('/changes', tree)).files,
      (await service.render({ intent: 'loan_days is too short', ...tree })).text,
    ];
  };
  const expected = await answers(checkout, {});
  t.strictSame(await answers(api, { ref: 'next' }), expected, 'beside a work tree');
  t.strictSame(await answers(mirror, { ref: 'next' }), expected, 'in a bare repository');

  const { workspace } = api.service;
  const [served, atRef] = [await workspace.current(undefined, true), await workspace.currentAt('next', true)];
  t.equal(atRef.snapshot.objectAt('.gitignore'), served.snapshot.objectAt('.gitignore'), 'unchanged files are shared');
  git(root, 'tag', '-a', '-m', 'one', 'v1', head);
  write(root, edit({ days: 99 }));
  for (const [ref, days] of [
    ['v1', 14],
    [head, 14],
    ['next~1', 21],
    ['refs/heads/next', 14],
    ['main', 21],
  ])
    t.match((await api.get('/object', { uri: LOAN, ref })).content, `return ${days}`, ref);
  for (const ref of ['nowhere', '--output=x', 'main..next', 'next:src', ':/next'])
    refused(t, await api.ask('/objects', { ref }), 404, 'no branch, tag or commit', ref);
  for (const route of ['/objects', '/changes'])
    refused(t, await api.ask(route, { ref: 'next', worktree: 'main' }), 400, 'not both', route);
});

t.test('a bare repository follows its HEAD, which is also its base', async (t) => {
  const work = repository(edit());
  const hub = clone(work, '--bare');
  git(hub, 'branch', '-m', 'main', 'develop');
  const api = await serveFor(t, hub, { args: ['--refs', 'fix/*', 'master'] });
  commit(work, edit({ days: 7 }));
  git(work, 'push', '-q', hub, 'main:develop');
  t.match((await api.get('/object', { uri: LOAN })).content, 'return 7');
  git(work, 'push', '-q', hub, `${branch(work, 'x', edit({ days: 8 }))}:refs/heads/master`);
  t.match(await api.get('/fleet'), {
    base: 'develop',
    worktrees: { length: 0 },
    branches: [{ ref: 'master', ahead: 1 }],
  });
  t.match((await api.compile({ paths: [LOAN] })).diagnostics, [
    { code: 'concurrent_edit', message: /master is changing/ },
  ]);
  for (const route of [
    '/worktrees',
    '/changes',
    '/review',
    '/continuity',
    '/lifecycle/episodes',
    '/lifecycle/recovery',
    '/lifecycle/runtime',
  ])
    t.equal((await api.ask(route)).status, 200, route);
  const { text } = await api.raw('/mcp/agent', {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'fleet', arguments: {} } }),
  });
  t.match(text, /HEAD of a bare repository.*No collisions.*- master: changes src\/loan\.py/);
  git(hub, 'symbolic-ref', 'HEAD', 'refs/heads/none');
  refused(t, await api.ask('/objects'), 503, 'has no commit');
});

t.test("a ref is bound by its own lists and by the served tree's", async (t) => {
  const secret = (word) => `def ${word}():\n    pass\n`;
  const root = repository({
    '.aiignore': 'ours.py\n',
    '.cursorignore': 'cursor.py\n',
    'ours.py': secret('old_quince'),
  });
  const files = { 'ours.py': secret('quince'), 'theirs.py': secret('medlar'), 'cursor.py': secret('sloe') };
  branch(root, 'open', { ...files, '.aiignore': link('lists/ai'), 'lists/ai': 'theirs.py\n', '.cursorignore': null });
  for (const api of [await build(t, root), await build(t, clone(root, '--bare'))]) {
    const ask = async (query) =>
      JSON.stringify([
        (await api.get('/objects', query)).objects.filter(({ path }) => path.endsWith('.py')),
        await api.get('/changes', query),
        await api.get('/review', query),
        (await api.render({ ...query, changes: true })).text,
        ...(await Promise.all(
          Object.keys(files).map(async (uri) => (await api.ask('/object', { ...query, uri })).text),
        )),
      ]);
    t.strictSame([...new Set((await ask({ ref: 'open' })).match(/quince|medlar|sloe/g))], ['sloe']);
    t.notMatch(await ask({ ref: 'open', agent: 'cursor' }), /quince|medlar|sloe/);
  }
});

t.test("what a stranger pushes changes nobody else's answer", async (t) => {
  const root = repository(edit());
  branch(root, 'rename', edit({ name: 'term' }));
  branch(root, 'use', CALLER);
  const hub = clone(root, '--bare');
  const api = await build(t, hub);
  const honest = async () => {
    const { branches, collisions, incomplete = [] } = await api.get('/fleet', { refs: '*' });
    const isHonest = (ref) => ref === 'rename' || ref === 'use';
    return [
      branches.filter(({ ref }) => isHonest(ref)),
      collisions.filter(({ worktrees }) => worktrees.every(isHonest)),
      incomplete.filter(isHonest),
      await api.get('/object', { uri: LOAN, ref: 'use' }),
      await api.get('/object', { uri: LOAN }),
    ];
  };
  const before = await honest();
  t.match(before[1], [{ breaks: [{ changed_by: 'rename', used_by: 'use' }] }]);
  const pushes = {
    '--output=written': edit({ days: 1 }),
    'hides-all': { '.aiignore': '*\n', '.gitignore': '*\n', ...edit({ days: 2 }) },
    'huge-list': { '.aiignore': 'a\n'.repeat(30_000), ...edit({ days: 3 }) },
    'broken-layer': { '.ai/manifest.yaml': 'schema: [\n', ...edit({ days: 4 }) },
    'odd-paths': { '--cached': '', ':(glob)*': '', 'line\nbreak.py': 'a = 1\n' },
    wide: Object.fromEntries(Array.from({ length: 301 }, (_, at) => [`many/${at}.py`, `a = ${at}\n`])),
    [git(root, 'rev-parse', 'use')]: edit({ days: 5 }),
  };
  for (const [name, files] of Object.entries(pushes)) {
    git(root, 'switch', '-q', '--detach', 'main');
    write(root, files);
    git(root, 'add', '-f', '.');
    git(root, 'push', '-q', hub, `${commit(root)}:refs/heads/${name}`);
  }
  git(hub, 'tag', 'use', 'hides-all');
  git(hub, 'update-ref', 'refs/heads/unrelated', git(hub, 'commit-tree', '-m', 'alone', 'main^{tree}'));
  t.strictSame(await honest(), before);
  const fleet = await api.get('/fleet', { refs: '*' });
  t.strictSame(fleet.incomplete, ['hides-all', 'huge-list', 'unrelated', 'wide']);
  t.match(
    fleetText(fleet, ''),
    /^Collisions may be missing here[\s\S]*Merge order: [\s\S]*Branches with no worktree[\s\S]*- use: changes web\/due\.py/,
  );
  t.match((await api.get('/object', { uri: LOAN, ref: '--output=written' })).content, 'return 1\n');
  t.match(
    (await api.get('/object', { uri: LOAN, ref: git(root, 'rev-parse', 'refs/heads/use') })).content,
    'return 21',
  );
  for (const ref of ['huge-list', 'broken-layer']) refused(t, await api.ask('/objects', { ref }), 503, /\.ai/, ref);
});

t.test('branches in other kinds of repository', async (t) => {
  const LAYER = { 'app/.ai/manifest.yaml': 'schema: ai-repository/v1\n' };
  const under = (prefix, files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [prefix + path, text]));
  const make = (prefix, ...flags) => {
    const root = tempDirectory();
    git(root, 'init', '-q', '-b', 'main', ...flags);
    commit(root, { ...under(prefix, edit()), ...(prefix && LAYER) });
    branch(root, 'rename', under(prefix, edit({ name: 'term' })));
    branch(root, 'use', under(prefix, CALLER));
    return root;
  };
  const cacheDirectory = tempDirectory();
  const cached = clone(make(''), '--bare');
  await (await build(t, cached, { cacheDirectory })).service.saveCache();
  const cases = {
    'a root below the top': [`${make('app/')}/app`],
    'SHA-256': [make('', '--object-format=sha256')],
    'bare, from the cache': [cached, { cacheDirectory }],
  };
  for (const [title, [root, options]] of Object.entries(cases)) {
    const api = await build(t, root, options);
    t.strictSame(rows(await api.get('/fleet', { refs: '*' })), ['definition rename use'], title);
    t.match((await api.get('/object', { uri: LOAN, ref: 'rename' })).content, 'def term', title);
    t.match((await api.get('/object', { uri: LOAN })).content, 'def loan_days', title);
  }

  const source = make('');
  git(source, 'config', 'uploadpack.allowFilter', 'true');
  const partial = clone(`file://${source}`, '--filter=blob:none');
  const api = await build(t, partial, { refs: ['origin/*'] });
  t.strictSame(
    (await api.get('/fleet')).incomplete,
    ['origin/rename', 'origin/use'],
    'a partial clone that lacks their files',
  );
  for (const name of ['rename', 'use'])
    execFileSync('git', ['diff', `main...origin/${name}`], { cwd: partial, env: { PATH: process.env.PATH } });
  t.match(await api.get('/fleet'), { incomplete: undefined, total_collisions: 1 }, 'until they are fetched');
});

t.test('past the limit, the oldest branches are named as not compared', async (t) => {
  const root = repository(edit());
  const head = branch(root, 'b', { file: '' });
  const input = Array.from({ length: 500 }, (_, at) => `create refs/heads/a${at} ${head}~\n`).join('');
  execFileSync('git', ['update-ref', '--stdin'], { cwd: root, input });
  const { branches, incomplete, diagnostics } = await (await build(t, root, { start: false })).get('/fleet', {
    refs: '*',
  });
  t.match([branches.length, incomplete.length, diagnostics], [500, 1, [{ code: 'incomplete' }]]);
});

t.test('the review tells of branches, and whom to wait for', async (t) => {
  const cwd = repository(edit());
  branch(cwd, 'use', CALLER);
  branch(cwd, 'rename', edit({ name: 'term' }));
  const review = (...flags) => runCommand(['review', '--no-cache', '--ref', 'rename', ...flags], { cwd });
  t.match(await review(), { code: 0, stdout: /^No findings in 1 changed file/ });
  t.match(await review('--refs', '*'), {
    code: 0,
    stdout:
      /^src\/loan\.py:1: Against use: Your change replaces loan_days with term, and use adds[\s\S]*\nMerge after use\. /,
  });
});

t.test('how commits stand to a base is what git says of each', async (t) => {
  const root = repository();
  const commits = [git(root, 'rev-parse', 'HEAD')];
  let seed = 7;
  const pick = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return commits.at(-1 - (seed % Math.min(commits.length, 8)));
  };
  for (let at = 1; at < 40; at++) {
    const parents = at === 20 ? [] : [...new Set(at % 3 ? [pick()] : [pick(), pick()])];
    commits.push(git(root, 'commit-tree', ...parents.flatMap((parent) => ['-p', parent]), '-m', at, 'HEAD^{tree}'));
  }
  const lines = (...args) =>
    git(root, ...args)
      .split('\n')
      .filter(Boolean);
  for (const tips of [[commits[30]], [commits[36], commits[24]]]) {
    const forks = await readForks(new Git(), locate(root), commits, tips);
    const faults = commits.filter((head, at) => {
      const { own, behind, mergeBase } = forks[at];
      if (own.length !== lines('rev-list', head, '--not', ...tips).length) return true;
      if (!mergeBase) return own.length !== lines('rev-list', head).length;
      return (
        behind.length !== lines('rev-list', ...tips, '--not', head).length ||
        !lines('merge-base', '--all', head, ...tips).includes(mergeBase)
      );
    });
    t.strictSame(faults, []);
  }
});

t.test('questions that are asked together share a call, and one that fails does so alone', async (t) => {
  const calls = [];
  const halve = batched(async (numbers) => {
    calls.push(numbers);
    if (numbers.includes(3)) throw new Error('odd');
    return numbers.map((number) => number / 2);
  });
  const answers = await Promise.all([2, 3, 4, 6].map((number) => halve('', number).catch(({ message }) => message)));
  t.strictSame(
    [answers, calls[0]],
    [
      [1, 'odd', 2, 3],
      [2, 3, 4, 6],
    ],
  );
});
