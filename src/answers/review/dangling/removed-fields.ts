// A field that is removed, and still read from a value of its type.

import { isSureToLack, makesNamesAtRunTime, resolveField, typeOfReceiver } from '../../../analysis/links/breaks.js';
import { codeIn, findWord } from '../../../analysis/links/code.js';
import { fieldsCalled } from '../../../analysis/links/declarations.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import type { Linker } from '../../../analysis/links/linker.js';
import { type Defined, defined, TYPE_KINDS, type Value } from '../../../analysis/links/value.js';
import type { ReviewFinding } from '../../../common/schema/review.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { findRenamedFields } from '../../../work/changes/lost-names.js';
import type { ChangedFile, Hunk } from '../../../work/changes/model.js';
import { causeOf, isSample, linesOf } from '../finding.js';
import type { Impact } from '../impact.js';

/** A word that more files hold is sought only in those that name its type too. */
const MAX_HOLDERS = 50;
/** Of one file's removed lines, this many words are looked at. */
const MAX_WORDS = 200;

/** The fields that the removed lines declare, each with its line. */
function findRemovedFields(old: FileFacts, hunks: readonly Hunk[]): { name: string; line: number }[] {
  const code = codeIn(old);
  const removed = hunks
    .filter(({ oldCount }) => oldCount > 0)
    .map(({ oldFirst, oldCount }) => code.offsetsOf({ lines: [oldFirst, oldFirst + oldCount - 1] }));
  const words = new Set(removed.flatMap((range) => code.text.slice(...range).match(/[A-Za-z_$][\w$]*/g) ?? []));
  return [...words].slice(0, MAX_WORDS).flatMap((name) => {
    const start = fieldsCalled(old, name).find((at) => removed.some(([from, to]) => from <= at && at < to));
    return start === undefined ? [] : { name, line: code.lineAt(start) };
  });
}

function typeAround(file: FileFacts, offset: number): Defined | undefined {
  const definition = codeIn(file)
    .definitionsAround(offset)
    .find(({ kind }) => TYPE_KINDS.has(kind));
  return definition && defined(file, definition);
}

/** The type of which a name is read as a member. */
function findOwner(linker: Linker, user: FileFacts, start: number, end: number): Value | undefined {
  const { value, receiver } = resolveField(linker, user, start, end);
  if (receiver) return typeOfReceiver(linker, receiver);
  const isBareField = !value && dialectOf(user.path)?.hasImplicitThis && user.text[end] !== '(';
  return isBareField ? typeAround(user, start) : undefined;
}

/** Whether a type had the field from the changed file, and surely lacks it now. Without a compiler, a subclass may give it. */
function hasLost(
  { now, before }: Impact,
  type: Defined,
  name: string,
  old: FileFacts,
  users: readonly FileFacts[],
): boolean {
  const isPlain = now.types
    .lineage(type)
    .every((one) => one.is === 'definition' && TYPE_KINDS.has(one.definition.kind));
  if (!isPlain || now.memberOf(type, name, 'field') !== undefined || !isSureToLack(now, type, name)) return false;
  const was = before.scopes.definitionsOf(type.definition.name).find(({ file }) => file.path === type.file.path);
  const member = was && before.memberOf(was, name, 'field');
  if (member?.is !== 'variable' || member.file !== old) return false;
  const holders = dialectOf(old.path)?.isDynamic
    ? users.flatMap((user) => fieldsCalled(user, name).flatMap((at) => typeAround(user, at) ?? []))
    : [];
  return !holders.some((holder) => now.types.isKindOf(holder, type));
}

export function findUsesOfRemovedFields(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  const { project } = impact.now;
  const { family, isDynamic } = dialectOf(changed.path) ?? {};
  const [old, file] = [impact.oldFile(changed), impact.file(changed.path)];
  if (!family || !old || !file || isSample(changed.path) || makesNamesAtRunTime(impact.now, file, true)) return [];
  const renamed = new Set(findRenamedFields(old, file, changed.hunks).map(({ name }) => name));
  const removed = findRemovedFields(old, changed.hunks).filter(({ name }) => !renamed.has(name));
  return removed.flatMap(({ name, line }) => {
    const holders = project.holders(name);
    const owner = old.definitions.findLast(({ kind, lines }) => TYPE_KINDS.has(kind) && lines[0] <= line);
    const near = new Set(holders.length > MAX_HOLDERS ? project.holders(owner?.name ?? '') : holders);
    const users = holders.flatMap(
      (path) => (near.has(path) && dialectOf(path)?.family === family && impact.file(path)) || [],
    );
    const isAdded = (user: FileFacts, at: number): boolean => impact.isAdded(user.path, codeIn(user).lineAt(at));
    const isOfAnotherType = (at: number): boolean => {
      const type = fieldsCalled(file, name).includes(at)
        ? typeAround(file, at)
        : findOwner(impact.now, file, at, at + name.length);
      return type?.is === 'definition' && type.definition.name !== owner?.name;
    };
    // An added line may give the type a member of that name again, in a form that we do not read.
    if (findWord(file.text, name).some((at) => isAdded(file, at) && !isOfAnotherType(at))) return [];
    const lostAt = (user: FileFacts): number[] =>
      findWord(codeIn(user).text, name).filter((at) => {
        const type = findOwner(impact.now, user, at, at + name.length);
        return type?.is === 'definition' && hasLost(impact, type, name, old, users);
      });
    const uses = users.map((user) => ({ user, offsets: lostAt(user) }));
    // Without a compiler, so may one in another file.
    if (isDynamic && uses.some(({ user, offsets }) => offsets.some((at) => isAdded(user, at)))) return [];
    return uses.flatMap(({ user, offsets }): ReviewFinding | [] => {
      const reads = offsets.map((at) => ({ line: codeIn(user).lineAt(at) }));
      if (reads.length === 0) return [];
      return {
        code: 'dangling_use',
        severity: 'warning',
        path: user.path,
        lines: linesOf(reads),
        definition: name,
        ...causeOf(impact, changed, line),
        message: `The field ${name} is gone from ${owner?.name ?? changed.path}, and is still used here.`,
      };
    });
  });
}
