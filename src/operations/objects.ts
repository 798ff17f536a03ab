import { compareText } from '../base/order.js';
import { cleanPath, stemOf } from '../base/paths.js';
import { quoted, Refusal } from '../base/refusal.js';
import type { CatalogObject } from '../catalog/model.js';
import type { Snapshot } from '../catalog/snapshot.js';
import { definitionsOf } from '../catalog/symbol-lookup.js';
import { whyUnknown } from '../compiler/explain/why-not.js';
import { qualifiedName } from '../compiler/map/map.js';
import { excerptUri, parseExcerptUri, provenanceOf } from '../compiler/report/entries.js';
import { linesOf } from '../compiler/task.js';
import { mediaTypeOf } from '../formats/file-types.js';
import { textsOf } from '../formats/values.js';
import { bodyOf } from '../redaction/bodies.js';
import type { Servable } from '../redaction/served-text.js';
import {
  OBJECT_PAGE,
  ObjectList,
  ObjectListRequest,
  ObjectRequest,
  type ObjectSummary,
  ObjectView,
  SEARCH_PAGE,
  SearchRequest,
  SearchResult,
} from '../schema/objects.js';
import { bestLineOf, snippetOf } from '../search/snippet.js';
import type { WeightedTerm } from '../search/weighted-terms.js';
import { definitionAt } from '../symbols/definitions.js';
import { Answer } from './answer.js';
import { inTurn, operation, treeFor, withTree } from './operation.js';
import { symbolsOperation } from './symbols.js';

/** A ticket comes after a file that matches as well. */
const TICKET_IN_SEARCH = 0.8;

const namingOf = ({ uri, kind, identity, title, description }: CatalogObject) => ({
  uri,
  id: `${kind}.${identity}`,
  kind,
  identity,
  title,
  description,
});

const summaryOf = (object: CatalogObject): ObjectSummary => ({ ...namingOf(object), path: object.path });

function checkKind({ kinds }: Snapshot, kind: string | undefined): void {
  if (kind === undefined || kinds.has(kind)) return;
  throw new Refusal(
    'invalid_input',
    `No object has the \`kind\` ${quoted(kind)}. The kinds here are: ${[...kinds.keys()].sort(compareText).join(', ') || 'none'}.`,
  );
}

function hitOf(
  snapshot: Snapshot,
  object: CatalogObject,
  terms: readonly WeightedTerm[],
): Servable<SearchResult['hits'][number]> {
  const body = bodyOf(snapshot, object);
  const best = bestLineOf(body.text, terms, object.path);
  if (best === undefined) return summaryOf(object);
  const snippet = body
    .lines(best, best)
    .reshaped((text) => snippetOf(text, terms, object.path) ?? text.trim().slice(0, 240));
  const line = object.member === undefined ? best : undefined;
  const definition = definitionAt(definitionsOf(snapshot, object), best);
  return {
    ...summaryOf(object),
    snippet: snippet.text === '' ? undefined : snippet,
    line,
    definition: definition && qualifiedName(definition),
  };
}

