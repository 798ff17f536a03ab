import fs from 'node:fs';
import t from 'tap';
import { addFleet, createDemo } from '../demo/create.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';
import { serveFor } from '../support/process.js';
import { editsIn, fillAndSend, gone, openRow, openTab, row, seen } from './chromium.js';

function addWorktree(root, flags, folder = 'work') {
  const tree = `${tempDirectory()}/${folder}`;
  git(root, 'worktree', 'add', '-q', ...flags, tree);
  return tree;
}

/** Thirty numbered lines, with some replaced or, by `null`, removed. */
const text = (changes = {}) =>
  Array.from({ length: 30 }, (_, at) =>
    changes[at + 1] === null ? '' : `${changes[at + 1] ?? `line ${at + 1}`}\n`,
  ).join('');

const openFleet = async (t, root, options) => openTab(t, `${(await serveFor(t, root, options)).url}/ui#fleet`);

t.test('a cell opens to the lines, which follow an edit; a hidden page lets go of the stream', async (t) => {
  const root = createDemo();
  addFleet(root);
  const api = await serveFor(t, root);
  const { page, problems } = await openTab(t, `${api.url}/ui#rules`);
  const connected = page.waitForResponse('**/v1/events');
  await page.getByRole('link', { name: 'Fleet' }).click();
  const stream = (await connected).request();
  await page.getByRole('link', { name: 'coupon and notice: will merge, then break' }).press('Enter');
  t.match(await editsIn(row(page, 'breaks refundTotal')), [
    ['coupon edits src/billing/refund.js', /^-export function refundTotal\(order\)/],
    ['notice adds src/mail/notice.js', /^\+import/],
  ]);
  t.match(await page.locator('.order .step').allInnerTexts(), [/notice/, /coupon[\s\S]*after notice/, /shipping/]);
  t.match(await page.locator('.party', { hasText: 'coupon' }).innerText(), '1 ahead');

  const notice = `${(await api.get('/fleet')).worktrees.find(({ branch }) => branch === 'notice').path}/src/mail/notice.js`;
  fs.writeFileSync(notice, fs.readFileSync(notice, 'utf8').replace('Refunded', 'Paid back'));
  await seen(page, 'Paid back');
  // Sooner than the fleet would be asked again without an event.
  addWorktree(root, ['-b', 'told']);
  await page.locator('.party', { hasText: 'told' }).waitFor({ timeout: 20_000 });

  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await Promise.all([page.waitForEvent('requestfailed', (request) => request === stream), setHidden(true)]);
  addWorktree(root, ['-b', 'latecomer']);
  await t.rejects(page.waitForRequest('**/api/**', { timeout: 3500 }), /Timeout/);
  await Promise.all([page.waitForRequest('**/v1/events'), setHidden(false)]);
  await seen(page, 'latecomer');
  await page.reload();
  await t.resolves(seen(page, 'Paid back'), 'what was open stays open');
  t.strictSame(problems, []);
});

t.test('both sides of a rename, a removed line, a deleted file and the base; labels that differ', async (t) => {
  const names = ['moved', 'cut', 'gone', 'based', 'loose'];
  const root = repository(Object.fromEntries(names.map((name) => [`${name}.txt`, text({ 30: name })])));
  const edit = (name, changes) => ({ [`${name}.txt`]: text({ 30: name, ...changes }) });
  const [one, two] = ['one', 'two'].map((end) => `agent/claude-code/PLATFORM-4812-${end}`);
  commit(addWorktree(root, ['-b', one]), {
    'moved.txt': null,
    'new.txt': text({ 30: 'moved', 5: 'ours' }),
    ...edit('cut', { 9: null, 25: 'elsewhere' }),
    'gone.txt': null,
    ...edit('based', { 20: 'ours' }),
  });
  write(addWorktree(root, ['-b', two]), {
    ...edit('moved', { 5: 'theirs' }),
    ...edit('cut', { 9: 'theirs' }),
    ...edit('gone', { 2: 'theirs' }),
  });
  for (const folder of ['a', 'b'])
    write(addWorktree(root, ['--detach'], `${folder}/work`), edit('loose', { 1: folder }));
  // The base has moved on a remote alone.
  const ahead = commit(root, edit('based', { 2: 'elsewhere', 20: 'landed' }));
  git(root, 'update-ref', 'refs/remotes/origin/main', ahead);
  git(root, 'reset', '-q', '--hard', 'HEAD~');
  const { page } = await openFleet(t, root);
  const sides = async (path) => (await editsIn(await openRow(page, path))).sort();
  t.strictSame(await sides('moved.txt'), [
    [`${one} renames moved.txt to new.txt`, '-line 5', '+ours'],
    [`${two} edits moved.txt`, '-line 5', '+theirs'],
  ]);
  t.strictSame(await sides('cut.txt'), [
    [`${one} edits cut.txt`, '-line 9'],
    [`${two} edits cut.txt`, '-line 9', '+theirs'],
  ]);
  t.match(await sides('gone.txt'), [[`${one} deletes gone.txt`, '-line 1'], [`${two} edits gone.txt`]]);
  t.strictSame(await sides('based.txt'), [
    [`${one} edits based.txt`, '-line 20', '+ours'],
    ['main (base) edits based.txt', '-line 20', '+landed'],
  ]);

  const labels = await page
    .locator('.grid th[scope="row"] > span')
    .evaluateAll((all) => all.map((label) => label.scrollWidth <= label.clientWidth && label.textContent));
  t.strictSame(labels, ['a/work (detached) 1', `${one} 2`, `${two} 3`, 'b/work (detached) 4', 'main (base) 5']);
});

