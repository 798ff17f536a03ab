import type { Dependent } from '../../analysis/links/dependent.js';
import { findPackages, findRequired, isManifest, type Manifest } from '../../analysis/links/packages.js';
import { projectOf } from '../../analysis/links/project.js';
import { isSample } from '../../answers/review/finding.js';
import { warning } from '../../common/base/diagnostics.js';
import { Refusal } from '../../common/base/refusal.js';
import type { Audience } from '../../common/schema/context-request.js';
import type { Diagnostic } from '../../common/schema/diagnostic.js';
import type { IndexedTree } from '../../snapshot/indexer/indexer.js';
import type { Git } from '../../source/git.js';
import { isOrdinaryPath, type Location, rootPrefixOf } from '../../source/location.js';
import { ServedSettings } from '../../work/changes/served-settings.js';
import { type Call, locationFor, treeFor } from './operation.js';

export interface Dependents {
  found: Dependent[];
  /** What could not be looked at. */
  diagnostics: Diagnostic[];
}

/** Read without an index, so that a repository which depends on nothing here is never indexed for this. */
async function readManifests(git: Git, location: Location): Promise<Manifest[]> {
  const { bareHead } = location;
  const listing = bareHead
    ? ['ls-tree', '-r', '-z', '--name-only', bareHead]
    : ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = new ServedSettings(git, location);
  return (await git.records(location, listing))
    .filter((path) => isManifest(path) && isOrdinaryPath(path) && !/(?:^|\/)(?:node_modules|vendor)\//.test(path))
    .map((path) => ({ path, text: files.read(rootPrefixOf(location) + path) ?? '' }));
}

/** The other served repositories whose manifests depend on a package of this tree. */
export async function findDependents(
  { snapshot, location }: IndexedTree,
  audience: Audience,
  call: Call,
): Promise<Dependents> {
  const packages = findPackages(projectOf(snapshot)).filter(({ directory }) => !isSample(`${directory}/`));
  const notSearched = (message: string): Dependents => ({ found: [], diagnostics: [warning('not_searched', message)] });
  if (packages.length === 0)
    return notSearched('No manifest here names an npm, Python, Go or Cargo package, so no dependents were sought.');
  const others = (call.repositories?.list() ?? []).filter(({ repository }) => repository !== call.repository);
  const each = others.map(async ({ name, repository }): Promise<Dependents | []> => {
    try {
      const there = { ...call, repository };
      const place = await locationFor({}, there);
      // Another worktree of this repository is no dependent.
      const isOurs =
        place.commonDirectory === location.commonDirectory && rootPrefixOf(place) === rootPrefixOf(location);
      const required = isOurs ? [] : findRequired(packages, await readManifests(repository.runtime.git, place));
      if (required.length === 0) return [];
      const { snapshot: other } = await treeFor({}, there);
      return {
        found: [{ repository: name, snapshot: other, whyDenied: other.denier(audience), packages: required }],
        diagnostics: [],
      };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return notSearched(`The repository ${name} was not searched. ${error.message}`);
    }
  });
  const all = (await Promise.all(each)).flat();
  return { found: all.flatMap(({ found }) => found), diagnostics: all.flatMap(({ diagnostics }) => diagnostics) };
}
