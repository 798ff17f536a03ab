// A new entry of a list, such as an error code, belongs wherever all the entries around it stand.

import { codeIn, findWord } from '../../analysis/links/code.js';
import { findLines } from '../../analysis/links/uses.js';
import type { ReviewFinding } from '../../common/schema/review.js';
import { findFilesWithWord, mayUse } from '../../snapshot/catalog/symbol-lookup.js';
import { isWrittenAsCode } from '../../snapshot/index/words.js';
import type { ChangedFile } from '../../work/changes/model.js';
import type { Impact } from './impact.js';
import { isCurrent } from './stale/standing.js';

/** How many neighbours a file must hold. The nearest are asked for, and it must hold them all. */
const NEIGHBOURS = { least: 4, most: 6 };
const MAX_ENTRIES = 10;
/** Names that have more homes than this are merely in use. */
const MAX_HOMES = 4;
/** Indent and keywords, a name, and the sign after it. */
const ENTRY = /^(\s*(?:[a-z]+ ){0,4}["']?)([A-Za-z_]\w{3,})(["']?\s?(?:[:=(,<{]|$))/;

interface Entry {
  name: string;
  line: number;
  /** What stands around the name. Entries of one list have the same. */
  shape: string;
}

const readEntries = (text: string): Entry[] =>
  text.split(/\r?\n/).flatMap((row, at) => {
    const [, before, name, after] = ENTRY.exec(row) ?? [];
    return name && isWrittenAsCode(name) ? { name, line: at + 1, shape: `${before}\0${after}` } : [];
  });

function findHomes(impact: Impact, { path }: ChangedFile, entry: Entry, old: readonly Entry[]): ReviewFinding[] {
  const { snapshot } = impact;
  const distance = ({ line }: Entry): number => Math.abs(line - entry.line);
  const alike = old.filter(({ shape }) => shape === entry.shape).sort((a, b) => distance(a) - distance(b));
  const names = [...new Set(alike.map(({ name }) => name))].slice(0, NEIGHBOURS.most);
  const [nearest] = names;
  if (!nearest || names.length < NEIGHBOURS.least) return [];
  const homes = findFilesWithWord(snapshot, nearest)
    .filter((one) => one.path !== path && isCurrent(one) && names.every((name) => mayUse(snapshot, one, name)))
    .map((one) => snapshot.facts(one))
    .filter(({ text }) => names.every((name) => findWord(text, name).length > 0));
  return (homes.length > MAX_HOMES ? [] : homes)
    .filter((home) => !impact.changed.has(home.path) && findWord(home.text, entry.name).length === 0)
    .map((home) => ({
      code: 'missing_companion',
      severity: 'info',
      path: home.path,
      lines: findLines(home, nearest).slice(0, 1),
      because: path,
      because_line: entry.line,
      message: `${entry.name} is new in ${path}, and may belong here too: ${nearest} and the ${names.length - 1} other entries nearest to it are here.`,
    }));
}

export function findNeighboursHomes(impact: Impact, changed: ChangedFile): ReviewFinding[] {
  const [old, file] = [impact.oldFile(changed), impact.file(changed.path)];
  if (!old || !file || impact.snapshot.objectAt(changed.path)?.role !== 'code') return [];
  const entries = readEntries(file.text);
  const kept = entries.filter(({ line }) => !impact.isAdded(file.path, line));
  const names = new Set(entries.map(({ name }) => name));
  const gone = readEntries(old.text).filter(({ name }) => !names.has(name));
  // An entry that is renamed belongs only where its old name stood.
  const replacesOne = (line: number): boolean =>
    changed.hunks.some(
      ({ oldFirst, oldCount, newFirst, newCount }) =>
        newFirst <= line &&
        line < newFirst + newCount &&
        gone.some((entry) => oldFirst <= entry.line && entry.line < oldFirst + oldCount),
    );
  const isImported = (line: number): boolean =>
    file.imports.bindings.some(
      ({ kind, start, end }) =>
        kind === 'import' && codeIn(file).lineAt(start) <= line && line <= codeIn(file).lineAt(end - 1),
    );
  // A name that the rest of the repository knows already is a use, and no new entry.
  const isNew = ({ name, line }: Entry): boolean =>
    impact.isAdded(file.path, line) &&
    !replacesOne(line) &&
    !isImported(line) &&
    findWord(old.text, name).length === 0 &&
    impact.now.project.definers(name).every((path) => impact.changed.has(path));
  return entries
    .filter(isNew)
    .slice(0, MAX_ENTRIES)
    .flatMap((entry) => findHomes(impact, changed, entry, kept));
}
