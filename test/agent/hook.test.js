import fs from 'node:fs';
import t from 'tap';
import { agentIn, ledgerOf, openEpisodes, SHOP, TASK } from '../support/agent.js';
import { build } from '../support/build.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';
import { runCommand } from '../support/process.js';

const CODE = 'line.listPrice';
const RULE = 'singular names';

function worktreeOf(root, branch) {
  const path = `${tempDirectory()}/${branch}`;
  git(root, 'worktree', 'add', '-q', '-b', branch, path);
  return path;
}

for (const isServed of [false, true]) {
  t.test(`a session ${isServed ? 'with' : 'without'} a service is given each thing once, and recorded`, async (t) => {
    const root = repository({ ...SHOP, 'CLAUDE.md': 'Loaded at launch.\n', 'GEMINI.md': 'Indent by two.\n' });
    await runCommand(['episode', 'handover', 'before'], { cwd: root, input: 'Partial returns are left.' });
    const api = await build(t, root);
    const agent = agentIn(root, { flags: isServed ? ['--url', api.url] : [] });
    const start = await agent.start();
    for (const part of ['Partial returns', 'Indent by two', 'episode handover claude-code-one']) t.match(start, part);
    t.notMatch(start, 'Loaded at launch');
    t.match(await agent.prompt(TASK), CODE);
    t.equal(await agent.prompt(TASK), '', 'a repeat');
    t.equal(await agent.prompt('yes, do that'), '');
    t.equal(await agent.edit('src/signup.js'), '', 'an edit under no rule');
    t.match(await agent.edit('db/001.sql'), RULE);
    t.equal(await agent.edit('db/001.sql'), '');
    t.match(await agent.edit('db/001.sql', { agent_id: 'sub' }), RULE, 'a subagent has its own transcript');
    t.equal(await agent.start('resume'), '', 'a resumed one has it all');
    t.match(await agent.start('compact'), 'Partial returns');
    t.match(await agent.prompt(TASK), CODE);
    t.match((await api.get('/lifecycle/episodes')).episodes, [{ provider: 'claude-code', provider_session: 'one' }]);
    await agent.end();
    t.strictSame(openEpisodes(root), []);
    t.ok((await api.get('/lifecycle/recovery')).balance.agrees);
    t.match(
      ledgerOf(root).findLast(({ event }) => event === 'file.edited'),
      { paths: ['db/001.sql'] },
    );
    t.equal(git(root, 'status', '--porcelain'), '');
    t.equal(fs.existsSync(`${agent.HOME}/.cache`), !isServed, 'only a hook with no service indexes');
    const stored = fs
      .readdirSync(`${root}/.ai`, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => fs.readFileSync(`${parentPath}/${name}`));
    t.notMatch(stored.join(), /coupon|do that/, 'no prompt is stored');
  });
}

t.test('a prompt gets code, the change or nothing', async (t) => {
  const root = repository(SHOP);
  write(root, { 'db/001.sql': 'select 2;\n' });
  const flags = ['--url', (await build(t, root)).url];
  const PROMPTS = [
    ['fix signup', /mail\.trim/],
    ['<system-reminder>Be brief.</system-reminder>\nfix signup', /mail\.trim/],
    ['ok, fix signup so that it works', /mail\.trim/],
    ['review my changes', /\+select 2/],
    ['now add tests', /\+select 2/],
    ['prüfe meine Änderungen', /\+select 2/],
    ['commit my changes', /^$/],
    ['thanks, continue', /^$/],
    ['да, продолжай', /^$/],
    ['/mend signup', /mail\.trim/],
    ['/model large', /^$/],
    ['/help', /^$/],
    ['<task-notification>refundTotal in src/refund.js is done</task-notification>', /^$/],
  ];
  for (const [at, [prompt, wanted]] of PROMPTS.entries())
    t.match(await agentIn(root, { session: `s${at}`, flags }).prompt(prompt), wanted, prompt);
});

