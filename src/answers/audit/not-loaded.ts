import { nameOf, stemOf } from '../../common/base/paths.js';
import { toBytes } from '../../common/base/text.js';
import { isMarkdown } from '../../common/formats/file-types.js';
import { CODEX_LIMIT, findGuidancePlace, RULE_VENDORS } from '../../snapshot/catalog/conventions/vendors.js';
import type { Audited, Suspect, Tree } from './tree.js';

/** Written for people, or in a form that some versions of a vendor read. */
const NO_RULE = /^(?:readme|changelog|license|index|rule|skill)(?:\.|$)|^_/i;

/** Markdown in a vendor's rules directory that the vendor passes over, and that no guidance points at. */
export function ignoredFiles(audited: readonly Audited[], tree: Tree): Suspect[] {
  const hidden = tree.filesStartingWith('').filter((path) => `/${path}`.includes('/.') && isMarkdown(path));
  return RULE_VENDORS.flatMap(({ name, directory, onlySuffix }) =>
    hidden.flatMap((path): Suspect[] => {
      if (
        !onlySuffix ||
        !`/${path}`.includes(`/${directory}/`) ||
        findGuidancePlace(path) ||
        NO_RULE.test(nameOf(path))
      )
        return [];
      const renamed = stemOf(path).replace(/[-_.]instructions?$/, '') + onlySuffix;
      const isUsed =
        tree.snapshot.guidanceNames.some((other) => other.path === path) ||
        audited.some(({ text }) => text.includes(nameOf(path)));
      const message = `${name} reads only \`*${onlySuffix}\` in ${directory}. Rename it to ${renamed}, or move it out.`;
      return isUsed ? [] : [{ code: 'ignored_file', path, message }];
    }),
  );
}

/** A file that is longer than its vendor loads. */
export function overLimit({ path, place, text, replacedBy }: Audited, { snapshot }: Tree): Suspect[] {
  const { limit } = place.kind === 'rule' ? place.vendor : place.rule;
  if (!limit || replacedBy !== undefined) return [];
  const most = limit === CODEX_LIMIT ? snapshot.agentSettings.codexMaxBytes : limit.most;
  const length = limit.unit === 'bytes' ? toBytes(text).length : [...text].length;
  if (length <= most || most === 0) return [];
  const remedy = limit.raisedBy ? `, or set \`${limit.raisedBy.key}\` in ${limit.raisedBy.file}` : '';
  const message = `It has ${length} ${limit.unit}, and ${limit.of} loads ${most}. Shorten or split it${remedy}.`;
  return [{ code: 'over_limit', path, message }];
}
