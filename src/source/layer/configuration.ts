import { MANIFEST_PATH, resolveFrom } from '../../common/base/paths.js';
import { Refusal } from '../../common/base/refusal.js';
import { isUsablePattern } from '../../common/formats/glob.js';
import { asMapping, asText, asTexts, isMapping, type Mapping, type Value } from '../../common/formats/values.js';
import { readMapping, readYaml } from '../../common/formats/yaml.js';
import { readFailure } from '../files.js';

export interface SourceClass {
  id: string;
  kind: string;
  pattern: string;
  required: boolean;
}

export interface ScopeRules {
  path: string;
  in?: string[];
  /** Each with the key that declared it, such as `out.generated`. */
  out: { key: string; paths: string[]; names: string[] }[];
  maxBytes?: number;
  fixtures?: { paths: string[]; names: string[]; maxBytes: number };
}

export interface Layer {
  /** Each section's path from the root. */
  sections: Record<string, string>;
  sourcesPath?: string;
  classes: SourceClass[];
  scope?: ScopeRules;
}

/** Gives the text of a file of the tree, if it has one. */
export type TextSource = (path: string) => string | undefined;

/** Nothing can be indexed until the named file is mended. */
export class BrokenConfiguration extends Refusal {
  constructor(path: string, line: number, cause: string) {
    super('unavailable', `${path}, line ${line}: ${cause}. Mend the file.`);
  }
}

const OUT_GROUPS = ['secret', 'generated', 'archive', 'image', 'video', 'pdf', 'database_dump'];

class ConfigurationFile {
  readonly fields: Mapping;

  constructor(
    readonly path: string,
    private readonly text: string,
  ) {
    const result = readMapping(text);
    if ('problem' in result) throw new BrokenConfiguration(path, result.line, result.problem);
    this.fields = result.fields;
  }

  /** Blames the first line that holds `near`. */
  broken(near: string, cause: string): BrokenConfiguration {
    const line = this.text.split('\n').findIndex((text) => !text.trimStart().startsWith('#') && text.includes(near));
    return new BrokenConfiguration(this.path, Math.max(1, line + 1), cause);
  }

  mapping(key: string, value: Value | undefined): Mapping {
    if (value !== undefined && !isMapping(value)) throw this.broken(`${key}:`, `\`${key}\` must be a mapping`);
    return asMapping(value);
  }

  patterns(key: string, value: Value | undefined): string[] {
    const patterns = asTexts(value);
    if (
      (value !== undefined && typeof value !== 'string' && !Array.isArray(value)) ||
      !patterns.every(isUsablePattern)
    ) {
      throw this.broken(`${key}:`, `\`${key}\` must be a list of patterns, each of 1,024 characters at most`);
    }
    return patterns;
  }

  bytes(value: Value | undefined): number | undefined {
    if (value === undefined || (typeof value === 'number' && value >= 0)) return value;
    throw this.broken(`max_bytes: ${asText(value) ?? ''}`, '`max_bytes` must be a whole number of bytes');
  }
}

/** The manifest's sections; `foreign` for another tool's manifest; nothing when there is none. */
export function readSections(read: TextSource): Record<string, string> | 'foreign' | undefined {
  const text = read(MANIFEST_PATH);
  if (text === undefined) return undefined;
  const parsed = readYaml(text);
  const schema = 'value' in parsed ? (asText(asMapping(parsed.value).schema) ?? '') : undefined;
  if (schema?.startsWith('ai-repository/') === false) return 'foreign';
  const manifest = new ConfigurationFile(MANIFEST_PATH, text);
  if (schema !== 'ai-repository/v1') throw manifest.broken('schema', `we read \`ai-repository/v1\`, not \`${schema}\``);
  const sections = Object.entries(manifest.mapping('sections', manifest.fields.sections)).map(([name, value]) => {
    const path = typeof value === 'string' ? resolveFrom('.ai', value) : undefined;
    if (path === undefined)
      throw manifest.broken(`${name}:`, `the section \`${name}\` must be a path inside the repository`);
    return [name, path];
  });
  return Object.fromEntries(sections);
}

