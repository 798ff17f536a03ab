import { hash } from 'node:crypto';
import { codeIn } from '../../analysis/links/code.js';
import { readParameters } from '../../analysis/links/parameters.js';
import { groupBy } from '../../common/base/collections.js';
import { lowerBound } from '../../common/base/order.js';
import { isProgramSource } from '../../common/formats/file-types.js';
import { type Definition, definitionAt } from '../../snapshot/facts/definitions.js';
import { FileFacts } from '../../snapshot/facts/file-facts.js';
import { type Claim, findClaims } from './claims.js';
import { hunksBetween, splitLines } from './line-diff.js';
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
  claims: readonly Claim[];
}

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const MAX_CODE_LINE = 500;

export const opaqueEdit = (unreadable: UnreadableReason): Edit => ({
  unreadable,
  hunks: [],
  definitions: [],
  uses: [],
  claims: [],
});

/** The parameter list without its layout. Nothing for what is not called. */
const parametersOf = (file: FileFacts, definition: Definition): string | undefined =>
  readParameters(file, definition)
    ?.map(({ text }) => text)
    .join();

interface Side {
  file: FileFacts;
  lines: string[];
  definitions: readonly Definition[];
}

const isCalled = ({ kind }: Pick<Definition, 'kind'>): boolean => kind === 'function' || kind === 'method';

function touchedDefinitions(hunks: readonly Hunk[], old: Side, now: Side): TouchedDefinition[] {
  const keyOf = ({ container, name }: Definition): string => `${container ?? ''} ${name}`;
  const innermost = (side: Side, first: 'oldFirst' | 'newFirst', count: 'oldCount' | 'newCount'): string[] => {
    const owners = new Array<Definition | undefined>(side.lines.length + 1);
    const widestFirst = side.definitions.toSorted((a, b) => b.lines[1] - b.lines[0] - (a.lines[1] - a.lines[0]));
    for (const definition of widestFirst) owners.fill(definition, definition.lines[0], definition.lines[1] + 1);
    return hunks.flatMap((hunk) =>
      owners
        .slice(hunk[first], hunk[first] + hunk[count])
        .flatMap((owner, at) => (owner && side.lines[hunk[first] + at - 1]?.trim() ? keyOf(owner) : [])),
    );
  };
  const [before, after] = [groupBy(old.definitions, keyOf), groupBy(now.definitions, keyOf)];
  const functions = new Set(
    old.definitions.filter((one) => isCalled(one) && one.name !== one.container).map(({ name }) => name),
  );
  const keys = new Set([
    ...innermost(now, 'newFirst', 'newCount'),
    ...innermost(old, 'oldFirst', 'oldCount'),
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
    const kept = new Set(is.map((definition) => parametersOf(now.file, definition)));
    const hasLostOne = was.some((definition) => !kept.has(parametersOf(old.file, definition)));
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

const withoutCr = (text: string): string => text.replaceAll('\r\n', '\n');

const linesToCompare = (text: string, ignoresCr: boolean): string[] => splitLines(ignoresCr ? withoutCr(text) : text);

const digestedHunks = (old: readonly string[], now: readonly string[]): EditHunk[] =>
  hunksBetween(old, now).map((hunk) => {
    const added = now.slice(hunk.newFirst - 1, hunk.newFirst - 1 + hunk.newCount);
    return { ...hunk, digest: hash('sha1', withoutCr(added.join('')), 'base64') };
  });

/** As `diffTexts`, for a file of which only the lines are compared. */
export const diffLines = (oldText: string, newText: string, ignoresCr: boolean): Edit => ({
  hunks: digestedHunks(linesToCompare(oldText, ignoresCr), linesToCompare(newText, ignoresCr)),
  definitions: [],
  uses: [],
  claims: [],
});

/** With `ignoresCr`, line ends are no difference: git may convert those of a working file when it is committed. */
export function diffTexts(path: string, oldText: string, newText: string, ignoresCr: boolean): Edit {
  const [old, now] = [oldText, newText].map((text): Side => {
    const file = FileFacts.ofText(path, text);
    return { file, lines: linesToCompare(text, ignoresCr), definitions: file.definitions };
  }) as [Side, Side];
  const hunks = digestedHunks(old.lines, now.lines);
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
    uses: isProgramSource(path) ? namesInAddedCode(hunks, now.file) : [],
    claims: findClaims(now.file, now.lines, added),
  });
}
