import { type Static, Type } from '@sinclair/typebox';
import { audienceFields } from './context-request.js';
import {
  component,
  count,
  dependentFields,
  enumeration,
  input,
  listOf,
  optionalText,
  pageSize,
  ref,
  text,
  texts,
  treeFields,
} from './fields.js';

export const USES_PAGE = 200;

const CERTAINTY_MEANINGS = {
  sure: "It is code, and is tied to this definition: by an import, its package, its own file or the receiver's type.",
  possible: 'It is code with that name, and nothing ties it or rules it out.',
  text: 'It is a comment, a string, a document, or a name that is bound to another definition.',
};
export const Certainty = enumeration('Certainty', 'How surely a line uses a definition.', CERTAINTY_MEANINGS);
export type Certainty = keyof typeof CERTAINTY_MEANINGS;
/** The surest first. */
export const CERTAINTIES = Object.keys(CERTAINTY_MEANINGS) as Certainty[];

export const SymbolDefinition = component('SymbolDefinition', 'Where a name is defined.', {
  path: text('The file.'),
  name: text('The name.'),
  kind: text('`function`, `method`, `class`, `type`, `constant` or the like.'),
  lines: Type.Array(count('A line.'), { minItems: 2, maxItems: 2, description: 'Its first and last line.' }),
  container: optionalText('The definition that it belongs to.'),
  signature: text('Its head, on one line.'),
});
export type SymbolDefinition = Static<typeof SymbolDefinition>;

export const SymbolUse = component(
  'SymbolUse',
  'A line that holds a name as a whole word, or another name of its definition.',
  {
    repository: dependentFields.row,
    path: text('The file.'),
    line: count('The line.'),
    text: text('Its text, shortened around the name.'),
    within: optionalText('The definition that it lies in.'),
    certainty: Type.Optional(ref(Certainty, 'How surely it uses one of `definitions`.')),
  },
);
export type SymbolUse = Static<typeof SymbolUse>;

export const Symbols = component('Symbols', "A name's definitions and uses, or a file's outline.", {
  definitions: listOf(SymbolDefinition, 'By path and line; 5,000 at most.'),
  uses: listOf(SymbolUse, 'The surest first, and code before tests and documents.'),
  total_uses: count('How many uses there are, past `limit` too.'),
  imports: Type.Optional(texts('For an outline: the files that it imports.')),
  imported_by: Type.Optional(texts('For an outline: the files that import it.')),
  dependents: dependentFields.answer,
  note: optionalText('For an empty answer, or under `dependents`: what could not be seen.'),
});
export type Symbols = Static<typeof Symbols>;

export const SymbolsRequest = input({
  name: Type.Optional(
    Type.String({
      minLength: 1,
      maxLength: 500,
      description: 'A name, such as `total`, `Order.total` or `Order::total`.',
    }),
  ),
  path: optionalText('A file to outline. With `name`, the file or directory to look in.'),
  defined_in: optionalText('With `name`: the file, or directory, whose definition is meant.'),
  certainty: Type.Optional(
    Type.Union(
      CERTAINTIES.map((word) => Type.Literal(word)),
      { description: 'With `name`: the least that is wanted. Without it no line is dropped.' },
    ),
  ),
  dependents: dependentFields.request,
  limit: pageSize(USES_PAGE, 10_000),
  ...audienceFields,
  ...treeFields,
});
export type SymbolsRequest = Static<typeof SymbolsRequest>;
