import { git, tempDirectory } from '../support/git.js';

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
