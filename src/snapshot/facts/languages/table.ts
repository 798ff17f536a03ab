import { extensionOf } from '../../../common/base/paths.js';
import { isProgramSource } from '../../../common/formats/file-types.js';
import { readJavaScriptImports } from '../imports/javascript.js';
import {
  readCSharpImports,
  readGoImports,
  readIncludes,
  readJvmImports,
  readPhpImports,
  readPythonImports,
  readRubyImports,
  readRustImports,
} from '../imports/statements.js';
import { inert } from './inert.js';
import {
  anyOf,
  type DefinitionSyntax,
  form,
  GENERICS,
  keyword,
  type Language,
  modifiers,
  NAME,
  OUTSIDE_BODIES,
  WORD,
} from './language.js';

const NO_STATEMENT = `(?!${anyOf('if else for foreach while switch catch return throw await yield case do try new using lock fixed synchronized sizeof typeof with when match')}\\b)`;
const ANNOTATIONS = String.raw`(?:@[\w.:]+(?:\([^()\n]*\))? ){0,6}`;
const TYPE = String.raw`(?:${WORD}(?:\.${WORD}){0,8}(?:${GENERICS}(?:\.${WORD})?)?|\([^()\n]{3,200}\))[?*]?(?:\[,*\]\??){0,4}`;

