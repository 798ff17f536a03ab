// Whether a use still holds after a change: its name still means something, and its arguments still fit.

import { nameOf } from '../../common/base/paths.js';
import { counted } from '../../common/base/text.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import type { Derivation, FileFacts } from '../../snapshot/facts/file-facts.js';
import type { Import } from '../../snapshot/facts/imports/import.js';
import { modulePathOf } from '../../snapshot/index/file-names.js';
import { codeIn, definitionsCalled } from './code.js';
import { dialectOf } from './dialects.js';
import { isListedAsPublic } from './judge.js';
import type { Linker } from './linker.js';
import { type Parameter, readParameters, splitItems } from './parameters.js';
import { type Use, UseFinder } from './uses.js';
import { type Defined, isVariable, type Value } from './value.js';

/** By family: what the language itself offers, so that a name still works when our definition of it has gone. */
const BUILT_IN: Record<string, RegExp> = {
  go: /^(?:any|append|cap|clear|close|comparable|copy|delete|error|len|make|max|min|new|panic|print(?:ln)?)$/,
  python:
    /^(?:__\w+__|[A-Z]\w*(?:Error|Warning|Exception)(?<=(?:NotFound|Exists|Permission|Timeout|Connection|Recursion|Directory|Resource)\w+)|(?:Base)?ExceptionGroup|a?(?:iter|next)|all|any|ascii|bin|breakpoint|bytes|callable|chr|filter|format|input|int|map|max|min|object|open|print|range|reversed|round|set|sorted|str|sum|super|zip)$/,
  jvm: /^(?:toString|equals|hashCode|clone|copy|name|values|valueOf)$/,
  csharp: /^(?:ToString|Equals|GetHashCode)$/,
};

export const isBuiltIn = (path: string, name: string): boolean => {
  const family = dialectOf(path)?.family ?? '';
  return family === 'javascript' ? name in globalThis : (BUILT_IN[family]?.test(name) ?? false);
};

/** Whether every object has such a member. */
export function isBuiltInMember(path: string, name: string): boolean {
  const family = dialectOf(path)?.family;
  if (family === 'javascript') return name in Object.prototype;
  return family === 'python' ? /^__\w+__$/.test(name) : family !== 'go' && isBuiltIn(path, name);
}

