import { sumOf } from '../../common/base/collections.js';
import { asksNothing, findDiscussedFlags, reportsOrOrders } from '../../common/formats/request-kind.js';
import { symbolCountOf } from '../../snapshot/index/bm25.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { IN_DIRECTORY, IN_FILE_NAME } from '../../snapshot/index/term-vector.js';
import { isWrittenAsCode } from '../../snapshot/index/words.js';
import type { Contender } from './contenders.js';
import type { Query } from './query.js';
import type { Scored } from './scoring.js';
import type { Held } from './word-sums.js';

// A prompt is a task when it points at some file. Small talk shares words with code too, but seldom a rare word with
// a file's name, or two with one file's definitions.

const LOOKED_AT = 8;
/** What a word that only one file holds is worth, by where it stands there. A task needs 1. */
const EVIDENCE = { asCode: 2, wholeName: 3.2, name: 1.2, defined: 1.15, body: 0.2, aside: 0.2 };
const NEEDED_OF_A_REPORT = 0.7;
/** In a handful of files no word is common. */
const LEAST_SIZE = 100;

function evidenceOf({ held, mentions, naming, document }: Contender, query: Query): number {
  const { path, frame, module, member, titleSymbol, symbol } = mentions;
  if (path || frame || module || member) return 1;
  const isCode = (name: string): boolean =>
    isWrittenAsCode(name) || [`${name}()`, `\`${name}\``].some((marked) => query.mentioned.text.includes(marked));
  if ([titleSymbol, symbol].some((named) => named && isCode(named.written))) return 1;
  const isAsked = document.role === 'code' || query.priors[document.role] > 1;
  const size = Math.max(query.corpus.index.size, LEAST_SIZE);
  const placeOf = ({ term, inAnyForm }: Held): keyof typeof EVIDENCE => {
    if (!term.isJoined && isWrittenAsCode(term.word)) return 'asCode';
    if (!isAsked) return 'aside';
    if (document.role === 'manifest') return 'wholeName';
    if ([term, ...term.forms].some((form) => form.term === naming.subjectTerm)) return 'wholeName';
    if (inAnyForm & (IN_FILE_NAME | IN_DIRECTORY)) return 'name';
    return symbolCountOf(inAnyForm) > 0 ? 'defined' : 'body';
  };
  return sumOf(held, (one) => {
    const { isTelling, word, frequency, forms } = one.term;
    if (!isTelling || /^\d+$/.test(word)) return 0;
    const holders = Math.max(1, frequency, ...(one.counts ? [] : forms.map((form) => form.frequency)));
    return EVIDENCE[placeOf(one)] * (1 - Math.log(holders) / Math.log(size));
  });
}

const MAX_FLAGS = 10;

/** The index drops a flag's dashes, so only the text tells `--force` from "force". */
function holdsFlag({ document }: Contender, flags: readonly string[], { corpus }: Query): boolean {
  if (flags.length === 0 || document.role !== 'code') return false;
  return new RegExp(`(?:${flags.slice(0, MAX_FLAGS).join('|')})(?![\\w-])`).test(corpus.factsOf(document).text);
}

export function isTask(intent: string, query: Query, ranked: readonly Scored<Searchable>[]): boolean {
  if (asksNothing(intent)) return false;
  const needed = reportsOrOrders(intent) ? NEEDED_OF_A_REPORT : 1;
  const best = ranked.slice(0, LOOKED_AT).map(({ candidate }) => candidate);
  if (best.some((file) => evidenceOf(file, query) >= needed)) return true;
  const flags = findDiscussedFlags(intent);
  return best.some((file) => holdsFlag(file, flags, query));
}
