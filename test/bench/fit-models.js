// node test/bench/fit-models.js CLONES TASKS.jsonl... [--write]
// Fits the models that give each file and each definition its chance.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { readVersions } from './corpora.js';
import { readExamples } from './ranking/examples.js';
import { fitModel, formatModels } from './ranking/fit.js';
import { findClone, readTasks } from './tasks.js';

const MODELS = new URL('../../src/analysis/rank/places/models.json', import.meta.url);

const { values, positionals } = parseArgs({ allowPositionals: true, options: { write: { type: 'boolean' } } });
const [clones, ...files] = positionals;
const tasks = files.flatMap(readTasks);
const examples = [...new Set(tasks.map(({ repo }) => repo))].flatMap((repo) => {
  const own = tasks.filter((task) => task.repo === repo);
  return readExamples(own, readVersions(findClone(clones, repo), [...new Set(own.map(({ base }) => base))]));
});
const models = Object.fromEntries(['file', 'chunk'].map((of) => [of, fitModel(of, examples)]));
if (values.write) fs.writeFileSync(MODELS, formatModels(models));
