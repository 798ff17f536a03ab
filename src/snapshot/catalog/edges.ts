/** The relations between objects, with the weight of a step along each and against it. */
export const EDGES = {
  belongs_to: { forward: 0.95, reverse: 0.45, means: 'belongs to' },
  depends_on: { forward: 0.9, reverse: 0.6, means: 'depends on' },
  governed_by: { forward: 0.9, reverse: 0.5, means: 'is governed by' },
  put_in_force: { forward: 0.8, reverse: 0.85, means: 'decides on' },
  supersedes: { forward: 0.7, reverse: 0.7, means: 'supersedes' },
  tracks: { forward: 0.7, reverse: 0.9, means: 'tracks' },
  implemented_by: { forward: 0.85, reverse: 0.85, means: 'is implemented by' },
  tested_by: { forward: 0.85, reverse: 0.85, means: 'is tested by' },
  defined_in: { forward: 0.8, reverse: 0.8, means: 'is defined in' },
  exercises: { forward: 0.6, reverse: 0.7, means: 'exercises' },
  evidences: { forward: 0.6, reverse: 0.6, means: 'is evidence for' },
  runs: { forward: 0.6, reverse: 0.5, means: 'runs' },
  related_to: { forward: 0.7, reverse: 0.7, means: 'is related to' },
  serves: { forward: 0.5, reverse: 0.4, means: 'serves' },
} as const;

export type EdgeName = keyof typeof EDGES;

/** Relations that are never followed, since one step along them reaches nearly everything. */
export const REFUSED_EDGES = {
  is_a: 'is of the kind',
  composes: 'is made up of',
  projects: 'is shown as',
} as const;
