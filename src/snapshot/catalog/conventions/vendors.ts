import { compileGlob } from '../../../common/formats/glob.js';
import { asTexts, asWord, type Mapping } from '../../../common/formats/values.js';
import type { Agent } from '../../../common/schema/context-request.js';

/** `always` governs its whole package, `glob` what its patterns match, `intent` is only found by its words, and `off` not at all. */
export type Mode = 'always' | 'glob' | 'intent' | 'off';

/** How much of one file its reader loads. */
export interface Limit {
  of: string;
  most: number;
  unit: 'bytes' | 'characters';
  raisedBy?: { file: string; key: string };
}

export const CODEX_LIMIT: Limit = {
  of: 'Codex',
  most: 32 << 10,
  unit: 'bytes',
  raisedBy: { file: '.codex/config.toml', key: 'project_doc_max_bytes' },
};
const WINDSURF_LIMIT: Limit = { of: 'Windsurf', most: 12_000, unit: 'characters' };

interface InstructionRule {
  vendor: string;
  limit?: Limit;
  /** Its path within the directory that it governs. */
  file: string;
  rootOnly?: boolean;
  /** How many `@path` imports deep its readers go. */
  importDepth?: number;
  /** The file beside it that takes its place. */
  replacedBy?: string;
}

export interface RuleVendor {
  name: string;
  directory: string;
  /** Which files in the directory are rules. */
  files: readonly string[];
  /** Directories in it that hold something else. */
  except?: readonly string[];
  /** Absent when its rules have no scope. */
  globKey?: string;
  /** The other keys that it reads. The first decides when a rule applies. */
  keys?: readonly string[];
  /** Set where the vendor is known to pass over Markdown with any other ending. */
  onlySuffix?: string;
  limit?: Limit;
  importDepth?: number;
  /** Whether a glob with no `/` matches at any depth, rather than in the package's own directory. */
  bareGlobsNest: boolean;
  mode(header: Mapping, hasGlobs: boolean): Mode;
  /** The agent that loads its root rules that are always on by itself. */
  loadedBy?: Agent;
  /** No agent reads these files: a tool writes each agent's own from them. */
  isGenerator?: boolean;
}

const INSTRUCTION_FILES: readonly InstructionRule[] = [
  { file: '.claude/CLAUDE.md', vendor: 'Claude Code', importDepth: 4 },
  { file: '.claude/AGENTS.md', vendor: 'Claude Code', importDepth: 4 },
  { file: 'AGENTS.md', vendor: 'AGENTS.md', limit: CODEX_LIMIT, importDepth: 5, replacedBy: 'AGENTS.override.md' },
  { file: 'AGENTS.override.md', vendor: 'Codex', limit: CODEX_LIMIT, importDepth: 5 },
  { file: 'CLAUDE.md', vendor: 'Claude Code', importDepth: 4 },
  { file: 'GEMINI.md', vendor: 'Gemini CLI', importDepth: 5 },
  { file: 'QWEN.md', vendor: 'Qwen Code', importDepth: 5 },
  { file: 'WARP.md', vendor: 'Warp' },
  { file: '.junie/guidelines.md', vendor: 'Junie' },
  { file: '.roorules', vendor: 'Roo Code', rootOnly: true },
  { file: '.github/copilot-instructions.md', vendor: 'Copilot', rootOnly: true },
  { file: '.cursorrules', vendor: 'Cursor', rootOnly: true },
  { file: '.windsurfrules', vendor: 'Windsurf', limit: WINDSURF_LIMIT, rootOnly: true },
  { file: '.clinerules', vendor: 'Cline', rootOnly: true },
  { file: '.specify/memory/constitution.md', vendor: 'spec-kit', rootOnly: true },
];

const globOr = (otherwise: Mode, hasGlobs: boolean): Mode => (hasGlobs ? 'glob' : otherwise);

const MARKDOWN = ['**/*.md'];
const alwaysOn = (name: string, directory: string, files = MARKDOWN): RuleVendor => ({
  name,
  directory,
  files,
  bareGlobsNest: true,
  mode: () => 'always',
});

/** Windsurf's header, which its successors kept. */
const triggered = (name: string, directory: string, otherwise: Mode): RuleVendor => ({
  name,
  directory,
  files: MARKDOWN,
  globKey: 'globs',
  keys: ['trigger', 'description'],
  bareGlobsNest: true,
  mode: (header, hasGlobs) => {
    const trigger = asWord(header.trigger);
    if (trigger === undefined) return globOr(otherwise, hasGlobs);
    return trigger === 'always_on' ? 'always' : globOr('intent', hasGlobs && trigger === 'glob');
  },
});

/** `alwaysApply` decides when it is there; a rule that has neither it nor globs is on. */
const onByDefault = (name: string, directory: string): RuleVendor => ({
  name,
  directory,
  files: MARKDOWN,
  globKey: 'globs',
  keys: ['alwaysApply', 'description', 'regex'],
  bareGlobsNest: true,
  mode: ({ alwaysApply, regex }, hasGlobs) =>
    asWord(alwaysApply) === 'true'
      ? 'always'
      : globOr(alwaysApply === undefined && regex === undefined ? 'always' : 'intent', hasGlobs),
});