t.test('an edit through the shell is found, also when the command commits it', async (t) => {
  const root = repository({ ...SHOP, 'web/AGENTS.md': 'Colours come from the palette.\n' });
  write(root, { 'db/000.sql': 'select 0;\n' });
  const agent = agentIn(root);
  await agent.start();
  await agent.start('clear');
  t.equal(await agent.shell('make'), '', 'a file from before the turn is no edit');
  write(root, { 'web/site.css': 'p {}\n' });
  t.match(await agent.shell('echo "p {}" > web/site.css'), 'palette');
  commit(root, { 'api/AGENTS.md': 'Routes are nouns.\n', 'api/cart.js': 'export {};\n' });
  t.match(await agent.shell('./generate && git commit -am cart'), 'Routes are nouns');
  t.strictSame(
    ledgerOf(root).flatMap(({ paths }) => paths ?? []),
    ['web/site.css', 'api/AGENTS.md', 'api/cart.js'],
  );
});

t.test('a rule that is written during the session is given at the next edit under it', async (t) => {
  const root = repository({ 'src/a.js': 'export {};\n' });
  const agent = agentIn(root);
  await agent.start();
  t.equal(await agent.edit('src/a.js'), '');
  write(root, { 'src/AGENTS.md': 'No default exports.\n' });
  t.match(await agent.edit('src/a.js'), 'No default exports');
});

t.test('a collision is told once, when it happens', async (t) => {
  for (const isServed of [false, true]) {
    const root = repository(SHOP);
    const [ours, theirs] = [worktreeOf(root, 'ours'), worktreeOf(root, 'theirs')];
    const agent = agentIn(ours, { flags: isServed ? ['--url', (await build(t, root)).url] : [] });
    await agent.start();
    write(ours, { 'src/signup.js': 'export const register = 1;\n' });
    t.equal(await agent.edit('src/signup.js'), '');
    write(theirs, { 'src/signup.js': 'export const register = 2;\n' });
    t.match(await agent.edit('src/signup.js'), /src\/signup\.js, with the branch theirs/);
    t.equal(await agent.edit('src/signup.js'), '');
    await agentIn(root).end();
    t.strictSame(openEpisodes(ours), [], 'an end in another worktree closes it');
  }
});

t.test('an agent is not warned of the episode that was opened for it', async (t) => {
  const root = repository(SHOP);
  const [ours, theirs] = [worktreeOf(root, 'ours'), worktreeOf(root, 'theirs')];
  await runCommand(['episode', 'start', 'job-ours', '--scope', 'src'], { cwd: ours });
  await runCommand(['episode', 'start', 'job-theirs', '--scope', 'src'], { cwd: theirs });
  const agent = agentIn(ours);
  const text = (await agent.start()) + (await agent.prompt('refundTotal in src/refund.js ignores the coupon'));
  t.match(text, 'job-theirs');
  t.notMatch(text, 'job-ours');
});

t.test("a start closes the hook's own silent episodes, and a resumed one opens again", async (t) => {
  const root = repository(SHOP);
  const old = agentIn(root, { session: 'old' });
  await old.prompt('/help');
  await runCommand(['episode', 'start', 'by-hand'], { cwd: root });
  const aged = ledgerOf(root).map((line) => `${JSON.stringify({ ...line, ts: '2020-01-01T00:00:00Z' })}\n`);
  write(root, { '.ai/local/state/ledger.jsonl': aged.join('') });
  await agentIn(root, { session: 'new' }).start();
  t.strictSame(openEpisodes(root), ['by-hand', 'claude-code-new']);
  await old.start('resume');
  t.strictSame(openEpisodes(root), ['by-hand', 'claude-code-new', 'claude-code-old']);
});

t.test("the user's own deny list holds, also through a service", async (t) => {
  const root = repository(SHOP);
  const agent = agentIn(root, { flags: ['--url', (await build(t, root)).url] });
  write(agent.HOME, { '.claude/settings.json': '{"permissions": {"deny": ["Read(src/refund.js)"]}}' });
  t.notMatch(await agent.prompt(TASK), CODE);
  t.match(await agent.prompt('fix signup'), 'mail.trim');
});

