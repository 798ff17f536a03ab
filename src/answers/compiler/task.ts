import { compareText } from '../../common/base/order.js';
import { cleanPath } from '../../common/base/paths.js';
import { quoted, Refusal } from '../../common/base/refusal.js';
import type { Seed } from '../../common/schema/context.js';
import { type CompileRequest, DEFAULTS, type RenderRequest } from '../../common/schema/context-request.js';
import { type CatalogObject, excerptUri, parseExcerptUri } from '../../snapshot/catalog/model.js';
import type { Snapshot, Viewer } from '../../snapshot/catalog/snapshot.js';
import { type Span, spanOf } from '../../snapshot/facts/chunks.js';
import type { ChangedFile, ChangeWithTexts } from '../../work/changes/model.js';
import type { LocalState } from '../../work/lifecycle/local-state.js';
import type { Evidence } from '../review/finding.js';
import { findNamed, ticketsIn } from './named-tickets.js';
import { joinedIntent } from './ticket-words.js';

/** A request with its defaults filled in and its names looked up. Its lists are sorted, so their order changes nothing. */
export interface Task extends Pick<CompileRequest, 'agent' | 'session'>, Viewer {
  local: LocalState;
  /** What the request names, as the answer repeats it. */
  echo: Seed[];
  /** With `span`, the request names only those lines. */
  seeds: { object: CatalogObject; from: string; span?: Span }[];
  /** The worktree's change, when the request asks about it. */
  change?: ChangeWithTexts;
  /** What a review of that change reads. */
  evidence?: Evidence;
  /** The changed files that are still there and may be given. */
  changedFiles: readonly ChangedFile[];
  have: ReadonlySet<string>;

  /** An instruction file's imports go as deep as its vendor follows them, unless the request sets a depth. */
  maxImportDepth: number;
  paths: string[];
  /** The request's, with the text of the tickets that it starts from. */
  intent?: string;
  /** The tickets that the request's intent spells out, but for the seeds. */
  namedTickets: CatalogObject[];
  budget: number;
  /** For a render, the most characters. */
  maxChars?: number;
  maxDepth: number;
  floor: number;
  maxExcluded: number;
  allBlockingRules: boolean;
  sourceRanges: boolean;
}

export const findObject = (snapshot: Snapshot, local: LocalState, uri: string): CatalogObject | undefined =>
  snapshot.object(uri) ?? local.notes.find(({ object }) => object.uri === uri)?.object;

/** The URI of what a path means, as a caller typed it. */
export function uriAtPath(snapshot: Snapshot, typed: string): string | undefined {
  const clean = cleanPath(typed);
  if (clean === undefined) return undefined;
  const path = snapshot.storedPath(clean);
  return snapshot.guidanceNames.find((name) => name.path === path)?.uri ?? snapshot.objectAt(path)?.uri;
}

function checkedPath(written: string): string {
  const path = cleanPath(written);
  if (path !== undefined) return path;
  throw new Refusal(
    'invalid_input',
    `\`paths\` holds ${quoted(written)}. Give paths relative to the root, not empty and with no \`..\` segment.`,
  );
}

export function checkedSpan(
  snapshot: Snapshot,
  object: CatalogObject,
  { first, last }: Pick<Span, 'first' | 'last'>,
): Span {
  const starts = snapshot.facts(object).lineStarts;
  if (first >= 1 && first <= last && last < starts.length) return spanOf(starts, first - 1, last);
  throw new Refusal(
    'not_found',
    `${quoted(object.uri)} has no lines ${first}-${last}: it has ${starts.length - 1}. If the file has changed, compile again.`,
  );
}

export function resolveTask(
  snapshot: Snapshot,
  local: LocalState,
  request: CompileRequest & Pick<RenderRequest, 'max_chars'>,
  evidence?: Evidence,
): Task {
  const change = evidence?.impact.change;
  const whyDenied = snapshot.denier(request);
  const paths = (request.paths ?? []).map((written) => snapshot.storedPath(checkedPath(written)));
  const seeds: Task['seeds'] = [];
  const echo: Seed[] = [];
  const addSeed = (object: CatalogObject, from: string, resolved?: string, span?: Span): void => {
    const why = whyDenied(object.path);
    if (why) throw new Refusal('not_found', `${quoted(object.uri)} is not served: ${why}. Leave it out.`);
    seeds.push({ object, from, span });
    echo.push({ uri: excerptUri(object.uri, span), kind: object.kind, from, resolved });
  };
  for (const from of ['issue', 'milestone'] as const) {
    const written = request[from];
    const object = written === undefined ? undefined : findNamed({ snapshot, whyDenied }, from, written, paths);
    if (object) addSeed(object, from, object.identity === written?.trim() ? undefined : object.identity);
  }
  const findByUriOrPath = (name: string): CatalogObject | undefined =>
    findObject(snapshot, local, name) ?? findObject(snapshot, local, uriAtPath(snapshot, name) ?? name);
  for (const uri of request.uris ?? []) {
    const whole = findByUriOrPath(uri.trim());
    const excerpt = whole ? undefined : parseExcerptUri(uri.trim());
    const object = whole ?? (excerpt && findByUriOrPath(excerpt.uri));
    if (!object)
      throw new Refusal('not_found', `\`uris\` holds ${quoted(uri)}, which is not in the index.`, [
        { route: '/devcontext/explain', text: '`/devcontext/explain` says why.' },
      ]);
    addSeed(object, 'uris', undefined, excerpt && checkedSpan(snapshot, object, excerpt));
  }
  const intent = request.intent?.trim() ? request.intent : undefined;
  for (const path of paths) echo.push({ uri: path, kind: 'path', from: 'paths' });
  if (intent !== undefined) echo.push({ uri: intent, kind: 'intent', from: 'intent' });
  const spelledOut = ticketsIn({ snapshot, whyDenied }, intent ?? '', paths);
  seeds.sort((a, b) => compareText(a.object.uri, b.object.uri));
  const seeded = seeds.flatMap(({ object }) => (object.kind === 'issue' ? object : []));
  const tickets = new Map([...seeded.map((object) => [object, undefined] as const), ...spelledOut]);
  return {
    snapshot,
    local,
    echo,
    seeds,
    paths: [...new Set(paths)].sort(compareText),
    intent: joinedIntent(snapshot, intent, tickets),
    namedTickets: [...spelledOut.keys()].filter((ticket) => !seeded.includes(ticket)),
    change,
    evidence,
    changedFiles: (change?.files ?? []).filter(
      ({ path, status, unreadable }) => status !== 'deleted' && !unreadable && !whyDenied(path),
    ),
    have: new Set(request.have),
    whyDenied,
    maxImportDepth: request.max_depth ?? Number.POSITIVE_INFINITY,
    agent: request.agent,
    session: request.session,
    budget: request.budget_tokens ?? DEFAULTS.budget_tokens,
    maxChars: request.max_chars,
    maxDepth: request.max_depth ?? DEFAULTS.max_depth,
    floor: request.floor ?? DEFAULTS.floor,
    maxExcluded: request.max_excluded ?? DEFAULTS.max_excluded,
    allBlockingRules: request.all_blocking_rules ?? false,
    sourceRanges: request.source_ranges ?? false,
  };
}
