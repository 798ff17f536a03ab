// The one rule of what may be served. Bodies, diffs, names, collisions and the cache all ask it.

import { cleanPath, nameOf } from '../../common/base/paths.js';
import { hasSecretName } from '../../common/formats/file-types.js';
import type { Audience } from '../../common/schema/context-request.js';
import type { ScopeRules } from '../layer/configuration.js';
import { compileScope } from '../layer/scope.js';
import { type DenyList, distinctLists, matchLists } from './deny-lists.js';

/** What a tree says may not be served, as plain data. For a change, it holds what the trees before and after say. */
export interface Restrictions {
  /** The root's path from the top of the work tree. */
  rootPrefix: string;
  lists: readonly DenyList[];
  scopes: readonly ScopeRules[];
}

/** Says why a path from the root is withheld, if it is. */
export type WhyWithheld = (path: string) => string | undefined;

/** One developer's own instructions for an agent. */
const PERSONAL = /^(?:CLAUDE|AGENTS?|GEMINI|QWEN|WARP)\.local\.md$/i;

const NOTHING: WhyWithheld = () => undefined;

function byLists(rootPrefix: string, lists: readonly DenyList[]): WhyWithheld {
  if (lists.length === 0) return NOTHING;
  const match = matchLists(lists);
  return (path) => (cleanPath(path) === undefined || path === '.' ? undefined : match(rootPrefix + path));
}

/** What no caller gets. Such a file is never opened. */
export function withheldFromAll({ rootPrefix = '', lists = [], scopes = [] }: Partial<Restrictions>): WhyWithheld {
  const whyListed = byLists(
    rootPrefix,
    lists.filter(({ agent }) => !agent),
  );
  const compiled = scopes.map(compileScope);
  return (path) => {
    if (hasSecretName(path)) return 'its name is that of a secret';
    if (PERSONAL.test(nameOf(path))) return 'it is personal';
    return compiled.reduce((why, scope) => why ?? scope.whyOut(path), whyListed(path));
  };
}

/** A request's own patterns. One that starts with `#` opens another list, and names it. */
function requestLists(deny: readonly string[], directory: string): DenyList[] {
  const lists: DenyList[] = [{ source: 'The request', directory, rules: [] }];
  for (const pattern of deny) {
    if (pattern.startsWith('#')) lists.push({ source: pattern.slice(1).trim(), directory, rules: [] });
    else lists.at(-1)?.rules.push({ pattern });
  }
  return lists.filter(({ rules }) => rules.length > 0);
}

/** What one caller does not get besides. */
export function withheldFrom({ agent, deny = [] }: Audience, { rootPrefix, lists }: Restrictions): WhyWithheld {
  const ofAgent = lists.filter((list) => list.agent !== undefined && list.agent === agent);
  return byLists(rootPrefix, [...ofAgent, ...requestLists(deny, rootPrefix.slice(0, -1) || '.')]);
}

export const joinRestrictions = (first: Restrictions, ...others: Restrictions[]): Restrictions => ({
  rootPrefix: first.rootPrefix,
  lists: distinctLists([first, ...others].flatMap(({ lists }) => lists)),
  scopes: [first, ...others].flatMap(({ scopes }) => scopes),
});
