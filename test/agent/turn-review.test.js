// The review at a turn's end.
import fs from 'node:fs';
import t from 'tap';
import { agentIn } from '../support/agent.js';
import { build } from '../support/build.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';

const postage = (name) => ({ 'lib/postage.js': `export function ${name}(grams) {\n  return grams * 3;\n}\n` });
const label = "import { priceParcel } from '../lib/postage.js';\n\nexport const label = () => priceParcel(20);\n";
const POST = { ...postage('priceParcel'), 'app/label.js': label, 'lib/zones.js': 'export const ZONES = 4;\n' };
const RENAMED = postage('quoteParcel');
const SILENT = { answer: {}, stderr: '', text: '' };

async function begin(root, options) {
  const agent = agentIn(root, options);
  await agent.start();
  return { ...agent, stop: (fields) => agent.send('Stop', { stop_hook_active: false, ...fields }) };
}

t.test('each agent is sent back in its own words, once for a finding', async (t) => {
  const patch = { command: '*** Update File: lib/postage.js\n' };
  for (const [agent, decision, stop, edit, tool_name, tool_input = { file_path: 'lib/postage.js' }] of [
    ['claude-code', 'block', 'Stop', 'PostToolUse', 'Edit'],
    ['codex', 'block', 'Stop', 'PostToolUse', 'apply_patch', patch],
    ['gemini', 'deny', 'AfterAgent', 'AfterTool', 'replace'],
  ]) {
    const root = repository(POST);
    const { send, event } = agentIn(root, { agent });
    write(root, RENAMED);
    await event(edit, { tool_name, tool_input });
    const { reason, ...rest } = (await send(stop)).answer;
    t.strictSame(rest, { decision }, agent);
    t.match(reason, /^app\/label\.js:\d+: .*priceParcel[\s\S]*whole final answer/m);
    write(root, { 'app/label.js': `\n${label}` });
    await event('SessionStart', { source: 'compact' });
    await event(edit, { tool_name, tool_input });
    t.strictSame(await send(stop), SILENT, 'not when its line has moved, nor after a compaction');
  }
});

t.test('an edit in the shell counts, committed or not', async (t) => {
  const COMMANDS = {
    'sed -i s/price/quote/ lib/postage.js': (root) => write(root, RENAMED),
    'rm lib/postage.js': (root) => write(root, { 'lib/postage.js': null }),
    'git mv lib/postage.js app/post.js': (root) => git(root, 'mv', 'lib/postage.js', 'app/post.js'),
    'sh rename.sh && git commit -am one && sh more.sh && git commit -am two': (root) => {
      commit(root, RENAMED);
      commit(root, { 'lib/zones.js': 'export const ZONES = 5;\n' });
    },
  };
  for (const [command, act] of Object.entries(COMMANDS))
    for (const branch of command.includes('commit') ? ['work', 'main'] : ['work']) {
      const root = repository(POST);
      git(root, 'switch', '-qC', branch);
      const agent = await begin(root);
      act(root);
      await agent.shell(command);
      t.match((await agent.stop()).answer, { decision: 'block', reason: 'app/label.js' }, `${command}, on ${branch}`);
    }
});

t.test('what another session edits in the same worktree stops only that one', async (t) => {
  const root = repository(POST);
  const [builder, editor] = [await begin(root, { session: 'builder' }), await begin(root, { session: 'editor' })];
  write(root, RENAMED);
  await editor.edit('lib/postage.js');
  await builder.shell('make');
  t.strictSame(await builder.stop(), SILENT);
  t.match((await editor.stop()).answer, { decision: 'block' });
});

t.test('what the user broke before the turn stops nobody', async (t) => {
  for (const broken of [RENAMED, { 'lib/postage.js': null }]) {
    const root = repository(POST);
    const agent = await begin(root);
    write(root, broken);
    await agent.prompt('thanks');
    write(root, { 'lib/new.js': 'export const NEW = 1;\n' });
    await agent.shell('touch lib/new.js');
    t.strictSame(await agent.stop(), SILENT);
  }
});

t.test('a turn that was sent back, or edited nothing, builds no index', async (t) => {
  const root = repository(POST);
  const agent = await begin(root);
  write(root, RENAMED);
  await agent.edit('lib/postage.js');
  const cache = tempDirectory();
  const { send } = agentIn(root, { flags: ['--cache-dir', cache] });
  t.strictSame(await send('Stop', { stop_hook_active: true }), SILENT);
  t.strictSame(await send('Stop'), SILENT);
  t.strictSame(await send('Stop', { cwd: tempDirectory() }), SILENT, 'nor does one outside a repository');
  t.strictSame(fs.readdirSync(cache), []);
  await agent.edit('lib/zones.js');
  t.match((await agent.stop()).answer, { decision: 'block' }, "a later edit brings up an earlier turn's error");
});

t.test('an edit in another worktree is reviewed there, also by a service', async (t) => {
  for (const isServed of [false, true]) {
    const [root, other] = [repository(POST), `${tempDirectory()}/other`];
    git(root, 'worktree', 'add', '-q', other);
    const agent = await begin(root, { flags: isServed ? ['--url', (await build(t, root)).url] : [] });
    write(other, RENAMED);
    await agent.edit('', { tool_input: { file_path: `${other}/lib/postage.js` } });
    t.match((await agent.stop()).answer.reason, `\n${other}/app/label.js:`);
  }
});

t.test('a file that the agent may not read, and a review that fails, stop nobody', async (t) => {
  const root = repository(POST);
  const agent = await begin(root);
  write(agent.HOME, { '.claude/settings.json': '{"permissions": {"deny": ["Read(app/**)"]}}' });
  write(root, RENAMED);
  await agent.edit('lib/postage.js');
  t.strictSame(await agent.stop(), SILENT);
  await agent.edit('lib/postage.js');
  write(root, { '.git/index': 'torn' });
  const { answer, stderr } = await agent.stop();
  t.strictSame(answer, {});
  t.match(stderr, /^majordomus-api: /);
});
