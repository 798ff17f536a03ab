const NUMBER = new Intl.NumberFormat('en');

export const figure = (value: number): string => NUMBER.format(value);

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${figure(count)} ${count === 1 ? noun : plural}`;

/** In two units, so that long times can be told apart. */
export function duration(minutes: number): string {
  const hours = Math.floor(minutes / 60);
  if (hours === 0) return `${minutes} min`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days ${hours % 24} h`;
}

export const minutesSince = (time: number): number => Math.max(0, Math.floor((Date.now() - time) / 60_000));

/** A time in the reader's zone. What is no time stays as it is. */
export function timeOf(stamp: string): string {
  const time = new Date(stamp);
  if (Number.isNaN(time.getTime())) return stamp;
  return time.toLocaleString(undefined, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });
}

/** With each URI as a person reads it. */
export const shortUris = (text: string): string => text.replace(/majordomus:\/\/[^/\s]+\//g, '');

export const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** By path: a worktree's branch, and as much of the end of its path as tells it from the others. */
export function labelWorktrees(worktrees: readonly { path: string; branch?: string }[]): Map<string, string> {
  const endOf = (path: string, folders: number): string => path.split(/[\\/]/).slice(-folders).join('/');
  const folderOf = (path: string): string => {
    let folders = 1;
    const isShared = (): boolean =>
      worktrees.some((other) => other.path !== path && endOf(other.path, folders) === endOf(path, folders));
    while (isShared() && folders < path.length) folders++;
    return endOf(path, folders);
  };
  return new Map(
    worktrees.map(({ path, branch }) => {
      if (!branch) return [path, `${folderOf(path)} (detached)`];
      const isShared = worktrees.some((other) => other.path !== path && other.branch === branch);
      return [path, isShared ? `${branch} in ${folderOf(path)}` : branch];
    }),
  );
}
