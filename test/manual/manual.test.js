// What the manual prints is run as printed.
import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { addFleet, createDemo } from '../demo/create.js';
import { build } from '../support/build.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';
import { listen } from '../support/listen.js';
import { DEFAULT_URL, FENCED, printed, project, read, session } from '../support/manual.js';
import { COMMAND, run, serveFor } from '../support/process.js';
import { branch, clone } from '../work/trees.js';

const scripts = tempDirectory();
write(scripts, {
  'start-agent.sh': printed('docs/guides/orchestrator.md', 'git worktree add'),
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

t.test('the example repository gives what the pages show', async (t) => {
  const root = createDemo({ plain: true });
  addFleet(root);
  const api = await build(t, root);
  const { worktrees } = await api.get('/fleet');
  const coupon = worktrees.find(({ branch }) => branch === 'coupon').path;
  const shell = async (command, cwd = root) => {
    const { stdout, stderr } = await run('sh', ['-c', command], { cwd, env: { PATH, HOME: tempDirectory() } });
    return (stdout + stderr).replaceAll(path.dirname(coupon), '/srv').trim();
  };
  for (const [page, words, cwd] of [
    ['README.md', 'warning: collision', `${coupon}/../notice`],
    ['docs/selection.md', '$ majordomus-api context --brief'],
    ['docs/guides/one-agent.md', '$ majordomus-api doctor'],
  ]) {
    const [command, output] = session(page, words);
    t.equal(await shell(command, cwd), output.trim(), page);
  }
  const { waves, overlaps, busy } = (
    await api.send('/plan', JSON.parse(/'(\{[^']*)'/.exec(printed('docs/work.md', '/plan'))[1]))
  ).json;
  const shown = JSON.parse(printed('docs/work.md', '"waves"').replace('/srv', path.dirname(coupon)));
  t.strictSame({ waves, overlaps, busy: [busy[0], '…'] }, shown);
});

t.test("the README's rename gets the README's review", async (t) => {
  const refund = (name) => ({ 'src/billing/refund.js': `export function ${name}(order) {\n  return order.paid;\n}\n` });
  const cwd = repository({
    ...refund('refundTotal'),
    'package.json': '{"scripts": {"test": "node --test"}}\n',
    'src/mail/notice.js':
      "import { refundTotal } from '../billing/refund.js';\n\nexport const notice = (order) => refundTotal(order);\n",
    'test/notice.test.js': "import { notice } from '../src/mail/notice.js';\n\ntest('notice', () => notice({}));\n",
  });
  write(cwd, refund('refundCents'));
  const [command, output] = session('README.md', '$ majordomus-api review');
  const { code, stdout } = await run('sh', ['-c', command], { cwd, env: { PATH, HOME: tempDirectory() } });
  t.strictSame({ code, stdout }, { code: 1, stdout: output });
  t.equal(session('docs/guides/one-agent.md', '$ majordomus-api review')[1], output);
});

t.test('the episode commands open an episode, warn others of it, hand over and close it', async (t) => {
  const cwd = shop();
  const api = await build(t, cwd);
  const [start, ...rest] = printed('docs/episodes.md', 'episode start').trim().split('\n');
  const isWarned = async () =>
    (await api.compile({ paths: ['src/billing/refund.js'] })).codes.includes('concurrent_episode');
  t.match(await run('sh', ['-ec', start], { cwd, env: { PATH } }), { code: 0 });
  t.ok(await isWarned());
  t.match(await run('sh', ['-ec', rest.join('\n')], { cwd, env: { PATH } }), { code: 0 });
  t.notOk(await isWarned());
  t.match((await api.get('/continuity')).handover, { next_action: /partial refunds/ });
});

t.test('files written as the episodes page shows are read', async (t) => {
  const root = shop();
  git(root, 'switch', '-q', '-c', 'fix/coupon');
  write(`${root}/.ai/local/state`, {
    'sessions-open/a.yaml': printed('docs/episodes.md', 'started_at'),
    'ledger.jsonl': printed('docs/episodes.md', 'session.started'),
    'handovers/a.md': printed('docs/episodes.md', 'schema_version'),
  });
  const api = await build(t, root);
  t.match(await api.get('/lifecycle/episodes'), { episodes: [{ events: 2, tasks: ['t-1'] }], findings: undefined });
  t.match(await api.get('/continuity'), { handover: { branch: 'fix/coupon' }, findings: undefined });
});

t.test("the demo's fleet is the one on the work page, and goes through a day's work", async (t) => {
  const root = createDemo({ plain: true });
  addFleet(root);
  const api = await build(t, root);
  const { worktrees, collisions, merge_order } = await api.get('/fleet');
  const [coupon, notice, shipping] = ['coupon', 'notice', 'shipping'].map(
    (name) => worktrees.find(({ branch }) => branch === name).path,
  );
  const shown = (words) => JSON.parse(printed('docs/work.md', words).replaceAll('/srv', path.dirname(coupon)));
  t.strictSame(collisions, shown('total_collisions').collisions);
  t.strictSame(merge_order, shown('total_collisions').merge_order);
  t.strictSame((await api.get('/changes', { worktree: 'coupon' })).files, shown('merge_base').files);

  const rows = async () =>
    (await api.get('/fleet')).collisions.map(({ kind, worktrees, with_base }) => [kind, worktrees, with_base]);
  git(root, 'merge', '-q', '--squash', 'coupon');
  commit(root);
  t.strictSame(await rows(), [
    ['lines', [shipping], true],
    ['definition', [notice], true],
  ]);

  commit(shipping);
  t.throws(() => git(shipping, 'rebase', 'main'));
  t.match(
    (await api.get('/fleet')).worktrees.find(({ branch }) => branch === 'shipping'),
    { state: 'rebasing' },
  );
  const shell = (cwd, command) => run('sh', ['-ec', command], { cwd, env: { PATH } });
  await shell(shipping, 'echo Add the shipping after the coupon. | majordomus-api episode handover s-shipping');
  git(shipping, 'rebase', '--abort');
  t.match(await shell(root, 'majordomus-api episode stop s-shipping'), { code: 0, stderr: /^$/ });
  git(root, 'worktree', 'remove', shipping);
  git(root, 'worktree', 'add', '-q', `${shipping}-2`, 'shipping');
  t.match((await api.render({ worktree: 'shipping' })).text, 'Add the shipping after the coupon.');
});

t.test('two pushed branches get the answers of the branches page', async (t) => {
  const refund = (name) => ({ 'src/refund.js': `export function ${name}(order) {\n  return order.paid;\n}\n` });
  const work = repository(refund('refundTotal'));
  branch(work, 'cents', refund('refundCents'));
  branch(work, 'notice', {
    'src/notice.js':
      "import { refundTotal } from './refund.js';\n\nexport const notice = (order) => refundTotal(order);\n",
  });
  const hub = clone(work, '--bare');
  const fleet = await (await build(t, hub, { refs: ['*'] })).get('/fleet');
  const branches = fleet.branches.map((row) => ({ ...row, head: '…', last_change: '…' }));
  t.strictSame({ ...fleet, branches }, JSON.parse(printed('docs/branches.md', 'merge_order')));
  const [command, output] = session('docs/branches.md', '$ majordomus-api review');
  t.equal((await run('sh', ['-c', command], { cwd: clone(hub), env: { PATH, HOME: tempDirectory() } })).stdout, output);
});

t.test('a library and its dependent get the answers of the repositories page', async (t) => {
  const source = (name) => ({ 'index.js': `export function ${name}() {\n  return 19;\n}\n` });
  const tax = repository({ 'package.json': '{"name": "@shop/tax"}', ...source('taxRate') });
  const web = repository({
    'package.json': '{"dependencies": {"@shop/tax": "1"}}',
    'quote.js': "import { taxRate } from '@shop/tax';\n\nexport const quote = () => taxRate();\n",
  });
  const api = await build(t, tax, { repo: [`tax=${tax}`, `web=${web}`] });
  const page = 'docs/repositories.md';
  t.equal((await api.ask('/repositories')).text, printed(page, '/repositories').split('\n')[1]);
  write(tax, source('vatRate'));
  const { findings, dependents } = (await api.raw(/:8741(.+)'/.exec(printed(page, 'dependents=true'))[1])).json;
  t.strictSame({ findings, dependents }, JSON.parse(printed(page, '"findings"')));
});

t.test('an edit is told as the events page shows', async (t) => {
  const tax = (rate) => ({ 'src/tax.js': `export function taxRate() {\n  return ${rate};\n}\n` });
  const [root, trees] = [repository(tax(19)), tempDirectory()];
  for (const name of ['rounding', 'vat']) git(root, 'worktree', 'add', '-q', '-b', name, `${trees}/${name}`);
  write(`${trees}/vat`, tax(20));
  const { events, next } = await listen(await build(t, root, { watch: true }));
  await next('fleet');
  write(`${trees}/rounding`, tax(19.5));
  await next('collision.opened');
  const told = events
    .filter(({ name }) => name.includes('.'))
    .map(({ name, data }) => `event: ${name}\ndata: ${JSON.stringify(data)}\n`);
  t.equal(
    told
      .join('\n')
      .replaceAll(trees, '/srv')
      .replace(/(?<="(?:head|last_change)":")[^"]+/g, '…'),
    printed('docs/events.md', 'event: collision.opened'),
  );
});

t.test('the commands of the other pages work', async (t) => {
  const cwd = shop();
  const api = await serveFor(t, cwd);
  const env = { PATH, HOME: tempDirectory(), MAJORDOMUS_API_URL: api.url, SCOPE: 'src/billing' };
  const shell = (command, input) => run('sh', ['-c', command.replace(DEFAULT_URL, api.url)], { cwd, env, input });
  const given = { code: 0, stdout: /Amounts are in cents[\s\S]*order\.coupon/ };

  t.match(await shell(printed('docs/selection.md', '--budget-tokens')), given, 'the command line');

  const [init, said] = session('docs/guides/one-agent.md', 'init --agent');
  t.match(await shell(init), { code: 0, stdout: said }, 'init');
  t.match(await shell(printed('docs/agents.md', 'hook_event_name')), given, 'the hook');
  t.match(await shell(printed('docs/sources.md', 'doctor')), { code: 0, stderr: /^0 findings/ }, 'doctor');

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
  for (const page of [
    'README.md',
    ...fs.readdirSync(`${project}/docs`, { recursive: true }).map((name) => `docs/${name}`),
  ].filter((name) => name.endsWith('.md'))) {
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
