import { isMarkdown } from '../formats/file-types.js';
import { splitFrontMatter } from '../formats/front-matter.js';
import { readLooseHeader } from '../formats/loose-header.js';
import { titleOf } from '../formats/markdown.js';
import { textOf } from '../formats/values.js';
import { ordinaryKindOf } from './conventions/defaults.js';
import type { Draft } from './model.js';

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
