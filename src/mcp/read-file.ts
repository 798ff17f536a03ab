import { cleanPath } from '../base/paths.js';
import { quoted, Refusal } from '../base/refusal.js';
import { whyUnknown } from '../compiler/explain/why-not.js';
import { operation, treeFor } from '../operations/operation.js';
import { OPERATIONS } from '../operations/table.js';
import { ObjectRequest, ObjectView } from '../schema/objects.js';

/** `objects.get` by a file's path, which is what a model knows. It is served only as the `read` tool. */
export const readFile = operation({
  id: 'objects.read',
  path: '/object',
  summary: 'Get one file',
  description: 'As `objects.get`, with a path or a URI in `uri`.',
  input: ObjectRequest,
  output: ObjectView,
  example: { uri: 'README.md' },
  async handle(input, call) {
    let { uri } = input;
    if (!uri.startsWith('majordomus://')) {
      const path = cleanPath(uri);
      if (path === undefined) throw new Refusal('invalid_input', `${quoted(uri)} is no path inside the worktree.`);
      const { snapshot } = await treeFor(input, call);
      const object = snapshot.objectAt(path);
      const why = (): string =>
        snapshot.isDirectory(path)
          ? 'It is a directory; name a file.'
          : whyUnknown(path, { snapshot, whyDenied: snapshot.denier(input) });
      if (!object) throw new Refusal('not_found', `${quoted(path)} is not served. ${why()}`);
      uri = object.uri;
    }
    const get = OPERATIONS.find(({ id }) => id === 'objects.get');
    return get?.handle({ ...input, uri }, call) as never;
  },
});
