import { compileGlob } from '../../formats/glob.js';
import { type Mapping, wordOf } from '../../formats/values.js';
import type { Agent } from '../../schema/context-request.js';

/** `always` governs its whole package, `glob` what its patterns match, and `intent` is only found by its words. */
export type Mode = 'always' | 'glob' | 'intent';

export interface InstructionRule {
  /** Its path within the directory that it governs. */
  file: string;
  rootOnly?: boolean;
  /** Whether `@path` in it imports a file. */
  imports?: boolean;
  /** The file beside it that takes its place. */
  replacedBy?: string;
}

export interface Vendor {
  name: string;
  directory: string;
  /** Which files in the directory are rules. */
  files: readonly string[];
  globKey: string;
  /** Whether a glob with no `/` matches at any depth, rather than in the package's own directory. */
  bareGlobsNest: boolean;
  mode(header: Mapping, hasGlobs: boolean): Mode;
  /** The agent that loads its root rules of mode `always` by itself. */
  loadedBy?: Agent;
}

export const INSTRUCTION_FILES: readonly InstructionRule[] = [
  { file: '.claude/CLAUDE.md', imports: true },
  { file: 'AGENTS.md', imports: true, replacedBy: 'AGENTS.override.md' },
  { file: 'AGENTS.override.md', imports: true },
  { file: 'CLAUDE.md', imports: true },
  { file: 'GEMINI.md', imports: true },
  { file: '.github/copilot-instructions.md', rootOnly: true },
  { file: '.cursorrules', rootOnly: true },
  { file: '.windsurfrules', rootOnly: true },
  { file: '.clinerules', rootOnly: true },
  { file: '.specify/memory/constitution.md', rootOnly: true },
];

const globOr = (otherwise: Mode, hasGlobs: boolean): Mode => (hasGlobs ? 'glob' : otherwise);

export const VENDORS: readonly Vendor[] = [
  {
    name: 'Claude Code',
    directory: '.claude/rules',
    files: ['**/*.md'],
    globKey: 'paths',
    bareGlobsNest: false,
    mode: (_, hasGlobs) => globOr('always', hasGlobs),
    loadedBy: 'claude-code',
  },
  {
    name: 'Cursor',
    directory: '.cursor/rules',
    files: ['**/*.mdc'],
    globKey: 'globs',
    bareGlobsNest: true,
    mode: (header, hasGlobs) => (wordOf(header.alwaysApply) === 'true' ? 'always' : globOr('intent', hasGlobs)),
    loadedBy: 'cursor',
  },
  {
    name: 'Copilot',
    directory: '.github/instructions',
    files: ['**/*.instructions.md'],
    globKey: 'applyTo',
    bareGlobsNest: true,
    mode: (_, hasGlobs) => globOr('intent', hasGlobs),
  },
  {
    name: 'Windsurf',
    directory: '.windsurf/rules',
    files: ['**/*.md'],
    globKey: 'globs',
    bareGlobsNest: true,
    mode: (header, hasGlobs) => {
      const trigger = wordOf(header.trigger) ?? 'glob';
      return trigger === 'always_on' ? 'always' : globOr('intent', hasGlobs && trigger === 'glob');
    },
  },
  {
    name: 'Cline',
    directory: '.clinerules',
    files: ['**/*.md', '**/*.txt'],
    globKey: 'paths',
    bareGlobsNest: false,
    mode: (_, hasGlobs) => globOr('always', hasGlobs),
  },
  {
    name: 'Kiro',
    directory: '.kiro/steering',
    files: ['*.md'],
    globKey: 'fileMatchPattern',
    bareGlobsNest: true,
    mode: (header, hasGlobs) => {
      const inclusion = wordOf(header.inclusion) ?? 'always';
      return inclusion === 'always' ? 'always' : globOr('intent', hasGlobs && inclusion === 'filematch');
    },
  },
];

const SKILL = /(?:^|\/)\.(?:claude|agents|github|cursor|codex)\/skills\/[^/]+\/SKILL\.md$/;

/** A place where agents look for guidance. `directory` is the package that it governs. */
export type Place =
  { kind: 'context'; directory: string; rule: InstructionRule } | { kind: 'rule'; directory: string; vendor: Vendor };

const VENDOR_FILES = VENDORS.map((vendor) => ({ vendor, globs: vendor.files.map(compileGlob) }));

export function placeOf(path: string): Place | undefined {
  const rooted = `/${path}`;
  for (const { vendor, globs } of VENDOR_FILES) {
    const at = rooted.indexOf(`/${vendor.directory}/`);
    const inside = at < 0 ? undefined : rooted.slice(at + vendor.directory.length + 2);
    if (inside && globs.some((glob) => glob.matches(inside)))
      return { kind: 'rule', directory: rooted.slice(1, at) || '.', vendor };
  }
  const rule = INSTRUCTION_FILES.find(({ file, rootOnly }) => (rootOnly ? path === file : rooted.endsWith(`/${file}`)));
  return rule && { kind: 'context', directory: rooted.slice(1, -rule.file.length - 1) || '.', rule };
}

/** For a vendor's rules directory, or a directory within it: the package that its rules govern. */
export function governedFrom(directory: string): string | undefined {
  const rooted = `/${directory}/`;
  const at = Math.max(...VENDORS.map((vendor) => rooted.indexOf(`/${vendor.directory}/`)));
  return at < 0 ? undefined : rooted.slice(1, at) || '.';
}

export const isSkill = (path: string): boolean => SKILL.test(path);
