import type { Passage } from '../../../analysis/rank/places/locator.js';
import type { Ranking } from '../../../analysis/rank/rank.js';
import { remember } from '../../../common/base/collections.js';
import { isOrdinaryKind } from '../../../snapshot/catalog/kinds.js';
import type { CatalogObject } from '../../../snapshot/catalog/model.js';
import type { Snapshot } from '../../../snapshot/catalog/snapshot.js';
import { cutSections, type Span } from '../../../snapshot/facts/chunks.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import { type Candidate, rounded } from '../select/candidates.js';
import type { Piece } from './account.js';

/** Shorter passages are offered with the next, since each excerpt costs a heading. */
const LEAST_LINES = 16;
const HEADING_BYTES = 100;
/** A piece is as relevant as its file when it has this share of the file's fixes for each byte. */
const FULL_DENSITY = 0.3 / 1000;
/** As a file's relevance follows its odds, so that the pieces of all files are bought by their chance for each byte. */
const DENSITY_TO_RELEVANCE = 0.07;
/** Tests do not depend on each other, so one that matches less than another is of little use. */
const SHARE_TO_RELEVANCE_OF_A_TEST = 0.4;

/** An instruction file, or what one imports. It is read from its top, by whole sections. */
export const isInstruction = ({ object, tier }: Candidate): boolean =>
  object.kind === 'context' || (tier === 'governance' && object.kind === 'document');

/** A rule, like a decision or a member of a collection, is given whole or not at all. */
export const isDivisible = ({ object }: Candidate): boolean => isOrdinaryKind(object.kind) && object.size > 0;

/** Every file of a project opens with the same notice, and it bears on no task. */
function withoutLicence<Part extends Span>({ notice }: FileFacts, parts: readonly Part[]): readonly Part[] {
  const [head] = parts;
  if (!head || notice.last === 0) return parts;
  if (notice.last >= head.last) return parts.length > 1 ? parts.slice(1) : parts;
  return parts.with(0, { ...head, first: notice.last + 1, start: notice.end });
}

/** All of a file in pieces, from its top. */
export function piecesFromTop(snapshot: Snapshot, candidate: Candidate): Piece[] {
  const file = snapshot.facts(candidate.object);
  const spans = isInstruction(candidate) ? cutSections(file.content, file.outline) : withoutLicence(file, file.chunks);
  return spans.map((span) => pieceOf(span, candidate.relevance));
}

/** A render spends its budget several times over. */
const known = new WeakMap<Candidate, Piece[] | undefined>();

/** All of a file in pieces, those that bear most on the task first. Nothing when its words are only in the path. */
export function piecesByMatch(
  snapshot: Snapshot,
  candidate: Candidate,
  ranking: Ranking<CatalogObject>,
): readonly Piece[] | undefined {
  return remember(known, candidate, () => rankPieces(snapshot, candidate, ranking));
}

function joinShort(passages: readonly Passage[]): Passage[] {
  const joined: Passage[] = [];
  for (const passage of passages) {
    const open = joined.at(-1);
    if (!open || open.last - open.first + 1 >= LEAST_LINES) joined.push(passage);
    else
      joined[joined.length - 1] = {
        first: open.first,
        last: passage.last,
        start: open.start,
        end: passage.end,
        share: open.share + passage.share,
        isMatch: open.isMatch || passage.isMatch,
        owner: open.owner,
      };
  }
  return joined;
}

function rankPieces(
  snapshot: Snapshot,
  { object, relevance }: Candidate,
  ranking: Ranking<CatalogObject>,
): Piece[] | undefined {
  const passages = joinShort(withoutLicence(snapshot.facts(object), ranking.passages(object)));
  if (!passages.some(({ isMatch }) => isMatch)) return undefined;
  const best = passages.reduce((most, { share }) => Math.max(most, share), 0);
  const worthOf = ({ share, start, end, isMatch }: Passage): number =>
    object.role === 'test'
      ? Number(isMatch) * (share / best) ** SHARE_TO_RELEVANCE_OF_A_TEST
      : Math.min(1, share / (end - start + HEADING_BYTES) / FULL_DENSITY) ** DENSITY_TO_RELEVANCE;
  return passages
    .map((passage) => pieceOf(passage, rounded(relevance * worthOf(passage))))
    .sort((a, b) => b.relevance - a.relevance || a.first - b.first);
}

const pieceOf = ({ first, last, start, end }: Span, relevance: number): Piece => ({
  first,
  last,
  start,
  end,
  relevance,
});
