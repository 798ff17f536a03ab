// All that a user has chosen, typed or opened is in the fragment, which is never sent, so no proxy logs a pasted report.
// The views share one set of fields, so a visit to another loses nothing.

import { redraw } from './redraw.js';

/** `undefined` takes a field out. */
export type Changes = Record<string, string | undefined>;

const REWRITE_MS = 1000;

let view = '';
let fields = new URLSearchParams();
let rewrite: number | undefined;

export const currentView = (): string => view;

export const field = (name: string): string | undefined => fields.get(name) ?? undefined;

export const fieldNames = (): string[] => [...fields.keys()];

/** This address with some changes, for a link. */
export function addressOf(changes: Changes, inView = view): string {
  const next = new URLSearchParams(fields);
  for (const [name, value] of Object.entries(changes))
    if (value === undefined) next.delete(name);
    else next.set(name, value);
  return next.size > 0 ? `#${inView}?${next}` : `#${inView}`;
}

function adopt(fragment: string): void {
  clearTimeout(rewrite);
  const [name, ...query] = fragment.slice(1).split('?');
  [view, fields] = [name || 'context', new URLSearchParams(query.join('?'))];
  redraw();
}

/** Changes the address, with no step for Back to undo. */
export function amend(changes: Changes): void {
  const fragment = addressOf(changes);
  adopt(fragment);
  try {
    history.replaceState(null, '', fragment);
  } catch {
    // A browser allows only so many in a second. Some throw, and others say nothing.
  }
  if (location.hash !== fragment) rewrite = setTimeout(amend, REWRITE_MS, {});
}

/** Changes the address as a link would. */
export function go(changes: Changes): void {
  location.hash = addressOf(changes);
  adopt(location.hash);
}

/** FNV-1a, since the name of a row may hold several long paths. */
function shorten(name: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

const openRows = (): string[] => field('open')?.split('.') ?? [];

export const isOpen = (row: string): boolean => openRows().includes(shorten(row));

/** The change that opens some rows, or closes them. */
export function opening(rows: readonly string[], areOpen = true): Changes {
  const named = rows.map(shorten);
  const others = openRows().filter((one) => !named.includes(one));
  return { open: [...others, ...(areOpen ? named : [])].join('.') || undefined };
}

adopt(location.hash);
addEventListener('hashchange', () => adopt(location.hash));
