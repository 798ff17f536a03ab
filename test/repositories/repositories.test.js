import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { build } from '../support/build.js';
import { refused } from '../support/client.js';
import { commit, git, link, repository, tempDirectory, write } from '../support/git.js';
import { runCommand, serveFor } from '../support/process.js';

const named = (word) => ({ 'index.js': `export const ${word} = 1;\n` });
const BROKEN = { '.ai/manifest.yaml': 'schema: [\n' };

function repositoryIn(parent, name, files = named(name)) {
  fs.mkdirSync(path.join(parent, name));
  return repository(files, path.join(parent, name));
}

const listed = async (api) => (await api.get('/repositories')).repositories;
const names = async (api) => (await listed(api)).map(({ name }) => name);
const textOf = async (api, repository, uri = 'index.js', more = {}) =>
  (await api.ask('/object', { uri, ...(repository && { repository }), ...more })).text;

t.test('each repository answers for itself, and is indexed on its first use', async (t) => {
  const parent = tempDirectory();
  const [shop, web, odd] = [
    repositoryIn(parent, 'shop'),
    repository(named('web')),
    repositoryIn(parent, 'a=b', named('odd')),
  ];
  git(parent, 'clone', '-q', '--bare', web, 'hub.git');
  const api = await serveFor(t, shop, {
    args: ['--repo', `web=${web}`, '--repo', `${parent}/hub.git`, '--repo', 'a=b'],
    cwd: parent,
  });
  t.strictSame(await listed(api), [
    { name: 'shop', ready: true },
    { name: 'web', ready: false },
    { name: 'hub', ready: false },
    { name: path.basename(odd), ready: false },
  ]);
  await api.get('/fleet', { repository: 'hub' });
  for (const text of await Promise.all([1, 2, 3].map(() => textOf(api, 'web')))) t.match(text, 'const web');
  t.match(await listed(api), [{ ready: true }, { ready: true }, { ready: false }], 'what needs no index builds none');
  t.match(await textOf(api), 'const shop');
  t.match(await textOf(api, 'hub'), 'const web');
  for (const name of ['shop', 'web', 'shop'])
    t.match((await api.render({ paths: ['index.js'], repository: name })).text, `const ${name}`);
  refused(t, await api.ask('/repository', { repository: web }), 404, /are: shop, web, hub, a=b\.$/);
  refused(
    t,
    await api.ask('/ready', { repository: 'web' }),
    400,
    /no field/,
    'a probe has no token, and tells no names',
  );

  const call = async (route, name, input) => {
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } });
    return (await api.raw(route, { method: 'POST', headers, body })).text;
  };
  t.match(await call('/mcp', 'majordomus_symbols', { path: 'index.js', repository: 'web' }), 'const web');
  t.match(await call('/mcp/agent?repository=web', 'read', { path: 'index.js' }), 'const web');
});

t.test('one that is broken costs only itself, though it is the first, until it is mended', async (t) => {
  const broken = repository({ ...BROKEN, ...named('late') });
  const args = ['--repo', `web=${repository(named('web'))}`, '--repo', `gone=${tempDirectory()}/gone`];
  const api = await serveFor(t, `broken=${broken}`, { args, until: '/repository?repository=web' });
  t.equal((await api.ask('/ready')).status, 503);
  refused(t, await api.ask('/repository', { repository: 'gone' }), 503, /does not exist/);
  t.match(await listed(api), [
    { ready: false, error: /manifest/ },
    { ready: true, error: undefined },
    { error: /does not exist/ },
  ]);
  commit(broken, { '.ai': null });
  t.strictSame((await listed(api))[0], { name: 'broken', ready: true });
});

t.test('a start is refused for two of one name, and for a directory that is not there', async (t) => {
  const [a, b] = [tempDirectory(), tempDirectory()].map((parent) => repositoryIn(parent, 'shop'));
  t.match(await runCommand(['serve', '--repo', a, '--repo', b]), { code: 1, stderr: /called "shop".*NAME=DIR/ });
  t.match(await runCommand(['serve', '--repos', `${a}/none`]), { code: 1, stderr: /cannot be read/ });
});

t.test('a directory of repositories is followed as they come and go', async (t) => {
  const parent = repository();
  const api = await build(t, parent, { repo: [], repos: parent, start: false });
  t.strictSame([(await api.ask('/live')).status, (await api.ask('/ready')).status, await names(api)], [200, 503, []]);
  refused(t, await api.ask('/repository'), 503, /no repository yet/);
  const shop = repositoryIn(parent, 'shop');
  t.equal((await api.ask('/ready')).status, 200);
  repositoryIn(parent, 'admin');
  repositoryIn(parent, '.cloning', {});
  write(parent, { 'notes/a.txt': 'a\n' });
  git(parent, 'clone', '-q', '--bare', shop, 'shop.git');
  t.match(await textOf(api, 'admin'), 'const admin');
  t.strictSame(await names(api), ['shop', 'admin', 'shop.git']);
  t.match(await textOf(api), 'const shop', 'a new one is not the default');
  write(parent, { 'admin/.git': null });
  refused(t, await api.ask('/repository', { repository: 'admin' }), 404, /shop/);
});

t.test("submodules are served under their parent's name and lists", async (t) => {
  const add = (parent, source, at) => {
    git(parent, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', source, at);
    git(parent, '-c', 'protocol.file.allow=always', 'submodule', 'update', '-q', '--init', '--recursive');
    commit(parent);
  };
  const files = { ...named('tax'), 'rates.plan': 'plum otter\n', 'docs/a.md': 'plum otter\n' };
  const tax = repository(files);
  add(tax, repository(files), 'inner');
  const shop = repositoryIn(tempDirectory(), 'shop', { '.aiignore': '*.plan\n', 'libs/.cursorignore': '/tax/docs\n' });
  add(shop, tax, 'libs/tax');
  const outside = repository(named('outside'));
  write(shop, { linked: link(outside) });
  for (const written of ['linked', path.relative(shop, outside), '.', 'libs'])
    git(shop, 'config', '-f', '.gitmodules', `submodule.${written}.path`, written);
  t.strictSame(await names(await build(t, shop)), ['shop']);

  const api = await build(t, shop, { submodules: true });
  t.strictSame(await names(api), ['shop', 'shop/libs/tax', 'shop/libs/tax/inner']);
  for (const name of ['shop/libs/tax', 'shop/libs/tax/inner']) {
    t.match(await textOf(api, name), 'const tax');
    t.notMatch(await textOf(api, name, 'rates.plan'), 'plum otter');
    t.notMatch(await textOf(api, name, 'rates.plan', { ref: 'HEAD' }), 'plum otter');
  }
  t.match(await textOf(api, 'shop/libs/tax', 'docs/a.md'), 'plum otter');
  t.notMatch(await textOf(api, 'shop/libs/tax', 'docs/a.md', { agent: 'cursor' }), 'plum otter');

  write(`${shop}/libs/tax`, named('plumOtter'));
  const changes = async () => (await api.ask('/changes', { repository: 'shop/libs/tax' })).text;
  t.match(await changes(), 'plumOtter');
  write(shop, { '.aiignore': 'libs/\n' });
  t.notMatch(await changes(), 'plumOtter', 'an edit of the lists holds at once');
  t.notMatch(await textOf(api, 'shop/libs/tax'), 'plumOtter');

  git(shop, 'submodule', 'deinit', '-q', '-f', 'libs/tax');
  refused(t, await api.ask('/repository', { repository: 'shop/libs/tax' }), 404, /are: shop\.$/);
});