export const RULE_VENDORS: readonly RuleVendor[] = [
  {
    name: 'Claude Code',
    directory: '.claude/rules',
    files: ['**/*.md'],
    onlySuffix: '.md',
    globKey: 'paths',
    bareGlobsNest: true,
    mode: (_, hasGlobs) => globOr('always', hasGlobs),
    loadedBy: 'claude-code',
  },
  {
    name: 'Cursor',
    directory: '.cursor/rules',
    files: ['**/*.mdc'],
    onlySuffix: '.mdc',
    globKey: 'globs',
    keys: ['alwaysApply', 'description'],
    bareGlobsNest: true,
    mode: (header, hasGlobs) => (asWord(header.alwaysApply) === 'true' ? 'always' : globOr('intent', hasGlobs)),
    loadedBy: 'cursor',
    importDepth: 1,
  },
  {
    name: 'Copilot',
    directory: '.github/instructions',
    files: ['**/*.instructions.md'],
    onlySuffix: '.instructions.md',
    globKey: 'applyTo',
    bareGlobsNest: true,
    mode: ({ excludeAgent }, hasGlobs) =>
      asTexts(excludeAgent).some((agent) => /^(?:coding|cloud)-agent$/.test(agent))
        ? 'off'
        : globOr('intent', hasGlobs),
    loadedBy: 'copilot',
    importDepth: 1,
  },
  { ...triggered('Windsurf', '.windsurf/rules', 'intent'), onlySuffix: '.md', limit: WINDSURF_LIMIT },
  triggered('Devin', '.devin/rules', 'intent'),
  triggered('Antigravity', '.agent/rules', 'always'),
  triggered('Antigravity', '.agents/rules', 'always'),
  onByDefault('Continue', '.continue/rules'),
  onByDefault('Trae', '.trae/rules'),
  alwaysOn('Roo Code', '.roo/rules', ['**/*.md', '**/*.txt']),
  alwaysOn('Kilo Code', '.kilocode/rules', ['**/*.md', '**/*.txt']),
  alwaysOn('Amazon Q', '.amazonq/rules'),
  {
    name: 'Augment',
    directory: '.augment/rules',
    files: MARKDOWN,
    bareGlobsNest: true,
    mode: ({ type }) => (/^(?:always.*)?$/.test(asWord(type) ?? '') ? 'always' : 'intent'),
  },
  {
    name: 'Cline',
    directory: '.clinerules',
    files: ['**/*.md', '**/*.txt'],
    except: ['workflows', 'hooks', 'skills'],
    globKey: 'paths',
    bareGlobsNest: false,
    mode: ({ paths }, hasGlobs) => globOr(paths === undefined ? 'always' : 'off', hasGlobs),
  },
  {
    name: 'Kiro',
    directory: '.kiro/steering',
    files: ['*.md'],
    globKey: 'fileMatchPattern',
    keys: ['inclusion', 'description'],
    bareGlobsNest: true,
    mode: (header, hasGlobs) => {
      const inclusion = asWord(header.inclusion) ?? 'always';
      return inclusion === 'always' ? 'always' : globOr('intent', hasGlobs && inclusion === 'filematch');
    },
  },
  {
    name: 'rulesync',
    directory: '.rulesync/rules',
    files: MARKDOWN,
    globKey: 'globs',
    keys: ['root', 'localRoot', 'targets', 'description'],
    bareGlobsNest: true,
    // `localRoot` marks one developer's own instructions.
    mode: ({ root, localRoot }, hasGlobs) =>
      asWord(localRoot) === 'true' ? 'off' : globOr('always', hasGlobs && asWord(root) !== 'true'),
    isGenerator: true,
  },
  { ...alwaysOn('Ruler', '.ruler'), except: ['skills', 'agents'], isGenerator: true },
];

const SKILL = /(?:^|\/)\.(?:claude|agents|github|cursor|gemini|codex)\/skills\/[^/]+\/SKILL\.md$/;

/** A place where agents look for guidance. `directory` is the package that it governs. */
export type GuidancePlace =
  | { kind: 'context'; directory: string; rule: InstructionRule }
  | { kind: 'rule'; directory: string; vendor: RuleVendor };

const VENDOR_FILES = RULE_VENDORS.map((vendor) => ({ vendor, globs: vendor.files.map(compileGlob) }));

export function findGuidancePlace(path: string): GuidancePlace | undefined {
  const rooted = `/${path}`;
  for (const { vendor, globs } of rooted.includes('/.') ? VENDOR_FILES : []) {
    const at = rooted.indexOf(`/${vendor.directory}/`);
    const inside = at < 0 ? undefined : rooted.slice(at + vendor.directory.length + 2);
    if (
      inside &&
      !vendor.except?.includes(inside.split('/')[0] as string) &&
      globs.some((glob) => glob.matches(inside))
    )
      return { kind: 'rule', directory: rooted.slice(1, at) || '.', vendor };
  }
  const rule = INSTRUCTION_FILES.find(({ file, rootOnly }) => (rootOnly ? path === file : rooted.endsWith(`/${file}`)));
  return rule && { kind: 'context', directory: rooted.slice(1, -rule.file.length - 1) || '.', rule };
}

/** A file that is guidance only through another name imports nothing under its own. */
export const importDepthOf = (place: GuidancePlace | undefined): number =>
  (place?.kind === 'rule' ? place.vendor.importDepth : place?.rule.importDepth) ?? 0;

export const isGeneratorSource = (place: GuidancePlace | undefined): boolean =>
  place?.kind === 'rule' && place.vendor.isGenerator === true;

/** For a vendor's rules directory, or a directory within it: the package that its rules govern. */
export function governedFrom(directory: string): string | undefined {
  const rooted = `/${directory}/`;
  const at = Math.max(...RULE_VENDORS.map((vendor) => rooted.indexOf(`/${vendor.directory}/`)));
  return at < 0 ? undefined : rooted.slice(1, at) || '.';
}

export const isSkill = (path: string): boolean => SKILL.test(path);
