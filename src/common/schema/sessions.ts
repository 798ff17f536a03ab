import { type Static, Type } from '@sinclair/typebox';
import { sessionIdField } from './episodes.js';
import { component, count, flag, listOf, optionalText, text } from './fields.js';

export const RuntimeView = component('RuntimeView', 'What is served, beside what git says now.', {
  root: text('The absolute path of the root.'),
  served_head: optionalText('The commit that the snapshot was built on.'),
  served_branch: optionalText('Its branch. Absent when detached.'),
  served_working_tree: optionalText('`clean` or `dirty`, when it was built.'),
  repository_head: optionalText('The commit that git reports on this call.'),
  repository_branch: optionalText('The branch that git reports on this call.'),
  repository_working_tree: optionalText('`clean` or `dirty`, on this call.'),
  agree: flag('Whether commit and branch are known and equal.'),
  objects: count('How many objects the snapshot holds.'),
  index_state: text('`ok` or `degraded`.'),
  note: text('What this means for a reader.'),
});
export type RuntimeView = Static<typeof RuntimeView>;

const ClosedSession = component('ClosedSession', 'A finished episode, as the layer records it.', {
  session_id: sessionIdField,
  uri: text('Its URI.'),
  path: text('Its file, relative to the root.'),
  created_at: optionalText('When the record was written.'),
  branch: optionalText('The branch that it closed on.'),
  head: optionalText('The commit that it closed on.'),
  outcome: optionalText('How it ended.'),
  title: optionalText('Its title.'),
});

export const ClosedSessions = component('ClosedSessions', 'The finished episodes in the index.', {
  total: count('How many there are.'),
  on_this_branch: count('How many closed on the current branch.'),
  newest: Type.Optional(listOf(ClosedSession, 'The 20 newest.')),
  window: count('The number of rows in `newest`.'),
});
export type ClosedSessions = Static<typeof ClosedSessions>;