t.test('a service of another repository or checkout is not asked', async (t) => {
  const served = repository(SHOP);
  const clone = tempDirectory();
  git(clone, 'clone', '-q', served, '.');
  const flags = ['--url', (await build(t, served)).url];
  const ours = { 'src/refund.js': 'export const refundTotal = (order) => order.paid;\n' };
  write(clone, ours);
  for (const root of [clone, repository(ours)]) t.match(await agentIn(root, { flags }).prompt(TASK), 'order.paid');
});

t.test('a subagent starts with the always-on rules and the collisions, and no more', async (t) => {
  const root = repository({ ...SHOP, 'GEMINI.md': 'Indent by two.\n' });
  const [ours, theirs] = [worktreeOf(root, 'ours'), worktreeOf(root, 'theirs')];
  write(ours, { 'src/signup.js': 'export const register = 1;\n' });
  write(theirs, { 'src/signup.js': 'export const register = 2;\n' });
  await runCommand(['episode', 'handover', 'before'], { cwd: ours, input: 'Partial returns are left.' });
  const agent = agentIn(ours);
  await agent.start();
  const text = await agent.event('SubagentStart', { agent_id: 'sub' });
  for (const part of ['Indent by two', 'theirs', 'src/signup.js']) t.match(text, part);
  t.notMatch(text, /Partial returns|handover|register = /);
  t.notMatch(await agent.prompt(TASK, { agent_id: 'sub' }), 'Indent by two');
  t.equal(await agentIn(repository(SHOP)).event('SubagentStart', { agent_id: 'sub' }), '');
});

t.test('a fork keeps what its parent was given, when the parent is known', async (t) => {
  const root = repository(SHOP);
  const flags = ['--url', (await build(t, root)).url];
  const transcripts = tempDirectory();
  write(transcripts, { 'fork.jsonl': '{"type":"session_meta","payload":{"id":"b","forked_from_id":"parent"}}\n' });
  const FORKS = [
    ['by its transcript', 'codex', () => ({ transcript_path: `${transcripts}/fork.jsonl` }), false],
    ['by its last answer', 'claude-code', (ago) => ({ seconds_since_last_response: ago }), false],
    ['of an older session', 'claude-code', () => ({ seconds_since_last_response: 900 }), true],
    ['with no sign', 'codex', () => ({ transcript_path: `${transcripts}/none.jsonl` }), true],
  ];
  for (const [at, [title, agent, signs, isGivenAgain]] of FORKS.entries()) {
    const [parent, fork] = ['parent', `fork${at}`].map((session) => agentIn(root, { agent, session, flags }));
    await parent.prompt(TASK);
    await parent.event('Stop');
    await fork.event('SessionStart', { source: 'fork', ...signs(0) });
    t.equal((await fork.prompt(TASK)).includes(CODE), isGivenAgain, title);
  }
});

t.test("a session's journals go together, once it is long over", async (t) => {
  const root = repository(SHOP);
  const journals = `${root}/.ai/local/state/hook`;
  for (const session of ['gone', 'alive']) await agentIn(root, { session }).start();
  for (const name of fs.readdirSync(journals))
    if (name !== 'claude-code-alive.jsonl') fs.utimesSync(`${journals}/${name}`, 0, 0);
  await agentIn(root, { session: 'new' }).start();
  t.strictSame(
    fs.readdirSync(journals).map((name) => /-(\w+)\./.exec(name)[1]),
    ['alive', 'alive', 'new', 'new'],
  );
});

t.test("a file that was deleted before the turn is not the agent's edit, also through a service", async (t) => {
  for (const isServed of [false, true]) {
    const root = repository(SHOP);
    git(root, 'rm', '-q', 'src/signup.js');
    fs.rmSync(`${root}/src/dialog.js`);
    const agent = agentIn(root, { flags: isServed ? ['--url', (await build(t, root)).url] : [] });
    await agent.prompt('continue');
    fs.rmSync(`${root}/src/refund.js`);
    await agent.shell('rm src/refund.js');
    t.strictSame(ledgerOf(root).at(-1).paths, ['src/refund.js']);
  }
});
