import { quoted, Refusal } from '../common/base/refusal.js';
import type { Git } from './git.js';
import type { Location } from './location.js';
import { HEADS, listRefs, parseRevision, REMOTES, REVISION, readHeadBranch } from './refs.js';
import { branchAside } from './worktrees.js';

/** What a change is measured against. */
export interface Base {
  name: string;
  /** The branch that it is, without a remote. */
  branch?: string;
  /** Its commit and, for a branch, those of its copies on the remotes. */
  tips: string[];
  /** No default branch is known, so it is only the one that the main worktree is on. */
  isGuess?: boolean;
}

export const isBaseBranch = (base: Base | undefined, branch: string | undefined): boolean =>
  branch !== undefined && branch === base?.branch;

interface Tip {
  commit: string;
  /** What a symbolic ref names, or else a branch's upstream. */
  leadsTo: string;
}

const USUAL = ['main', 'master', 'trunk'];
/** A fork is `origin`, and what it was forked from is `upstream`. */
const USUAL_REMOTES = ['origin', 'upstream'];

async function readRefs(git: Git, location: Location, names: readonly string[]): Promise<Map<string, Tip>> {
  const format = '--format=%(refname) %(objectname) %(symref)%(upstream)';
  const { output } = await git.run(location, ['for-each-ref', format, ...names]);
  const rows = output.toString().split('\n').slice(0, -1);
  return new Map(
    rows.map((row) => row.split(' ')).map(([name = '', commit = '', leadsTo = '']) => [name, { commit, leadsTo }]),
  );
}

/** The local and remote branches of some names, and the default branch of each remote. */
class Branches {
  private constructor(
    private readonly git: Git,
    private readonly location: Location,
    private readonly refs: Map<string, Tip>,
  ) {}

  static async read(git: Git, location: Location, names: readonly string[]): Promise<Branches> {
    const patterns = names.flatMap((name) => [HEADS + name, `${REMOTES}*/${name}`]);
    return new Branches(git, location, await readRefs(git, location, [`${REMOTES}*/HEAD`, ...patterns]));
  }

  /** The remotes that hold the project. Any other may be a deployment, to which a branch was pushed as its `main`. */
  private get remotes(): string[] {
    const all = [...new Set([...this.refs.keys()].flatMap((ref) => /^refs\/remotes\/([^/]+)/.exec(ref)?.[1] ?? []))];
    const usual = USUAL_REMOTES.filter((remote) => all.includes(remote));
    if (usual.length > 0) return usual;
    return all.length === 1 ? all : all.filter((remote) => this.refs.has(`${REMOTES}${remote}/HEAD`));
  }

  /** What the remotes call their default branch, and where it is. */
  get defaults(): { name: string; commit: string }[] {
    return this.remotes.flatMap((remote) => {
      const head = this.refs.get(`${REMOTES}${remote}/HEAD`);
      return head?.leadsTo ? { name: head.leadsTo.slice(`${REMOTES}${remote}/`.length), commit: head.commit } : [];
    });
  }

  async named(name: string): Promise<Base | undefined> {
    const local = this.refs.get(HEADS + name);
    const copies = this.remotes.map((remote) => `${REMOTES}${remote}/${name}`).filter((ref) => this.refs.has(ref));
    const upstream = local?.leadsTo ?? '';
    const known =
      upstream && !this.refs.has(upstream) ? await readRefs(this.git, this.location, [upstream]) : this.refs;
    const tips = [local, known.get(upstream), ...copies.map((ref) => this.refs.get(ref))].flatMap(
      (ref) => ref?.commit ?? [],
    );
    const shown = local ? name : copies[0]?.slice(REMOTES.length);
    return shown === undefined ? undefined : { name: shown, branch: name, tips: [...new Set(tips)] };
  }
}

async function namedBase(git: Git, location: Location, name: string): Promise<Base> {
  if (REVISION.test(name)) {
    const short = name.startsWith(HEADS) ? name.slice(HEADS.length) : name;
    const branch = name === 'HEAD' ? undefined : await (await Branches.read(git, location, [short])).named(short);
    if (branch?.name === short) return branch;
    const commit = await parseRevision(git, location, name);
    const ref = commit
      ? (await listRefs(git, location)).find((one) => one.name === name || one.fullName === name)
      : undefined;
    if (commit) return { name, branch: ref?.branch, tips: [ref?.head ?? commit] };
    if (branch) return branch;
  }
  throw new Refusal(
    'not_found',
    `The base ${quoted(name)} is no branch, tag or commit here. Fetch it, or name another.`,
  );
}

async function branchOfMainWorktree(git: Git, location: Location): Promise<string | undefined> {
  const main = { ...location, gitDirectory: location.commonDirectory };
  return (await readHeadBranch(git, main)) ?? branchAside(main.gitDirectory);
}

/** With no name: the remotes' default branch, else a bare repository's own, else a usual one, else the main worktree's. */
export async function findBase(git: Git, location: Location, name: string | undefined): Promise<Base | undefined> {
  if (name !== undefined) return namedBase(git, location, name);
  const usual = await Branches.read(git, location, USUAL);
  const find = async (branch: string): Promise<Base | undefined> =>
    (USUAL.includes(branch) ? usual : await Branches.read(git, location, [branch])).named(branch);
  const { defaults } = usual;
  const own = location.isBare ? await readHeadBranch(git, location) : undefined;
  for (const candidate of [...defaults.map((branch) => branch.name), ...(own ? [own] : []), ...USUAL]) {
    const base = await find(candidate);
    if (base) return { ...base, tips: [...new Set([...base.tips, ...defaults.map(({ commit }) => commit)])] };
  }
  const guess = await branchOfMainWorktree(git, location);
  const base = guess === undefined ? undefined : await find(guess);
  return base && { ...base, isGuess: true };
}
