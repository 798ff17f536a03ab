import { present, remember } from '../../../common/base/collections.js';
import { ancestorsOf, containsPath, directoryOf, nameOf, resolveFrom, stemOf } from '../../../common/base/paths.js';
import { isMarkdown, isUnderTests } from '../../../common/formats/file-types.js';
import { splitFrontMatter } from '../../../common/formats/front-matter.js';
import { readLooseHeader } from '../../../common/formats/loose-header.js';
import { codeSpansIn, linksIn, type ProseLine, proseLines, withoutComments } from '../../../common/formats/markdown.js';
import { asMarkdown, isOtherMarkup } from '../../../common/formats/markup.js';
import { asText, asTexts, type Mapping, plainText } from '../../../common/formats/values.js';
import type { Draft, Reference } from '../model.js';
import { fieldInEnglish, inEnglish } from './decision-words.js';

const DIRECTORY =
  /(?:^|\/)(?:[^/]{0,60}[-_. ])?(?:adrs?|decisions|decision[-_ ](?:records|log))(?:[-_. ][^/]{0,60})?\//i;
const SELF_DECLARED = /(?:^|\/)adr[-_ ]?\d[^/]*$/i;
const NUMBERED = /^(?:(?:adr|decision)[-_ ]?)?(\d+)/i;
/** `0000-template` is one; `0007-template-engine` is a decision about templates. */
const NOT_A_DECISION =
  /^(?:(?:adr|decision)[-_ ]?)?(?:\d+[-_. ]*(?:m?adr[-_ ]|decision[-_ ])?(?:template|index|readme)|0+[-_. ].*template.*)$/i;

export function isDecision(path: string, namedDirectories: readonly string[]): boolean {
  if (!(isMarkdown(path) || isOtherMarkup(path)) || !NUMBERED.test(nameOf(path)) || NOT_A_DECISION.test(stemOf(path)))
    return false;
  if (namedDirectories.some((named) => (named === '.' ? directoryOf(path) === '.' : containsPath(named, path))))
    return true;
  const at = DIRECTORY.test(path) ? path.search(DIRECTORY) : path.search(SELF_DECLARED);
  return at >= 0 && !isUnderTests(path.slice(0, at + 1)) && !/(?:^|\/)templates?\//i.test(path);
}

export const decisionNumberOf = (path: string): number => Number(NUMBERED.exec(nameOf(path))?.[1]);

/** A field such as the status, named in lower case, and what the record says under it. */
type Statement = [field: string, text: string];

const FIELD = /^(?:status|date|super[sc]edes|super[sc]eded[ _-]by)$/;
const LABELLED = /^[\s>|*+_-]{0,12}(\p{L}[\p{L}\p{M} _-]{1,16}?)[*_]{0,2}[ \u00a0]?[:：|][*_]{0,2}(.*)$/u;

/** Each dialect finds statements in its own place. A record may mix them, and the first status found is its own. */
const DIALECTS: Record<string, (header: Mapping, lines: readonly ProseLine[]) => Statement[]> = {
  'MADR 3 and 4: front matter': (header) =>
    Object.entries(header).flatMap(([key, value]) =>
      asTexts(value).map((text): Statement => [key.toLowerCase(), text]),
    ),

  'MADR 2, log4brains: labelled lines under the title': (_, lines) => {
    const title = lines.findIndex((line) => line.heading !== undefined);
    const isBody = (line: ProseLine, at: number): boolean =>
      at > title &&
      line.heading !== undefined &&
      !/^(?:status|date|meta)/i.test(fieldInEnglish(line.text.toLowerCase()));
    const end = lines.findIndex(isBody);
    return lines.slice(0, end < 0 ? undefined : end).flatMap(({ text }): Statement[] => {
      const [, label, value = ''] = LABELLED.exec(text) ?? [];
      return label ? [[label.trim().toLowerCase(), value]] : [];
    });
  },

  'Nygard, adr-tools: sections': (_, lines) => {
    let section = '';
    return lines.flatMap(({ text, heading }): Statement[] => {
      if (heading !== undefined)
        section = text
          .toLowerCase()
          .replace(/[^\p{L}\p{M} ]/gu, '')
          .trim();
      else if (section !== 'links') return [[section, text]];
      // MADR 2 lists supersession among its links.
      else if (/super[sc]ede/i.test(text)) return [['supersession', text]];
      return [];
    });
  },
};

const SUPERSESSION =
  /(?:(partly|partially|in part|not|never) )?(super[sc]eded(?: in part)?|super[sc]edes|amended|amends|clarifie[sd])/gi;
const NO_STATUS_WORD = /^(?:super[sc]edes|amend|clarifie|date$|see$)/;

const unstruck = (text: string): string => text.replace(/~~[^~]{0,200}~~/g, '');

