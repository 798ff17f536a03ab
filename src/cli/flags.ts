import { isAbsolute, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { VENDORS } from '../agent/vendors.js';
import { quoted } from '../common/base/refusal.js';
import { AGENTS, RenderRequest } from '../common/schema/context-request.js';
import { REVIEW_SEVERITIES } from '../common/schema/review.js';
import type { BackendFlags } from './ask.js';

export interface ServeFlags {
  repo?: string[];
  repos?: string;
  submodules?: boolean;
  host: string;
  port: number;
  hostRoot?: string;
  base?: string;
  refs?: string[];
  cacheDir?: string;
  tokenFile?: string;
  /** False under `--no-auth`. */
  auth: boolean;
  watch?: boolean;
  maxStalenessMs: number;
  maxWorktrees: number;
  logLevel: string;
}

export interface ContextFlags extends BackendFlags, Record<string, unknown> {
  repo?: string;
  json?: boolean;
  hook?: string;
}

const PREFIX = 'MAJORDOMUS_API_';

/** A flag that can also be set in the environment. An empty variable is an unset one. */
function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  const variable = PREFIX + option.name().toUpperCase().replaceAll('-', '_');
  if (process.env[variable] === '') delete process.env[variable];
  return option.env(variable);
}

const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

function absolutePath(text: string): string {
  if (isAbsolute(text)) return resolve(text);
  throw new InvalidArgumentError('Give an absolute path.');
}

const repo = (): Option => new Option('--repo <dir>', 'any directory of a git work tree').default('.');

const url = (): Option => setting('--url <url>', 'ask the service there, if it has this worktree');

const tokenFile = (): Option =>
  setting('--token-file <file>', `a file that holds the bearer token; ${PREFIX}TOKEN gives it directly`);

/** A ref has no space in its name, so the variable can hold several. */
const refs = (): Option =>
  setting('--refs <pattern...>', "compare the branches that match too, such as 'origin/*'").argParser(
    (text, earlier: string[] = []) => [...earlier, ...text.split(/\s+/).filter(Boolean)],
  );

const addCacheFlags = (command: Command): Command =>
  command
    .addOption(setting('--cache-dir <dir>', "where the index is kept (default: in the user's cache directory)"))
    .option('--no-cache', 'neither read nor keep an index on disk');

