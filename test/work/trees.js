import { commit, git, tempDirectory } from '../support/git.js';

/** `days` is on line 2, and `fee` on line 9. */
export const loan = ({ name = 'loan_days', parameters = 'member', days = 21, fee = 5, third = '' } = {}) =>
  `def ${name}(${parameters}):\n    return ${days}\n${third}\n\n# Fees are in cents.\n\n\ndef late_fee(days):\n    return days * ${fee}\n`;

let count = 0;

/** A new worktree on a new branch. */
export function worktree(root, { branch = `agent-${++count}`, from = 'main' } = {}) {
  const tree = `${tempDirectory()}/tree`;
  git(root, 'worktree', 'add', '-q', '-b', branch, tree, from);
  return tree;
}

/** A clone with an `origin`, or with `--bare` a hub to push to. */
export function clone(source, ...flags) {
  const root = `${tempDirectory()}/clone`;
  git('.', 'clone', '-q', ...flags, source, root);
  return root;
}

/** Commits `files` on a branch of a repository's own checkout, and returns to `main`. */
export function branch(root, name, files, from = 'main') {
  git(root, 'switch', '-q', '--detach', from);
  const head = commit(root, files, name);
  git(root, 'update-ref', `refs/heads/${name}`, head);
  git(root, 'switch', '-q', 'main');
  return head;
}
