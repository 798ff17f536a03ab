import { canImport, type Dependent, pathInDependent, withDependent } from '../../analysis/links/dependent.js';
import { Linker } from '../../analysis/links/linker.js';
import { type Project, projectOf } from '../../analysis/links/project.js';
import { isTopLevel } from '../../analysis/links/scopes.js';
import {
  compareCertainty,
  findDefined,
  findImporters,
  parseSymbol,
  type Use,
  UseFinder,
  withQualifier,
} from '../../analysis/links/uses.js';
import type { Defined } from '../../analysis/links/value.js';
import { whyUnknown } from '../../answers/compiler/explain/why-not.js';
import { didYouMean } from '../../answers/compiler/nearest-paths.js';
import { present, slices } from '../../common/base/collections.js';
import { cleanPath, containsPath } from '../../common/base/paths.js';
import { quoted, Refusal } from '../../common/base/refusal.js';
import { counted } from '../../common/base/text.js';
import { isBinaryName } from '../../common/formats/file-types.js';
import { type Servable, ServedText } from '../../common/redaction/served-text.js';
import {
  type SymbolDefinition,
  Symbols,
  SymbolsRequest,
  type SymbolUse,
  USES_PAGE,
} from '../../common/schema/symbols.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import { findFilesWithWord } from '../../snapshot/catalog/symbol-lookup.js';
import { type Definition, definitionAt } from '../../snapshot/facts/definitions.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import type { IndexedTree } from '../../snapshot/indexer/indexer.js';
import { Answer } from './answer.js';
import { findDependents } from './dependents.js';
import { type Call, inTurn, operation, withTree } from './operation.js';

const MAX_DEFINITIONS = 5000;
const MAX_LINE_LENGTH = 200;
const FILES_PER_TURN = 100;
const MAX_SUGGESTED = 5;

const definitionRow = (file: FileFacts, definition: Definition): Servable<SymbolDefinition> => {
  const { name, kind, lines, container } = definition;
  return {
    path: file.path,
    name,
    kind,
    lines,
    container,
    signature: ServedText.ofFile(file.path, file.signature(definition)),
  };
};

function around(line: string, name: string): string {
  const from = line.length > MAX_LINE_LENGTH ? Math.max(0, line.indexOf(name) - MAX_LINE_LENGTH / 2) : 0;
  return line.slice(from, from + MAX_LINE_LENGTH);
}

function useRow(file: FileFacts, { line, certainty, start, end }: Use): Servable<SymbolUse> {
  const name = file.text.slice(start, end);
  const text = file.body({ first: line, last: line }).reshaped((whole) => around(whole.trim(), name));
  return { path: file.path, line, text, within: definitionAt(file.definitions, line)?.name, certainty };
}

function unseenNote(snapshot: Snapshot): string {
  const unseen = [...snapshot.filesUnder('.')].filter(
    ({ path, objects }) => objects.length === 0 && !isBinaryName(path),
  );
  const count = unseen.length + snapshot.data.outsideCheckout.length;
  return `No indexed file holds that word. ${counted(count, 'file')} could not be seen: too large, generated, withheld, in a submodule or outside the checkout.`;
}

function outline(snapshot: Snapshot, input: SymbolsRequest, path: string): Servable<Symbols> {
  const whyDenied = snapshot.denier(input);
  const object = snapshot.objectAt(path);
  const why = whyDenied(path) ?? (snapshot.isDirectory(path) ? 'It is a directory; give a file' : undefined);
  if (!object || why)
    throw new Refusal(
      'not_found',
      `${quoted(path)} has no outline. ${why ? `${why}.` : whyUnknown(path, { snapshot, whyDenied })}`,
    );
  const [file, linker] = [snapshot.facts(object), new Linker(projectOf(snapshot))];
  const open = (paths: string[]): string[] | undefined => present(paths.filter((other) => !whyDenied(other)));
  return {
    definitions: file.definitions.slice(0, MAX_DEFINITIONS).map((definition) => definitionRow(file, definition)),
    imports: open(linker.scopes.importsOf(file)),
    imported_by: open(findImporters(linker, file.path).map((other) => other.path)),
    uses: [],
    total_uses: 0,
  };
}

/** Where a file has a function and a method of one name, the bare name is the function's: the method has `Type.name`. */
function withoutMethods(all: readonly Defined[]): readonly Defined[] {
  const others = all.filter(({ definition }) => definition.kind !== 'method');
  return others.some(({ file, definition }) => isTopLevel(file, definition)) ? others : all;
}

interface Found extends Use {
  snapshot: Snapshot;
  object: CatalogObject;
  repository?: string;
}

/** A common word is in thousands of files, so other requests get their turn in between. */
async function findInTurns(paths: readonly string[], call: Call, find: (path: string) => Found[]): Promise<Found[]> {
  const found: Found[][] = [];
  for (const some of slices(paths, FILES_PER_TURN)) found.push(await inTurn(call, () => some.flatMap(find)));
  return found.flat();
}

