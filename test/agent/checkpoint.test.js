import t from 'tap';
import { findTestRun } from '#dist/agent/hook/test-run.js';
import { agentIn, SHOP } from '../support/agent.js';
import { git, repository, write } from '../support/git.js';
import { runCommand } from '../support/process.js';

const failing = (agent, command, more) =>
  agent.event('PostToolUseFailure', { tool_name: 'Bash', tool_input: { command }, ...more });

t.test('the next start on the branch has the edited files and the last test, redacted', async (t) => {
  const root = repository(SHOP);
  const next = (session, source) => agentIn(root, { agent: 'codex', session }).start(source);
  const agent = agentIn(root);
  await agent.start();
  await agent.edit('src/refund.js');
  await agent.shell('npm test');
  await failing(agent, 'DB_PASSWORD=plum-otter-8841 npm test -- refund');
  t.notMatch(await next('beside'), 'Checkpoint', 'not while the session goes on');
  await agent.end();
  const text = await next('next');
  t.match(text, /Edited: src\/refund\.js\n.*`DB_PASSWORD=\[REDACTED\] npm test -- refund`\. It failed\./);
  t.notMatch(git(root, 'grep', '--no-index', 'npm test', '--', '.ai'), 'plum-otter');
  t.equal(git(root, 'status', '--porcelain'), '');
  const asker = agentIn(root, { agent: 'codex', session: 'next' });
  await asker.prompt('/help');
  await asker.end();
  t.match(await next('again'), 'It failed', 'a session that did no work does not replace it');
  t.notMatch(await next('resumed', 'resume'), 'Checkpoint');
  git(root, 'checkout', '-qb', 'other');
  t.notMatch(await next('elsewhere'), 'Checkpoint');
});

t.test('a handover takes its place, unless edits followed', async (t) => {
  for (const editsAfter of [false, true]) {
    const root = repository(SHOP);
    const agent = agentIn(root);
    await agent.edit('src/refund.js');
    await runCommand(['episode', 'handover', 'claude-code-one'], { cwd: root, input: 'Coupons are left.' });
    if (editsAfter) await agent.edit('src/signup.js');
    await agent.end();
    t.equal((await agentIn(root, { session: 'two' }).start()).includes('Checkpoint'), editsAfter);
  }
});

t.test('a compacted transcript gets its own checkpoint, which claims no more than is known', async (t) => {
  const root = repository(SHOP);
  const agent = agentIn(root);
  await agent.shell('npm test');
  t.match(await agent.start('compact'), '`npm test`. It passed.');
  write(root, { 'src/signup.js': 'export const register = 1;\n' });
  await agent.edit('src/signup.js');
  t.match(await agent.start('compact'), 'It passed, and edits followed.');
  await failing(agent, 'npm test', { is_interrupt: true });
  t.match(await agent.start('compact'), 'Its result is not known.');

  const gemini = agentIn(root, { agent: 'gemini' });
  await gemini.event('AfterTool', { tool_name: 'run_shell_command', tool_input: { command: 'pytest' } });
  await gemini.event('PreCompress', { trigger: 'manual' });
  t.match(await gemini.event('BeforeAgent', { prompt: 'continue' }), '`pytest`. Its result is not known');
  t.equal(await gemini.event('BeforeAgent', { prompt: 'continue' }), '');
});

t.test('what runs tests, and when the exit code is theirs', async (t) => {
  const TESTS = [
    'npm run test:unit',
    'pnpm --filter web test',
    'CI=1 timeout 60 npx vitest run',
    'uv run python -m pytest -k "a|b" 2>&1',
    'cd tests && ./runtests.py basic',
    'python manage.py test shop',
    'bundle exec rspec spec/a_spec.rb',
    './gradlew :app:test',
    'go test ./... > log',
    'node --test \\\n  a.js',
  ];
  for (const command of TESTS)
    t.strictSame(
      [findTestRun(command, true)?.hasPassed, findTestRun(command, false)?.hasPassed],
      [true, false],
      command,
    );
  const OTHERS = [
    'mkdir test',
    'test -f a',
    'pip install pytest',
    'npm install jest',
    'npm i -D vitest',
    'go build ./test',
    'git commit -m "fix; npm test"',
    "cat > run.sh <<'END'\npytest\nEND",
  ];
  for (const command of OTHERS) t.equal(findTestRun(command, true), undefined, command);
  const UNSURE = [
    ['npm test 2>&1 | tail', true],
    ['npm test || true', true],
    ['npm test; echo done', true],
    ['npm test &', true],
    ['make || npm test', true],
    ['npm run build && npm test', false],
    ['npm test && git push', false],
  ];
  for (const [command, hasSucceeded] of UNSURE)
    t.strictSame(findTestRun(command, hasSucceeded), { command, hasPassed: undefined }, command);
  t.strictSame(findTestRun('cat > a.py <<END\nx = 1\nEND\npytest a.py', false), {
    command: 'pytest a.py',
    hasPassed: false,
  });
});
