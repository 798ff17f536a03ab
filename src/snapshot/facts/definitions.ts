import { type Header, headerAt } from './languages/header.js';
import { isOnlyScope, isValue, kindOf, placeInside } from './languages/kinds.js';
import { type DefinitionSyntax, form, type Language, NAME, type Nesting } from './languages/language.js';
import { BLANK, CONTINUED, FILLER, type MaskedCode } from './languages/masked-code.js';

export interface Definition {
  name: string;
  kind: string;
  /** From 1. `first` holds the name, except that a C `typedef` of a nameless struct is named on its last line. */
  lines: [first: number, last: number];
  /** The definition around it, or the type that it is declared for. */
  container?: string;
  /** Where its head is in the text, up to its body. */
  head: [start: number, end: number];
}

/** A definition whose end has not been reached. */
interface Open {
  /** Of the braces around its first line. */
  outerDepth?: number;
  definition: Definition;
  indent: number;
  /** The braces that were open before it, if they tell where it ends. */
  depth: number | undefined;
  /** Of a group: the form of each line in it. */
  entries?: DefinitionSyntax[];
}

const MAX_LINE_LENGTH = 600;
const GROUP_ENTRY = form`${NAME}`;
const CLOSER = /[)\]}>]|end\b/y;
/** Lines that stand at a definition's own indent, or left of it, and do not end it. */
const INTERRUPTION =
  /\{|#|(?:rescue|ensure|where)\b|\w+:[ \t\r]*\n(?<!(?:try|else|finally|except):\s+)|[)\]}>][^\n]{0,200}[{([][ \t\r]*\n/y;

function isAt(pattern: RegExp, { code, firsts }: MaskedCode, line: number): boolean {
  pattern.lastIndex = firsts[line] as number;
  return pattern.test(code);
}

interface Found {
  kind: string;
  groups: Partial<Record<'name' | 'type' | 'keyword' | 'owner', string>>;
  header: Header;
}

function formAt(
  source: MaskedCode,
  line: number,
  forms: readonly DefinitionSyntax[],
  place: Nesting,
  { blocks }: Language,
): Found | undefined {
  const { code, firsts, ends } = source;
  const start = firsts[line] as number;
  const end = ends[line] as number;
  if (end - start > MAX_LINE_LENGTH || end - start < 2) return undefined;
  for (const { pattern, kind: given, places, afterParameters, isOneLine } of forms) {
    if (places && !places.includes(place)) continue;
    pattern.lastIndex = start;
    const groups = pattern.exec(code)?.groups;
    if (!groups) continue;
    const kind = given ?? kindOf(groups.keyword as string);
    if (isValue(kind) || isOneLine)
      return {
        kind,
        groups,
        header: { end, lastLine: line, afterParameters: undefined, opensBrace: isOneLine === true },
      };
    const header = headerAt(source, line, afterParameters ? Math.min(end, pattern.lastIndex - 1) : start, blocks);
    const after = header.afterParameters;
    if (!afterParameters || (after !== undefined && afterParameters.test(code.slice(after, after + 300))))
      return { kind, groups, header };
  }
  return undefined;
}

/** The definitions of a file of program source, by first line. */
export function findDefinitions(text: string, source: MaskedCode, language: Language): Definition[] {
  const { firsts, indents, depths } = source;
  const definitions: Definition[] = [];
  const open: Open[] = [];
  const closeFrom = (place: number, last: number): void => {
    for (const { definition } of open.splice(place)) definition.lines[1] = last + 1;
  };
  let previous = 0;
  for (let line = 0; line < firsts.length; line++) {
    const indent = indents[line] as number;
    if (indent === BLANK) continue;
    for (let inner = open.at(-1); inner && inner.depth === undefined && indent <= inner.indent; inner = open.at(-1)) {
      if (!isValue(inner.definition.kind) && isAt(INTERRUPTION, source, line)) break;
      closeFrom(open.length - 1, indent === inner.indent && isAt(CLOSER, source, line) ? line : previous);
    }
    const outer = open.at(-1);
    const depth = depths && (depths[line - 1] ?? 0);
    const place = findNesting(outer, indent, depth, language);
    const forms = outer?.entries && indent <= outer.indent + 4 ? outer.entries : language.forms;
    const found = indent === CONTINUED ? undefined : formAt(source, line, forms, place, language);
    if (found) {
      const { kind, groups, header } = found;
      const container = groups.owner ?? outer?.definition.name;
      const isMethod = kind === 'function' && (groups.owner !== undefined || place === 'member');
      const definition: Definition = {
        name: unquoted(groups.name ?? groups.type ?? '', text, source, line),
        kind: isMethod ? 'method' : kind,
        lines: [line + 1, header.lastLine + 1],
        ...(container ? { container } : {}),
        head: [firsts[line] as number, header.end],
      };
      // The `get` and `set` of a descriptor are its property, and no definitions of their own.
      const isAccessor = outer?.definition.kind === 'property' && /^(?:[gs]et|value)$/.test(definition.name);
      if (!isOnlyScope(kind) && !isAccessor) definitions.push(definition);
      const opened: Open = { definition, indent, depth: header.opensBrace ? depth : undefined, outerDepth: depth };
      if (kind === 'group') opened.entries = [{ pattern: GROUP_ENTRY, kind: kindOf(groups.keyword as string) }];
      open.push(opened);
      line = header.lastLine;
    }
    if (depths) {
      const left = depths[line] as number;
      if (left < (depth as number) || found) {
        let at = open.length - 1;
        for (; at >= 0 && (open[at]?.depth ?? left) >= left; at--)
          if (open[at]?.depth !== undefined) closeFrom(at, line);
      }
      // A value ends with its semicolon, however far the next line is indented.
      const inner = open.at(-1);
      const isValueHere = inner && isValue(inner.definition.kind) && inner.outerDepth === left;
      if (isValueHere && source.code.slice(firsts[line], source.ends[line]).trimEnd().endsWith(';'))
        closeFrom(open.length - 1, line);
    }
    previous = line;
  }
  closeFrom(0, previous);
  return definitions;
}

function findNesting(outer: Open | undefined, indent: number, depth: number | undefined, language: Language): Nesting {
  if (!outer)
    return indent === 0 || language.nestsAtTop || (language.blocks === 'braces' && depth === 0) ? 'top' : 'local';
  const place = placeInside(outer.definition.kind);
  // Deeper than a type's own braces lies a body that has no name, such as an initializer's.
  const isDeeper = outer.depth !== undefined && (depth as number) > outer.depth + 1;
  return isDeeper && !(place === 'top' && language.nestsAtTop) ? 'local' : place;
}

/** The innermost definition that holds `line`. */
export function definitionAt(definitions: readonly Definition[], line: number): Definition | undefined {
  return definitions.findLast(({ lines: [first, last] }) => first <= line && line <= last);
}

export const qualifiedName = ({ name, container }: Pick<Definition, 'name' | 'container'>): string =>
  container ? `${container}.${name}` : name;

/** A name that a string gives is masked in the code, and is read from the text. */
function unquoted(name: string, text: string, { code, firsts }: MaskedCode, line: number): string {
  if (!name.startsWith(FILLER)) return name;
  const start = code.indexOf(name, firsts[line]);
  return text.slice(start, start + name.length - 1);
}
