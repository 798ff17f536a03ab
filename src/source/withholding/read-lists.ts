import { join } from 'node:path';
import { ancestorsOf, levelOf, nameOf, prefixOf } from '../../common/base/paths.js';
import { platform } from '../../common/base/platform.js';
import { plainText } from '../../common/formats/values.js';
import type { Agent } from '../../common/schema/context-request.js';
import type { TextSource } from '../layer/configuration.js';
import { type Location, mainCheckoutOf, readGitFile, readSmallFile, rootPrefixOf } from '../location.js';
import { type DenyList, type DenyRule, encryptedRules, ignoreRules } from './deny-lists.js';
import { type Anchors, claudeRules, cursorRules, geminiIgnoreFiles } from './permissions.js';

/** These bind what lies under them, in any directory. */
const IGNORE_FILES: readonly { file: string; agent?: Agent; read(text: string): DenyRule[] }[] = [
  { file: '.gitattributes', read: encryptedRules },
  { file: '.aiignore', read: ignoreRules },
  { file: '.aiexclude', read: ignoreRules },
  { file: '.cursorignore', agent: 'cursor', read: ignoreRules },
  { file: '.geminiignore', agent: 'gemini', read: ignoreRules },
];

/** These bind a session that starts in their directory. `read` gives another file there. */
export const SETTINGS_FILES: readonly {
  file: string;
  agent: Agent;
  /** The main checkout's holds in its worktrees, and the root's in its packages. */
  isShared?: boolean;
  read(text: string, anchors: Anchors, read: (path: string) => string): DenyRule[];
}[] = [
  { file: '.claude/settings.json', agent: 'claude-code', read: claudeRules },
  { file: '.claude/settings.local.json', agent: 'claude-code', read: claudeRules, isShared: true },
  { file: '.cursor/cli.json', agent: 'cursor', read: cursorRules },
  {
    file: '.gemini/settings.json',
    agent: 'gemini',
    read: (text, _anchors, read) =>
      geminiIgnoreFiles(text)
        .reverse()
        .flatMap((path) => ignoreRules(read(path)).map(({ pattern }) => ({ pattern }))),
  },
];

export const isIgnoreFile = (path: string): boolean => IGNORE_FILES.some(({ file }) => file === nameOf(path));

export const isDenyFile = (path: string): boolean =>
  isIgnoreFile(path) || SETTINGS_FILES.some(({ file }) => `/${path}`.endsWith(`/${file}`));

/** A list may be a symlink, since none of it is served. */
export const listsOnDisk =
  ({ top }: Location): TextSource =>
  (path) =>
    readSmallFile(join(top, path));

export const readGitIgnores = (directories: Iterable<string>, source: TextSource): DenyList[] =>
  [...directories].flatMap((directory) => {
    const path = `${prefixOf(directory)}.gitignore`;
    const text = source(path);
    return text ? { source: path, directory, rules: ignoreRules(plainText(text)) } : [];
  });

/** The root and the directories above it, from the top of the work tree. */
export const directoriesToRoot = (location: Location): string[] =>
  ancestorsOf(`${rootPrefixOf(location)}file`).reverse();

/** The lists that lie over a submodule in the tree around it. */
export function readSuperprojectLists({ superproject }: Location): DenyList[] {
  if (!superproject) return [];
  const { location, path } = superproject;
  return readDenyLists(location, ancestorsOf(path), listsOnDisk(location)).map((list) => ({
    ...list,
    source: '../'.repeat(levelOf(path)) + list.source,
    directory: '.',
    above: `${list.above ?? ''}${path.slice(prefixOf(list.directory).length)}/`,
  }));
}

/** The lists over the root and in `directories`. Those, and the paths that `source` takes, are from the top. */
export function readDenyLists(location: Location, directories: Iterable<string>, source: TextSource): DenyList[] {
  const toRoot = directoriesToRoot(location);
  const lists = [...new Set([...toRoot, ...directories])].flatMap((directory): DenyList[] => {
    const read = (file: string): string => plainText(source(prefixOf(directory) + file) ?? '');
    const place = (file: string) => ({ source: prefixOf(directory) + file, directory });
    const own = IGNORE_FILES.flatMap(({ file, agent, read: parseRules }) => {
      const text = source(prefixOf(directory) + file);
      return text ? { ...place(file), agent, rules: parseRules(plainText(text)) } : [];
    });
    if (!toRoot.includes(directory)) return own;
    const anchors = { directory: platform.posixForm(join(location.top, directory)) };
    const main = mainCheckoutOf(location);
    const ofSettings = SETTINGS_FILES.flatMap(({ file, agent, isShared, read: parseRules }) => {
      const ofMain = isShared && main ? plainText(readSmallFile(join(main, directory, file)) ?? '') : '';
      return [read(file), ofMain]
        .filter(Boolean)
        .map((text) => ({ ...place(file), agent, rules: parseRules(text, anchors, read) }));
    });
    return [...own, ...ofSettings];
  });
  const ofClone = encryptedRules(readGitFile(join(location.commonDirectory, 'info/attributes')) ?? '');
  return [
    ...readSuperprojectLists(location),
    ...lists,
    { source: '.git/info/attributes', directory: '.', rules: ofClone },
  ].filter(({ rules }) => rules.length > 0);
}
