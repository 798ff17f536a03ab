import { ancestorsOf } from '../../common/base/paths.js';
import { MAX_PROMPT_LENGTH } from '../../common/formats/request-kind.js';
import type { CompileRequest } from '../../common/schema/context-request.js';
import type { ObjectList } from '../../common/schema/objects.js';
import { uriOf } from '../../snapshot/catalog/model.js';
import { nameKey, TICKET_WORD } from '../../snapshot/catalog/tickets/names.js';

// A session in `apps/web` says `TASK-7` for `apps/web/TASK-7`. Passing its directory in `paths` would
// decide that too, but would bring the whole directory into the answer.

type ListObjects = (input: { after: string }) => Promise<ObjectList>;

/** A plain word or number must not become a ticket by gaining a directory. */
const looksLikeId = (word: string): boolean => /\p{L}/u.test(word) && /[\d_-]/.test(word);

/** The identities of the issues below a directory. The list is in URI order, so they stand together. */
async function listIssues(directory: string, list: ListObjects): Promise<string[]> {
  const start = uriOf('issue', `${directory}/`);
  const identities: string[] = [];
  for (let after: string | undefined = start; after?.startsWith(start); ) {
    const { objects, next }: ObjectList = await list({ after });
    identities.push(...objects.flatMap(({ uri, identity }) => (uri.startsWith(start) ? identity : [])));
    after = next;
  }
  return identities;
}

/** The request, with each short id of a ticket in the session's package written in full. Its own `paths` outrank that. */
export async function withFullTicketIds<Request extends Pick<CompileRequest, 'intent' | 'issue' | 'paths'>>(
  request: Request,
  directory: string,
  list: ListObjects,
): Promise<Request> {
  const { intent, issue, paths = [] } = request;
  const packages = ancestorsOf(`${directory}/file`).slice(0, -1);
  const outermost = packages.at(-1);
  if (outermost === undefined || paths.length > 0 || !(issue || intent?.match(TICKET_WORD)?.some(looksLikeId)))
    return request;
  const known = new Map((await listIssues(outermost, list)).map((identity) => [nameKey('issue', identity), identity]));
  const fullId = (short: string): string | undefined =>
    packages.map((one) => known.get(nameKey('issue', `${one}/${short}`))).find(Boolean);
  const spelled = intent?.replace(TICKET_WORD, (word) => {
    const full = looksLikeId(word) ? fullId(word) : undefined;
    // An id under `@scope/` or with a space would not be read as one word.
    return full && full.match(TICKET_WORD)?.[0] === full ? full : word;
  });
  return {
    ...request,
    ...(issue && { issue: fullId(issue.trim()) ?? issue }),
    ...(spelled && spelled.length <= MAX_PROMPT_LENGTH && { intent: spelled }),
  };
}
