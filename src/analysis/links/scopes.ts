// What a name means at the top of a file or a module: its own definitions, its imports, and what its language shows it.

import { groupBy, remember } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import { containsPath, directoryOf, prefixOf, stemOf } from '../../common/base/paths.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import type { Derivation, FileFacts } from '../../snapshot/facts/file-facts.js';
import type { Import } from '../../snapshot/facts/imports/import.js';
import { isTitled } from '../../snapshot/facts/test-cases.js';
import { codeIn, definitionsCalled, findWord } from './code.js';
import { dialectOf } from './dialects.js';
import { identify } from './identity.js';
import type { ModuleResolver } from './modules/resolver.js';
import { findDefined, nearestTo, type Project } from './project.js';
import {
  asSureAs,
  type Defined,
  defined,
  FOREIGN,
  guessed,
  isVariable,
  type Module,
  type Namespace,
  type Resolved,
  UNKNOWN,
  type Value,
} from './value.js';

/** How far `#include` and `require` are followed. */
const MAX_INCLUDE_DEPTH = 4;
/** How many files a name may be passed on through. */
const MAX_CHAIN = 40;

const SCOPE_NAMES: Derivation<Set<string>> = {
  compute: ({ definitions }) =>
    new Set(definitions.filter(({ kind }) => kind === 'module' || kind === 'namespace').map(({ name }) => name)),
  bytes: ({ size }) => 200 + 40 * size,
};

/** Whether a definition belongs to no type and lies in no function. */
export function isTopLevel(file: FileFacts, { container, kind }: Definition): boolean {
  if (kind === 'namespace' || isTitled({ kind })) return false;
  return container === undefined || file.derive(SCOPE_NAMES).has(container);
}

/** Whether a definition is reached through a value. The functions of a Ruby module are, once it is mixed in. */
export const isMember = (file: FileFacts, definition: Definition): boolean =>
  !isTopLevel(file, definition) ||
  (definition.kind === 'function' && definition.container !== undefined && dialectOf(file.path)?.family === 'ruby');

const isKnown = (value: Value | undefined): boolean =>
  value !== undefined && value.is !== 'foreign' && value.is !== 'unknown';

/** By family. They hold only paths, so they are kept as long as their project. */
const resolversOf = new WeakMap<Project, Map<string, ModuleResolver | undefined>>();

export class Scopes {
  /** By the importing file, and then by the specifier. */
  private readonly modules = new Map<string, Map<string, Resolved>>();
  private readonly names = new Map<string, Value | undefined>();
  private readonly definitions = new Map<string, Defined[]>();
  private readonly packages = new Map<string, Map<string, Defined[]>>();
  private readonly bindings = new Map<FileFacts, Map<string, Import[]>>();
  private readonly included = new Map<FileFacts, Set<string>>();
  /** The names that are being looked up, and those that were not found on the way. */
  private readonly chain = new Set<string>();
  private missed: string[] = [];
  private wasCut = false;

  /** `memberOf` gives a member of what is no module. */
  constructor(
    readonly project: Project,
    private readonly memberOf: (value: Value, name: string) => Value | undefined,
  ) {}

  resolverFor(path: string): ModuleResolver | undefined {
    const dialect = dialectOf(path);
    const resolvers = remember(resolversOf, this.project, () => new Map<string, ModuleResolver | undefined>());
    return dialect && remember(resolvers, dialect.family, () => dialect.modules?.(this.project));
  }

  resolveModule(from: string, specifier: string): Resolved {
    const known = remember(this.modules, from, () => new Map<string, Resolved>());
    return remember(known, specifier, () => this.resolverFor(from)?.resolve(from, specifier) ?? UNKNOWN);
  }

  /** Every definition of a name. */
  definitionsOf(name: string): Defined[] {
    return remember(this.definitions, name, () => findDefined(this.project, name));
  }

  /** What an import takes. With `upTo`, what that name of its path means. */
  resolveImport(file: FileFacts, binding: Import, upTo?: string): Value {
    const { module, name } = binding;
    if (module === '') return this.lookUp(file, name ?? '') ?? UNKNOWN;
    const taken = name === undefined || name === '*' ? [] : [name];
    if (!dialectOf(file.path)?.importsPaths || module.startsWith('mod ')) {
      const resolved = this.resolveModule(file.path, module);
      if (name === 'default') return this.defaultOf(resolved);
      return taken[0] === undefined ? resolved : (this.memberOf(resolved, taken[0]) ?? UNKNOWN);
    }
    const names = [...module.split('.').filter(Boolean), ...taken];
    const [first = '', ...rest] = upTo === undefined ? names : names.slice(0, names.indexOf(upTo) + 1);
    const root = this.resolverFor(file.path)
      ? this.rootOfPath(file, first, binding.start)
      : { is: 'namespace' as const, name: first };
    const value = rest.reduce<Value>((outer, inner) => this.memberOf(outer, inner) ?? UNKNOWN, root);
    if (value.is !== 'namespace' || name === '*') return value;
    return (rest.length === 0 ? this.inNamespace('', first, file.path) : undefined) ?? FOREIGN;
  }

