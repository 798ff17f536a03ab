import fs from 'node:fs';
import t from 'tap';
import { Launcher } from '../../dist/source/launcher.js';
import { tempDirectory } from '../support/git.js';
import { eventually } from '../support/process.js';

const cwd = tempDirectory();
const shell = (launcher, script, more) =>
  launcher.launch(
    { program: '/bin/sh', args: ['-c', script], cwd, env: { PATH: process.env.PATH }, timeoutMs: 60_000, ...more },
    new AbortController().signal,
  );
const findStarter = async (launcher) => Number((await shell(launcher, 'echo $PPID')).output);

/** A launcher for which every start is slow, once its helper has taken over. */
async function withHelper(t) {
  const launcher = new Launcher(-1);
  t.teardown(() => launcher.close());
  await eventually(async () => (await findStarter(launcher)) !== process.pid, 'the helper');
  return { launcher, helper: await findStarter(launcher) };
}

const readLine = (name) => fs.existsSync(`${cwd}/${name}`) && fs.readFileSync(`${cwd}/${name}`, 'utf8').trim();

function isGone(pid) {
  try {
    return !process.kill(pid, 0);
  } catch {
    return true;
  }
}

const RUNS = [
  ['input and bytes', 'cat; printf "\\000\\377"', { input: 'é' }],
  ['a failure', 'echo broken >&2; exit 3'],
  ['a timeout', 'exec sleep 600', { timeoutMs: 50 }],
  ['no such program', '', { program: `${cwd}/absent` }],
];

t.test('a program ends the same, whichever process starts it', async (t) => {
  const [{ launcher }, direct] = [await withHelper(t), new Launcher(Number.POSITIVE_INFINITY)];
  for (const [title, ...run] of RUNS) t.strictSame(await shell(launcher, ...run), await shell(direct, ...run), title);
  t.equal(await findStarter(direct), process.pid, 'quick starts need no helper');
});

t.test('a helper that dies costs no answer', async (t) => {
  const { launcher, helper } = await withHelper(t);
  const { output, failure } = await shell(launcher, `[ $PPID = ${helper} ] && kill -9 $PPID; echo $PPID`);
  t.strictSame([Number(output), failure], [process.pid, undefined]);
});

t.test('no program outlives the launcher', async (t) => {
  const { launcher } = await withHelper(t);
  const running = shell(launcher, '[ -e pid ] && exit; echo $$ > pid; exec sleep 600');
  const pid = Number(await eventually(() => readLine('pid'), 'the program'));
  launcher.close();
  await running;
  t.ok(await eventually(() => isGone(pid), 'its end'));
});
