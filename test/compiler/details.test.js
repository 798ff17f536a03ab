import t from 'tap';
import { build } from '../support/build.js';
import { uri } from '../support/client.js';
import { link } from '../support/git.js';

const filler = (name) => `export function ${name}(value) {\n${'  value = step(value, 12345);\n'.repeat(45)}}\n\n`;
const tides = Array.from(
  { length: 3 },
  (_, at) => `export function tideHeight${at}() {\n  return 'tide';\n}\n\n${filler(`a${at}`)}${filler(`b${at}`)}`,
);
const api = await build(t, {
  'AGENTS.md': '# Rules\n\nKeep it plain.\n',
  'CLAUDE.md': link('AGENTS.md'),
  'backlog/tasks/task-7 - Quays.md': '---\nid: task-7\ntitle: Quays\nstatus: To Do\n---\nName the quays.\n',
  'docs/harbour.md': `# Harbour\n\n${'Ships wait here for the morning.\n'.repeat(200)}The water is wrong.\n`,
  'src/tides.js': tides.join(''),
  ...Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`lib/part${at}.js`, filler(`part${at}`)])),
});

t.test('the details of a render are those of its text', async (t) => {
  const request = { paths: ['lib'], budget_tokens: 2000, max_excluded: 3 };
  const { details, ...rendered } = await api.render({ ...request, details: true });
  t.strictSame(rendered, await api.render(request));
  t.strictSame(
    [details.selected.map((entry) => entry.uri), Object.keys(details.tokens)],
    [rendered.uris, rendered.uris],
  );
  t.equal(details.budget.used_tokens, rendered.tokens);
  t.ok(rendered.text.endsWith(details.map));
  const given = new Set(details.selected.map(({ provenance }) => provenance.path).filter((path) => /^lib/.test(path)));
  t.strictSame([details.excluded.length, details.total_excluded], [3, 30 - given.size]);
});

t.test('what a brief passes over is left out, and comes in as its verdict says', async (t) => {
  const request = { paths: ['lib'], brief: true };
  t.equal((await api.render({ ...request, details: true })).details.total_excluded, 30);
  const verdict = await api.explain('', { ...request, uri: 'lib/part3.js' });
  t.match(verdict, { standing: 'excluded', detail: /^A brief.*`uris`/ });
  t.ok((await api.render({ ...request, uris: [verdict.object] })).uris.includes(verdict.object));
});

t.test('for what is under the floor, a render is told all that it takes', async (t) => {
  const request = { intent: 'tideHeight1 is wrong', budget_tokens: 300 };
  const { object, detail } = await api.explain('', { ...request, render: true, uri: 'docs/harbour.md' });
  const [floor, budget_tokens] = /`floor` at ([\d.]+),.*`budget_tokens` to (\d+)/.exec(detail).slice(1).map(Number);
  const gives = async (more) => (await api.render({ ...request, ...more })).uris.some((one) => one.startsWith(object));
  t.strictSame([await gives({ floor }), await gives({ floor, budget_tokens })], [false, true]);
});

t.test('explain names every range, and finds a record by its id', async (t) => {
  const request = { intent: 'tideHeight0 and tideHeight2 are wrong', budget_tokens: 500 };
  const ranges = (await api.render(request)).uris.flatMap(
    (one) => /#L(\d+)-L(\d+)/.exec(one)?.slice(1).join('-') ?? [],
  );
  t.ok(ranges.length > 1);
  const { detail } = await api.explain('', { ...request, render: true, uri: 'src/tides.js' });
  t.match(detail, `Lines ${ranges.join(', ')} are selected`);
  t.match(await api.explain('', { uri: 'TASK-7' }), { standing: 'not_reached', object: uri('issue/task-7') });
  const denied = await api.explain('', { uri: 'task-7', deny: ['backlog/'] });
  t.strictSame([denied.standing, denied.object], ['unknown', undefined]);
});

t.test('a linked rule file names its target', async (t) => {
  const { files } = await api.get('/guidance');
  t.strictSame(Object.fromEntries(files.map(({ path, target }) => [path, target])), {
    'AGENTS.md': undefined,
    'CLAUDE.md': 'AGENTS.md',
  });
});
