import { present } from '../../../common/base/collections.js';
import { warning } from '../../../common/base/diagnostics.js';
import { cleanPaths } from '../../../common/base/paths.js';
import { asText, asTexts, type Mapping, type Value } from '../../../common/formats/values.js';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import type { EdgeName } from '../edges.js';
import { isOrdinaryKind } from '../kinds.js';
import type { Draft, Reading, Reference } from '../model.js';

export const MAX_COLLECTION_BYTES = 64 << 20;

/** The statuses that the trackers ship with, and those that people most often add. */
const FINISHED =
  /^(?:done|closed|completed?|finished|resolved|shipped|implemented|cancell?ed|wontdo|wontfix|archived)$/;

/** A tracker's keyword by its letters alone, however it was typed. */
export const keywordOf = (value: Value | undefined): string =>
  (asText(value) ?? '').normalize('NFKC').toLowerCase().replace(/\P{L}/gu, '');

export const isFinishedStatus = (status: string | undefined): boolean => FINISHED.test(keywordOf(status));

export const isOpenTicket = ({ kind, status }: Pick<Draft, 'kind' | 'status'>): boolean =>
  kind === 'issue' && !isFinishedStatus(status);

export const brokenTicket = (problem: string, path: string): Diagnostic =>
  warning('malformed_ticket', `A ticket is left out: ${problem}.`, path);

export const referenceTo = (edge: EdgeName, identity: string, field: string, kind = 'issue'): Reference => ({
  edge,
  target: { kind, identity },
  declared: `${field}: ${identity}`,
});

/** A list of paths may also hold addresses, and a path may end in its lines. */
export const pathsAmong = (written: readonly string[]): string[] | undefined =>
  present(cleanPaths(written.filter((one) => !one.includes('://')).map((one) => one.replace(/#.*|:\d[\d:-]*$/, ''))));

/** The short fields of a ticket in a collection. Its text is served as its content, and not twice. */
export function fieldsAmong(fields: Mapping, keys: readonly string[]): Mapping {
  const kept: Mapping = {};
  for (const key of keys) if (fields[key] !== undefined && fields[key] !== null) kept[key] = fields[key];
  return kept;
}

/** A ticket of a collection as Markdown, which costs fewer tokens than its JSON and reads better. */
export function ticketText(id: string, fields: Mapping, sections: Record<string, Value | undefined>): string {
  const status = asText(fields.status);
  let text = `# ${id}: ${asText(fields.title) ?? ''}\n${status ? `\nStatus: ${status}\n` : ''}`;
  for (const [heading, value] of Object.entries(sections)) {
    const body = asTexts(value).join('\n');
    if (body !== '') text += `\n## ${heading}\n\n${body}\n`;
  }
  return text;
}

/** A tracker there is a test's input, or is meant for another repository. */
const FIXTURE_OR_TEMPLATE = /(?:^|\/)(?:(?:__)?(?:fixtures|tests?)(?:__)?|testdata|templates?)\//;

/** The package of a tracker whose own part of `path` starts at `at`. Nothing in a fixture or a template. */
export function packageBefore(path: string, at: number): string | undefined {
  if (at === 0) return '.';
  return at < 0 || path[at - 1] !== '/' || FIXTURE_OR_TEMPLATE.test(path.slice(0, at))
    ? undefined
    : path.slice(0, at - 1);
}

export const packageWith = (path: string, file: string): string | undefined =>
  path.endsWith(file) ? packageBefore(path, path.length - file.length) : undefined;

/** Packages number their tickets apart, so the identity of one starts with its directory. */
export function inPackage(directory: string, reading: Reading): Reading {
  if (directory === '.') return reading;
  return reading.map((item) => {
    if ('severity' in item || !item.ticket) return item;
    const identity = isOrdinaryKind(item.kind) ? item.identity : `${directory}/${item.identity}`;
    return { ...item, identity, ticket: { ...item.ticket, package: directory } };
  });
}
