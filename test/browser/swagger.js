import t from 'tap';
import { OPERATIONS } from '../../dist/service/operations/table.js';
import { createDemo } from '../demo/create.js';
import { repository } from '../support/git.js';
import { serveFor } from '../support/process.js';
import { openTab, overflowOf } from './chromium.js';

const GREETING = `export function greet(name) {\n  if (!name) return 'Hello, whoever you are';\n  return 'Hello, ' + name.trim();\n}\n`;

/** Opens an operation, executes its form as it is filled, and gives what the page then shows. */
async function execute(page, method, route, body) {
  const block = page.locator(`.opblock-${method}`, { has: page.locator(`[data-path="/api/v1${route}"]`) });
  if (!(await block.locator('.execute').isVisible())) await block.locator('.opblock-summary-control').click();
  if (body) await block.locator('textarea').fill(body);
  const answered = page.waitForResponse((response) => new URL(response.url()).pathname === `/api/v1${route}`);
  await block.locator('.execute').click();
  const status = (await answered).status();
  const shown = block.locator('.live-responses-table .response', { hasText: String(status) });
  const text = await shown.locator('.highlight-code pre').innerText();
  await block.locator('.opblock-summary-control').click();
  return { status, text };
}

t.test('every form works as it is filled, on an ordinary repository', async (t) => {
  const api = await serveFor(t, repository({ 'lib/greet.js': GREETING }));
  const { page, problems } = await openTab(t, api.url);
  const shown = {};
  for (const { path, post } of OPERATIONS) {
    for (const method of post === 'only' ? ['post'] : post ? ['get', 'post'] : ['get']) {
      const { status, text } = await execute(page, method, path);
      t.equal(status, 200, `${method} ${path}`);
      shown[path] = text;
    }
  }
  t.match(JSON.parse(shown['/devcontext']).selected, [{ provenance: { path: 'lib/greet.js' } }]);
  t.match(shown['/devcontext/render'], /^# Context/, 'a render is shown as Markdown');
  t.equal(shown['/object'].trim(), GREETING.trim(), 'a body is shown as text');
  const pasted = await execute(
    page,
    'post',
    '/devcontext/render',
    '{\n"intent": "A \\"name\\" is lost\n\n\tat greet"\n}',
  );
  t.match(pasted, { status: 200, text: /lib\/greet\.js/ }, 'a report of several lines can be pasted');
  await page.locator('.to-page').click();
  await page.getByRole('link', { name: 'Swagger UI' }).click();
  await page.locator('.opblock').first().waitFor();
  t.strictSame(problems, []);
});

t.test('on a phone, with a token', async (t) => {
  const api = await serveFor(t, createDemo(), { env: { MAJORDOMUS_API_TOKEN: 'open-sesame' } });
  t.notMatch((await api.raw('/swagger/json')).text, 'src/billing', 'the open document names no file');
  const { page } = await openTab(t, api.url, { width: 380, isMobile: true });
  t.equal((await execute(page, 'get', '/lifecycle/episodes')).status, 401);
  t.strictSame([await page.evaluate(() => document.documentElement.clientWidth), await overflowOf(page)], [380, 0]);
  await page.locator('.scheme-container .authorize').click();
  await page.locator('.modal-ux input').fill('open-sesame');
  await page.locator('.modal-ux .authorize').click();
  await page.locator('.modal-ux .btn-done').click();
  t.equal(JSON.parse((await execute(page, 'get', '/lifecycle/episodes')).text).episodes.length, 2);
});
