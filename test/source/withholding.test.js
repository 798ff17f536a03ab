import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import t from 'tap';
import { userDenials } from '../../dist/agent/user-denials.js';
import { claudeRules } from '../../dist/source/withholding/permissions.js';
import { build } from '../support/build.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';
import { runCommand } from '../support/process.js';
import { worktree } from '../work/trees.js';

const bid = (sum) => `def bid_for_rival():\n    return ${sum}\n`;
const denying = (...patterns) => JSON.stringify({ permissions: { deny: patterns.map((one) => `Read(${one})`) } });

t.test('a file of a change is withheld by the tree before it, and by the tree after', async (t) => {
  const untrack = (root) => git(root, 'rm', '-q', '--cached', 'deal/bid.py');
  const cases = {
    'untracked and ignored': [
      {},
      (root) => [untrack(root), write(root, { '.gitignore': 'bid.py\n', 'deal/bid.py': bid(7102) })],
    ],
    'untracked, ignored and gone': [{}, (root) => write(root, { 'deal/.gitignore': '*.py\n', 'deal/bid.py': null })],
    "untracked, and ignored by the clone's own list": [
      {},
      (root) => [untrack(root), write(root, { '.git/info/exclude': 'deal/\n' })],
    ],
    'moved under a list': [
      { '.aiignore': 'vault/\n' },
      (root) => write(root, { deal: null, 'vault/bid.py': bid(7101) }),
    ],
    'deleted with its own list': [{ 'deal/.aiignore': '*\n' }, (root) => write(root, { deal: null })],
    'edited as its list goes': [
      { '.aiexclude': 'deal/\n' },
      (root) => write(root, { '.aiexclude': null, 'deal/bid.py': bid(7102) }),
    ],
    'deleted as its encryption goes': [
      { '.gitattributes': 'deal/* filter=git-crypt\n' },
      (root) => write(root, { '.gitattributes': '', deal: null }),
    ],
    "deleted with an agent's list": [{ 'deal/.cursorignore': '*\n' }, (root) => write(root, { deal: null }), 'cursor'],
    "edited as an agent's rule goes": [
      { '.claude/settings.json': denying('deal/**') },
      (root) => write(root, { '.claude/settings.json': '{}', 'deal/bid.py': bid(7102) }),
      'claude-code',
    ],
  };
  for (const [name, [files, change, agent]] of Object.entries(cases)) {
    const root = repository({ 'open.py': 'rate = 5501\n', 'deal/bid.py': bid(7101), ...files });
    git(root, 'checkout', '-qb', 'work');
    write(root, { 'open.py': 'rate = 5502\n' });
    change(root);
    const api = await build(t, root);
    const told = async () =>
      (await api.render({ changes: true, agent, only: ['change'] })).text +
      JSON.stringify(await api.get('/changes', agent && { agent }));
    const uncommitted = await told();
    commit(root);
    // A bare number may occur in a commit's id.
    for (const text of [uncommitted, await told()])
      t.strictSame(
        [/rate = 5501/.test(text), /return 710\d|bid_for_rival/.test(text), /deal\/bid/.test(text)],
        [true, false, true],
        name,
      );
  }
});

t.test("a collision names nothing of a file that either party's lists deny", async (t) => {
  const root = repository({ 'bid.py': bid(1), 'plan.py': bid(1).replace('bid', 'plan') });
  const [ours, theirs] = [worktree(root), worktree(root)];
  write(ours, { 'bid.py': bid(2), 'plan.py': bid(2).replace('bid', 'plan') });
  write(theirs, { 'bid.py': bid(3), 'plan.py': bid(3).replace('bid', 'plan'), '.geminiignore': 'bid.py\n' });
  const api = await build(t, root);
  const named = async (query) =>
    (await api.get('/fleet', query)).collisions.map(({ path, definition }) => [path, definition]);
  t.strictSame(await named({}), [
    ['bid.py', 'bid_for_rival'],
    ['plan.py', 'plan_for_rival'],
  ]);
  t.strictSame(await named({ agent: 'gemini', deny: 'plan.*' }), [
    ['bid.py', undefined],
    ['plan.py', undefined],
  ]);
  const { text } = await api.render({ changes: true, worktree: ours, agent: 'gemini', only: ['collisions'] });
  t.strictSame([text.includes('plan_for_rival'), text.includes('bid_for_rival')], [true, false]);
});

t.test('the diff of a notebook is that of its cells', async (t) => {
  const notebook = (source, text) =>
    JSON.stringify({ cells: [{ cell_type: 'code', source: [source], outputs: [{ text }] }] }, null, 1);
  const api = await build(t, { 'a.ipynb': notebook('rate = 1\n', 'salary 90210') });
  write(api.root, { 'a.ipynb': notebook('rate = 2\n', 'salary 90211') });
  const { text } = await api.render({ changes: true, only: ['change'] });
  t.match(text, /-rate = 1\n\+rate = 2\n/);
  t.notMatch(text, /salary/);
});

