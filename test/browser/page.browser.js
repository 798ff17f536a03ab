import { once } from 'node:events';
import http from 'node:http';
import axe from 'axe-core';
import t from 'tap';
import { addBranch, addFleet, createDemo, SENDER } from '../demo/create.js';
import { git, repository, write } from '../support/git.js';
import { serveFor } from '../support/process.js';
import { CLIPBOARD, copied, gone, openTab, overflowOf, row, seen } from './chromium.js';

const demo = createDemo({ files: SENDER });
addFleet(demo);
addBranch(demo);
const api = await serveFor(t, demo, { args: ['--refs', 'origin/*'] });

async function giveToken(page, token) {
  await page.getByLabel('Token', { exact: true }).fill(token);
  await page.keyboard.press('Enter');
}

async function openEverything(page) {
  await page.locator('h2').first().waitFor();
  await page.locator('details:not([open]) > summary').evaluateAll((rows) => rows.map((closed) => closed.click()));
  await page.locator('.inside').first().waitFor();
  await page.locator('.waiting').first().waitFor({ state: 'detached' });
}

async function seriousFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

for (const [width, colorScheme] of [
  [1280, 'light'],
  [380, 'dark'],
]) {
  t.test(`every view at ${width} px, ${colorScheme}`, async (t) => {
    for (const view of [
      'context?ticket=I0002&intent=refund&why=AGENTS.md',
      'review?ref=origin/receipt',
      'fleet',
      'rules',
    ]) {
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
    t.match((await page.locator('.inside').allInnerTexts()).join(), markup, view);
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
  await seen(page, 'This service wants its token');
  t.strictSame(await seriousFaults(page), []);
  await giveToken(page, 'guess');
  await seen(page, 'That token is wrong');
  await giveToken(page, 'open-sesame');
  await row(page, 'a.js').waitFor();
  t.equal(page.url(), `${address}#context?intent=alpha`, 'the token is not in the address');

  const error = { code: 'unavailable', message: 'The first index is being built.', transient: true };
  await page.route('**/devcontext/render', (route) => route.fulfill({ status: 503, json: { error } }), { times: 1 });
  await page.reload();
  await seen(page, 'Not ready yet');
  await row(page, 'a.js').waitFor();
  await page.goto(`${address}#context?ticket=NOPE-1`);
  await seen(page, 'The service refused this');
  await page.goto(`${address}#context?intent=zzyzx`);
  await seen(page, 'Nothing was selected');
  await page.goto(`${address}#fleet`);
  await seen(page, 'No collisions');
  service.stop();
  await seen(page, 'The service has gone');
  t.strictSame([await page.locator('.party').count(), await seriousFaults(page), problems], [1, [], []]);
});

t.test('a new token and an outage are told once, and the notice goes with its cause', async (t) => {
  const root = repository({ 'a.js': 'export const alpha = 1;\n' });
  const start = (token, port) => serveFor(t, root, { env: { MAJORDOMUS_API_TOKEN: token }, port });
  const first = await start('first');
  const { page } = await openTab(t, `${first.url}/ui#context?intent=alpha`, CLIPBOARD);
  await giveToken(page, 'first');
  await row(page, 'a.js').waitFor();
  first.stop();
  await seen(page, 'The service has gone');
  t.match(await copied(page, 'Copy Markdown'), 'alpha = 1', 'the copy is what the page shows');
  await start('second', first.port);
  await seen(page, 'That token is wrong');
  t.equal(await page.locator('.trouble').count(), 1);
  const answered = page.waitForResponse((response) => response.url().endsWith('/render') && response.ok());
  await giveToken(page, 'second');
  await answered;
  t.equal(await page.locator('.trouble').count(), 0);
  await Promise.all([
    page.waitForResponse((response) => response.url().endsWith('/events') && response.ok()),
    page.getByRole('link', { name: 'Fleet' }).click(),
  ]);
});

t.test('while the service is suspended, the age of the answer is in sight', async (t) => {
  const { page } = await openTab(t, `${api.url}/ui#fleet`, { width: 380 });
  await page.locator('.party').last().scrollIntoViewIfNeeded();
  api.child.kill('SIGSTOP');
  t.teardown(() => api.child.kill('SIGCONT'));
  const { y } = await page.getByText(/What is shown is \d+ s old/).boundingBox();
  t.ok(y >= 0 && y < 200 && (await page.evaluate(() => scrollY)) > 500, 'wherever one has scrolled');
  api.child.kill('SIGCONT');
  await gone(page, 'What is shown is');
});

t.test('every view is of the chosen repository', async (t) => {
  const [a, b] = ['apples', 'berries'].map((name) => {
    const root = repository({ [`${name}/AGENTS.md`]: `# ${name}\n` });
    git(root, 'branch', '-m', name);
    write(root, { [`${name}/fruit.js`]: 'export const fruit = 1;\n' });
    return `${name}=${root}`;
  });
  const { page } = await openTab(t, `${(await serveFor(t, a, { args: ['--repo', b] })).url}/ui#context?intent=fruit`);
  await seen(page, 'apples/fruit.js');
  await page.getByLabel('Repository').selectOption('berries');
  for (const [view, text] of Object.entries({
    Review: 'against berries',
    Fleet: 'against berries',
    Rules: 'berries/AGENTS.md',
    Context: 'berries/fruit.js',
  })) {
    await page.getByRole('link', { name: view, exact: true }).click();
    await t.resolves(seen(page, text), view);
  }
});

t.test('the first load is under 100 KB', async (t) => {
  const { page } = await openTab(t, `${api.url}/ui`);
  await seen(page, 'Describe a task');
  const sizes = await page.evaluate(() =>
    performance.getEntries().flatMap(({ name, transferSize }) => (/\/ui\b/.test(name) ? transferSize : [])),
  );
  t.ok(sizes.length === 3 && sizes.reduce((sum, size) => sum + size) < 100_000, `${sizes} bytes`);
});
