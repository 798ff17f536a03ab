import { compileGlob } from '../../../common/formats/glob.js';
import type { Agent } from '../../../common/schema/context-request.js';
import type { AgentSettings } from '../../../snapshot/catalog/agent-settings.js';
import { CODEX_LIMIT } from '../../../snapshot/catalog/conventions/vendors.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import type { Snapshot } from '../../../snapshot/catalog/snapshot.js';

interface Launch {
  /** Groups of files in the root. The first group of which any file exists is loaded. */
  files(settings: AgentSettings): readonly (readonly string[])[];
  /** How many imports deep it reads. */
  importDepth?: number;
  /** It loads no more of a file. */
  maxBytes?(settings: AgentSettings): number;
  /** Patterns over the absolute paths of files that it passes over. */
  excludes?(settings: AgentSettings): readonly string[];
  /** Its rules are always on by a glob that matches everything, which it may heed only once it opens a file. */
  hasGlobsAlone?: boolean;
}

const LAUNCHES: Record<Agent, Launch> = {
  'claude-code': {
    files: ({ hasPersonalClaudeFile }) => [
      ['CLAUDE.md', '.claude/CLAUDE.md'],
      hasPersonalClaudeFile ? [] : ['AGENTS.md'],
    ],
    importDepth: 4,
    excludes: ({ claudeExcludes }) => claudeExcludes,
  },
  codex: { files: () => [['AGENTS.override.md'], ['AGENTS.md']], maxBytes: ({ codexMaxBytes }) => codexMaxBytes },
  cursor: { files: () => [['AGENTS.md', 'CLAUDE.md', '.cursorrules']] },
  copilot: { files: () => [['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md']], hasGlobsAlone: true },
  gemini: { files: ({ geminiFiles }) => [geminiFiles], importDepth: 5 },
  factory: { files: () => [['AGENTS.md', 'CLAUDE.md']] },
};

/** A file that an agent loads, under the name by which it finds it. */
interface LaunchFile {
  path: string;
  text: CatalogObject;
  /** How much of the text it loads. */
  bytes: number;
  /** It surely has all of the text, which therefore need not be given. */
  isSure: boolean;
}

/** The files that a text imports, each by the path that its import leads to. */
function importsOf(snapshot: Snapshot, text: CatalogObject): string[] {
  const written = (text.references ?? snapshot.file(text.path)?.imports ?? []).flatMap(({ target }) =>
    'paths' in target ? target.paths : [],
  );
  return snapshot.edgesAt(text.uri).flatMap(({ isImport, from, to }) => {
    if (!isImport || from !== text.uri) return [];
    const name = snapshot.namesOf(to).find(({ path }) => written.includes(path));
    return (name ?? snapshot.object(to))?.path ?? [];
  });
}

/** What an agent started in the root loads by itself. */
export function loadedAtLaunch(snapshot: Snapshot, agent: Agent): LaunchFile[] {
  const { agentSettings: settings, guidanceNames } = snapshot;
  const { files, importDepth = 0, maxBytes, excludes, hasGlobsAlone } = LAUNCHES[agent];
  const excluded = (excludes?.(settings) ?? []).map(compileGlob);
  const isExcluded = (path: string): boolean =>
    excluded.some((glob) => glob.matches(`${snapshot.root.replaceAll('\\', '/')}/${path}`));
  const loaded = new Map<string, LaunchFile>();
  const seen = new Map<string, number>();
  const load = (path: string, importsLeft: number, isCertain = true): void => {
    const file = snapshot.file(path);
    if (!file || importsLeft <= (seen.get(path) ?? -1) || isExcluded(path) || (file.link && isExcluded(file.link)))
      return;
    seen.set(path, importsLeft);
    const name = guidanceNames.find((one) => one.path === path);
    // A file that only points at another is itself to the agent: one import, or a symlink that was checked out as text.
    const pointer = name?.sameAs === 'path' ? file.guidance?.pointer : undefined;
    const text = name && !pointer ? snapshot.object(name.kept) : snapshot.objectAt(path);
    const bytes = Math.min(text?.size ?? 0, maxBytes?.(settings) ?? Number.POSITIVE_INFINITY);
    if (!text || (bytes === 0 && text.size > 0)) return;
    // Codex heeds a repository's own limit only where its user trusts the repository.
    const isWhole = bytes === text.size && (!maxBytes || text.fileBytes <= CODEX_LIMIT.most);
    loaded.set(path, { path, text, bytes, isSure: isCertain && isWhole });
    const imports = pointer ? (pointer.isImport ? [pointer.path] : []) : importsOf(snapshot, text);
    for (const imported of imports) load(imported, importsLeft - 1);
  };
  for (const path of files(settings).find((group) => group.some((one) => snapshot.file(one))) ?? [])
    load(path, importDepth);
  for (const { path, place, applicability } of guidanceNames) {
    const isOwn = place?.kind === 'rule' && place.directory === '.' && place.vendor.loadedBy === agent;
    if (isOwn && (hasGlobsAlone ? applicability?.matchesEverything : applicability?.mode === 'always'))
      load(path, 0, !hasGlobsAlone);
  }
  return [...loaded.values()];
}
