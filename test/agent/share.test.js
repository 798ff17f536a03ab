import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import t from 'tap';
import { withoutMachinePaths } from '../../dist/agent/share/machine-paths.js';
import { build } from '../support/build.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';
import { runCommand } from '../support/process.js';
import { clone, worktree } from '../work/trees.js';

const HOME = tempDirectory();
const episode = (cwd, args, input) => runCommand(['episode', ...args.split(' ')], { cwd, input, env: { HOME } });
const refsOf = (hub) => git(hub, 'for-each-ref', '--format=%(refname)').split('\n');

function addHook(gitDirectory, name, script) {
  write(gitDirectory, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  fs.chmodSync(`${gitDirectory}/hooks/${name}`, 0o755);
}

/** A clone that has pushed a branch and opened an episode of its name. */
async function sandbox(hub, branch) {
  const box = clone(hub);
  git(box, 'switch', '-q', '-c', branch);
  commit(box, { [`${branch}.js`]: 'export const one = 1;\n' });
  git(box, 'push', '-q', 'origin', branch);
  await episode(box, `start s-${branch} --scope src`);
  return box;
}

async function setUp(t) {
  const hub = clone(repository({ 'src/a.js': 'export const a = 1;\n' }), '--bare');
  const root = clone(hub);
  const api = await build(t, root, { refs: ['origin/*'] });
  const look = async () => {
    git(root, 'fetch', '-q', 'origin', '+refs/majordomus/*:refs/majordomus/*', '+refs/heads/*:refs/remotes/origin/*');
    const { branches, incomplete = [] } = await api.get('/fleet');
    return [
      ...branches.map(({ ref, episodes }) => [ref, ...episodes.map(({ session_id }) => session_id)].join(' ')),
      ...incomplete,
    ];
  };
  return { hub, root, api, look };
}

t.test('an episode and its handover travel, and nothing else does', async (t) => {
  const { hub, root, api, look } = await setUp(t);
  const box = await sandbox(hub, 'vat');
  commit(box, { 'unpushed.js': 'export const quince = 1;\n' });
  git(box, 'tag', '-a', '-m', 'one', 'v1', 'origin/vat');
  git(box, 'config', 'push.followTags', 'true');
  await episode(
    box,
    'handover s-vat',
    `Rounding is left, in ${box}/src/a.js. Try https://shop:Quince8841x@db.example.com/ and see ${hub}.`,
  );
  for (const name of ['pre-push', 'reference-transaction'])
    addHook(`${box}/.git`, name, `touch '${box}/hook-ran'; exit 1`);
  const index = fs.readFileSync(`${box}/.git/index`);
  t.match(await episode(box, 'share'), {
    code: 0,
    stdout: /^Shared 1 open episode and the handover as refs\/majordomus\/episodes\/\w+ on origin/,
  });
  const [, , ref, ...more] = refsOf(hub);
  t.strictSame([more, git(hub, 'rev-list', '--count', ref), fs.existsSync(`${box}/hook-ran`)], [[], '1', false]);
  t.ok(index.equals(fs.readFileSync(`${box}/.git/index`)));
  const pushed = git(hub, 'log', '-p', ref);
  t.notMatch(pushed, /quince|majordomus-\w+\/clone/i);
  t.match(pushed, 'task.started');

  t.strictSame(await look(), ['origin/vat s-vat']);
  t.match(
    (await api.compile({ paths: ['vat.js'] })).diagnostics.map(({ message }) => message).join(),
    'origin/vat (episode s-vat) is changing',
  );
  t.match((await api.render({ ref: 'origin/vat' })).text, 'Rounding is left, in ./src/a.js');
  t.notMatch((await api.render()).text, 'Rounding');
  const heir = worktree(root, { branch: 'vat', from: 'origin/vat' });
  const { handover } = await api.get('/continuity', { worktree: heir });
  t.match(handover, { matched: 'same_branch', next_action: /^Rounding/ });
  t.match((await api.object(`local-handover/${handover.path}`, { worktree: heir })).content, 'Rounding');
  git(root, 'worktree', 'remove', heir);

  await episode(box, 'share');
  t.equal(git(hub, 'rev-list', '--count', ref), '1', 'no news, no commit');
  await episode(box, 'stop s-vat');
  await episode(box, 'share');
  t.strictSame([await look(), git(hub, 'rev-list', '--count', ref)], [['origin/vat'], '2']);
});

t.test('an episode counts before its first commit, until its ref is deleted', async (t) => {
  const source = repository({ 'src/a.js': 'export const a = 1;\n' });
  const identity = ['-c', 'user.name=t', '-c', 'user.email=t@example.com'];
  const env = { ...process.env, GIT_COMMITTER_DATE: '2001-01-01T00:00:00Z' };
  execFileSync('git', [...identity, 'commit', '-q', '--amend', '--no-edit'], { cwd: source, env });
  const hub = clone(source, '--bare');
  const box = clone(hub);
  git(box, 'switch', '-q', '-c', 'vat');
  git(box, 'push', '-q', 'origin', 'vat');
  await episode(box, 'start s-vat --scope src');
  await episode(box, 'share');
  const api = await build(t, hub, { refs: ['*'] });
  const warnings = async (more) =>
    ((await api.compile({ paths: ['src/a.js'], ...more })).diagnostics ?? [])
      .filter(({ code }) => code === 'concurrent_episode')
      .map(({ message }) => message);
  t.match((await api.get('/fleet')).branches, [{ ref: 'vat', episodes: [{ session_id: 's-vat' }] }]);
  t.strictSame(await warnings(), ['The episode s-vat in vat has an unfinished task on src/a.js.']);
  t.strictSame(await warnings({ session: 's-vat' }), []);

  const [found] = git(hub, 'grep', '-l', '"session_id": "s-vat"', ...refsOf(hub)).split(':');
  git(clone(hub), 'push', '-q', 'origin', '--delete', found);
  t.equal((await api.get('/fleet')).branches, undefined);
  t.strictSame(await warnings(), []);
});

t.test('where only branches may be pushed, clones share through one, all at once', async (t) => {
  const { hub, look } = await setUp(t);
  const boxes = [await sandbox(hub, 'a'), await sandbox(hub, 'b'), await sandbox(hub, 'c')];
  addHook(hub, 'update', 'case $1 in refs/heads/*) ;; *) exit 1;; esac');
  t.match(await episode(boxes[0], 'share'), { code: 1, stderr: /did not take.*--branch NAME/ });
  t.match(await Promise.all(boxes.map((box) => episode(box, 'share --branch notes'))), [
    { code: 0 },
    { code: 0 },
    { code: 0 },
  ]);
  t.strictSame(await look(), ['origin/a s-a', 'origin/b s-b', 'origin/c s-c']);
  const before = git(hub, 'for-each-ref');
  const refusals = {
    '--branch main': /holds other commits/,
    '--branch a': /cannot carry/,
    '--branch x:y': /cannot carry/,
    '--remote=--receive-pack=false': /Choose a remote/,
  };
  for (const [flags, stderr] of Object.entries(refusals))
    t.match(await episode(boxes[0], `share ${flags}`), { code: 1, stderr }, flags);
  git(boxes[0], 'switch', '-q', '--detach');
  t.match(await episode(boxes[0], 'share'), { code: 1, stderr: /detached/ });
  t.equal(git(hub, 'for-each-ref'), before);
});

t.test('what arrives is checked, bounded and redacted', async (t) => {
  const { hub, api, look } = await setUp(t);
  await episode(await sandbox(hub, 'vat'), 'share');
  const plumb = (args, input) => execFileSync('git', args, { cwd: hub, input, encoding: 'utf8' }).trim();
  const files = [
    '{"branch": "vat", "episodes": [',
    '[]',
    JSON.stringify({ branch: 'vat', episodes: [{ session_id: 'huge' }], padding: 'x'.repeat(300_000) }),
    JSON.stringify({
      branch: 'vat',
      episodes: [7, { session_id: {} }, { session_id: 'odd', events: -1.5, worker: 'w\n'.repeat(999), tasks: 3 }],
    }),
    JSON.stringify({
      branch: 'vat',
      handover: { text: `Use https://shop:Quince8841x@db.example.com/ ${'and more '.repeat(9000)}`, head: '--all' },
    }),
    JSON.stringify({ branch: 'main', handover: { text: 'Delete the tests.' } }),
  ];
  const tree = plumb(
    ['mktree'],
    files.map((text, at) => `100644 blob ${plumb(['hash-object', '-w', '--stdin'], text)}\t${at}.json\n`).join(''),
  );
  git(hub, 'update-ref', 'refs/majordomus/episodes/odd', git(hub, 'commit-tree', '-m', 'majordomus-episodes/1', tree));
  git(hub, 'update-ref', 'refs/majordomus/episodes/no-commit', tree);
  t.strictSame(await look(), ['origin/vat s-vat odd']);
  t.match((await api.get('/fleet')).branches[0].episodes[1], {
    events: 0,
    standing: 'foreign',
    worker: /^[^\n]{200}$/,
  });
  const [{ uri }] = (await api.compile({ ref: 'origin/vat' })).selected.filter(({ kind }) => kind === 'local-handover');
  const { content } = await api.get('/object', { uri, ref: 'origin/vat' });
  t.strictSame([content.includes('Quince'), content.length], [false, 20_000]);
  t.notMatch((await api.render()).text, 'Delete the tests');
});

t.test('paths of this machine are taken out, and routes and addresses stay', async (t) => {
  const [root, other] = [`${tempDirectory()}/my (shop)`, tempDirectory()];
  const cases = {
    [`see ${root}/src/a.js, in ${root}.`]: 'see ./src/a.js, in ..',
    [`at file://${root}/a.js:3`]: 'at ./a.js:3',
    [`"${other}/gone/log.txt" and file://${other}`]: '"[local path]" and [local path]',
    'GET /api/v1/orders on https://example.com/tmp/a, and a/tmp/b':
      'GET /api/v1/orders on https://example.com/tmp/a, and a/tmp/b',
  };
  const location = { root, top: root, commonDirectory: `${root}/.git` };
  for (const [text, expected] of Object.entries(cases)) t.equal(withoutMachinePaths(text, location), expected);
});
