import { info, warning } from '../../common/base/diagnostics.js';
import { messageOf } from '../../common/base/refusal.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import { DEFAULT_MAX_AGE_DAYS } from '../../common/schema/fields.js';
import { MAX_BRANCHES } from '../../common/schema/work.js';
import { type Base, isBaseBranch } from '../../source/base.js';
import type { Git } from '../../source/git.js';
import type { Location } from '../../source/location.js';
import { atRef, HEADS, listRefs, REMOTES, type Ref, SHARED_SUBJECT, withBareHead } from '../../source/refs.js';
import { ServedSettings } from '../changes/served-settings.js';
import type { WorktreeDiffReader } from '../changes/worktree-diff.js';
import type { FleetView, Party } from './party.js';
import { isMerged, reflogOf } from './progress.js';

const DAY_MS = 86_400_000;

const NOBODY = warning(
  'no_branches',
  'A bare repository has no worktrees, and no branches were asked for. Ask with `refs=*`, or serve with `--refs`.',
);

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

/** A local branch may have taken a remote one's short name. */
const shortNameOf = ({ name, fullName }: Ref): string =>
  fullName.startsWith(REMOTES) ? fullName.slice(REMOTES.length) : name;

function isWanted(ref: Ref, patterns: readonly string[]): boolean {
  const matching = patterns.filter((pattern) => matchesPattern(pattern.replace(/^!/, ''), shortNameOf(ref)));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}

/** A pattern that would match with or without a remote is probably a mistake. Any other may only wait for its first branch. */
function explainUnmatched(patterns: readonly string[], branches: readonly Ref[]): Diagnostic[] {
  const matchesSome = (pattern: string): boolean => branches.some((ref) => matchesPattern(pattern, shortNameOf(ref)));
  return patterns
    .filter((pattern) => !pattern.startsWith('!') && !matchesSome(pattern))
    .map((pattern) => {
      const short = pattern.replace(/^(?:refs\/)?(?:heads|remotes)\//, '');
      const remotes = new Set(
        branches.flatMap((ref) => (ref.fullName.startsWith(REMOTES) && shortNameOf(ref).split('/', 1)) || []),
      );
      const forms = [
        short,
        short.replace(/^(?:origin|upstream)\//, ''),
        ...[...remotes].map((remote) => `${remote}/${short}`),
        `${short.replace(/\/$/, '')}/*`,
      ];
      const [fault, better] = [
        `\`${pattern}\` matches no branch, so it adds nobody to compare.`,
        forms.find(matchesSome),
      ];
      if (better) return warning('no_branches', `${fault} \`${better}\` would match.`);
      const example = branches[0] ? `, such as ${shortNameOf(branches[0])}` : '';
      return info('no_branches', `${fault} \`*\` matches every name${example}.`);
    });
}

/** The subject alone would let any branch hide its work. */
const carriesEpisodes = ({ ref, diff }: Party): boolean => ref?.subject === SHARED_SUBJECT && !diff?.mergeBase;

/** A fork's `main` that has commits of its own is work like any other. */
const isCopyOfBase = ({ branch, diff }: Party, base: Base | undefined): boolean =>
  isBaseBranch(base, branch) && diff?.fork?.own.length === 0;

/** The branches of one repository as parties. One that has not moved since the last look costs nothing. */
export class BranchReader {
  /** The branches on which an episode was at work since a time. Whoever reads episodes sets it. */
  activeSince?: (location: Location, time: number) => Promise<ReadonlySet<string>>;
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
  ): Promise<{ branches: Party[] } & Pick<FleetView, 'leftOut' | 'unmatched'>> {
    if (patterns.length === 0) return { branches: [], leftOut: [], unmatched: worktrees.length > 0 ? [] : [NOBODY] };
    const [location, all] = await Promise.all([withBareHead(this.git, served), listRefs(this.git, served)]);
    const upstreams = new Map(all.map(({ fullName, upstream }) => [fullName, upstream]));
    const oldest = Date.now() - maxAgeDays * DAY_MS;
    const active = await this.activeSince?.(location, oldest).catch(() => undefined);
    // A branch with no commit of its own yet is as old as the base's last one.
    const isRecent = ({ time, branch = '' }: Ref): boolean => time >= oldest || active?.has(branch) === true;
    const isOfBase = ({ fullName, name }: Ref): boolean =>
      name === base?.name || fullName === upstreams.get(HEADS + base?.branch);
    const isCopyOf = async (ref: Ref, worktree: Party): Promise<boolean> => {
      const { branch, diff } = worktree;
      if (ref.fullName === HEADS + branch) return true;
      if (diff?.head === undefined) return false;
      if ((await this.diffs.graph.fork(location, ref.head, [diff.head])).own.length === 0) return true;
      // It was amended or rebased since the push.
      return ref.branch === branch && (await reflogOf(this.git, worktree)).some(({ commit }) => commit === ref.head);
    };
    const refs: Ref[] = [];
    for (const ref of all.filter((one) => one.branch && isRecent(one) && isWanted(one, patterns) && !isOfBase(one))) {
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
      unmatched: explainUnmatched(
        patterns,
        all.filter(({ branch }) => branch),
      ),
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
