import { present } from '../../../common/base/collections.js';
import { cleanPaths, prefixOf, resolveFrom } from '../../../common/base/paths.js';
import { looseValue, readLooseHeader } from '../../../common/formats/loose-header.js';
import { parseLooseJson } from '../../../common/formats/salvaged-json.js';
import { asMapping, asTexts, type Mapping, plainText, readByKey } from '../../../common/formats/values.js';
import { readMapping } from '../../../common/formats/yaml.js';
import type { TextSource } from '../../../source/layer/configuration.js';
import { isFinishedStatus } from './ticket.js';

/** What the trackers of one package are set to. A default is left out, since a change to these has every file read again. */
export interface TrackerSettings {
  /** The package, or `.` for the root. */
  directory: string;
  hasSpecKit?: boolean;
  /** The one that `backlog.config.yml` names, from the package. */
  backlogDirectory?: string;
  /** The last column of Backlog.md's board, by `columnKey`. */
  finalStatus?: string;
  /** From the root. */
  beadsExport?: string;
  /** Task Master has its list in both places, and no longer reads the old one. */
  hasMovedTasks?: boolean;
  /** The tag in which a package's Task Master looks up a bare number. The root's is among the agents' settings. */
  taskMasterTag?: string;
}

/** A tree as the trackers' settings need it. */
export interface TrackerTree {
  /** The directories below the root that may have a tracker. */
  packages: readonly string[];
  isListed(path: string): boolean;
  hasDirectory(path: string): boolean;
  /** Reads a file even when git ignores it. */
  readLocal: TextSource;
}

/** The configuration files that git lists. One that is absent reads as empty. */
interface Configuration {
  read(path: string): string;
  report(path: string, problem: string): void;
}

export const BEADS_FILE = '.beads/issues.jsonl';
export const TASK_MASTER_FILE = '.taskmaster/tasks/tasks.json';
export const OLD_TASK_MASTER_FILE = 'tasks/tasks.json';
export const DEFAULT_TAG = 'master';
const BACKLOG_DIRECTORIES = ['backlog', '.backlog'];

const SIGN_OF_TRACKER =
  /\/(?:backlog\.config\.yml$|\.?backlog\/config\.ya?ml$|\.beads\/|\.taskmaster\/|specs\/\d[\d-]*-[^/]+\/)/;

export function findTrackerPackages(paths: readonly string[]): string[] {
  const packages = new Set<string>();
  for (const path of paths) {
    const at = path.search(SIGN_OF_TRACKER);
    if (at > 0) packages.add(path.slice(0, at));
  }
  return [...packages];
}

const jsonIn = (text: string | undefined): Mapping => asMapping(parseLooseJson(plainText(text ?? '')));

export const readTaskMasterTag = (read: TextSource): string | undefined =>
  asTexts(jsonIn(read('.taskmaster/state.json')).currentTag)[0] ??
  asTexts(asMapping(jsonIn(read('.taskmaster/config.json')).global).defaultTag)[0];

/** Backlog.md compares statuses whatever their case and spaces. */
export const columnKey = (status = ''): string => status.normalize().toLowerCase().replace(/\s/g, '');

function readBacklog(read: (path: string) => string): Pick<TrackerSettings, 'backlogDirectory' | 'finalStatus'> {
  const text = read('backlog.config.yml');
  // Backlog.md reads a single value from its own line alone.
  const named = readByKey(text, (written) => looseValue(written.split('\n')[0] as string));
  const inFolders = BACKLOG_DIRECTORIES.flatMap((folder) => [`${folder}/config.yml`, `${folder}/config.yaml`]);
  const { statuses } = readLooseHeader(text || (inFolders.map(read).find(Boolean) ?? ''));
  const last = Array.isArray(statuses) ? asTexts(statuses).at(-1) : undefined;
  return {
    backlogDirectory: cleanPaths(asTexts(named.backlog_directory ?? named.backlogDirectory))[0],
    finalStatus: isFinishedStatus(last) ? undefined : present(columnKey(last)),
  };
}

/** The names of the export that beads is set to, from `.beads`. Older versions keep theirs in `metadata.json`. */
function readBeadsExports(read: (path: string) => string, report: Configuration['report']): string[] {
  const result = readMapping(read('.beads/config.yaml'));
  if ('problem' in result) report('.beads/config.yaml', `Line ${result.line}: ${result.problem}`);
  const config = 'fields' in result ? result.fields : {};
  const names = [
    config['export.path'],
    asMapping(config.export).path,
    jsonIn(read('.beads/metadata.json')).jsonl_export,
  ];
  return names.flatMap(asTexts).map((name) => name.replaceAll('\\', '/'));
}

function readPackage(directory: string, files: Configuration, tree: TrackerTree): TrackerSettings {
  const base = prefixOf(directory);
  const read = (path: string): string => plainText(files.read(base + path));
  const named = readBeadsExports(read, (path, problem) => files.report(base + path, problem));
  const usual = base + BEADS_FILE;
  const exports = [...named.flatMap((name) => resolveFrom(`${base}.beads`, name) ?? []), usual];
  const beadsExport = exports.find(tree.isListed) ?? exports[0];
  const tag = directory === '.' ? undefined : readTaskMasterTag((path) => tree.readLocal(base + path));
  return {
    directory,
    hasSpecKit: tree.hasDirectory(`${base}.specify`) || undefined,
    ...readBacklog(read),
    beadsExport: beadsExport === usual ? undefined : beadsExport,
    hasMovedTasks: [TASK_MASTER_FILE, OLD_TASK_MASTER_FILE].every((file) => tree.isListed(base + file)) || undefined,
    taskMasterTag: tag === DEFAULT_TAG ? undefined : tag,
  };
}

/** The settings of each package that has any, the root's first. */
export const readTrackerSettings = (files: Configuration, tree: TrackerTree): TrackerSettings[] =>
  ['.', ...tree.packages]
    .map((directory) => readPackage(directory, files, tree))
    .filter(({ directory: _, ...settings }) => Object.values(settings).some(Boolean));

export const settingsOf = (trackers: readonly TrackerSettings[], directory: string): TrackerSettings =>
  trackers.find((settings) => settings.directory === directory) ?? { directory };
