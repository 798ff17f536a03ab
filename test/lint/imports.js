// The one statement of which folder of src/ may import what, and that no import goes in a circle. `npm run lint` runs it.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const IO = /^node:(?!crypto$|buffer$|util$)/;
const SERVER = /^(?:fastify|@fastify\/|node:http$)/;
const ANY_NODE = /^node:/;
const INDEXING = ['snapshot/indexer', 'snapshot/store'];

/** In the order in which data flows: a folder imports from those above it, or else only from those in `only`. */
const FOLDERS = {
  'common/schema': { never: [ANY_NODE] },
  'common/base': {},
  'common/formats': { never: [ANY_NODE] },
  'common/redaction': { never: [ANY_NODE] },
  source: {},
  'snapshot/index': { never: [ANY_NODE], without: ['source'] },
  'snapshot/facts': { without: ['source'] },
  'snapshot/catalog': { never: [IO] },
  'snapshot/indexer': {},
  'snapshot/store': {},
  'analysis/links': { never: [ANY_NODE], without: ['source', ...INDEXING] },
  'analysis/rank': { never: [ANY_NODE], without: ['source', ...INDEXING] },
  'work/changes': { without: INDEXING },
  'work/fleet': { without: INDEXING },
  'work/lifecycle': { without: INDEXING },
  'answers/review': { never: [ANY_NODE], without: ['source', ...INDEXING] },
  'answers/compiler': { never: [ANY_NODE], without: ['source', ...INDEXING] },
  'answers/plan': { never: [ANY_NODE], without: ['source', ...INDEXING] },
  'answers/audit': { without: INDEXING },
  'service/operations': {},
  'service/mcp': {},
  'service/http': { isServer: true },
  'service/page': { only: ['common/schema'], never: [ANY_NODE] },
  agent: { without: ['service/http', 'service/page'] },
  cli: { isServer: true, without: ['service/page'] },
};

const source = fileURLToPath(new URL('../../src', import.meta.url));
const order = Object.keys(FOLDERS);
const folderOf = (file) => order.find((folder) => file.startsWith(`${folder}/`));

function findFault(file, specifier) {
  const folder = folderOf(file);
  if (!folder) return 'its folder has no row in the table';
  const { only = order.slice(0, order.indexOf(folder)), without = [], never = [], isServer } = FOLDERS[folder];
  if (!specifier.startsWith('.')) {
    const isClient = folder === 'agent' && specifier === 'node:http';
    const isRefused = never.some((name) => name.test(specifier)) || (SERVER.test(specifier) && !isServer && !isClient);
    return isRefused && `${folder}/ may not use ${specifier}`;
  }
  const target = folderOf(path.posix.join(path.dirname(file), specifier));
  return (
    target !== folder && (!only.includes(target) || without.includes(target)) && `${folder}/ may not import ${target}/`
  );
}

function report(file, fault) {
  console.error(`src/${file}: ${fault}`);
  process.exitCode = 1;
}

const imported = new Map();
for (const name of fs.readdirSync(source, { recursive: true }).filter((one) => /\.tsx?$/.test(one))) {
  const file = name.replaceAll(path.sep, '/');
  const text = fs.readFileSync(path.join(source, file), 'utf8');
  const specifiers = [...text.matchAll(/(?:^(?:import|export|\}).* from |\bimport\()'([^'\s]+)'/gm)].map(
    ([, one]) => one,
  );
  for (const fault of specifiers.map((specifier) => findFault(file, specifier))) if (fault) report(file, fault);
  const own = specifiers.filter((specifier) => specifier.startsWith('.'));
  imported.set(
    file.replace(/\.tsx?$/, '.js'),
    own.map((specifier) => path.posix.join(path.dirname(file), specifier)),
  );
}

const visited = new Set();
function findCircles(file, above) {
  if (above.includes(file)) report(file, `imports itself through ${above.slice(above.indexOf(file) + 1).join(', ')}`);
  if (visited.has(file)) return;
  visited.add(file);
  for (const next of imported.get(file) ?? []) findCircles(next, [...above, file]);
}
for (const file of imported.keys()) findCircles(file, []);