export function readLayer(read: TextSource): Layer | 'foreign' | undefined {
  const sections = readSections(read);
  if (typeof sections !== 'object') return sections;
  const open = (section: string, path: string): ConfigurationFile => {
    const text = read(path);
    if (text !== undefined) return new ConfigurationFile(path, text);
    const manifest = new ConfigurationFile(MANIFEST_PATH, read(MANIFEST_PATH) ?? '');
    throw manifest.broken(
      `${section}:`,
      `the section \`${section}\` needs ${path}, which is missing, ignored or a symlink`,
    );
  };
  const { knowledge, scope } = sections;
  const sourcesPath = knowledge === undefined || /\.ya?ml$/.test(knowledge) ? knowledge : `${knowledge}/sources.yaml`;
  return {
    sections,
    sourcesPath,
    classes: sourcesPath === undefined ? [] : readClasses(open('knowledge', sourcesPath)),
    scope: scope === undefined ? undefined : readScope(open('scope', scope)),
  };
}

function readClasses(file: ConfigurationFile): SourceClass[] {
  const { version = 1, sources } = file.fields;
  if (asText(version) !== '1') throw file.broken('version', 'we read `version: 1`');
  if (!Array.isArray(sources)) throw file.broken('sources:', '`sources` must be a list of classes');
  return sources.map((source, index) => {
    const fields = asMapping(source);
    const [id, kind, pathspec] = ['id', 'kind', 'pathspec'].map((key) => asText(fields[key]));
    const near = id === undefined ? 'sources:' : `id: ${id}`;
    if (!id || !kind || !pathspec)
      throw file.broken(near, `class ${id ?? index + 1} needs \`id\`, \`kind\` and \`pathspec\``);
    const pattern = pathspec.replace(/^:\(glob\)/, '');
    if (pattern.startsWith(':') || !isUsablePattern(pattern) || kind.includes('/')) {
      throw file.broken(near, `class ${id} needs a kind of one word, and a pathspec of \`:(glob)\` and a pattern`);
    }
    return { id, kind, pattern, required: fields.required === true };
  });
}

function readScope(file: ConfigurationFile): ScopeRules {
  const out = file.mapping('out', file.fields.out);
  const group = (fields: Mapping) => ({
    paths: file.patterns('paths', fields.paths),
    names: file.patterns('names', fields.names),
  });
  const fixtures = file.mapping('fixtures', out.fixtures);
  const fixtureBytes = file.bytes(fixtures.max_bytes);
  return {
    path: file.path,
    in: file.fields.in === undefined ? undefined : file.patterns('in', file.fields.in),
    out: [
      { key: 'out.paths', paths: file.patterns('paths', out.paths), names: [] },
      ...OUT_GROUPS.map((key) => ({ key: `out.${key}`, ...group(file.mapping(key, out[key])) })),
    ],
    maxBytes: file.bytes(out.max_bytes),
    fixtures: fixtureBytes === undefined ? undefined : { ...group(fixtures), maxBytes: fixtureBytes },
  };
}

const MAX_CONFIGURATION_BYTES = 1 << 20;

/** The text of a configuration file, or nothing when there is none. */
export function configurationText(
  reader: { read(path: string, maxBytes: number): { bytes?: Buffer } | undefined },
  path: string,
): string | undefined {
  let file: { bytes?: Buffer } | undefined;
  try {
    file = reader.read(path, MAX_CONFIGURATION_BYTES);
  } catch (error) {
    throw new BrokenConfiguration(path, 1, readFailure(error));
  }
  if (file && !file.bytes) throw new BrokenConfiguration(path, 1, 'it is over 1 MiB');
  if (file?.bytes?.includes(0))
    throw new BrokenConfiguration(path, 1, 'it holds NUL bytes, as UTF-16 does; save it as UTF-8');
  return file?.bytes?.toString();
}
