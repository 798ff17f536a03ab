import { isDecision, readDecision } from './conventions/decisions.js';
import { readGuidance, readSkill } from './conventions/read-guidance.js';
import { isSkill, placeOf } from './conventions/vendors.js';
import type { Layout } from './layout.js';
import type { GuidanceText, Marks, Reading } from './model.js';
import { backlogReader } from './tickets/backlog.js';
import { beadsReader } from './tickets/beads.js';
import { FOLDER_READERS } from './tickets/folders.js';
import { taskMasterReader } from './tickets/task-master.js';

export interface ReadResult {
  reading: Reading;
  guidance?: GuidanceText;
}

interface Convention {
  name: string;
  /** By the path alone. */
  claims(path: string, layout: Layout, marks: Marks): boolean;
  /** It also takes a file that a `document` class of a layer claims. */
  overridesDocuments?: boolean;
  /** What it reads is found by its title and description alone. */
  isLabelled?: boolean;
  /** In place of the usual limit on a file's size. */
  maxBytes?: number;
}

/** One convention by which a repository's files are read: as text or, for a large collection, as bytes. */
export type Reader = Convention &
  (
    | { read(path: string, text: string, plan: { layout: Layout; progress?: string }): ReadResult }
    | { readBytes(path: string, bytes: Uint8Array): Reading }
  );

const guidanceReader = (kind: 'context' | 'rule'): Reader => ({
  name: kind,
  claims: (path, _layout, { adoptedAs }) => (placeOf(path)?.kind ?? adoptedAs) === kind,
  read(path, text) {
    const { reading, guidance } = readGuidance(path, kind, placeOf(path), text);
    return { reading: [reading], guidance };
  },
  overridesDocuments: true,
});

/** The first that claims a file reads it. A file that none claims is an ordinary one. */
export const READERS: readonly Reader[] = [
  guidanceReader('context'),
  guidanceReader('rule'),
  // An agent picks a skill by its name and description, so its body must not draw it in.
  { name: 'skill', claims: isSkill, read: (path, text) => ({ reading: [readSkill(path, text)] }), isLabelled: true },
  {
    name: 'adr',
    claims: (path, { decisionDirectories }) => isDecision(path, decisionDirectories),
    read: (path, text) => ({ reading: [readDecision(path, text)] }),
  },
  backlogReader,
  beadsReader,
  taskMasterReader,
  ...FOLDER_READERS,
];
