import t from 'tap';
import { createDemo } from '../demo/create.js';
import { commit, git, repository, write } from '../support/git.js';
import { run, serveFor } from '../support/process.js';
import { CLIPBOARD, copied, fillAndSend, openRow, openTab, row, seen } from './chromium.js';

const WHY = 'Why is a file in or out?';
const REFUND = /^src\/billing\/refund/;
const filler = (name) => `export function ${name}(value) {\n${'  value = step(value, 12345);\n'.repeat(45)}}\n\n`;
const TIDES = Array.from({ length: 7 }, (_, at) => `tideHeight${at}`);

const shop = await serveFor(t, createDemo());
const large = await serveFor(
  t,
  repository({
    'src/tides.js': TIDES.map(
      (name, at) => `export function ${name}() {\n  return 'tide';\n}\n\n${filler(`a${at}`)}${filler(`b${at}`)}`,
    ).join(''),
    'docs/harbour.md': `# Harbour\n\n${'Ships wait here for the morning.\n'.repeat(200)}The water is wrong.\n`,
    ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`lib/step${at}.js`, filler(`step${at}`)])),
    ...Object.fromEntries(
      Array.from({ length: 2000 }, (_, at) => [`parts/part${at}.js`, `export const part${at} = ${at};\n`]),
    ),
  }),
);

const open = (t, api, fields, options) => openTab(t, `${api.url}/ui#context?${new URLSearchParams(fields)}`, options);
const task = (page) => page.getByRole('textbox', { name: 'Task' });
const compile = (page) => page.getByRole('button', { name: 'Compile' }).click();
const listed = (page) => page.locator('.given summary .line > code').allInnerTexts();

t.test('a pasted report, by keyboard, and both copies', async (t) => {
  const { page, problems } = await open(t, shop, {}, CLIPBOARD);
  const report = `The customer's "refund total" is wrong\n\n$(echo x) \\ \`refundTotal\` ignores the coupon`;
  await task(page).fill(report);
  await page.keyboard.press('Control+Enter');
  const entry = await openRow(page, REFUND);
  t.match(await entry.locator('[data-line="1"]').innerText(), 'export function refundTotal');
  const { text, tokens } = await shop.render({ intent: report });
  t.equal(await page.locator('h2').innerText(), `${tokens.toLocaleString('en')} of 24,000 tokens`);
  t.match(await page.locator('.bar').getAttribute('aria-label'), /src\/billing\/refund.js: \d+ tokens/);
  t.equal(await copied(page, 'Copy Markdown'), text);
  t.equal((await run('sh', ['-c', await copied(page, 'Copy as curl')])).stdout, text);
  await page.goBack();
  await seen(page, 'Describe a task');
  t.strictSame([await task(page).inputValue(), problems], ['', []]);
});

