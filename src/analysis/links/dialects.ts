import { findLanguage } from '../../snapshot/facts/languages/table.js';
import { GoModules } from './modules/go.js';
import { JavaScriptModules } from './modules/javascript.js';
import { PythonModules } from './modules/python.js';
import { type ModuleResolver, SearchedModules } from './modules/resolver.js';
import { RustModules } from './modules/rust.js';
import type { Project } from './project.js';

/** How one language ties a name to its definition. */
export interface Dialect {
  /** Languages of one family can use each other's definitions. */
  family: string;
  /** Absent where imports name namespaces, and not files. */
  modules?(project: Project): ModuleResolver;
  /** What a file sees without an import: nothing, its directory, its namespace, or every global name. */
  sees: 'file' | 'directory' | 'namespace' | 'all';
  /** How a variable is declared: `T name`, `name T`, or `name: T`. */
  types: 'before' | 'after' | 'colon';
  /** What stands between a value and the name of its member. */
  qualifier: RegExp;
  /** No compiler holds a variable to one type. */
  isDynamic?: boolean;
  /** A local is seen in the whole of its block, also above its declaration. */
  hoists?: boolean;
  /** A field and a method may share a name, and only a call means the method. */
  keepsFieldsApart?: boolean;
  /** Functions of one name may differ in their parameters. */
  overloads?: boolean;
  /** Definitions of one type in several files are parts of it. */
  reopensTypes?: boolean;
  /** The namespaces that a file sees besides its own. */
  outerNamespaces?(own: string): string[];
  /** An assignment declares a variable, for the whole function. */
  assignmentDeclares?: boolean;
  /** A bare name can mean a member of the class around it. */
  hasImplicitThis?: boolean;
  /** A type's members may lie in other files. */
  hasDetachedMembers?: boolean;
  /** An import is a path of names, each a member of the one before. */
  importsPaths?: boolean;
  /** What stands before the parameters of a function. Without it, what follows them tells. */
  beforeParameters?: RegExp;
  /** What stands between the parameters and the type of the result. Without it, that type comes before the name. */
  beforeResult?: RegExp;
  /** What stands around a parameter of a lambda that has no parentheses. */
  lambda?: { before: RegExp; after: RegExp };
  /** Matches the signature of a function that is called as a member of another's type. */
  extension?: RegExp;
  /** A block may run with another `this`, which nothing in it shows. */
  rebindsThis?: boolean;
  /** What a method's name may end in, besides letters. */
  nameEnding?: RegExp;
  /** The methods that give what they are called on, or an instance of it. */
  passesOn?: RegExp;
  /** The function whose first argument is the type of its result. */
  takesType?: string;
  /** Finds the lines among a type's members that take in those of another. */
  mixin?: RegExp;
  /** Matches the opening of a string whose braces hold code, against the text from two characters before its quote. */
  interpolates?: { opening: RegExp; code: RegExp };
}

