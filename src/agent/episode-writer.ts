import { hash } from 'node:crypto';
import { join } from 'node:path';
import { VERSION } from '../common/base/package.js';
import { LOCAL_DIRECTORY, resolveFrom, STATE_DIRECTORY } from '../common/base/paths.js';
import { codeOf, quoted } from '../common/base/refusal.js';
import { TreeReader } from '../source/files.js';
import type { Git } from '../source/git.js';
import { type Location, readGitFile } from '../source/location.js';
import { readStatus } from '../source/status.js';
import { OwnDirectory, STAGED } from './own-directory.js';
import { findLastBoundary, formatFields, listRecords, parseFields, STORE, type StoredRecord } from './records.js';

const ID = /^(?!\.+$)[A-Za-z0-9._-]{1,200}$/;
const [LEDGER, POINTER] = ['ledger.jsonl', 'session-current.yaml'];
/** A killed writer's lock is taken over after `stale` milliseconds. A living one holds it for about one. */
const LOCKING = {
  realpath: false,
  stale: 5000,
  retries: { retries: 300, factor: 1.3, minTimeout: 10, maxTimeout: 100 },
};

interface Opening {
  /** Paths from the root that its task will touch. */
  scope?: readonly string[];
  worker?: string;
  provider?: string;
  providerSession?: string;
}

export function assertEpisodeId(id: string): void {
  if (!ID.test(id))
    throw new Error(`The id ${quoted(id)} cannot name an episode. Use up to 200 letters, digits and ._- only.`);
}

export const timestamp = (now = new Date()): string => `${now.toISOString().slice(0, 19)}Z`;

interface Position {
  head?: string;
  branch?: string;
}

const COMMIT = /^[0-9a-f]{40,64}$/;

