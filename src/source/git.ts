import { setMaxListeners } from 'node:events';
import { join, sep } from 'node:path';
import { platform } from '../common/base/platform.js';
import { oneLine, Refusal } from '../common/base/refusal.js';
import { type Ending, launch } from './launch.js';
import type { Launcher } from './launcher.js';
import { type Location, readGitFile } from './location.js';
import { ObjectPipe } from './object-pipe.js';
import { resolveRealPath, statsAt } from './stamps.js';

/** Settings under which git writes nothing, fetches nothing, and runs nothing that a repository configures. */
const SETTINGS: Settings = {
  'core.fsmonitor': 'false',
  'core.hooksPath': platform.nullDevice,
  'core.attributesFile': platform.nullDevice,
  'core.warnAmbiguousRefs': 'false',
  'protocol.allow': 'never',
  // In a copied or mounted checkout every inode differs from the index, and git would hash every file.
  'core.checkStat': 'minimal',
  'core.trustctime': 'false',
};

/** A hook that starts us passes these on, and they would aim git at the hook's repository. */
const INHERITED =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|OBJECT_DIRECTORY|CONFIG|CONFIG_PARAMETERS|TRACE.*)$/;

const LEAST_PATIENCE_MS = 12_000;
const MOST_PATIENCE_MS = 300_000;

export type Settings = Record<string, string>;

export interface GitOptions {
  input?: string;
  settings?: Settings;
  /** Exit codes besides 0 that are answers rather than failures. */
  answers?: readonly number[];
  /** For an optional input, which is not worth a longer wait each time. */
  timeoutMs?: number;
}

/** A partial clone lacks an object that git needs, and we never fetch. */
export class MissingObjects extends Refusal {
  constructor(command: string) {
    super(
      'unavailable',
      `This partial clone lacks objects that git ${command} needs, and they are never fetched for you. Run \`git log --stat\` over the branch and its base once, which fetches them.`,
    );
  }
}

const unavailable = (message: string): Refusal => new Refusal('unavailable', message);
const NO_GIT = 'git cannot be started. Install git and put it on the PATH.';
/** The commands that read the trees and blobs of old commits. */
const READS_OBJECTS = new Set(['diff-tree', 'ls-tree', 'cat-file', 'rev-list']);

export function findGit(): string {
  const found = platform
    .programPlaces('git', process.env.PATH ?? '')
    .find((path) => resolveRealPath(path) && !statsAt(path)?.isDirectory());
  if (found) return found;
  throw unavailable(NO_GIT);
}

const isPartialClone = ({ commonDirectory }: Location): boolean =>
  /^\s*(?:promisor\s*=\s*true|partialclone)/im.test(readGitFile(join(commonDirectory, 'config')) ?? '');

function explainFailure(location: Location, command: string, { failure, stderr }: Ending): Refusal {
  if (failure?.code === 'ENOENT') return unavailable(NO_GIT);
  if (stderr.includes('refstorage'))
    return unavailable(
      'The repository keeps its refs as a reftable, which this git cannot read. Install git 2.45 or later.',
    );
  if (READS_OBJECTS.has(command) && isPartialClone(location)) return new MissingObjects(command);
  const said = stderr.trim().split('\n')[0]?.slice(0, 300) || `it ended with ${failure?.code ?? failure?.signal}`;
  return unavailable(`git ${command} failed: ${oneLine(said)}. Mend the repository, then ask again.`);
}

export class Git {
  private readonly stop = new AbortController();
  private readonly pipe = new ObjectPipe();
  /** By repository and command. A timeout doubles it and a quick run resets it: a hang ends soon, and a huge tree still gets its time. */
  private readonly patience = new Map<string, number>();

  /** `isOneShot`: it serves one short command, which sees each tree at one moment. */
  constructor(
    readonly isOneShot = false,
    private readonly launcher?: Launcher,
  ) {
    setMaxListeners(0, this.stop.signal);
  }

  async run(
    location: Location,
    args: readonly string[],
    { input, settings, answers = [], timeoutMs }: GitOptions = {},
  ): Promise<{ output: Buffer; code: number }> {
    const command = args[0] as string;
    const key = `${location.commonDirectory}\0${command}`;
    const timeout = timeoutMs ?? this.patience.get(key) ?? LEAST_PATIENCE_MS;
    const started = performance.now();
    const env = environment(location, settings);
    const request = { program: findGit(), args, cwd: location.root, env, input, timeoutMs: timeout };
    const ending = await (this.launcher?.launch(request, this.stop.signal) ?? launch(request, this.stop.signal));
    const { output, failure } = ending;
    const wanted = failure?.isKilled ? 2 * timeout : Math.ceil(3 * (performance.now() - started));
    this.patience.set(key, Math.min(MOST_PATIENCE_MS, Math.max(LEAST_PATIENCE_MS, wanted)));
    const code = failure ? Number(failure.code ?? Number.NaN) : 0;
    if (!failure || answers.includes(code)) return { output, code };
    if (!failure.isKilled) throw explainFailure(location, command, ending);
    throw unavailable(
      `git ${command} gave no answer in ${Math.round(timeout / 1000)} s. Check the disk, then ask again.`,
    );
  }

  /** The NUL-terminated records that a command prints. */
  async records(location: Location, args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(location, args, options)).output.toString().split('\0').slice(0, -1);
  }

  /** As `records`, for a command that ends in literal paths, however many there are. */
  async recordsAbout(location: Location, args: readonly string[], paths: readonly string[]): Promise<string[]> {
    const records: string[][] = [];
    for (const some of platform.commandLines(paths.map((path) => `:(literal)${path}`)))
      records.push(await this.records(location, [...args, '--', ...some]));
    return records.flat();
  }

  /** One object by its full id, at once. Nothing for one that is missing, or larger than `maxBytes`. */
  readObject(location: Location, id: string, maxBytes: number): Buffer | undefined {
    const { commonDirectory: cwd } = location;
    // A worktree may be removed while its repository stays.
    const env = (): NodeJS.ProcessEnv => environment({ ...location, top: cwd, gitDirectory: cwd });
    return this.pipe.read(cwd, id, maxBytes, () => ({ program: findGit(), cwd, env: env() }));
  }

  close(): void {
    this.pipe.close();
    this.stop.abort();
    this.launcher?.close();
  }
}

function environment({ top, gitDirectory }: Location, extra: Settings = {}): NodeJS.ProcessEnv {
  const settings = Object.entries({ ...SETTINGS, 'safe.directory': top.replaceAll(sep, '/'), ...extra });
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    GIT_DIR: gitDirectory,
    GIT_WORK_TREE: top,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], at) => [
        [`GIT_CONFIG_KEY_${at}`, key],
        [`GIT_CONFIG_VALUE_${at}`, value],
      ]),
    ),
  };
}
