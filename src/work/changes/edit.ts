import { hash } from 'node:crypto';
import { codeIn } from '../../analysis/links/code.js';
import { parametersOf } from '../../analysis/links/parameters.js';
import { groupBy } from '../../common/base/collections.js';
import { lowerBound } from '../../common/base/order.js';
import { isProgramSource } from '../../common/formats/file-types.js';
import { type Definition, definitionAt } from '../../snapshot/facts/definitions.js';
import type { Derivation, FileFacts } from '../../snapshot/facts/file-facts.js';
import { isValue } from '../../snapshot/facts/languages/kinds.js';
import { type Claim, findClaims } from './claims.js';
import { differingLines, hunksBetween, isAmongAdded } from './line-diff.js';
import { findLostNames, type LostName } from './lost-names.js';
import type { Hunk, TouchedDefinition, UnreadableReason } from './model.js';

export interface EditHunk extends Hunk {
  /** Of its new lines, to tell equal edits. */
  digest: string;
  /** The name of the definition that it lies in. */
  within?: string;
}

/** All that is kept of two texts of one file. */
export interface Edit {
  unreadable?: UnreadableReason;
  hunks: readonly EditHunk[];
  definitions: readonly TouchedDefinition[];
  /** The names in the code of the added lines. */
  uses: readonly string[];
  /** The parts of the paths and names that the added lines import. */
  imported: readonly string[];
  lostNames: readonly LostName[];
  claims: readonly Claim[];
}

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const MAX_CODE_LINE = 500;

const NO_CODE = { definitions: [], uses: [], imported: [], lostNames: [], claims: [] };

export const opaqueEdit = (unreadable: UnreadableReason): Edit => ({ ...NO_CODE, unreadable, hunks: [] });

const isCalled = ({ kind }: Pick<Definition, 'kind'>): boolean => kind === 'function' || kind === 'method';

const keyOf = ({ container, name }: Definition): string => `${container ?? ''} ${name}`;

const BY_KEY: Derivation<Map<string, Definition[]>> = {
  compute: ({ definitions }) => groupBy(definitions, keyOf),
  bytes: ({ size }) => 150 * size,
};

/** The innermost definitions that hold the lines of some runs. A blank line belongs to none. */
function ownersOf(file: FileFacts, runs: readonly [first: number, count: number][]): Definition[] {
  const from = runs[0]?.[0] ?? 0;
  const to = (runs.at(-1)?.[0] ?? 0) + (runs.at(-1)?.[1] ?? 0);
  const owners = new Array<Definition | undefined>(to - from);
  const near = file.definitions.filter(({ lines: [first, last] }) => first < to && last >= from);
  for (const definition of near.sort((a, b) => b.lines[1] - b.lines[0] - (a.lines[1] - a.lines[0])))
    owners.fill(definition, Math.max(0, definition.lines[0] - from), definition.lines[1] + 1 - from);
  return runs.flatMap(([first, count]) =>
    owners
      .slice(first - from, first - from + count)
      .flatMap((owner, at) => (owner && file.line(first + at).trim() ? owner : [])),
  );
}

function touchedDefinitions(hunks: readonly Hunk[], old: FileFacts, now: FileFacts): TouchedDefinition[] {
  const [before, after] = [old.derive(BY_KEY), now.derive(BY_KEY)];
  const functions = new Set(
    old.definitions.filter((one) => isCalled(one) && one.name !== one.container).map(({ name }) => name),
  );
  const keys = new Set([
    ...ownersOf(
      now,
      hunks.map(({ newFirst, newCount }) => [newFirst, newCount]),
    ).map(keyOf),
    ...ownersOf(
      old,
      hunks.map(({ oldFirst, oldCount }) => [oldFirst, oldCount]),
    ).map(keyOf),
    ...[...after.keys()].filter((key) => !before.has(key)),
    ...[...before.keys()].filter((key) => !after.has(key)),
  ]);
  return [...keys].map((key): TouchedDefinition => {
    const [was, is] = [before.get(key), after.get(key)];
    const overloads = (is ?? was) as Definition[];
    const isHit = ({ lines: [first, last] }: Definition): boolean => {
      const at = lowerBound(hunks.length, (place) => {
        const { newFirst, newCount } = hunks[place] as Hunk;
        return newFirst + newCount <= first;
      });
      return (hunks[at]?.newFirst ?? Number.POSITIVE_INFINITY) <= last + 1;
    };
    const { name, kind, container, lines } = overloads.find(isHit) ?? (overloads[0] as Definition);
    const isLocal = (container !== undefined && functions.has(container) && kind !== 'method') || undefined;
    if (!was || !is) return { name, container, isLocal, lines, change: was ? 'removed' : 'added' };
    const heads = new Set(is.map(({ head }) => now.text.slice(...head)));
    const isKept = (definition: Definition): boolean =>
      (heads.has(old.text.slice(...definition.head)) && !isValue(definition.kind)) ||
      is.some((other) => parametersOf(now, other) === parametersOf(old, definition));
    const hasLostOne = !was.every(isKept);
    return { name, container, isLocal, lines, change: hasLostOne ? 'signature' : 'edited' };
  });
}

