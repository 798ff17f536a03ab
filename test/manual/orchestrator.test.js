import t from 'tap';
import { build } from '../support/build.js';
import { git, tempDirectory } from '../support/git.js';
import { printed, project, session } from '../support/manual.js';
import { run } from '../support/process.js';
import { replica, TOKEN } from '../support/replica.js';

const PAGE = 'docs/guides/orchestrator.md';
const [COMMAND, OUTPUT] = session(PAGE, '$ node docs/guides/orchestrator.mjs');

/** The page's repository, and a shell for the page's commands. */
async function shop() {
  const scratch = tempDirectory();
  const hub = `${scratch}/shop.git`;
  const author = { GIT_AUTHOR_NAME: 'test', GIT_COMMITTER_NAME: 'test', EMAIL: 'test@example.com' };
  const shell = (command, url) =>
    run('sh', ['-c', command.replace('/tmp/shop.git', hub)], {
      cwd: project,
      env: { ...author, HOME: scratch, TMPDIR: scratch, MAJORDOMUS_API_URL: url, MAJORDOMUS_API_TOKEN: TOKEN },
    });
  await shell(printed(PAGE, 'backlog.js').split('\n')[0]);
  return { hub, shell };
}

t.test('the tickets are merged as the page shows, through a mirror that lags', async (t) => {
  const { hub, shell } = await shop();
  const pod = replica(hub);
  t.teardown(pod.startMirror());
  const api = await pod.startService();
  t.teardown(api.stop);
  t.strictSame(await shell(COMMAND, api.url), { code: 0, stdout: OUTPUT, stderr: '' });
  const [log, merges] = session(PAGE, 'log --first-parent');
  t.equal((await shell(log)).stdout, merges);
  t.match(git(hub, 'show', 'main:src/mail.js'), 'refundCents(order)');
  t.equal(git(hub, 'branch'), '* main');
  t.strictSame(await shell(COMMAND, api.url), { code: 0, stdout: '', stderr: '' }, 'nothing is left to do');
});

const stopsAt = (title, agent, message, merged) =>
  t.test(title, async (t) => {
    const { hub, shell } = await shop();
    const { url } = await build(t, hub);
    const command = `node docs/guides/orchestrator.mjs /tmp/shop.git sh -c '${agent}' "$PWD/test/demo/stand-in.js"`;
    t.match(await shell(command, url), { code: 1, stderr: message });
    t.strictSame(git(hub, 'log', '--merges', '--first-parent', '--format=%s').match(/TASK-\d/g) ?? [], merged);
  });

const ON_ITS_TASK = 'prompt=$(cat); case $prompt in *"# Your task"*)';
stopsAt(
  'a break that is not mended is not merged',
  `${ON_ITS_TASK} echo "$prompt" | node "$0";; esac`,
  /TASK-1 needs a person: src\/mail\.js/,
  ['TASK-2', 'TASK-3'],
);
stopsAt('nor is a conflict', `${ON_ITS_TASK} pwd > src/depot.js;; esac`, /TASK-2 needs a person: src\/depot\.js/, [
  'TASK-1',
]);
stopsAt('nor is no work', 'true', /changed nothing/, []);
