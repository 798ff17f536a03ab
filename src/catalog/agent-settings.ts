import { parse } from 'jsonc-parser';
import { cleanPaths } from '../base/paths.js';
import { type Mapping, mappingOf, plainText, textsOf } from '../formats/values.js';
import type { DenyList } from './deny-lists.js';
import type { TextSource } from './layer/configuration.js';

/** What the agents' own settings say, whether git tracks them or not. */
export interface AgentSettings {
  /** The lists that bind one agent, with their paths from the top of the work tree. */
  denyLists: readonly DenyList[];
  /** The root's path from there. */
  rootPrefix: string;
  /** With `CLAUDE.local.md`, Claude Code does not fall back on `AGENTS.md`. */
  hasPersonalClaudeFile: boolean;
  geminiFiles: readonly string[];
  /** The tag in which Task Master looks up a bare number. */
  taskMasterTag?: string;
}

export function launchSettings(
  read: TextSource,
): Pick<AgentSettings, 'hasPersonalClaudeFile' | 'geminiFiles' | 'taskMasterTag'> {
  const settingsAt = (path: string): Mapping => mappingOf(parse(plainText(read(path) ?? '')));
  const gemini = settingsAt('.gemini/settings.json');
  const named = cleanPaths(textsOf(mappingOf(gemini.context).fileName ?? gemini.contextFileName));
  return {
    hasPersonalClaudeFile: read('CLAUDE.local.md') !== undefined,
    geminiFiles: named.length > 0 ? named : ['GEMINI.md'],
    taskMasterTag:
      textsOf(settingsAt('.taskmaster/state.json').currentTag)[0] ??
      textsOf(mappingOf(settingsAt('.taskmaster/config.json').global).defaultTag)[0],
  };
}
