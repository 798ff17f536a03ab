import { messageOf } from '../../common/base/refusal.js';
import { DEFAULT_MAX_AGE_DAYS } from '../../common/schema/fields.js';
import { MAX_BRANCHES } from '../../common/schema/work.js';
import { type Base, isBaseBranch } from '../../source/base.js';
import type { Git } from '../../source/git.js';
import type { Location } from '../../source/location.js';
import { atRef, HEADS, listRefs, REMOTES, type Ref, SHARED_SUBJECT, withBareHead } from '../../source/refs.js';
import { ServedSettings } from '../changes/served-settings.js';
import type { WorktreeDiffReader } from '../changes/worktree-diff.js';
import type { Party } from './party.js';
import { isMerged } from './progress.js';

const DAY_MS = 86_400_000;

/** Which branches are parties. */
export interface BranchFilter {
  /** Patterns over short names, in which `*` crosses slashes. One that starts with `!` leaves out. */
  refs?: readonly string[];
  maxAgeDays?: number;
}

/** In time linear in the name, however many stars the pattern has. */
function matchesPattern(pattern: string, name: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = at < 0 ? at : name.indexOf(piece, at);
    at = found < 0 ? found : found + piece.length;
  }
  return at >= 0 && at <= name.length - last.length && name.endsWith(last);
}

function isWanted({ name, fullName }: Ref, patterns: readonly string[]): boolean {
  // A local branch may have taken a remote one's short name.
  const short = fullName.startsWith(REMOTES) ? fullName.slice(REMOTES.length) : name;
  const matching = patterns.filter((pattern) => matchesPattern(pattern.replace(/^!/, ''), short));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}

/** The subject alone would let any branch hide its work. */
const carriesEpisodes = ({ ref, diff }: Party): boolean => ref?.subject === SHARED_SUBJECT && !diff?.mergeBase;

/** A fork's `main` that has commits of its own is work like any other. */
const isCopyOfBase = ({ branch, diff }: Party, base: Base | undefined): boolean =>
  isBaseBranch(base, branch) && diff?.fork?.own.length === 0;

/** The branches of one repository as parties. One that has not moved since the last look costs nothing. */
export class BranchReader {
  private served?: ServedSettings;

  constructor(
    private readonly git: Git,
    private readonly diffs: WorktreeDiffReader,
  ) {}

  /** By name. `leftOut` are the oldest, past the limit. `earlier` are the parties of the last look. */
  async read(
    served: Location,
    base: Base | undefined,
    { refs: patterns = [], maxAgeDays = DEFAULT_MAX_AGE_DAYS }: BranchFilter,
    worktrees: readonly Party[],
    earlier: readonly Party[] = [],
  ): Promise<{ branches: Party[]; leftOut: string[] }> {
    if (patterns.length === 0) return { branches: [], leftOut: [] };
    const [location, all] = await Promise.all([withBareHead(this.git, served), listRefs(this.git, served)]);
    const upstreams = new Map(all.map(({ fullName, upstream }) => [fullName, upstream]));
    const oldest = Date.now() - maxAgeDays * DAY_MS;
    const isOfBase = ({ fullName, name }: Ref): boolean =>
      name === base?.name || fullName === upstreams.get(HEADS + base?.branch);
    const isCopyOf = async (ref: Ref, { branch, diff }: Party): Promise<boolean> => {
      if (ref.fullName === HEADS + branch) return true;
      return (
        diff?.head !== undefined && (await this.diffs.graph.fork(location, ref.head, [diff.head])).own.length === 0
      );
    };
    const refs: Ref[] = [];
    for (const ref of all.filter(
      (one) => one.branch && one.time >= oldest && isWanted(one, patterns) && !isOfBase(one),
    )) {
      const related = worktrees.filter(
        ({ branch }) => ref.branch === branch || ref.fullName === upstreams.get(HEADS + branch),
      );
      const copies = related.length > 0 ? await Promise.all(related.map((worktree) => isCopyOf(ref, worktree))) : [];
      if (!copies.includes(true)) refs.push(ref);
    }
    const leftOut = new Set(refs.toSorted((a, b) => b.time - a.time).slice(MAX_BRANCHES));

    if (!this.served?.isCurrent(location)) this.served = new ServedSettings(this.git, location);
    const settings = this.served;
    const known = new Map(earlier.map((party) => [party.ref?.fullName, party]));
    const branches = await Promise.all(
      refs
        .filter((ref) => !leftOut.has(ref))
        .map((ref) => this.readBranch(location, ref, base, settings, known.get(ref.fullName))),
    );
    return {
      branches: branches.filter((party) => !carriesEpisodes(party) && !isCopyOfBase(party, base)),
      leftOut: [...leftOut].map(({ name }) => name),
    };
  }

  private async readBranch(
    location: Location,
    ref: Ref,
    base: Base | undefined,
    served: ServedSettings,
    earlier: Party | undefined,
  ): Promise<Party> {
    const { diff: before } = earlier ?? {};
    const isSame =
      before?.head === ref.head && before.mergeBase && before.served === served && `${before.tips}` === `${base?.tips}`;
    if (isSame && earlier?.id === ref.name) return earlier;
    const party: Party = { id: ref.name, branch: ref.branch, head: ref.head, ref };
    try {
      party.diff = await this.diffs.read(atRef(location, ref), base, { served, earlier: before });
      return { ...party, isMerged: await isMerged(this.git, party, base) };
    } catch (error) {
      return { ...party, error: messageOf(error) };
    }
  }
}