const JS_EXPORT = modifiers('export default declare abstract async');
const JS_MEMBER = modifiers('public private protected static readonly override abstract declare async get set');
const JS_TARGET = String.raw`(?:${JS_EXPORT}(?:const|let|var) |${JS_MEMBER}#?|(?:this|(?:module\.)?exports|(?<owner>${WORD})(?:\.${WORD}){0,4}?)\.(?:prototype\.)?)${NAME} ?(?::[^=;\n]{1,120}=|[=:]) ?(?:async\b ?)?`;
const JS_METHOD = String.raw`${JS_MEMBER}\*? ?#?(?!(?:if|for|while|switch|return|function|await|async|super)\b)(?:\[(?:\w+\.)?)?${NAME}\]?\??(?:${GENERICS})? ?\(`;
const JS_OWNER = String.raw`(?:${WORD}\.){0,4}?${NAME}(?:\.prototype)?`;
/** What may stand before the accessor of a property's descriptor. */
const JS_ACCESSOR = String.raw`\{(?=\s{0,200}(?:(?:enumerable|configurable|writable): ?\w+,\s{0,200}){0,3}(?:[gs]et\b ?[(:]|value ?(?:\(|: ?function)))`;
const JAVASCRIPT: DefinitionSyntax[] = [
  {
    pattern: form`(?:Object\.(?:defineProperties|assign)\(${JS_OWNER},|(?<type>${WORD})\.prototype ?=) ?\{(?=[\x20\t\r]*\n)`,
    kind: 'extension',
    isOneLine: true,
  },
  {
    pattern: form`Object\.defineProperty\((?:this|(?:module\.)?exports|(?<owner>${WORD})(?:\.prototype)?), ?"(?<name>\x01+), ?${JS_ACCESSOR}`,
    kind: 'property',
    isOneLine: true,
  },
  { pattern: form`(?![gs]et\b)${NAME} ?: ?${JS_ACCESSOR}`, kind: 'property', places: ['member'], isOneLine: true },
  {
    pattern: form`(?:return |[(!;]{1,2}|[\w.]{1,40}exports = |[\w.]{1,60}\((?:[^()\n]{1,80}, )?)?${JS_EXPORT}function\b ?\*? ?${NAME}`,
    kind: 'function',
  },
  {
    pattern: form`(?:return |module\.exports = )?${JS_EXPORT}(?:const )?${keyword('class interface enum')} (?!extends\b)${NAME}`,
  },
  { pattern: form`${JS_EXPORT}${keyword('type namespace module')} ${NAME}(?=[\w.]* ?[<={])` },
  { pattern: form`${JS_TARGET}(?:function\b|${WORD} ?=>|<(?=\r?\n))`, kind: 'function' },
  { pattern: form`${JS_TARGET}class\b`, kind: 'class' },
  { pattern: form`${JS_TARGET}(?:${GENERICS})?\(`, kind: 'function', afterParameters: /^\s*(?::[^;=]*)?=>/ },
  // A member whose type takes several lines.
  {
    pattern: form`${JS_MEMBER}#?${NAME}: [\w.]{1,80}<(?=\r?\n[^=]{1,600}> = (?:async )?\()`,
    kind: 'function',
    places: ['member'],
  },
  { pattern: form`${JS_METHOD}`, kind: 'function', places: ['member'] },
  { pattern: form`(?!catch \()${JS_METHOD}`, kind: 'function', afterParameters: /^[ \t]*(?::[^;=\n]*)?\{/ },
  { pattern: form`${JS_EXPORT}${keyword('const let var')} ${NAME}(?! = require\()\b`, places: ['top'] },
];

const JVM = `${ANNOTATIONS}${modifiers('public private protected internal static final abstract sealed non-sealed strictfp default native synchronized virtual override partial readonly unsafe extern async new ref file required implicit explicit')}${ANNOTATIONS}`;
const TYPED_METHOD = String.raw`${NO_STATEMENT}${JVM}(?:${GENERICS} ?${ANNOTATIONS})?(?:${TYPE} )?(?:${WORD}(?:${GENERICS})?\.){0,4}~?${NAME} ?(?:${GENERICS})?\(`;
const JAVA_AND_CSHARP: DefinitionSyntax[] = [
  { pattern: form`${JVM}@?${keyword('class interface enum struct record')} (?:class |struct )?${NAME}` },
  { pattern: form`namespace (?<name>[\w.]+)`, kind: 'namespace' },
  { pattern: form`${JVM}delegate ${TYPE} ${NAME}`, kind: 'type' },
  { pattern: form`${JVM}(?:${TYPE} )?(?<name>operator ?[^\s(]{1,40}) ?\(`, kind: 'function', places: ['member'] },
  {
    pattern: form`(?![A-Z\d_]+\()${TYPED_METHOD}`,
    kind: 'function',
    places: ['member'],
    afterParameters: /^\s*(?:[{;:[]|=>|throws|where|default)/,
  },
  { pattern: form`${TYPED_METHOD}`, kind: 'function', afterParameters: /^\s*(?:throws [\w\s,.]+)?\{/ },
  {
    pattern: form`${JVM}(?:const|(?<=static (?:final|readonly) )) ?${TYPE} ${NAME} ?[=;]`,
    kind: 'constant',
    places: ['member'],
  },
  { pattern: form`${JVM}${TYPE} (?:${WORD}\.)?${NAME}\s{0,80}(?:\{|=>)`, kind: 'property', places: ['member'] },
];

const TEMPLATE = `(?:template ?${GENERICS} ?)?`;
const C_PREFIX = String.raw`(?:(?:[\w:]{1,80}(?:${GENERICS}(?:::\w+)?)?|\w{1,40}\([^()\n]{0,80}\)|\[\[[^\]\n]{1,80}\]\]|"\x01+)[\x20\t*&]{1,40}(?![\x20\t*&])){0,8}?`;
const C_FAMILY: DefinitionSyntax[] = [
  { pattern: form`# ?define ${NAME}`, kind: 'macro' },
  { pattern: form`(?:inline )?namespace (?<name>[\w:]+)(?=\s*\{)`, kind: 'namespace' },
  {
    pattern: form`${TEMPLATE}${modifiers('typedef static const export')}${keyword('class struct union enum')} (?:class |struct )?(?:(?:[A-Z_\d]{3,40}(?:\([^()\n]*\))?|alignas\(\w+\)|\[\[\w+\]\]) )?(?:\w+::){0,4}(?!final\b)${NAME}(?=(?:${GENERICS})?(?: final)?\s{0,200}(?:\{|:[^:]))`,
  },
  {
    pattern: form`typedef ${keyword('struct union enum')}\s{0,80}\{(?=(?:[^{}]|\{[^{}]{0,2000}\}){0,8000}\}[\s*]{0,80}${NAME})`,
  },
  {
    pattern: form`\} \*?${NAME}(?:, ?\*?\w+){0,3};(?<=\ntypedef [^;{}]{1,80}\w\s*(?<!struct\s*|union\s*|enum\s*)\{[^{}]{0,4000}\}[^\n]*)`,
    kind: 'type',
  },
  { pattern: form`typedef [^;{}()]{1,200}\([\w\x20]{0,40}\* ?${NAME} ?\)`, kind: 'type' },
  { pattern: form`typedef [^;{}()]{1,300}?\b${NAME} ?[;[(]`, kind: 'type' },
  { pattern: form`${TEMPLATE}using ${NAME} ?=`, kind: 'type' },
  {
    pattern: form`${NO_STATEMENT}${TEMPLATE}${C_PREFIX}(?:(?<owner>\w+)(?:${GENERICS})?::){0,6}(?<name>operator\b ?(?:\(\)|[^(\n;]{1,60}?)|~?${WORD})(?:${GENERICS})? ?\((?![^()\n]{0,80}\)[\x20\t*&]{1,40}(?!const|noexcept|override|final|throw|requires|[A-Z_]+\()[\w:]+\()`,
    kind: 'function',
    places: OUTSIDE_BODIES,
    afterParameters:
      /^(?:\s|&|\b(?:const|volatile|override|final|try|noexcept|throw|_*[A-Z][A-Z\d_]+|__\w+)\b(?:\([^;{}]*?\))?){0,200}(?:\{|:[^:]|(?:->|requires)[^;{]*\{|= ?(?:0|default|delete))/,
  },
  {
    pattern: form`(?=[\w\x20]{0,40}\bconst(?:expr)?\b)(?!return|using|extern)${C_PREFIX}${NAME}(?:\[\w*\])? ?=`,
    kind: 'constant',
    places: ['top'],
  },
];

const GO: DefinitionSyntax[] = [
  {
    pattern: form`func ?(?:\((?:${WORD} )?\*?(?<owner>${WORD})[^()\n]*\) ?)?${NAME}(?=[([])`,
    kind: 'function',
    places: ['top'],
  },
  { pattern: form`${keyword('type const var')} ?\(`, kind: 'group', places: ['top'] },
  { pattern: form`type ${NAME}(?:\[[^\n]{1,200}\])? ${keyword('struct interface')}\b` },
  { pattern: form`type ${NAME}`, kind: 'type' },
  { pattern: form`${keyword('const var')} ${NAME}`, places: ['top'] },
  { pattern: form`${NAME}\(`, kind: 'function', places: ['member'] },
];

const RUST_HEAD = String.raw`(?:#\[[^\]\n]*\] ?)?(?:pub(?:\([^()\n]*\))? )?${modifiers('default const async unsafe auto extern "\\x01+')}`;
const RUST: DefinitionSyntax[] = [
  { pattern: form`${RUST_HEAD}${keyword('fn struct enum union trait type mod macro_rules!')} (?:r#)?${NAME}` },
  { pattern: form`${RUST_HEAD}(?:const|static) (?:mut |ref )?${NAME} ?:`, kind: 'constant' },
  {
    pattern: form`${RUST_HEAD}impl\b(?:[^{;]{1,400}?\sfor\s{1,40}(?!<)|(?:<[^{;]{1,300}?>(?=\s))?\s{1,40})[&(['\x20]{0,4}(?:[a-z]+ )?(?:\w+::){0,6}${NAME}`,
    kind: 'extension',
  },
];

const KOTLIN_HEAD = `${ANNOTATIONS}${modifiers('public private protected internal open final abstract sealed data enum annotation inner value inline override suspend operator infix tailrec external actual expect const lateinit companion')}`;
const RECEIVER = String.raw`(?:${GENERICS} ?)?(?:(?:(?<owner>${WORD})(?:${GENERICS})?|\([^\n]{1,80}\))\??\.){0,4}`;
const KOTLIN: DefinitionSyntax[] = [
  { pattern: form`${KOTLIN_HEAD}(?:fun )?${keyword('class interface object typealias')} (?:\x60-?)?${NAME}` },
  { pattern: form`${KOTLIN_HEAD}fun ${RECEIVER}\x60?(?<name>(?<=\x60)[^\x60\n]+|${WORD})`, kind: 'function' },
  { pattern: form`${KOTLIN_HEAD}(?<name>constructor) ?\(`, kind: 'function', places: ['member'] },
  { pattern: form`${KOTLIN_HEAD}va[lr] ${RECEIVER}${NAME}`, kind: 'property', places: OUTSIDE_BODIES },
];

const PYTHON: DefinitionSyntax[] = [
  { pattern: form`(?:async )?${keyword('def class')} ${NAME}` },
  { pattern: form`c?p?def (?:class |[\w.*]+ ){0,4}${NAME}(?=[(:])`, kind: 'function' },
  { pattern: form`${NAME} = lambda\b`, kind: 'function' },
  { pattern: form`type ${NAME}(?=\[| =)`, kind: 'type' },
  { pattern: form`(?!else|try|finally|except)${NAME} ?(?::[^=\n]{1,120})?=(?!=)`, kind: 'variable', places: ['top'] },
];

const RUBY: DefinitionSyntax[] = [
  {
    pattern: form`(?:\w+ )?def (?:self\.|@?(?<owner>\w+)\.)?(?<name>${WORD}[?!=]?|[-+*/%<>=!~^&|[\]@]{1,3})`,
    kind: 'function',
  },
  { pattern: form`${keyword('class module')} (?:::)?(?:(?<owner>\w+)::){0,6}${NAME}` },
  { pattern: form`(?<name>[A-Z]\w*) ?=(?![=~>])`, kind: 'constant', places: OUTSIDE_BODIES },
  { pattern: form`(?:alias :?|(?:alias|define)_method[\x20(]:)(?<name>${WORD}[?!=]?)`, kind: 'function' },
  { pattern: form`attr_(?:reader|writer|accessor)[\x20(]:${NAME}`, kind: 'property' },
];

const PHP_HEAD = modifiers('public private protected static final abstract readonly');
const PHP: DefinitionSyntax[] = [
  { pattern: form`(?:<\?php )?${PHP_HEAD}${keyword('function class interface trait enum')} &?${NAME}` },
  { pattern: form`${PHP_HEAD}const (?:\w+ )?${NAME} ?=`, kind: 'constant' },
];

const GENERAL_HEAD = `${ANNOTATIONS}${modifiers('export pub public private fileprivate protected internal static final abstract async override open sealed local inline case implicit lazy mutating nonisolated convenience required indirect class(?=\\x20func)')}`;
const GENERAL: DefinitionSyntax[] = [
  { pattern: form`${GENERAL_HEAD}extension ${NAME}`, kind: 'extension' },
  {
    pattern: form`${GENERAL_HEAD}${keyword('def defp defmacro defmodule function func fun fn sub proc subroutine class struct enum trait interface protocol actor object module contract type typealias')} (?:(?<owner>\w+)[.:]){0,6}(?<name>${WORD}(?:-\w+){0,6}[?!]?)`,
  },
  { pattern: form`${GENERAL_HEAD}(?<name>init)\??[(<]`, kind: 'function', places: ['member'] },
  { pattern: form`\((?:defn-?|defun|defmacro|define) \(?(?<name>[^\s()]+)`, kind: 'function' },
  { pattern: form`[-+] ?\([^()\n]+\) ?${NAME}`, kind: 'function', places: ['top'] },
  {
    pattern: new RegExp(
      form`create (?:or replace )?(?:table|view|function|procedure) (?:if not exists )?(?:\w+\.)?${NAME}`,
      'iy',
    ),
    kind: 'type',
  },
  { pattern: form`${NAME} ?(?:<-|=) ?function\b`, kind: 'function' },
  { pattern: form`${NAME} :: `, kind: 'function', places: ['top'] },
  {
    pattern: form`${NO_STATEMENT}(?:${TYPE} ){0,3}${NAME} ?\(`,
    kind: 'function',
    places: OUTSIDE_BODIES,
    afterParameters: /^\s*(?:async\s*)?(?:\{|=>)/,
  },
  { pattern: form`${GENERAL_HEAD}${keyword('const let val var')} ${NAME}`, places: ['top'] },
];

const braces = (
  name: string,
  extensions: string,
  forms: DefinitionSyntax[],
  inertParts: RegExp,
  more?: Partial<Language>,
): Language => ({
  name,
  extensions,
  forms,
  inert: inertParts,
  commentStarts: '/',
  blocks: 'braces',
  ...more,
});

export const LANGUAGES: readonly Language[] = [
  braces(
    'javascript',
    'js jsx mjs cjs ts tsx mts cts gjs gts vue svelte astro',
    JAVASCRIPT,
    inert('slashes', 'double', 'single', 'template', 'regex'),
    { imports: readJavaScriptImports },
  ),
  braces('java', 'java', JAVA_AND_CSHARP, inert('slashes', 'tripleDouble', 'double', 'character'), {
    imports: readJvmImports,
  }),
  braces('csharp', 'cs', JAVA_AND_CSHARP, inert('slashes', 'hash', 'tripleDouble', 'verbatim', 'double', 'character'), {
    commentStarts: '/#',
    imports: readCSharpImports,
  }),
  braces(
    'c',
    'c h cc cpp cxx hh hpp hxx cu',
    C_FAMILY,
    inert('slashes', 'directive', 'macroBody', 'cppRaw', 'double', 'character'),
    { commentStarts: '/#', nestsAtTop: true, imports: readIncludes },
  ),
  braces('go', 'go', GO, inert('slashes', 'double', 'character', 'backticks'), { imports: readGoImports }),
  braces('rust', 'rs', RUST, inert('slashes', 'rustRaw', 'longDouble', 'character'), { imports: readRustImports }),
  braces('kotlin', 'kt kts', KOTLIN, inert('slashes', 'tripleDouble', 'double', 'character'), {
    imports: readJvmImports,
  }),
  braces('php', 'php', PHP, inert('slashes', 'hash', 'heredoc', 'longDouble', 'longSingle'), {
    commentStarts: '/#',
    imports: readPhpImports,
  }),
  braces(
    'other',
    'swift scala groovy dart zig d m mm sol',
    GENERAL,
    inert('slashes', 'tripleDouble', 'double', 'character'),
  ),
  {
    name: 'python',
    extensions: 'py pyi pyx pxd',
    forms: PYTHON,
    inert: inert('hash', 'tripleDouble', 'tripleSingle', 'double', 'single'),
    commentStarts: '#',
    blocks: 'colon',
    imports: readPythonImports,
  },
  {
    name: 'ruby',
    extensions: 'rb',
    forms: RUBY,
    inert: inert('hash', 'heredoc', 'double', 'single'),
    commentStarts: '#',
    blocks: 'words',
    imports: readRubyImports,
  },
  {
    name: 'other',
    extensions: 'sql lua hs elm',
    forms: GENERAL,
    inert: inert('dashes', 'double'),
    commentStarts: '-',
    blocks: 'words',
  },
  // These define nothing, and have comments.
  braces('other', 'css scss less', [], inert('slashes', 'double', 'single')),
  { name: 'other', extensions: 'yml yaml toml', forms: [], inert: inert('hash'), commentStarts: '#', blocks: 'words' },
];

/** For program source in any other language. */
export const ANY_LANGUAGE: Language = {
  name: 'other',
  extensions: '',
  forms: GENERAL,
  inert: inert('hash', 'tripleDouble', 'double'),
  commentStarts: '#',
  blocks: 'words',
};

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.split(' ').map((extension) => [extension, language] as const)),
);

export function findLanguage(path: string, text: string): Language | undefined {
  const extension = extensionOf(path);
  if (extension === '' && text.startsWith('#!')) return ANY_LANGUAGE;
  return BY_EXTENSION.get(extension) ?? (isProgramSource(path) ? ANY_LANGUAGE : undefined);
}
