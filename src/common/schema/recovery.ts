import { type Static, Type } from '@sinclair/typebox';
import { findingsField, sessionIdField } from './episodes.js';
import { component, count, enumeration, flag, listOf, optionalText, ref, size, text } from './fields.js';

const PointerLayout = enumeration('PointerLayout', 'What `session-current.yaml` is.', {
  pointer: 'A symlink to an open record.',
  inline: "A regular file with a record's keys.",
  absent: 'It does not exist.',
});

export const Pointer = component('Pointer', 'The file that names the current episode.', {
  layout: ref(PointerLayout, 'What it is.'),
  target: optionalText('Where the symlink leads, as written.'),
  resolves: flag('Whether it leads to a readable record.'),
  session_id: optionalText("That record's id."),
  note: text('What this means for a reader.'),
});
export type Pointer = Static<typeof Pointer>;

export const Stranded = component('Stranded', 'An open record that nothing will close.', {
  session_id: sessionIdField,
  path: text('The record, relative to the root.'),
  reason: text('Why it is stranded.'),
  remedy: text('A shell command that removes it, to run in the root.'),
});
export type Stranded = Static<typeof Stranded>;

export const Orphan = component('Orphan', 'A session record that was staged and never renamed.', {
  path: text('The file, relative to the root.'),
  bytes: size('Its size.'),
});
export type Orphan = Static<typeof Orphan>;

export const Balance = component('Balance', 'The ledger set against the open records.', {
  started: count('The `session.started` lines.'),
  closed: count('The `session.closed` lines.'),
  open: count('The open records.'),
  unaccounted: Type.Integer({ format: 'int64', description: '`started` − `closed` − `open`.' }),
  agrees: flag('Whether `unaccounted` is 0.'),
  note: text('What this means for a reader.'),
});
export type Balance = Static<typeof Balance>;

export const Recovery = component('Recovery', 'What interrupted sessions left behind.', {
  present: flag('Whether the state directory exists.'),
  pointer: ref(Pointer, 'The pointer.'),
  stranded: Type.Optional(listOf(Stranded, 'Records to remove.')),
  orphans: Type.Optional(listOf(Orphan, 'Half-written session records.')),
  balance: ref(Balance, 'Whether the ledger and the records agree.'),
  findings: findingsField,
});
export type Recovery = Static<typeof Recovery>;
