// The lines of today's files that would mean a lost name, had it not been lost.

import { importAt, resolveUse, typeOfReceiver } from '../../../analysis/links/breaks.js';
import { codeIn, findName } from '../../../analysis/links/code.js';
import { findDeclarations } from '../../../analysis/links/declarations.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import { findPublicListings } from '../../../analysis/links/judge.js';
import type { Linker } from '../../../analysis/links/linker.js';
import { type Use, UseFinder } from '../../../analysis/links/uses.js';
import type { Value } from '../../../analysis/links/value.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { isWrittenAsCode } from '../../../snapshot/index/words.js';
import { isSample } from '../finding.js';
import type { Impact } from '../impact.js';
import type { Loss } from './losses.js';

/** Where the old tree cannot lead to the definition, a use is known by its receiver, or by having none in the file that lost it. */
function findUsesByForm({ now }: Impact, file: FileFacts, { changed, name, isMember, owner }: Loss): Use[] {
  const code = codeIn(file);
  const mayBeBare = file.path === changed.path && (!isMember || code.dialect?.hasImplicitThis === true);
  return [...findName(code, name), ...(isMember ? [] : findPublicListings(file, name))].flatMap((start): Use | [] => {
    const use: Use = {
      path: file.path,
      line: code.lineAt(start),
      certainty: 'sure',
      isExact: true,
      start,
      end: start + name.length,
    };
    const isDeclared =
      findDeclarations(file, name).some((one) => one.start === start) ||
      file.definitions.some((one) => one.name === name && one.lines[0] === use.line);
    if (isDeclared || importAt(file, use)) return [];
    const { receiver } = resolveUse(now, file, use);
    if (!receiver) return mayBeBare ? use : [];
    const type = typeOfReceiver(now, receiver);
    const isOwner = (one: Value): boolean =>
      one.is === 'definition' && one.file.path === changed.path && one.definition.name === owner && !one.isGuess;
    return type.is === 'definition' && !type.isGuess && now.types.lineage(type).some(isOwner) ? use : [];
  });
}

/** A test's double may keep a name that the product has given up. */
export const isStillInProduct = ({ scopes }: Linker, name: string): boolean =>
  scopes.definitionsOf(name).some(({ file }) => !isSample(file.path));

export function findOldUses(impact: Impact, loss: Loss): Use[] {
  const { name, changed, old, target, overloads, owner } = loss;
  const isOwn = target.file === old;
  const isOwnerRenamed = isOwn && owner !== target.definition.container;
  // What is patched onto another's object has a name that we do not own.
  const isOfOurType = impact.before.types.ownerOf(target) !== undefined;
  // A use that is tied by its name alone counts once a rename has left no definition of that name, unless it is a plain word.
  const isNameGone =
    loss.isMember &&
    isOfOurType &&
    loss.heir !== undefined &&
    isWrittenAsCode(name) &&
    !isStillInProduct(impact.now, name);
  const finder = new UseFinder(impact.before, name, overloads);
  return [...new Set([...finder.findFiles(), ...impact.now.project.holders(name)])].flatMap((path) => {
    const file = dialectOf(path) && impact.file(path);
    if (!file) return [];
    if (path === changed.path || isOwnerRenamed) return isOwn ? findUsesByForm(impact, file, loss) : [];
    const linker = impact.beforeFor(path);
    const uses = (linker === impact.before ? finder : new UseFinder(linker, name, overloads)).usesIn(file);
    // What is asked of today's tree is asked of the old one too, so that a form which we misread is no break.
    const held = (use: Use): boolean => resolveUse(linker, file, use).value?.is === 'definition';
    return uses.filter(
      (use) =>
        !use.isDefinition &&
        use.certainty === 'sure' &&
        (use.isExact ? held(use) : isNameGone || (loss.isMember && isOfOurType && held(use))),
    );
  });
}
