import { isMarkdown } from '../formats/file-types.js';
import { splitFrontMatter } from '../formats/front-matter.js';
import { readLooseHeader } from '../formats/loose-header.js';
import { titleOf } from '../formats/markdown.js';
import { textOf } from '../formats/values.js';
import { isDecision, readDecision } from './conventions/decisions.js';
import { ordinaryKindOf } from './conventions/defaults.js';
import { readGuidance, readSkill } from './conventions/read-guidance.js';
import { isSkill, placeOf } from './conventions/vendors.js';
import type { Layout } from './layout.js';
import type { Draft, GuidanceText, Marks, Reading } from './model.js';

export interface ReadResult {
  reading: Reading;
  guidance?: GuidanceText;
}

/** One convention by which a repository's files are read. */
export interface Reader {
  name: string;
  /** By the path alone. */
  claims(path: string, layout: Layout, marks: Marks): boolean;
  read(path: string, text: string, layout: Layout): ReadResult;
  /** It also takes a file that a `document` class of a layer claims. */
  overridesDocuments?: boolean;
  /** What it reads is found by its title and description alone. */
  isLabelled?: boolean;
}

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
];

export function readOrdinary(path: string, text: string): Draft {
  const draft = { kind: ordinaryKindOf(path), identity: path };
  const split = draft.kind === 'document' && isMarkdown(path) ? splitFrontMatter(text) : undefined;
  if (!split || 'problem' in split) return draft;
  const metadata = split.header === undefined ? undefined : readLooseHeader(split.header);
  return {
    ...draft,
    metadata,
    title: titleOf(split.body) ?? textOf(metadata?.title),
    description: textOf(metadata?.description),
  };
}