t.test('a party that is rebasing or cannot be read is said first, and nothing says "No collisions"', async (t) => {
  const root = repository({ 'a.txt': text() });
  const [rebasing, broken] = ['rebased', 'broken'].map((name) => addWorktree(root, ['-b', name]));
  commit(rebasing, { 'b.txt': 'new\n' });
  const { page } = await openFleet(t, root);
  await seen(page, 'No collisions');
  t.throws(() => git(rebasing, 'rebase', '--exec', 'false', 'main'));
  await seen(page, 'rebased (rebasing)');
  fs.writeFileSync(`${git(broken, 'rev-parse', '--absolute-git-dir')}/index`, 'not an index');
  await seen(page, 'broken (cannot be read)');
  t.match(await page.locator('.notice').first().innerText(), '2 parties could not be fully compared');
  t.equal(await page.getByText('No collisions').count(), 0);
});

t.test('the episode that is silent longest is first, with its worker; findings of the ledger are shown', async (t) => {
  const root = repository({ '.gitignore': '.ai/local/\n' });
  const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString().replace(/\.\d+/, '');
  const silences = [121, 125, 130, 135, 140, 145, 150, 155, 160, 165, 175, 170];
  const records = silences.map((minutes, at) => [
    `sessions-open/${at}.yaml`,
    `session_id: s-${at}\nworker: worker-${minutes}\nstarted_at: ${ago(200 + at)}\nworktree: ${root}\n`,
  ]);
  const lines = silences.map((minutes, at) =>
    JSON.stringify({ ts: ago(minutes), event: 'task.started', session: `s-${at}`, scope: 'src' }),
  );
  write(`${root}/.ai/local/state`, {
    ...Object.fromEntries(records),
    'ledger.jsonl': `{broken\n${lines.join('\n')}\n`,
  });
  const { page } = await openFleet(t, root);
  t.match(await page.locator('.episodes summary').first().innerText(), /worker-175[\s\S]*silent for 2 h 5[5-9] min/);
  t.match(await page.locator('.episodes .notice').innerText(), /main: .*ledger/);
  t.match(await (await openRow(page, 'worker-175')).locator('.timeline').innerText(), 'task.started scope: src');
});

t.test('branches are compared when they are named, and a merged one says so', async (t) => {
  const root = repository({ 'a.txt': text() });
  for (const name of ['landed', 'waiting']) {
    git(root, 'checkout', '-q', '-b', `agent/${name}`, 'main');
    commit(root, { [`${name}.txt`]: name });
  }
  git(root, 'checkout', '-q', 'main');
  git(root, 'merge', '-q', '--no-ff', '-m', 'merge', 'agent/landed');
  const { page } = await openFleet(t, root);
  await seen(page, 'Nothing to merge');
  await fillAndSend(page, 'Branches to compare', 'agent/*');
  await page.locator('.order').getByRole('link', { name: 'no errors: agent/waiting' }).waitFor();
  t.match(await page.locator('.party').allInnerTexts(), [
    /main/,
    /landed\s+merged/,
    /waiting[\s\S]*1 ahead · 2 behind/,
  ]);
  await page.goBack();
  await gone(page, 'agent/waiting');
});
