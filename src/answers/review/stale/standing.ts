// Where some words still stand in the tests, documents and settings that should say what is true today.

import { codeIn, findWord } from '../../../analysis/links/code.js';
import { groupBy } from '../../../common/base/collections.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import { findFilesWithWord } from '../../../snapshot/catalog/symbol-lookup.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { linesOf } from '../finding.js';
import type { Impact } from '../impact.js';

const HISTORY =
  /(?:^|\/)(?:\.?change(?:s|logs?|sets?)|history|news(?:fragments)?|releases?(?:[-_]?notes?)?|whats-?new|migrat(?:ion|ing)\w*|upgrad\w+|deprecat\w+|blog|versioned_docs)(?:[-_./]|$)|\.pot?$/i;

export function isCurrent({ path, role, kind, ticket }: CatalogObject): boolean {
  return role !== 'generated' && !HISTORY.test(path) && !ticket?.isFinished && !/^(?:session|adr)$/.test(kind);
}

export interface Place {
  path: string;
  lines: number[];
}

/** Of the lines that the change did not write, those that `accepts` takes. */
export function findStanding(
  impact: Impact,
  words: string,
  accepts: (file: FileFacts, offset: number) => boolean,
  { inCodeToo = false } = {},
): Place[] {
  const files = findFilesWithWord(impact.snapshot, words).filter(
    (one) => (inCodeToo || one.role !== 'code') && isCurrent(one),
  );
  const places = files.flatMap((object) => {
    const file = impact.snapshot.facts(object);
    return findWord(file.text, words)
      .filter((offset) => accepts(file, offset))
      .map((offset) => ({ path: file.path, line: codeIn(file).lineAt(offset) }))
      .filter(({ path, line }) => !impact.isAdded(path, line));
  });
  return [...groupBy(places, ({ path }) => path)].map(([path, own]) => ({ path, lines: linesOf(own) }));
}
