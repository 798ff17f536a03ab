import { sumOf } from '../base/collections.js';
import { symbolCountOf } from './bm25.js';
import type { Candidate, Held } from './candidates.js';
import type { Searchable } from './document.js';
import type { Question } from './question.js';
import type { Scored } from './scoring.js';
import { IN_DIRECTORY, IN_FILE_NAME } from './term-vector.js';

// A prompt is a task when it points at some file. Small talk shares words with code too, but not with a file's name,
// and not two rare words with one file's definitions.

const LOOKED_AT = 8;
const SLASH_COMMAND = /^\/[\w:-]+(?:\s|$)/;
const WRITTEN_AS_CODE = /[a-z0-9][A-Z]|[A-Z]{2}[a-z]|[_.]/;
/** What a word gives, for where the file holds it. */
const EVIDENCE = { wholeName: 1.5, name: 0.9, defined: 0.6, body: 0.3 };
const ENOUGH = 1;

function evidenceOf({ held, mentions, naming, document }: Candidate, question: Question): number {
  const { path, frame, module, member, titleSymbol, symbol } = mentions;
  if (path || frame || module || member) return ENOUGH;
  if ([titleSymbol, symbol].some((named) => named && WRITTEN_AS_CODE.test(named.written))) return ENOUGH;
  const isAsked = document.role === 'code' || question.priors[document.role] > 1;
  const size = Math.max(question.corpus.index.size, 40);
  const worthOf = ({ term, inAnyForm }: Held): number => {
    if (!term.isTelling || /^\d+$/.test(term.word)) return 0;
    const rarity = Math.min(1, Math.log(size / Math.max(1, term.frequency)) / Math.log(20));
    const isWhole = naming.subjectTerm === term.term || term.forms.some((form) => form.term === naming.subjectTerm);
    if (!isAsked) return rarity * EVIDENCE.body * 0.5;
    if (isWhole) return Math.max(rarity, 0.4) * EVIDENCE.wholeName;
    if (inAnyForm & (IN_FILE_NAME | IN_DIRECTORY)) return rarity * EVIDENCE.name;
    return rarity * (symbolCountOf(inAnyForm) > 0 ? EVIDENCE.defined : EVIDENCE.body);
  };
  return sumOf(held, worthOf);
}

export const isTask = (intent: string, question: Question, ranked: readonly Scored<Searchable>[]): boolean =>
  !SLASH_COMMAND.test(intent.trim()) &&
  ranked.slice(0, LOOKED_AT).some(({ candidate }) => evidenceOf(candidate, question) >= ENOUGH);
