import { join } from 'node:path';
import { containsPath, directoryOf } from '../../base/paths.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { Location } from '../../workspace/location.js';
import { stampAt } from '../../workspace/stamps.js';
import type { Status } from '../../workspace/status.js';
import { digest } from './journal.js';

// Loading the index is most of a hook's time. This keeps enough of one to tell that an edit needs none.

/** Where a worktree has guidance, as of `signature`. */
export interface Reach {
  signature: string;
  /** The directories that have instruction files. Absent when a rule or a decision could be over any file. */
  directories?: string[];
}

const UNGOVERNING_KINDS = new Set(['implementation', 'test', 'document', 'skill']);
/** Guidance is prose or settings, or lies in a hidden directory, or is a file with no extension. */
const MAY_BE_GUIDANCE = /\.(?:md|mdc|markdown|txt|rst|adoc|asciidoc|ya?ml)$|(?:^|\/)\.|(?:^|\/)[^./]*$/i;

/** Changes whenever the guidance may have. */
export const guidanceSignature = ({ root }: Location, { head, changed }: Status): string =>
  digest(
    head,
    changed.filter((path) => MAY_BE_GUIDANCE.test(path)).map((path) => [path, stampAt(join(root, path))]),
  );

export function reachOf({ objects }: Snapshot, signature: string): Reach {
  const guides = objects.filter(({ kind }) => !UNGOVERNING_KINDS.has(kind));
  if (guides.some(({ kind, path }) => kind !== 'context' || path.startsWith('.ai/'))) return { signature };
  // `.claude/CLAUDE.md` and its kin govern the parent of their hidden directory.
  const directories = guides.map(({ path }) => directoryOf(path.replace(/(^|\/)\.[^/]+\/.*/, '$1file')));
  return { signature, directories: [...new Set(directories)] };
}

/** Files with one key are under the same guidance. None for a file that is under none. */
export function guidanceKeys(paths: readonly string[], signature: string, reach: Reach | undefined): string[] {
  const directories = reach?.signature === signature ? reach.directories : undefined;
  return paths.flatMap((path) => {
    const above = directories?.filter((directory) => containsPath(directory, path));
    return above?.length === 0 ? [] : digest(signature, above ?? path);
  });
}