t.test('the list is what the copy holds, though a compile would select other files', async (t) => {
  const { page } = await open(t, large, { paths: 'lib', budget: 3000 }, CLIPBOARD);
  const markdown = await copied(page, 'Copy Markdown');
  const quoted = [...markdown.matchAll(/^### ([^,\n]+)/gm)].map(([, path]) => path);
  t.strictSame(await listed(page), [...new Set(quoted)]);
  const compiled = await large.compile({ paths: ['lib'], budget_tokens: 3000, source_ranges: true });
  t.notSame(compiled.paths('implementation'), quoted.toSorted());
});

t.test('a brief is shown as the agent gets it, with the places that it points at', async (t) => {
  const intent = 'The step of a value is wrong';
  const { page } = await open(t, large, { intent }, CLIPBOARD);
  await page.getByLabel('Brief').check();
  await compile(page);
  const { text, pointers } = await large.render({ intent, brief: true });
  await seen(page, 'Places to look');
  const place = await openRow(page, `${pointers[0].path}:${pointers[0].lines.join('-')}`);
  t.equal(await place.locator('[data-line]').first().getAttribute('data-line'), String(pointers[0].lines[0]));
  t.equal(await copied(page, 'Copy Markdown'), text);
});

t.test('the advice for a file that is out brings it in', async (t) => {
  const follow = async (fields, advised) => {
    const { page } = await open(t, large, fields);
    const advice = await page.locator('.verdict').innerText();
    const settings = [...advice.matchAll(/(budget_tokens|floor) (?:to|at) ([\d.]*\d)/g)];
    t.strictSame(
      settings.map(([, name]) => name),
      advised,
      advice,
    );
    await openRow(page, 'More:');
    for (const [, name, value] of settings) await page.getByLabel(name).fill(value);
    await (advised.length > 0 ? compile(page) : page.getByRole('button', { name: 'Name it in uris' }).click());
    await seen(page, `${fields.why} is in`);
    await page.locator('.given code', { hasText: fields.why }).first().waitFor();
  };
  await follow({ paths: 'lib', budget: 1500, why: 'lib/step9.js' }, ['budget_tokens']);
  await follow({ intent: 'tideHeight1 is wrong', budget: 300, why: 'docs/harbour.md' }, ['floor', 'budget_tokens']);
  await follow({ intent: 'tideHeight1 is wrong', why: 'parts/part7.js' }, []);
});

t.test('an open entry and a verdict follow an edit, and a ref keeps its text', async (t) => {
  const api = await serveFor(t, repository({ 'a.js': 'export const alpha = 1;\n', 'b.js': 'export const b = 2;\n' }));
  git(api.root, 'tag', 'before');
  const { page } = await open(t, api, { intent: 'alpha', why: 'b.js' });
  const entry = await openRow(page, 'a.js');
  await Promise.all([seen(entry, 'alpha = 1'), seen(page, 'b.js is out')]);
  commit(api.root, { 'a.js': 'export const alpha = 7;\n', 'b.js': 'export function alpha() {}\n' });
  await compile(page);
  await Promise.all([seen(entry, 'alpha = 7'), seen(page, 'b.js is in')]);
  write(api.root, { 'a.js': 'export const alpha = 8;\n' });
  await t.resolves(seen(entry, 'alpha = 8'), 'with no Compile too');
  await fillAndSend(page, 'Or a ref', 'before');
  await t.resolves(seen(entry, 'alpha = 1'));
});

t.test('the address holds open rows, a typed task and each Why', async (t) => {
  const { page } = await open(t, shop, { intent: 'refund total' });
  await openRow(page, REFUND);
  await task(page).pressSequentially('Not sent: ');
  const typed = await task(page).inputValue();
  const isAsLeft = async (title) => {
    await seen(row(page, REFUND), 'export function refundTotal');
    await seen(page, 'The form has changed');
    t.equal(await task(page).inputValue(), typed, title);
  };
  await page.reload();
  await isAsLeft('after a reload');
  await page.getByRole('link', { name: 'Rules' }).click();
  await page.reload();
  await page.getByRole('link', { name: 'Context' }).click();
  await isAsLeft('after another view');
  await fillAndSend(page, WHY, 'src/billing/refund.js');
  await seen(page, 'src/billing/refund.js is in');
  await fillAndSend(page, WHY, 'src/mail/reciept.js');
  await seen(page, /Did you mean.*receipt\.js/);
  await page.goBack();
  await seen(page, 'src/billing/refund.js is in');
  t.equal(await page.getByLabel(WHY).inputValue(), 'src/billing/refund.js');
  await isAsLeft('after Back');
});

t.test('all that is left out is counted; Why knows an id, and every range', async (t) => {
  const { page } = await open(t, large, { paths: 'parts', budget: 2000 });
  const count = /Left out ([\d,]+) objects/.exec(await page.locator('.left-out h3').innerText())[1];
  const { details } = await large.render({ paths: ['parts'], budget_tokens: 2000, details: true });
  t.equal(Number(count.replace(',', '')), 2000 - details.selected.length);

  await page.goto(
    `${large.url}/ui#context?${new URLSearchParams({ intent: TIDES.join(' '), budget: 900, why: 'src/tides.js' })}`,
  );
  await seen(page, 'src/tides.js is in');
  const ranges = /lines (.*)/.exec(await row(page, 'src/tides.js').locator('.line .quiet').innerText())[1];
  t.ok(ranges.split(', ').length > 2, ranges);
  t.match(await page.locator('.verdict').innerText(), `Lines ${ranges} are selected`);

  const byId = await open(t, shop, { ticket: 'I0002', why: 'adr-0001' });
  t.match(
    await byId.page.locator('.verdict').innerText(),
    /adr-0001 was reached, and left out\s+In force in its place/,
  );
});

t.test('a slow answer does not overwrite a newer one', async (t) => {
  const { page } = await openTab(t, `${shop.url}/ui#rules`);
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route('**/devcontext/render', async (route) => {
    if (route.request().postDataJSON().budget_tokens === 1111) await held;
    await route.continue().catch(() => {});
  });
  const slow = page.waitForRequest('**/devcontext/render');
  await page.goto(`${shop.url}/ui#context?budget=1111`);
  const ended = (await slow).response();
  await page.goto(`${shop.url}/ui#context?budget=2222`);
  await seen(page, 'of 2,222 tokens');
  release();
  t.equal(await ended, null, 'the slow request is dropped');
  t.match(await page.locator('h2').innerText(), '2,222');
});

t.test('2,000 entries are drawn a page at a time, and a reload keeps the page', async (t) => {
  const { page } = await open(t, large, { paths: 'parts', budget: 200_000 });
  await page.getByRole('button', { name: 'Show 200 more of 1,950' }).click();
  await page.reload();
  await seen(page, 'Show 200 more of 1,750');
  t.equal((await listed(page)).length, 250);
});
