import { resolve } from 'node:path';
import { assertEpisodeId, EpisodeWriter } from '../agent/episode-writer.js';
import { MAX_HANDOVER_BYTES, writeHandover } from '../agent/handover.js';
import type { ShareOptions } from '../agent/share/share.js';
import { platform } from '../common/base/platform.js';
import { quoted } from '../common/base/refusal.js';
import { counted } from '../common/base/text.js';
import { Git } from '../source/git.js';
import { locate } from '../source/location.js';
import { resolveRealPath } from '../source/stamps.js';
import { listWorktrees, locateWorktree } from '../source/worktrees.js';
import { tell } from './logging.js';

interface EpisodeFlags {
  repo: string;
  scope?: string[];
  worker?: string;
}

const writerAt = ({ repo }: EpisodeFlags): EpisodeWriter => new EpisodeWriter(new Git(), locate(repo));

/** A path as it was typed in `directory`, from the root. */
function scopePath(typed: string, directory: string, root: string): string {
  const written = resolve(resolveRealPath(directory) ?? directory, typed.replaceAll('\\', '/'));
  const inside = platform.pathBelow(root, written) ?? platform.pathBelow(root, resolveRealPath(written) ?? written);
  if (inside === undefined || typed.trim() === '')
    throw new Error(`The scope ${quoted(typed)} is no path inside ${root}. Name one there.`);
  return inside;
}

export async function startEpisode(id: string, flags: EpisodeFlags): Promise<void> {
  const writer = writerAt(flags);
  const scope = flags.scope?.map((path) => scopePath(path, flags.repo, writer.location.root));
  await writer.start(id, { scope, worker: flags.worker });
}

export async function handOver(id: string, flags: EpisodeFlags): Promise<void> {
  assertEpisodeId(id);
  const writer = writerAt(flags);
  if (process.stdin.isTTY) tell('Type the handover, and end it with Ctrl-D.');
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > 2 * MAX_HANDOVER_BYTES) break;
  }
  const { path, notShared } = await writeHandover(writer, id, Buffer.concat(chunks).toString());
  if (notShared)
    tell(`${path} is written, but git's directory took no copy (${notShared}), so it ends with this worktree.`);
}

export async function stopEpisode(id: string, flags: EpisodeFlags): Promise<void> {
  const here = writerAt(flags);
  const holds = (writer: EpisodeWriter): boolean => writer.records().some((record) => record.id === id);
  if (holds(here)) return void (await here.stop(id));
  const { git, location } = here;
  const holders = (await listWorktrees(git, location))
    .flatMap((worktree) => locateWorktree(worktree, location) ?? [])
    .map((other) => new EpisodeWriter(git, other))
    .filter(holds);
  if (holders.length > 1) {
    const roots = holders.map((writer) => writer.location.root).join(' and ');
    throw new Error(`An episode ${quoted(id)} is open in ${roots}. Stop it in the worktree that you mean.`);
  }
  if (holders.length === 0) assertEpisodeId(id);
  if (!(await (holders[0] ?? here).stop(id))) tell(`No episode ${quoted(id)} is open, so nothing changed.`);
}

export async function share(flags: EpisodeFlags & ShareOptions): Promise<void> {
  // Loaded here, since it brings the rules for secrets, which the other commands need not wait for.
  const { shareEpisodes } = await import('../agent/share/share.js');
  const { remote, ref, episodes, hasHandover } = await shareEpisodes(writerAt(flags), flags);
  process.stdout.write(
    `Shared ${counted(episodes, 'open episode')}${hasHandover ? ' and the handover' : ''} as ${ref} on ${remote}.\n`,
  );
}
