import ignore from 'ignore';
import { groupBy } from '../../common/base/collections.js';
import { directoryOf, prefixOf } from '../../common/base/paths.js';
import type { Agent } from '../../common/schema/context-request.js';

/** One file's statement of what an agent must not read, as patterns of the `.gitignore` kind. */
export interface DenyList {
  source: string;
  /** The directory that its patterns are relative to, from the top of the work tree. */
  directory: string;
  /** Of a superproject's list: the way from its directory to our top, with a trailing `/`. */
  above?: string;
  /** With none, it binds every caller. */
  agent?: Agent;
  rules: DenyRule[];
}

export interface DenyRule {
  pattern: string;
  /** Where its author spelled it otherwise. */
  written?: string;
  line?: number;
}

/** Two trees mostly have the same lists, and each costs a match of every path. */
export const distinctLists = (lists: readonly DenyList[]): DenyList[] => [
  ...new Map(lists.map((list) => [JSON.stringify(list), list])).values(),
];

export const ignoreRules = (text: string): DenyRule[] =>
  text.split('\n').flatMap((line, at) => (/^\s*(?:#|$)/.test(line) ? [] : { pattern: line.trim(), line: at + 1 }));

/** The patterns of a `.gitattributes` whose files git-crypt or transcrypt decrypts on checkout. */
export function encryptedRules(text: string): DenyRule[] {
  const encrypting = new Set<string>();
  const rules = ignoreRules(text.includes('crypt') ? text : '');
  return rules.flatMap(({ pattern: written, line }) => {
    const [, quoted, bare = '', rest = ''] = /^(?:"([^"]*)"|(\S+))(.*)/.exec(written) ?? [];
    const attributes = rest.trim().split(/\s+/);
    const isOn = attributes.some((word) => /^filter=(?:git-|trans)?crypt/.test(word) || encrypting.has(word));
    const pattern = (quoted ?? bare).replaceAll('[[:space:]]', ' ');
    if (!pattern.startsWith('[attr]')) {
      const isOff = attributes.some((word) => /^(?:[!-]filter$|filter=)/.test(word));
      return isOn ? { pattern, line } : isOff ? { pattern: `!${pattern}`, line } : [];
    }
    if (isOn) encrypting.add(pattern.slice('[attr]'.length));
    return [];
  });
}

/** The library backtracks over stars, so a pattern with very many is widened. It then denies more, never less. */
const MAX_STARS = 6;
const matchers = new WeakMap<DenyList, ignore.Ignore>();

function matcherOf(list: DenyList): ignore.Ignore {
  let matcher = matchers.get(list);
  if (matcher) return matcher;
  matcher = ignore({ allowRelativePaths: true });
  for (const [at, { pattern }] of list.rules.entries()) {
    const pieces = pattern.split(/\*+/);
    const isWide = pieces.length > MAX_STARS + 1;
    if (!isWide || !pattern.startsWith('!'))
      matcher.add({ pattern: (isWide ? `${pieces[0]}*` : pattern).normalize(), mark: String(at) });
  }
  matchers.set(list, matcher);
  return matcher;
}

/** Says which line keeps a path from the top of the work tree, if any does. A `!` reaches only the rules of its own list. */
export function matchLists(lists: readonly DenyList[]): (path: string) => string | undefined {
  const byDirectory = groupBy(lists, ({ directory }) => directory);
  const inherited = new Map<string, DenyList[]>();
  const listsOver = (directory: string): DenyList[] => {
    const over = inherited.get(directory) ?? [
      ...(directory === '.' ? [] : listsOver(directoryOf(directory))),
      ...(byDirectory.get(directory) ?? []),
    ];
    inherited.set(directory, over);
    return over;
  };
  return (path) => {
    for (const list of listsOver(directoryOf(path))) {
      const { ignored, rule } = matcherOf(list).test(
        ((list.above ?? '') + path.slice(prefixOf(list.directory).length)).normalize(),
      );
      const { pattern, written = pattern, line } = (ignored && list.rules[Number(rule?.mark)]) || {};
      if (ignored) return `${list.source}${line ? `, line ${line},` : ''} keeps \`${written}\` from agents`;
    }
    return undefined;
  };
}
