// What a bare name means at one place: a local, a member of the type around it, or what the file sees.

import { remember } from '../../../common/base/collections.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { isValue } from '../../../snapshot/facts/languages/kinds.js';
import { codeIn, definitionsCalled } from '../code.js';
import { TYPE_KINDS } from '../declarations.js';
import type { Bracket } from '../syntax/brackets.js';
import { MAX_NESTING } from '../syntax/ranges.js';
import { splitPath } from '../types.js';
import { type Defined, defined, FOREIGN, guessed, UNKNOWN, type Usage, type Value } from '../value.js';
import type { Inference } from './inference.js';
import { Locals } from './locals.js';

const THIS = /^(?:this|self|cls|Self|static)$/;
const SUPER = /^(?:super|base|parent)$/;
const TYPE_VARIABLE = /^(?:[A-Z]\d?|T[A-Z]\w+)$/;
const ANONYMOUS_CLASS = /\bnew ([\w.]+)(?:<[^()]*>)?\([^()]*\)\s*$/;
const ANONYMOUS_FUNCTION = /\bfunction\b[^(){}]*\([^()]*\)\s*$/;

export class Names {
  private readonly locals = new Map<string, Locals>();

  constructor(private readonly linker: Inference) {}

  /** Nothing when nothing binds it. */
  lookUpAt(file: FileFacts, name: string, offset: number, usage: Usage): Value | undefined {
    const { scopes, types } = this.linker;
    const { dialect, text } = codeIn(file);
    const isPath = dialect?.family === 'rust' && text.startsWith('::', offset + name.length);
    if (isPath && /^(?:self|super|crate)$/.test(name)) return scopes.rootOfPath(file, name, offset);
    const own = THIS.test(name) && dialect?.family !== 'go' ? this.thisAt(file, offset) : undefined;
    if (own) return own;
    if (dialect?.family === 'ruby' && text[offset - 1] === '@') {
      const type = this.thisAt(file, offset);
      return (type && this.linker.memberOf(type, name, 'field')) ?? UNKNOWN;
    }
    const hasSigil = dialect?.family === 'php' && text[offset - 1] === '$';
    // In Java and its kin, a call never means a variable.
    const mayBeLocal =
      dialect?.family === 'php' ? hasSigil : !isPath && !(dialect?.types === 'before' && usage === 'call');
    const local = mayBeLocal ? this.localAt(file, name, offset) : undefined;
    if (local) return local;
    const [declaration, another] = mayBeLocal ? this.localsOf(file, name).outermost : [];
    const variable = declaration && ({ is: 'variable', file, declaration, isGuess: another !== undefined } as const);
    if (hasSigil) return variable ?? UNKNOWN;
    const heir = SUPER.test(name) ? this.thisAt(file, offset) : undefined;
    if (heir) return types.lineage(heir)[1] ?? UNKNOWN;
    const seen = this.memberOrGlobal(file, name, offset, usage);
    if (seen) return variable ? guessed(seen) : seen;
    return variable ?? (isPath ? scopes.resolveModule(file.path, name) : undefined);
  }

  /** What the names of a type, such as `shop.Order`, mean at an offset. At 0, only what the whole file sees counts. */
  resolvePath(file: FileFacts, [first = '', ...rest]: readonly string[], offset: number): Value {
    const { scopes } = this.linker;
    const { dialect } = codeIn(file);
    const isType = (one: Value | undefined): boolean =>
      one?.is === 'definition' && !['function', 'method', 'property'].includes(one.definition.kind);
    const near =
      offset === 0
        ? undefined
        : [
            THIS.test(first) ? this.thisAt(file, offset) : undefined,
            this.localAt(file, first, offset),
            dialect?.hasImplicitThis ? this.implicitMember(file, first, offset, 'field') : undefined,
          ].find(isType);
    const isRustPath = dialect?.family === 'rust' && rest.length > 0;
    const root =
      near ??
      (isRustPath ? scopes.rootOfPath(file, first, offset) : scopes.lookUp(file, first)) ??
      this.unbound(file, first);
    const value = rest.reduce<Value>((outer, name) => this.linker.memberOf(outer, name) ?? UNKNOWN, root);
    return value.is === 'namespace' ? FOREIGN : value;
  }

  /** A name that nothing binds is the language's own, or starts a namespace. */
  unbound(file: FileFacts, name: string): Value {
    const definitions = this.linker.scopes.definitionsOf(name);
    const { sees } = codeIn(file).dialect ?? {};
    if (sees === 'all' && definitionsCalled(file, name)[0]?.kind === 'namespace')
      return { is: 'namespace', name, from: file };
    if (TYPE_VARIABLE.test(name) || THIS.test(name) || definitions.length > 0) return UNKNOWN;
    return sees === 'namespace' ? { is: 'namespace', name } : FOREIGN;
  }

  private localsOf(file: FileFacts, name: string): Locals {
    return remember(this.locals, `${file.path}\0${name}`, () => new Locals(file, name));
  }

