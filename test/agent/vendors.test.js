import t from 'tap';
import { agentIn, ledgerOf, openEpisodes, SHOP, TASK } from '../support/agent.js';
import { repository, write } from '../support/git.js';

t.test('Codex: a patch names its files, the answer has no other key, and the limit is in bytes', async (t) => {
  const comments = '  // 払い戻しの合計はクーポンを差し引いて計算する\n'.repeat(400);
  const root = repository({ ...SHOP, 'src/refund.js': `function refundTotal() {\n${comments}}\n` });
  const agent = agentIn(root, { agent: 'codex' });
  const { answer, text } = await agent.send('UserPromptSubmit', { prompt: TASK });
  t.strictSame(answer, { hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: text } });
  t.match(text, 'function refundTotal');
  t.ok(Buffer.byteLength(text) <= 10_000);
  const command = '*** Begin Patch\r\n*** Update File: ../db/001.sql\r\n*** Add File: new.js\r\n*** End Patch';
  const patch = { cwd: `${root}/src`, tool_name: 'apply_patch', tool_input: { command } };
  t.match(await agent.event('PostToolUse', patch), 'singular names');
  t.strictSame(ledgerOf(root).at(-1).paths, ['db/001.sql', 'src/new.js']);
});

t.test('Gemini CLI: places and no code, and only a real compaction forgets', async (t) => {
  const root = repository(SHOP);
  write(root, { 'src/signup.js': 'export const register = (mail) => mail.length < 9;\n' });
  const agent = agentIn(root, { agent: 'gemini' });
  const start = await agent.start();
  t.match(start, 'src/signup.js');
  t.notMatch(start, /[<>]/);
  const prompt = () => agent.event('BeforeAgent', { prompt: TASK });
  const text = await prompt();
  t.match(text, 'src/refund.js:1');
  t.notMatch(text, /[<>]/);
  await agent.event('PreCompress', { trigger: 'auto' });
  t.equal(await prompt(), '');
  await agent.event('PreCompress', { trigger: 'manual' });
  t.match(await prompt(), 'src/refund.js');
  t.match(
    await agent.event('AfterTool', { tool_name: 'replace', tool_input: { file_path: 'db/001.sql' } }),
    'singular',
  );
});

t.test("Cursor: an event that also comes under Claude Code's flag counts once", async (t) => {
  const root = repository(SHOP);
  const common = {
    session_id: undefined,
    cwd: undefined,
    conversation_id: 'c',
    workspace_roots: [root],
    cursor_version: '2.0',
  };
  const twice = async (name, fields) => {
    const copies = ['claude-code', 'cursor'].map((agent) =>
      agentIn(root, { agent }).send(name, { ...common, ...fields }),
    );
    return (await Promise.all(copies)).flatMap(({ answer }) => Object.entries(answer).map((entry) => entry.join(': ')));
  };
  const started = (await twice('sessionStart')).join('\n');
  t.equal(started.match(/episode handover cursor-c/g).length, 1);
  t.match(started, /^additional_context: /);
  t.strictSame(await twice('beforeSubmitPrompt', { prompt: TASK, generation_id: 'g' }), []);
  const edit = { tool_name: 'Write', tool_input: { file_path: `${root}/db/001.sql` }, tool_use_id: 'u' };
  t.match(await twice('postToolUse', edit), { 0: /^additional_context: .*singular names/s, length: 1 });
  t.strictSame(openEpisodes(root), ['cursor-c']);
  await twice('sessionEnd');
  t.strictSame(
    ledgerOf(root).map(({ event }) => event),
    ['session.started', 'prompt.submitted', 'file.edited', 'session.closed'],
  );
});

t.test(
  "Copilot: both its editors' tools, a subagent, and an event that also comes under Claude Code's flag",
  async (t) => {
    const root = repository({ ...SHOP, 'WARP.md': 'Indent by two, as in src/signup.js.\n' });
    let second = 0;
    const twice = async (name, fields) => {
      const event = { timestamp: new Date(1000 * second++).toISOString(), ...fields };
      const copies = await Promise.all(
        ['claude-code', 'copilot'].map((agent) => agentIn(root, { agent }).send(name, event)),
      );
      return copies.flatMap(({ answer }) => answer.additionalContext ?? []);
    };
    t.match(await twice('SessionStart', { source: 'new' }), { 0: /handover copilot-one/, length: 1 });
    t.match(await twice('UserPromptSubmit', { prompt: TASK }), { 0: /listPrice/, length: 1 });
    const TOOLS = [
      ['Write', { path: 'a.js' }, ['a.js']],
      ['Edit', '*** Begin Patch\n*** Add File: b.js\n*** End Patch', ['b.js']],
      ['apply_patch', { input: '*** Begin Patch\n*** Delete File: c.js\n*** End Patch' }, ['c.js']],
      ['create_file', { filePath: `${root}/d.js` }, ['d.js']],
      [
        'multi_replace_string_in_file',
        { replacements: [{ filePath: 'e.js' }, { filePath: 'f.js' }] },
        ['e.js', 'f.js'],
      ],
      ['Edit', { command: 'view', path: 'g.js' }],
      ['read_file', { filePath: 'h.js' }],
    ];
    for (const [tool_name, tool_input] of TOOLS) await twice('PostToolUse', { tool_name, tool_input });
    t.strictSame(
      ledgerOf(root).flatMap(({ paths }) => (paths ? [paths] : [])),
      TOOLS.map(([, , paths]) => paths).filter(Boolean),
    );
    const subagent = { agent_id: 'sub', parent_agent_id: 'one' };
    const [given] = await twice(undefined, { ...subagent, session_id: undefined, sessionId: 'one' });
    t.match(given, 'Indent by two');
    const prompt = `${given}\n\nlook around`;
    t.strictSame(
      await twice('UserPromptSubmit', { ...subagent, session_id: 'sub', prompt }),
      [],
      'our text is no task',
    );
    t.strictSame(openEpisodes(root), ['copilot-one']);
  },
);

t.test("Factory: its tools' names, and the instructions that it loads by itself", async (t) => {
  const root = repository({ ...SHOP, 'AGENTS.md': 'Loaded at launch.\n' });
  const agent = agentIn(root, { agent: 'factory' });
  t.notMatch(await agent.start(), 'Loaded at launch');
  t.match(await agent.prompt(TASK), 'listPrice');
  write(root, { 'db/002.sql': 'select 2;\n' });
  t.match(await agent.event('PostToolUse', { tool_name: 'Execute', tool_input: { command: 'make' } }), 'singular');
  await agent.event('PostToolUse', { tool_name: 'Create', tool_input: { file_path: `${root}/new.js` } });
  t.match(ledgerOf(root).at(-1), { session: 'factory-one', paths: ['new.js'] });
});
