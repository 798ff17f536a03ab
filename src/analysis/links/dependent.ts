// A library and a repository that depends on it, as one project. The resolvers then tie them as they do a monorepo's packages.

import { remember } from '../../common/base/collections.js';
import { containsPath } from '../../common/base/paths.js';
import type { Viewer } from '../../snapshot/catalog/snapshot.js';
import { FileFacts } from '../../snapshot/facts/file-facts.js';
import { dialectOf } from './dialects.js';
import type { Package } from './packages.js';
import { type Project, projectOf } from './project.js';

export interface Dependent extends Viewer {
  /** The name under which it is served. */
  repository: string;
  /** The library's packages that it depends on. */
  packages: readonly Package[];
}

/** The directory in which the dependent stands. No path in git holds a NUL. */
const MOUNT = '\0dependent';

/** Nothing for a path of the library. */
export const pathInDependent = (path: string): string | undefined =>
  containsPath(MOUNT, path) ? path.slice(MOUNT.length + 1) || '.' : undefined;

/** Whether the dependent's file at `path` can import the library's at `home`. */
export const canImport = ({ packages }: Dependent, path: string, home: string): boolean =>
  packages.some(({ family, directory }) => dialectOf(path)?.family === family && containsPath(directory, home));

/** The library keeps its paths. What is kept from the caller in the dependent is not read. */
export function withDependent(library: Project, { snapshot, whyDenied }: Dependent): Project {
  const dependent = projectOf(snapshot);
  const mounted = (path: string): string => `${MOUNT}/${path}`;
  const route =
    <Found>(ofLibrary: (path: string) => Found, ofDependent: (path: string) => Found) =>
    (path: string): Found => {
      const inner = pathInDependent(path);
      return inner === undefined ? ofLibrary(path) : ofDependent(inner);
    };
  // The two have paths and names in common, under which the shared caches keep only one's.
  const kept = <Found>(find: (key: string) => Found): ((key: string) => Found) => {
    const known = new Map<string, Found>();
    return (key) => remember(known, key, () => find(key));
  };
  const inBoth = (question: 'filesCalled' | 'definers' | 'holders') =>
    kept((name) => [...dependent[question](name).map(mounted), ...library[question](name)]);
  const moved = (path: string): FileFacts | undefined => {
    const file = whyDenied(path) ? undefined : dependent.file(path);
    return file && new FileFacts({ ...file.identity, path: mounted(path) }, () => file.borrowContent(), file.packed);
  };
  return {
    file: kept(route(library.file, moved)),
    has: route(library.has, dependent.has),
    namesIn: route(library.namesIn, dependent.namesIn),
    filesCalled: inBoth('filesCalled'),
    definers: inBoth('definers'),
    holders: inBoth('holders'),
  };
}
