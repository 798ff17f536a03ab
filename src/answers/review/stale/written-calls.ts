// Calls that the change writes, and that do not fit what they call. After a rebase, that is what a collision has become.

import { definedIn, isBuiltInMember, isPlainScript, readArguments, whyMisfit } from '../../../analysis/links/breaks.js';
import { codeIn, isDecorated } from '../../../analysis/links/code.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { definitionNamedAt } from '../../../analysis/links/judge.js';
import type { Linker } from '../../../analysis/links/linker.js';
import { readParameters } from '../../../analysis/links/parameters.js';
import { isGetter } from '../../../analysis/links/types.js';
import type { Defined } from '../../../analysis/links/value.js';
import { groupBy } from '../../../common/base/collections.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { findLanguage } from '../../../snapshot/facts/languages/table.js';
import { type Check, linesOf } from '../finding.js';
import type { Impact } from '../impact.js';
import { findOverrides } from '../overrides.js';

/** Each costs a resolution. */
const MAX_CALLS = 2000;
/** With its type arguments, if any. Neither after `new`, which may run something else, nor in an attribute of Rust. */
const CALL = /(?<![\w$])([A-Za-z_$][\w$]*)(?:(?:::)?<[^()\n]{1,200}>)?(?=\()(?<!\bnew \w+|#!?\[[^\]]{0,200})/g;
/** Elsewhere a name may have extensions that are not in sight, or arguments outside its parentheses. */
const LANGUAGES = new Set(['go', 'java', 'javascript', 'python', 'rust']);
/** How a test, or a comment, says that a call is wrong on purpose. */
const ON_PURPOSE = /raises|throw|@ts-|type: ignore|TypeError/i;
const LINES_ABOVE = 4;

interface Call {
  file: FileFacts;
  name: string;
  start: number;
  line: number;
}

const isChecked = (path: string): boolean => LANGUAGES.has(findLanguage(path, '')?.name ?? '') && !isPlainScript(path);

function listWrittenCalls(impact: Impact, file: FileFacts): Call[] {
  const code = codeIn(file);
  return [...code.text.matchAll(CALL)].flatMap(({ 0: written, 1: name = '', index: start }) => {
    const line = code.lineAt(start);
    const close = code.closeOf(start + written.length);
    if (!impact.isAdded(file.path, line, code.lineAt(close)) || impact.now.project.definers(name).length === 0)
      return [];
    // A script's type or object may have a method that is no definition.
    const isHead = code.dialect?.family === 'javascript' && code.lengthAt(/\)(?::| \{)/y, close) > 0;
    return isHead || isBuiltInMember(file.path, name) || definitionNamedAt(code, name, start)
      ? []
      : { file, name, start, line };
  });
}

/** Whether its parameters alone say how it is called: no overload, no decorator, and no type that it is given. */
function isAsWritten(called: Defined): boolean {
  const { file, definition } = called;
  if (!isChecked(file.path) || definedIn(file, definition).length > 1 || isDecorated(file, definition)) return false;
  if (dialectOf(file.path)?.family !== 'javascript') return true;
  const isTyped = readParameters(file, definition)?.every(({ text }) => /[:=]/.test(text)) === true;
  return isTyped && !isGetter(called) && !file.signature(definition).includes(`${definition.name}:`);
}

/** In Java, a base or a subclass may have another method of its name. */
function mayBeOverloaded({ types, scopes }: Linker, called: Defined): boolean {
  const owner = dialectOf(called.file.path)?.overloads && types.ownerOf(called);
  if (!owner) return false;
  const isKin = (other: Defined | undefined): boolean =>
    other !== undefined &&
    other.definition !== owner.definition &&
    (types.isKindOf(other, owner) || types.isKindOf(owner, other));
  return (
    types.lineage(owner).some(({ is }) => is !== 'definition') ||
    scopes.definitionsOf(called.definition.name).some((one) => isKin(types.ownerOf(one)))
  );
}

function explainMisfit({ now }: Impact, { file, name, start, line }: Call): string | undefined {
  const end = start + name.length;
  const call = readArguments(file, { end });
  const { value, receiver } = call && !call.mayBeMore ? now.resolveAt(file, start, end) : {};
  if (!call || value?.is !== 'definition' || value.isGuess) return undefined;
  const why = whyMisfit(call, value);
  if (!why || !isAsWritten(value) || mayBeOverloaded(now, value)) return undefined;
  if (findOverrides(now, value).some((one) => !whyMisfit(call, one))) return undefined;
  // A method that is called through its type is given its receiver too.
  const isThroughType =
    receiver?.is === 'definition' && !/^(?:javascript|jvm)$/.test(dialectOf(file.path)?.family ?? '');
  if (isThroughType && !whyMisfit({ ...call, positional: call.positional - 1 }, value)) return undefined;
  const code = codeIn(file);
  const around = code.offsetsOf({ lines: [Math.max(1, line - LINES_ABOVE), code.lineAt(call.end)] });
  return ON_PURPOSE.test(file.text.slice(...around)) ? undefined : why;
}

export const findMisfitCalls: Check = ({ impact }) => {
  const calls: Call[] = [];
  for (const { path } of impact.change.files) {
    const file = calls.length < MAX_CALLS && isChecked(path) ? impact.file(path) : undefined;
    if (file) calls.push(...listWrittenCalls(impact, file).slice(0, MAX_CALLS - calls.length));
  }
  const misfits = calls.map((call) => ({ ...call, why: explainMisfit(impact, call) })).filter(({ why }) => why);
  return [...groupBy(misfits, ({ file, name }) => `${file.path}\0${name}`).values()].map((own): ReviewFinding => {
    const { file, name, line, why } = own[0] as (typeof misfits)[number];
    return {
      code: 'stale_call',
      severity: 'warning',
      path: file.path,
      lines: linesOf(own),
      definition: name,
      because: file.path,
      because_line: line,
      message: `${name} ${why} here.`,
    };
  });
};