  /** What `require` and a default import give. */
  defaultOf(module: Resolved): Value {
    const value = module.is === 'module' ? this.exportedBy(module, 'default') : undefined;
    return value?.is === 'definition' && module.is === 'module' ? asSureAs(module, { ...value, module }) : module;
  }

  /** In Rust, the first name of a path may be the file's own, a keyword or a crate. */
  rootOfPath(file: FileFacts, name: string, offset: number): Value {
    const isInline =
      name === 'super' &&
      codeIn(file)
        .definitionsAround(offset)
        .some(({ kind }) => kind === 'module');
    return this.lookUp(file, name) ?? this.resolveModule(file.path, isInline ? 'self' : name);
  }

  /** What a name means at the top of a file. Nothing when nothing binds it. */
  lookUp(file: FileFacts, name: string): Value | undefined {
    return this.once(`${file.path}\0${name}`, () => this.declaredIn(file, name) ?? this.seenFrom(file, name));
  }

  exportedBy({ paths, directory }: Module, name: string): Value | undefined {
    const [first = ''] = paths;
    if (dialectOf(first)?.sees === 'directory')
      return this.inPackage(directoryOf(first), name).find(({ file }) => !file.imports.namespace?.endsWith('_test'));
    for (const path of paths) {
      const file = this.project.file(path);
      const value = file && this.once(`${path}\0\0${name}`, () => this.exportedByFile(file, name));
      if (value && (value.is !== 'unknown' || directory === undefined)) return value;
    }
    return directory === undefined
      ? undefined
      : this.resolverFor('__init__.py')?.moduleAt?.(prefixOf(directory) + name);
  }

  memberOfNamespace(namespace: Namespace, name: string): Value {
    const { from } = namespace;
    const member = from ? this.lookUp(from, name) : this.inNamespace(namespace.name, name);
    if (member?.is === 'definition' && (!from || member.definition.container === namespace.name)) return member;
    return from ? UNKNOWN : { is: 'namespace', name: namespace.name ? `${namespace.name}.${name}` : name };
  }

  private inNamespace(namespace: string, name: string, from = ''): Defined | undefined {
    const family = dialectOf(from)?.family;
    const found = this.inPackage(`.${namespace}.`, name).filter(
      ({ file }) => !family || dialectOf(file.path)?.family === family,
    );
    const nearest = nearestTo(
      from,
      found.map(({ file }) => file.path),
    );
    const chosen = found.find(({ file }) => file.path === nearest);
    // Two modules of a build may each have a class of that name, and two files an overload each.
    return chosen && found.some((one) => identify(one) !== identify(chosen)) ? guessed(chosen) : chosen;
  }

  /** The definitions of a name at the top of a directory's files, or of a namespace that is given between dots. */
  private inPackage(place: string, name: string): Defined[] {
    const placeOf = ({ file }: Defined): string => {
      const { sees } = dialectOf(file.path) ?? {};
      return sees === 'directory'
        ? directoryOf(file.path)
        : sees === 'namespace'
          ? `.${file.imports.namespace ?? ''}.`
          : '';
    };
    return remember(this.packages, name, () => groupBy(this.topDefinitions(name), placeOf)).get(place) ?? [];
  }

  /** The files that a file's imports lead to. */
  importsOf(file: FileFacts): string[] {
    const paths = file.imports.bindings.flatMap((binding) => this.filesImported(file, binding));
    return [...new Set(paths)].filter((path) => path !== file.path).sort(compareText);
  }

  /** Whether `importsOf` has a path. Only the imports that may lead there are followed. */
  imports(file: FileFacts, path: string): boolean {
    const isByPath = dialectOf(file.path)?.importsPaths;
    const mayLeadThere = ({ module }: Import): boolean => {
      const resolved = this.resolveModule(file.path, module);
      if (resolved.is !== 'module') return false;
      return (
        resolved.paths.includes(path) || (resolved.directory !== undefined && containsPath(resolved.directory, path))
      );
    };
    return (
      path !== file.path &&
      file.imports.bindings.some(
        (one) => one.module !== '' && (isByPath || mayLeadThere(one)) && this.filesImported(file, one).includes(path),
      )
    );
  }