/** Another repository's comments and namesakes say nothing about ours, so only code that may be a use counts. */
async function findUsesIn(
  dependent: Dependent,
  library: Project,
  targets: readonly Defined[],
  call: Call,
): Promise<Found[]> {
  const { snapshot, repository } = dependent;
  const [first] = targets;
  if (!first) return [];
  const linker = new Linker(withDependent(library, dependent));
  const finder = new UseFinder(linker, first.definition.name, targets);
  return findInTurns(await inTurn(call, () => finder.findFiles()), call, (mounted) => {
    const path = pathInDependent(mounted);
    const isReached = path !== undefined && targets.some(({ file }) => canImport(dependent, path, file.path));
    const [file, object] = isReached ? [linker.project.file(mounted), snapshot.objectAt(path)] : [];
    if (!file || !object) return [];
    const uses = finder.usesIn(file).filter(({ certainty }) => certainty !== 'text');
    return uses.map((use) => ({ ...use, snapshot, object, repository }));
  });
}

async function lookUp(tree: IndexedTree, input: SymbolsRequest, under: string, call: Call): Promise<Servable<Symbols>> {
  const { snapshot } = tree;
  const { name, qualifier } = parseSymbol(input.name ?? '');
  const whyDenied = snapshot.denier(input);
  const isOpen = (path: string): boolean => containsPath(under, path) && !whyDenied(path);
  const linker = new Linker(projectOf(snapshot));
  const home = checkedPath(snapshot, 'defined_in', input.defined_in) ?? '.';
  const all = findDefined(linker.project, name).filter(({ file }) => !whyDenied(file.path));
  const atHome = all.filter(({ file }) => containsPath(home, file.path));
  const targets = home !== '.' && qualifier === undefined ? withoutMethods(atHome) : withQualifier(atHome, qualifier);
  if (targets.length === 0 && home !== '.') {
    const others = [...new Set(all.map(({ file }) => file.path))].slice(0, MAX_SUGGESTED);
    throw new Refusal('not_found', `${quoted(home)} does not define ${quoted(name)}.${didYouMean(others)}`);
  }
  const finder = new UseFinder(linker, name, targets);
  const files = new Map(findFilesWithWord(snapshot, name).map((object) => [object.path, object]));
  const uses = await findInTurns(finder.findFiles().filter(isOpen), call, (path) => {
    const object = files.get(path) ?? snapshot.objectAt(path);
    return object ? finder.usesIn(snapshot.facts(object)).map((use) => ({ ...use, snapshot, object })) : [];
  });
  const dependents = input.dependents ? await findDependents(tree, input, call) : undefined;
  const elsewhere: Found[][] = [];
  for (const dependent of dependents?.found ?? [])
    elsewhere.push(await findUsesIn(dependent, linker.project, targets, call));
  const least = { certainty: input.certainty ?? 'text' };
  const standing = ({ object: { role } }: Found): number =>
    role === 'code' ? 0 : role === 'prose' || role === 'record' ? 2 : 1;
  const others = [uses, ...elsewhere]
    .flat()
    .filter((use) => !(use.isDefinition && use.isExact) && compareCertainty(use, least) <= 0)
    .sort((a, b) => compareCertainty(a, b) || standing(a) - standing(b));
  const definitions = targets.filter(({ file }) => isOpen(file.path) || home !== '.');
  const notes = [
    ...(definitions.length + uses.length === 0 ? [unseenNote(snapshot)] : []),
    ...(dependents?.diagnostics ?? []).map(({ message }) => message),
  ];
  return {
    definitions: definitions.slice(0, MAX_DEFINITIONS).map(({ file, definition }) => definitionRow(file, definition)),
    uses: others
      .slice(0, input.limit ?? USES_PAGE)
      .map((use) => ({ repository: use.repository, ...useRow(use.snapshot.facts(use.object), use) })),
    total_uses: others.length,
    dependents: present(dependents?.found.map(({ repository }) => repository)),
    note: present(notes.join(' ')),
  };
}

function checkedPath(snapshot: Snapshot, field: string, written: string | undefined): string | undefined {
  const path = written === undefined ? undefined : cleanPath(written);
  if (written === undefined || path !== undefined) return path && snapshot.storedPath(path);
  throw new Refusal(
    'invalid_input',
    `\`${field}\` is ${quoted(written)}. Give a path relative to the root, with no \`..\` segment.`,
  );
}

export const symbolsOperation = operation({
  id: 'objects.symbols',
  path: '/symbols',
  tool: 'majordomus_symbols',
  summary: 'Find where a name is defined and used, or outline a file',
  description:
    'With `name`, its definitions and every other line that holds it as a whole word, each with how surely it is a use. With `path` alone, that file’s definitions, its imports and the files that import it.',
  input: SymbolsRequest,
  output: Symbols,
  example: { name: 'refundTotal' },
  exampleOn: ({ path }) => ({ path }),
  handle(input, call) {
    if (!input.name?.trim() && input.path === undefined)
      throw new Refusal('invalid_input', 'Give a `name` to look up, or a `path` to outline.');
    return withTree(input, call, async (tree, attempt) => {
      const { snapshot } = tree;
      const path = checkedPath(snapshot, 'path', input.path) ?? '.';
      return new Answer<Symbols>(
        input.name?.trim() ? await lookUp(tree, input, path, attempt) : outline(snapshot, input, path),
      );
    });
  },
});
