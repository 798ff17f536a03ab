import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import t from 'tap';
import { agentIn, ledgerOf, openEpisodes, SHOP, TASK } from '../support/agent.js';
import { numbered } from '../support/fixtures.js';
import { git, link, repository, tempDirectory } from '../support/git.js';
import { COMMAND, eventually, freePort, run, runCommand } from '../support/process.js';

const HOOK = ['hook', '--agent', 'claude-code'];

t.test('bad input and bad flags exit 0 with one line', async (t) => {
  const CASES = [
    [HOOK, '', /not a hook's JSON/],
    [HOOK, 'not JSON', /not a hook's JSON/],
    [HOOK, '[1]', /not a hook's JSON/],
    [HOOK, '{"hook_event_name": 5}', /no name or no session id/],
    [['hook', '--agent', 'vim'], '{}', /must be one of claude-code/],
    [[...HOOK, '--nope'], '{}', /--nope/],
  ];
  for (const [args, input, cause] of CASES) {
    const { code, stdout, stderr } = await runCommand(args, { input });
    t.match({ code, stderr }, { code: 0, stderr: cause }, `${args.slice(2).join(' ')} < ${input}`);
    t.strictSame(JSON.parse(stdout), { systemMessage: stderr.trim() });
  }
});

t.test('an input that is never closed, or never comes, does not hold the agent', async (t) => {
  const answerTo = async (input) => {
    const child = spawn(process.execPath, [COMMAND, ...HOOK]);
    child.stdin.write(input);
    const [stdout, [code]] = await Promise.all([child.stdout.toArray(), once(child, 'exit')]);
    return { code, stdout: stdout.join('') };
  };
  const [stop, nothing] = await Promise.all(
    ['\uFEFF{"hook_event_name": "Stop", "session_id": "s"}\r\n', ''].map(answerTo),
  );
  t.strictSame(stop, { code: 0, stdout: '' });
  t.match(nothing, { code: 0, stdout: /systemMessage/ });
});

t.test('a failure is told once a session, and costs no more than it must', async (t) => {
  const outside = tempDirectory();
  const CASES = [
    [
      'a dead service',
      repository(SHOP),
      { flags: ['--url', `http://127.0.0.1:${await freePort()}`] },
      /No service/,
      /listPrice/,
    ],
    ['no repository', tempDirectory(), {}, /git work tree/, /^$/],
    ['no git', repository(SHOP), { env: { PATH: tempDirectory() } }, /Install git/, /^$/],
    ['a state that is a link', repository({ ...SHOP, '.ai/local': link(outside) }), {}, /not recorded/, /listPrice/],
  ];
  for (const [name, root, options, cause, text] of CASES) {
    const agent = agentIn(root, options);
    t.match(await agent.send('UserPromptSubmit', { prompt: TASK }), { answer: { systemMessage: cause }, text }, name);
    const again = await agent.send('UserPromptSubmit', { prompt: 'thanks' });
    t.strictSame(again.answer, {}, `${name}, again`);
  }
  t.strictSame(fs.readdirSync(outside), []);
});

t.test('where no byte can be written, the context still comes', async (t) => {
  const cwd = repository(SHOP);
  const env = { HOME: tempDirectory() };
  const send = (fields) =>
    run('sh', ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, COMMAND, ...HOOK], {
      env,
      input: JSON.stringify({ session_id: 's', cwd, ...fields }),
    });
  t.match(await send({ hook_event_name: 'SessionStart' }), { code: 0, stdout: /"systemMessage":"[^"]*not recorded/ });
  t.match(await send({ hook_event_name: 'UserPromptSubmit', prompt: TASK }), { code: 0, stdout: /listPrice/ });
  t.equal(git(cwd, 'status', '--porcelain'), '');
});

t.test("an event's ids and paths lead nowhere else", async (t) => {
  const root = repository({ ...SHOP, out: link(tempDirectory()) });
  const agent = agentIn(root, { session: '../../../../x\nworker: y' });
  for (const path of ['../db/001.sql', '.git/config', 'out/a.sql', 'db/a\nb.sql', '.ai/local/state/ledger.jsonl'])
    t.equal(await agent.edit(path, { agent_id: '../../z' }), '', JSON.stringify(path));
  t.match(ledgerOf(root), { 0: { event: 'session.started' }, length: 1 });
  t.match(openEpisodes(root), [/^claude-code-[\da-f]+$/]);
  await agent.end();
  t.strictSame(openEpisodes(root), []);
  t.equal(git(root, 'status', '--porcelain'), '');
});

t.test('the first index of a large repository is built by one detached process, for all sessions', async (t) => {
  const root = repository({ ...SHOP, ...numbered(1200, (n) => [`data/${'long-name-'.repeat(8)}${n}.txt`, `${n}\n`]) });
  const cache = tempDirectory();
  const [one, two] = ['one', 'two'].map((session) => agentIn(root, { session, flags: ['--cache-dir', cache] }));
  await Promise.all([one.send('SessionStart'), two.send('SessionStart')]);
  await eventually(() => fs.readdirSync(cache).join() === 'index', 'the warm-up to end');
  t.equal(fs.readdirSync(`${cache}/index`).length, 1);
  t.match(await two.prompt(TASK), 'listPrice');
});
