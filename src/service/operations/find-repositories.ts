// Which directories are served, and under which names.

import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { compareText } from '../../common/base/order.js';
import { cleanPath } from '../../common/base/paths.js';
import { codeOf, quoted, Refusal } from '../../common/base/refusal.js';
import {
  isOrdinaryPath,
  isTop,
  type Location,
  locateRepository,
  readGitFile,
  rootPrefixOf,
  type Superproject,
} from '../../source/location.js';
import { resolveRealPath } from '../../source/stamps.js';

export interface NamedDirectory {
  name: string;
  directory: string;
  superproject?: Superproject;
}

function tryLocate(directory: string): Location | undefined {
  try {
    return locateRepository(directory);
  } catch {
    return undefined;
  }
}

/** One whose git data is broken counts too, so that it is listed with its error. */
export const isRepository = (directory: string): boolean => isTop(directory) || tryLocate(directory)?.isBare === true;

const withoutSuffix = (name: string): string => name.replace(/(?<=.)\.git$/, '');

/** `DIR` or `NAME=DIR`. A directory that exists may have `=` in its name. */
export function parseRepository(written: string): NamedDirectory {
  const real = resolveRealPath(written);
  const [, name, directory] = (real === undefined && /^([^=/\\]+)=(.+)$/s.exec(written)) || [];
  if (name && directory) return { name, directory };
  // A symlink keeps its own name, since it may be aimed at each new checkout.
  const root = tryLocate(written)?.root ?? real;
  return { name: withoutSuffix(basename(root && root !== real ? root : resolve(written))), directory: written };
}

/** The repositories directly in a directory. Hidden ones are left out, so that a clone can be made there and then renamed. */
export function findRepositoriesIn(parent: string): NamedDirectory[] {
  let names: string[];
  try {
    names = readdirSync(parent);
  } catch (error) {
    const message = `The directory ${quoted(parent)} cannot be read (${codeOf(error)}). Point --repos at one that holds repositories.`;
    throw new Refusal('unavailable', message);
  }
  const found = names.filter((name) => !name.startsWith('.') && isRepository(join(parent, name))).sort(compareText);
  return found.map((name) => ({
    name: found.includes(withoutSuffix(name)) ? name : withoutSuffix(name),
    directory: join(parent, name),
  }));
}

/** The submodules that are checked out in a repository, and theirs. */
export function findSubmodules({ name, directory, superproject }: NamedDirectory): NamedDirectory[] {
  const found = tryLocate(directory);
  if (!found || found.isBare) return [];
  const [location, prefix] = [{ ...found, superproject }, rootPrefixOf(found)];
  const written =
    readGitFile(join(found.top, '.gitmodules'))?.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]+)/gm) ?? [];
  const paths = new Set([...written].flatMap(([, path = '']) => cleanPath(path) ?? []));
  return [...paths].sort(compareText).flatMap((path) => {
    const top = join(found.top, path);
    // Anyone who can commit writes that file, so a path counts only where it leads into the tree, by no symlink.
    const isInside = path !== '.' && path.startsWith(prefix) && isOrdinaryPath(path) && resolveRealPath(top) === top;
    const submodule = {
      name: `${name}/${path.slice(prefix.length)}`,
      directory: top,
      superproject: { location, path },
    };
    return isInside && isTop(top) ? [submodule, ...findSubmodules(submodule)] : [];
  });
}
