import { type Static, Type } from '@sinclair/typebox';
import { component, count, enumeration, optionalText, ref, text } from './fields.js';
import { Certainty } from './symbols.js';

const MapRole = enumeration('MapRole', 'Why the map points at a file.', {
  match: 'It is among the next best files.',
  use: 'It uses a definition that the task names or changes.',
  test: 'It is likely to need a change, or to catch a mistake.',
});

export const MapRow = component('MapRow', 'A place that the context points at without giving it.', {
  path: text('The file or, with `files`, a directory.'),
  role: ref(MapRole, 'Why it is here.'),
  line: Type.Optional(count('Where to look.')),
  lines: Type.Optional(Type.Array(count('A line.'), { description: 'For a use: its first 50 lines.' })),
  definition: optionalText('The definition that matched, or that is used.'),
  certainty: Type.Optional(ref(Certainty, 'For a use: how surely it is one.')),
  files: Type.Optional(count('When too many files use a name: how many of them lie under this directory.')),
  command: optionalText('For a test: the command that runs it, in the directory of `command_from`.'),
  command_from: optionalText('The file that says so.'),
  reason: text('The same, in words.'),
});
export type MapRow = Static<typeof MapRow>;
