import fs from 'node:fs';
import t from 'tap';
import { SHOP, TASK } from '../support/agent.js';
import { git, link, repository, tempDirectory, write } from '../support/git.js';
import { COMMAND, eventually, run, runCommand } from '../support/process.js';

const SETTINGS = '.claude/settings.json';
const init = (cwd, agents, ...flags) =>
  runCommand(['init', '--no-cache', ...flags, '--agent', ...agents.split(' ')], { cwd });
const read = (root, name) => fs.readFileSync(`${root}/${name}`, 'latin1');
const changes = (root) => git(root, 'status', '--porcelain', '-uall');

function isWithin(part, whole) {
  let at = 0;
  for (const character of whole) if (character === part[at]) at++;
  return at === part.length;
}

t.test('all agents are set up from any directory, once, and taken out again', async (t) => {
  const root = repository(SHOP);
  const ALL = 'claude-code codex gemini cursor copilot factory';
  t.match(await init(root, ALL, '--dry-run'), { code: 0, stdout: /^\+.*hook --agent gemini/m });
  t.equal(changes(root), '');
  t.match(await init(`${root}/src`, ALL), { code: 0, stdout: /Created \.mcp\.json[\s\S]*Codex: Trust/ });
  const names = changes(root).replaceAll('?? ', '').split('\n');
  t.strictSame(names, [
    SETTINGS,
    '.codex/config.toml',
    '.codex/hooks.json',
    '.cursor/hooks.json',
    '.cursor/mcp.json',
    '.factory/hooks.json',
    '.factory/mcp.json',
    '.gemini/settings.json',
    '.github/hooks/majordomus.json',
    '.github/mcp.json',
    '.mcp.json',
  ]);
  const written = () => names.map((name) => read(root, name)).join();
  const first = written();
  t.notMatch(first, /npx|[ "']\/(?!dev\/null)/);
  t.match(JSON.parse(read(root, '.gemini/settings.json')).hooks.BeforeAgent, [{ hooks: [{ timeout: 30_000 }] }]);
  t.match(JSON.parse(read(root, '.cursor/hooks.json')), { version: 1, hooks: { sessionEnd: [{ command: /cursor/ }] } });
  t.match(JSON.parse(read(root, '.codex/hooks.json')).hooks.SessionEnd, [{ hooks: [{ timeout: 3 }] }]);
  t.match(JSON.parse(read(root, '.factory/hooks.json')), { PostToolUse: [{ matcher: /Execute/ }] });
  t.match(JSON.parse(read(root, '.github/hooks/majordomus.json')), {
    version: 1,
    hooks: { Stop: [{ type: 'command' }] },
  });
  t.match(await init(root, ALL), { stdout: /nothing changed/ });
  t.equal(written(), first);
  await init(root, ALL, '--remove');
  t.equal(changes(root), '');
  t.notOk(fs.existsSync(`${root}/.codex`));
});

t.test("a new file of hooks does not switch off the user's own", async (t) => {
  const own = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'make lint' }] }] } };
  const root = repository({ '.factory/settings.json': JSON.stringify(own) });
  t.match(await init(root, 'factory'), { code: 1, stderr: /would ignore the hooks in \.factory\/settings\.json/ });
  t.equal(changes(root), '');
  write(root, { '.factory/settings.json': '{"hooks": {}}' });
  t.match(await init(root, 'factory'), { code: 0 });
});

t.test('every byte of a file stays, and --remove gives the file back', async (t) => {
  const group = (command) => `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "${command}"}]}]}}`;
  const FILES = [
    ['comments', '// top\n{\n  /* why */ "model": "a", // end of line\n  "env": {} // last\n}\n'],
    ['a trailing comma, and tabs', '{\n\t"model": "a",\n}\n'],
    ['a BOM and CRLF', '\xEF\xBB\xBF{\r\n  "model": "a"\r\n}\r\n'],
    ['bytes that are not UTF-8, and a long number', '{"name": "caf\xE9", "n": 12345678901234567890.0}'],
    ['nothing but a comment inside', '{\n  // later\n}\n'],
    ["the user's hook", group('echo hello')],
    ["the user's own call of ours", group('majordomus-api hook --agent claude-code | tee log')],
    ['TOML', '# mine\nmodel = "a"\n\n[mcp_servers.other]\ncommand = "b"\n', 'codex', '.codex/config.toml'],
    ['TOML with CRLF and no last newline', 'model = "a"\r\nb = 1', 'codex', '.codex/config.toml'],
    ['empty lists', '{\n  "hooks": {\n    "SessionEnd": [ ]\n  }\n}\n'],
    ['an empty object', '{\n}\n'],
    ['an empty file', ''],
    ['no servers', '{\n  "mcpServers": {}\n}\n', 'claude-code', '.mcp.json'],
    ['only a version', '{\n  "version": 1\n}\n', 'cursor', '.cursor/hooks.json'],
    ['no version', '{\n  "hooks": {}\n}\n', 'cursor', '.cursor/hooks.json'],
    ['empty TOML', '', 'codex', '.codex/config.toml'],
    [
      'TOML that only quotes a table',
      "n = 9007199254740993\ns = '''\n[mcp_servers.majordomus]\n'''\n",
      'codex',
      '.codex/config.toml',
    ],
    ['another server', '{"mcpServers": {"other": {"command": "b"}}}', 'gemini', '.gemini/settings.json'],
  ];
  const root = repository();
  for (const [title, text, agent = 'claude-code', name = SETTINGS] of FILES) {
    write(root, { [name]: Buffer.from(text, 'latin1') });
    t.match(await init(root, agent), { code: 0, stdout: `Changed ${name}` }, title);
    t.ok(isWithin(text, read(root, name)), 'is kept');
    await init(root, agent, '--remove');
    t.equal(read(root, name), text, 'and comes back');
  }
});

