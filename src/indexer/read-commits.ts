import type { Commit } from '../search/history.js';
import { vectorOf } from '../search/term-vector.js';
import { toBytes, toText } from '../search/words.js';
import { parseLog } from '../workspace/commits.js';
import type { Vectors } from './index-writer.js';
import { joinVectors } from './index-writer.js';

/** A commit that touches more is a sweep, and its message says nothing about any one file. */
const MAX_PATHS = 30;
const MAX_MESSAGE_LENGTH = 1000;
const TRAILER = /^[A-Z][\w-]{1,30}-[Bb]y: .*$/gm;

export function readCommits(log: Uint8Array): { commits: Commit[]; vectors: Vectors } {
  const logged = parseLog(toText(log)).map((commit) =>
    commit.paths.length > 0 && commit.paths.length <= MAX_PATHS ? commit : { id: commit.id, message: '', paths: [] },
  );
  const bodyOf = (message: string): Uint8Array => toBytes(message.slice(0, MAX_MESSAGE_LENGTH).replace(TRAILER, ''));
  return {
    commits: logged.map(({ id, paths }) => ({ id, paths })),
    vectors: joinVectors(logged.map(({ message }) => vectorOf({ body: bodyOf(message) }))),
  };
}
