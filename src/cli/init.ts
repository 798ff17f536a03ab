import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { type CacheFlags, chooseCacheDirectory } from '../agent/backend/backend.js';
import { warmUp } from '../agent/backend/warm-up.js';
import { Originals } from '../agent/init/originals.js';
import { withHooks, withJsonServer } from '../agent/init/settings.js';
import { SettingsFile } from '../agent/init/settings-file.js';
import { withTomlServer } from '../agent/init/toml-settings.js';
import { type Vendor, vendorNamed } from '../agent/vendors.js';
import { platform } from '../common/base/platform.js';
import { quoted } from '../common/base/refusal.js';
import { hasCache } from '../snapshot/store/cache-paths.js';
import { Git } from '../source/git.js';
import { type Location, locate } from '../source/location.js';
import { resolveRealPath } from '../source/stamps.js';

interface InitFlags extends CacheFlags {
  agent: string[];
  repo: string;
  url?: string;
  dryRun?: boolean;
  remove?: boolean;
  /** False under `--no-review`. */
  review: boolean;
}

/** It becomes part of a shell command in a shared file, so it holds no quote and no password. */
const PLAIN_URL = /^https?:\/\/[\w.:/[\]%~-]+$/;

const isInstalled = (): boolean =>
  (process.env.PATH ?? '').split(delimiter).some((directory) => existsSync(join(directory, 'majordomus-api')));

function patchOf({ name, before = '', after = '' }: SettingsFile): string {
  const patch = createTwoFilesPatch(name, name, before, after).replace(/^(?:Index:.*\n)?=+\n/, '');
  return Buffer.from(patch, 'latin1').toString();
}

/** What we write names its agent, so two agents cannot share it through a link. */
function assertDistinct(files: readonly SettingsFile[]): void {
  for (const file of files) {
    const twin = files.find((other) => other !== file && platform.isSamePath(other.target, file.target));
    if (twin)
      throw new Error(
        `${file.name} and ${twin.name} are one file. Replace the link with a copy, or set up one of their agents. Nothing was changed.`,
      );
  }
}

/** A new file of hooks must not switch off those that the user has elsewhere. */
function assertNoneSuperseded({ title, settings }: Vendor, open: (name: string) => SettingsFile): void {
  const other = settings.supersedes?.find((name) => /"hooks"\s*:\s*[[{]\s*["{]/.test(open(name).before ?? ''));
  if (other)
    throw new Error(
      `${title} would ignore the hooks in ${other} once ${settings.hooks} exists. Move them there, with the events as its top keys, and run this again. Nothing was changed.`,
    );
}

async function isIgnored(git: Git, location: Location, { target }: SettingsFile): Promise<boolean> {
  // It exits 128 for a link's target outside the repository. The settings are of use without git, too.
  const asked = git.run(location, ['check-ignore', '-q', '--', target], { answers: [1, 128] });
  return (await asked.catch(() => undefined))?.code === 0;
}

/** What may surprise the user about where the files are. */
async function remarkOnPlaces(location: Location, repo: string, files: readonly SettingsFile[]): Promise<string[]> {
  const git = new Git();
  const ignored = await Promise.all(files.map((file) => isIgnored(git, location, file)));
  const remarks = files
    .filter((_, at) => ignored[at])
    .map(
      ({ name }) =>
        `Git ignores ${name}, so colleagues and new worktrees will not get it. To share it: git add -f ${name}`,
    );
  if (files.length === 0 || platform.isSamePath(resolveRealPath(repo) ?? repo, location.root)) return remarks;
  const atRoot = `These files are at the root, ${location.root}, and not in this directory. An agent that starts here may not read them, so start it there.`;
  return [atRoot, ...remarks];
}

export async function init(flags: InitFlags): Promise<void> {
  const { agent, repo, url, dryRun, review, remove = false } = flags;
  if (url !== undefined && !PLAIN_URL.test(url))
    throw new Error(`--url ${quoted(url)} is no plain HTTP address. Give one such as http://127.0.0.1:8741.`);
  const location = locate(repo);
  const vendors = [...new Set(agent.flatMap((names) => names.split(',')))].map(vendorNamed);
  const remarks: string[] = [];
  const originals = new Originals(location);
  const open = (name: string): SettingsFile => new SettingsFile(location.root, name, originals.get(name));
  // Every file is read and changed in memory first, so that one that is refused leaves all as they were.
  const files = vendors.flatMap((vendor) => {
    const options = { vendor, remove, review, url, remark: (text: string) => void remarks.push(text) };
    const { hooks, mcp, trust } = vendor.settings;
    const hooksFile = open(hooks);
    if (!remove && hooksFile.before === undefined) assertNoneSuperseded(vendor, open);
    const serverFile = mcp === hooks ? hooksFile : open(mcp);
    hooksFile.edit((text) => withHooks(text, options, hooksFile.original));
    const withServer = mcp.endsWith('.toml') ? withTomlServer : withJsonServer;
    serverFile.edit((text) => withServer(text, options, serverFile.original));
    const changed = [...new Set([hooksFile, serverFile])].filter(({ before, after }) => before !== after);
    if (changed.length > 0 && !remove) remarks.push(`${vendor.title}: ${trust}`);
    return changed;
  });
  if (!remove) assertDistinct(files);
  if (!remove) remarks.push(...(await remarkOnPlaces(location, repo, files)));
  for (const file of files) {
    if (!dryRun) {
      file.save();
      originals.save(file.name, remove ? undefined : file.original);
    }
    const verb = file.before === undefined ? 'Created' : file.after === undefined ? 'Removed' : 'Changed';
    console.log(dryRun ? patchOf(file) : `${verb} ${file.name}`);
  }
  if (files.length === 0) console.log(remove ? 'Nothing of ours is set up here.' : 'Already set up; nothing changed.');
  if (!remove && !isInstalled()) remarks.push('Put majordomus-api on the PATH. Until then the hooks do nothing.');
  if (remarks.length > 0) console.log(`\nLeft for you:\n${remarks.map((remark) => `- ${remark}`).join('\n')}`);
  const cacheDirectory = chooseCacheDirectory(flags);
  if (!dryRun && !remove && url === undefined && cacheDirectory && !hasCache(cacheDirectory, location))
    warmUp(cacheDirectory, location);
}
