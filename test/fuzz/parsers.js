// Every parser that we wrote, as a function of one text, with the pieces of its syntax.

import { Refusal } from '../../dist/base/refusal.js';
import { readDecision } from '../../dist/catalog/conventions/decisions.js';
import { readGuidance } from '../../dist/catalog/conventions/read-guidance.js';
import { placeOf } from '../../dist/catalog/conventions/vendors.js';
import { readFrontMatter } from '../../dist/formats/front-matter.js';
import { compileGlob, expandBraces } from '../../dist/formats/glob.js';
import { splitGlobList } from '../../dist/formats/glob-list.js';
import { readRecordText } from '../../dist/formats/record-text.js';
import { readYaml } from '../../dist/formats/yaml.js';
import { Tally } from '../../dist/lifecycle/ledger/tally.js';
import { validateText } from '../../dist/operations/validate.js';
import { redact } from '../../dist/redaction/secrets.js';
import { CompileRequest } from '../../dist/schema/context-request.js';
import { Corpus } from '../../dist/search/corpus.js';
import { NO_HISTORY } from '../../dist/search/history.js';
import { outlined } from '../../dist/search/outline.js';
import { rank } from '../../dist/search/rank.js';
import { SearchIndex } from '../../dist/search/search-index.js';

const YAML = [
  'a: ',
  '- ',
  '[',
  ']',
  '{',
  '}',
  ',',
  '"',
  "'",
  '&a ',
  '*a',
  '<<: ',
  '|',
  '#',
  '? ',
  '!',
  '\n',
  ' ',
  '\t',
  '---\n',
  'a: b\n',
];
const MARKDOWN = ['# ', '```', '`', '[', '](', ')', '<!--', '~~', '@', 'a.md', '*', '\n', ' ', '---\n'];
const guidance = (path) => (text) => readGuidance(path, placeOf(path).kind, placeOf(path), text);

function query(text) {
  try {
    validateText(CompileRequest, { paths: text, floor: text, budget_tokens: text });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

export const PARSERS = {
  YAML: { parse: readYaml, pieces: YAML },
  'front matter': { parse: (text) => readFrontMatter(`---\n${text}\n---\n`), pieces: YAML },
  'rule header': {
    parse: (text) => guidance('.cursor/rules/a.mdc')(`---\nglobs: ${text}\n---\n`),
    pieces: [...YAML, '*', '/'],
  },
  'instruction file': { parse: guidance('CLAUDE.md'), pieces: MARKDOWN },
  'open record': { parse: readRecordText, pieces: [...YAML, 'scope: ', '\\"'] },
  glob: {
    parse: (text) =>
      splitGlobList(text)
        .flatMap((pattern) => expandBraces(pattern) ?? [])
        .some((pattern) => compileGlob(pattern).matches(`${'a'.repeat(40)}/${'a/'.repeat(20)}z`)),
    pieces: ['*', '**/', '*a', '?', '[', ']', '[!a-', '{', '}', '{a,b}', ',', '\\', '/', 'a', ' '],
  },
  decision: {
    parse: (text) => readDecision('docs/adr/0001-a.md', `# A\n\n## Status\n\n${text}`),
    pieces: [...MARKDOWN, 'Superseded by ', 'Supersedes ', 'ADR-', '1', '* Status: ', '%'],
  },
  'ledger line': {
    parse: (text) => new Tally().add(`{"session":"a",${text}}`, 0, 1),
    pieces: [
      '"event":',
      '"event":"a",',
      '"ts":',
      '"scope":',
      '"',
      '\\',
      '\\u',
      '{',
      '}',
      '[',
      ']',
      ',',
      '\t',
      'null',
      '1',
    ],
  },
  query: { parse: query, pieces: ['[', ']', '"', ',', '1', '.', 'e', '-', '0x', '\\'] },
  intent: {
    parse: (text) => rank(text, new Corpus(new SearchIndex(), NO_HISTORY, () => {}), () => true),
    pieces: [
      'a',
      'B',
      '_',
      '.',
      '/',
      'a.py',
      '<!--',
      'node_modules/',
      '[',
      '", line ',
      'at ',
      ':1',
      '(',
      '`',
      '語',
      '\u0301',
      '\n',
      ' ',
    ],
  },
  definitions: {
    parse: (text) => outlined({ path: 'a.ts' }, Buffer.from(text)),
    pieces: ['a ', 'a', '(', ')', '<', '{', ' = ', 'static ', 'def ', '\n'],
  },
  secrets: {
    parse: redact,
    pieces: ['://', 'a:', '@', '-----BEGIN PRIVATE KEY-----', 'ghp_', 'xoxb-', 'A', '1', '\n', ' '],
  },
};
