import { buildApp } from '../../dist/service/http/app.js';
import { Repositories } from '../../dist/service/operations/repositories.js';
import { Runtime } from '../../dist/service/operations/runtime.js';
import { client } from './client.js';
import { repository } from './git.js';

/** The real server in this process, on a loopback port, over a directory or a new repository of `files`. */
export async function build(t, files, { token, start = true, ...options } = {}) {
  const root = typeof files === 'string' ? files : repository(files);
  const repositories = new Repositories(new Runtime(), {
    repo: [root],
    maxStalenessMs: 0,
    maxWorktrees: 8,
    ...options,
  });
  const service = repositories.first;
  t.teardown(() => repositories.runtime.close());
  const [app] = await Promise.all([buildApp(repositories, { host: '127.0.0.1', token }), start && service.start()]);
  await app.listen({ host: '127.0.0.1', port: 0 });
  t.teardown(() => app.close());
  return { ...client(app.server.address().port), root, service };
}
