/** Under git's common directory: the copies that outlive a worktree. */
export const SHARED_HANDOVERS = 'majordomus/handovers';
