// How surely one occurrence of a name is a use of some definitions.

import { groupBy, remember } from '../../common/base/collections.js';
import { extensionOf } from '../../common/base/paths.js';
import { isProgramSource } from '../../common/formats/file-types.js';
import type { Certainty } from '../../common/schema/symbols.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import { type Code, codeIn, findWord, IDENTIFIER_PART } from './code.js';
import { declarationsBetween, TYPE_KINDS } from './declarations.js';
import { dialectOf } from './dialects.js';
import { identify } from './identity.js';
import type { Linker } from './linker.js';
import { isMember } from './scopes.js';
import { isGetter } from './types.js';
import { type Defined, defined, isVariable, UNKNOWN, type Value } from './value.js';

export interface Verdict {
  certainty: Certainty;
  /** It is `sure` by an import, a scope or the receiver's type, with no guess on the way, and leads to this very definition. */
  isExact?: boolean;
  /** The line defines the name. */
  isDefinition?: boolean;
  isImport?: boolean;
}

const EXACT: Verdict = { certainty: 'sure', isExact: true };
const SURE: Verdict = { certainty: 'sure' };
const POSSIBLE: Verdict = { certainty: 'possible' };
const TEXT: Verdict = { certainty: 'text' };

/** A name of several words seldom means two things. */
const COMPOUND = /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]/;
const IN_PACKAGE_CLAUSE = /(?:^|\n)(?:package|namespace) [\w.\\]*$/;
const CALL = /\s{0,80}[(<{]|\.(?:call|apply|bind)\(/y;

/** The definition whose name starts at an offset. */
export function definitionNamedAt(code: Code, name: string, start: number): Definition | undefined {
  const own = code
    .definitionsAround(start)
    .find((one) => one.name === name && one.head[0] <= start && start < one.head[1]);
  if (!own) return undefined;
  const around = code.bracketAround(own.head[0])?.open;
  const offsets = findWord(code.text.slice(...own.head), name).map((at) => own.head[0] + at);
  const outermost = offsets.filter((at) => code.bracketAround(at)?.open === around);
  // In `Order Order()` and `Order::Order()`, the type comes first.
  const called = own.kind === 'method' ? outermost.find((at) => code.text[at + name.length] === '(') : undefined;
  return (called ?? outermost[0] ?? offsets[0]) === start ? own : undefined;
}

/** Whether a name is a whole string in Python's `__all__`. */
export function isListedAsPublic(code: Code, start: number, end: number): boolean {
  const { text } = code.file;
  const isWhole = /["']/.test(text.charAt(end)) && text[start - 1] === text[end] && code.text[start - 1] === '"';
  const open = isWhole ? code.bracketAround(start)?.open : undefined;
  return open !== undefined && /\b__all__\b[^=\n]*=\s*$/.test(code.before(open, 40));
}

/** The offsets at which Python's `__all__` names it. */
export const findPublicListings = (file: FileFacts, name: string): number[] =>
  findWord(file.text, name).filter((at) => isListedAsPublic(codeIn(file), at, at + name.length));

export class Judge {
  private readonly keys: Set<string>;
  private readonly families: Set<string | undefined>;
  private readonly areMembers: boolean;
  private readonly isReadLikeField: boolean;
  /** The keys of those that have an overload which is not asked about. */
  private readonly overloaded: Set<string>;
  private readonly extensions: Defined[];
  private readonly related = new Map<string, boolean>();
  private isOnlyOne?: boolean;

  constructor(
    private readonly linker: Linker,
    private readonly name: string,
    private readonly targets: readonly Defined[],
  ) {
    const byKey = groupBy(targets, identify);
    this.keys = new Set(byKey.keys());
    this.families = new Set(targets.map(({ file }) => dialectOf(file.path)?.family));
    this.areMembers = targets.some(({ file, definition }) => isMember(file, definition));
    this.isReadLikeField = targets.some((one) => isVariable(one) || isGetter(one));
    this.extensions = targets.filter(({ file, definition }) =>
      dialectOf(file.path)?.extension?.test(file.signature(definition)),
    );
    this.overloaded = new Set([...byKey].flatMap(([key, same]) => (linker.types.hasOtherOverload(same) ? key : [])));
  }

  isTarget(value: Value | undefined): boolean {
    return value?.is === 'definition' && this.keys.has(identify(value));
  }

  /** Whether a file's language can name the definitions. */
  isOfFamily(path: string): boolean {
    const family = dialectOf(path)?.family;
    return family !== undefined && this.families.has(family);
  }

  judge(file: FileFacts, start: number, end: number): Verdict {
    const isSource = isProgramSource(file.path) || (extensionOf(file.path) === '' && file.language !== undefined);
    if (!isSource) return TEXT;
    const code = codeIn(file);
    const name = file.text.slice(start, end);
    if (!code.text.startsWith(name, start))
      return isListedAsPublic(code, start, end) ? this.judgeListed(file, name) : TEXT;
    const own = definitionNamedAt(code, name, start);
    if (own) return { ...this.judgeDefinition(defined(file, own)), isDefinition: true };
    if (this.isOfFamily(file.path)) return this.judgeCode(code, name, start);
    // Another family's code can reach ours only through a bridge, and an unknown language may be anything.
    return code.dialect && this.targets.length > 0 && !this.families.has(undefined) ? TEXT : POSSIBLE;
  }

  private judgeCode(code: Code, name: string, start: number): Verdict {
    const { file, dialect, text } = code;
    const end = start + name.length;
    const isPartOfName = IDENTIFIER_PART.test(text.charAt(start - 1)) || IDENTIFIER_PART.test(text.charAt(end));
    if (isPartOfName || IN_PACKAGE_CLAUSE.test(code.before(start, 60))) return TEXT;
    if (code.importAt(start)) return { ...this.judgeImport(code, name, start), isImport: true };
    const [declaration] = declarationsBetween(file, name, [start, start]);
    if (declaration?.is === 'local') return this.judgeValue({ is: 'variable', file, declaration });
    if (declaration && !/[.>]#?$/.test(code.before(start, 2))) return this.areMembers ? POSSIBLE : TEXT;
    const { value, receiver } = this.linker.resolveAt(file, start, end);
    if (receiver && this.isExtensionCall(file, receiver, value)) return SURE;
    if (receiver) return this.judgeMember(value, receiver, code.lengthAt(CALL, end) > 0);
    // A C++ class declares a method that is defined elsewhere.
    const isPrototype = dialect?.family === 'c' && TYPE_KINDS.has(code.definitionsAround(start)[0]?.kind ?? '');
    if (value && isPrototype) return this.judgeTie(value) ?? POSSIBLE;
    if (value) return this.judgeValue(value);
    return this.areMembers && !dialect?.hasImplicitThis ? TEXT : POSSIBLE;
  }

  private judgeListed(file: FileFacts, name: string): Verdict {
    return this.judgeValue(this.linker.scopes.lookUp(file, name) ?? UNKNOWN);
  }

  /** Another method of that name may implement the same interface. */
  private judgeDefinition(other: Defined): Verdict {
    if (this.isTarget(other)) return EXACT;
    return this.areMembers && other.definition.container !== undefined ? POSSIBLE : TEXT;
  }

  private judgeImport(code: Code, name: string, start: number): Verdict {
    const { scopes } = this.linker;
    const binding = code.importAt(start, name);
    if (!binding) return TEXT;
    const isTaken = binding.name === name || binding.local === name;
    if (isTaken && this.extensions.some(({ file }) => file.imports.namespace === binding.module)) return SURE;
    return this.judgeValue(scopes.resolveImport(code.file, binding, isTaken ? undefined : name));
  }

  /** An extension is called as a member of a type that does not have it, in a file that sees its namespace. */
  private isExtensionCall({ path, imports }: FileFacts, receiver: Value, member: Value | undefined): boolean {
    if (this.extensions.length === 0) return false;
    const isLacking = !member || member.is === 'unknown' || (member.is === 'foreign' && isVariable(receiver));
    const { namespace = '', bindings } = imports;
    const imported = bindings.filter(({ name }) => name === '*' || name === this.name).map(({ module }) => module);
    const seen = [namespace, ...(dialectOf(path)?.outerNamespaces?.(namespace) ?? []), ...imported];
    return isLacking && this.extensions.some(({ file }) => seen.includes(file.imports.namespace ?? ''));
  }

  private judgeValue(value: Value): Verdict {
    const tied = this.judgeTie(value);
    if (tied) return tied;
    if (value.is !== 'definition' && value.is !== 'variable') return value.is === 'unknown' ? POSSIBLE : TEXT;
    // `const { total } = order` and `total = order.total` only hold what they were given.
    const held = this.linker.written.heldBy(value);
    if (held === undefined) return value.isGuess && value.is === 'definition' ? POSSIBLE : TEXT;
    return this.judgeTie(held) ?? (held.is === 'unknown' ? POSSIBLE : TEXT);
  }

  private judgeMember(value: Value | undefined, receiver: Value, isCall: boolean): Verdict {
    const isOfModule = receiver.is === 'module' || receiver.is === 'namespace';
    if (isOfModule) return value ? this.judgeValue(value) : POSSIBLE;
    const tied = value && this.judgeTie(value);
    if (tied) return tied;
    if (value?.is !== 'unknown') return this.areMembers || !value ? POSSIBLE : TEXT;
    return this.areMembers && (isCall || this.isReadLikeField) && this.isDistinct() ? SURE : POSSIBLE;
  }

  /** Nothing for a value that is neither one of the definitions nor an override of one. */
  private judgeTie(value: Value): Verdict | undefined {
    if (value.is !== 'definition') return undefined;
    if (!this.isTarget(value)) return this.isRelated(value) ? SURE : undefined;
    return value.isGuess || this.overloaded.has(identify(value)) ? SURE : EXACT;
  }

  private isRelated(other: Defined): boolean {
    const isOneWith = (target: Defined): boolean =>
      target.definition.kind === 'method' && this.linker.types.isUseOf(other, target);
    return (
      this.areMembers &&
      other.definition.name === this.name &&
      remember(this.related, identify(other), () => this.targets.some(isOneWith))
    );
  }

  /** Whether the name has several words, and names no other member in the repository. */
  private isDistinct(): boolean {
    this.isOnlyOne ??=
      COMPOUND.test(this.name) &&
      this.linker.scopes
        .definitionsOf(this.name)
        .every((one) => this.isTarget(one) || this.isRelated(one) || !isMember(one.file, one.definition));
    return this.isOnlyOne;
  }
}
