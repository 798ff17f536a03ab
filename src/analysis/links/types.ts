// The members of a type, and the types that it extends.

import { groupBy, remember } from '../../common/base/collections.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import { isValue } from '../../snapshot/facts/languages/kinds.js';
import { WORD } from '../../snapshot/facts/languages/language.js';
import { type Code, codeIn, definitionsCalled, findWord } from './code.js';
import { declarationsBetween, TYPE_KINDS } from './declarations.js';
import { dialectOf } from './dialects.js';
import { identify } from './identity.js';
import { readParameters } from './parameters.js';
import type { Scopes } from './scopes.js';
import {
  asSureAs,
  type Declaration,
  type Defined,
  defined,
  FOREIGN,
  guessed,
  UNKNOWN,
  type Usage,
  type Value,
  type Variable,
} from './value.js';

const MAX_ANCESTORS = 60;
const PATH = String.raw`${WORD}(?:(?:\.|::|\\)${WORD})*`;
const NO_BASE =
  /^(?:extends|implements|public|private|protected|virtual|final|metaclass|object|sealed|internal|constructor)$/;
const TRAIT = new RegExp(String.raw`\bimpl(?:<[^{]{0,200}?>)?\s+(${PATH})(?:<[^{]{0,200}?>)?\s+for\s+(${WORD})`, 'g');
const IS_PROMOTED = /\b(?:private|protected|public|readonly|va[lr])\s[^,(]*$/;
/** A struct that has this many of an interface's methods, and most of them, is embedded to implement it. */
const MIN_SHARED_METHODS = 4;

export const splitPath = (path: string): string[] => path.split(/\.|::|\\/).filter(Boolean);

/** Whether a method is read without a call. */
export function isGetter({ file, definition: { kind, head } }: Defined): boolean {
  if (kind !== 'method' && kind !== 'function') return false;
  const lead = file.text.slice(Math.max(0, head[0] - 120), head[0]);
  return (
    dialectOf(file.path)?.family === 'ruby' ||
    /^(?:\w+ ){0,3}[gs]et [\w$#]/.test(file.text.slice(head[0], head[0] + 40)) ||
    /(?:property|\.setter)\s+(?:@.*\s+)?$/.test(lead)
  );
}

export class Types {
  private readonly members = new Map<string, Map<string, Defined[]>>();
  private readonly owned = new Map<string, Defined[]>();
  private readonly fields = new Map<Definition, Map<string, Variable | undefined>>();
  private readonly traits = new Map<FileFacts, Map<string, RegExpExecArray[]>>();
  private readonly lineages = new Map<string, Value[]>();

  /** `resolvePath` gives what some names mean at an offset of a file. */
  constructor(
    private readonly scopes: Scopes,
    private readonly resolvePath: (file: FileFacts, names: readonly string[], offset: number) => Value,
  ) {}

  /** What a definition is a member of. */
  ownerOf({ file, definition: { container, head } }: Defined): Defined | undefined {
    if (container === undefined) return undefined;
    const around = codeIn(file)
      .definitionsAround(head[0])
      .find((one) => one.name === container && one.head[0] < head[0]);
    const owner = around ? defined(file, around) : this.resolvePath(file, [container], 0);
    return owner.is === 'definition' ? owner : undefined;
  }

  /** A type and all that it extends, the nearest first. One that we cannot see is `foreign` or `unknown`. */
  lineage(type: Defined): Value[] {
    const key = identify(type);
    let lineage = this.lineages.get(key);
    if (lineage) return lineage;
    lineage = [defined(type.file, type.definition)];
    this.lineages.set(key, lineage);
    const seen = new Set([key]);
    for (const one of lineage) {
      for (const base of one.is === 'definition' && lineage.length < MAX_ANCESTORS ? this.basesOf(one) : [])
        if (base.is !== 'definition' || seen.size < seen.add(identify(base)).size) lineage.push(asSureAs(one, base));
    }
    return lineage;
  }

  /** A member that a type defines or inherits. `foreign` or `unknown` when a base that we cannot see may have it. */
  findMember(type: Defined, name: string, usage: Usage): Value | undefined {
    let doubt: Value | undefined;
    for (const one of this.lineage(type)) {
      if (one.is !== 'definition') {
        doubt ??= one.is === 'foreign' ? FOREIGN : UNKNOWN;
        continue;
      }
      const isFitting = ({ definition }: Defined): boolean => usage !== 'field' || definition.kind !== 'method';
      const mayBeField = usage !== 'call' || !dialectOf(one.file.path)?.keepsFieldsApart;
      const own = this.ownMembers(one, name).find(isFitting);
      const field = mayBeField && (!own || usage === 'field') ? this.ownField(one, name) : undefined;
      // Ruby's `attr_reader` tells nothing of the type.
      const member = field && one.file.path.endsWith('.rb') ? field : (own ?? field);
      if (!member) continue;
      const mayBeHidden = (doubt && dialectOf(one.file.path)?.isDynamic) || this.hasRival(type, one, name);
      return mayBeHidden ? guessed(member) : asSureAs(one, member);
    }
    return doubt;
  }

  /** Whether a use of one method counts as a use of another, since one overrides or implements the other. */
  isUseOf(used: Defined, target: Defined): boolean {
    const [first, second] = [this.ownerOf(used), this.ownerOf(target)];
    if (!first || !second || used.definition.kind !== 'method') return false;
    const { family } = dialectOf(target.file.path) ?? {};
    if (family === 'go') return this.implements(first, second) || this.implements(second, first);
    // Python declares no interfaces, so a call on a base is tied to none of the many that replace its method.
    return this.isKindOf(first, second) || (family !== 'python' && this.isKindOf(second, first));
  }

  isKindOf(type: Defined, base: Defined): boolean {
    const key = identify(base);
    return this.knownLineage(type).some((one) => identify(one) === key);
  }

  /** Whether a call that is tied to some overloads of one function may mean yet another. */
  hasOtherOverload(overloads: readonly Defined[]): boolean {
    const [first] = overloads;
    if (!first || !/^(?:function|method)$/.test(first.definition.kind)) return false;
    const { name, container } = first.definition;
    const beside = definitionsCalled(first.file, name)
      .slice(0, MAX_ANCESTORS)
      .filter((one) => one.container === container);
    // A class and its instances are one to us, and may each have a method of that name.
    const isStatic = ({ head }: Definition): boolean =>
      /^(?:\w+ )?(?:static |self\.)/.test(first.file.text.slice(head[0], head[0] + 20));
    if (!dialectOf(first.file.path)?.overloads) return new Set(beside.map(isStatic)).size > 1;
    const owner = this.ownerOf(first);
    const inherited = owner ? this.knownLineage(owner).flatMap((type) => this.ownMembers(type, name)) : [];
    const listOf = ({ file, definition }: Defined): string =>
      `${readParameters(file, definition)?.map(({ text, name: first }) => first ?? text)}`;
    const known = new Set(overloads.map(listOf));
    return beside.length > overloads.length || inherited.slice(0, MAX_ANCESTORS).some((one) => !known.has(listOf(one)));
  }

  /** Whether a type inherits a name from two sides, between which each language chooses in its own way. */
  private hasRival(type: Defined, holder: Defined, name: string): boolean {
    if (identify(type) === identify(holder)) return false;
    const isRival = (other: Defined): boolean =>
      other.definition.kind !== 'interface' && this.ownMembers(other, name).length > 0 && !this.isKindOf(holder, other);
    return this.knownLineage(type).some(isRival);
  }

  private knownLineage(type: Defined): Defined[] {
    return this.lineage(type).filter((one) => one.is === 'definition');
  }

  /** The members of one name that a type itself defines. */
  private ownMembers(type: Defined, name: string): Defined[] {
    const { file, definition } = type;
    const isDetached = dialectOf(file.path)?.hasDetachedMembers;
    const byContainer = remember(this.members, `${isDetached ? '' : file.path}\0${name}`, () =>
      groupBy(
        isDetached ? this.scopes.definitionsOf(name) : definitionsCalled(file, name).map((one) => defined(file, one)),
        (one) => one.definition.container ?? '',
      ),
    );
    const key = identify(type);
    const isOwn = (member: Defined): boolean => {
      const owner = this.ownerOf(member);
      return owner !== undefined && identify(owner) === key;
    };
    return remember(this.owned, `${key}\0${name}`, () => byContainer.get(definition.name)?.filter(isOwn) ?? []);
  }

  private ownField({ file, definition }: Defined, name: string): Variable | undefined {
    const code = codeIn(file);
    const isField = ({ is, start }: Declaration): boolean => {
      const around = code.definitionsAround(start);
      if (is === 'key')
        return around[0] === definition && isValue(definition.kind) && code.blocksAround(start).length === 1;
      // A constructor's parameter with a modifier is a field too.
      const isPromoted =
        code.text[code.bracketAround(start)?.open ?? -1] === '(' && IS_PROMOTED.test(code.before(start, 60));
      const type = around.find(({ kind }) => TYPE_KINDS.has(kind));
      return (is === 'field' || isPromoted) && (type ?? definition) === definition;
    };
    const isTyped = ({ type }: Declaration): boolean =>
      type !== undefined && code.lengthAt(/(?:public|protected|private)\b/y, type) < 0;
    const isGiven = ({ value }: Declaration): boolean =>
      value !== undefined && code.lengthAt(/(?:None|null|nil|undefined)\b/y, value) < 0;
    return remember(
      remember(this.fields, definition, () => new Map()),
      name,
      () => {
        const fields = declarationsBetween(file, name, code.offsetsOf(definition)).filter(isField);
        const declaration = fields.find(isTyped) ?? fields.find(isGiven) ?? fields[0];
        return declaration && { is: 'variable', file, declaration };
      },
    );
  }

  /** A Go type implements an interface by having its methods. */
  private implements(type: Defined, base: Defined): boolean {
    if (base.definition.kind !== 'interface') return false;
    const wanted = this.knownLineage(base).flatMap(({ file, definition }) =>
      file.definitions.filter(({ container }) => container === definition.name).map((method) => defined(file, method)),
    );
    const arityOf = ({ file, definition }: Defined): number | undefined => readParameters(file, definition)?.length;
    const met = wanted.filter((method) => {
      const own = this.findMember(type, method.definition.name, 'call');
      return own?.is === 'definition' && arityOf(own) === arityOf(method);
    }).length;
    const isEmbeddable =
      type.definition.kind === 'struct' && met >= MIN_SHARED_METHODS && met > (2 * wanted.length) / 3;
    return met > 0 && (met === wanted.length || isEmbeddable);
  }

  private basesOf({ file, definition }: Defined): Value[] {
    const { name, head, kind } = definition;
    if (!TYPE_KINDS.has(kind) && kind !== 'module') return [];
    const code = codeIn(file);
    const { family, mixin } = code.dialect ?? {};
    const mixedIn = mixin ? [...code.text.slice(...code.offsetsOf(definition)).matchAll(mixin)] : [];
    const traits =
      family === 'rust'
        ? remember(this.traits, file, () => groupBy([...code.text.matchAll(TRAIT)], ([, , type = '']) => type)).get(
            name,
          )
        : undefined;
    const paths = [...basesInHead(code, definition), ...[...mixedIn, ...(traits ?? [])].map(([, path = '']) => path)];
    const bases = paths
      .slice(0, MAX_ANCESTORS)
      .map((path) => this.resolvePath(file, splitPath(path), Math.max(0, head[0] - 1)));
    // An alias may be a union, or leave some members out.
    return kind === 'type' && family === 'javascript' ? bases.map(guessed) : bases;
  }
}

function basesInHead(code: Code, { name, head, kind }: Definition): string[] {
  const { family } = code.dialect ?? {};
  const written = code.text.slice(...head);
  const rest = written
    .slice((findWord(written, name)[0] ?? 0) + name.length)
    .replace(/\b(?:where|permits|by)\b.*/s, '');
  if (family === 'go') return /^ = (\S+)/.exec(rest)?.slice(1) ?? [];
  if (kind === 'type' && family !== 'javascript') return [];
  const paths = withoutArguments(rest, family === 'python').match(new RegExp(PATH, 'g')) ?? [];
  return paths.filter((path) => !NO_BASE.test(path) && !(family === 'python' && isMarker(code.file, path)));
}

/** Whether a base is one of those of Python's own that give a class no members. */
function isMarker({ imports }: FileFacts, path: string): boolean {
  const [first, ...rest] = splitPath(path);
  const { module, name = '' } = imports.bindings.find(({ local }) => local === first) ?? {};
  return /^(?:typing(?:_extensions)?|abc) (?:Generic|Protocol|ABC)$/.test(`${module} ${rest[0] ?? name}`);
}

/** The head of a type without its type arguments, and without what its constructor takes or passes on. */
function withoutArguments(head: string, keepsParentheses: boolean): string {
  const innermost = keepsParentheses ? /\[[^[\]]*\]|\b\w+\s*=\s*[\w.]+/g : /<[^<>]*>|\([^()]*\)|\{[^{}]*\}/g;
  let rest = head.replaceAll('=>', '');
  for (let depth = 0; depth < 6; depth++) rest = rest.replace(innermost, ' ');
  return rest;
}