const DOT = /(?<!\.)[?!&]?\.$/;
const DOT_OR_COLONS = /(?:(?<!\.)[?!&]?\.|::)$/;
const COLON = /\s*:/y;
const ARROW = /\s*->/y;
const IN_BARS = { before: /(?:[(,={]|\bdo|\bmove)\s*\|(?:[\w&]+\s*,\s*)*[&(]?$/, after: /\s*[|,:)]/y };
const beforeArrow = (after: RegExp): Dialect['lambda'] => ({ before: /(?:[(,={>:]|\breturn)\s*(?:async\s+)?$/, after });

const JVM = {
  family: 'jvm',
  sees: 'namespace',
  qualifier: DOT_OR_COLONS,
  hasImplicitThis: true,
  importsPaths: true,
  overloads: true,
} as const;

const DIALECTS: Record<string, Dialect> = {
  javascript: {
    family: 'javascript',
    modules: (project) => new JavaScriptModules(project),
    sees: 'file',
    types: 'colon',
    qualifier: DOT,
    isDynamic: true,
    hoists: true,
    beforeResult: COLON,
    lambda: beforeArrow(/\s*=>/y),
    interpolates: { opening: /^..`/s, code: /(?<=\$)\{(?:[^{}]|\{[^{}]*\}){0,2000}\}/g },
  },
  python: {
    family: 'python',
    modules: (project) => new PythonModules(project),
    sees: 'file',
    types: 'colon',
    qualifier: DOT,
    isDynamic: true,
    assignmentDeclares: true,
    beforeResult: ARROW,
    lambda: { before: /\blambda\s[^:\n]*(?<!=)$/, after: /[^:\n]{0,200}:/y },
    takesType: 'cast',
    beforeParameters: /\bdef\s+\w+(?:\[.*\])?\s*$/,
    interpolates: { opening: /^(?:.f|fr)["']/is, code: /(?<!\{)\{[^{}]+\}/g },
  },
  go: {
    family: 'go',
    modules: (project) => new GoModules(project),
    sees: 'directory',
    types: 'after',
    qualifier: DOT,
    beforeResult: /[ \t]*(?:\(\s*\w+[ \t]+(?=[\w*[]))?/y,
    takesType: 'new',
    mixin: /^\t+\*?([\w.]+)(?:\[[^\n]*\])?[ \t\r]*(?:"[^\n]*)?$/gm,
    hasDetachedMembers: true,
    beforeParameters: /\bfunc\s*(?:\([^()]*\)\s*)?(?:\w+(?:\[[^\]]*\])?(?:\([^()]*\))?\s*)?$/,
  },
  rust: {
    family: 'rust',
    modules: (project) => new RustModules(project),
    sees: 'file',
    types: 'colon',
    hasDetachedMembers: true,
    importsPaths: true,
    qualifier: DOT_OR_COLONS,
    keepsFieldsApart: true,
    beforeResult: ARROW,
    lambda: IN_BARS,
    passesOn: /^(?:unwrap|expect|clone|as_ref|as_mut|borrow|borrow_mut|await)$/,
    beforeParameters: /\bfn\s+\w+(?:<.*>)?\s*$/s,
  },
  java: { ...JVM, types: 'before', keepsFieldsApart: true, lambda: beforeArrow(ARROW) },
  kotlin: {
    ...JVM,
    types: 'colon',
    hasDetachedMembers: true,
    beforeResult: COLON,
    extension: /\bfun [^(]*\.\w+\(/,
    rebindsThis: true,
    lambda: { before: /\{[ \t]*(?:\w+, )*$/, after: /(?:, \w+){0,8} ->/y },
    beforeParameters: /\b(?:fun\b[^()=]*|class\s[^():]*|constructor\s*|catch\s*)$/,
    interpolates: { opening: /^.."/s, code: /(?<=\$)\{[^{}]*\}/g },
  },
  csharp: {
    ...JVM,
    family: 'csharp',
    extension: /\((?:\[\w+\] ?)*this /,
    reopensTypes: true,
    outerNamespaces: (own) => own.split('.').map((_, at, names) => names.slice(0, -1 - at).join('.')),
    lambda: beforeArrow(/\s*=>/y),
    types: 'before',
    hasDetachedMembers: true,
    interpolates: { opening: /^.\$/s, code: /(?<!\{)\{[^{}]+\}/g },
  },
  php: {
    family: 'php',
    sees: 'namespace',
    outerNamespaces: () => [''],
    types: 'before',
    qualifier: /(?:\??->|::|\\)$/,
    isDynamic: true,
    keepsFieldsApart: true,
    assignmentDeclares: true,
    importsPaths: true,
    beforeResult: COLON,
    mixin: /^[ \t]+use \\?([\w\\]+)/gm,
  },
  c: {
    family: 'c',
    modules: (project) => new SearchedModules(project),
    sees: 'all',
    types: 'before',
    qualifier: /(?:(?<!\.)\.|->|(?<=[\w>])::)$/,
    overloads: true,
    hasImplicitThis: true,
    hasDetachedMembers: true,
  },
  ruby: {
    family: 'ruby',
    modules: (project) => new SearchedModules(project, '.rb'),
    sees: 'all',
    types: 'colon',
    qualifier: /(?:(?<!\.)&?\.|(?<=\w)::)$/,
    isDynamic: true,
    reopensTypes: true,
    beforeResult: ARROW,
    lambda: IN_BARS,
    nameEnding: /[?!](?!=)/y,
    passesOn: /^(?:new|dup|freeze)$/,
    mixin: /^[ \t]*(?:include|extend|prepend) ([\w:]+)/gm,
    assignmentDeclares: true,
    hasImplicitThis: true,
    hasDetachedMembers: true,
    beforeParameters: /\bdef\s+[\w.]+[?!=]?\s*$/,
    interpolates: { opening: /^..["<]/s, code: /(?<=#)\{[^{}]*\}/g },
  },
};

/** Nothing for a language whose uses are known by name alone. */
export const dialectOf = (path: string): Dialect | undefined => DIALECTS[findLanguage(path, '')?.name ?? ''];