  filesImported(file: FileFacts, binding: Import): readonly string[] {
    if (binding.module === '' || binding.kind === 'implied') return [];
    const isByPath = dialectOf(file.path)?.importsPaths;
    const module = isByPath ? undefined : this.resolveModule(file.path, binding.module);
    // `from . import tax` imports a file of its own.
    const mayBeModule = isByPath || (module?.is === 'module' && module.directory !== undefined);
    const taken = mayBeModule ? this.resolveImport(file, binding) : undefined;
    if (
      taken?.is === 'module' &&
      (isByPath || containsPath(module?.is === 'module' ? (module.directory ?? '') : '', taken.paths[0] ?? ''))
    )
      return taken.paths;
    if (module?.is === 'module') return module.paths;
    return taken?.is === 'definition' ? [taken.file.path] : [];
  }

  /** A cycle of imports finds nothing, and costs only that name. */
  private once(key: string, find: () => Value | undefined): Value | undefined {
    const { chain, names } = this;
    if (names.has(key)) return names.get(key);
    if (chain.has(key) || chain.size >= MAX_CHAIN) {
      this.wasCut = true;
      return chain.has(key) ? undefined : UNKNOWN;
    }
    chain.add(key);
    const value = find();
    chain.delete(key);
    names.set(key, value);
    if (!isKnown(value)) this.missed.push(key);
    if (chain.size === 0) {
      // What was missed inside a cycle may be found when the search starts there.
      if (this.wasCut && value) for (const missed of this.missed) if (missed !== key) names.delete(missed);
      [this.missed, this.wasCut] = [[], false];
    }
    return value;
  }

  private ownDefinition(file: FileFacts, name: string): Defined | undefined {
    // `mod name;` only points at a file.
    const own = definitionsCalled(file, name).filter(
      (one) => isTopLevel(file, one) && (one.kind !== 'module' || file.text[one.head[1]] !== ';'),
    );
    const [first] = own;
    if (!first) return undefined;
    return own.some(({ container }) => container !== first.container)
      ? guessed(defined(file, first))
      : defined(file, first);
  }

  /** The imports that bind a name. Those that take every name are under `*`. */
  private bindingsOf(file: FileFacts, kind: 'import' | 'export', name: string): Import[] {
    const keyOf = (one: Import): string =>
      `${one.kind === 'export' ? 'export' : 'import'} ${one.name === '*' ? '*' : (this.localName(file, one) ?? '')}`;
    return remember(this.bindings, file, () => groupBy(file.imports.bindings, keyOf)).get(`${kind} ${name}`) ?? [];
  }

  private declaredIn(file: FileFacts, name: string): Value | undefined {
    const own = this.ownDefinition(file, name);
    const bindings = this.bindingsOf(file, 'import', name);
    if (bindings.length === 0) return own;
    const imported = bindings.map((one) => this.resolveImport(file, one));
    const rival = own && !this.yieldsToImport(own) ? own : undefined;
    // Beside an import, a variable is what stands in when that fails.
    const chosen = rival && !isVariable(rival) ? rival : (imported.find(isKnown) ?? (imported[0] as Value));
    const keyOf = (one: Value): string =>
      one.is === 'definition' ? identify(one) : one.is === 'module' ? one.paths.join() : one.is;
    return [rival ?? chosen, ...imported].every((one) => keyOf(one) === keyOf(chosen)) ? chosen : guessed(chosen);
  }

  /** It is the import itself, as in `const a = await import('a')`, or lies in a block of a script. */
  private yieldsToImport({ file, definition: { head } }: Defined): boolean {
    const code = codeIn(file);
    const isInBlock = code.dialect?.hoists === true && code.blocksAround(head[0]).length > 0;
    return isInBlock || code.importAt(head[1] - 1) !== undefined;
  }

  private localName(file: FileFacts, { local, module, name }: Import): string | undefined {
    if (local !== undefined || name !== undefined || dialectOf(file.path)?.sees !== 'directory') return local;
    const resolved = this.resolveModule(file.path, module);
    const declared =
      resolved.is === 'module'
        ? resolved.paths.map((path) => this.project.file(path)?.imports.namespace).find((one) => one !== 'main')
        : undefined;
    return declared ?? /(\w+)(?:[/.]v\d+)?$/.exec(module)?.[1];
  }

