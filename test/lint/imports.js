// The one statement of which folder of src/ may import what. `npm run lint` runs it.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const IO = /^node:(?!crypto$|buffer$|util$)/;
const SERVER = /^(?:fastify|@fastify\/|node:http$)/;
const ANY_NODE = /^node:/;

/** In the order in which data flows: a folder imports from those above it, or else only from those in `only`. */
const FOLDERS = {
  schema: { never: [ANY_NODE] },
  base: {},
  formats: { never: [ANY_NODE] },
  tokens: { only: [] },
  symbols: { never: [ANY_NODE] },
  search: { never: [ANY_NODE] },
  workspace: { only: ['base', 'formats'] },
  catalog: { never: [IO], without: ['workspace'] },
  redaction: { never: [ANY_NODE], without: ['workspace'] },
  indexer: {},
  store: {},
  work: { without: ['indexer', 'store'] },
  lifecycle: { without: ['indexer', 'store'] },
  compiler: { never: [ANY_NODE], without: ['workspace', 'indexer', 'store', 'tokens'] },
  audit: { without: ['indexer', 'store'] },
  operations: {},
  mcp: {},
  http: { isServer: true },
  page: { only: ['schema'], never: [ANY_NODE] },
  agent: { without: ['http', 'page'] },
  cli: { isServer: true, without: ['page'] },
};

const source = fileURLToPath(new URL('../../src', import.meta.url));
const order = Object.keys(FOLDERS);

function faultOf(file, specifier) {
  const [folder] = file.split(path.sep);
  if (!FOLDERS[folder]) return 'its folder has no row in the table';
  const { only = order.slice(0, order.indexOf(folder)), without = [], never = [], isServer } = FOLDERS[folder];
  if (!specifier.startsWith('.')) {
    const isClient = folder === 'agent' && specifier === 'node:http';
    const isRefused = never.some((name) => name.test(specifier)) || (SERVER.test(specifier) && !isServer && !isClient);
    return isRefused && `${folder}/ may not use ${specifier}`;
  }
  const [target] = path.join(path.dirname(file), specifier).split(path.sep);
  return (
    target !== folder && (!only.includes(target) || without.includes(target)) && `${folder}/ may not import ${target}/`
  );
}

for (const file of fs.readdirSync(source, { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
  for (const [, specifier] of fs
    .readFileSync(path.join(source, file), 'utf8')
    .matchAll(/(?: from |\bimport\()'([^'\s]+)'/g)) {
    const fault = faultOf(file, specifier);
    if (!fault) continue;
    console.error(`src/${file}: ${fault}`);
    process.exitCode = 1;
  }
}
