import path from 'node:path';
import t from 'tap';
import { build } from '../support/build.js';
import { issue, LAYER } from '../support/fixtures.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';
import { brief, lines } from './support.js';

const fare = (name = 'fareFor', rate = 2) => ({
  'lib/fare.js': lines(`export function ${name}(zones) {`, `  return zones * ${rate};`, '}'),
});
const caller = (name = 'fareFor') =>
  lines(`import { ${name} } from '../lib/fare.js';`, `export const charge = () => ${name}(1);`);
const BUS = {
  ...fare(),
  'package.json': '{"type": "module", "scripts": {"test": "node --test"}}',
  'app/gate.js': caller(),
  'app/clock.js': 'export const tick = () => 1;\n',
  'test/entry.test.js': lines("import { charge } from '../app/gate.js';", "test('takes money', () => charge());"),
  'test/clock.test.js': lines("import { tick } from '../app/clock.js';", "test('moves', () => tick());"),
};
const codesOf = ({ diagnostics = [] }) => diagnostics.map(({ code, path }) => `${code} ${path ?? ''}`.trim());

function addWorktree(root, branch) {
  const tree = path.join(tempDirectory(), branch);
  git(root, 'worktree', 'add', '-q', '-b', branch, tree);
  return tree;
}

t.test('callers, tests and their command', async (t) => {
  const api = await build(t, BUS);
  t.match(await api.get('/review'), { findings: { length: 0 }, callers: { length: 0 }, tests: { length: 0 } });
  const commands = [{ run: 'node --test test/entry.test.js', cwd: '.', from: 'package.json' }];
  write(api.root, fare('fareFor', 3));
  const edited = await api.get('/review');
  t.same(edited.callers, [{ definition: 'fareFor', defined_in: 'lib/fare.js', path: 'app/gate.js', lines: [2] }]);
  t.same(edited.commands, commands);
  write(api.root, fare('priceFor'));
  t.same((await api.get('/review')).commands, commands, 'a test that reaches a rename only through its broken caller');
});

t.test('a finding in a denied file is only counted', async (t) => {
  const api = await build(t, { ...BUS, '.cursorignore': 'app/\n' });
  write(api.root, fare('priceFor'));
  const review = await api.get('/review', { agent: 'cursor' });
  t.same([review.findings, review.total_findings, codesOf(review)], [[], 1, ['withheld_findings']]);
  t.notMatch(JSON.stringify(review), 'gate.js');
});

t.test('what was not looked at is said', async (t) => {
  const large = '// A long table.\n'.repeat(200_000);
  const api = await build(t, { ...BUS, 'lib/table.js': large, 'tool.lua': 'function fare_for()\nend\n' });
  write(api.root, { 'lib/table.js': `${large}more();\n` });
  t.same(codesOf(await api.get('/review', { base: 'HEAD' })), ['not_reviewed lib/table.js']);
  write(api.root, { 'lib/table.js': large, 'tool.lua': 'function price_for()\nend\n', ...fare('priceFor') });
  t.same(codesOf(await api.get('/review', { base: 'HEAD' })).sort(), [
    'not_searched lib/table.js',
    'not_searched tool.lua',
  ]);
});

t.test('what the base removed is a collision, and an error after the rebase', async (t) => {
  const root = repository(BUS);
  const tree = addWorktree(root, 'kiosk');
  commit(tree, { 'app/kiosk.js': caller() });
  commit(root, { ...fare('priceFor'), 'app/gate.js': caller('priceFor') });
  const api = await build(t, root);
  t.match(brief(await api.get('/review', { worktree: 'kiosk' })), { length: 1, 0: /^warning collision app\/kiosk.js/ });
  git(tree, 'rebase', '-q', 'main');
  const review = await api.get('/review', { worktree: 'kiosk' });
  t.same(brief(review), ['error dangling_use app/kiosk.js:1,2']);
  t.match(review.findings[0], { because: 'app/kiosk.js', message: /is now priceFor.* The base did that in \w{10}\.$/ });
});

t.test('a class that the base removed, in Java', async (t) => {
  const root = repository({ 'Fare.java': 'package org.bus.fares;\npublic class Fare {\n}\n' });
  commit(root, { 'Fare.java': null });
  write(root, { 'Gate.java': 'package org.bus.gates;\nimport org.bus.fares.Fare;\nclass Gate {\n}\n' });
  t.same(brief(await (await build(t, root)).get('/review')), ['error dangling_use Gate.java:2']);
});

t.test('another worktree on the same lines', async (t) => {
  const root = repository(BUS);
  write(addWorktree(root, 'night'), fare('fareFor', 4));
  write(root, fare('fareFor', 3));
  const review = await (await build(t, root)).get('/review');
  t.same(brief(review), ['warning collision lib/fare.js:2']);
  t.match(review.findings[0].message, /^Against night: /);
});

t.test('a file that usually changes too', async (t) => {
  const root = repository(BUS);
  const api = await build(t, root);
  const after = async (rates) => {
    for (const rate of rates) commit(root, { ...fare('fareFor', rate), 'docs/fares.md': `${rate}\n` });
    write(root, fare('fareFor', 99));
    return api.get('/review');
  };
  t.same(brief(await after([3, 4])), [], 'twice is no habit');
  const { findings } = await after([5, 6]);
  t.match(findings, { length: 1, 0: { code: 'missing_companion', severity: 'info', path: 'docs/fares.md' } });
  t.equal(
    findings[0].message,
    "It may need an edit too: it changed with lib/fare.js in 4 of that file's last 4 commits.",
  );
  for (const rate of [7, 8, 9]) commit(root, fare('fareFor', rate));
  t.same(brief(await after([])), [], 'a habit that has ended');
});

t.test("a change outside the scope of the branch's ticket", async (t) => {
  const root = repository({ ...BUS, ...LAYER, ...issue('I0007', { scope: ['lib'] }) });
  git(root, 'switch', '-qc', 'I0007');
  write(root, { ...fare('fareFor', 3), 'app/clock.js': 'export const tick = () => 2;\n', 'test/new.test.js': '\n' });
  t.same(brief(await (await build(t, root)).get('/review')), ['info out_of_scope app/clock.js']);
});
