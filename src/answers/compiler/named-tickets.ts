import { distance } from 'fastest-levenshtein';
import { compareText, takeFirst } from '../../common/base/order.js';
import { containsPath } from '../../common/base/paths.js';
import { quoted, Refusal } from '../../common/base/refusal.js';
import { asText } from '../../common/formats/values.js';
import { isTrackerFile } from '../../snapshot/catalog/conventions/defaults.js';
import { type CatalogObject, OUTSIDE_CHECKOUT } from '../../snapshot/catalog/model.js';
import type { Snapshot, Viewer } from '../../snapshot/catalog/snapshot.js';
import { narrowedBy, packageOf, TICKET_WORD } from '../../snapshot/catalog/tickets/names.js';
import { BEADS_FILE, settingsOf } from '../../snapshot/catalog/tickets/settings.js';
import { didYouMean } from './nearest-paths.js';

type Kind = 'issue' | 'milestone';

const MAX_SUGGESTED = 3;
const MAX_COMPARED_LENGTH = 200;
const MAX_NAMED = 3;
/** `BACK-636`, `I0103`, `fix-refunds`, `master/12`: nothing that a sentence holds by chance. */
const DISTINCTIVE = /^(?=.*\p{L}).*[\d_/-]/u;
/** "Issue #12" is left out: that is how people cite a forge's issues. */
const CUE_BEFORE = /\b(?:(?:(?:sub)?task|ticket|spec|feature|proposal)[ :#]{1,3}|issue[ :]{1,2})[`"']?$/i;
const CUE_AFTER = /^[`"']? (?:spec|ticket|proposal)\b/i;

/** Where tickets may be that the caller cannot be given, each with the cause. */
function whyMissing({ snapshot, whyDenied }: Viewer, kind: Kind): string[] {
  const said = (path: string, why: string): string => ` ${path} gives none: ${why.replace(/\.$/, '')}.`;
  const causes = [
    ...snapshot.withoutTickets.map((path) =>
      said(
        path,
        whyDenied(path) ??
          snapshot.file(path)?.skipped ??
          snapshot.file(path)?.diagnostics?.[0]?.message ??
          'it is empty, or holds no ticket',
      ),
    ),
    ...snapshot.data.outsideCheckout
      .filter(isTrackerFile)
      .slice(0, 1)
      .map((path) => said(path, OUTSIDE_CHECKOUT)),
  ].slice(0, MAX_SUGGESTED);
  const beads = kind === 'issue' ? findBeadsExport(snapshot) : undefined;
  if (beads) causes.push(` ${beads} is an export, and may be old or absent: run \`bd export -o ${beads}\`.`);

  return causes;
}

function findBeadsExport(snapshot: Snapshot): string | undefined {
  const named = snapshot.layout.trackers.find(({ beadsExport }) => beadsExport)?.beadsExport;
  if (snapshot.isDirectory('.beads')) return settingsOf(snapshot.layout.trackers, '.').beadsExport ?? BEADS_FILE;
  return named ?? snapshot.records('issue').find(({ slice }) => slice)?.path;
}

function unknown(viewer: Viewer, kind: Kind, name: string): Refusal {
  const { snapshot, whyDenied } = viewer;
  const known = snapshot.records(kind).filter(({ path }) => !whyDenied(path));
  const typed = name.slice(0, MAX_COMPARED_LENGTH).toLowerCase();
  const slips = known.map(({ identity }) => {
    const lower = identity.toLowerCase();
    return { identity, count: lower.endsWith(`/${typed}`) ? 0 : distance(typed, lower) };
  });
  const nearest = takeFirst(slips, MAX_SUGGESTED, (a, b) => a.count - b.count || compareText(a.identity, b.identity));
  const causes = whyMissing(viewer, kind);
  const hasBroken = snapshot.state !== 'ok' || snapshot.diagnostics.some(({ code }) => code === 'malformed_ticket');
  const isNoneKept = causes.length === 0 && !hasBroken && !snapshot.kinds.has(kind);
  const advice =
    known.length > 0
      ? didYouMean(nearest.map(({ identity }) => identity))
      : ` ${isNoneKept ? 'This repository keeps none in its files' : 'None can be read'}, so give the task's text in \`intent\`.`;
  return new Refusal(
    'not_found',
    `No ${kind} has the identity, slug or URI ${quoted(name)}.${advice}${causes.join('')}`,
    [
      ...(known.length > 0 ? [{ route: '/objects', text: `\`/objects?kind=${kind}\` lists them.` }] : []),
      ...(hasBroken
        ? [{ route: '/repository', text: 'Its file may be a broken one that `/repository` reports.' }]
        : []),
    ],
  );
}

/** The tickets that a name may mean to this caller. Among packages, the one that holds a path of the task decides. */
function ticketsMeant(
  { snapshot, whyDenied }: Viewer,
  kind: Kind,
  name: string,
  paths: readonly string[],
): CatalogObject[] {
  const preferences = [
    ({ path }: CatalogObject) => !whyDenied(path),
    (ticket: CatalogObject) => paths.some((path) => containsPath(packageOf(ticket), path)),
  ];
  return narrowedBy(snapshot.ticketsNamed(kind, name), preferences);
}

/** The issue or milestone that a field of the request names. */
export function findNamed(viewer: Viewer, kind: Kind, written: string, paths: readonly string[]): CatalogObject {
  const { snapshot } = viewer;
  const name = written.trim();
  if (name === '')
    throw new Refusal(
      'invalid_input',
      `\`${kind}\` is blank. Give an identity, a slug or a URI, or leave the field out.`,
    );
  const meant = ticketsMeant(viewer, kind, name.replace(/^#(?=\d)/, ''), paths);
  if (meant.length > 1) {
    const identities = meant.filter(({ path }) => !viewer.whyDenied(path)).map(({ identity }) => identity);
    throw new Refusal('not_found', `More than one ${kind} goes by ${quoted(name)}.${didYouMean(identities)}`);
  }
  const found =
    meant[0] ?? snapshot.records(kind).find((object) => object.uri === name || asText(object.metadata?.slug) === name);
  if (found) return found;
  throw unknown(viewer, kind, name);
}

/** The tickets that an intent spells out, each with the word that names it. */
export function ticketsIn(viewer: Viewer, intent: string, paths: readonly string[]): Map<CatalogObject, string> {
  const { snapshot, whyDenied } = viewer;
  const named = new Map<CatalogObject, string>();
  for (const { 0: word, index } of snapshot.kinds.has('issue') ? intent.matchAll(TICKET_WORD) : []) {
    const meant = ticketsMeant(viewer, 'issue', word, paths).filter(({ path }) => !whyDenied(path));
    // A name that a few packages share brings the ticket of each. Any other doubt brings none.
    if (
      meant.length === 0 ||
      named.size + meant.length > MAX_NAMED ||
      new Set(meant.map(packageOf)).size < meant.length
    )
      continue;
    const end = index + word.length;
    const hasCue =
      CUE_BEFORE.test(intent.slice(Math.max(0, index - 20), index)) ||
      (/\p{L}/u.test(word) && CUE_AFTER.test(intent.slice(end, end + 20)));
    if (hasCue || DISTINCTIVE.test(word)) for (const ticket of meant) named.set(ticket, word);
    if (named.size === MAX_NAMED) break;
  }
  return named;
}