/** Where HEAD is. Git is asked only when its plain files do not say, since a hook has few milliseconds. */
export async function readPosition(git: Git, location: Location): Promise<Position> {
  const written = readGitFile(join(location.gitDirectory, 'HEAD')) ?? '';
  const branch = /^ref: refs\/heads\/(.+)/.exec(written)?.[1];
  const loose = branch ? readGitFile(join(location.commonDirectory, 'refs/heads', branch)) : written;
  if (COMMIT.test(loose ?? '')) return { head: loose, branch };
  const ask = async (...args: string[]): Promise<string | undefined> =>
    (await git.run(location, args, { answers: [1] })).output.toString().trim() || undefined;
  const [head, ref] = await Promise.all([
    ask('rev-parse', '-q', '--verify', 'HEAD'),
    ask('symbolic-ref', '-q', 'HEAD'),
  ]);
  return { head, branch: ref?.replace(/^refs\/heads\//, '') };
}

const ledgerLine = (
  { head = '', branch = 'DETACHED' }: Position,
  session: string,
  event: string,
  more?: object,
): string =>
  `${JSON.stringify({ ts: timestamp(), event, head, branch, by: `majordomus-api/${VERSION}`, session, ...more })}\n`;

/** Writes the episodes of one worktree. Many may run at once, and the next command on an id finishes what a killed one left. */
export class EpisodeWriter {
  constructor(
    readonly git: Git,
    readonly location: Location,
  ) {}

  records(): StoredRecord[] {
    return listRecords(this.location.root);
  }

  /** False when it was open already. */
  async start(id: string, { scope = [], worker, provider, providerSession }: Opening = {}): Promise<boolean> {
    assertEpisodeId(id);
    const status = await readStatus(this.git, this.location);
    const record = formatFields({
      session_id: id,
      started_at: timestamp(),
      worker,
      provider,
      provider_session: providerSession,
      repository_id: this.location.commonDirectory,
      worktree: this.location.root,
      branch: status.branch ?? 'DETACHED',
      start_head: status.head,
      start_working_tree: status.isDirty ? 'dirty' : 'clean',
    });
    return this.locked(id, (store, append, last, opening) => {
      const records = this.records();
      const existing = records.find((open) => open.id === id);
      if (existing && last !== 'closed' && (last === 'started' || !store.has(opening))) return false;
      const name = existing?.name ?? `${id}.yaml`;
      const holder = records.find((open) => open !== existing && open.name.toLowerCase() === name.toLowerCase());
      if (holder)
        throw new Error(
          `${STORE}/${holder.name} is the record of the episode ${quoted(holder.id)}. Choose another id.`,
        );
      store.write(opening, '');
      store.write(name, record);
      const task = scope.length > 0 ? ledgerLine(status, id, 'task.started', { task_id: id, scope }) : '';
      // A start whose record was lost is still unclosed in the ledger, and a second would never balance.
      append(ledgerLine(status, id, last === 'started' ? 'session.resumed' : 'session.started') + task);
      return true;
    });
  }

  /** One ledger line. `more` are the event's own keys. */
  async log(id: string, event: string, more?: object, position?: Position): Promise<void> {
    const line = ledgerLine(position ?? (await readPosition(this.git, this.location)), id, event, more);
    this.directory(STATE_DIRECTORY).appending(LEDGER, (append) => append(line));
  }

  /** False when it was not open in this worktree. */
  async stop(id: string): Promise<boolean> {
    if (!new TreeReader(this.location.root).stats(STATE_DIRECTORY)) return false;
    const position = await readPosition(this.git, this.location);
    return this.locked(id, (store, append, last, opening) => {
      const records = this.records().filter((open) => open.id === id);
      if (records.length === 0 && last !== 'started') return false;
      const lacksStart = last !== 'started' && store.has(opening);
      const start = lacksStart ? ledgerLine(position, id, 'session.started') : '';
      if (last !== 'closed' || lacksStart) append(start + ledgerLine(position, id, 'session.closed'));
      store.remove(opening);
      if (this.isPointedAt(id, records)) this.directory(STATE_DIRECTORY).remove(POINTER);
      for (const { name } of records) store.remove(name);
      return true;
    });
  }

  /** A directory of the local state, which git is told to ignore by a file inside it. */
  directory(path: string): OwnDirectory {
    const local = new OwnDirectory(this.location.root, LOCAL_DIRECTORY);
    if (!local.has('.gitignore')) local.write('.gitignore', '*\n');
    return new OwnDirectory(this.location.root, path);
  }

  private isPointedAt(id: string, records: readonly StoredRecord[]): boolean {
    const [reader, path] = [new TreeReader(this.location.root), `${STATE_DIRECTORY}/${POINTER}`];
    const target = reader.linkTarget(path);
    if (target !== undefined)
      return records.some(({ name }) => resolveFrom(STATE_DIRECTORY, target) === `${STORE}/${name}`);
    return parseFields(reader.read(path, 1 << 20)?.bytes?.toString() ?? '').session_id === id;
  }

  /** `opening` names a file that exists from before a record is written until its start is in the ledger. */
  private async locked(
    id: string,
    change: (
      store: OwnDirectory,
      append: (lines: string) => void,
      last: 'started' | 'closed' | undefined,
      opening: string,
    ) => boolean,
  ): Promise<boolean> {
    const [state, store] = [this.directory(STATE_DIRECTORY), this.directory(STORE)];
    const key = `.${hash('sha1', id.toLowerCase())}`;
    // Loaded here, since most of a hook's events take no lock.
    const { lock } = (await import('proper-lockfile')).default;
    const release = await lock(join(store.path, key), { ...LOCKING, onCompromised: () => undefined }).catch((error) => {
      throw codeOf(error) === 'ELOCKED'
        ? new Error(`Another command keeps the episode ${quoted(id)} locked. Try again.`)
        : error;
    });
    try {
      const changed = state.appending(LEDGER, (append, descriptor) =>
        change(store, append, findLastBoundary(descriptor, id), key + STAGED),
      );
      store.remove(key + STAGED);
      return changed;
    } finally {
      await release().catch(() => undefined);
    }
  }
}
