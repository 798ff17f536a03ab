import { hash } from 'node:crypto';
import { present } from '../../../common/base/collections.js';
import { capped, warning } from '../../../common/base/diagnostics.js';
import { prefixOf } from '../../../common/base/paths.js';
import { toText } from '../../../common/base/text.js';
import {
  asItems,
  asMapping,
  asText,
  isMapping,
  isTooDeep,
  type Mapping,
  parseJson,
  TOO_DEEP,
} from '../../../common/formats/values.js';
import type { Diagnostic } from '../../../common/schema/diagnostic.js';
import type { EdgeName } from '../edges.js';
import type { Layout } from '../layout.js';
import type { Draft, Reading, Reference } from '../model.js';
import type { Reader } from '../reader.js';
import { BEADS_FILE, settingsOf } from './settings.js';
import {
  brokenTicket,
  fieldsAmong,
  inPackage,
  isFinishedStatus,
  keywordOf,
  MAX_COLLECTION_BYTES,
  packageBefore,
  packageWith,
  referenceTo,
  ticketText,
} from './ticket.js';

const [LF, CR] = [10, 13];
const MAX_REPORTED = 100;
const FIELDS = ['id', 'title', 'status', 'priority', 'issue_type', 'assignee', 'labels', 'updated_at'];
/** By `keywordOf`. Any other type is a mere relation. */
const EDGE_OF_TYPE = new Map<string, EdgeName>([
  ['', 'depends_on'],
  ['blocks', 'depends_on'],
  ['conditionalblocks', 'depends_on'],
  ['waitsfor', 'depends_on'],
  ['parentchild', 'belongs_to'],
]);

const textOfBead = (bead: Mapping): string =>
  ticketText(asText(bead.id) ?? '', bead, {
    Description: bead.description,
    Design: bead.design,
    'Acceptance criteria': bead.acceptance_criteria,
    Notes: bead.notes,
    Comments: asItems(bead.comments).flatMap((comment) => asText(asMapping(comment).text) ?? []),
    Outcome: bead.close_reason,
  });

/** The content of the ticket on a line that has been read before. */
export const beadText = (line: Uint8Array): string => textOfBead(JSON.parse(toText(line).trim()));

const referencesOf = (bead: Mapping): Reference[] =>
  asItems(bead.dependencies).flatMap((dependency) => {
    const { depends_on_id, type } = asMapping(dependency);
    const id = asText(depends_on_id);
    const isElsewhere = id === undefined || id.startsWith('external:');
    return isElsewhere ? [] : referenceTo(EDGE_OF_TYPE.get(keywordOf(type)) ?? 'related_to', id, 'depends_on_id');
  });

/** Line by line, so that the file is never one string, and a ticket can be read again alone. */
function readBytes(path: string, bytes: Uint8Array): Reading {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const lineEnd = buffer.includes(LF) ? LF : CR;
  const drafts = new Map<string, Draft>();
  const diagnostics: Diagnostic[] = [];
  for (let start = 0, end = 0, number = 1; start < buffer.length; start = end + 1, number++) {
    end = buffer.indexOf(lineEnd, start);
    if (end < 0) end = buffer.length;
    const line = buffer.subarray(start, end);
    const text = line.toString().trim();
    const value = text === '' ? undefined : parseJson(text);
    const bead = isMapping(value) ? value : undefined;
    if (text === '' || (bead?._type ?? 'issue') !== 'issue') continue;
    const identity = asText(bead?.id);
    if (!bead || identity === undefined) {
      const problem = bead ? 'has no `id`' : 'is not a JSON object';
      diagnostics.push(brokenTicket(`line ${number} ${problem}; export the file again with \`bd export\``, path));
      continue;
    }
    const metadata = fieldsAmong(bead, FIELDS);
    if (isTooDeep(metadata)) {
      diagnostics.push(brokenTicket(`in line ${number}, ${TOO_DEEP}`, path));
      continue;
    }
    // A merge by union keeps both versions of a line.
    if (drafts.delete(identity) && bead.status !== 'tombstone')
      diagnostics.push(warning('duplicate_identity', `Line ${number} repeats ${identity}, and replaces it.`, path));
    if (bead.status === 'tombstone') continue;
    const status = asText(bead.status);
    drafts.set(identity, {
      kind: 'issue',
      identity,
      title: asText(bead.title),
      status,
      metadata,
      references: present(referencesOf(bead)),
      ticket: { isFinished: isFinishedStatus(status) },
      member: {
        place: `line ${number}`,
        text: textOfBead(bead),
        slice: { start, end, digest: hash('sha1', line, 'base64') },
      },
    });
  }
  return [...drafts.values(), ...capped(diagnostics, MAX_REPORTED)];
}

function findPackage(path: string, { trackers }: Layout): string | undefined {
  const named = trackers.find(({ beadsExport }) => beadsExport === path)?.directory;
  if (named !== undefined) return packageBefore(prefixOf(named), prefixOf(named).length);
  const directory = packageWith(path, BEADS_FILE);
  return directory && settingsOf(trackers, directory).beadsExport === undefined ? directory : undefined;
}

export const beadsReader: Reader = {
  name: 'beads',
  claims: (path, layout) => findPackage(path, layout) !== undefined,
  readBytes: (path, bytes, layout) => inPackage(findPackage(path, layout) as string, readBytes(path, bytes)),
  isTracker: true,
  maxBytes: MAX_COLLECTION_BYTES,
};
