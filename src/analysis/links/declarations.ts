// Where a file declares a variable, a parameter or a field, and what it says of its type.

import { remember } from '../../common/base/collections.js';
import type { Derivation, FileFacts } from '../../snapshot/facts/file-facts.js';
import { codeIn, definitionsCalled, findWord } from './code.js';
import { declarationAt } from './syntax/forms.js';
import { countUpTo, type Range } from './syntax/ranges.js';
import { Site } from './syntax/site.js';
import { type Declaration, type Defined, isVariable, type Variable } from './value.js';

export { TYPE_KINDS } from './value.js';

const DECLARATIONS: Derivation<Map<string, Declaration[]>> = { compute: () => new Map(), bytes: () => 4000 };

/** Every declaration of a name in a file, in order. */
export function findDeclarations(file: FileFacts, name: string): Declaration[] {
  const code = codeIn(file);
  const { dialect } = code;
  if (!dialect) return [];
  return remember(file.derive(DECLARATIONS), name, () =>
    findWord(code.text, name).flatMap(
      (start) => declarationAt(new Site(code, dialect, start, start + name.length)) ?? [],
    ),
  );
}

/** Those that start between two offsets. */
export function declarationsBetween(file: FileFacts, name: string, [from, to]: Range): Declaration[] {
  const all = findDeclarations(file, name);
  const count = (offset: number): number => countUpTo(all, offset, ({ start }) => start);
  return all.slice(count(from - 1), count(to));
}

/** Of a variable, also of one that is a definition. */
export function declarationOf(value: Defined | Variable): Declaration | undefined {
  if (value.is === 'variable') return value.declaration;
  return isVariable(value)
    ? declarationsBetween(value.file, value.definition.name, value.definition.head)[0]
    : undefined;
}

/** The offsets at which a file declares a field of a name. */
export const fieldsCalled = (file: FileFacts, name: string): number[] =>
  findDeclarations(file, name).flatMap(({ is, start }) => (is === 'field' ? start : []));

/** Whether a file has a field of a name, and no definition of it. */
export const declaresField = (file: FileFacts, name: string): boolean =>
  fieldsCalled(file, name).length > 0 && definitionsCalled(file, name).length === 0;
