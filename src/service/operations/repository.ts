import { relative, resolve } from 'node:path';
import { capped } from '../../common/base/diagnostics.js';
import { compareText } from '../../common/base/order.js';
import { TreeRequest, WorktreeRequest } from '../../common/schema/fields.js';
import { RepositoryInfo, Worktrees } from '../../common/schema/repository.js';
import { rootPrefixOf } from '../../source/location.js';
import { locateWorktree } from '../../source/worktrees.js';
import { readOpenRecords } from '../../work/lifecycle/open-records.js';
import { StateFiles } from '../../work/lifecycle/state-files.js';
import { Answer } from './answer.js';
import { operation, treeFor } from './operation.js';

const MAX_OF_A_CODE = 500;

export const repositoryOperations = [
  operation({
    id: 'repository.info',
    path: '/repository',
    tool: 'majordomus_repository',
    summary: 'Describe the repository and its index',
    description: 'What the index holds, by kind, and each file that could not be read, with the cause.',
    input: TreeRequest,
    output: RepositoryInfo,
    example: {},
    async handle(input, call) {
      const { snapshot } = await treeFor(input, call);
      const { root, git, layout, objects, kinds, diagnostics, fingerprint } = snapshot;
      return new Answer({
        repository: { root, sections: layout.layer?.sections ?? {}, git },
        state: snapshot.state,
        objects: objects.length,
        kinds: Object.fromEntries([...kinds].sort(([a], [b]) => compareText(a, b))),
        diagnostics: capped(diagnostics, MAX_OF_A_CODE),
        fingerprint,
      });
    },
  }),
  operation({
    id: 'repository.worktrees',
    path: '/worktrees',
    tool: 'majordomus_worktrees',
    summary: 'List the worktrees',
    description: "The repository's git worktrees. The path or the branch of any of them can be passed as `worktree`.",
    input: WorktreeRequest,
    output: Worktrees,
    example: {},
    async handle({ worktree: name }, { repository: { work, workspace, lifecycle } }) {
      // Every worktree has the same list, and an unknown one is still refused.
      await workspace.locationOf(name);
      const served = workspace.locate();
      const project = rootPrefixOf(served) || undefined;
      const { hostRoot } = lifecycle.checkout(served).host;
      const hostTop = hostRoot && resolve(hostRoot, relative(served.root, served.top));
      const worktrees = (await work.worktrees(served)).map((worktree) => {
        const { path, branch, head } = worktree;
        const root = locateWorktree(worktree, served)?.root;
        const open = root === undefined ? undefined : (readOpenRecords(new StateFiles(root))?.length ?? 0);
        const own = worktree.gitDirectory === served.gitDirectory && { served: true, host_path: hostTop };
        return { path, ...own, branch, head, reachable: root !== undefined, open_episodes: open };
      });
      return new Answer({ worktrees, project });
    },
  }),
];