t.test('a file that cannot be parsed is refused, and no other is written', async (t) => {
  const FILES = [
    ['{\n"a": 1\n"b": 2}', /settings\.json cannot be parsed: .*line 3/],
    ['[]', /its top is no object/],
    ['{"hooks": {"SessionEnd": {}}}', /hooks\.SessionEnd is no array/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-16/],
  ];
  for (const [text, stderr] of FILES) {
    const root = repository({ [SETTINGS]: text });
    t.match(await init(root, 'cursor claude-code'), { code: 1, stderr });
    t.equal(changes(root), '');
  }
  const root = repository();
  t.match(await init(root, 'vim'), { code: 1, stderr: /must be one of/ });
  t.match(await init(root, 'codex', '--url', "http://localhost/'; true"), { code: 1, stderr: /no plain HTTP address/ });
});

t.test("a link stays a link, a mode stays, and the user's server of our name is left alone", async (t) => {
  const theirs = '{"mcpServers": {"majordomus": {"url": "http://127.0.0.1:8741/mcp"}}}';
  const root = repository({ 'shared.json': '{"model": "a"}', [SETTINGS]: link('../shared.json'), '.mcp.json': theirs });
  fs.chmodSync(`${root}/shared.json`, 0o600);
  t.match(await init(root, 'claude-code'), { stdout: /we did not write/ });
  t.equal(changes(root), 'M shared.json');
  t.equal(fs.statSync(`${root}/shared.json`).mode & 0o777, 0o600);
  await init(root, 'claude-code', '--url', 'http://127.0.0.1:8741');
  t.strictSame(
    read(root, SETTINGS).match(/hook --agent[^;]*/g),
    Array(7).fill("hook --agent claude-code --url 'http://127.0.0.1:8741'"),
    'a new --url replaces the commands',
  );
  await init(root, 'claude-code', '--remove');
  t.equal(changes(root), '');
});

t.test('TOML is understood before it is changed', async (t) => {
  const NAME = '.codex/config.toml';
  const LEFT = [
    ["'mcp_servers' = { other = { command = 'b' } }\n", { code: 0, stdout: /inline\. Add ours there/ }],
    ['["mcp_servers"."majordomus"]\nurl = "u"\n', { code: 0, stdout: /we did not write/ }],
    ['a = 1\na = 2\n', { code: 1, stderr: /config\.toml cannot be parsed: .*line 2/ }],
  ];
  for (const [text, outcome] of LEFT) {
    const root = repository({ [NAME]: text });
    t.match(await init(root, 'codex'), outcome);
    t.equal(read(root, NAME), text);
  }
  const formatted = `[mcp_servers."majordomus"]\nargs = [\n  'mcp',\n  '--agent',\n  'codex',\n]\ncommand = 'majordomus-api'\n`;
  const root = repository({ [NAME]: `${formatted}[tui]\nbell = true\n` });
  await init(root, 'codex', '--remove');
  t.equal(read(root, NAME), '[tui]\nbell = true\n');
});

