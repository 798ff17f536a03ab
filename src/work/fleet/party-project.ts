import type { Project } from '../../analysis/links/project.js';
import { AsyncCache } from '../../common/base/cache.js';
import { groupBy, remember } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import { nameOf, prefixOf, resolveFrom } from '../../common/base/paths.js';
import { SortedTable } from '../../common/base/sorted-table.js';
import { toText } from '../../common/base/text.js';
import { isProgramSource } from '../../common/formats/file-types.js';
import { FileFacts } from '../../snapshot/facts/file-facts.js';
import { modulePathOf } from '../../snapshot/index/file-names.js';
import { listCommit } from '../../source/commit-source.js';
import { CommitTree } from '../../source/commit-tree.js';
import { TreeReader } from '../../source/files.js';
import type { Git } from '../../source/git.js';
import { isOrdinaryPath, type Location, rootPrefixOf } from '../../source/location.js';
import type { WhyWithheld } from '../../source/withholding/rule.js';
import type { WorktreeDiff } from '../changes/worktree-diff.js';

const MAX_BYTES = 1 << 20;
/** Of one directory, this many files are searched for a definition. */
const MAX_NEIGHBOURS = 200;

type PathsByName = ReadonlyMap<string, readonly string[]>;

interface PartyFiles extends Pick<Project, 'has' | 'namesIn' | 'filesCalled'> {
  read(path: string): FileFacts | undefined;
}

const byModuleName = (paths: Iterable<string>): PathsByName => groupBy(paths, (path) => nameOf(modulePathOf(path)));

const toFacts = (path: string, bytes: Uint8Array | undefined): FileFacts | undefined =>
  bytes && FileFacts.ofText(path, toText(bytes));

async function filesOnDisk(git: Git, location: Location): Promise<PartyFiles> {
  const reader = new TreeReader(location.root);
  const table = new SortedTable(
    (path: string) => path,
    (await git.records(location, ['ls-files', '-z'])).sort(compareText),
  );
  const byName = byModuleName(table.rows);
  return {
    read: (path) =>
      toFacts(path, table.get(path) && reader.stats(path)?.isFile() ? reader.read(path, MAX_BYTES)?.bytes : undefined),
    has: (path) => table.get(path) !== undefined,
    namesIn: (directory) => table.namesIn(directory),
    filesCalled: (name) => byName.get(name) ?? [],
  };
}

const listings = new AsyncCache<PathsByName>(({ size }) => 400 * size);

/** A file is sought by its name among the base's paths, so that many branches need one listing. Their own files are laid over it. */
async function filesInGit(git: Git, location: Location, commit: string, base: string): Promise<PartyFiles> {
  const [tree, prefix] = [new CommitTree(git, location, commit), rootPrefixOf(location)];
  const byName = await listings.memo(
    location.root,
    async () => byModuleName((await listCommit(git, location, base)).keys()),
    base,
  );
  const has = (path: string): boolean => tree.entry(prefix + path) !== undefined && !tree.isDirectory(prefix + path);
  return {
    read: (path) => toFacts(path, isOrdinaryPath(path) ? tree.bytes(prefix + path, MAX_BYTES) : undefined),
    has,
    namesIn: (directory) => tree.namesIn(resolveFrom('.', prefix + directory) ?? '..'),
    filesCalled: (name) => byName.get(name) ?? [],
  };
}

/**
 * A party as a project, read from the disk or from git, since the fleet has no index. A definition is sought only in the
 * file of its name and in `directories`, so a type that lies elsewhere stays unknown.
 */
export async function readPartyProject(
  git: Git,
  { location, tips }: WorktreeDiff,
  directories: ReadonlySet<string>,
  whyWithheld: WhyWithheld,
): Promise<Project> {
  const { id: commit } = location.commit ?? {};
  const { read, ...files } = await (commit
    ? filesInGit(git, location, commit, tips[0] ?? commit)
    : filesOnDisk(git, location));
  const known = new Map<string, FileFacts | undefined>();
  const file = (path: string): FileFacts | undefined =>
    remember(known, path, () => (whyWithheld(path) ? undefined : read(path)));
  const near = [...directories].flatMap((directory) =>
    files
      .namesIn(directory)
      .filter(isProgramSource)
      .slice(0, MAX_NEIGHBOURS)
      .map((name) => prefixOf(directory) + name),
  );
  const holders = (word: string): string[] =>
    [...new Set([...near, ...files.filesCalled(word)])].filter((path) => file(path)?.text.includes(word));
  return {
    ...files,
    file,
    definers: (name) => holders(name).filter((path) => file(path)?.definitions.some((one) => one.name === name)),
    holders,
  };
}
