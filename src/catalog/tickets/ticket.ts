import { present } from '../../base/collections.js';
import { warning } from '../../base/diagnostics.js';
import { cleanPaths } from '../../base/paths.js';
import { type Mapping, textOf, textsOf, type Value } from '../../formats/values.js';
import type { Diagnostic } from '../../schema/diagnostic.js';
import type { EdgeName } from '../edges.js';
import type { Reference } from '../model.js';

export const MAX_COLLECTION_BYTES = 64 << 20;

/** What an object is to a tracker. */
export interface TicketFacts {
  isFinished?: boolean;
  /** It has been put away, and its identity may be issued again. */
  isArchived?: boolean;
  /** The other names that its tracker knows it by. */
  aliases?: string[];
  /** The files that it says the work is in. Some may not exist yet. */
  paths?: string[];
  /** For a document that belongs to a ticket, such as its plan: the ticket's directory. */
  partOf?: string;
  /** For a list of tasks: the status that its boxes give the ticket. */
  progress?: string;
}

/** The statuses that the trackers ship with, and those that people most often add. */
const FINISHED =
  /^(?:done|closed|completed?|finished|resolved|shipped|implemented|cancell?ed|wontdo|wontfix|archived)$/;

/** A tracker's keyword by its letters alone, however it was typed. */
export const keywordOf = (value: Value | undefined): string =>
  (textOf(value) ?? '').normalize('NFKC').toLowerCase().replace(/\P{L}/gu, '');

export const isFinishedStatus = (status: string | undefined): boolean => FINISHED.test(keywordOf(status));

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
  const status = textOf(fields.status);
  let text = `# ${id}: ${textOf(fields.title) ?? ''}\n${status ? `\nStatus: ${status}\n` : ''}`;
  for (const [heading, value] of Object.entries(sections)) {
    const body = textsOf(value).join('\n');
    if (body !== '') text += `\n## ${heading}\n\n${body}\n`;
  }
  return text;
}
