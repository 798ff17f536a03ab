import { once } from 'node:events';
import http from 'node:http';
import axe from 'axe-core';
import t from 'tap';
import { addFleet, createDemo } from '../demo/create.js';
import { git, repository, tempDirectory, write } from '../support/git.js';
import { run, serveFor } from '../support/process.js';
import { openTab, overflowOf } from './chromium.js';

const demo = createDemo();
addFleet(demo);
const api = await serveFor(t, demo);

const summary = (page, text) => page.locator('summary', { has: page.locator('.line', { hasText: text }) }).first();
const seen = (page, text) => page.getByText(text).first().waitFor();

async function openEverything(page) {
  await page.locator('summary').first().waitFor();
  for (const closed of await page.locator('details:not([open]) > summary').elementHandles()) await closed.click();
  await page.locator('.waiting').first().waitFor({ state: 'detached' });
}

async function seriousFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

t.test('a pasted report, by keyboard: its entries, their lines, why not, and both copies', async (t) => {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const { page, problems } = await openTab(t, `${api.url}/ui`, { permissions });
  const report = `The customer's "refund total" is wrong\n\n$(echo x) \\ \`refundTotal\` ignores the coupon`;
  await page.getByRole('textbox', { name: 'Task' }).fill(report);
  await page.keyboard.press('Control+Enter');
  await summary(page, 'src/billing/refund.js').press('Enter');
  t.match(await page.locator('[data-line="1"]').innerText(), 'export function refundTotal');
  const context = await api.compile({ intent: report, source_ranges: true });
  t.equal(await page.locator('h2').innerText(), `${context.budget.used_tokens} of 24,000 tokens`);
  t.match(await page.locator('.bar').getAttribute('aria-label'), /src\/billing\/refund.js: \d+ tokens/);

  const copied = async (button, said) => {
    await page.getByRole('button', { name: button }).press('Enter');
    await seen(page, said);
    return page.evaluate(() => navigator.clipboard.readText());
  };
  t.equal(await copied('Copy Markdown', 'of Markdown.'), (await api.render({ intent: report })).text);
  const { stdout } = await run('sh', ['-c', await copied('Copy as curl', 'Copied the request')]);
  t.strictSame(JSON.parse(stdout).seeds, context.seeds, 'the command sends the report as it was pasted');

  await page.getByLabel('Why is a file in or out?').fill('src/mail/reciept.js');
  await page.keyboard.press('Enter');
  await seen(page, /Did you mean.*receipt\.js/);
  await page.reload();
  await seen(page, 'The index does not hold it');
  t.equal(await page.getByRole('textbox', { name: 'Task' }).inputValue(), report, 'a reload keeps the task');
  await page.goBack();
  await page.goBack();
  await seen(page, 'Describe a task');
  t.equal(await page.getByRole('textbox', { name: 'Task' }).inputValue(), '', 'Back returns to the empty form');
  t.strictSame(problems, []);
});

t.test('a slow answer does not overwrite a newer one', async (t) => {
  const { page } = await openTab(t, `${api.url}/ui#rules`);
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route('**/devcontext', async (route) => {
    if (route.request().postDataJSON().budget_tokens === 1111) await held;
    await route.continue().catch(() => {});
  });
  const slow = page.waitForRequest('**/devcontext');
  await page.goto(`${api.url}/ui#context?budget=1111`);
  const ended = (await slow).response();
  await page.goto(`${api.url}/ui#context?budget=2222`);
  await seen(page, 'of 2,222 tokens');
  release();
  t.equal(await ended, null, 'the slow request is dropped');
  t.match(await page.locator('h2').innerText(), '2,222');
});

t.test('the fleet opens to the lines, follows edits while it is visible, and rests when it is not', async (t) => {
  const { page } = await openTab(t, `${api.url}/ui#fleet`);
  await page.getByRole('link', { name: 'coupon and notice: will merge, then break' }).press('Enter');
  await page.locator('.marked', { hasText: 'export function refundTotal(order, coupon)' }).waitFor();
  await page.locator('.marked', { hasText: "'Refunded: ' + refundTotal(order)" }).waitFor();
  t.match(await summary(page, 's-refunds').innerText(), /silent for 1\d min/);
  await summary(page, 's-refunds').click();
  await seen(page, 'scope: src/billing');
  t.strictSame(await page.locator('.timeline b').allInnerTexts(), [
    'task.checkpoint',
    'task.started',
    'session.started',
  ]);

  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await page.waitForResponse('**/fleet');
  await setHidden(true);
  git(demo, 'worktree', 'add', '-q', '-b', 'latecomer', `${tempDirectory()}/late`);
  await t.rejects(page.waitForRequest('**/fleet', { timeout: 4500 }), /Timeout/);
  await setHidden(false);
  await seen(page, 'latecomer');
  t.equal(await page.locator('.timeline').count(), 1, 'what was open stays open');
});

