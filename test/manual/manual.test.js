// What the manual prints is run as printed.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { createDemo } from '../demo/create.js';
import { build } from '../support/build.js';
import { repository, tempDirectory, write } from '../support/git.js';
import { COMMAND, run, serveFor } from '../support/process.js';

const project = fileURLToPath(new URL('../..', import.meta.url));
const read = (page) => fs.readFileSync(path.join(project, page), 'utf8');
const FENCED = /^(`{3,})\w*\n([\s\S]*?)^\1$/gm;
const printed = (page, words) =>
  [...read(page).matchAll(FENCED)].map((match) => match[2]).find((block) => block.includes(words));
const DEFAULT_URL = 'http://127.0.0.1:8741';

const scripts = tempDirectory();
write(scripts, {
  'episode.sh': printed('docs/episodes.md', 'session.started'),
  'start-agent.sh': printed('docs/integrations.md', 'git worktree add'),
  'majordomus-api': `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' "$@"\n`,
});
fs.chmodSync(`${scripts}/majordomus-api`, 0o755);
const PATH = `${scripts}${path.delimiter}${process.env.PATH}`;

/** In a directory of its own, since the script makes worktrees beside it. */
function shop() {
  const root = `${tempDirectory()}/it's a "shop" #1`;
  fs.mkdirSync(root);
  const files = {
    '.gitignore': '.ai/local/\n',
    'src/billing/AGENTS.md': 'Amounts are in cents.\n',
    'src/billing/refund.js': 'export const refund = (order) => order.paid - order.coupon;\n',
  };
  return repository(files, root);
}

t.test("the README's request gets the README's answer", async (t) => {
  const api = await build(t, createDemo({ plain: true }));
  const [, header, value, route] = /-H '(.+): (.+)'[\s\S]*:8741(.+)'/.exec(printed('README.md', 'curl'));
  const { text } = await api.raw(route, { headers: { [header]: value } });
  t.equal(text.trim(), printed('README.md', '# Context for this task').trim());
});

t.test('the episode recipe opens an episode, warns others of it, and closes it', async (t) => {
  const cwd = shop();
  const api = await build(t, cwd);
  const episode = (...args) => run('sh', [`${scripts}/episode.sh`, ...args], { cwd });
  for (let twice = 0; twice < 2; twice++)
    t.match(await episode('start', 'a1', 'src/billing', 'odd "name"'), { code: 0 });
  t.match(await api.get('/lifecycle/episodes'), {
    episodes: { 0: { session_id: 'a1', standing: 'open', branch: 'main', events: 2 }, length: 1 },
    findings: undefined,
  });
  const request = { paths: ['src/billing/refund.js'] };
  t.ok((await api.compile(request)).codes.includes('concurrent_episode'));
  t.match(await episode('start', '../a'), { code: 1, stderr: /letters/ });
  t.match(await episode('stop', 'a1'), { code: 0 });
  t.notOk((await api.get('/lifecycle/episodes')).episodes?.length);
  t.notOk((await api.compile(request)).codes.includes('concurrent_episode'));
  const { events } = await api.get('/lifecycle/events', { session: 'a1' });
  t.strictSame(
    events.map(({ event }) => event),
    ['session.started', 'task.started', 'session.closed'],
  );
});

t.test('the commands of the integrations page work', async (t) => {
  const cwd = shop();
  const api = await serveFor(t, cwd);
  const env = { PATH, MAJORDOMUS_API_URL: api.url, SCOPE: 'src/billing' };
  const shell = (command, input) => run('sh', ['-c', command.replace(DEFAULT_URL, api.url)], { cwd, env, input });
  const given = { code: 0, stdout: /Amounts are in cents[\s\S]*order\.coupon/ };

  t.match(await shell(printed('docs/integrations.md', '--budget-tokens')), given, 'the command line');

  const [{ hooks }] = JSON.parse(printed('docs/integrations.md', 'UserPromptSubmit')).hooks.UserPromptSubmit;
  t.match(await shell(hooks[0].command, JSON.stringify({ cwd, prompt: 'refund coupon' })), given, 'the hook');

  const start = (branch) => `sh ${scripts}/start-agent.sh ${branch} 'A refund ignores the coupon'`;
  const alone = await shell(`${start('fix/one')} cat`);
  t.match(alone, given, 'an agent in a new worktree');
  t.match(alone.stdout, /# Your task\n\nA refund ignores the coupon\n$/);
  t.notMatch(alone.stdout, 'fix-one', 'is not warned of itself');
  const second = await shell(`${start('fix/two')} ${start('fix/three')} cat`);
  t.match(second.stdout, 'fix-two', 'but is of one that is still running');
  t.notMatch(second.stdout, 'fix-one');
});

t.test('every link in the manual leads somewhere', async (t) => {
  const prose = (page) => read(page).replace(FENCED, '');
  const anchorsOf = (page) =>
    [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of ['README.md', ...fs.readdirSync(`${project}/docs`).map((name) => `docs/${name}`)]) {
    const outsideCode = prose(page).replace(/`[^`\n]*`/g, '');
    const broken = [...outsideCode.matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
      const target = file ? path.join(path.dirname(page), file) : page;
      return !fs.existsSync(path.join(project, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    t.strictSame(
      broken.map(([link]) => link),
      [],
      page,
    );
  }
});
