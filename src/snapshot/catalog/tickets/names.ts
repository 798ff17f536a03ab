import { append } from '../../../common/base/collections.js';
import { warning } from '../../../common/base/diagnostics.js';
import { prefixOf } from '../../../common/base/paths.js';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import type { CatalogObject } from '../model.js';

/** The issues and milestones that go by each name, as `nameKey` spells it. */
export type TicketNames = Map<string, CatalogObject[]>;

/** A word of a text that may be a ticket's name. */
export const TICKET_WORD = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_./-]{0,200}[\p{L}\p{M}\p{N}])?/gu;

/** Case, zeros before a number, and how accents are composed are no part of a name. */
export const nameKey = (kind: string, name: string): string =>
  `${kind} ${name
    .normalize()
    .toLowerCase()
    .replace(/(?<![a-z\d])0+(?=\d+(?:\.|$))/g, '')}`;

export const packageOf = ({ ticket }: CatalogObject): string => ticket?.package ?? '.';

/** Its identity as its own tracker writes it. */
const localName = (object: CatalogObject): string => object.identity.slice(prefixOf(packageOf(object)).length);

/** A package's ticket goes by each of its names alone, and after the package's directory. */
export function ticketNames(declared: readonly CatalogObject[]): TicketNames {
  const names: TicketNames = new Map();
  for (const object of declared) {
    const { kind, identity, ticket } = object;
    if (kind !== 'issue' && kind !== 'milestone') continue;
    const aliases = ticket?.aliases ?? [];
    const inPackage = ticket?.package
      ? [localName(object), ...aliases.map((alias) => `${ticket.package}/${alias}`)]
      : [];
    for (const key of new Set([identity, ...aliases, ...inPackage].map((name) => nameKey(kind, name))))
      append(names, key, object);
  }
  return names;
}

/**
 * What a name means, in one package or in any: the root's ticket before a package's, a live one before an archived one,
 * then an identity before an alias. Several are a doubt.
 */
export function ticketsNamed(names: TicketNames, kind: string, name: string, within?: string): CatalogObject[] {
  const key = nameKey(kind, name);
  const preferences = [
    ({ ticket }: CatalogObject) => !ticket?.package,
    ({ ticket }: CatalogObject) => !ticket?.isArchived,
    (object: CatalogObject) => [object.identity, localName(object)].includes(name),
    (object: CatalogObject) => [object.identity, localName(object)].some((own) => nameKey(kind, own) === key),
  ];
  const named = (names.get(key) ?? []).filter((object) => within === undefined || packageOf(object) === within);
  return narrowedBy(named, preferences);
}

/** Applies each preference in turn, unless it would leave none. */
export const narrowedBy = (
  tickets: CatalogObject[],
  preferences: readonly ((ticket: CatalogObject) => boolean)[],
): CatalogObject[] =>
  preferences.reduce(
    (left, isPreferred) => (left.length > 1 && left.some(isPreferred) ? left.filter(isPreferred) : left),
    tickets,
  );

/** Live tickets in files of their own whose identities differ only in case or zeros, which their tracker takes for one. */
export function nearDuplicates(names: TicketNames): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  for (const [key, objects] of names) {
    if (objects.length === 1) continue;
    const [first, ...others] = objects.filter(
      ({ kind, identity, ticket, member }) =>
        ticket && !ticket.isArchived && !member && nameKey(kind, identity) === key,
    );
    for (const { identity, path } of others)
      diagnostics.push(
        warning(
          'duplicate_identity',
          `${identity} is also the identity of ${first?.path}. Give this one its own.`,
          path,
        ),
      );
  }
  return diagnostics;
}