function namesInAddedCode(hunks: readonly Hunk[], file: FileFacts): string[] {
  const code = codeIn(file);
  const added = hunks.flatMap(({ newFirst, newCount }) =>
    newCount > 0 ? code.text.slice(...code.offsetsOf({ lines: [newFirst, newFirst + newCount - 1] })).split('\n') : [],
  );
  return [...new Set(added.flatMap((line) => (line.length > MAX_CODE_LINE ? [] : (line.match(WORD) ?? []))))];
}

function wordsInAddedImports(hunks: readonly Hunk[], file: FileFacts): string[] {
  const code = codeIn(file);
  const added = file.imports.bindings.filter(({ start, end }) =>
    isAmongAdded(hunks, code.lineAt(start), code.lineAt(end - 1)),
  );
  return [...new Set(added.flatMap(({ module, name = '' }) => [...module.split(/[/.\\ ]/), name]))].filter(Boolean);
}

const withoutCr = (text: string): string => text.replaceAll('\r\n', '\n');

function digestedHunks(oldText: string, newText: string, ignoresCr: boolean): EditHunk[] {
  const { old, now, above } = ignoresCr
    ? differingLines(withoutCr(oldText), withoutCr(newText))
    : differingLines(oldText, newText);
  return hunksBetween(old, now).map(({ oldFirst, oldCount, newFirst, newCount }) => {
    const digest = hash('sha1', withoutCr(now.slice(newFirst - 1, newFirst - 1 + newCount).join('')), 'base64');
    return { oldFirst: above + oldFirst, oldCount, newFirst: above + newFirst, newCount, digest };
  });
}

/** As `diffTexts`, for a file of which only the lines are compared. */
export const diffLines = (oldText: string, newText: string, ignoresCr: boolean): Edit => ({
  ...NO_CODE,
  hunks: digestedHunks(oldText, newText, ignoresCr),
});

/** With `ignoresCr`, line ends are no difference: git may convert those of a working file when it is committed. */
export function diffTexts(old: FileFacts, now: FileFacts, ignoresCr: boolean): Edit {
  const hunks = digestedHunks(old.wholeText, now.wholeText, ignoresCr);
  const definitions = touchedDefinitions(hunks, old, now);
  const addedAt = new Set(
    definitions.flatMap(({ change, name, lines }) => (change === 'added' ? `${name} ${lines[0]}` : [])),
  );
  const added = addedAt.size > 0 ? now.definitions.filter(({ name, lines }) => addedAt.has(`${name} ${lines[0]}`)) : [];

  // A copy, since a piece of a text keeps the whole text alive.
  return structuredClone({
    hunks: hunks.map((hunk) => {
      const within =
        hunk.oldCount > 0 ? definitionAt(old.definitions, hunk.oldFirst) : definitionAt(now.definitions, hunk.newFirst);
      return { ...hunk, within: within?.name };
    }),
    definitions,
    uses: isProgramSource(now.path) ? namesInAddedCode(hunks, now) : [],
    imported: isProgramSource(now.path) ? wordsInAddedImports(hunks, now) : [],
    lostNames: findLostNames(old, now, hunks),
    claims: findClaims(now, added),
  });
}
