import t from 'tap';
import { link, repository, write } from '../support/git.js';
import { serveFor } from '../support/process.js';
import { fillAndSend, openRow, openTab, seen } from './chromium.js';

const rule = (globs) => ({ '.cursor/rules/ui.mdc': `---\nglobs: ${globs}\n---\nUse the tokens.\n` });
const api = await serveFor(
  t,
  repository({
    'docs/rules.md': '# Keep it plain\n',
    'CLAUDE.md': link('docs/rules.md'),
    'src/a.js': '',
    ...rule('web/**'),
  }),
);

t.test('a linked rule file shows its target and its text', async (t) => {
  const { page } = await openTab(t, `${api.url}/ui#rules`);
  const file = await openRow(page, 'CLAUDE.md');
  t.match(await file.locator('summary').innerText(), 'Links to docs/rules.md');
  t.match(await file.locator('.code').innerText(), '# Keep it plain');
});

t.test('a finding opens to its line and goes once it is mended, but not from an earlier commit', async (t) => {
  const { page, problems } = await openTab(t, `${api.url}/ui#rules`);
  t.match(await (await openRow(page, 'dead glob')).locator('.marked').innerText(), 'globs: web/**');
  write(api.root, rule('src/**'));
  await seen(page, 'No findings');
  await fillAndSend(page, 'Or a ref', 'HEAD');
  await seen(page, 'globs: web/**');
  t.strictSame(problems, []);
});
