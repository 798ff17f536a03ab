import { whyUnknown } from '../../answers/compiler/explain/why-not.js';
import { provenanceOf } from '../../answers/compiler/report/entries.js';
import { checkedSpan } from '../../answers/compiler/task.js';
import { cleanPath } from '../../common/base/paths.js';
import { quoted, Refusal } from '../../common/base/refusal.js';
import { mediaTypeOf } from '../../common/formats/file-types.js';
import { asTexts } from '../../common/formats/values.js';
import { OBJECT_PAGE, ObjectList, ObjectListRequest, ObjectRequest, ObjectView } from '../../common/schema/objects.js';
import { type CatalogObject, excerptUri, parseExcerptUri } from '../../snapshot/catalog/model.js';
import { isOpenTicket } from '../../snapshot/catalog/tickets/ticket.js';
import { Answer } from './answer.js';
import { checkKind, identityFields, summarize } from './object-summary.js';
import { inTurn, operation, treeFor, withTree } from './operation.js';
import { searchOperation } from './search.js';
import { symbolsOperation } from './symbols.js';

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
        const find = async (uri: string): Promise<CatalogObject | undefined> =>
          snapshot.object(uri) ??
          (await call.repository.lifecycle.noteAt(location, snapshot, uri)) ??
          snapshot.objectAt(snapshot.storedPath(cleanPath(uri) ?? ''));
        const whyDenied = snapshot.denier(input);
        const whole = await find(input.uri);
        const excerpt = whole ? undefined : parseExcerptUri(input.uri);
        const object = whole ?? (excerpt && (await find(excerpt.uri)));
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
        const span = excerpt && checkedSpan(snapshot, object, excerpt);
        const content = snapshot.facts(object).body(span);
        return new Answer<ObjectView>({
          source: 'declarative',
          ...identityFields(object),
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
    description:
      'Pages through the index in URI order, optionally by kind and tag. `open=true` lists the tickets that are left to do.',
    input: ObjectListRequest,
    output: ObjectList,
    example: { limit: 20 },
    async handle(input, call) {
      const { kind, tag, open, after, limit = OBJECT_PAGE } = input;
      const { snapshot } = await treeFor(input, call);
      checkKind(snapshot, kind);
      return inTurn(call, () => {
        const whyDenied = snapshot.denier(input);
        const ofKind = snapshot.objects.filter(
          (object) =>
            (kind === undefined || object.kind === kind) &&
            (open === undefined || (object.kind === 'issue' && isOpenTicket(object) === open)) &&
            !whyDenied(object.path),
        );
        const matching =
          tag === undefined ? ofKind : ofKind.filter(({ metadata }) => asTexts(metadata?.tags).includes(tag));
        const rest = after === undefined ? matching : matching.filter(({ uri }) => uri > after);
        const objects = rest
          .slice(0, limit)
          .map((object) => ({ ...summarize(object), status: object.kind === 'issue' ? object.status : undefined }));
        return new Answer({
          count: matching.length,
          objects,
          next: rest.length > limit ? objects.at(-1)?.uri : undefined,
        });
      });
    },
  }),
  searchOperation,
];
