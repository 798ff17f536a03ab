import t from 'tap';
import { OPERATIONS } from '../../dist/service/operations/table.js';
import { repository } from '../support/git.js';
import { serveFor } from '../support/process.js';
import { openTab, overflowOf } from './chromium.js';

const GREETING = `export function greet(name) {\n  if (!name) return 'Hello, whoever you are';\n  return 'Hello, ' + name.trim();\n}\n`;

const formOf = (page, method, route) =>
  page.locator(`.opblock-${method}`, { has: page.locator(`[data-path="/api/v1${route}"]`) });

/** Opens an operation, executes its form as it is filled, and gives what the page then shows. */
async function execute(page, method, route, body) {
  const block = formOf(page, method, route);
  if (!(await block.locator('.execute').isVisible()))
    await block.locator('.opblock-summary-control').dispatchEvent('click');
  // The button is drawn before the operation is loaded, and the form before it is filled.
  await block.locator('[data-code="200"]').waitFor();
  for (const input of await block.locator('tr:has(.required) input').elementHandles())
    await page.waitForFunction((field) => field.value !== '', input);
  if (body) await block.locator('textarea').fill(body);
  const answered = page.waitForResponse((response) => new URL(response.url()).pathname === `/api/v1${route}`);
  await block.locator('.execute').dispatchEvent('click');
  const response = await answered;
  const status = response.status();
  const types = {
    sent: response.request().headers().accept,
    shown: await block.locator('[data-code="200"] select').first().inputValue(),
  };
  const shown = block.locator('.live-responses-table .response', { hasText: String(status) });
  const text = await shown.locator('.highlight-code pre').innerText();
  await block.locator('.opblock-summary-control').dispatchEvent('click');
  return { status, text, types };
}

const FORMS = [
  ...OPERATIONS.flatMap(({ path, post }) =>
    (post === 'only' ? ['post'] : post ? ['get', 'post'] : ['get']).map((method) => [method, path]),
  ),
  ['get', '/events'],
];

/** Gives what each route showed. */
async function executeAll(t, page) {
  const shown = {};
  for (const [method, path] of FORMS) {
    const { status, text, types } = await execute(page, method, path);
    t.strictSame([status, types.sent], [200, types.shown], `${method} ${path}`);
    shown[path] = text;
  }
  return shown;
}

t.test('every form works as it is filled, on an ordinary repository', async (t) => {
  const api = await serveFor(t, repository({ 'lib/greet.js': GREETING }));
  const { page, problems } = await openTab(t, api.url);
  const shown = await executeAll(t, page);
  t.match(JSON.parse(shown['/devcontext']).selected, [{ provenance: { path: 'lib/greet.js' } }]);
  t.match(shown['/devcontext/render'], /^# Context/, 'a render is shown as Markdown');
  t.equal(shown['/object'].trim(), GREETING.trim(), 'a body is shown as text');
  t.match(shown['/events'], /^event: fleet/);
  const paste = (report) => execute(page, 'post', '/devcontext/render', `{\n"intent": "${report}"\n}`);
  t.match(await paste('A \\"name\\" is lost\n\n\tat greet'), { status: 200, text: /lib\/greet\.js/ }, 'several lines');
  t.match(await paste('A "name" is lost'), { status: 400, text: 'the GET form' }, 'bare quotes');
  await page.locator('.to-page').click();
  await page.getByRole('link', { name: 'Swagger UI' }).click();
  await page.getByText('Where to begin').waitFor();
  await page.getByRole('link', { name: 'GET /review', exact: true }).click();
  await t.resolves(formOf(page, 'get', '/review').locator('.execute').waitFor(), 'the first words lead to a form');
  t.strictSame(problems, []);
});

t.test('on a phone, with a token', async (t) => {
  const root = repository({ 'lib/greet.js': GREETING });
  const api = await serveFor(t, root, { env: { MAJORDOMUS_API_TOKEN: 'open-sesame' } });
  t.notMatch((await api.raw('/swagger/json')).text, 'greet.js', 'the open document names no file');
  const { page, problems } = await openTab(t, api.url, { width: 380, isMobile: true });
  t.equal((await execute(page, 'get', '/object')).status, 401);
  t.strictSame([await page.evaluate(() => document.documentElement.clientWidth), await overflowOf(page)], [380, 0]);
  await page.locator('.scheme-container .authorize').click();
  await page.locator('.modal-ux input').fill('open-sesame');
  await Promise.all([page.waitForResponse('**/objects?*'), page.locator('.modal-ux .authorize').click()]);
  await page.locator('.modal-ux .btn-done').click();
  t.equal((await executeAll(t, page))['/object'].trim(), GREETING.trim());
  t.strictSame(problems, []);
});