for (const [width, colorScheme] of [
  [1280, 'light'],
  [380, 'dark'],
]) {
  t.test(`every view at ${width} px, ${colorScheme}`, async (t) => {
    for (const view of ['context?ticket=I0002&intent=refund&why=AGENTS.md', 'fleet', 'rules']) {
      const { page, problems } = await openTab(t, `${api.url}/ui#${view}`, { width, colorScheme });
      await openEverything(page);
      t.strictSame([await seriousFaults(page), await overflowOf(page), problems], [[], 0, []], view);
    }
  });
}

t.test('markup in names, rules and ledger lines stays text', async (t) => {
  const markup = '<img src=x onerror=alert(1)>';
  const root = repository({
    '.gitignore': '.ai/local/\n',
    [`src/${markup}.js`]: `export const widget = '${markup}';\n`,
    [`.cursor/rules/${markup}.mdc`]: `---\nglobs: src/**, gone/${markup}\n---\n# ${markup}\n`,
  });
  write(`${root}/.ai/local/state`, {
    'sessions-open/a.yaml': `session_id: s-a\nprovider: "${markup}"\nworktree: ${root}\n`,
    'ledger.jsonl': `${JSON.stringify({ ts: '2026-01-01T00:00:00Z', event: markup, session: 's-a', note: markup })}\n`,
  });
  const { url } = await serveFor(t, root);
  for (const view of ['context?intent=widget&paths=src', 'fleet', 'rules']) {
    const { page, problems } = await openTab(t, `${url}/ui#${view}`);
    await openEverything(page);
    t.match(await page.locator('.inside').first().innerText(), markup, view);
    t.strictSame([await page.locator('img').count(), problems], [0, []]);
  }
});

t.test('behind a prefix: a token, indexing, a refusal, an empty answer and a service that has gone', async (t) => {
  const service = await serveFor(t, repository({ 'a.js': 'export const alpha = 1;\n' }), {
    env: { MAJORDOMUS_API_TOKEN: 'open-sesame' },
  });
  const proxy = http.createServer((request, response) => {
    if (!request.url.startsWith('/tools/m/')) return response.writeHead(404).end();
    const { method, headers } = request;
    const onward = http.request(service.url + request.url.slice('/tools/m'.length), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.writeHead(502).end('Bad Gateway')));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => proxy.close().closeAllConnections());
  const address = `http://127.0.0.1:${proxy.address().port}/tools/m/ui`;
  const { page, problems } = await openTab(t, `${address}/#context?intent=alpha`);
  const giveToken = async (token) => {
    await page.getByLabel('Token', { exact: true }).fill(token);
    await page.keyboard.press('Enter');
  };
  await seen(page, 'This service wants its token');
  t.strictSame(await seriousFaults(page), []);
  await giveToken('guess');
  await seen(page, 'That token is wrong');
  await giveToken('open-sesame');
  await summary(page, 'a.js').waitFor();
  t.equal(page.url(), `${address}#context?intent=alpha`, 'the token is not in the address');

  const error = { code: 'unavailable', message: 'The first index is being built.', transient: true };
  await page.route('**/devcontext', (route) => route.fulfill({ status: 503, json: { error } }), { times: 1 });
  await page.reload();
  await seen(page, 'Not ready yet');
  await summary(page, 'a.js').waitFor();
  await page.goto(`${address}#context?ticket=NOPE-1`);
  await seen(page, 'The service refused this');
  await page.goto(`${address}#context?intent=zzyzx`);
  await seen(page, 'Nothing was selected');
  await page.goto(`${address}#fleet`);
  await seen(page, 'No collisions');
  service.stop();
  await seen(page, 'The service has gone');
  t.strictSame([await page.locator('.worktree').count(), await seriousFaults(page), problems], [1, [], []]);
});

t.test('2,000 entries are drawn a page at a time, and the first load is small', async (t) => {
  const files = Array.from({ length: 2000 }, (_, at) => [`src/part${at}.js`, `export const part${at} = ${at};\n`]);
  const service = await serveFor(t, repository(Object.fromEntries(files)));
  const { page } = await openTab(t, `${service.url}/ui#context?paths=src&budget=1000000`);
  await page.getByRole('button', { name: 'Show 200 more of 1,950' }).click();
  await summary(page, 'part').waitFor();
  t.equal(await page.locator('details').count(), 250);
  const sizes = await page.evaluate(() =>
    performance.getEntries().flatMap(({ name, transferSize }) => (/\/ui\b/.test(name) ? transferSize : [])),
  );
  t.ok(sizes.length === 3 && sizes.reduce((sum, size) => sum + size) < 100_000, `${sizes} bytes`);
});