  private localAt(file: FileFacts, name: string, offset: number): Value | undefined {
    const local = this.localsOf(file, name).at(offset);
    // `const a = require('a')` in a function.
    const imported = local?.is === 'variable' && codeIn(file).importAt(local.declaration.start, name);
    return imported ? this.linker.scopes.resolveImport(file, imported) : local;
  }

  private memberOrGlobal(file: FileFacts, name: string, offset: number, usage: Usage): Value | undefined {
    const code = codeIn(file);
    const [inner] = code.definitionsAround(offset);
    // The body of a Python class sees the members above, which its methods do not.
    const isInClassBody = code.dialect?.family === 'python' && inner?.kind === 'class';
    const sibling = isInClassBody ? this.linker.memberOf(defined(file, inner), name) : undefined;
    if (sibling?.is === 'definition' && sibling.file.path === file.path && sibling.definition.head[0] < offset)
      return guessed(sibling);
    const member = code.dialect?.hasImplicitThis ? this.implicitMember(file, name, offset, usage) : undefined;
    if (member && member.is !== 'unknown') return member;
    const global = this.linker.scopes.lookUp(file, name);
    if (!global || !member) return global;
    // It may be a member of a type that we did not find, and likely is if the file has such a method.
    return definitionsCalled(file, name).some(({ kind }) => kind === 'method') ? UNKNOWN : guessed(global);
  }

  /** `unknown` when a base that we cannot see may have it. */
  private implicitMember(file: FileFacts, name: string, offset: number, usage: Usage): Value | undefined {
    const isInheritable = /^[a-z_]/.test(name) || (usage === 'call' && codeIn(file).dialect?.family !== 'jvm');
    let doubt: Value | undefined = isInheritable && this.mayHaveOtherThis(file, offset) ? UNKNOWN : undefined;
    for (const type of this.typesAround(file, offset)) {
      if (type.is === 'definition' && type.definition.name === name) return type;
      const member = this.linker.memberOf(type, name, usage);
      // A constructor is not inherited: the name is that of the base itself.
      if (member?.is === 'definition' && member.definition.container === name) return this.linker.types.ownerOf(member);
      if (member?.is === 'definition' || member?.is === 'variable') return doubt ? guessed(member) : member;
      if (member && isInheritable) doubt = UNKNOWN;
    }
    return doubt;
  }

  /** In a body that a macro makes into a method, in a method whose type is not found, or in a Kotlin lambda. */
  private mayHaveOtherThis(file: FileFacts, offset: number): boolean {
    const code = codeIn(file);
    const [inner] = code.definitionsAround(offset);
    if (!inner) return false;
    const isInBlock = (code.blocksAround(offset)[0]?.open ?? 0) > inner.head[1];
    return (
      /^[A-Z_]{2,}$/.test(inner.name) ||
      (inner.kind === 'method' && !this.thisAt(file, offset)) ||
      (isInBlock && code.dialect?.rebindsThis === true)
    );
  }

  /** The innermost first. */
  private typesAround(file: FileFacts, offset: number): Value[] {
    const code = codeIn(file);
    const around = code.blocksAround(offset).flatMap(({ open }): Value | [] => {
      const base = code.dialect?.family === 'jvm' ? ANONYMOUS_CLASS.exec(code.before(open))?.[1] : undefined;
      // What the class itself overrides is not looked for.
      return base === undefined ? [] : guessed(this.resolvePath(file, splitPath(base), 0));
    });
    let type = this.thisAt(file, offset);
    for (; type && around.length < MAX_NESTING; type = this.linker.types.ownerOf(type))
      if (TYPE_KINDS.has(type.definition.kind) || type.definition.kind === 'module') around.push(type);
    return around;
  }

  /** The type whose code an offset lies in. */
  private thisAt(file: FileFacts, offset: number): Defined | undefined {
    const code = codeIn(file);
    const isScript = code.dialect?.family === 'javascript';
    for (const definition of code.definitionsAround(offset)) {
      const { kind, name, head } = definition;
      const own = defined(file, definition);
      const isConstructor = isScript && kind === 'function' && /^[A-Z]/.test(name);
      const isType = TYPE_KINDS.has(kind) || isConstructor || (kind === 'module' && code.dialect?.reopensTypes);
      const owner = isType ? own : this.linker.types.ownerOf(own);
      const isOfLiteral = isScript && owner !== undefined && isValue(owner.definition.kind);
      if (!isType && kind !== 'method' && kind !== 'property' && !isOfLiteral) continue;
      // A `function` has a `this` of its own, unless it is bound.
      const isFunction = ({ open }: Bracket): boolean => open > head[1] && ANONYMOUS_FUNCTION.test(code.before(open));
      return owner && isScript && code.blocksAround(offset).some(isFunction) ? guessed(owner) : owner;
    }
    return undefined;
  }
}
