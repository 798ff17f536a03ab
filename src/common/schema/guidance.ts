import { type Static, Type } from '@sinclair/typebox';
import { Diagnostic } from './diagnostic.js';
import { component, count, enumeration, listOf, ref, text, texts } from './fields.js';

export const Applies = enumeration('Applies', 'When a file of guidance is given to an agent.', {
  always: 'For every task in the repository.',
  directory: 'For a task in the directory that it governs.',
  glob: 'For a task on a file that one of its patterns matches.',
  intent: 'When the words of a task call for it.',
});

export const FINDING_MEANINGS = {
  dead_glob: 'A pattern matches no file.',
  unknown_key: "A header key is a slip away from one that its vendor reads, or is another vendor's.",
  ignored_file: 'Its vendor does not read a file of this name.',
  broken_import: 'An `@path` leads to no file.',
  missing_path: 'The text names a path that the history had, and that is gone.',
  over_limit: 'It is longer than its vendor loads.',
};
const FindingCode = enumeration('FindingCode', 'What is wrong with a file of guidance.', FINDING_MEANINGS);

export const GuidanceFile = component('GuidanceFile', 'An instruction or rule file.', {
  path: text('Relative to the root.'),
  target: Type.Optional(text('When it only links to another file: the file that has its text.')),
  vendor: text('Whose convention it follows, such as `Cursor`.'),
  applies: ref(Applies, 'When it is given.'),
  globs: Type.Optional(
    texts('Its patterns as they are written, when it applies by glob. A rule that is switched off has none.'),
  ),
  off: Type.Optional(text('Why it is given for no task: it is switched off, or another file replaces it.')),
  matches: count('How many files it governs. 0 when it applies by intent, is turned off or is overridden.'),
  tokens: count('The length of its text under `o200k_base`.'),
});
export type GuidanceFile = Static<typeof GuidanceFile>;

export const Finding = component('Finding', 'Something in a file of guidance that does nothing, or misleads.', {
  code: ref(FindingCode, 'Its kind.'),
  path: text('The file, relative to the root.'),
  line: Type.Optional(count('From 1. Absent when it concerns the whole file.')),
  message: text('The cause, and the remedy.'),
});
export type Finding = Static<typeof Finding>;

const AgentLaunch = component('AgentLaunch', 'What an agent that starts in the root loads by itself.', {
  agent: text('As the `agent` field of a compile takes it.'),
  paths: texts('The files by the names that the agent finds, imports included.'),
  tokens: count('The length of what it loads of them.'),
});

export const GuidanceAudit = component('GuidanceAudit', "The repository's rules, and what is wrong with them.", {
  files: listOf(GuidanceFile, 'By path. A text with several names has a row for each.'),
  findings: listOf(Finding, 'By path and line.'),
  launch: listOf(AgentLaunch, 'One row for each agent.'),
  diagnostics: listOf(Diagnostic, 'What could not be judged: a file that cannot be read, or a shallow history.'),
});
export type GuidanceAudit = Static<typeof GuidanceAudit>;
