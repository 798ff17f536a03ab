import { join } from 'node:path';
import { containsPath, directoryOf } from '../../common/base/paths.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import type { Location } from '../../source/location.js';
import { stampAt } from '../../source/stamps.js';
import type { Status } from '../../source/status.js';
import { digest } from './journal.js';

// Loading the index is most of a hook's time. This keeps enough of one to tell that an edit needs none.

/** Where a worktree has guidance, as of `signature`. */
export interface GuidanceScope {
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

export function findGuidanceScope({ objects }: Snapshot, signature: string): GuidanceScope {
  const guides = objects.filter(({ kind }) => !UNGOVERNING_KINDS.has(kind));
  if (guides.some(({ kind, path }) => kind !== 'context' || path.startsWith('.ai/'))) return { signature };
  // `.claude/CLAUDE.md` and its kin govern the parent of their hidden directory.
  const directories = guides.map(({ path }) => directoryOf(path.replace(/(^|\/)\.[^/]+\/.*/, '$1file')));
  return { signature, directories: [...new Set(directories)] };
}

/** Files with one key are under the same guidance. None for a file that is under none. */
export function guidanceKeys(paths: readonly string[], signature: string, scope: GuidanceScope | undefined): string[] {
  const directories = scope?.signature === signature ? scope.directories : undefined;
  return paths.flatMap((path) => {
    const above = directories?.filter((directory) => containsPath(directory, path));
    return above?.length === 0 ? [] : digest(signature, above ?? path);
  });
}
