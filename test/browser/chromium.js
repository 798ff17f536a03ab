// CHROMIUM names the browser if it is not on PATH.
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import t from 'tap';

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(path.delimiter)
    .flatMap((directory) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(directory, name)))
    .find(fs.existsSync);
if (!executablePath) throw new Error('No Chromium on PATH. Install it, or set CHROMIUM to its path.');

const browser = await chromium.launch({ executablePath });
t.teardown(() => browser.close());

/** A tab at `url`. `problems` gathers its script errors, its dialogs, and what it tried to load from elsewhere. */
export async function openTab(t, url, { width = 1280, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 900 }, ...options });
  t.teardown(() => page.close());
  const problems = [];
  await page.route(
    ({ origin }) => origin !== new URL(url).origin,
    (route) => route.abort(problems.push(route.request().url()) && 'blockedbyclient'),
  );
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
  await page.goto(url);
  return { page, problems };
}

export const overflowOf = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

/** The first row whose summary holds a text. */
export const row = (page, text) => page.locator('details', { has: page.locator('summary', { hasText: text }) }).first();

export async function openRow(page, text) {
  await row(page, text).locator('summary').first().press('Enter');
  return row(page, text);
}

export const seen = (within, text) => within.getByText(text).first().waitFor();

export const gone = (within, text) => within.getByText(text).first().waitFor({ state: 'detached' });

export async function fillAndSend(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press('Enter');
}

/** For a tab that was opened with `CLIPBOARD`. */
export async function copied(page, button) {
  await page.getByRole('button', { name: button }).press('Enter');
  await page.locator(`button:text("${button}") + :text("Copied.")`).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

export const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };

/** Each side of an open row: what is said of it, and its changed lines with their signs. */
export async function editsIn(opened) {
  await opened.locator('.edit').first().waitFor();
  await opened.locator('.waiting').first().waitFor({ state: 'detached' });
  return opened
    .locator('.edit')
    .evaluateAll((edits) =>
      edits.map((edit) => [
        edit.firstChild.textContent,
        ...[...edit.querySelectorAll('.added, .removed')].map(
          (line) => (line.matches('.added') ? '+' : '-') + line.textContent.trim(),
        ),
      ]),
    );
}