t.test("each vendor's lists bind its agent", async (t) => {
  const root = repository({
    ...Object.fromEntries(
      [
        'a/vault/k.txt',
        'a/top/k.txt',
        'top/k.txt',
        'x.cfg',
        'ok.cfg',
        'pin.cfg',
        'local/k.txt',
        'cur/k.txt',
        'gem/k.txt',
        'hid/k.txt',
        'GEMINI.local.md',
      ].map((path) => [path, 'text\n']),
    ),
    '.gitignore': 'settings.local.json\n.aiignore\n',
    '.claude/settings.json': denying('/pin.cfg', 'vault/**', '/top/**', '*.cfg', '!ok.cfg', '!pin.cfg', '!k.txt'),
    '.cursor/cli.json': denying('cur/**'),
    '.gemini/settings.json': JSON.stringify({ context: { fileFiltering: { customIgnoreFilePaths: ['conf/more'] } } }),
    'conf/more': 'gem/\n',
  });
  write(root, { '.claude/settings.local.json': denying('./local/**') });
  const tree = worktree(root);
  write(tree, { 'hid/.aiignore': '*\n' });
  const api = await build(t, root);
  const listed = async (query) =>
    (await api.get('/objects', { worktree: tree, ...query })).objects.map(({ path }) => path);
  const all = await listed();
  const denied = async (query) => {
    const open = await listed(query);
    return all.filter((path) => !open.includes(path)).sort();
  };
  t.notOk(
    all.some((path) => /^hid|local\.md/.test(path)),
    'an ignored list binds, and a personal file is never served',
  );
  t.strictSame(await denied({ agent: 'claude-code' }), [
    'a/vault/k.txt',
    'local/k.txt',
    'pin.cfg',
    'top/k.txt',
    'x.cfg',
  ]);
  t.strictSame(await denied({ agent: 'cursor' }), ['cur/k.txt']);
  t.strictSame(await denied({ agent: 'gemini' }), ['gem/k.txt']);
  t.strictSame(await denied({ deny: JSON.stringify(['*.cfg', '!x.cfg', '# another', '!ok.cfg']) }), [
    'ok.cfg',
    'pin.cfg',
  ]);
});

t.test('an absolute rule holds wherever it reaches the root', async (t) => {
  const anchors = { directory: '/c/Users/ann/shop', home: '/c/Users/ann', slash: '/c/Users/ann/.claude' };
  const cases = {
    '//c/users/*/shop/keys/**': ['/keys/**'],
    '~/shop/keys': ['/keys'],
    '~/**': ['/**'],
    '//**/shop/a.txt': ['/a.txt', '/**/shop/a.txt'],
    '../shop/a.txt': ['/a.txt'],
    '//d/shop/**': [],
    '/docs/**': [],
  };
  for (const [rule, patterns] of Object.entries(cases))
    t.strictSame(
      claudeRules(denying(rule), anchors).map(({ pattern }) => pattern),
      patterns,
      rule,
    );
});

t.test("a package's settings hold for a session that starts there", async (t) => {
  process.env.HOME = tempDirectory();
  delete process.env.CLAUDE_CONFIG_DIR;
  const root = repository({ 'apps/[web]/.claude/settings.json': denying('*.sql', '/keys/**') });
  t.equal(await userDenials('claude-code', root), undefined);
  t.strictSame(await userDenials('claude-code', root, `${root}/apps/[web]`), [
    '# apps/[web]/.claude/settings.json',
    '/apps/\\[web\\]/**/*.sql',
    '/apps/\\[web\\]/keys/**',
  ]);
});

t.test('the cache keeps no secret, and nothing of a worktree that is gone', async (t) => {
  const cache = tempDirectory();
  const holds = (text) => spawnSync('grep', ['-rqaF', text, cache]).status === 0;
  const root = repository({
    'docs/adr/0001-queue.md': '# Queue\n\nIt is at `amqp://jobs:w4lnutTree77@mq/live`.\n',
    'AGENTS.md': 'Read @https://ci:h4zelBush55@wiki/rules.md\n',
  });
  const tree = worktree(root);
  write(tree, { 'plan.md': '# Buying Quuxcorp\n' });
  const index = (repo) => runCommand(['context', '--repo', repo, '--cache-dir', cache, 'queue']);
  await index(root);
  await index(tree);
  t.strictSame(['w4lnutTree77', 'h4zelBush55', 'Quuxcorp'].map(holds), [false, false, true]);
  fs.rmSync(tree, { recursive: true });
  await index(root);
  t.notOk(holds('Quuxcorp'));
});
