import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { directoryOf, prefixOf } from '../../common/base/paths.js';
import { hasSecretName } from '../../common/formats/file-types.js';
import { type Listing, placeIn } from '../../source/listing.js';
import { type Location, readGitFile, rootPrefixOf } from '../../source/location.js';
import type { Look, Source } from '../../source/source.js';
import { type DenyList, distinctLists } from '../../source/withholding/deny-lists.js';
import { directoriesToRoot, isIgnoreFile, readDenyLists } from '../../source/withholding/read-lists.js';
import { type Restrictions, withheldFromAll } from '../../source/withholding/rule.js';
import type { Marks } from '../catalog/model.js';
import type { IndexPool } from './pool.js';
import { PAST_ALLOWANCE, SURELY_ALLOWED } from './untracked.js';

/** What git and other files say about files, beyond that they exist. */
interface GitMarks {
  listing: Listing;
  /** The directories that hold attributes or a list among the paths, from the top of the work tree. */
  directories: string[];
  /** The text of every attributes file that speaks of linguist. */
  attributes: string;
  denyLists: DenyList[];
  /** The scopes of another tree that bind this one. */
  outerScopes: Restrictions['scopes'];
  generated: ReadonlySet<string>;
  trackedSecrets: ReadonlySet<string>;
  /** With the line that keeps each from every caller. */
  denied: ReadonlyMap<string, string>;
  outside: ReadonlySet<string>;
  surplus: ReadonlySet<string>;
}

export interface TreeMarks extends GitMarks {
  adopted: ReadonlyMap<string, Marks['adoptedAs']>;
  progress: ReadonlyMap<string, string>;
}

/** From the top of the work tree. Git may ignore a list, which binds all the same. */
const directoriesWithLists = (location: Location, paths: readonly string[]): string[] =>
  paths
    .filter((path) => path.includes('/.') && isIgnoreFile(path))
    .map((path) => directoryOf(rootPrefixOf(location) + path));

/** `outer` is what another tree withholds from this one too. */
export async function readGitMarks(
  source: Source,
  pool: IndexPool,
  { location, listing, status: { ignored } }: Look,
  outer: Restrictions | undefined,
  before?: GitMarks,
): Promise<GitMarks> {
  const hasSamePaths = listing.paths === before?.listing.paths;
  const hasSameTracked = listing.tracked.paths === before?.listing.tracked.paths;
  const directories = hasSamePaths ? before.directories : directoriesWithLists(location, listing.paths);
  const all = [
    ...new Set([...directoriesToRoot(location), ...directories, ...directoriesWithLists(location, ignored)]),
  ];
  const attributes = all
    .map((directory) => `${directory}\0${source.setting(`${prefixOf(directory)}.gitattributes`)}`)
    .concat(readGitFile(join(location.commonDirectory, 'info/attributes')) ?? '')
    .filter((text) => text.includes('linguist-'))
    .join('\0');
  const denyLists = distinctLists([...readDenyLists(location, all, source.setting), ...(outer?.lists ?? [])]);
  const outerScopes = outer?.scopes ?? [];
  const { untracked, tracked } = listing;

  const readGenerated = async (known: GitMarks | undefined): Promise<ReadonlySet<string>> => {
    if (known && hasSamePaths) return known.generated;
    const unasked = attributes === '' ? [] : listing.paths.filter((path) => !known || placeIn(known.listing, path) < 0);
    const stillListed = [...(known?.generated ?? [])].filter((path) => placeIn(listing, path) >= 0);
    return new Set([...stillListed, ...(await source.generatedAmong(unasked))]);
  };
  const readDenied = (): ReadonlyMap<string, string> => {
    if (hasSamePaths && isDeepStrictEqual([denyLists, outerScopes], [before.denyLists, before.outerScopes]))
      return before.denied;
    const whyDenied = withheldFromAll({ rootPrefix: rootPrefixOf(location), lists: denyLists, scopes: outerScopes });
    const denied = new Map<string, string>();
    for (const path of outerScopes.length > 0 || denyLists.some(({ agent }) => !agent) ? listing.paths : []) {
      const why = whyDenied(path);
      if (why) denied.set(path, why);
    }
    return denied;
  };
  return {
    listing,
    directories,
    attributes,
    denyLists,
    outerScopes,
    generated: await readGenerated(attributes === before?.attributes ? before : undefined),
    denied: readDenied(),
    trackedSecrets: hasSameTracked ? before.trackedSecrets : new Set(tracked.paths.filter(hasSecretName)),
    outside: hasSameTracked ? before.outside : new Set(tracked.outside.filter((path) => placeIn(listing, path) >= 0)),
    surplus: new Set(
      untracked.length > SURELY_ALLOWED ? await pool.run('surplus', { root: location.root, paths: untracked }) : [],
    ),
  };
}

const MARKED = ['generated', 'trackedSecrets', 'adopted', 'progress', 'denied', 'outside', 'surplus'] as const;

export function marksOf(marks: TreeMarks, path: string): Marks | undefined {
  if (!MARKED.some((key) => marks[key].has(path))) return undefined;
  return {
    generated: marks.generated.has(path),
    trackedSecret: marks.trackedSecrets.has(path),
    adoptedAs: marks.adopted.get(path),
    progress: marks.progress.get(path),
    withheld: marks.denied.get(path) ?? (marks.surplus.has(path) ? PAST_ALLOWANCE : undefined),
    isOutsideCheckout: marks.outside.has(path),
  };
}

/** The paths that must be read again, though their bytes may be the same. */
export function pathsWithChangedMarks(before: TreeMarks, after: TreeMarks): Set<string> {
  const candidates = MARKED.flatMap((key) =>
    before[key] === after[key] ? [] : [...before[key].keys(), ...after[key].keys()],
  );
  return new Set(candidates.filter((path) => !isDeepStrictEqual(marksOf(before, path), marksOf(after, path))));
}
