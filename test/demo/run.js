// Serves the demo shop. `--plain` leaves out its layer; any other flag goes to `serve`.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { addFleet, createDemo } from './create.js';

const flags = process.argv.slice(2);
const plain = flags.includes('--plain');
const root = createDemo({ plain });
addFleet(root);
const command = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const service = spawn(
  process.execPath,
  [command, 'serve', '--repo', root, ...flags.filter((flag) => flag !== '--plain')],
  { stdio: ['ignore', 'pipe', 'inherit'] },
);

createInterface(service.stdout).on('line', (line) => {
  const [, url] = /Swagger UI is at (\S+)\/swagger/.exec(line) ?? [];
  if (!url) return;
  const query = plain ? 'intent=refund+total+ignores+the+coupon' : 'issue=I0002';
  console.log(`Serving the demo repository in ${root}\n\n  The page:    ${url}/ui\n  Swagger UI:  ${url}/swagger\n`);
  console.log(`  curl -H 'Accept: text/markdown' '${url}/api/v1/devcontext/render?${query}'`);
  console.log(`  curl '${url}/api/v1/devcontext?${query}'`);
  if (!plain) console.log(`  curl '${url}/api/v1/lifecycle/episodes'`);
  console.log(`  curl '${url}/api/v1/fleet'`);
  console.log(`  curl '${url}/api/v1/changes?worktree=coupon'`);
  console.log('\nCtrl-C stops it.');
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => service.kill(signal));
service.on('exit', (code) => process.exit(code ?? 1));
