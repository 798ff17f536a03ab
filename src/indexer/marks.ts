import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hasSecretName } from '../catalog/conventions/defaults.js';
import type { Marks } from '../catalog/model.js';
import type { Git } from '../workspace/git.js';
import { type Listing, placeIn } from '../workspace/listing.js';
import { isTop, type Location, nearest, readGitFile } from '../workspace/location.js';
import { generatedAmong } from '../workspace/status.js';

/** What git says about files, beyond that they exist. */
export interface GitMarks {
  listing: Listing;
  attributeFiles: string[];
  /** The text of every attributes file that speaks of linguist. */
  attributes: string;
  generated: ReadonlySet<string>;
  trackedSecrets: ReadonlySet<string>;
}

export interface TreeMarks extends GitMarks {
  adopted: ReadonlyMap<string, Marks['adoptedAs']>;
}

function linguistAttributes({ root, top }: Location, files: readonly string[]): string {
  const above: string[] = [];
  nearest(root, (directory) => above.push(join(directory, '.gitattributes')) > 0 && isTop(directory), top);
  return [...above.slice(1), ...files.map((file) => join(root, file))]
    .map((path, at) => `${files[at + 1 - above.length]}\0${readGitFile(path)}`)
    .filter((text) => text.includes('linguist-'))
    .join('\0');
}

export async function readGitMarks(
  git: Git,
  location: Location,
  listing: Listing,
  before?: GitMarks,
): Promise<GitMarks> {
  const hasSamePaths = listing.paths === before?.listing.paths;
  const attributeFiles = hasSamePaths
    ? before.attributeFiles
    : listing.paths.filter((path) => `/${path}`.endsWith('/.gitattributes'));
  const attributes = linguistAttributes(location, attributeFiles);
  const known = attributes === before?.attributes ? before : undefined;
  if (known && hasSamePaths) return known;
  const unasked = attributes === '' ? [] : listing.paths.filter((path) => !known || placeIn(known.listing, path) < 0);
  const stillListed = [...(known?.generated ?? [])].filter((path) => placeIn(listing, path) >= 0);
  return {
    listing,
    attributeFiles,
    attributes,
    generated: new Set([...stillListed, ...(await generatedAmong(git, location, unasked))]),
    trackedSecrets:
      listing.tracked.paths === before?.listing.tracked.paths
        ? before.trackedSecrets
        : new Set(listing.tracked.paths.filter(hasSecretName)),
  };
}

export function marksOf({ generated, trackedSecrets, adopted }: TreeMarks, path: string): Marks | undefined {
  if (!generated.has(path) && !trackedSecrets.has(path) && !adopted.has(path)) return undefined;
  return { generated: generated.has(path), trackedSecret: trackedSecrets.has(path), adoptedAs: adopted.get(path) };
}

/** The paths that must be read again, though their bytes may be the same. */
export function pathsWithChangedMarks(before: TreeMarks, after: TreeMarks): Set<string> {
  const candidates = (['generated', 'trackedSecrets', 'adopted'] as const).flatMap((key) =>
    before[key] === after[key] ? [] : [...before[key].keys(), ...after[key].keys()],
  );
  return new Set(candidates.filter((path) => !isDeepStrictEqual(marksOf(before, path), marksOf(after, path))));
}
