import t from 'tap';
import { addBranch, createDemo, SENDER } from '../demo/create.js';
import { git, repository, tempDirectory, write } from '../support/git.js';
import { serveFor } from '../support/process.js';
import { CLIPBOARD, copied, editsIn, openRow, openTab, seen } from './chromium.js';

const rate = (name, value) => ({ 'src/tax.js': `export function ${name}() {\n  return ${value};\n}\n` });

t.test("a worktree's findings open to their lines and follow a mend; then its callers and its tests", async (t) => {
  const root = repository({
    'package.json': '{"type": "module", "scripts": {"test": "node --test"}}',
    ...rate('rate', 1),
    'web/total.js': "import { rate } from '../src/tax.js';\n\nexport const total = () => rate();\n",
    'test/tax.test.js': "import { total } from '../web/total.js';\n\ntotal();\n",
  });
  const tree = `${tempDirectory()}/vat`;
  git(root, 'worktree', 'add', '-q', '-b', 'vat', tree);
  write(tree, rate('vatRate', 1));
  const api = await serveFor(t, root);
  const { page, problems } = await openTab(t, `${api.url}/ui#review`, CLIPBOARD);
  await seen(page, 'Nothing to review');
  await page.getByLabel('Worktree').selectOption({ label: 'vat' });
  await seen(page, '1 error');
  const finding = await openRow(page, 'dangling use');
  t.strictSame(await editsIn(finding), [
    ['This change edits src/tax.js', '-export function rate() {', '+export function vatRate() {'],
  ]);
  t.match(await finding.locator('.marked').last().innerText(), 'total = () => rate()');
  await page.getByRole('link', { name: 'What a reviewer would be given' }).click();
  await t.resolves(seen(page, 'rate is now vatRate'), 'a reviewer is seen to get the finding');
  await page.goBack();

  write(tree, rate('rate', 2));
  await seen(page, 'No findings');
  t.match(await (await openRow(page, 'uses rate')).locator('.marked').last().innerText(), 'rate()');
  const { commands } = await api.get('/review', { worktree: 'vat' });
  t.equal(await copied(page, 'Copy the command'), commands[0].run);

  write(tree, { 'src/huge.js': `export const huge = '${'x'.repeat(2 << 20)}';\n` });
  await page.getByRole('button', { name: 'Show', exact: true }).click();
  await t.resolves(seen(page, 'Not all could be reviewed'), 'what was not looked at is no clean result');
  t.strictSame(problems, []);
});

t.test("the demo's pushed branch has a place in the order, and an error that leads to its review", async (t) => {
  const root = createDemo({ files: SENDER });
  addBranch(root);
  const api = await serveFor(t, root, { args: ['--refs', 'origin/*'] });
  const { page } = await openTab(t, `${api.url}/ui#fleet`);
  await page.locator('.order').getByText("Fix a branch's errors before you merge it").waitFor();
  await page.locator('.order').getByRole('link', { name: '1 error: origin/receipt' }).click();
  const finding = await openRow(page, 'receiptText is now receiptBody');
  t.match(await finding.locator('.marked').first().innerText(), 'import { receiptText }');
  t.equal(await page.getByLabel('Or a ref').inputValue(), 'origin/receipt');
});
