import { compareText } from '../base/order.js';
import { quoted, Refusal } from '../base/refusal.js';
import type { CatalogObject } from '../catalog/model.js';
import type { Snapshot } from '../catalog/snapshot.js';
import { whyUnknown } from '../compiler/explain/why-not.js';
import { excerptUri, parseExcerptUri, provenanceOf } from '../compiler/report/entries.js';
import { mediaTypeOf } from '../formats/file-types.js';
import { textsOf } from '../formats/values.js';
import { bodyOf } from '../redaction/bodies.js';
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
import { lineStarts, type Span, spanOf } from '../search/chunks.js';
import { snippetOf } from '../search/snippet.js';
import { Answer } from './answer.js';
import { inTurn, operation, treeFor, withTree } from './operation.js';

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

function linesOf(snapshot: Snapshot, object: CatalogObject, { first, last }: Pick<Span, 'first' | 'last'>): Span {
  const starts = lineStarts(snapshot.content(object));
  if (first >= 1 && first <= last && last < starts.length) return spanOf(starts, first - 1, last);
  throw new Refusal(
    'not_found',
    `${quoted(object.uri)} has no lines ${first}-${last}: it has ${starts.length - 1}. If the file has changed, compile again.`,
  );
}

export const objectOperations = [
  operation({
    id: 'objects.get',
    path: '/object',
    tool: 'majordomus_get',
    summary: 'Get one object with its content',
    description: 'Serves every URI that a compile selects, excerpts included. Secrets in it are replaced by a marker.',
    input: ObjectRequest,
    output: ObjectView,
    example: { uri: 'majordomus://adr/adr-0002' },
    handle: (input, call) =>
      withTree(input, call, async ({ snapshot, location }) => {
        const find = (uri: string) => snapshot.object(uri) ?? call.repository.lifecycle.noteAt(location, snapshot, uri);
        const whole = find(input.uri);
        const excerpt = whole ? undefined : parseExcerptUri(input.uri);
        const object = whole ?? (excerpt && find(excerpt.uri));
        if (!object)
          throw new Refusal(
            'not_found',
            `${quoted(input.uri)} is not served. ${whyUnknown(excerpt?.uri ?? input.uri, snapshot)}`,
          );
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
          media_type: object.member === undefined ? mediaTypeOf(object.path) : 'application/json',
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
    example: { kind: 'rule' },
    async handle(input, call) {
      const { kind, tag, after, limit = OBJECT_PAGE } = input;
      const { snapshot } = await treeFor(input, call);
      checkKind(snapshot, kind);
      return inTurn(call, () => {
        const ofKind =
          kind === undefined ? snapshot.objects : snapshot.objects.filter((object) => object.kind === kind);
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
    async handle(input, call) {
      const { query, kind, limit = SEARCH_PAGE } = input;
      if (query.trim() === '') throw new Refusal('invalid_input', '`query` is blank. Give some words to look for.');
      return withTree(input, call, ({ snapshot }) =>
        inTurn(call, () => {
          checkKind(snapshot, kind);
          const ranking = snapshot.rank(query, (object) => kind === undefined || object.kind === kind);
          const hits = ranking.hits.slice(0, limit).map(({ document }) => {
            const snippet = bodyOf(snapshot, document).reshaped((text) => snippetOf(text, ranking.terms) ?? '');
            return { ...summaryOf(document), snippet: snippet.text === '' ? undefined : snippet };
          });
          return new Answer<SearchResult>({ query, count: hits.length, limit, hits });
        }),
      );
    },
  }),
];
