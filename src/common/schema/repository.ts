import { type Static, Type } from '@sinclair/typebox';
import { fingerprintField, GitContext } from './context.js';
import { Diagnostic } from './diagnostic.js';
import { component, count, flag, listOf, mapOf, optionalText, ref, text, texts } from './fields.js';

export const Repository = component('Repository', 'The tree that is served.', {
  root: text('Its absolute path.'),
  sections: mapOf(Type.String(), "The manifest's sections, each with its path from the root. Empty with no layer."),
  git: ref(GitContext, 'The state of git.'),
});

export const RepositoryInfo = component('RepositoryInfo', 'What the index holds, and what it could not read.', {
  repository: ref(Repository, 'The tree.'),
  state: text('`degraded` when any diagnostic is an error, else `ok`.'),
  objects: count('How many objects there are.'),
  kinds: mapOf(Type.Integer({ minimum: 0 }), 'How many there are of each kind.'),
  diagnostics: listOf(Diagnostic, 'What was noticed while indexing, by path.'),
  fingerprint: fingerprintField,
});
export type RepositoryInfo = Static<typeof RepositoryInfo>;

export const Worktree = component('Worktree', 'One worktree of the repository.', {
  path: text('Its absolute path, as git records it.'),
  served: Type.Optional(flag('True for the one that answers a request with no `worktree`.')),
  host_path: optionalText('Under `--host-root`: where the served one is on the host.'),
  branch: optionalText('Absent when its HEAD is detached.'),
  head: optionalText('Absent before its first commit.'),
  reachable: flag('Whether the service can see it.'),
  open_episodes: Type.Optional(count('How many open records it holds. Absent when it is not reachable.')),
});

export const Worktrees = component('Worktrees', 'The worktrees of the repository.', {
  worktrees: listOf(Worktree, 'In the order of `git worktree list`.'),
  project: optionalText("The root's path in each of them, with a trailing `/`. Absent when the root is the top."),
});
export type Worktrees = Static<typeof Worktrees>;

const ServedRepository = component('ServedRepository', 'One repository of the service.', {
  name: text('What to pass as `repository`.'),
  ready: flag('Whether its index stands. All but the first are indexed on their first use.'),
  error: optionalText('Why it cannot answer.'),
});
export type ServedRepository = Static<typeof ServedRepository>;

export const RepositoryList = component('RepositoryList', 'The repositories that are served.', {
  repositories: listOf(ServedRepository, 'The first answers a request that names none.'),
});

const version = text('The version of the service.');

export const Liveness = component('Liveness', 'The process answers.', { alive: flag('Always true.'), version });

export const Readiness = component('Readiness', 'Whether the index can answer.', {
  ready: flag('False, with status 503, while it cannot.'),
  version,
  objects: count('How many objects the index holds; 0 while not ready.'),
  reasons: Type.Optional(texts('Why it is not ready.')),
});
export type Readiness = Static<typeof Readiness>;
