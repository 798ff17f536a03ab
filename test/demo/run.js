// Serves the demo shop. `--plain` leaves out its layer; any other flag goes to `serve`.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { addBranch, addFleet, createDemo, SENDER } from './create.js';

const flags = process.argv.slice(2);
const plain = flags.includes('--plain');
const root = createDemo({ plain, files: SENDER });
addFleet(root);
addBranch(root);
const command = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const service = spawn(
  process.execPath,
  [command, 'serve', '--repo', root, '--refs', 'origin/*', ...flags.filter((flag) => flag !== '--plain')],
  { stdio: ['ignore', 'pipe', 'inherit'] },
);

createInterface(service.stdout).on('line', (line) => {
  const [, url] = /Swagger UI is at (\S+)\/swagger/.exec(line) ?? [];
  if (!url) return;
  const query = plain ? 'intent=refund+total+ignores+the+coupon' : 'issue=I0002';
  console.log(`Serving the demo repository in ${root}\n\n  The page:    ${url}/ui\n  Swagger UI:  ${url}/swagger\n`);
  console.log('A pushed branch that leaves a caller broken:');
  console.log(`  ${url}/ui#review?ref=origin/receipt\n  curl '${url}/api/v1/review?ref=origin/receipt'\n`);
  console.log('Three worktrees that collide, and the order in which to merge them and that branch:');
  console.log(`  ${url}/ui#fleet\n  curl '${url}/api/v1/fleet'\n`);
  console.log('What an agent is given for a task:');
  console.log(`  curl -H 'Accept: text/markdown' '${url}/api/v1/devcontext/render?${query}'`);
  console.log('\nCtrl-C stops it.');
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => service.kill(signal));
service.on('exit', (code) => process.exit(code ?? 1));
