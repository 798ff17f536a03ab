import type { Code } from '../code.js';
import type { Dialect } from '../dialects.js';
import { type Declaration, TYPE_KINDS } from '../value.js';
import type { Bracket } from './brackets.js';
import { MAX_NESTING } from './ranges.js';

export const COLON = /[?!]?[ \t]*:(?![:=])\s*/y;
export const EQUALS = /[ \t]*:?=(?![=>~])\s*/y;
/** Python's `a: Final = b` leaves the type to the value. */
const NO_TYPE = /: ?(?:\w+\.)?(?:Final|ClassVar)(?= ?=)/y;
export const LOOP = /(?:\s*,\s*\w+){0,16}\)?\s+(?:of|in)\s+/y;
/** What lies between a name and its type in Go. */
export const SPACE_BEFORE_TYPE = /(?:\s*,\s*\w+){0,16}[ \t]+(?=[\w*[.])/y;
const BODY_FOLLOWS = /\)\s*(?:=>|->|\{|throws\b|:[^;=()]{1,200}(?:\{|=>))/y;
const CONTROL = /\b(?:if|while|for|switch|with|match|elif|return)\s*$/;
const IN_CONDITION = /\b(?:if|for|switch|while) [^\n{]*$/;
const UP_TO_BODY = /[^\n]{0,400}(?=\{[ \t\r]*\n)/y;
const UP_TO_ELSE_BODY = /\} else\b[^\n]{0,400}(?=\{[ \t\r]*\n)/y;

type Scope = Declaration['scope'];

/** One place at which a name is written, and what stands around it. */
export class Site {
  readonly before: string;
  readonly bracket: Bracket | undefined;
  readonly opener: string;

  constructor(
    readonly code: Code,
    readonly dialect: Dialect,
    readonly start: number,
    readonly end: number,
  ) {
    this.before = code.before(start);
    this.bracket = code.bracketAround(start);
    this.opener = this.bracket ? (code.text[this.bracket.open] as string) : '';
  }

  /** The offset after what a sticky pattern matches behind the name, or behind `from`. */
  past(pattern: RegExp, from = this.end): number | undefined {
    const length = this.code.lengthAt(pattern, from);
    return length < 0 ? undefined : from + length;
  }

  isBefore(pattern: RegExp): boolean {
    return this.past(pattern) !== undefined;
  }

  get name(): string {
    return this.code.text.slice(this.start, this.end);
  }

  /** The bracket around it, as if that were a name. */
  get outer(): Site | undefined {
    return this.bracket && new Site(this.code, this.dialect, this.bracket.open, this.bracket.close + 1);
  }

  get isInType(): boolean {
    const [inner] = this.code.definitionsAround(this.start);
    const isDirect = !this.bracket || this.bracket.open <= (inner?.head[1] ?? 0);
    return inner !== undefined && TYPE_KINDS.has(inner.kind) && isDirect;
  }

  get isInParameters(): boolean {
    if (!this.bracket || this.opener !== '(') return false;
    const before = this.code.before(this.bracket.open);
    return (
      this.dialect.beforeParameters?.test(before) ??
      (this.past(BODY_FOLLOWS, this.bracket.close) !== undefined && !CONTROL.test(before))
    );
  }

  /** With the type and the value that follow the name. */
  declare(is: Declaration['is'], more?: Partial<Declaration>): Declaration {
    const untyped = this.past(NO_TYPE);
    const type = untyped ? undefined : this.past(this.dialect.types === 'after' ? SPACE_BEFORE_TYPE : COLON);
    const loop = this.past(LOOP);
    const ofValue =
      loop === undefined ? { value: this.past(EQUALS, untyped) } : { value: loop, takes: { element: true as const } };
    return { is, start: this.start, scope: more?.scope ?? this.blockScope(), type, ...ofValue, ...more };
  }

  /** As a field among a type's members, and else as a local. */
  declareHere(more?: Partial<Declaration>): Declaration {
    return this.declare(this.isInType ? 'field' : 'local', more);
  }

  blockScope(): Scope {
    const { code, start, dialect } = this;
    if (dialect.assignmentDeclares) {
      const around = code.definitionsAround(start).find(({ kind }) => kind === 'function' || kind === 'method');
      return around ? code.offsetsOf(around) : [0, code.text.length];
    }
    // A declaration in the head of a loop is seen in its body.
    if (this.opener === '(' && dialect.types !== 'after') return this.parameterScope();
    const [block] = code.blocksAround(start);
    if (!block) return [0, code.text.length];
    return [dialect.hoists ? block.open : start, this.endOfConditional() ?? block.close];
  }

  /** From the parentheses around it to the end of the body that follows them. */
  parameterScope(): Scope {
    const { code } = this;
    const { open, close } = this.bracket ?? { open: this.start, close: this.end };
    const defined = code
      .definitionsAround(open)
      .find(({ head, kind }) => head[0] <= open && open < head[1] && kind !== 'constant' && kind !== 'variable');
    if (defined) return [open, code.offsetsOf(defined)[1]];
    return [open, code.endOfExpression(this.past(/\)?\s*(?:\([^()]{0,400}\)\s*)?/y, close) ?? close)];
  }

  /** What `if a := b; c {` and `if let Some(a) = b {` declare ends with that statement. */
  private endOfConditional(): number | undefined {
    let end: number | undefined;
    let body = IN_CONDITION.test(this.before) ? this.past(UP_TO_BODY) : undefined;
    for (let branch = 0; body !== undefined && branch < MAX_NESTING; branch++) {
      end = this.code.closeOf(body);
      body = this.past(UP_TO_ELSE_BODY, end);
    }
    return end;
  }
}
