import type { RenderDetails } from '../../../common/schema/context.js';
import type { ContextEntry } from '../../../common/schema/entry.js';

/** What a text gives of one object: all of it, or some excerpts. */
export interface GivenFile {
  uri: string;
  /** Its first entry. */
  entry: ContextEntry;
  /** Empty when it is given whole. */
  ranges: number[][];
  tokens: number;
}

/** In the order of the text. */
function groupByFile({ selected, tokens }: RenderDetails): GivenFile[] {
  const files = new Map<string, GivenFile>();
  for (const entry of selected) {
    const lines = entry.facts?.lines;
    const uri = lines ? entry.uri.replace(/#L\d+-L\d+$/, '') : entry.uri;
    const file = files.get(uri) ?? { uri, entry, ranges: [], tokens: 0 };
    if (lines) file.ranges.push(lines.split('-').map(Number));
    file.tokens += tokens[entry.uri] ?? 0;
    files.set(uri, file);
  }
  return [...files.values()];
}

export const tokensIn = (files: readonly { tokens: number }[]): number =>
  files.reduce((sum, { tokens }) => sum + tokens, 0);

export interface GivenTier extends Pick<RenderDetails['budget']['tiers'][number], 'tier' | 'meaning'> {
  files: GivenFile[];
  tokens: number;
}

/** The tiers that hold anything. */
export function groupByTier(details: RenderDetails): GivenTier[] {
  const all = groupByFile(details);
  return details.budget.tiers.flatMap(({ tier, meaning }) => {
    const files = all.filter(({ entry }) => entry.tier === tier);
    return files.length > 0 ? { tier, meaning, files, tokens: tokensIn(files) } : [];
  });
}
