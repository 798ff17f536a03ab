import { compareText } from '../base/order.js';
import { quoted, Refusal } from '../base/refusal.js';
import type { CatalogObject } from '../catalog/model.js';
import type { Snapshot } from '../catalog/snapshot.js';
import type { ObjectSummary } from '../schema/objects.js';

export const namingOf = ({ uri, kind, identity, title, description }: CatalogObject) => ({
  uri,
  id: `${kind}.${identity}`,
  kind,
  identity,
  title,
  description,
});

export const summaryOf = (object: CatalogObject): ObjectSummary => ({ ...namingOf(object), path: object.path });

export function checkKind({ kinds }: Snapshot, kind: string | undefined): void {
  if (kind === undefined || kinds.has(kind)) return;
  throw new Refusal(
    'invalid_input',
    `No object has the \`kind\` ${quoted(kind)}. The kinds here are: ${[...kinds.keys()].sort(compareText).join(', ') || 'none'}.`,
  );
}
