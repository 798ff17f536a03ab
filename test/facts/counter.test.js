import fs from 'node:fs';
import fc from 'fast-check';
import { countTokens as byLibrary } from 'gpt-tokenizer/encoding/o200k_base';
import t from 'tap';
import { countTokens } from '../../dist/snapshot/facts/tokens/counter.js';

const agrees = (text) => countTokens(text) === byLibrary(text, { disallowedSpecial: new Set() });

t.test("the count is gpt-tokenizer's", async (t) => {
  for (const page of ['README.md', 'package-lock.json', 'src/snapshot/index/words.ts'])
    t.ok(agrees(fs.readFileSync(new URL(`../../${page}`, import.meta.url), 'utf8')), page);
  const pieces = [
    'a',
    'Zq',
    ' ',
    '\n',
    '\r\n',
    '\t',
    "'s",
    "'LL",
    "'ſ",
    '/',
    '_',
    'AB',
    '\v',
    '\x1c',
    '42',
    '=',
    '延滞',
    'ж',
    '😀',
    '\u0301',
    '\uFFFD',
    '\uD800',
    '<|endoftext|>',
  ];
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: 'binary-ascii', maxLength: 200 }),
    fc.base64String({ maxLength: 400 }),
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 200 }),
  );
  t.doesNotThrow(() => fc.assert(fc.property(text, agrees), { seed: 5, numRuns: 1500 }));
});
