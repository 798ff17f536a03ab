import type { CatalogObject } from '../../catalog/model.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { Agent } from '../../schema/context-request.js';

interface Launch {
  /** Groups of files in the root. The first group of which any file exists is loaded. */
  files: string[][];
  followsImports?: boolean;
  maxBytes?: number;
}

const LAUNCHES: Record<Agent, Launch> = {
  'claude-code': { files: [['CLAUDE.md', '.claude/CLAUDE.md'], ['AGENTS.md']], followsImports: true },
  codex: { files: [['AGENTS.override.md'], ['AGENTS.md']], maxBytes: 32 << 10 },
  cursor: { files: [['AGENTS.md', '.cursorrules']] },
  copilot: { files: [['.github/copilot-instructions.md', 'AGENTS.md']] },
  gemini: { files: [['GEMINI.md']], followsImports: true },
};

/** What an agent started in the root loads by itself. */
export function loadedAtLaunch(snapshot: Snapshot, agent: Agent): Set<CatalogObject> {
  const { files: groups, followsImports, maxBytes = Number.POSITIVE_INFINITY } = LAUNCHES[agent];
  const paths = groups.find((group) => group.some((path) => snapshot.file(path))) ?? [];
  const loaded = new Set<CatalogObject>();
  for (const { path, kept: uri, place, applicability } of snapshot.guidanceNames) {
    const kept = snapshot.object(uri) as CatalogObject;
    const isOwnRule =
      place?.kind === 'rule' &&
      place.directory === '.' &&
      place.vendor.loadedBy === agent &&
      applicability?.mode === 'always';
    // To an agent that knows no imports, a file that holds only `@AGENTS.md` says nothing.
    const isReadable = followsImports || !snapshot.file(path)?.guidance?.pointer?.isImport;
    if (isOwnRule || (paths.includes(path) && isReadable && kept.fileBytes <= maxBytes)) loaded.add(kept);
  }
  for (const { uri } of followsImports ? loaded : []) {
    for (const edge of snapshot.edgesAt(uri)) {
      if (edge.isImport && edge.from === uri) loaded.add(snapshot.object(edge.to) as CatalogObject);
    }
  }
  return loaded;
}