function statusWordOf(text: string): string | undefined {
  const words: string[] =
    unstruck(text)
      .toLowerCase()
      .replace('superced', 'supersed')
      .match(/\p{L}+/gu) ?? [];
  const [first, second] = words[0] === 'status' ? words.slice(1) : words;
  if (first === undefined || NO_STATUS_WORD.test(first)) return undefined;
  const isPartial =
    first === 'partly' ||
    first === 'partially' ||
    (first === 'superseded' && second === 'in' && words.includes('part'));
  return isPartial ? 'partly superseded' : first;
}

function supersessionsIn(path: string, statement: string): Reference[] {
  const text = unstruck(statement);
  // A link's own words, such as its title, say nothing about this record.
  const outsideLinks = text.replace(/\[[^[\]]{0,300}\]\([^()]{0,500}\)/g, (link) => ' '.repeat(link.length));
  const phrases = [...outsideLinks.matchAll(SUPERSESSION)];
  return phrases.flatMap((phrase, at): Reference[] => {
    const [whole, qualifier, verb = ''] = phrase;
    if (qualifier || !/^super[sc]ede[sd]$/i.test(verb)) return [];
    const rest = text.slice(phrase.index + whole.length, phrases[at + 1]?.index);
    const reference = {
      edge: 'supersedes',
      reversed: /d$/i.test(verb),
      declared: (whole + rest).trim().slice(0, 200),
    } as const;
    const links = linksIn(rest);
    if (links.length > 0)
      return links.map((link) => ({ ...reference, target: { paths: candidatesFor(path, link, true) } }));
    const numbers = rest.matchAll(/(?:adr[-_ #]{0,2}|^[\s:*]{0,5}(?:by[\s:*]{1,5})?[[#]?)(\d{1,8})(?!\d|-\d\d-\d\d)/gi);
    return [...numbers].map(([, number]) => ({ ...reference, target: { decisionNumber: Number(number) } }));
  });
}

/** A link is relative to the record. A path in backticks is from the root, or from a package above the record. */
function candidatesFor(path: string, written: string, isLink: boolean): string[] {
  const directories = ancestorsOf(path);
  const bases = written.startsWith('/') ? ['.'] : isLink ? [directoryOf(path), '.'] : ['.', ...directories];
  return [...new Set(bases.flatMap((base) => resolveFrom(base, written.replace(/^\//, '')) ?? []))];
}

function pathsNamedIn(path: string, lines: readonly ProseLine[]): Reference[] {
  const links = new Set(lines.flatMap(({ text }) => linksIn(text)));
  const spans = new Set(
    lines
      .flatMap(({ text }) => codeSpansIn(text))
      .map((span) => span.trim().replace(/(?::\d+){1,2}(?:-\d+)?$|#L\d+(?:-L?\d+)?$/, '')),
  );
  return [
    ...[...links].map((link) => candidatesFor(path, link, true)),
    ...[...spans].map((span) => candidatesFor(path, span, false)),
  ]
    .filter((paths) => paths.length > 0)
    .map((paths) => ({ edge: 'put_in_force', target: { paths } }));
}

export function readDecision(path: string, source: string): Draft {
  const split = splitFrontMatter(asMarkdown(path, plainText(source)));
  const { header = '', body } = 'problem' in split ? { body: source } : split;
  const fields = readLooseHeader(header);
  const lines = [...proseLines(withoutComments(body))];
  const translated = new Map<string, string>();
  const statements = Object.values(DIALECTS)
    .flatMap((dialect) => dialect(fields, lines))
    .map(([field, text]): Statement => [remember(translated, field, () => fieldInEnglish(field)), text])
    .filter(([field]) => field === 'supersession' || FIELD.test(field))
    .map(([field, text]): Statement => [field, field === 'date' ? text : inEnglish(text)]);
  const under = (name: string): string[] => statements.filter(([field]) => field === name).map(([, text]) => text);
  const status = under('status')
    .map(statusWordOf)
    .find((word) => word !== undefined);
  const date = under('date')
    .map((text) => /\d{4}-\d\d-\d\d/.exec(text)?.[0] ?? asText(text.replace(/[*|]/g, '').trim()))
    .find((text) => text !== undefined);
  const supersessions = statements.flatMap(([field, text]) =>
    supersessionsIn(path, /^super[sc]ede/.test(field) ? `${field.replace(/[_-]/, ' ')} ${text}` : text),
  );
  const superseding = new Set(supersessions.flatMap(({ target }) => ('paths' in target ? target.paths : [])));
  const named = pathsNamedIn(path, lines).filter(
    ({ target }) => !('paths' in target && superseding.has(target.paths[0] as string)),
  );
  const title = lines.find((line) => line.heading === 1)?.text || asText(fields.title);
  return {
    kind: 'adr',
    identity: path,
    title,
    description: title,
    status,
    metadata: { ...fields, status, date },
    references: present([...supersessions, ...named]),
  };
}
