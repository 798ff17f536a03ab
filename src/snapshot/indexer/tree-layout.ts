import { remember } from '../../common/base/collections.js';
import { type Listing, placeIn } from '../../source/listing.js';
import type { Source } from '../../source/source.js';
import { type Layout, readLayout } from '../catalog/layout.js';
import { findTrackerPackages } from '../catalog/tickets/settings.js';

/** A refresh keeps its list of paths until a file comes or goes, so most need not search it. */
const packagesAmong = new WeakMap<Listing['paths'], string[]>();

/** What the configuration files among a tree's paths say about reading it. */
export function readTreeLayout(source: Source, listing: Listing): Layout {
  const isListed = (path: string): boolean => placeIn(listing, path) >= 0;
  const packages = remember(packagesAmong, listing.paths, () => findTrackerPackages(listing.paths));
  // What cannot be looked at counts as absent here. Reading the files reports it.
  const unlessRefused = <Result>(look: () => Result): Result | undefined => {
    try {
      return look();
    } catch {
      return undefined;
    }
  };
  return readLayout((path) => (isListed(path) ? source.configuration(path) : undefined), {
    packages,
    isListed,
    hasDirectory: (path) => unlessRefused(() => source.isDirectory(path)) === true,
    readLocal: (path) => unlessRefused(() => source.configuration(path)),
  });
}
