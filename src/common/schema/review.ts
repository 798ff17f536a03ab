import { type Static, Type } from '@sinclair/typebox';
import { audienceFields } from './context-request.js';
import { Diagnostic } from './diagnostic.js';
import {
  baseField,
  branchFields,
  component,
  count,
  dependentFields,
  enumeration,
  input,
  listOf,
  optionalText,
  ref,
  text,
  texts,
  treeFields,
} from './fields.js';

export const MAX_FINDINGS = 200;
export const MAX_CALLERS = 100;

/** In the order in which findings of one severity come. */
export const REVIEW_MEANINGS = {
  dangling_use: 'A definition or a file that was removed, renamed or moved is still used.',
  conflict_marker: 'An added line is what a merge left.',
  secret: 'An added line holds a secret, or a file with the name of one is added.',
  stale_call: 'A call does not fit the parameters of what it calls: they changed, or the change wrote it so.',
  stale_text: 'A renamed name or file, or a reworded message or flag, still stands in a test, a document or a setting.',
  collision:
    'The change conflicts with, or breaks with, another worktree, a branch or the base, or defines a name twice.',
  missing_companion: 'A file that usually changes with these has not changed.',
  out_of_scope: 'The change leaves the scope of its episode or ticket.',
};
const ReviewCode = enumeration('ReviewCode', 'What a change leaves undone.', REVIEW_MEANINGS);

const SEVERITY_MEANINGS = {
  error: 'It is a fact, and may stop an agent or fail a build.',
  warning: 'It is likely.',
  info: 'It is worth a look.',
};
const ReviewSeverity = enumeration('ReviewSeverity', 'How sure and how grave a finding is.', SEVERITY_MEANINGS);
/** The gravest first. */
export const REVIEW_SEVERITIES = Object.keys(SEVERITY_MEANINGS) as (keyof typeof SEVERITY_MEANINGS)[];

const lines = (description: string) => Type.Array(Type.Integer({ minimum: 1 }), { description });

export const ReviewFinding = component('ReviewFinding', 'One thing that a change leaves undone, in one file.', {
  code: ref(ReviewCode, 'Its kind.'),
  severity: ref(ReviewSeverity, 'Only an `error` is certain.'),
  repository: dependentFields.row,
  path: text('Where to act.'),
  lines: Type.Optional(lines('The lines there. Absent when it is about the whole file.')),
  definition: optionalText('The definition concerned.'),
  because: text('The changed file that causes it.'),
  because_line: Type.Optional(
    Type.Integer({ minimum: 1, description: 'The changed line there. Absent for a file that is gone.' }),
  ),
  message: text('The finding in words. It never quotes a secret.'),
});
export type ReviewFinding = Static<typeof ReviewFinding>;

const Caller = component(
  'Caller',
  'The sure uses, in one file and outside the change, of a definition that it touched.',
  {
    definition: text('Its name.'),
    defined_in: text('The changed file that defines it.'),
    repository: dependentFields.row,
    path: text('The file that uses it.'),
    lines: lines('The lines there.'),
  },
);

const ReviewTest = component('ReviewTest', 'A test that is likely to execute the change.', {
  path: text('The file.'),
  reason: text('Why.'),
});

const ReviewCommand = component('ReviewCommand', 'A command that runs some of those tests. It is never run for you.', {
  run: text('For a POSIX shell.'),
  cwd: text('The directory to run it in.'),
  from: text('The file that says how to test.'),
});

const ReviewWait = component('ReviewWait', 'A party that the change should wait for.', {
  party: text("A worktree's path, or a branch's ref."),
  reason: text('Why.'),
});

export const Review = component('Review', "What a worktree's change leaves undone.", {
  base: optionalText('What the change is measured against. Absent when there is no branch yet.'),
  merge_base: optionalText('Absent when there is none; only what is not committed is then reviewed.'),
  total_files: count('How many files the change has.'),
  findings: listOf(ReviewFinding, `The first ${MAX_FINDINGS}, the gravest first.`),
  total_findings: count('How many there are, with those in files that are kept from the caller.'),
  callers: listOf(Caller, `The first ${MAX_CALLERS}, code before tests.`),
  tests: listOf(ReviewTest, 'The likeliest first.'),
  commands: listOf(ReviewCommand, 'One for each runner and directory.'),
  rules: texts('The URIs of the rules and instructions over the changed files.'),
  merge_after: Type.Optional(
    listOf(ReviewWait, 'The parties that should be merged first. `/fleet` has the whole order.'),
  ),
  dependents: dependentFields.answer,
  diagnostics: Type.Optional(listOf(Diagnostic, 'What could not be looked at. With any, silence is no clean result.')),
});
export type Review = Static<typeof Review>;

export const ReviewRequest = input({
  base: baseField,
  ...audienceFields,
  session: optionalText("The caller's own episode, whose scope the change is held against."),
  ...treeFields,
  ...branchFields,
  dependents: dependentFields.request,
});
export type ReviewRequest = Static<typeof ReviewRequest>;
