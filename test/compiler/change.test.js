import t from 'tap';
import { build } from '../support/build.js';
import { numbered } from '../support/fixtures.js';
import { write } from '../support/git.js';

const lines = (count, make) => Array.from({ length: count }, (_, at) => `${make(at)}\n`).join('');
const fees = ({ name = 'lateFee', rate = 5 } = {}) =>
  `export function ${name}(days) {\n  const cents = days * ${rate};\n  return cents;\n}\n`;
const FILES = {
  'package.json': '{"scripts": {"test": "node --test"}}\n',
  'src/fees.js': fees(),
  'src/desk.js': "import { lateFee } from './fees.js';\nexport const charge = () => lateFee(2);\n",
  'test/fees.test.js': `import { lateFee } from '../src/fees.js';\n${lines(200, (n) => `test('day ${n}', () => lateFee(${n}));`)}`,
  ...numbered(5, (n) => [`shops/s${n}.js`, 'export const due = (shop) => shop.lateFee();\n']),
};

t.test('a small change is a short text, with each line once and its test pointed at', async (t) => {
  const api = await build(t, FILES);
  write(api.root, { 'src/fees.js': fees({ rate: 7 }) });
  const { text, tokens } = await api.render({ changes: true });
  t.match(
    text,
    '@@ -1,4 +1,4 @@\n export function lateFee(days) {\n-  const cents = days * 5;\n+  const cents = days * 7;',
  );
  t.equal(text.split('days * 7').length, 2);
  t.match(text, /node --test test\/fees\.test\.js/);
  t.notMatch(text, "test('day");
  t.match(text, /- src\/desk\.js:1,2\n[^#]*- Possibly in 5 other files\n/);
  t.ok(tokens < 500, `${tokens} tokens`);
  t.match((await api.render({ changes: true, paths: ['test/fees.test.js'] })).text, "test('day", 'unless it is named');
});

t.test('the findings come first, and are not told again as uses', async (t) => {
  const api = await build(t, FILES);
  write(api.root, { 'src/fees.js': fees({ name: 'overdueFee' }) });
  const { text } = await api.render({ changes: true });
  t.match(text, /^# .*\n\n## Left undone\n\n- Error: src\/desk\.js:1,2: lateFee is now overdueFee/);
  t.equal(text.split('src/desk.js').length, 2);
});

t.test('source comes before tests, and every diff without room is named', async (t) => {
  const version = (word) => ({
    ...numbered(3, (n) => [`src/m${n}.js`, lines(30, (at) => `export const ${word}${at} = ${n};`)]),
    ...numbered(9, (n) => [`a-test/t${n}.test.js`, lines(12, (at) => `check(${at}, '${word}');\n`)]),
  });
  const api = await build(t, { ...version('old'), 'src/other.js': '' });
  write(api.root, version('fresh'));
  const { text } = await api.render({ changes: true, budget_tokens: 4000 });
  const shown = [...text.matchAll(/^### Diff of (.*)/gm)].map(([, path]) => path);
  const left = /^No room for the diff of (.*)\.$/m.exec(text)[1].split(', ');
  t.strictSame(shown.slice(0, 3), ['src/m0.js', 'src/m1.js', 'src/m2.js']);
  t.strictSame([...shown, ...left].sort(), Object.keys(version('')).sort());
});

t.test('a review past its limit says so', async (t) => {
  const api = await build(t, { 'src/all.js': lines(520, (n) => `export function f${n}() {}`) });
  write(api.root, { 'src/all.js': '\n' });
  t.match((await api.get('/review')).diagnostics, [{ code: 'not_reviewed', message: /20 definitions/ }]);
});

t.test(
  'the map of a method that the task names has its sure and its possible uses, and not those of its class',
  async (t) => {
    const api = await build(t, {
      'src/loan.js': 'export class Loan {\n  renew() {}\n}\n',
      'src/desk.js': "import { Loan } from './loan.js';\nnew Loan().renew();\n",
      'src/card.js': 'export const keep = (card) => card.renew();\n',
    });
    const { map } = await api.compile({ intent: 'Loan.renew forgets the holidays' });
    t.strictSame(
      map
        .filter(({ role }) => role === 'use')
        .map(({ path, definition, certainty }) => `${path} ${definition} ${certainty}`),
      ['src/desk.js renew sure', 'src/card.js renew possible'],
    );
  },
);

t.test('findings that were given before are said to stand, and are not counted as more', async (t) => {
  const caller = (n) => [`src/c${n}.js`, "import { lateFee } from './fees.js';\nlateFee(2);\n"];
  const api = await build(t, { 'src/fees.js': fees(), ...numbered(12, caller) });
  write(api.root, { 'src/fees.js': fees({ name: 'overdueFee' }) });
  const ask = (budget_tokens, have) => api.render({ changes: true, only: ['change'], budget_tokens, have });
  const errorsIn = ({ text }) => text.split('- Error').length - 1;
  const all = await ask(4000);
  const again = await ask(400, all.given);
  t.match(again.text, '## Left undone\n\n- 12 findings given before still stand.\n\n');
  t.notOk((await ask(4000, all.given)).given, 'the reminder alone is no news');

  const first = await ask(400);
  const second = await ask(400, first.given);
  t.ok(errorsIn(second) > 0, 'what was given takes no room');
  t.match(second.text, `- ${errorsIn(first)} finding`);
  t.match(second.text, `- ${12 - errorsIn(first) - errorsIn(second)} more,`);
});
