import { remember } from '../../common/base/collections.js';
import type { Corpus } from '../../snapshot/catalog/corpus.js';
import type { Searchable } from '../../snapshot/index/document.js';
import { ISSUE_TEMPLATES } from '../../snapshot/index/term-vector.js';

const COMMENT = /<!--(?:(?!<!--)[\s\S]){0,2000}?-->/g;
/** What forms put into a report in any project: headings, pledges, empty answers, and lists of versions. */
const FORM_LINE =
  /^(?:(?:#{2,4} |\*\*)(?:describe|description|steps|to reproduce|how to reproduce|reproduc|expected|actual|current behav|additional|environment|screenshots?|versions?|system|checklist|bug (?:report|summary)|what (?:happened|did you))[^\n`]{0,50}|[-*] \[[ xX]\] I(?:'ve|'m)? .*|_No response_|[-*]? ?[\w .-]{1,30}(?::|==) ?(?:v?\d+\.\d[\w.+-]*|None))$/i;
/** What a tool prints about itself: a ruler with a title, or a line that lists versions. */
const BANNER = /^([=_-])\1{7,} [\w ]{1,60} \1{8,}$|^(?:[^\n("']{0,80}?[A-Za-z][ -]v?\d+\.\d+\.\d+\b){2}/;
const MAX_TEMPLATES = 20;

/** A line without its marks, which differ between a form's YAML and the report that it makes. */
const keyOf = (line: string): string =>
  line
    .replace(/^[\s#*>-]*(?:\[[ xX]\]|(?:label|description|placeholder|value):)?/, '')
    .replace(/[^\p{L}\p{N}]+/gu, '')
    .toLowerCase();

const templateLines = new WeakMap<Searchable, ReadonlySet<string>>();

/** A report without what a template wrote into it. Its first line always stays. */
export function withoutBoilerplate<Document extends Searchable>(report: string, corpus: Corpus<Document>): string {
  const [title = '', ...body] = report.split('\n');
  if (body.length === 0) return report;
  const templates =
    corpus.index.frequency(ISSUE_TEMPLATES) > MAX_TEMPLATES ? [] : corpus.index.holders(ISSUE_TEMPLATES);
  const known = templates.map((template) =>
    remember(templateLines, template, () => new Set(corpus.factsOf(template).text.split('\n').map(keyOf))),
  );
  const isOwn = (line: string): boolean => {
    if (FORM_LINE.test(line.trim()) || BANNER.test(line.trim())) return false;
    const key = known.length > 0 ? keyOf(line) : '';
    return key === '' || !known.some((lines) => lines.has(key));
  };
  return [title, ...body.join('\n').replace(COMMENT, '').split('\n').filter(isOwn)].join('\n');
}