  private throughWildcards(file: FileFacts, name: string, kind: 'import' | 'export'): Value | undefined {
    const written = this.bindingsOf(file, kind, '*');
    // Where an import is a statement that runs, a later one replaces what an earlier one bound.
    const wildcards = dialectOf(file.path)?.assignmentDeclares ? written.toReversed() : written;
    let doubt: Value | undefined;
    for (const binding of wildcards) {
      const whole = this.resolveImport(file, binding);
      const value = isKnown(whole) ? this.memberOf(whole, name) : whole;
      if (isKnown(value) && value?.is !== 'namespace') return value;
      // A package of Java's that we cannot see is too common to cast doubt.
      const mayHoldIt = value?.is === 'unknown' || (whole.is === 'foreign' && !dialectOf(file.path)?.importsPaths);
      if (mayHoldIt) doubt = UNKNOWN;
    }
    return doubt;
  }

  private exportedByFile(file: FileFacts, name: string): Value | undefined {
    if (dialectOf(file.path)?.family !== 'javascript') return this.lookUp(file, name);
    const [passedOn] = this.bindingsOf(file, 'export', name);
    if (passedOn) return this.resolveImport(file, passedOn);
    return (
      this.ownDefinition(file, name) ?? (name === 'default' ? undefined : this.throughWildcards(file, name, 'export'))
    );
  }

  private topDefinitions(name: string): Defined[] {
    const files = new Set(this.definitionsOf(name).map(({ file }) => file));
    return [...files].flatMap((file) => this.ownDefinition(file, name) ?? []);
  }

  private seenFrom(file: FileFacts, name: string): Value | undefined {
    const { sees, outerNamespaces } = dialectOf(file.path) ?? {};
    const { namespace = '' } = file.imports;
    if (sees === 'all') return this.global(file, name);
    const beside = sees === 'directory' ? this.inPackage(directoryOf(file.path), name) : [];
    const namespaces = sees === 'namespace' ? [namespace, ...(outerNamespaces?.(namespace) ?? [])] : [];
    return (
      beside.find((one) => one.file.imports.namespace === namespace) ??
      namespaces.map((one) => this.inNamespace(one, name, file.path)).find(isKnown) ??
      this.throughWildcards(file, name, 'import')
    );
  }

  /** A file, and those that it includes or requires, some steps deep. */
  private includedBy(file: FileFacts): Set<string> {
    const paths = new Set([file.path]);
    let level = [file];
    for (let depth = 0; depth < MAX_INCLUDE_DEPTH; depth++) {
      const added = new Set(level.flatMap((one) => this.importsOf(one)).filter((path) => !paths.has(path)));
      for (const path of added) paths.add(path);
      level = [...added].flatMap((path) => this.project.file(path) ?? []);
    }
    return paths;
  }

  /** The one definition of a name that a file reaches: through its includes, or in Ruby as a constant of that name. */
  private global(file: FileFacts, name: string): Value | undefined {
    const family = dialectOf(file.path)?.family;
    const all = this.inPackage('', name).filter(
      (one) => dialectOf(one.file.path)?.family === family && !isMember(one.file, one.definition),
    );
    const [first] = all;
    if (!first) return undefined;
    const included = remember(this.included, file, () => this.includedBy(file));
    const [direct, another] = all.filter((one) => included.has(one.file.path));
    if (direct && !another) return all.length > 1 || family === 'ruby' ? guessed(direct) : direct;
    // A Ruby module is opened again in each of its files.
    if (family === 'ruby')
      return /^[A-Z]/.test(name) && all.every((one) => identify(one) === identify(first)) ? guessed(first) : UNKNOWN;
    // A function is declared in a header, and defined in a file that nothing includes.
    const shared = all.filter(
      (one) => one.definition.kind === 'function' && !/\bstatic\b/.test(one.file.signature(one.definition)),
    );
    const headers = [...included].filter(
      (path) => /\.h\w*$/.test(path) && findWord(this.project.file(path)?.masked.code ?? '', name).length > 0,
    );
    const [paired, rival] = shared.filter((one) =>
      headers.some((header) => shared.length === 1 || stemOf(header) === stemOf(one.file.path)),
    );
    if (shared.length === 1) return paired ?? guessed(shared[0] as Defined);
    return paired && !rival ? guessed(paired) : UNKNOWN;
  }
}
