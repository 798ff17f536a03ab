// Writes openapi.json from the routes. With --check it only compares, and fails on a difference.
import fs from 'node:fs';
import { buildApp } from '../dist/service/http/app.js';
import { Repositories } from '../dist/service/operations/repositories.js';
import { Runtime } from '../dist/service/operations/runtime.js';

const file = new URL('openapi.json', import.meta.url);
const service = new Repositories(new Runtime(), { repo: [], maxStalenessMs: 0, maxWorktrees: 1 });
const app = await buildApp(service, { host: '127.0.0.1' });
const document = `${JSON.stringify((await app.inject('/openapi.json')).json(), null, 2)}\n`;
await Promise.all([app.close(), service.runtime.close()]);

if (!process.argv.includes('--check')) fs.writeFileSync(file, document);
else if (fs.readFileSync(file, 'utf8') !== document) {
  console.error('openapi/openapi.json is out of date. Run `npm run openapi`.');
  process.exitCode = 1;
}
