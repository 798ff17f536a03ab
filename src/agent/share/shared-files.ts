import { hash, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { STATE_DIRECTORY } from '../../common/base/paths.js';
import { splitFrontMatter } from '../../common/formats/front-matter.js';
import { scrub } from '../../common/redaction/scrub.js';
import { redact } from '../../common/redaction/secrets.js';
import { type Location, readGitFile, rootPrefixOf } from '../../source/location.js';
import { SHARED_LIMITS, type SharedFile } from '../../work/lifecycle/arrivals.js';
import { readEpisodes } from '../../work/lifecycle/episodes.js';
import { Ledger } from '../../work/lifecycle/ledger/ledger.js';
import { matchNotes, readNotes } from '../../work/lifecycle/notes.js';
import { StateFiles } from '../../work/lifecycle/state-files.js';
import type { EpisodeWriter } from '../episode-writer.js';
import { withoutMachinePaths } from './machine-paths.js';

const ID_FILE = 'share-id';

/** Sandboxes are alike in host name and path, so a worktree is known by a random name that it keeps. */
export function readSharerId(writer: EpisodeWriter): string {
  const read = (): string | undefined =>
    /^[0-9a-f]{16}$/.exec(readGitFile(join(writer.location.root, STATE_DIRECTORY, ID_FILE)) ?? '')?.[0];
  if (!read()) writer.directory(STATE_DIRECTORY).write(ID_FILE, `${randomBytes(8).toString('hex')}\n`);
  return read() as string;
}

function format(file: SharedFile, location: Location): string {
  const clean = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? withoutMachinePaths(value, location) : value;
  return `${JSON.stringify(scrub(file), clean, 1)}\n`;
}

/** What a worktree has to share, by file name. The file of its episodes is always there, so that it replaces the last one. */
export async function readSharedFiles(
  location: Location,
  sharer: string,
  branch: string,
): Promise<{ files: Map<string, string>; episodes: number }> {
  const checkout = { location, host: { servedRoot: location.root }, ledger: new Ledger(location.root) };
  const place = { branch, project: rootPrefixOf(location) };
  const { episodes: all = [] } = await readEpisodes(checkout);
  const open = all
    .filter(({ standing }) => standing === 'open' || standing === 'current')
    .slice(0, SHARED_LIMITS.episodes);
  const withLines = (count: number) =>
    Promise.all(
      open.map(async ({ path: _path, worktree: _worktree, standing: _standing, note: _note, ...episode }) => {
        const { events } = await checkout.ledger.events(episode.session_id, Math.max(0, episode.events - count), count);
        return { ...episode, ledger: events };
      }),
    );
  let text = '';
  // A reader passes over a file that is too large, so older lines give way.
  for (
    let count = SHARED_LIMITS.ledgerLines;
    !text || (Buffer.byteLength(text) > SHARED_LIMITS.fileBytes && count >= 0);
    count = count > 0 ? count >> 1 : -1
  )
    text = format({ ...place, episodes: await withLines(count) }, location);
  const files = new Map([[`${sharer}.json`, text]]);

  const { notes } = readNotes(new StateFiles(location.root), 'local-handover', checkout);
  const [note] = matchNotes(notes, checkout, branch, Date.now());
  if (note) {
    const split = splitFrontMatter(note.content.toString());
    const body = redact('body' in split ? split.body.trim() : '').text.slice(0, SHARED_LIMITS.handoverLength);
    const handover = { created_at: note.fields.created_at, head: note.fields.head, text: body };
    files.set(`${sharer}-${hash('sha1', branch).slice(0, 12)}.json`, format({ ...place, handover }, location));
  }
  return { files, episodes: open.length };
}
