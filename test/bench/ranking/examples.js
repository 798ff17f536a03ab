// What the two models read for a task, and which of its rows the real fix changed.
import { Locator } from '../../../dist/analysis/rank/places/locator.js';
import { parseQuery } from '../../../dist/analysis/rank/query.js';
import { Ranker } from '../../../dist/analysis/rank/ranker.js';
import { corpusAt } from '../corpora.js';

/** So many tasks are read a second time: without history, or with the path of the fix spelled out, as few commits do. */
const VARIED_EVERY = 12;

const placesOf = (rows, isWanted) => rows.flatMap((row, at) => (isWanted(row) ? at : []));

function read({ repo, intent, gold }, corpus, isVaried) {
  const query = parseQuery(intent.normalize(), corpus, false);
  const locator = new Locator(query, new Ranker(query, () => true).ranked);
  const about = { repo, isVaried, isReport: query.blend[2] > 0.5 };
  const files = {
    ...about,
    ...locator.fileInputs(),
    of: 'file',
    wanted: placesOf(locator.finalists, ({ candidate }) => candidate.document.path in gold),
    needed: Object.keys(gold).length,
  };
  const chunks = Object.entries(isVaried ? {} : gold).flatMap(([path, lines]) => {
    const document = corpus.documentAt(path);
    if (!document) return [];
    const isChanged = ({ first, last }) => lines.some((line) => first <= line && line <= last);
    const wanted = placesOf(corpus.factsOf(document).chunks, isChanged);
    return wanted.length > 0 ? { ...about, ...locator.chunkInputs(document), of: 'chunk', wanted } : [];
  });
  return [files, ...chunks].filter(({ values }) => values.length > 0);
}

/** `tasks` are of one repository, and `versions` has their bases. */
export const readExamples = (tasks, versions) =>
  tasks.flatMap((task, at) => {
    const corpus = corpusAt(versions, task.base);
    const examples = read(task, corpus, false);
    if (at % VARIED_EVERY === 0) examples.push(...read(task, corpusAt(versions, task.base, { shallow: true }), true));
    if (at % VARIED_EVERY === 1) {
      const intent = task.intent.replace(/$/m, ` in ${Object.keys(task.gold).join(' and ')}`);
      examples.push(...read({ ...task, intent }, corpus, true));
    }
    return examples;
  });
