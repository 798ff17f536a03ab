import { groupBy, remember } from '../../../common/base/collections.js';
import { ancestorsOf, directoryOf, nameOf, prefixOf, resolveFrom } from '../../../common/base/paths.js';
import { parseLooseJson } from '../../../common/formats/salvaged-json.js';
import { asItems, asMapping, asText, asTexts, type Mapping, type Value } from '../../../common/formats/values.js';
import type { Derivation } from '../../../snapshot/facts/file-facts.js';
import { nearestTo, type Project } from '../project.js';
import { FOREIGN, type Module, moduleOf, type Resolved, UNKNOWN } from '../value.js';
import type { ModuleResolver } from './resolver.js';

const SOURCES = [
  '.ts',
  '.tsx',
  '.js',
  '.jsx',
  '.mts',
  '.cts',
  '.mjs',
  '.cjs',
  '.gts',
  '.gjs',
  '.vue',
  '.svelte',
  '.json',
  '.node',
];
const DECLARATIONS = ['.d.ts', '.d.mts', '.d.cts'];
const SCRIPT_EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;
const BUILT = /^(?:dist|lib|build|out|esm?|cjs|umd|types|typings)(?:[-.]\w+)?$/;
/** A bundler's alias starts so, and no package's name does. */
const ALIAS = /^(?:@\/|[~#$])/;

const MAX_SETTINGS = 64;

/** A file that does not parse says nothing. */
const SETTINGS: Derivation<Mapping> = {
  compute: ({ text }) => asMapping(parseLooseJson(text)),
  bytes: () => 4000,
};

const stringsIn = (value: Value | undefined, depth = 0): string[] =>
  typeof value === 'string'
    ? [value]
    : value instanceof Object && depth < 8
      ? Object.values(value).flatMap((item) => stringsIn(item, depth + 1))
      : [];

/** The targets of the key that fits `name` best, where a key may hold one `*`. */
function mapThrough(map: Mapping, name: string): string[] {
  const fits = (key: string): boolean => {
    const [head = '', tail] = key.split('*');
    return tail === undefined
      ? key === name
      : name.length >= key.length - 1 && name.startsWith(head) && name.endsWith(tail);
  };
  const key = Object.hasOwn(map, name)
    ? name
    : Object.keys(map)
        .filter(fits)
        .sort((a, b) => b.indexOf('*') - a.indexOf('*'))[0];
  if (key === undefined) return [];
  const [head = '', tail = ''] = key.split('*');
  return stringsIn(map[key]).map((target) =>
    target.replaceAll('*', () => name.slice(head.length, name.length - tail.length)),
  );
}

/** Resolves as Node, TypeScript and the bundlers do, and from a workspace package's build back to its source. */
export class JavaScriptModules implements ModuleResolver {
  private readonly options = new Map<string, { directory: string; options: Mapping }[]>();
  private packages?: Map<string, string[]>;

  constructor(private readonly project: Project) {}

  resolve(from: string, written: string): Resolved {
    const specifier = written.replace(/(?<=.)[?#].*/, '');
    const directory = directoryOf(from);
    const found = /^\.\.?(?:\/|$)/.test(specifier)
      ? (this.fileAt(directory, specifier) ?? this.packageEntry(resolveFrom(directory, specifier), '.'))
      : (this.byPaths(from, specifier) ?? this.byPackage(from, specifier));
    if (!found) return this.mayBeOurs(from, specifier) ? UNKNOWN : FOREIGN;
    // TypeScript sees the declarations beside a script, and not the script.
    return /\.[cm]?tsx?$/.test(from) ? { ...found, paths: found.paths.toReversed() } : found;
  }

  wordsFor(path: string): string[] {
    const aliases = this.settingsOver(path).flatMap(({ options }) => Object.keys(asMapping(options.paths)));
    const manifests = ancestorsOf(path).map((directory) => this.settings(`${prefixOf(directory)}package.json`));
    const names = manifests.flatMap(({ name, imports }) => [...asTexts(name), ...Object.keys(asMapping(imports))]);
    return [...names, ...aliases].filter((name) => !name.includes('*')).map(nameOf);
  }

  private settings(path: string | undefined): Mapping {
    return (path === undefined ? undefined : this.project.file(path))?.derive(SETTINGS) ?? {};
  }

  private fileAt(directory: string | undefined, relative: string): Module | undefined {
    const path = directory === undefined ? undefined : resolveFrom(directory, relative);
    if (path === undefined) return undefined;
    const { project } = this;
    const stems = /(?:^|\/)\.{0,2}$/.test(relative) ? [] : [...new Set([path.replace(SCRIPT_EXTENSION, ''), path])];
    for (const stem of [...stems, `${prefixOf(path)}index`]) {
      const having = (extensions: string[]): string | undefined =>
        extensions.map((extension) => stem + extension).find((one) => project.has(one));
      const found = moduleOf(stems.length > 0 && project.has(path) ? path : having(SOURCES), having(DECLARATIONS));
      if (found) return found;
    }
    return undefined;
  }

  /** The compiler options over a file, the nearest first, each with those that it extends or refers to. */
  private settingsOver(from: string): { directory: string; options: Mapping }[] {
    const paths = new Set<string>();
    const add = (path: string | undefined): void => {
      if (path === undefined || paths.has(path) || paths.size >= MAX_SETTINGS || !this.project.has(path)) return;
      paths.add(path);
      const { extends: bases, references } = this.settings(path);
      const referred = asItems(references)
        .flatMap((one) => asTexts(asMapping(one).path))
        .filter((one) => one.endsWith('.json'));
      for (const base of [...asTexts(bases).reverse(), ...referred]) {
        const [directory, rest] = base.startsWith('.') ? [directoryOf(path), base] : this.splitPackage(path, base);
        for (const ending of ['', '.json', '/tsconfig.json']) add(directory && resolveFrom(directory, rest + ending));
      }
    };
    for (const directory of ancestorsOf(from))
      for (const name of ['tsconfig.json', 'jsconfig.json']) add(prefixOf(directory) + name);
    return [...paths].map((path) => ({
      directory: directoryOf(path),
      options: asMapping(this.settings(path).compilerOptions),
    }));
  }

  private byPaths(from: string, specifier: string): Module | undefined {
    const settings = remember(this.options, directoryOf(from), () => this.settingsOver(from));
    const bases = settings.flatMap(({ directory, options }) =>
      asTexts(options.baseUrl).flatMap((base) => resolveFrom(directory, base) ?? []),
    );
    for (const { directory, options } of settings)
      for (const target of mapThrough(asMapping(options.paths), specifier))
        for (const base of [...bases, directory]) {
          const found = this.fileAt(base, target);
          if (found) return found;
        }
    return this.fileAt(bases[0], specifier);
  }

  /** The directory of the repository's own package that a specifier starts with, and the rest. */
  private splitPackage(from: string, specifier: string): [directory: string | undefined, subpath: string] {
    this.packages ??= groupBy(
      this.project.filesCalled('package').filter((path) => nameOf(path) === 'package.json'),
      (path) => asText(this.settings(path).name) ?? '',
    );
    const name = /^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '\0';
    const manifest = nearestTo(from, this.packages.get(name) ?? []);
    return [manifest && directoryOf(manifest), `.${specifier.slice(name.length)}`];
  }

  private byPackage(from: string, specifier: string): Module | undefined {
    if (!specifier.startsWith('#')) return this.packageEntry(...this.splitPackage(from, specifier));
    const directory = ancestorsOf(from).find((one) => this.project.has(`${prefixOf(one)}package.json`)) ?? '.';
    return this.sourceOf(
      directory,
      mapThrough(asMapping(this.settings(`${prefixOf(directory)}package.json`).imports), specifier),
    );
  }

  private packageEntry(directory: string | undefined, subpath: string): Module | undefined {
    if (directory === undefined || !this.project.has(`${prefixOf(directory)}package.json`)) return undefined;
    const { exports = {}, source, module, main, types } = this.settings(`${prefixOf(directory)}package.json`);
    const bySubpath = Object.keys(asMapping(exports))[0]?.startsWith('.') ? asMapping(exports) : { '.': exports };
    const entries = subpath === '.' ? [source, module, main, types].flatMap(asTexts) : [];
    return this.sourceOf(directory, [...mapThrough(bySubpath, subpath), ...entries, `src/${subpath}`, subpath]);
  }

  /** `dist/esm/a.js` is built from `src/a.ts`. A build that is committed counts only where no source is found. */
  private sourceOf(directory: string, targets: readonly string[]): Module | undefined {
    const unbuilt = (target: string): string[] => {
      const segments = target.replace(/^\.\//, '').split('/');
      const built = segments.findIndex((segment) => !BUILT.test(segment));
      return built > 0 ? segments.slice(0, built).map((_, at) => `src/${segments.slice(at + 1).join('/')}`) : [target];
    };
    for (const target of [...targets.flatMap(unbuilt), ...targets]) {
      const found = this.fileAt(directory, target);
      if (found) return found;
    }
    return undefined;
  }

  /** Whether a specifier that leads nowhere may still mean a file of the repository. */
  private mayBeOurs(from: string, specifier: string): boolean {
    if (specifier.startsWith('.') || ALIAS.test(specifier) || this.splitPackage(from, specifier)[0] !== undefined)
      return true;
    const [first, second] = specifier.replace(/^@/, '').split('/');
    return (
      second !== undefined &&
      ancestorsOf(from).some((directory) => this.project.namesIn(`${prefixOf(directory)}${first}`).length > 0)
    );
  }
}
