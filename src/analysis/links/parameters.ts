// A function's parameters and a call's arguments.

import type { Definition } from '../../snapshot/facts/definitions.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import { type Code, codeIn, findWord } from './code.js';
import { dialectOf } from './dialects.js';
import type { Defined } from './value.js';

export interface Parameter {
  /** As it is written, without its layout. */
  text: string;
  name?: string;
  isOptional: boolean;
  /** It takes any number of arguments. */
  isRest: boolean;
  /** In Python: it can be given only by its name. */
  isNamedOnly: boolean;
}

/** The items between a pair of brackets. A comma in `<…>` parts types, and nothing in a call. */
export function splitItems(code: Code, open: number, hasTypes: boolean): string[] {
  const { text } = code;
  const close = code.closeOf(open);
  const hasAngles = code.dialect?.family !== 'go' && code.dialect?.family !== 'python';
  const items: string[] = [];
  let [from, angles] = [open + 1, 0];
  for (let at = from; at <= close; at++) {
    const char = text[at] as string;
    if (at === close || (char === ',' && angles === 0)) {
      items.push(text.slice(from, at).trim());
      from = at + 1;
    } else if ('([{'.includes(char)) at = Math.min(code.closeOf(at), close - 1);
    else if (char === '<' && hasAngles && (hasTypes || code.lengthAt(TYPE_ARGUMENTS, at) > 0)) angles++;
    else if (char === '>' && angles > 0 && !'=-'.includes(text[at - 1] as string)) angles--;
  }
  return items.filter((item) => item !== '');
}

const TYPE_ARGUMENTS = /(?<=[\w:.])<[^()=]{1,200}>(?=[\s(.:,)>]|$)|<\w[^()]{0,200}>(?=\()/y;

/** The offset of the parenthesis that opens a definition's parameters. */
export function findParameterList(file: FileFacts, { name, head }: Definition): number | undefined {
  const code = codeIn(file);
  const written = code.text.slice(...head);
  const isReceiver = (at: number): boolean =>
    code.bracketAround(head[0] + at)?.open === head[0] + written.indexOf('(') && written.includes('(');
  const named = findWord(written, name).find((at) => !isReceiver(at));
  if (named === undefined) return undefined;
  const from = head[0] + named + name.length;
  const length = code.lengthAt(BEFORE_PARAMETERS, from);
  return length < 0 ? undefined : from + length;
}

const BEFORE_PARAMETERS =
  /[?!]?\s*(?::[^=(]{1,120}(?==))?(?:[=:]\s*(?:async\s*)?(?:function\b\s*\*?\s*[\w$]*\s*)?)?(?:<[^(]{0,400}>|\[[^(]{0,400}\])?\s*(?=\()/y;
const RECEIVER = /^(?:&(?:'\w+ )?)?(?:mut )?self\b|^this\b|^void$/;

const INNERMOST_BRACKETS = /[({[<][^()[\]{}<>]*[)}\]>]/g;
const MAX_BRACKET_DEPTH = 8;

/** `a: List[int] = []` becomes `a: List = `. */
function withoutBrackets(item: string): string {
  let rest = item;
  for (let depth = 0; depth < MAX_BRACKET_DEPTH; depth++) rest = rest.replace(INNERMOST_BRACKETS, '');
  return rest;
}

/** Without the receiver. Nothing for what is not called, or whose parameters are not in parentheses. */
export function readParameters(file: FileFacts, definition: Definition): Parameter[] | undefined {
  const open =
    definition.kind === 'function' || definition.kind === 'method' ? findParameterList(file, definition) : undefined;
  if (open === undefined) return undefined;
  const code = codeIn(file);
  const { family } = dialectOf(file.path) ?? {};
  const isPython = family === 'python';
  const isBound =
    isPython &&
    definition.kind === 'method' &&
    !/@staticmethod\s+(?:@.*\s+)*$/.test(code.before(definition.head[0], 300));
  const items = splitItems(code, open, true).filter(
    (item, at) =>
      item !== '/' &&
      (at > 0 || !(isPython ? isBound && !item.startsWith('*') : family !== 'go' && RECEIVER.test(item))),
  );
  const star = isPython ? items.findIndex((item) => item.startsWith('*')) : -1;
  return items.flatMap((item, at): Parameter[] => {
    const bare = withoutBrackets(item.replace(/[=-]>/g, ''));
    const parameter = {
      text: item.replace(/\s+/g, ''),
      name: /^\**(\w+)/.exec(item)?.[1],
      isOptional: /=|^\w+\?|: void$/.test(bare) || item.startsWith('#[cfg'),
      isRest: /\.\.\.|^\*|^(?:params|vararg) /.test(bare),
      isNamedOnly: star >= 0 && (at > star || item.startsWith('**')),
    };
    return item === '*' ? [] : [parameter];
  });
}

/** The parameter list without its layout. Nothing for what is not called. */
export const parametersOf = (file: FileFacts, definition: Definition): string | undefined =>
  readParameters(file, definition)
    ?.map(({ text, isNamedOnly }) => (isNamedOnly ? `*${text}` : text))
    .join();

/** Whether one of the old overloads has no equal among today's. */
export const haveOtherParameters = (old: readonly Defined[], now: readonly Defined[]): boolean =>
  old.some((was) => now.every((is) => parametersOf(is.file, is.definition) !== parametersOf(was.file, was.definition)));
