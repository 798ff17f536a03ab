// The tuned lookups, each against the plain way to get its answer.
import fc from 'fast-check';
import t from 'tap';
import { Brackets } from '../../dist/analysis/links/syntax/brackets.js';
import { SortedTable } from '../../dist/common/base/sorted-table.js';
import { invert, postingRange } from '../../dist/snapshot/index/segment.js';

const holds = (title, ...property) =>
  t.test(title, async (t) => t.doesNotThrow(() => fc.assert(fc.property(...property), { seed: 7, numRuns: 200 })));

const key = fc.string({ unit: fc.constantFrom('a', 'b', '/'), maxLength: 4 });
holds('a table finds the same rows after many searches', fc.uniqueArray(key), fc.array(key), (keys, asked) => {
  const table = new SortedTable(String, keys.toSorted());
  return [...asked, ...keys, ...asked].every((one) => table.get(one) === keys.find((row) => row === one));
});

const term = fc.oneof(fc.integer(), fc.integer({ min: -40, max: 40 })).filter(Boolean);
const terms = fc.uniqueArray(term, { maxLength: 300, size: 'max' });
holds('a term is found however unevenly the others are spread', terms, terms, (held, asked) => {
  const segment = invert({
    terms: Int32Array.from(held),
    counts: Uint16Array.from(held.keys()),
    ends: Uint32Array.of(held.length),
  });
  return [...held, ...asked].every((one) => {
    const { start, end } = postingRange(segment, one);
    return (start < end ? segment.counts[start] : -1) === held.indexOf(one);
  });
});

const code = fc.string({ unit: fc.constantFrom(...'([{)]}xé'), maxLength: 60, size: 'max' });
holds('the bracket around an offset is the top of a stack, balanced or not', code, (text) => {
  const open = [];
  const tops = [...text].map((char, at) => {
    const top = open.at(-1);
    if ('([{'.includes(char)) open.push({ open: at, close: text.length });
    else if (')]}'.includes(char) && top) open.pop().close = at;
    return top;
  });
  const brackets = new Brackets(text);
  return JSON.stringify(tops) === JSON.stringify(tops.map((_, at) => brackets.around(at)));
});
