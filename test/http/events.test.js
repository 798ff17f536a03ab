import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Fastify from 'fastify';
import t from 'tap';
import { sendError } from '../../dist/service/http/errors.js';
import { EventStream, STREAM_LIMITS } from '../../dist/service/http/event-stream.js';
import { eventRoutes } from '../../dist/service/http/events.js';
import { describeApi } from '../../dist/service/http/openapi.js';
import { diffFleet } from '../../dist/service/operations/fleet-events.js';
import { build } from '../support/build.js';
import { client, refused } from '../support/client.js';
import { assertConforms } from '../support/contract.js';
import { git, repository, tempDirectory, write } from '../support/git.js';
import { listen } from '../support/listen.js';
import { eventually, runCommand, serveFor } from '../support/process.js';

const tax = (rate, more = '') => ({ 'src/tax.js': `export function taxRate() {\n  return ${rate};\n${more}}\n` });
const SHOP = { '.gitignore': '.ai/local/\n', ...tax(19) };

function addWorktree(root, name) {
  const tree = `${tempDirectory()}/${name}`;
  git(root, 'worktree', 'add', '-q', '-b', name, tree);
  return tree;
}

for (const watch of [false, true]) {
  t.test(`a listener follows the fleet ${watch ? 'with' : 'without'} a watcher`, async (t) => {
    const api = await build(t, SHOP, { watch });
    const a = addWorktree(api.root, 'a');
    const { next, response } = await listen(api);
    t.match(response.headers, { 'content-type': /^text\/event-stream/, 'x-accel-buffering': 'no' });
    const first = await next('fleet');
    assertConforms('/api/v1/fleet', 200, first);
    t.strictSame(first, await api.get('/fleet'));

    const b = addWorktree(api.root, 'b');
    write(a, tax(20));
    write(b, tax(21));
    t.strictSame(await next('collision.opened'), (await api.get('/fleet')).collisions[0]);
    t.match(await next('party.changed', ({ path, total_files }) => path === b && total_files), { uncommitted: 1 });
    t.match(await next('fleet.changed', ({ total_collisions }) => total_collisions), { merge_order: { length: 2 } });
    write(b, tax(21, '  // Rounded.\n'));
    const { lines, worktrees } = await next('collision.changed');
    t.strictSame(lines[worktrees.indexOf(b)], [[2, 3]]);

    await runCommand(['episode', 'start', 'e-1'], { cwd: a });
    t.match(await next('episode.opened'), { party: a, episode: { session_id: 'e-1' } });
    await runCommand(['episode', 'stop', 'e-1'], { cwd: a });
    t.match(await next('episode.closed'), { party: a, episode: { session_id: 'e-1' } });

    git(api.root, 'worktree', 'remove', '--force', b);
    t.match(await next('collision.closed'), { path: 'src/tax.js' });
    t.match(await next('party.removed'), { path: b });
  });
}

t.test('what could not be seen has not ended', async (t) => {
  const episode = { session_id: 'e', started_at: '2026-01-01T00:00:00Z' };
  const party = (path, more) => ({ path, reachable: true, episodes: [], idle_minutes: {}, ...more });
  const working = party('/a', { episodes: [episode] });
  const clash = { path: 'x', worktrees: ['/a', '/b'] };
  const [early, late] = [0, Date.parse(episode.started_at)];
  let told;
  for (const [title, a, collisions, silentBefore, wanted] of [
    ['the start', working, [clash], early, []],
    ['a minute passes', { ...working, idle_minutes: { e: 1 } }, [clash], early, []],
    ['git fails', party('/a', { error: 'git failed' }), [], early, ['party.changed']],
    ['and recovers', working, [clash], early, ['party.changed', 'collision.changed']],
    ['silence', working, [clash], late, ['episode.silent']],
    ['is told once', working, [clash], late, []],
    ['a mount is lost', party('/a', { reachable: false }), [], late, ['party.changed']],
    ['the work is gone', party('/a'), [], late, ['party.changed', 'episode.closed', 'collision.closed']],
  ]) {
    const step = diffFleet(told, { worktrees: [a, party('/b')], collisions }, silentBefore);
    told = step.told;
    t.strictSame(
      step.events.map(({ name }) => name),
      wanted,
      title,
    );
  }
});

