import { type Static, Type } from '@sinclair/typebox';
import { findingsField, openRecordFields, sessionIdField } from './episodes.js';
import {
  component,
  count,
  enumeration,
  flag,
  mapOf,
  nullable,
  nullableRef,
  optionalText,
  ref,
  text,
  texts,
} from './fields.js';

const OpenSession = component('OpenSession', 'The open record behind the pointer.', {
  session_id: sessionIdField,
  started_at: text('When it began; empty when not recorded.'),
  ...openRecordFields,
  foreign: flag('Whether it names another worktree.'),
});

export const ActiveTask = component('ActiveTask', 'The task in `current.yaml`.', {
  id: text("The task's id."),
  task: text('What is to be done.'),
  profile: text('The profile that it runs under.'),
  outcome: text('Where it stands.'),
  scope: Type.Optional(texts('The paths that it may touch.')),
  requires: Type.Optional(texts('What it must show before it finishes.')),
  started_at: optionalText('When it began.'),
  head: optionalText('The commit at its start.'),
});
export type ActiveTask = Static<typeof ActiveTask>;

export const Match = enumeration('Match', 'How closely a record fits this checkout.', {
  same_worktree_same_branch: 'It was written here, on this branch.',
  same_branch: 'It was written on this branch in another worktree, or on the one in `inherited_from`.',
});
export type Match = Static<typeof Match>;

export const Divergence = enumeration('Divergence', "How a record's commit relates to ours.", {
  exact: 'It is ours.',
  advanced: 'It is an ancestor of ours.',
  diverged: 'It is any other commit.',
  different_context: 'Never sent: records of other branches do not match.',
  unknown: 'Git cannot say.',
});
export type Divergence = Static<typeof Divergence>;

const Freshness = enumeration('Freshness', "A record's age against the policy.", {
  fresh: 'Younger than `fresh_minutes`.',
  aging: 'Between the two limits.',
  stale: 'At least `stale_minutes` old.',
  unknown: 'The policy sets no limits.',
  invalid: 'Its date does not parse, or lies ahead.',
});

export const NoteRecord = component('Record', 'A handover or a checkpoint.', {
  path: text("Its file, relative to the root. A copy in git's common directory starts with `.git/`."),
  created_at: text('When it was written.'),
  task_id: text('Its task, or `none`.'),
  branch: text('The branch that it was written on.'),
  head: text('The commit that it was written on.'),
  working_tree: text('`clean` or `dirty`, when it was written.'),
  matched: ref(Match, 'Why it was chosen.'),
  inherited_from: optionalText('The branch that it was written on, when this one was cut from that work.'),
  divergence: ref(Divergence, 'How its commit relates to ours.'),
  commits_since: Type.Optional(count('The commits made since, when its commit is ours or an ancestor.')),
  freshness: ref(Freshness, 'Whether it is young enough to act on.'),
  age_minutes: nullable<number>('integer', 'Its age in whole minutes.', 'int64'),
  freshness_reason: text('The freshness, in words.'),
  next_action: optionalText('The text under its `# Next Action` heading.'),
  next_action_withheld: optionalText('Why that text is not given.'),
});
export type NoteRecord = Static<typeof NoteRecord>;

export const Continuity = component('Continuity', 'What a worker resuming in this checkout is handed.', {
  present: flag('Whether there is a session, a task, a handover or a tally above zero.'),
  worktree: text('The absolute path of the root.'),
  branch: text('The current branch, or `DETACHED`.'),
  head: optionalText('The current commit.'),
  working_tree: optionalText('`clean` or `dirty`.'),
  session: nullableRef(OpenSession, 'The current episode.'),
  task: nullableRef(ActiveTask, 'The current task.'),
  handover: nullableRef(NoteRecord, 'The handover that fits best.'),
  checkpoint: nullableRef(NoteRecord, 'The checkpoint that fits best.'),
  blockers: Type.Optional(texts('The unresolved questions.')),
  tallies: mapOf(
    Type.Integer({ format: 'uint', minimum: 0 }),
    'Counts of `blockers`, `checkpoints`, `handovers` and `ledger_lines`.',
  ),
  findings: findingsField,
});
export type Continuity = Static<typeof Continuity>;
