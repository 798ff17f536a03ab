// Where a session starts, and where its edits lie.
import fs from 'node:fs';
import t from 'tap';
import { agentIn, ledgerOf, openEpisodes, SHOP } from '../support/agent.js';
import { build } from '../support/build.js';
import { git, repository, tempDirectory, write } from '../support/git.js';
import { runCommand } from '../support/process.js';

const RULE = 'singular names';
const PACKAGES = ['bank', 'kiosk', 'mail', 'till'];
const MONOREPO = {
  ...Object.fromEntries(PACKAGES.map((name) => [`packages/${name}/lib/main.js`, `export const owner = '${name}';\n`])),
  'packages/till/vault/rate.js': 'export const staffDiscount = () => 0.4142;\n',
  'packages/till/.claude/settings.json': '{"permissions": {"deny": ["Read(./vault/**)"]}}',
  'tools/release.js': 'export const tag = 7;\n',
};
const firstFile = (text) => /^### ([^,:\s]+)/m.exec(text)?.[1];

t.test('a session in a package has its relative paths and its deny list', async (t) => {
  const root = repository(MONOREPO);
  const till = `${root}/packages/till`;
  const other = `${tempDirectory()}/other`;
  git(root, 'worktree', 'add', '-q', other);
  const env = { CLAUDE_PROJECT_DIR: till };
  for (const [session, cwd, more] of [
    ['here', till],
    ['moved', root, env],
    ['away', other, env],
  ]) {
    const agent = agentIn(cwd, { session, env: more });
    t.equal(firstFile(await agent.prompt('log the owner in lib/main.js')), 'packages/till/lib/main.js', session);
    t.notMatch(await agent.prompt('staffDiscount is wrong'), '0.4142');
  }
  t.match(await agentIn(root).prompt('staffDiscount is wrong'), '0.4142', 'the list is only that of the package');

  const context = async (...args) => (await runCommand(['context', '--no-cache', ...args], { cwd: till })).stdout;
  t.equal(firstFile(await context('--paths', 'lib/main.js')), 'packages/till/lib/main.js');
  t.equal(firstFile(await context('mend ../mail/lib/main.js:1')), 'packages/mail/lib/main.js');
  t.equal(
    firstFile(await context('--paths', 'tools/release.js')),
    'tools/release.js',
    'a path from the root still holds',
  );
  t.notMatch(await context('staffDiscount', '--agent', 'claude-code'), '0.4142');
});

t.test('an edit belongs to the worktree that holds it', async (t) => {
  const root = repository({ ...SHOP, '.gitignore': 'trees/\n' });
  const [nested, stranger] = [`${root}/trees/x`, repository(SHOP)];
  git(root, 'worktree', 'add', '-q', nested);
  const agent = agentIn(root);
  t.match(await agent.edit('trees/x/db/001.sql'), RULE);
  t.strictSame(ledgerOf(nested).at(-1).paths, ['db/001.sql']);
  t.equal(await agent.edit('db/001.sql'), '', 'the transcript is one');
  const edit = (cwd, tree) =>
    agentIn(cwd, { session: 'two' }).edit('', { tool_input: { file_path: `${tree}/db/001.sql` } });
  t.equal(await edit(root, stranger), '', 'another repository is not ours');
  t.notOk(fs.existsSync(`${stranger}/.ai`));
  t.match(await edit(tempDirectory(), stranger), RULE, 'but for an agent that is in none');
  await agent.end();
  t.strictSame(openEpisodes(nested), []);
});

t.test('a command that fails may have edited, a failed edit has not, and a deletion is an edit', async (t) => {
  const root = repository(SHOP);
  const agent = agentIn(root);
  await agent.start();
  const failed = (tool_name, tool_input) => agent.event('PostToolUseFailure', { tool_name, tool_input });
  t.equal(await failed('Edit', { file_path: `${root}/db/001.sql` }), '');
  fs.rmSync(`${root}/db`, { recursive: true });
  t.match(await failed('Bash', { command: 'rm -r db && make' }), RULE);
  const deletion = { tool_name: 'Delete', tool_input: { file_path: `${root}/db/001.sql` } };
  t.match(await agentIn(root, { agent: 'cursor' }).event('postToolUse', deletion), RULE);
});

t.test("a collision names no definition of a file that the user's own list denies", async (t) => {
  for (const isServed of [false, true]) {
    const source = (n) => ({ 'vault/rate.js': `export function staffDiscount() {\n  return ${n};\n}\n` });
    const root = repository(source(1));
    const other = `${tempDirectory()}/other`;
    git(root, 'worktree', 'add', '-q', other);
    write(root, source(2));
    write(other, source(3));
    const agent = agentIn(root, { flags: isServed ? ['--url', (await build(t, root)).url] : [] });
    write(agent.HOME, { '.claude/settings.json': '{"permissions": {"deny": ["Read(vault/**)"]}}' });
    t.notMatch(await agent.edit('vault/rate.js'), 'staffDiscount');
  }
});

t.test("a ticket's short id means the one of the session's package", async (t) => {
  const ticket = (name, at) => [
    `packages/${name}/backlog/tasks/task-7 - Work.md`,
    `---\nid: TASK-7\ntitle: Work\nstatus: To Do\n---\nRepaint the ${['red', 'green', 'blue', 'grey'][at]} sign.\n`,
  ];
  const root = repository({ ...MONOREPO, ...Object.fromEntries(PACKAGES.map(ticket)) });
  const cwd = `${root}/packages/till/lib`;
  const signs = (text) => text.match(/(?<=Repaint the )\w+/g);
  const context = async (...args) => (await runCommand(['context', '--no-cache', ...args], { cwd })).stdout;
  for (const [session, flags] of Object.entries({ alone: [], served: ['--url', (await build(t, root)).url] })) {
    const text = await agentIn(cwd, { session, flags }).prompt('Do task-7, please');
    t.strictSame(signs(text), ['grey'], session);
    t.notMatch(text, "owner = 'till'", 'and the directory does not come along');
  }
  t.strictSame(signs(await context('Do TASK-7')), ['grey']);
  t.strictSame(signs(await context('--issue', 'TASK-7')), ['grey']);
  t.strictSame(signs(await context('--issue', 'TASK-7', '--paths', 'packages/mail/lib')), ['blue'], 'paths outrank it');
});
