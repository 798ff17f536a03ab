import { info, warning } from '../../common/base/diagnostics.js';
import { counted } from '../../common/base/text.js';
import { isProgramSource, isTestPath } from '../../common/formats/file-types.js';
import { servedText } from '../../common/formats/notebook.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import type { Base } from '../../source/base.js';
import type { Location } from '../../source/location.js';
import type { Contents } from './contents.js';
import { isRenamed, isUnquoted, originOf, statusOf, type Version } from './delta.js';
import type { Change, ChangedFile, ChangeWithTexts } from './model.js';
import { type EditedFile, rangesIn } from './overlap.js';
import type { RuledDelta, WorktreeDiff } from './worktree-diff.js';

const MAX_UNMERGED = 20;

/** Why a change may be less than the worktree's whole work. */
export function explainLimits(
  { head, mergeBase, missingCommits, held }: WorktreeDiff,
  base: Base | undefined,
): Diagnostic[] {
  const onlyUncommitted = 'the change is only what is not committed';
  if (missingCommits) return [warning('no_merge_base', `${missingCommits} Until then ${onlyUncommitted}.`)];
  if (!mergeBase) {
    let cause = `HEAD and ${base?.name} have no merge base, as in a shallow clone (\`git fetch --unshallow\` mends that)`;
    if (!base) cause = 'There is no branch to compare with (name one as `base`)';
    if (!head) cause = 'This branch has no commit yet';
    return [warning('no_merge_base', `${cause}, so ${onlyUncommitted}.`)];
  }
  const guessed = `No default branch is known, so the base is ${base?.name}, which the main worktree is on, and its own commits are not seen. Name another as \`base\`.`;
  const alreadyHeld = `${base?.name} already holds this branch's work on ${counted(held.size, 'file')}, which is left out.`;
  return [
    ...(base?.isGuess && mergeBase === head ? [warning('guessed_base', guessed)] : []),
    ...(held.size > 0 ? [info('already_in_base', alreadyHeld)] : []),
  ];
}

function unreadFiles(files: readonly ChangedFile[]): Diagnostic[] {
  const unread = files.filter(({ unreadable }) => unreadable === 'unreadable');
  const message = `The lines of ${counted(unread.length, 'changed file')} could not be read: the disk refuses, or a partial clone lacks the old text (\`git diff\` against the base fetches it).`;
  return unread[0] ? [warning('unreadable', message, unread[0].path)] : [];
}

const conflictsOf = ({ uncommitted: { unmerged = [] } }: WorktreeDiff): Diagnostic[] =>
  unmerged
    .slice(0, MAX_UNMERGED)
    .map((path) => warning('unmerged', `${path} has a conflict that a merge or a rebase is waiting on.`, path));

function changedFile(file: EditedFile): ChangedFile {
  const { unreadable, hunks, definitions } = file.edit;
  const from = isRenamed(file) ? originOf(file) : undefined;
  return {
    path: file.path,
    status: statusOf(file),
    from,
    unreadable,
    lines: rangesIn(file, hunks),
    definitions,
    hunks,
  };
}

/** The files of a difference between two trees, and a way to their old texts. */
export async function describeFiles(
  location: Location,
  { files, restrictions }: RuledDelta,
  contents: Contents,
): Promise<Pick<Change, 'files' | 'restrictions' | 'oldTexts'>> {
  const unread = (version: Version | undefined): Version | undefined =>
    version && { ...version, unreadable: 'unindexed' };
  const told = [...files.values()].map((file) =>
    isUnquoted(file) ? { ...file, old: unread(file.old), now: unread(file.now) } : file,
  );
  return {
    files: (await contents.edited(location, told)).map(changedFile),
    restrictions,
    async oldTexts(paths) {
      const versions = paths.flatMap((path) => {
        const old = files.get(path)?.old;
        return old && !old.unreadable && !old.isUnquoted ? [{ path, old }] : [];
      });
      const texts = await contents.read(
        location,
        versions.map(({ old }) => old),
      );
      return new Map(
        versions.flatMap(({ path, old }) => {
          const text = texts.get(old.id);
          return typeof text === 'string' ? [[path, servedText(old.path, text)] as const] : [];
        }),
      );
    },
  };
}

export async function describeChange(diff: WorktreeDiff, base: Base | undefined, contents: Contents): Promise<Change> {
  const described = await describeFiles(diff.location, diff, contents);
  return {
    ...described,
    base: base?.name,
    mergeBase: diff.mergeBase,
    diagnostics: [...conflictsOf(diff), ...explainLimits(diff, base), ...unreadFiles(described.files)],
    key: `${diff.key} ${base?.name}`,
  };
}

/** Source comes first. */
export const MAX_OLD_TEXTS = 500;

export async function withOldTexts(change: Change): Promise<ChangeWithTexts> {
  const rankOf = ({ path }: ChangedFile): number => (isProgramSource(path) ? Number(isTestPath(path)) : 2);
  const files = change.files
    .filter(({ status, unreadable }) => status !== 'added' && !unreadable)
    .sort((a, b) => rankOf(a) - rankOf(b));
  return { ...change, oldTexts: await change.oldTexts(files.slice(0, MAX_OLD_TEXTS).map(({ path }) => path)) };
}