/** What gives a module names that are not written in it. */
const RUN_TIME_EXPORTS =
  /^def __getattr__|\b(?:globals|vars|locals)\(\)(?:\[[^\]]*\]\s*=(?!=)|\.update|\.setdefault)|\bsys\.modules\[__name__\]|\bexports\[|\bexports\s*=\s*new Proxy\(|\bObject\.(?:assign|definePropert\w+)\(\s*(?:module|exports)\b|^(?!macro_rules)[\w:]+!/m;
/** What gives a type such members. */
const RUN_TIME_MEMBERS =
  /\b(?:def __getattr(?:ibute)?__|setattr\(|new Proxy\(|Object\.(?:assign|definePropert\w+)\(\s*(?:this\b|[\w$]+\.prototype)|function __call|macro_rules!|include!)|\b(?:this|prototype)\[[^\]]*\]\s*=(?!=)/;

const MADE_AT_RUN_TIME: Derivation<{ members: boolean; exports: boolean }> = {
  compute: ({ masked: { code } }) => ({ members: RUN_TIME_MEMBERS.test(code), exports: RUN_TIME_EXPORTS.test(code) }),
  bytes: () => 50,
};

/** Whether a file may define names, at its top or as members of its types, that cannot be read from it. */
export function makesNamesAtRunTime({ scopes }: Linker, file: FileFacts, areMembers: boolean): boolean {
  const made = file.derive(MADE_AT_RUN_TIME);
  if (areMembers) return made.members;
  const isOpaque = (binding: Import): boolean =>
    binding.name === '*' && /^(?:foreign|unknown)$/.test(scopes.resolveImport(file, binding).is);
  const passesImportsOn = dialectOf(file.path)?.sees === 'file';
  return made.exports || (passesImportsOn && file.imports.bindings.some(isOpaque));
}

const BEFORE_CALL = /[=(,.]\s*$|\b(?:return|await|new) $/;

/** Whether a name that a change writes at an offset may define it again, in a form that we do not read. */
export function mayDefineAt(file: FileFacts, start: number, name: string): boolean {
  const code = codeIn(file);
  if (file.inertAt(start)) return false;
  // Before a parenthesis, Go has only calls and the heads that we read.
  const isCall = code.dialect?.family === 'go' || BEFORE_CALL.test(code.before(start, 12));
  return !(code.text[start + name.length] === '(' && isCall);
}

export const importAt = (file: FileFacts, { start, end }: Pick<Use, 'start' | 'end'>): Import | undefined => {
  const name = file.text.slice(start, end);
  const statement = file.imports.bindings.filter((one) => one.start <= start && start < one.end && one.module !== '');
  return statement.find((one) => one.name === name) ?? statement.find((one) => one.local === name) ?? statement[0];
};

/** What the name at a place means, in an import and in Python's `__all__` too. */
export function resolveUse(
  linker: Linker,
  file: FileFacts,
  use: Pick<Use, 'start' | 'end'>,
): ReturnType<Linker['resolveAt']> {
  const name = file.text.slice(use.start, use.end);
  if (isListedAsPublic(codeIn(file), use.start, use.end)) return { value: linker.scopes.lookUp(file, name) };
  const binding = importAt(file, use);
  if (!binding) return linker.resolveAt(file, use.start, use.end);
  const isOfPath = binding.name !== name && binding.local !== name;
  return { value: linker.scopes.resolveImport(file, binding, isOfPath ? name : undefined) };
}

export const isUnresolved = (value: Value | undefined): boolean => value === undefined || value.is === 'unknown';

export interface Arguments {
  positional: number;
  named: string[];
  /** In Go, one call can give all the arguments of another. */
  mayBeMore: boolean;
  /** The offset of the closing parenthesis. */
  end: number;
}

const BEFORE_ARGUMENTS = /(?:(?:::)?<[\w\s,.:&|<>[\]]{0,200}>)?(?=\()/y;

/** Nothing where the name is not called, or where the call spreads a list whose length is not known. */
export function readArguments(file: FileFacts, { end }: Pick<Use, 'end'>): Arguments | undefined {
  const code = codeIn(file);
  const gap = code.lengthAt(BEFORE_ARGUMENTS, end);
  if (gap < 0) return undefined;
  const items = splitItems(code, end + gap, false);
  const family = dialectOf(file.path)?.family;
  // The commas of a lambda or a generator part nothing.
  const isUncounted = (item: string): boolean =>
    /^\.\.\.|\.\.\.$|\blambda\b|^(?:move )?\|/.test(item) || (family === 'python' && /^\*|\sfor\s[\w\s]*$/.test(item));
  if (items.some(isUncounted)) return undefined;
  const named = family === 'python' ? items.flatMap((item) => /^(\w+)\s*=(?!=)/.exec(item)?.[1] ?? []) : [];
  const mayBeMore = family === 'go' && items.length === 1 && items.some((item) => item.endsWith(')'));
  return { positional: items.length - named.length, named, mayBeMore, end: code.closeOf(end + gap) };
}

const isPositional = ({ isNamedOnly, isRest }: Parameter): boolean => !isNamedOnly && !isRest;

export const isPlainScript = (path: string): boolean => /\.[cm]?jsx?$/.test(path);

/** Plain JavaScript has no way to mark a parameter as optional, so its JSDoc tells, or a body that asks whether it is there. */
function mayBeLeftOut(file: FileFacts, definition: Definition, name: string): boolean {
  if (!isPlainScript(file.path)) return false;
  const code = codeIn(file);
  const word = name.replaceAll('$', '\\$');
  const asks = new RegExp(
    `(?:!|typeof |if \\(|&& |\\|\\| )${word}\\b(?![.[(])|\\b${word} ?(?:\\|\\||&&|\\?|[!=]==? ?(?:undefined|null))`,
  );
  const comment = file.text.slice(code.skipBack(definition.head[0]), definition.head[0]);
  const isMarked = new RegExp(`@param.*(?:\\[${word}[\\]=]|=\\}\\s+${word}\\b)`).test(comment);
  return isMarked || asks.test(code.text.slice(...code.offsetsOf(definition)));
}

/** Why a call does not fit a definition's parameters. Nothing when it does, or when they cannot be read. */
export function whyMisfit(
  { positional, named }: Arguments,
  { file, definition }: Defined,
  old?: Defined,
): string | undefined {
  const parameters = readParameters(file, definition);
  if (!parameters) return undefined;
  const inOrder = parameters.filter(isPositional);
  const takesAny = (isNamed: boolean): boolean =>
    parameters.some(({ isRest, isNamedOnly }) => isRest && isNamedOnly === isNamed);
  const miscounted = `takes ${counted(inOrder.length, 'argument')}${parameters.some(({ isNamedOnly }) => isNamedOnly) ? ' by position' : ''}, and is given ${positional}`;
  if (positional > inOrder.length && !takesAny(false)) return miscounted;
  const unknown = named.find((name) => !parameters.some((parameter) => parameter.name === name));
  if (unknown && !takesAny(true)) return `has no parameter ${unknown}`;
  const given = new Set(inOrder.slice(0, positional));
  const missing = parameters.find((parameter) => {
    const { name = '', isOptional, isRest } = parameter;
    return (
      !isOptional &&
      !isRest &&
      !given.has(parameter) &&
      !named.includes(name) &&
      !(name && mayBeLeftOut(file, definition, name))
    );
  });
  if (!missing) return undefined;
  // A new parameter before the others leaves the last without an argument, and is the one to add.
  const before = (old && readParameters(old.file, old.definition))?.map(({ name }) => name);
  const { name } =
    parameters.find(
      (one) => !one.isOptional && !one.isRest && before?.includes(one.name) === false && before.includes(missing.name),
    ) ?? missing;
  return dialectOf(file.path)?.types !== 'before' && name ? `needs ${name}, which is not given` : miscounted;
}

/** Why an argument that is given by its position now goes to another parameter than the one of its old name. */
function whyShifted({ positional }: Arguments, old: Defined, now: Defined): string | undefined {
  const [before = [], after = []] = [old, now].map(({ file, definition }) =>
    readParameters(file, definition)
      ?.filter(isPositional)
      .map(({ name }) => name),
  );
  const isNamed = (names: (string | undefined)[]): boolean => new Set(names).size === names.length;
  if (dialectOf(now.file.path)?.types === 'before' || !isNamed(before) || !isNamed(after)) return undefined;
  const at = before
    .slice(0, positional)
    .findIndex((name, place) => name && after[place] !== name && after.includes(name));
  const taker = after[at];
  // A script may shuffle its arguments when one in the middle is left out.
  if (!taker || (isPlainScript(now.file.path) && !before.includes(taker))) return undefined;
  return `takes ${taker} as argument ${at + 1}, where ${before[at]} is given`;
}

/** Why a call that fitted one of the old overloads fits none of today's. */
export function whyStale(call: Arguments, old: readonly Defined[], now: readonly Defined[]): string | undefined {
  const fits = (one: Defined): boolean => whyMisfit(call, one) === undefined;
  if (!now[0] || !old.some(fits)) return undefined;
  if (now.some(fits)) return old[0] && old.length + now.length === 2 ? whyShifted(call, old[0], now[0]) : undefined;
  // What a script's call left out before, though nothing marked it as optional, it may still leave out.
  const countRequired = ({ file, definition }: Defined): number =>
    readParameters(file, definition)?.filter(({ isOptional, isRest }) => !isOptional && !isRest).length ?? 0;
  const required = countRequired(now[0]);
  const wasShort = call.positional < required && old.some((one) => countRequired(one) >= required);
  return wasShort && isPlainScript(now[0].file.path) ? undefined : whyMisfit(call, now[0], old[0]);
}

export const definedIn = (
  file: FileFacts | undefined,
  { name, container }: Pick<Definition, 'name' | 'container'>,
): Defined[] =>
  file
    ? definitionsCalled(file, name)
        .filter((one) => one.container === container)
        .map((definition) => ({ is: 'definition', file, definition }))
    : [];

export const isConstructor = ({ name, container }: Pick<Definition, 'name' | 'container'>): boolean =>
  /^(?:constructor|__init__|__construct)$/.test(name) || name === container;

/** A constructor is called by the name of its class. */
export function asCalled(linker: Linker, defined: Defined): Defined {
  return (isConstructor(defined.definition) ? linker.types.ownerOf(defined) : undefined) ?? defined;
}

/** With more files than this, a word is too common to look at each. */
const MAX_HOLDERS = 200;

/** The uses of some definitions of one name. Of a common word, only where the file also names its class or its module. */
export function findNearUses(
  linker: Linker,
  targets: readonly Defined[],
  accepts: (path: string) => boolean = () => true,
): Use[] {
  const { project } = linker;
  const name = targets[0]?.definition.name;
  if (name === undefined) return [];
  const words = targets.map(({ file, definition }) => definition.container ?? nameOf(modulePathOf(file.path)));
  const near =
    project.holders(name).length > MAX_HOLDERS ? new Set([...new Set(words)].flatMap(project.holders)) : undefined;
  const isNear = (path: string): boolean => !near || near.has(path) || targets.some(({ file }) => file.path === path);
  return new UseFinder(linker, name, targets).findAll(
    (path) => dialectOf(path) !== undefined && isNear(path) && accepts(path),
  );
}

/** What a member is sought in: a variable's type, and anything else itself. */
export const typeOfReceiver = (linker: Linker, receiver: Value): Value =>
  isVariable(receiver) ? linker.typeOf(receiver) : receiver;

/** In a dynamic language, a base may call what only the types that extend it define. */
function isLeftToSubtypes({ types, scopes }: Linker, type: Defined, name: string): boolean {
  const isOfSubtype = (member: Defined): boolean => {
    const owner = types.ownerOf(member);
    return owner !== undefined && types.isKindOf(owner, type);
  };
  return dialectOf(type.file.path)?.isDynamic === true && scopes.definitionsOf(name).some(isOfSubtype);
}

/** Whether a type whose members were searched in vain cannot have one of that name after all. */
export const isSureToLack = (linker: Linker, type: Defined, name: string): boolean =>
  !type.isGuess && !isLeftToSubtypes(linker, type, name);

/** The name of a struct before the brace of its literal, but not the element's type in `map[string]Order{`. */
const LITERAL_TYPE = /(?<![\w.\]*])(?:\w+\.)?(\w+)( ?)$/;

/** As `Linker.resolveAt`, and in Go and Rust the key of a struct's literal is a member of that struct. */
export function resolveField(
  linker: Linker,
  file: FileFacts,
  start: number,
  end: number,
): ReturnType<Linker['resolveAt']> {
  const code = codeIn(file);
  const isKey =
    /^(?:go|rust)$/.test(code.dialect?.family ?? '') &&
    code.lengthAt(/:(?![=:])/y, end) > 0 &&
    /[{,]\s*$/.test(code.before(start, 80));
  const open = isKey ? code.bracketAround(start)?.open : undefined;
  const [, typeName, gap = ''] = (open === undefined ? undefined : LITERAL_TYPE.exec(code.before(open, 120))) ?? [];
  const last = (open ?? 0) - gap.length;
  const receiver = typeName ? linker.resolveAt(file, last - typeName.length, last).value : undefined;
  if (receiver?.is !== 'definition' || receiver.definition.kind !== 'struct') return linker.resolveAt(file, start, end);
  return { value: linker.memberOf(receiver, code.text.slice(start, end), 'field'), receiver };
}
