import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { platform } from '../../common/base/platform.js';
import { quoted } from '../../common/base/refusal.js';
import { scrubText } from '../../common/redaction/scrub-text.js';
import { findGit } from '../../source/git.js';
import type { Location } from '../../source/location.js';
import { HEADS, SHARED_REFS, SHARED_SUBJECT } from '../../source/refs.js';
import { branchAside } from '../../source/worktrees.js';
import { type EpisodeWriter, readPosition } from '../episode-writer.js';
import { readSharedFiles, readSharerId } from './shared-files.js';

export interface ShareOptions {
  remote?: string;
  /** A branch to push to, for a sandbox that may push nothing else. */
  branch?: string;
}

export interface Shared {
  remote: string;
  ref: string;
  episodes: number;
  hasHandover: boolean;
}

const MAX_ATTEMPTS = 12;
const PATIENCE_MS = 120_000;
const FALLBACK_IDENTITY = ['-c', 'user.name=majordomus-api', '-c', 'user.email=majordomus-api@invalid'];

interface Outcome {
  output: string;
  /** What git said, if it failed. */
  failure?: string;
}

/** Unlike the service's, this git has the user's settings and credentials, and may reach the remote. It runs no hook. */
function runGit({ top, gitDirectory }: Location, args: readonly string[], input = ''): Promise<Outcome> {
  const settings = [
    '-c',
    `core.hooksPath=${platform.nullDevice}`,
    '-c',
    'core.fsmonitor=false',
    '-c',
    'gc.auto=0',
    '-c',
    'maintenance.auto=false',
  ];
  const env = { ...process.env, GIT_DIR: gitDirectory, GIT_WORK_TREE: top, GIT_TERMINAL_PROMPT: '0' };
  return new Promise((resolve) => {
    const options = { cwd: top, env, timeout: PATIENCE_MS, windowsHide: true };
    const child = execFile(findGit(), [...settings, ...args], options, (error, output, stderr) =>
      resolve({
        output: output.trim(),
        failure: error
          ? scrubText(stderr.trim().replace(/\s+/g, ' ')).slice(0, 500) || 'It gave no answer.'
          : undefined,
      }),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** Pushes a worktree's open episodes and its branch's handover, as one commit that has no parent outside its ref. */
export async function shareEpisodes(writer: EpisodeWriter, options: ShareOptions): Promise<Shared> {
  const { location } = writer;
  const attempt = (args: readonly string[], input?: string): Promise<Outcome> => runGit(location, args, input);
  const git = async (args: readonly string[], input?: string): Promise<string> => {
    const { output, failure } = await attempt(args, input);
    if (failure) throw new Error(`Nothing was shared. ${failure}`);
    return output;
  };

  const branch = (await readPosition(writer.git, location)).branch ?? branchAside(location.gitDirectory);
  if (branch === undefined) throw new Error('HEAD is detached, and episodes are shared for a branch. Switch to one.');
  const remotes = (await git(['remote'])).split('\n').filter(Boolean);
  const tracked = (await attempt(['config', '--get', `branch.${branch}.remote`])).output;
  const remote =
    options.remote ??
    [tracked, 'origin'].find((name) => remotes.includes(name)) ??
    (remotes.length === 1 ? remotes[0] : undefined);
  if (remote === undefined || !remotes.includes(remote))
    throw new Error(
      `${remotes.length > 0 ? `Choose a remote with --remote: ${remotes.join(', ')}.` : 'This clone has no remote. Add one with `git remote add`.'}`,
    );
  const sharer = readSharerId(writer);
  const ref = options.branch === undefined ? `${SHARED_REFS}episodes/${sharer}` : HEADS + options.branch;
  if ((await attempt(['check-ref-format', ref])).failure || options.branch === branch)
    throw new Error(
      `${quoted(options.branch ?? '')} cannot carry episodes. Name a new branch, such as majordomus-episodes.`,
    );

  const { files, episodes } = await readSharedFiles(location, sharer, branch);
  const own = new Map<string, string>();
  for (const [name, text] of files)
    own.set(name, `100644 blob ${await git(['hash-object', '-w', '--no-filters', '--stdin'], text)}`);
  const identity = (await attempt(['var', 'GIT_COMMITTER_IDENT'])).failure ? FALLBACK_IDENTITY : [];
  const askTip = async (): Promise<string | undefined> => {
    const rows = (await git(['ls-remote', '--', remote, ref])).split('\n').map((row) => row.split('\t'));
    return rows.find(([, name]) => name === ref)?.[0];
  };

  /** Others may share through the same branch, and their files stay. Nothing when the ref holds ours already. */
  const commitOnto = async (tip: string | undefined): Promise<string | undefined> => {
    if (tip && (await attempt(['cat-file', '-e', tip])).failure)
      await git([
        'fetch',
        '--quiet',
        '--no-tags',
        '--no-prune',
        '--no-write-fetch-head',
        '--no-recurse-submodules',
        '--refmap=',
        '--',
        remote,
        ref,
      ]);
    if (tip && (await git(['log', '-1', '--no-show-signature', '--format=%s', tip, '--'])) !== SHARED_SUBJECT)
      throw new Error(
        `${ref} on ${remote} holds other commits than shared episodes, and is left alone. Name another --branch.`,
      );
    const rows = tip ? (await git(['ls-tree', '--full-tree', tip])).split('\n').filter(Boolean) : [];
    const entries = new Map(rows.map((row) => row.split('\t')).map(([entry = '', name = '']) => [name, entry]));
    const isNews = ([name, entry]: [string, string]): boolean => entries.get(name) !== entry;
    if (![...own].some(isNews)) return undefined;
    const tree = await git(
      ['mktree', '--missing'],
      [...new Map([...entries, ...own])].map(([name, entry]) => `${entry}\t${name}\n`).join(''),
    );
    return git([...identity, 'commit-tree', '--no-gpg-sign', '-m', SHARED_SUBJECT, ...(tip ? ['-p', tip] : []), tree]);
  };

  const shared = { remote, ref, episodes, hasHandover: files.size > 1 };
  const push = [
    '-c',
    `remote.${remote}.mirror=false`,
    'push',
    '--porcelain',
    '--no-verify',
    '--no-follow-tags',
    '--no-signed',
    '--recurse-submodules=no',
  ];
  let tip = await askTip();
  for (let tries = 1; ; tries++) {
    const commit = await commitOnto(tip);
    const { failure, output = '' } = commit ? await attempt([...push, '--', remote, `${commit}:${ref}`]) : {};
    if (!failure) return shared;
    await sleep(50 * tries * (1 + Math.random()));
    const before = tip;
    tip = await askTip();
    // Another clone got there first.
    if (tip !== before && tries < MAX_ATTEMPTS) continue;
    const refusal = /^!\t.*\t(.*)/m.exec(output)?.[1] ?? '';
    const advice =
      options.branch === undefined
        ? ' If only branches may be pushed there, use --branch NAME; a new branch can start a deployment.'
        : '';
    throw new Error(`${remote} did not take ${ref}.${advice} Git said: ${`${refusal} ${failure}`.trim()}`);
  }
}
