// node test/bench/prompts.js CLONES [OWNER/NAME...] [--verbose]
// How often `isTask` speaks on the idle prompts and on the short tasks of prompts.json. Further repositories get the idle ones.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { rank } from '../../dist/search/rank.js';
import { corpusAt, readVersions } from './corpora.js';
import { findClone } from './tasks.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { verbose: { type: 'boolean' } } });
const [clones, ...more] = positionals;
const { idle, tasks } = JSON.parse(fs.readFileSync(new URL('prompts.json', import.meta.url), 'utf8'));

console.log('| | Idle prompts taken for tasks | Tasks taken for tasks |\n|---|---|---|');
for (const repo of [...Object.keys(tasks), ...more]) {
  const corpus = corpusAt(readVersions(findClone(clones, repo), ['HEAD']), 'HEAD');
  const isTask = (prompt) => rank(prompt, corpus, () => true).isTask;
  const own = tasks[repo] ?? [];
  const [spoken, missed] = [idle.filter(isTask), own.filter((prompt) => !isTask(prompt))];
  console.log(`| ${repo} | ${spoken.length} of ${idle.length} | ${own.length - missed.length} of ${own.length} |`);
  if (values.verbose) console.error(`spoke on: ${spoken.join(' | ')}\nmissed: ${missed.join(' | ')}`);
}