export const addServeFlags = (command: Command): Command =>
  command
    .addOption(
      setting(
        '--repo <[name=]dir>',
        'any directory of a git work tree, or a bare repository; repeat it for several (default: ".")',
      ).argParser((text, earlier: string[] = []) => [...earlier, text]),
    )
    .addOption(setting('--repos <dir>', 'serve each repository directly in it, also one that appears later'))
    .addOption(new Option('--submodules', `serve each checked-out submodule too (env: ${PREFIX}SUBMODULES=true)`))
    .addOption(setting('--host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(setting('--port <n>', 'the port; 0 picks a free one').default(8741).argParser(wholeNumber(0, 65_535)))
    .addOption(
      setting('--host-root <path>', "in a container: the first repository's path on the host").argParser(absolutePath),
    )
    .addOption(setting('--base <ref>', "what changes are measured against (default: the repository's default branch)"))
    .addOption(refs())
    .addOption(setting('--cache-dir <dir>', 'keep the index there, so that the next start is quick'))
    .addOption(tokenFile())
    .addOption(new Option('--no-auth', `allow a non-loopback --host with no token (env: ${PREFIX}NO_AUTH=true)`))
    .option('--watch', `on Linux, learn from the system which files changed (env: ${PREFIX}WATCH=true)`)
    .addOption(
      setting('--max-staleness-ms <n>', 'how old an unseen edit may be; 0 looks before every answer')
        .default(1000)
        .argParser(wholeNumber(0, 2 ** 31)),
    )
    .addOption(
      setting('--max-worktrees <n>', 'how many worktrees stay indexed').default(8).argParser(wholeNumber(1, 1024)),
    )
    .addOption(
      setting('--log-level <level>', 'what to log')
        .default('info')
        .choices(['silent', 'fatal', 'error', 'warn', 'info', 'debug', 'trace']),
    );

/** Commander would take any value of the variable for a yes, `false` too. */
export function isSwitchedOn(variable: string): boolean {
  const value = (process.env[PREFIX + variable] ?? '').toLowerCase();
  if (!/^(?:|0|1|true|false|yes|no)$/.test(value))
    throw new Error(`${PREFIX}${variable} is ${quoted(value)}. Set it to true or false.`);
  return /^(?:1|true|yes)$/.test(value);
}

export const allowsNoAuth = ({ auth }: ServeFlags): boolean => isSwitchedOn('NO_AUTH') || !auth;

/** A flag for each field of a render request, with the field that it sets. */
export const REQUEST_FLAGS = Object.entries(RenderRequest.properties).map(([field, schema]) => {
  const flag = `--${field.replaceAll('_', '-')}`;
  const description = String(schema.description);
  if (schema.type === 'boolean') return { field, option: new Option(flag, description) };
  if (schema.type !== 'array') return { field, option: new Option(`${flag} <value>`, description) };
  return { field, option: new Option(`${flag} <value...>`, description) };
});

export function addContextFlags(command: Command): Command {
  command.argument('[intent...]', 'the task in words; the same as --intent');
  for (const { option } of REQUEST_FLAGS) command.addOption(option);
  return addCacheFlags(command)
    .addOption(new Option('--no-source-ranges', 'Give whole files only.'))
    .addOption(new Option('--json', 'print the compiled entries instead of the text').conflicts('hook'))
    .addOption(url())
    .addOption(tokenFile())
    .addOption(setting('--repo <dir>', 'any directory of a git work tree (default: ".")'))
    .addOption(
      new Option('--hook <agent>', "read the agent's hook JSON on standard input, and never fail").choices([
        'claude-code',
      ]),
    );
}

export const addMcpFlags = (command: Command): Command =>
  addCacheFlags(command)
    .addOption(new Option('--agent <name>', 'whose tools they are, so that its ignore lists hold').choices(AGENTS))
    .addOption(setting('--repo <dir>', 'any directory of a git work tree (default: the client\'s root, else ".")'));

const vendors = VENDORS.map(({ name }) => name).join(', ');

export const addHookFlags = (command: Command): Command =>
  addCacheFlags(command)
    .requiredOption('--agent <name>', `whose events they are: ${vendors}`)
    .addOption(url())
    .addOption(tokenFile());

export const addInitFlags = (command: Command): Command =>
  addCacheFlags(command)
    .requiredOption('--agent <name...>', `any of ${vendors}`)
    .option('--url <url>', 'have the hook ask the service there')
    .option('--no-review', "leave out the review at a turn's end, or take it out")
    .option('--dry-run', 'show the change, and make none')
    .option('--remove', 'take out what this command adds')
    .addOption(repo());

const ignore = (): Option =>
  new Option('--ignore <code...>', 'silence a kind of finding: everywhere, or as CODE:PATH at a path or glob');

export const addDoctorFlags = (command: Command): Command =>
  addCacheFlags(command).option('--json', 'print the answer of /guidance').addOption(ignore()).addOption(repo());

export const addReviewFlags = (command: Command): Command =>
  addCacheFlags(command)
    .option('--base <ref>', "what the change is measured against (default: the repository's default branch)")
    .option('--ref <ref>', 'review this branch, tag or commit, and not the files on disk')
    .addOption(refs())
    .addOption(
      new Option('--format <name>', 'how to print it').choices(['text', 'json', 'github', 'sarif']).default('text'),
    )
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 on a finding of this severity or a graver one')
        .choices(REVIEW_SEVERITIES)
        .default('error'),
    )
    .option('--strict', 'exit 2 if any part of the change could not be looked at')
    .addOption(ignore())
    .addOption(new Option('--agent <name>', 'who will read it, so that its ignore lists hold').choices(AGENTS))
    .addOption(repo());
