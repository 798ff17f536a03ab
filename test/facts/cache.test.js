import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import t from 'tap';
import { CACHE_BUDGET_BYTES, Cache, cachedBytes } from '../../dist/common/base/cache.js';
import { build } from '../support/build.js';
import { write } from '../support/git.js';
import { eventually } from '../support/process.js';

const MB = 1 << 20;

t.test('a new version takes the room of the one that it replaces', async (t) => {
  const cache = new Cache(() => MB);
  for (let version = 0; version < 20; version++) cache.set('a.js', `text ${version}`, version);
  t.strictSame([cache.get('a.js', 18), cache.get('a.js', 19)], [undefined, 'text 19']);
  t.ok(cachedBytes() < 2 * MB);
});

t.test('all caches share one budget, and what was used last stays', async (t) => {
  const [first, second] = [new Cache(() => MB), new Cache(() => MB)];
  for (const key of ['used', 'idle']) first.set(key, key);
  for (let key = 0; key < CACHE_BUDGET_BYTES / MB; key++) {
    second.set(key, key);
    first.get('used');
  }
  t.strictSame([first.get('used'), first.get('idle')], ['used', undefined]);
  t.ok(cachedBytes() <= CACHE_BUDGET_BYTES);
});

t.test("a file's cached facts do not keep a replaced snapshot alive", async (t) => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const api = await build(t, { 'refund.js': 'export const refund = 1;\n', 'coupon.js': '' });
  await api.render({ paths: ['refund.js'] });
  const first = new WeakRef((await api.service.workspace.current(undefined, false)).snapshot);
  const isFreed = async () => {
    write(api.root, { 'coupon.js': `// ${performance.now()}\n` });
    await api.render({ paths: ['coupon.js'] });
    collectGarbage();
    return first.deref() === undefined;
  };
  t.ok(await eventually(isFreed, 'the snapshot to be freed'));
});
