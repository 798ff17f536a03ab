import { idfOf } from '../../snapshot/index/bm25.js';
import type { History } from '../../snapshot/index/history.js';
import type { SearchIndex } from '../../snapshot/index/search-index.js';
import { IN_FILE_NAME } from '../../snapshot/index/term-vector.js';
import { termOfWord } from '../../snapshot/index/words.js';
import { isPresumedCommon, rarityInMessages } from './history-scores.js';
import type { QueryTerm } from './terms.js';
import { abbreviate, inflect } from './word-forms.js';

/** Another term that stands for a word of the title, in the fields of the mask `fields`. */
interface WordForm {
  term: number;
  fields: number;
  frequency: number;
}

export interface WeightedTerm extends QueryTerm {
  /** How many documents hold it. */
  frequency: number;
  idf: number;
  /** `idf`, raised for a term that the query repeats and lowered for one that says little. */
  weight: number;
  forms: WordForm[];
  /** As `idf`, for the word in its commonest form. 0 outside the title, and for a word that no document holds. */
  titleWeight: number;
}

export const ALL_FIELDS = 0xffff;
/** Two joined words are counted beside each of them, so they count less. */
const JOINED_WEIGHT = 0.5;
const COMMON_WORD_WEIGHT = 0.4;
const MAX_WORDS_WITH_FORMS = 24;

/** Words such as "the" are evidence only where the task has no others. */
export const isVague = (terms: readonly QueryTerm[]): boolean =>
  !terms.some(({ isTelling, isJoined }) => isTelling && !isJoined);

function indexedForms({ word, isJoined }: QueryTerm, index: SearchIndex<unknown>): WordForm[] {
  const lower = word.toLowerCase().replaceAll('_', '');
  const forms = isJoined ? [lower.endsWith('s') ? lower.slice(0, -1) : `${lower}s`] : inflect(lower);
  const prefixes = isJoined ? [] : abbreviate(lower).filter((prefix) => !forms.includes(prefix));
  const indexed: WordForm[] = [];
  forms.concat(prefixes).forEach((form, at) => {
    const term = termOfWord(form);
    const frequency = index.frequency(term);
    if (frequency > 0) indexed.push({ term, frequency, fields: at < forms.length ? ALL_FIELDS : IN_FILE_NAME });
  });
  return indexed;
}

export function weigh(terms: readonly QueryTerm[], index: SearchIndex<unknown>, history: History): WeightedTerm[] {
  let expanded = 0;
  return terms.map((queryTerm) => {
    const { term, word, count, inTitle, isJoined, isTelling } = queryTerm;
    const frequency = index.frequency(term);
    const discount = (isJoined ? JOINED_WEIGHT : 1) * (isPresumedCommon(history, queryTerm) ? COMMON_WORD_WEIGHT : 1);
    const idf = idfOf(frequency, index.size) * discount;
    const rarity = rarityInMessages(history, term);
    const forms = inTitle && isTelling && expanded++ < MAX_WORDS_WITH_FORMS ? indexedForms(queryTerm, index) : [];
    const commonest = Math.max(frequency, ...forms.map((form) => (form.fields === ALL_FIELDS ? form.frequency : 1)));
    const titleWeight =
      inTitle && isTelling && commonest > 0 ? idfOf(commonest, index.size) * discount * Math.sqrt(rarity) : 0;
    const weight = idf * Math.sqrt(count) * rarity;
    return { term, word, count, inTitle, isJoined, isTelling, frequency, idf, weight, forms, titleWeight };
  });
}
