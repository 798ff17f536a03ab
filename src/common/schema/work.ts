import { type Static, Type } from '@sinclair/typebox';
import { audienceFields } from './context-request.js';
import { Diagnostic } from './diagnostic.js';
import { Episode, findingsField } from './episodes.js';
import {
  baseField,
  branchFields,
  component,
  count,
  enumeration,
  flag,
  input,
  listOf,
  mapOf,
  optionalText,
  ref,
  text,
  texts,
  treeFields,
} from './fields.js';

export const MAX_FLEET_FILES = 200;
export const MAX_COLLISIONS = 500;
export const MAX_COLLISION_RANGES = 20;
export const MAX_BREAKS = 50;
export const MAX_BRANCHES = 500;

const lineRanges = (description: string) =>
  Type.Array(Type.Array(Type.Integer({ minimum: 1 }), { minItems: 2, maxItems: 2 }), { description });

const baseName = optionalText('What the changes are measured against. Absent when there is no branch yet.');

export const ChangesRequest = input({ base: baseField, ...audienceFields, ...treeFields });
export const FleetRequest = input({ base: baseField, ...audienceFields, ...branchFields });
export type FleetRequest = Static<typeof FleetRequest>;

const FileStatus = enumeration('FileStatus', 'What a change did to a file.', {
  added: 'It is new.',
  modified: 'Its content differs.',
  deleted: 'It is gone.',
  renamed: 'It moved, and may have been edited.',
});

const ChangedFile = component(
  'ChangedFile',
  'One file of a change. A file that may not be served has only `path` and `status`.',
  {
    path: text('Relative to the root.'),
    status: ref(FileStatus, 'What happened to it.'),
    from: optionalText('The old path of a renamed file.'),
    lines: Type.Optional(
      lineRanges("Each `[first, last]` in today's text. A pure removal is the line before the gap."),
    ),
    definitions: Type.Optional(texts('The names of those that were touched, added or removed.')),
  },
);

export const Changes = component('Changes', "What a worktree's files hold over the merge base of HEAD and a base.", {
  base: baseName,
  merge_base: optionalText('Absent when there is none; the change is then what is not committed.'),
  files: listOf(ChangedFile, 'By path.'),
  diagnostics: Type.Optional(listOf(Diagnostic, 'Why the change may be less than expected.')),
});
export type Changes = Static<typeof Changes>;

const WorktreeState = enumeration(
  'WorktreeState',
  'What is unusual about a worktree: the first of these that applies.',
  {
    creating: 'Its files are not checked out yet.',
    missing: 'It is deleted, or cannot be seen from here.',
    rebasing: 'A rebase is under way.',
    merging: 'A merge is under way.',
    'cherry-picking': 'A cherry-pick is under way.',
    reverting: 'A revert is under way.',
    bisecting: 'A bisection is under way.',
    unborn: 'Its branch has no commit yet.',
    locked: '`git worktree lock` holds it.',
    detached: 'It is on no branch.',
    shallow: 'Its history is cut off above the merge base, so only what is not committed is seen.',
  },
);

const changeFields = {
  files: texts(`The first ${MAX_FLEET_FILES} paths of its change.`),
  total_files: count('How many there are.'),
};

const progressFields = {
  ahead: Type.Optional(count('Its commits that the base lacks. Absent with no merge base.')),
  behind: Type.Optional(count("The base's commits that it lacks.")),
  last_change: optionalText('The time of its newest commit or edit, in RFC 3339.'),
  merged: Type.Optional(flag('True once it had work, and the base holds it all.')),
};

export const FleetWorktree = component('FleetWorktree', 'One worktree, with its change and its episodes.', {
  path: text('Its absolute path.'),
  branch: optionalText('Its branch, also during a rebase.'),
  head: optionalText('Its commit.'),
  reachable: flag('Whether the service can see it.'),
  state: Type.Optional(ref(WorktreeState, 'Absent for an ordinary worktree.')),
  error: optionalText('Why its change or its episodes could not be read.'),
  ...changeFields,
  episodes: listOf(Episode, 'Its open episodes, the newest first.'),
  idle_minutes: mapOf(Type.Integer({ minimum: 0 }), 'By episode: the time since its last ledger line, or its start.'),
  findings: findingsField,
  ...progressFields,
  uncommitted: Type.Optional(count('How many of its files differ from its commit. Absent during a rebase.')),
});

