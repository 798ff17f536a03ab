import { compareText } from '../../common/base/order.js';
import { containsPath, directoryOf, nameOf } from '../../common/base/paths.js';
import { CERTAINTIES } from '../../common/schema/symbols.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import type { Import } from '../../snapshot/facts/imports/import.js';
import { modulePathOf } from '../../snapshot/index/file-names.js';
import { findWord } from './code.js';
import { dialectOf } from './dialects.js';
import { Judge, type Verdict } from './judge.js';
import type { Linker } from './linker.js';
import { isTopLevel } from './scopes.js';
import type { Defined, Value } from './value.js';

/** One line that holds a name, or another name of its definition. */
export interface Use extends Verdict {
  path: string;
  /** From 1. */
  line: number;
  /** The offsets of the name. */
  start: number;
  end: number;
}

/** How many other names of one definition are followed. */
const MAX_ALIASES = 32;

export const compareCertainty = (a: Pick<Use, 'certainty'>, b: Pick<Use, 'certainty'>): number =>
  CERTAINTIES.indexOf(a.certainty) - CERTAINTIES.indexOf(b.certainty);

/** `total`, `Order.total`, `Order::total` or `Order#total`, with or without `()`. */
export function parseSymbol(written: string): { name: string; qualifier?: string } {
  const parts = written
    .trim()
    .replace(/\(\)$/, '')
    .split(/\.|::|->|(?<=\w)#/)
    .filter((part) => part !== '');
  return { name: parts.at(-1) ?? written.trim(), qualifier: parts.at(-2) };
}

export { findDefined } from './project.js';

/** The files that import one. */
export function findImporters({ project, scopes }: Linker, path: string): FileFacts[] {
  const { family, sees, importsPaths } = dialectOf(path) ?? {};
  const module = modulePathOf(path).replace(/\.d$/, '');
  const isOfDirectory = sees === 'directory' || module === directoryOf(path) || directoryOf(path) === '.';
  const words = [
    nameOf(module),
    ...(isOfDirectory ? [nameOf(directoryOf(path)), family === 'javascript' ? 'require' : 'import'] : []),
    ...(isOfDirectory && family === 'javascript' ? ['import'] : []),
    ...(scopes.resolverFor(path)?.wordsFor?.(path) ?? []),
    ...(importsPaths
      ? (project.file(path)?.definitions ?? [])
          .filter(({ container }) => !container || family === 'csharp')
          .map(({ name }) => name)
      : []),
  ];
  // `.` and `..` name a directory from within it, and hold no word.
  const mayImport = (other: string, word: string): boolean =>
    (word !== 'import' && word !== 'require') || containsPath(directoryOf(path), other);
  const candidates = new Set(words.flatMap((word) => project.holders(word).filter((other) => mayImport(other, word))));
  return [...candidates].sort(compareText).flatMap((other) => {
    const file = family !== undefined && dialectOf(other)?.family === family ? project.file(other) : undefined;
    return file && scopes.imports(file, path) ? file : [];
  });
}

/** Tells how surely each line is a use of some definitions of one name. */
export class UseFinder {
  private readonly judge: Judge;
  /** Its own name, and those under which it is passed on, with the files that may hold one. */
  private reach?: { names: Set<string>; paths: Set<string> };

  constructor(
    private readonly linker: Linker,
    readonly name: string,
    private readonly targets: readonly Defined[],
  ) {
    this.judge = new Judge(linker, name, targets);
  }

  /** The files that may hold a use: those with the name, and those that import it under another. */
  findFiles(): string[] {
    this.reach ??= this.followRenamings();
    return [...this.reach.paths].sort(compareText);
  }

  /** One use for each line, in order. */
  usesIn(file: FileFacts): Use[] {
    const byLine = new Map<number, Use>();
    for (const name of this.namesIn(file)) {
      for (const { start, line } of findWithLines(file.text, name)) {
        const known = byLine.get(line);
        const end = start + name.length;
        const use = { path: file.path, line, start, end, ...this.judge.judge(file, start, end) };
        const isOurs = name === this.name || use.certainty === 'sure';
        if (isOurs && (!known || weightOf(file, use) > weightOf(file, known))) byLine.set(line, use);
      }
    }
    return [...byLine.values()].sort((a, b) => a.line - b.line);
  }

  /** Whether a file of the project surely uses it, outside an import. It stops at the first use. */
  isSurelyUsedIn(file: FileFacts): boolean {
    this.reach ??= this.followRenamings();
    const { names, paths } = this.reach;
    const isSure = (start: number, name: string): boolean => {
      const { certainty, isImport } = this.judge.judge(file, start, start + name.length);
      return certainty === 'sure' && !isImport;
    };
    return [...this.namesIn(file)]
      .filter((name) => paths.has(file.path) || !names.has(name))
      .some((name) => findWord(file.text, name).some((start) => isSure(start, name)));
  }

  findAll(accepts: (path: string) => boolean = () => true): Use[] {
    return this.findFiles()
      .filter(accepts)
      .flatMap((path) => {
        const file = this.linker.project.file(path);
        return file ? this.usesIn(file) : [];
      });
  }

  isTarget(value: Value | undefined): boolean {
    return this.judge.isTarget(value);
  }

  /** The names by which a file may know it. */
  private namesIn(file: FileFacts): Set<string> {
    this.reach ??= this.followRenamings();
    const { names } = this.reach;
    const others = this.judge.isOfFamily(file.path)
      ? [...names, ...this.renamingsIn(file, names).map(({ local = '' }) => local)]
      : [];
    return new Set([this.name, ...others.filter((one) => one !== 'default')]);
  }

  /** The imports and exports of a file that give it another name. */
  private renamingsIn(file: FileFacts, names: ReadonlySet<string>): Import[] {
    return file.imports.bindings
      .filter(({ name = '', local = name }) => local !== name && names.has(name))
      .filter((binding) => this.isTarget(this.linker.scopes.resolveImport(file, binding)))
      .slice(0, MAX_ALIASES);
  }

  private followRenamings(): NonNullable<UseFinder['reach']> {
    const { project } = this.linker;
    const [names, paths] = [new Set([this.name]), new Set(project.holders(this.name))];
    const isImportable = this.targets.some(({ file, definition }) => isTopLevel(file, definition));
    for (const path of isImportable ? paths : []) {
      const file = this.judge.isOfFamily(path) ? project.file(path) : undefined;
      for (const { local = '', kind } of file ? this.renamingsIn(file, names) : []) {
        // Only JavaScript tells a name that is passed on from one that is merely used.
        const isPassedOn = kind === 'export' || dialectOf(path)?.family !== 'javascript';
        const isNew = local === 'default' || !names.has(local);
        if (!isPassedOn || !isNew || names.size > MAX_ALIASES) continue;
        names.add(local);
        const holders =
          local === 'default' ? findImporters(this.linker, path).map((one) => one.path) : project.holders(local);
        for (const other of holders) paths.add(other);
      }
    }
    return { names, paths };
  }
}

/** Of several occurrences on a line, the heaviest speaks for it: the definition itself, else the surest, else a call. */
const weightOf = ({ text }: FileFacts, { certainty, isExact, isDefinition, end }: Use): number =>
  (isExact ? (isDefinition ? 2 : 1) : 0) -
  CERTAINTIES.indexOf(certainty) +
  (/^(?:<[^=()]*>)?\(/.test(text.slice(end, end + 80)) ? 0.5 : 0);

/** Those that `qualifier` names as their container, or else as their module. All of them, if it names none. */
export function withQualifier(all: readonly Defined[], qualifier: string | undefined): readonly Defined[] {
  if (qualifier === undefined) return all;
  const isNamed = (name: string | undefined): boolean => name?.toLowerCase() === qualifier.toLowerCase();
  const isInModule = ({ file, definition }: Defined): boolean =>
    definition.container === undefined && (isNamed(nameOf(modulePathOf(file.path))) || isNamed(file.imports.namespace));
  const tests = [
    ({ definition }: Defined) => definition.container === qualifier,
    (one: Defined) => isNamed(one.definition.container) || isInModule(one),
  ];
  return tests.map((test) => all.filter(test)).find(({ length }) => length > 0) ?? all;
}

/** Lines are counted on the way, so that a document need not be read as code. */
function findWithLines(text: string, words: string): { start: number; line: number }[] {
  let [line, end] = [1, text.indexOf('\n')];
  return findWord(text, words).map((start) => {
    for (; end >= 0 && end < start; end = text.indexOf('\n', end + 1)) line++;
    return { start, line };
  });
}

/** The lines that hold some words, from 1. */
export const findLines = (file: FileFacts, words: string): number[] => [
  ...new Set(findWithLines(file.text, words).map(({ line }) => line)),
];
