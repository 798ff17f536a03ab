// The ways to declare a variable, a parameter or a field.

import type { Declaration } from '../value.js';
import { COLON, EQUALS, LOOP, type Site, SPACE_BEFORE_TYPE } from './site.js';

const MORE_NAMES = /(?:\s*,\s*\*?\w+){0,16}[ \t]*/y;
const ENDS_TYPED = /\s*(?:[;,)]|=(?![=>])|:(?!:)|\{\s*(?:get|set|init)|in\b|[A-Z_]{4,40}\()/y;
const MODIFIERS = String.raw`(?:(?:public|private|protected|readonly|static|declare|override|pub(?:\(\w+\))?|mut|ref|val|var|vararg|@\w+(?:\([^()]*\))?)\s+)*`;
const STARTS_ITEM = new RegExp(String.raw`[({[,]\s*${MODIFIERS}(?:\.\.\.|\*{1,2}|&)?\$?$`);
const STARTS_MEMBER = new RegExp(String.raw`(?:^|[\n{;,])\s*${MODIFIERS}#?$`);
const STARTS_NAMES = /(?:^|[\n;{]|\b(?:if|for|switch|case))[ \t]*(?:\*?\w+\s*,\s*)*\$?$/;
const DECLARES = /\b(?:let|const|var|val)\s+(?:mut\s+|(?:\w+,\s*)*)$/;
const DECLARES_PATTERN = /\b(?:let|const|var|val|for)\s+(?:[A-Z][\w:]*\s*)?$/;
const OF_THIS = /\b(?:this|self|cls)(?:\.|->)#?$|(?<![@\w])@$/;
const QUALIFIED = /(?:(?<!\.)\.|::|\S->)\s*$/;
const TYPE_BEFORE =
  /(?<![\w.\\$])(?!(?:return|new|throw|case|else|goto|in|is|as|await|yield|echo|delete|instanceof|extends|implements|throws|import|using|class|struct|enum|final|static|const)\b)[?\\]?[A-Za-z_][\w.:\\]*(?:<(?:[^<>();=]|<(?:[^<>();=]|<[^<>();=]*>)*>)*>)?(?:\[\]|\?| ?\.\.\.)*(?:\s+[*&]*|(?<=\.\.\.)|[*&]+\s+(?:const )?)\$?$/;
const MAX_PATTERN_DEPTH = 4;

type Form = (site: Site) => Declaration | false | undefined;

/** `let a`, and each line of Go's `var (…)`. */
const afterKeyword: Form = (site) => {
  const isInGroup = site.opener === '(' && /\n\s*$/.test(site.before) && /\bvar $/.test(site.outer?.before ?? '');
  const isDeclared = site.dialect.types !== 'before' && (DECLARES.test(site.before) || isInGroup);
  return isDeclared && site.declareHere();
};

/** `Order a` */
const afterType: Form = (site) => {
  const { code, dialect, start } = site;
  // In the body of a C++ function, `Order a(1)` is a variable.
  const isConstructed = (): boolean =>
    dialect.family === 'c' &&
    site.isBefore(/\(/y) &&
    code
      .definitionsAround(start)
      .slice(0, 1)
      .some(({ kind, head }) => /^(?:function|method)$/.test(kind) && head[1] < start) &&
    !/\b(?:void|extern) [^;{]*$/.test(site.before);
  const type =
    dialect.types === 'before' && (site.isBefore(ENDS_TYPED) || isConstructed()) && TYPE_BEFORE.exec(site.before);
  if (!type) return undefined;
  const more = { type: site.start - type[0].length, ...(site.isInParameters && { scope: site.parameterScope() }) };
  return site.opener === '(' ? site.declare('local', more) : site.declareHere(more);
};

/** `f(a) {`, or the label of an argument in `f(a = 1)`. */
const parameter: Form = (site) => {
  const { types, family } = site.dialect;
  if (site.opener !== '(' || !STARTS_ITEM.test(site.before)) return undefined;
  const isAnnotated = family === 'javascript' && site.isBefore(COLON);
  if (!isAnnotated && !site.isInParameters)
    return types !== 'after' && (site.isBefore(EQUALS) || site.isBefore(COLON)) && site.declare('key');
  // The first word of `Order a` is a type, and so is each of Go's bare names.
  const isType =
    types === 'before' ? !site.isBefore(/\s*[,)=]/y) : types === 'after' && !site.isBefore(SPACE_BEFORE_TYPE);
  const isUnnamed = family === 'c';
  return !isType && !isUnnamed && site.declare('local', { scope: site.parameterScope() });
};

/** `a => …`, `|a| …` and `lambda a: …` */
const lambdaParameter: Form = (site) => {
  const { lambda } = site.dialect;
  if (!lambda?.before.test(site.before) || !site.isBefore(lambda.after)) return undefined;
  const isInBars = site.before.includes('|') && !site.isBefore(/\s*[=-]>/y);
  const last =
    site.bracket?.close ??
    (isInBars ? site.blockScope()[1] : site.code.endOfExpression(site.past(lambda.after) ?? site.end));
  return site.declare('local', { scope: [site.start, last], ...(!isInBars && { type: undefined }) });
};

/** `const { a } = b` and `let Some(a) = b` */
const destructured: Form = (site) => {
  if (!site.bracket) return undefined;
  const key = /[{,]\s*(\w+)\s*:\s*$/.exec(site.before)?.[1];
  if (site.isBefore(/[?!]?[ \t]*[:({]/y) || !(key ?? STARTS_ITEM.test(site.before))) return undefined;
  let pattern = site.outer;
  for (let depth = 0; pattern && depth < MAX_PATTERN_DEPTH; depth++, pattern = pattern.outer) {
    const isParameter = site.opener !== '(' && STARTS_ITEM.test(pattern.before) && pattern.isInParameters;
    const isMatchArm = site.dialect.family === 'rust' && pattern.isBefore(/\s*=>/y) && /^[a-z]/.test(site.name);
    if (isMatchArm)
      return { is: 'local', start: site.start, scope: [site.start, site.code.endOfExpression(pattern.end)] };
    if (isParameter || (DECLARES_PATTERN.test(pattern.before) && site.dialect.types === 'colon')) {
      const whole = pattern.declare('local', isParameter ? { scope: pattern.parameterScope() } : {});
      const { start } = site;
      if (depth === 0 && site.opener === '{' && !whole.takes)
        return { ...whole, start, takes: { member: key ?? site.name } };
      return depth === 0 && /(?:Some|Ok)$/.test(pattern.before)
        ? { ...whole, start }
        : { is: 'local', start, scope: whole.scope };
    }
    if (!/[{[(,:]\s*$/.test(pattern.before)) break;
  }
  return undefined;
};

/** Python's `with a() as b` and `except A as b`. */
const afterAs: Form = (site) => {
  if (!site.dialect.assignmentDeclares || !/\bas\s+\$?$/.test(site.before)) return undefined;
  const given = /(?<=\b(?:with|except) )[^\n]*$/.exec(site.before)?.[0];
  // `__enter__` may give anything.
  return site.declare('local', {
    type: undefined,
    value: given ? site.start - given.length : undefined,
    isGuess: true,
  });
};

/** `for a in b` */
const inLoop: Form = (site) => {
  const others = /\bfor\s+\(?((?:\w+\s*,\s*)*)$/.exec(site.before)?.[1];
  if (others === undefined || !site.isBefore(LOOP)) return undefined;
  const comprehension = site.dialect.assignmentDeclares && site.bracket;
  return site.declare('local', {
    ...((others !== '' || site.isBefore(/\s*,/y)) && { value: undefined }),
    ...(comprehension && { scope: [comprehension.open, comprehension.close] }),
  });
};

/** Go's `a, b := c` */
const shortDeclaration: Form = (site) => {
  const value = site.dialect.types === 'after' ? site.past(/:=\s*/y, site.past(MORE_NAMES)) : undefined;
  if (value === undefined || !STARTS_NAMES.test(site.before)) return undefined;
  const isFirst = !/,\s*$/.test(site.before);
  const range = site.past(/range\s+/y, value);
  return site.declare(
    'local',
    range === undefined
      ? { type: undefined, value: isFirst ? value : undefined }
      : { type: undefined, value: isFirst ? undefined : range, takes: { element: true } },
  );
};

/** `a = b` where that declares, and the later names of `let a = 1, b = 2`. */
const assigned: Form = (site) => {
  const { before, dialect } = site;
  if (site.opener === '(') return site.dialect.assignmentDeclares && site.isBefore(/ :=/y) && site.declare('local');
  if (dialect.hoists) return /,\s*$/.test(before) && site.isBefore(EQUALS) && site.declareHere();
  if (!dialect.assignmentDeclares) return undefined;
  const value = site.past(EQUALS, site.past(MORE_NAMES));
  const isAnnotated = dialect.family === 'python' && !site.bracket && site.isBefore(/:[ \t]*[\w"]/y);
  if ((value === undefined && !isAnnotated) || !STARTS_NAMES.test(before)) return undefined;
  const isAlone = !/,\s*$/.test(before) && !site.isBefore(/\s*,/y);
  return site.declareHere(isAnnotated ? {} : { type: undefined, value: isAlone ? value : undefined });
};

/** A variant of an enum is reached as a field is. */
const variant: Form = (site) =>
  site.opener === '{' &&
  /[{,\]]\s*$/.test(site.before) &&
  site.isBefore(/\s*[,;({}=]/y) &&
  site.isInType &&
  site.code.definitionsAround(site.start)[0]?.kind === 'enum' &&
  site.declare('field', { type: undefined, value: undefined });

/** A field of a type, or a key of a literal. */
const member: Form = (site) => {
  const { before, dialect } = site;
  if (site.opener !== '{' || dialect.family === 'python') return undefined;
  if (dialect.types === 'after' && /\bstruct\s*$/.test(site.outer?.before ?? ''))
    return STARTS_NAMES.test(before) && site.isBefore(SPACE_BEFORE_TYPE) && site.declare('field');
  const isAnnotated = site.isBefore(COLON);
  if (!(isAnnotated || site.isBefore(EQUALS)) || !STARTS_MEMBER.test(before)) return undefined;
  return site.isInType ? site.declare('field') : isAnnotated && site.declare('key');
};

/** An attribute of JSX, and a method of a literal or a function that is defined in the middle of a line. */
const inScript: Form = (site) => {
  if (site.dialect.family !== 'javascript') return undefined;
  const open = site.past(/\??\s*(?=\()/y);
  if (open !== undefined && /\bfunction[\s*]+$/.test(site.before))
    return site.declare('local', { type: undefined, value: undefined });
  const isMethod =
    open !== undefined &&
    site.opener === '{' &&
    site.past(/\)[ \t]*[{:]/y, site.code.closeOf(open)) !== undefined &&
    /[{,;]\s*(?:(?:async|static|[gs]et) )?$/.test(site.before);
  const isAttribute = site.isBefore(/=["{]/y) && /\s$/.test(site.before);
  return (isMethod || isAttribute) && site.declare('key', { type: undefined, value: undefined });
};

/** The first that fits decides. */
const FORMS = [
  variant,
  afterKeyword,
  afterType,
  parameter,
  lambdaParameter,
  destructured,
  afterAs,
  inLoop,
  shortDeclaration,
  assigned,
  member,
  inScript,
];

/** What a name declares. Nothing when it is a use. */
export function declarationAt(site: Site): Declaration | undefined {
  const near = site.before.slice(-12);
  if (OF_THIS.test(near)) {
    const isAnnotated = site.dialect.family === 'python' && site.isBefore(/:[^=\n]{1,200}=/y);
    return site.dialect.isDynamic && (site.isBefore(EQUALS) || isAnnotated) ? site.declare('field') : undefined;
  }
  if (QUALIFIED.test(near)) return undefined;
  for (const form of FORMS) {
    const declaration = form(site);
    if (declaration) return declaration;
  }
  return undefined;
}
