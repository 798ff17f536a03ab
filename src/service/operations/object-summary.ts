import { compareText } from '../../common/base/order.js';
import { quoted, Refusal } from '../../common/base/refusal.js';
import type { ObjectSummary } from '../../common/schema/objects.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';

export const identityFields = ({ uri, kind, identity, title, description }: CatalogObject) => ({
  uri,
  id: `${kind}.${identity}`,
  kind,
  identity,
  title,
  description,
});

export const summarize = (object: CatalogObject): ObjectSummary => ({ ...identityFields(object), path: object.path });

export function checkKind({ kinds }: Snapshot, kind: string | undefined): void {
  if (kind === undefined || kinds.has(kind)) return;
  throw new Refusal(
    'invalid_input',
    `No object has the \`kind\` ${quoted(kind)}. The kinds here are: ${[...kinds.keys()].sort(compareText).join(', ') || 'none'}.`,
  );
}
