import { isAbsolute, resolve } from 'node:path';
import { coalesce } from '../common/base/coalesce.js';
import { platform } from '../common/base/platform.js';
import { NotYet, quoted, Refusal } from '../common/base/refusal.js';
import type { Git } from './git.js';
import { type Builder, LiveTree } from './live-tree.js';
import { type Location, locateRepository, rootPrefixOf, type Superproject } from './location.js';
import { locateRef } from './refs.js';
import { resolveRealPath } from './stamps.js';
import { hasOtherWorktrees, listWorktrees, locateWorktree, type Worktree, worktreesSignature } from './worktrees.js';

export interface WorkspaceOptions {
  repo: string;
  hostRoot?: string;
  superproject?: Superproject;
  maxStalenessMs: number;
  maxWorktrees: number;
}

/** The served tree, and the other worktrees and the commits of its repository, each with its current snapshot. */
export class Workspace<Built> {
  readonly served: LiveTree<Built>;
  /** By git directory, the least recently used first. */
  private readonly others = new Map<string, LiveTree<Built>>();
  /** By commit and branch. They are kept apart, so that asking about many drops no worktree's index. */
  private readonly commits = new Map<string, LiveTree<Built>>();
  private known?: { signature: string; worktrees: Worktree[] };

  /** Their `head` may be out of date; their paths and branches are not. */
  private readonly worktrees = coalesce(async (): Promise<Worktree[]> => {
    const served = this.locate();
    const signature = worktreesSignature(served);
    if (this.known?.signature !== signature)
      this.known = { signature, worktrees: await listWorktrees(this.git, served) };
    return this.known.worktrees;
  });

  constructor(
    private readonly options: WorkspaceOptions,
    private readonly git: Git,
    private readonly build: Builder<Built>,
  ) {
    this.served = new LiveTree(() => this.locate(), build, options.maxStalenessMs);
  }

  locate(): Location {
    const { repo, superproject } = this.options;
    return { ...locateRepository(repo), ...(superproject && { superproject }) };
  }

  /** Where the root of the named worktree is; with no name, the served one. */
  async locationOf(name: string | undefined): Promise<Location> {
    return name === undefined ? this.locate() : this.reach(await this.find(name), name);
  }

  /** Every worktree that can be seen from here. */
  async locations(): Promise<Location[]> {
    const served = this.locate();
    if (!hasOtherWorktrees(served)) return served.isBare ? [] : [served];
    return (await this.worktrees()).flatMap((worktree) => locateWorktree(worktree, served) ?? []);
  }

  async current(name: string | undefined, noCache: boolean): Promise<Built> {
    return this.ready(name === undefined ? this.served : this.treeOf(await this.find(name), name), noCache);
  }

  /** As `current`, for a branch, tag or commit. */
  async currentAt(ref: string, noCache: boolean): Promise<Built> {
    const location = await locateRef(this.git, this.locate(), ref);
    return this.ready(
      this.keep(this.commits, JSON.stringify(location.commit), () => location),
      noCache,
    );
  }

  private ready(tree: LiveTree<Built>, noCache: boolean): Promise<Built> {
    if (this.served.isBuildingFirst) throw new NotYet('The first index is being built. Ask again shortly.');
    return tree.current(noCache);
  }

  private async find(name: string): Promise<Worktree> {
    const worktrees = await this.worktrees();
    const served = this.locate();
    const written = isAbsolute(name) ? resolve(name) : undefined;
    const real = written && (written === this.options.hostRoot ? served.root : (resolveRealPath(written) ?? written));
    const isAt = (path: string): boolean =>
      [path, resolve(path, rootPrefixOf(served))].some((place) =>
        [written, real].some((given) => given && platform.isSamePath(place, given)),
      );
    const found = worktrees.find(({ path, branch }) =>
      written ? isAt(path) : branch === name.replace(/^refs\/heads\//, ''),
    );
    if (found) return found;
    throw new Refusal('not_found', `No worktree has the path or branch ${quoted(name)}.`, [
      { route: '/worktrees', text: '`/worktrees` lists those there are.' },
    ]);
  }

  private reach(worktree: Worktree, name: string): Location {
    const location = locateWorktree(worktree, this.locate());
    if (location) return location;
    throw new Refusal(
      'not_found',
      `The worktree ${quoted(name)} cannot be seen at ${quoted(worktree.path)}. In a container, mount it at that host path; if it is gone, run \`git worktree prune\`.`,
    );
  }

  private treeOf(worktree: Worktree, name: string): LiveTree<Built> {
    if (this.reach(worktree, name).gitDirectory === this.locate().gitDirectory) return this.served;
    return this.keep(this.others, `${worktree.gitDirectory}\0${worktree.path}`, () => this.reach(worktree, name));
  }

  private keep(trees: Map<string, LiveTree<Built>>, key: string, locate: () => Location): LiveTree<Built> {
    const tree = trees.get(key) ?? new LiveTree(locate, this.build, this.options.maxStalenessMs, this.served.latest);
    trees.delete(key);
    if (!this.served.isBuildingFirst) trees.set(key, tree);
    for (const oldest of trees.keys()) if (trees.size >= this.options.maxWorktrees) trees.delete(oldest);
    return tree;
  }
}
