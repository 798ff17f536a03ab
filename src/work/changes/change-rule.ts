// A file of a change is withheld if the tree before the change withholds it, or the tree after.

import { join } from 'node:path';
import { ancestorsOf, directoryOf, MANIFEST_PATH, nameOf } from '../../common/base/paths.js';
import { isBinaryName } from '../../common/formats/file-types.js';
import { isDependency } from '../../snapshot/catalog/conventions/defaults.js';
import { type Layout, readLayout } from '../../snapshot/catalog/layout.js';
import { type ReadPlan, readPlanner } from '../../snapshot/catalog/read-plan.js';
import { CommitTree, UnreadableObject } from '../../source/commit-tree.js';
import type { Git } from '../../source/git.js';
import { BrokenConfiguration, type TextSource } from '../../source/layer/configuration.js';
import { type Location, readGitFile, rootPrefixOf } from '../../source/location.js';
import { statsAt } from '../../source/stamps.js';
import { type DenyList, ignoreRules, matchLists } from '../../source/withholding/deny-lists.js';
import {
  directoriesToRoot,
  isDenyFile,
  isIgnoreFile,
  readDenyLists,
  readGitIgnores,
} from '../../source/withholding/read-lists.js';
import {
  joinRestrictions,
  type Restrictions,
  type WhyWithheld,
  withheldFromAll,
} from '../../source/withholding/rule.js';
import { type Delta, type FileDelta, isRenamed, originOf, splitRenames } from './delta.js';
import type { UnreadableReason } from './model.js';
import type { ServedSettings } from './served-settings.js';

/** What one tree says about some paths. */
interface TreeRules {
  restrictions: Restrictions;
  layout: Layout;
  ignores: DenyList[];
}

/** The paths that `source` takes are from the top of the work tree. */
function readTreeRules(location: Location, directories: readonly string[], source: TextSource): TreeRules {
  const rootPrefix = rootPrefixOf(location);
  const layout = readLayout((path) => source(rootPrefix + path));
  const ignores = readGitIgnores(directories, source);
  const scopes = layout.layer?.scope ? [layout.layer.scope] : [];
  return { layout, ignores, restrictions: { rootPrefix, scopes, lists: readDenyLists(location, directories, source) } };
}

/** The rule for one change. */
export class ChangeRule {
  readonly restrictions: Restrictions;
  private readonly whyWithheld: WhyWithheld;
  private readonly planFor: (path: string) => ReadPlan;
  private readonly whyIgnored: Record<'before' | 'after', WhyWithheld>;

  constructor(
    private readonly location: Location,
    onDisk: TreeRules,
    { before = onDisk, after = onDisk }: { before?: TreeRules; after?: TreeRules },
  ) {
    const others = [...new Set([before, after])].filter((tree) => tree !== onDisk);
    this.restrictions = joinRestrictions(onDisk.restrictions, ...others.map((tree) => tree.restrictions));
    this.whyWithheld = withheldFromAll(this.restrictions);
    this.planFor = readPlanner(onDisk.layout);
    const excludes = ignoreRules(readGitFile(join(location.commonDirectory, 'info/exclude')) ?? '');
    const ofClone = { source: 'info/exclude', directory: '.', rules: excludes };
    this.whyIgnored = {
      before: matchLists(before.ignores),
      // What the served tree ignores says nothing about a commit that is not checked out there.
      after: matchLists(location.commit ? after.ignores : [...new Set([...onDisk.ignores, ...after.ignores]), ofClone]),
    };
  }

  /** Why a file is not to be opened. */
  whyUnread(path: string): UnreadableReason | undefined {
    if (this.whyWithheld(path)) return 'withheld';
    return this.isUnindexed(path) && (isBinaryName(path) || isDependency(path)) ? 'unindexed' : undefined;
  }

  private isUnindexed(path: string): boolean {
    return this.planFor(path).out !== undefined;
  }

