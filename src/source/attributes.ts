import { join } from 'node:path';
import { remember, slices } from '../common/base/collections.js';
import { ancestorsOf, prefixOf } from '../common/base/paths.js';
import { compileGlob, type Glob, isUsablePattern } from '../common/formats/glob.js';
import type { Git } from './git.js';
import type { TextSource } from './layer/configuration.js';
import { type Location, readSmallFile, rootPrefixOf } from './location.js';
import { ignoreRules } from './withholding/deny-lists.js';

/** What `.gitattributes` says of some paths. */
async function readAttributes(
  git: Git,
  location: Location,
  paths: readonly string[],
): Promise<{ path: string; name: string; value: string }[]> {
  if (paths.length === 0) return [];
  const fields = await git.records(location, ['check-attr', '-z', '--stdin', '--all'], {
    input: `${paths.join('\0')}\0`,
  });
  return slices(fields, 3).map(([path = '', name = '', value = '']) => ({ path, name, value }));
}

/** Those of `paths` that are marked as generated or vendored. */
export const generatedAmong = async (git: Git, location: Location, paths: readonly string[]): Promise<string[]> =>
  (await readAttributes(git, location, paths))
    .filter(
      ({ name, value }) => /^linguist-(?:generated|vendored)$/.test(name) && (value === 'set' || value === 'true'),
    )
    .map(({ path }) => path);

/** As `generatedAmong`, from the texts of the attributes files, since git reads those of a commit only from 2.40 on. */
export function generatedBy(setting: TextSource, rootPrefix: string, paths: readonly string[]): string[] {
  const rules = new Map<string, { glob: Glob; name: string; isOn: boolean }[]>();
  const rulesIn = (directory: string) =>
    remember(rules, directory, () =>
      ignoreRules(setting(`${prefixOf(directory)}.gitattributes`) ?? '').flatMap(({ pattern: line }) => {
        const [pattern = '', ...words] = line.split(/\s+/);
        return words.flatMap((word) => {
          const [, off, name, value = 'true'] = /^([-!])?(linguist-(?:generated|vendored))(?:=(.*))?$/.exec(word) ?? [];
          if (!name || pattern.endsWith('/') || !isUsablePattern(pattern)) return [];
          const glob = compileGlob(pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`);
          return { glob, name, isOn: !off && value === 'true' };
        });
      }),
    );
  return paths.filter((path) => {
    const [fromTop, said] = [rootPrefix + path, new Map<string, boolean>()];
    for (const directory of ancestorsOf(fromTop).reverse())
      for (const { glob, name, isOn } of rulesIn(directory))
        if (glob.matches(fromTop.slice(prefixOf(directory).length))) said.set(name, isOn);
    return [...said.values()].includes(true);
  });
}

/** The filter of each of `paths` that has one. Git is asked only if an attributes file over them speaks of any. */
export async function readFilters(
  git: Git,
  location: Location,
  paths: readonly string[],
): Promise<Map<string, string>> {
  const prefix = rootPrefixOf(location);
  const files = [...new Set(paths.flatMap((path) => ancestorsOf(prefix + path)))]
    .map((directory) => join(location.top, directory, '.gitattributes'))
    .concat(join(location.commonDirectory, 'info/attributes'));
  const asked = files.some((file) => readSmallFile(file)?.includes('filter=')) ? paths : [];
  const attributes = await readAttributes(git, location, asked);
  return new Map(
    attributes
      .filter(({ name, value }) => name === 'filter' && value !== 'unset')
      .map(({ path, value }) => [path, value]),
  );
}