t.test('each listener gets what its query allows, redacted', async (t) => {
  const api = await build(t, SHOP, { watch: true, token: 'sesame' });
  const headers = { authorization: 'Bearer sesame' };
  refused(t, await api.ask('/events'), 401, /token/);
  refused(t, await api.ask('/events', { base: 'nope' }, headers), 404, /nope/);
  refused(t, await api.ask('/events', { repository: 'nope' }, headers), 404, /nope/);
  refused(t, await api.ask('/events', { bsae: 'main' }, headers), 400, /bsae/);
  t.match((await api.ask('/events', { once: true }, headers)).text, /^event: fleet\ndata: .*\n\n$/);
  t.equal((await api.raw('/api/v1/events', { method: 'HEAD', headers })).status, 200);

  git(api.root, 'branch', 'release');
  const [all, denied, other] = await Promise.all(
    [{}, { deny: 'src/' }, { base: 'release' }].map((query) => listen(api, query, { headers })),
  );
  const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  write(addWorktree(api.root, 'a'), { ...tax(20), [`${secret}.txt`]: 'x' });
  write(addWorktree(api.root, 'b'), tax(21));
  t.equal((await all.next('collision.opened')).definition, 'taxRate');
  t.equal((await denied.next('collision.opened')).definition, undefined);
  await all.next('party.changed', ({ total_files }) => total_files === 2);
  t.notMatch(JSON.stringify(all.events), secret);

  git(api.root, 'branch', '-D', 'release');
  t.match(await other.next('failed'), { error: { code: 'not_found' } });
  await other.ended;
});

t.test('listeners share a look, and with none there is none', async (t) => {
  const api = await build(t, SHOP, { watch: true });
  const listeners = await Promise.all(Array.from({ length: 200 }, () => listen(api)));
  const looks = t.capture(api.service.work, 'view', api.service.work.view);
  write(api.root, tax(20));
  await Promise.all(listeners.map(({ next }) => next('party.changed')));
  t.ok(looks().length <= 3);
  for (const { close } of listeners) close();
  let rate = 21;
  await eventually(async () => {
    write(api.root, tax(rate++));
    await sleep(200);
    return looks().length === 0;
  }, 'an edit that causes no look');
});

t.test('the limit on listeners, and the heartbeat', async (t) => {
  const { service } = await build(t, SHOP, { start: false });
  const app = Fastify().setErrorHandler(sendError);
  t.teardown(() => app.close());
  await describeApi(app);
  const limits = { ...STREAM_LIMITS, maxListeners: 1, heartbeatMs: 20 };
  await app.register(eventRoutes, { repositories: { get: () => service }, limits });
  await app.listen({ host: '127.0.0.1', port: 0 });
  const api = client(app.server.address().port);
  const only = await listen(api);
  await only.next('heartbeat');
  refused(t, await api.ask('/events'), 503, /listeners/);
  only.close();
  await eventually(async () => (await api.ask('/events', { once: true })).status === 200, 'a free place');
});

t.test('a stream that is not read is dropped', async (t) => {
  const piece = Buffer.alloc(1 << 20);
  const flooded = new EventStream(STREAM_LIMITS);
  for (let n = 0; n < 12; n++) flooded.send(piece);
  t.ok(flooded.destroyed, 'at once, when much is unread');
  const [stuck, read] = [0, 1].map(() => new EventStream({ ...STREAM_LIMITS, heartbeatMs: 10 }));
  for (const stream of [stuck, read.resume()]) for (const part of [piece, piece]) stream.send(part);
  await eventually(() => stuck.destroyed, 'the drop');
  t.notOk(read.destroyed);
  read.destroy();
});

t.test('a shutdown ends the streams, and a fault of the watcher is logged', async (t) => {
  const root = repository(SHOP);
  fs.mkdirSync(Buffer.concat([Buffer.from(`${root}/`), Buffer.from([0xff])]));
  const api = await serveFor(t, root, { args: ['--watch'] });
  const { ended, response } = await listen(api);
  api.child.kill('SIGTERM');
  const [[code]] = await Promise.all([once(api.child, 'close'), ended]);
  t.strictSame([code, response.complete], [0, true]);
  t.match(api.log, /cannot be watched/);
});
