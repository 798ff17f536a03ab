// Every figure of docs/retrieval.md, asked over HTTP, so that any build can be measured.
import { parseArgs } from 'node:util';
import { hasTestName, isProgramSource, isUnderTests } from '../../dist/common/formats/file-types.js';
import { git } from '../support/git.js';
import { request, start } from './measure.js';
import { rankPlainly } from './plain-bm25.js';
import { checkoutsOf, isAmong, isCovered, isTouched, ndcgOf, readTasks } from './tasks.js';

const USAGE = `Usage: npm run bench:retrieval -- TASKS.jsonl CLONES [options]
  --command FILE  the dist/cli/main.js of another build
  --every N       only every Nth task
  --shallow       without history
  --plain         also rank by plain BM25
  --misses        name each task that fails a figure, on standard error
The file holds tasks or queries; see docs/retrieval.md.`;
const MAX_TESTS_NAMED = 5;
const HOOK_BUDGET = 2300;
const [SPENT, TOKENS] = ['Spent of 24,000', 'Tokens of a brief'];

const flag = { type: 'boolean' };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    command: { type: 'string' },
    every: { type: 'string', default: '1' },
    shallow: flag,
    plain: flag,
    misses: flag,
  },
});
const [file, clones] = positionals;
if (!clones) {
  console.error(USAGE);
  process.exit(1);
}

const ask = async (api, route, input) =>
  JSON.parse((await request(api, route, input, { 'cache-control': 'no-cache' })).body);

function entryOf(uri) {
  const [, kind, path, first, last] = /^majordomus:\/\/(\w+)\/(.*?)(?:#L(\d+)-L(\d+))?$/.exec(uri);
  return { kind, path, ...(first && { first: Number(first), last: Number(last) }) };
}

/** The tracked files that a render holds, or whose paths it writes outside its fences. */
function filesIn({ text, uris }, root) {
  const prose = text.replace(/^(`{3,})[\s\S]*?^\1$/gm, '').replaceAll('\\', '');
  const written = new Set([...prose.split(/[\s`,:;]+/), ...uris.map((uri) => entryOf(uri).path)]);
  return git(root, 'ls-files', '-z')
    .split('\0')
    .filter((path) => written.has(path));
}

async function judgeTask(api, root, task) {
  const { intent, gold, tests } = task;
  const { selected } = await ask(api, '/devcontext', { intent, floor: 0, budget_tokens: 10_000_000 });
  const ranked = selected
    .filter(({ kind }) => kind === 'implementation')
    .sort((a, b) => b.relevance - a.relevance)
    .map(({ provenance }) => provenance.path);
  const figures = { 'Acc@1': isAmong(task, ranked, 1), 'Acc@5': isAmong(task, ranked, 5) };
  for (const budget of [24_000, 8000, 2400]) {
    const render = await ask(api, '/devcontext/render', { intent, budget_tokens: budget });
    const given = render.uris.map(entryOf);
    figures[`Covered at ${budget.toLocaleString('en')}`] = isCovered(task, given);
    if (budget === 24_000) figures[SPENT] = render.tokens / budget;
    if (budget !== 8000) continue;
    const named = filesIn(render, root);
    const namedTests = named.filter((path) => isProgramSource(path) && (isUnderTests(path) || hasTestName(path)));
    figures.Named = Object.keys(gold).every((path) => named.includes(path));
    figures['Test named'] = tests && namedTests.length <= MAX_TESTS_NAMED && tests.some((path) => named.includes(path));
    figures['Some code'] = given.some(({ kind }) => kind === 'implementation' || kind === 'test');
  }
  const brief = await ask(api, '/devcontext/render', { intent, brief: true, budget_tokens: HOOK_BUDGET });
  const quoted = brief.uris.map(entryOf);
  const pointed = (brief.pointers ?? []).map(({ path, lines: [first, last] }) => ({ path, first, last }));
  figures.Located = isTouched(task, [...quoted, ...pointed]);
  figures.Quoted = isTouched(task, quoted);
  figures[TOKENS] = brief.tokens;
  if (!values.plain) return figures;
  const plain = rankPlainly(root, intent);
  return { ...figures, 'BM25 Acc@1': isAmong(task, plain, 1), 'BM25 Acc@5': isAmong(task, plain, 5) };
}

async function judgeQuery(api, _root, task) {
  const { hits } = await ask(api, `/search?${new URLSearchParams({ query: task.query, limit: 200 })}`);
  return {
    'NDCG@10': ndcgOf(
      task,
      hits.map(({ path }) => path),
    ),
  };
}

async function open(root) {
  const api = await start(root, { command: values.command });
  return { api, close: api.stop };
}

const tasks = readTasks(file).filter((_, at) => at % values.every === 0);
const rows = [];
for await (const { task, root, session } of checkoutsOf(tasks, clones, open, values)) {
  const figures = await (task.query ? judgeQuery : judgeTask)(session.api, root, task);
  rows.push({ repo: task.repo, figures });
  const missed = Object.keys(figures).filter((name) => name !== SPENT && figures[name] < 1);
  if (values.misses && missed.length > 0) console.error(`${task.id ?? task.query}: ${missed.join(', ')}`);
}

const names = Object.keys(rows[0].figures);
function print(title, some) {
  const cells = names.map((name) => {
    const known = some.map(({ figures }) => figures[name]).filter((value) => value !== undefined);
    const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
    if (known.length === 0) return '';
    return name === TOKENS ? mean.toFixed(0) : name === 'NDCG@10' ? mean.toFixed(3) : (100 * mean).toFixed(1);
  });
  console.log(`| ${[title, some.length, ...cells].join(' | ')} |`);
}

console.log(`| | Count | ${names.join(' | ')} |\n|---|---|${'---|'.repeat(names.length)}`);
for (const repo of new Set(rows.map((row) => row.repo)))
  print(
    repo,
    rows.filter((row) => row.repo === repo),
  );
print('All', rows);
