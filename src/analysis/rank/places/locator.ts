import { remember } from '../../../common/base/collections.js';
import type { ChunkWords } from '../../../snapshot/facts/chunk-words.js';
import type { Span } from '../../../snapshot/facts/chunks.js';
import type { Searchable } from '../../../snapshot/index/document.js';
import type { Query } from '../query.js';
import { byScore, type Scored } from '../scoring.js';
import { markCalled } from './calls.js';
import { COLUMNS, EVIDENCE, type FileEvidence, weighChunks } from './evidence.js';
import { chunkInputs, fileInputs } from './inputs.js';
import { chanceOf, MODELS, predictShares } from './model.js';
import { TaskWords } from './task-words.js';

/** A chunk of a file, as a place where a fix may lie. */
export interface Passage extends Span {
  /** Of the file's fixes. A file's passages add up to 1. */
  share: number;
  /** Whether it holds a word of the task. */
  isMatch: boolean;
  /** The definition or section that it opens or goes on with. */
  owner?: ChunkWords['named'][number];
}

const FINALISTS = 12;
/** A finalist's score is the best one's, times its odds against the likeliest to this power. */
const ODDS_TO_SCORE = 0.14;

/** Reads the best few files of a ranking definition by definition, and gives each file and each definition a chance. */
export class Locator<Document extends Searchable> {
  readonly finalists: Scored<Document>[];
  private words?: TaskWords;
  private readonly evidence = new Map<Document, FileEvidence>();
  private readonly passages = new Map<Document, Passage[]>();

  /** `ranked` has the best first. A file that is no code is a finalist only if the task is about its like, or names it. */
  constructor(
    private readonly query: Query<Document>,
    private readonly ranked: readonly Scored<Document>[],
  ) {
    this.finalists = ranked
      .filter(
        ({ prior, candidate: { document, mentions } }) =>
          document.role !== 'record' && (prior >= 1 || (mentions.path && document.role !== 'test')),
      )
      .slice(0, FINALISTS);
    markCalled(this.finalists.map(({ candidate }) => this.evidenceFor(candidate.document)));
  }

  fileInputs() {
    return fileInputs(
      this.finalists,
      this.finalists.map(({ candidate }) => this.evidenceFor(candidate.document)),
      this.query,
    );
  }

  chunkInputs(document: Document) {
    return chunkInputs(this.evidenceFor(document), this.query);
  }

  /** The ranking with the finalists scored by their chances. No other file of their kind comes before them. */
  rerank(): { ranked: Scored<Document>[]; chances: Map<Document, number> } {
    const { finalists } = this;
    const shares = predictShares(MODELS.file, this.fileInputs(), true);
    const scores = shares.map((share) => (finalists[0]?.score ?? 0) * (share / Math.max(...shares)) ** ODDS_TO_SCORE);
    const shrink = Math.min(1, Math.min(...scores) / (finalists.at(-1)?.score ?? 1));
    const ranked = this.ranked.map((row) => {
      const place = finalists.indexOf(row);
      return { ...row, score: scores[place] ?? row.score * (row.prior >= 1 ? shrink : 1) };
    });
    const chances = finalists.map(
      ({ candidate }, place) => [candidate.document, chanceOf(MODELS.file, shares[place] as number)] as const,
    );
    return { ranked: ranked.sort(byScore), chances: new Map(chances.sort((a, b) => b[1] - a[1])) };
  }

  /** Every chunk of any file, in order. */
  passagesOf(document: Document): Passage[] {
    return remember(this.passages, document, () => {
      const { chunks, rows, owners, words } = this.evidenceFor(document);
      const shares = predictShares(MODELS.chunk, this.chunkInputs(document), false);
      return chunks.map(({ first, last, start, end }, at) => ({
        first,
        last,
        start,
        end,
        share: shares[at] as number,
        isMatch: (rows[at * COLUMNS + EVIDENCE.words] as number) > 0,
        owner: (owners[at] as number) < 0 ? undefined : words.named[owners[at] as number],
      }));
    });
  }

  private evidenceFor(document: Document): FileEvidence {
    return remember(this.evidence, document, () => {
      this.words ??= new TaskWords(this.query);
      return weighChunks(document, this.query.corpus.factsOf(document), this.words, this.query);
    });
  }
}