  /** Marks what is not to be read. A rename from or to such a path falls apart, or one name's text would leave under the other. */
  apply(delta: Delta, isWorkTree: boolean): Map<string, FileDelta> {
    const { root } = this.location;
    const isIgnored = (when: 'before' | 'after', path: string): boolean =>
      this.whyIgnored[when](this.restrictions.rootPrefix + path) !== undefined;
    // What git no longer sees and the disk still has is ignored too, perhaps by the user's own list.
    const isPutAway = (path: string): boolean =>
      isIgnored('after', path) || (isWorkTree && statsAt(join(root, path))?.isFile() === true);
    const files = splitRenames(
      delta,
      ({ path }, from) =>
        [path, from].some((one) => this.whyWithheld(one) ?? this.isUnindexed(one)) ||
        (!delta.has(from) && isPutAway(from)),
    );
    // To move a file under a list is to hide it. What lies there is never opened, so an uncommitted move is known by its name.
    const arrivals = [...delta.values()].filter(
      (file) => file.now && (!file.old || isRenamed(file)) && this.whyWithheld(file.path),
    );
    const [hiddenPaths, hiddenNames] = [
      new Set(arrivals.map(originOf)),
      new Set(arrivals.map(({ path }) => nameOf(path))),
    ];
    const isHidden = (path: string): boolean =>
      isPutAway(path) || hiddenPaths.has(path) || hiddenNames.has(nameOf(path));
    for (const { path, old, now } of files.values()) {
      const wasIgnored = !old && isIgnored('before', path) && !isIgnored('after', path);
      const unreadable = wasIgnored || (!now && isHidden(path)) ? 'withheld' : this.whyUnread(path);
      const marks = unreadable ? { unreadable } : this.isUnindexed(path) && { isUnquoted: true };
      if (marks) files.set(path, { path, old: old && { ...old, ...marks }, now: now && { ...now, ...marks } });
    }
    return files;
  }
}

/** What a commit says. A list that cannot be read may deny anything, and a layer that was broken then says nothing. */
function readCommitRules(
  tree: CommitTree,
  location: Location,
  directories: readonly string[],
  served: ServedSettings,
): TreeRules {
  const unread: DenyList[] = [];
  const source: TextSource = (path) => {
    try {
      const text = tree.setting(path);
      // A symlink may lead out of the commit.
      return text === undefined && tree.entry(path) ? served.read(path) : text;
    } catch (error) {
      if (!(error instanceof UnreadableObject)) throw error;
      if (isDenyFile(path))
        unread.push({
          source: path,
          directory: isIgnoreFile(path) ? directoryOf(path) : '.',
          rules: [{ pattern: '*' }],
        });
      return undefined;
    }
  };
  let rules: TreeRules;
  try {
    rules = readTreeRules(location, directories, source);
  } catch (error) {
    if (!(error instanceof BrokenConfiguration)) throw error;
    const manifest = rootPrefixOf(location) + MANIFEST_PATH;
    rules = readTreeRules(location, directories, (path) => (path === manifest ? undefined : source(path)));
  }
  return { ...rules, restrictions: { ...rules.restrictions, lists: [...rules.restrictions.lists, ...unread] } };
}

/** The rule of the trees around a change. A worktree's commits are read only when the change may have touched their rules. */
export function readChangeRule(
  git: Git,
  location: Location,
  served: ServedSettings,
  changed: readonly string[],
  commits: { before?: string; after?: string },
): ChangeRule {
  const prefix = rootPrefixOf(location);
  const directories = [
    ...new Set([...directoriesToRoot(location), ...changed.flatMap((path) => ancestorsOf(prefix + path))]),
  ];
  const asked = new Set<string>();
  const onDisk = readTreeRules(location, directories, (path) => asked.add(path) && served.read(path));
  // A change does not list what lies above the root.
  const mayDiffer = prefix !== '' || changed.some((path) => asked.has(path));
  const at = (commit: string | undefined): TreeRules | undefined =>
    commit ? readCommitRules(new CommitTree(git, location, commit), location, directories, served) : undefined;
  if (mayDiffer) return new ChangeRule(location, onDisk, { before: at(commits.before), after: at(commits.after) });
  // The two say the same, and the one that is not a branch's own is shared by many changes.
  const both = location.commit && at(location.commit.id === commits.after ? commits.before : commits.after);
  return new ChangeRule(location, onDisk, { before: both, after: both });
}
