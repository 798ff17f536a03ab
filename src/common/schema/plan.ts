import { type Static, Type } from '@sinclair/typebox';
import { audienceFields, MAX_INTENT_LENGTH } from './context-request.js';
import { Diagnostic } from './diagnostic.js';
import {
  baseField,
  branchFields,
  component,
  figure,
  input,
  listOf,
  optionalText,
  text,
  texts,
  treeFields,
} from './fields.js';

const MAX_PLANNED_TASKS = 200;
export const DEFAULT_MAX_CHANCE = 0.15;
export const LEAST_SHOWN_CHANCE = 0.02;
export const MAX_BUSY_PER_TASK = 10;

const PlannedTask = input({
  id: Type.String({ minLength: 1, maxLength: 200, description: 'What the answer calls it.' }),
  intent: Type.Optional(Type.String({ maxLength: MAX_INTENT_LENGTH, description: 'The task in words.' })),
  issue: optionalText('A ticket kept in the repository, by identity, slug or URI.'),
  paths: Type.Optional(
    Type.Array(Type.String(), {
      maxItems: 1000,
      description:
        'Files that it touches or creates, directories of which it touches a few files, or globs of which it touches all.',
    }),
  ),
});
export type PlannedTask = Static<typeof PlannedTask>;

export const PlanRequest = input({
  tasks: Type.Array(PlannedTask, {
    maxItems: MAX_PLANNED_TASKS,
    description: 'The most urgent first. Each needs `intent`, `issue` or `paths`.',
  }),
  parallel: Type.Optional(
    Type.Integer({ minimum: 1, description: 'The most tasks in a wave. Without it, any number.' }),
  ),
  max_chance: Type.Optional(
    Type.Number({
      minimum: 0,
      maximum: 1,
      default: DEFAULT_MAX_CHANCE,
      description: 'Two tasks that are likelier than this to change one file are in different waves.',
    }),
  ),
  base: baseField,
  ...branchFields,
  ...audienceFields,
  ...treeFields,
});
export type PlanRequest = Static<typeof PlanRequest>;

const sharedFile = {
  path: text('The file that both are likeliest to change.'),
  chance: figure(`That both change one file, this or another. Rows under ${LEAST_SHOWN_CHANCE} are left out.`),
};

const Overlap = component('Overlap', 'Two tasks that may change one file.', {
  tasks: texts('Their ids, in the order of the request.'),
  ...sharedFile,
});

const Busy = component('Busy', 'A task that may change a file which work in progress has changed.', {
  task: text('Its id.'),
  party: text("A worktree's path or a branch's ref, as in `/fleet`."),
  ...sharedFile,
});

export const Plan = component('Plan', 'Which tasks can be worked on side by side.', {
  waves: Type.Array(Type.Array(Type.String()), {
    description: 'The ids of the tasks to start together, once the wave before has been merged.',
  }),
  overlaps: listOf(Overlap, 'The likeliest first.'),
  busy: listOf(Busy, `The likeliest first, and ${MAX_BUSY_PER_TASK} at most for a task.`),
  note: text('How far to trust it.'),
  diagnostics: Type.Optional(listOf(Diagnostic, 'What the plan could not take into account.')),
});
export type Plan = Static<typeof Plan>;