export const FleetBranch = component(
  'FleetBranch',
  'A branch that has no worktree here, with its change and its episodes.',
  {
    ref: text('Its short name, which other operations take as `ref`.'),
    head: text('Its commit.'),
    error: optionalText('Why its change could not be read.'),
    ...changeFields,
    episodes: listOf(Episode, 'Those that `episode share` has told of, the newest first.'),
    ...progressFields,
  },
);

const Break = component('Break', 'One party removes or reshapes a definition, and lines that the other adds use it.', {
  definition: text('Its name.'),
  changed_by: text("The party that removes or reshapes it, or the base's name."),
  used_by: text("The party that adds the use, or the base's name."),
  used_in: text('The file with the use.'),
  lines: lineRanges(`Each \`[first, last]\` there, of ${MAX_COLLISION_RANGES} at most.`),
});

const MergeStep = component('MergeStep', "A party's place in the order of merging.", {
  party: text('As in a collision.'),
  after: Type.Optional(texts('The earlier parties that it should wait for.')),
  reason: text('Why it stands here.'),
});

const CollisionKind = enumeration('CollisionKind', 'What two changes would do to each other.', {
  lines: 'They would conflict in a merge.',
  definition:
    'They would merge, and break: one removes or reshapes a definition that the other newly uses, or both add the same thing.',
  file: 'They touch one file, and would merge, unless its lines may not be read.',
});

export const Collision = component('Collision', 'Two changes that meet at a path.', {
  kind: ref(CollisionKind, 'The heaviest that applies.'),
  path: text('The file; for `definition`, the defining one.'),
  worktrees: texts(
    'The two parties, or the one that collides with the base. A worktree stands as its path, and a branch as its ref.',
  ),
  lines: Type.Array(lineRanges('Each `[first, last]`.'), {
    description: `One list for each of \`worktrees\`, in its own text, of ${MAX_COLLISION_RANGES} ranges at most. For \`definition\`, the user's are lines of \`used_in\`.`,
  }),
  definition: optionalText('The definition concerned.'),
  used_in: optionalText('For `definition`: the file whose new lines use it.'),
  used_by: optionalText('For `definition`: the one of `worktrees` that holds those lines. Absent when the base does.'),
  other_path: optionalText('Where the second party adds the same thing as the first, if that is another file.'),
  breaks: Type.Optional(listOf(Break, `The first ${MAX_BREAKS} of the definitions in \`path\`, on a row of any kind.`)),
  with_base: Type.Optional(flag('True when the other party is the base.')),
  base_commits: Type.Optional(texts("With `with_base`: the base's tips, here or on a remote, that the party lacks.")),
  detail: text('The collision in words, which say who does what.'),
});

export const Fleet = component('Fleet', 'Who is doing what in the worktrees and branches of the repository.', {
  base: baseName,
  worktrees: listOf(FleetWorktree, 'In the order of `git worktree list`.'),
  branches: Type.Optional(listOf(FleetBranch, `Only with \`refs\`: the ${MAX_BRANCHES} newest that match, by name.`)),
  collisions: listOf(Collision, `The first ${MAX_COLLISIONS}, by kind and then by path.`),
  total_collisions: count('How many there are.'),
  merge_order: Type.Optional(listOf(MergeStep, 'Every party with work. Absent when none has any.')),
  incomplete: Type.Optional(
    texts('The parties that could not be fully compared. With any, there may be more collisions.'),
  ),
  diagnostics: Type.Optional(listOf(Diagnostic, 'Why the answer may be less than expected.')),
});
export type Fleet = Static<typeof Fleet>;
