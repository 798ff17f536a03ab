import { remember } from '../../common/base/collections.js';
import { takeTurn } from '../../common/base/pacer.js';
import type { Git } from '../../source/git.js';
import type { Location } from '../../source/location.js';

/** How a commit stands to the tips of a base. The lists have the newest first, and no commit before its children. */
export interface Fork {
  /** The latest that it has with any tip. */
  mergeBase?: string;
  /** Its commits that the base lacks. */
  own: readonly string[];
  /** The base's commits that it lacks. */
  behind: readonly string[];
  /** The tips among those, without any that another contains. */
  tipsAhead: readonly string[];
  /** It has commits of its own, and has merged the base since it left it. */
  hasMergedBase: boolean;
  /** The base holds it, and did not get there by first parents: it came in through a merge. */
  isMergedIn: boolean;
}

const ownSets = new WeakMap<Fork, ReadonlySet<string>>();

export const hasOwnCommit = (fork: Fork | undefined, commit = ''): boolean =>
  fork !== undefined && remember(ownSets, fork, () => new Set(fork.own)).has(commit);

/** Commits are counted up to this many. */
export const MAX_WALK = 20_000;

/** Commits with their parents, the newest first. */
type Region = ReadonlyMap<string, readonly string[]>;

/** The commits of a region that some commits reach, and the first ones outside it. */
function reach(region: Region, from: Iterable<string>): { inside: Set<string>; edge: Set<string> } {
  const [inside, edge, seen] = [new Set<string>(), new Set<string>(), new Set(from)];
  for (const commit of seen) {
    const parents = region.get(commit);
    (parents ? inside : edge).add(commit);
    for (const parent of parents ?? []) seen.add(parent);
  }
  return { inside, edge };
}

/** Any number of commits cost three processes: one for their own commits, and two for the base's since the oldest left it. */
export async function readForks(
  git: Git,
  location: Location,
  heads: readonly string[],
  tips: readonly string[],
): Promise<Fork[]> {
  const ask = async (args: readonly string[], input?: string): Promise<string[]> =>
    (await git.run(location, args, { input, answers: [1] })).output.toString().split('\n').slice(0, -1);
  const walk = async (from: readonly string[], not: readonly string[]): Promise<Region> => {
    const wanted = from.filter((commit) => !not.includes(commit));
    const input = [...wanted, ...not.map((commit) => `^${commit}`), ''].join('\n');
    const rows =
      wanted.length > 0
        ? await ask(['rev-list', '--parents', '--date-order', `--max-count=${MAX_WALK}`, '--stdin'], input)
        : [];
    if (rows.length === MAX_WALK && heads.length > 1) throw new Error('One long history would cut the others short.');
    return new Map(rows.map((row) => row.split(' ')).map(([commit = '', ...parents]) => [commit, parents]));
  };
  const askMergeBase = (head: string): Promise<string[]> => ask(['merge-base', head, ...tips]);

  const ours = await walk(heads, tips);
  const lines = heads.map((head) => ({ head, ...reach(ours, [head]) }));
  for (const line of ours.size === MAX_WALK ? lines : []) line.edge = new Set(await askMergeBase(line.head));
  const edges = [...new Set(lines.flatMap(({ edge }) => [...edge]))];
  const floor = edges.length > 1 ? await ask(['merge-base', '--octopus', ...edges]) : edges;
  const base: Region = edges.length > 0 ? await walk(tips, floor) : new Map();

  const firstParents = new Set(tips);
  for (const commit of firstParents) firstParents.add(base.get(commit)?.[0] ?? commit);
  const belowTips = reach(
    base,
    tips.flatMap((tip) => base.get(tip) ?? []),
  ).inside;
  const place = new Map([...ours.keys()].map((commit, at) => [commit, at]));
  const lacking = new Map<string, string[]>();
  const forks: Fork[] = [];
  for (const { head, inside, edge } of lines) {
    await takeTurn();
    const met = [...edge];
    const holdsTheRest = (commit: string): boolean => {
      const below = reach(base, [commit]);
      return met.every((other) => below.inside.has(other) || below.edge.has(other));
    };
    const behind = remember(lacking, met.join(), () => {
      const held = reach(base, met).inside;
      return met.length > 0 ? [...base.keys()].filter((commit) => !held.has(commit)) : [];
    });
    const own = [...inside].sort((a, b) => (place.get(a) ?? 0) - (place.get(b) ?? 0));
    forks.push({
      mergeBase: met.length > 1 ? (met.find(holdsTheRest) ?? (await askMergeBase(head))[0]) : met[0],
      own,
      behind,
      tipsAhead: tips.filter((tip) => behind.includes(tip) && !belowTips.has(tip)),
      hasMergedBase: met.length > 1 && own.some((commit) => ours.get(commit)?.length === 1),
      isMergedIn: own.length === 0 && base.size < MAX_WALK && !firstParents.has(head),
    });
  }
  return forks;
}