export const objectOperations = [
  symbolsOperation,
  operation({
    id: 'objects.get',
    path: '/object',
    tool: 'majordomus_get',
    summary: 'Get one object with its content',
    description:
      'Serves every URI that a compile selects, excerpts included, and a file by its path. Secrets in it are replaced by a marker. Under `Accept: text/plain` the answer is the content alone.',
    asText: { field: 'content', type: 'text/plain', isUnlisted: true },
    input: ObjectRequest,
    output: ObjectView,
    example: { uri: 'AGENTS.md' },
    exampleOn: ({ uri }) => ({ uri }),
    handle: (input, call) =>
      withTree(input, call, async ({ snapshot, location }) => {
        const find = (uri: string): CatalogObject | undefined =>
          snapshot.object(uri) ??
          call.repository.lifecycle.noteAt(location, snapshot, uri) ??
          snapshot.objectAt(cleanPath(uri) ?? '');
        const whyDenied = snapshot.denier(input);
        const whole = find(input.uri);
        const excerpt = whole ? undefined : parseExcerptUri(input.uri);
        const object = whole ?? (excerpt && find(excerpt.uri));
        if (!object)
          throw new Refusal(
            'not_found',
            `${quoted(input.uri)} is not served. ${whyUnknown(excerpt?.uri ?? input.uri, { snapshot, whyDenied })}`,
          );
        const denial = whyDenied(object.path);
        if (denial) throw new Refusal('not_found', `${quoted(input.uri)} is not served: ${denial}.`);
        if (input.blob !== undefined && input.blob !== object.blob) {
          throw new Refusal(
            'not_found',
            `${quoted(object.path)} has changed since that excerpt was cut. Compile again for its new lines.`,
          );
        }
        const span = excerpt && linesOf(snapshot, object, excerpt);
        const content = bodyOf(snapshot, object, span);
        return new Answer<ObjectView>({
          source: 'declarative',
          ...namingOf(object),
          uri: excerptUri(object.uri, span),
          metadata: object.metadata ?? {},
          provenance: { ...provenanceOf(object), member: object.member },
          media_type:
            object.member === undefined
              ? mediaTypeOf(object.path)
              : object.ticket
                ? 'text/markdown'
                : 'application/json',
          content,
          redactions: content.redactions,
        });
      }),
  }),
  operation({
    id: 'objects.list',
    path: '/objects',
    tool: 'majordomus_list',
    summary: 'List the objects',
    description: 'Pages through the index in URI order, optionally by kind and tag.',
    input: ObjectListRequest,
    output: ObjectList,
    example: { limit: 20 },
    async handle(input, call) {
      const { kind, tag, after, limit = OBJECT_PAGE } = input;
      const { snapshot } = await treeFor(input, call);
      checkKind(snapshot, kind);
      return inTurn(call, () => {
        const whyDenied = snapshot.denier(input);
        const ofKind = snapshot.objects.filter(
          (object) => (kind === undefined || object.kind === kind) && !whyDenied(object.path),
        );
        const matching =
          tag === undefined ? ofKind : ofKind.filter(({ metadata }) => textsOf(metadata?.tags).includes(tag));
        const rest = after === undefined ? matching : matching.filter(({ uri }) => uri > after);
        const objects = rest.slice(0, limit).map(summaryOf);
        return new Answer({
          count: matching.length,
          objects,
          next: rest.length > limit ? objects.at(-1)?.uri : undefined,
        });
      });
    },
  }),
  operation({
    id: 'objects.search',
    path: '/search',
    tool: 'majordomus_search',
    summary: 'Search the objects by their words',
    description: 'Ranks every object as an intent would, and gives the best line of each hit.',
    input: SearchRequest,
    output: SearchResult,
    example: { query: 'refund coupon' },
    exampleOn: ({ path }) => ({ query: stemOf(path) }),
    async handle(input, call) {
      const { query, kind, limit = SEARCH_PAGE } = input;
      if (query.trim() === '') throw new Refusal('invalid_input', '`query` is blank. Give some words to look for.');
      return withTree(input, call, ({ snapshot }) =>
        inTurn(call, () => {
          checkKind(snapshot, kind);
          const whyDenied = snapshot.denier(input);
          const accepts = (object: CatalogObject) =>
            (kind === undefined || object.kind === kind) && !whyDenied(object.path);
          const rankings = [
            snapshot.rank(query, accepts, true),
            ...(snapshot.hasTickets ? [snapshot.rankTickets(query, accepts, true)] : []),
          ];
          const hits = rankings
            .flatMap(({ hits, terms }) => {
              // A guess may be more confident than the hit above it, and must still keep its place.
              let standing = 1;
              return hits.map(({ document, confidence }) => {
                standing = Math.min(standing, confidence * (document.ticket ? TICKET_IN_SEARCH : 1));
                return { document, terms, standing };
              });
            })
            .sort((a, b) => b.standing - a.standing)
            .slice(0, limit)
            .map(({ document, terms }) => hitOf(snapshot, document, terms));
          return new Answer<SearchResult>({ query, count: hits.length, limit, hits });
        }),
      );
    },
  }),
];