t.test("an update keeps what the user set on our hook, and upgrades an earlier release's", async (t) => {
  const NAME = '.cursor/hooks.json';
  const command = 'if command -v majordomus-api >/dev/null 2>&1; then majordomus-api hook --agent cursor; fi';
  const postToolUse = [
    { command, matcher: 'Write|Edit|StrReplace|MultiEdit|Shell', timeout: 5 },
    { command, matcher: 'MCP:save', failClosed: true },
  ];
  const root = repository({ [NAME]: `${JSON.stringify({ version: 1, hooks: { postToolUse } })}\n` });
  await init(root, 'cursor', '--url', 'http://127.0.0.1:8741');
  const updated = command.replace('cursor;', "cursor --url 'http://127.0.0.1:8741';");
  t.strictSame(JSON.parse(read(root, NAME)).hooks.postToolUse, [
    { command: updated, matcher: 'Write|Edit|StrReplace|MultiEdit|Delete|Shell', timeout: 5 },
    { command: updated, matcher: 'MCP:save', failClosed: true },
  ]);
  await init(root, 'cursor', '--remove');
  t.notOk(fs.existsSync(`${root}/.cursor/hooks.json`), 'a file with only our entries, and no note of it, goes');
});

t.test('a file keeps its owner and its other names, and a directory that was there stays', async (t) => {
  const root = repository({ [SETTINGS]: '{}', '.mcp.json': '{}' });
  const owner = process.getuid() === 0 ? [4321, 4321] : [process.getuid(), process.getgid()];
  fs.chownSync(`${root}/${SETTINGS}`, ...owner);
  fs.linkSync(`${root}/.mcp.json`, `${root}/twin.json`);
  fs.mkdirSync(`${root}/.codex`);
  await init(root, 'claude-code codex');
  const { uid, gid } = fs.statSync(`${root}/${SETTINGS}`);
  t.strictSame([uid, gid], owner);
  t.match(read(root, 'twin.json'), 'majordomus');
  await init(root, 'codex', '--remove');
  t.strictSame(fs.readdirSync(`${root}/.codex`), []);
});

t.test('it says when it wrote elsewhere than it ran, and when git ignores a file', async (t) => {
  const root = repository({ ...SHOP, '.gitignore': '.gemini/\n' });
  t.notMatch((await init(root, 'codex')).stdout, /ignores|at the root/);
  const { stdout } = await init(`${root}/src`, 'gemini');
  t.match(stdout, `at the root, ${root},`);
  t.match(stdout, 'Git ignores .gemini/settings.json');
});

t.test('two agents cannot share one file through a link', async (t) => {
  const root = repository({ [SETTINGS]: '{"model": "a"}', '.codex/hooks.json': link(`../${SETTINGS}`) });
  t.match(await init(root, 'claude-code codex'), { code: 1, stderr: /one file/ });
  t.equal(changes(root), '');
});

t.test('what it writes runs, and where the command is missing says so at the start alone', async (t) => {
  const root = repository(SHOP);
  const [bin, HOME] = [tempDirectory(), tempDirectory()];
  await runCommand(['init', '--agent', 'claude-code'], { cwd: root, env: { HOME } });
  const cache = `${HOME}/.cache/majordomus-api`;
  await eventually(() => fs.existsSync(cache) && fs.readdirSync(cache).join() === 'index', 'init to warm the cache');
  const { hooks } = JSON.parse(read(root, SETTINGS));
  const fire = (name, PATH) =>
    run('/bin/sh', ['-c', hooks[name][0].hooks[0].command], {
      cwd: `${root}/db`,
      env: { HOME, PATH },
      input: JSON.stringify({ hook_event_name: name, session_id: 's', cwd: `${root}/db`, prompt: TASK }),
    });
  t.match(JSON.parse((await fire('SessionStart', bin)).stdout), { systemMessage: /not installed/ });
  for (const name of ['UserPromptSubmit', 'PostToolUse', 'SessionEnd'])
    t.strictSame(await fire(name, bin), { code: 0, stdout: '', stderr: '' }, name);
  fs.writeFileSync(`${bin}/majordomus-api`, `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' "$@"\n`, {
    mode: 0o755,
  });
  t.match(await fire('UserPromptSubmit', `${bin}:${process.env.PATH}`), { code: 0, stdout: /listPrice/ });
});

t.test("the review at a turn's end is added to older settings, and --no-review takes it out", async (t) => {
  for (const [agent, name, event] of [
    ['claude-code', SETTINGS, 'Stop'],
    ['codex', '.codex/hooks.json', 'Stop'],
    ['gemini', '.gemini/settings.json', 'AfterAgent'],
  ]) {
    const root = repository(SHOP);
    await init(root, agent, '--no-review');
    const without = read(root, name);
    t.notMatch(without, `"${event}"`);
    await init(root, agent);
    t.match(JSON.parse(read(root, name)).hooks[event], [{ hooks: [{ command: `hook --agent ${agent}` }] }]);
    await init(root, agent, '--no-review');
    t.equal(read(root, name), without, agent);
  }
});
