import { resolve } from 'node:path';
import { asItems, asMapping, type Mapping, type Value } from '../../common/formats/values.js';
import { findSessionDirectory } from '../session-directory.js';
import { CLAUDE_CODE, type Moment, VENDORS, type Vendor, watchedTools } from '../vendors.js';

/** A vendor's event in our terms. Its ids and paths are as they were sent, and untrusted. */
export interface HookEvent {
  vendor: Vendor;
  name: string;
  /** Absent for an event that we do not listen to. */
  moment?: Moment;
  session: string;
  /** A subagent, which has its parent's session and none of its transcript. */
  subagent?: string;
  directory: string;
  /** Where the session started: the place of its settings and its relative paths. */
  sessionDirectory: string;
  /** The folders that an editor has open. */
  roots: string[];
  /** The transcript no longer holds what we gave. */
  forgets: boolean;
  /** The session starts with the transcript of an earlier one. */
  isContinued: boolean;
  /** What a fork tells of its parent, which no agent names. */
  fork?: { transcriptFile?: string; lastAnswerAt?: number };
  /** A hook has already sent the agent back in this turn. */
  wasSentBack: boolean;
  prompt: string;
  /** The absolute paths that a tool wrote. */
  files: string[];
  /** The command of a shell, which may have written anything. */
  shell?: string;
  /** Whether that command exited 0, if that is known. */
  hasSucceeded?: boolean;
  /** Equal for the two copies of an event that is sent twice. */
  identity?: unknown;
}

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

const READER =
  /^\s*(?:$|(?:cd|ls|pwd|cat|head|tail|wc|nl|grep|rg|echo|sed -n (?!.*\s-i)\S+|git (?:status|log|diff|show|grep|blame))(?:\s|$))/;

/** Most commands of an agent only look, and need no `git status`. A write that this misses is found after the next one. */
const onlyReads = (command: string): boolean =>
  command !== '' && !/[>`]|\$\(/.test(command) && command.split(/[|;&\n]/).every((part) => READER.test(part));

const stringOf = (value: Value | undefined): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

/** Other agents also run the hooks of Claude Code's settings, so the event outranks that flag. */
export const detectSender = (input: Mapping, flagged: Vendor): Vendor =>
  (flagged === CLAUDE_CODE && VENDORS.find(({ borrowsHooks }) => borrowsHooks?.isSender(input))) || flagged;

const namedFile = (fields: Mapping): string | undefined =>
  stringOf(fields.file_path ?? fields.filePath ?? fields.notebook_path ?? fields.target_file ?? fields.path);

/** Only an agent that has an event for a failed command says whether one succeeded, and then only of one that ran to its end. */
function hasSucceeded(input: Mapping, vendor: Vendor, moment: Moment | undefined): boolean | undefined {
  const { interrupted, backgroundTaskId } = asMapping(input.tool_response);
  const isUnfinished =
    input.is_interrupt || interrupted || backgroundTaskId || asMapping(input.tool_input).run_in_background;
  return Object.values(vendor.events).includes('failedTool') && !isUnfinished ? moment === 'tool' : undefined;
}

function toolUse(input: Mapping, vendor: Vendor, directory: string): Pick<HookEvent, 'files' | 'shell'> {
  const [tool, fields] = [stringOf(input.tool_name) ?? '', asMapping(input.tool_input)];
  const command = asItems(fields.command ?? fields.input ?? fields.patch ?? stringOf(input.tool_input)).join('\n');
  if (vendor.shellTools.includes(tool)) return { files: [], shell: onlyReads(command) ? undefined : command };
  // One of Copilot's editing tools also shows files.
  if (command === 'view') return { files: [] };
  const named = [fields, ...asItems(fields.replacements).map(asMapping)].flatMap((one) => namedFile(one) ?? []);
  const written = named.length > 0 ? named : [...command.matchAll(PATCHED_FILE)].map(([, path = '']) => path.trim());
  return { files: written.map((path) => resolve(directory, path)) };
}

export function parseEvent(sent: Mapping, vendor: Vendor): HookEvent {
  const input = { ...sent, ...vendor.translate?.(sent) };
  const name = stringOf(input.hook_event_name);
  const session = stringOf(input.session_id);
  if (name === undefined || session === undefined)
    throw new Error(`The event has no name or no session id, so it is not ${vendor.title}'s. Check --agent.`);
  const moment = [vendor, ...VENDORS].find(({ events }) => Object.hasOwn(events, name))?.events[name];
  // On Windows, Cursor writes a root as `/C:/dir`.
  const roots = asItems(input.workspace_roots).flatMap((root) => stringOf(root)?.replace(/^\/(?=[a-z]:)/i, '') ?? []);
  const directory = stringOf(input.cwd) ?? roots[0] ?? '.';
  const tools = watchedTools(vendor, moment);
  const identity = vendor.borrowsHooks?.identify(input);
  const silence = input.seconds_since_last_response;
  return {
    vendor,
    name,
    moment,
    session,
    subagent: stringOf(input.agent_id),
    directory,
    sessionDirectory: findSessionDirectory(vendor.name, directory),
    roots,
    forgets:
      moment === 'compaction'
        ? !(vendor.mayCompactNothing && input.trigger === 'auto')
        : moment === 'start' && (input.source === 'clear' || input.source === 'compact'),
    isContinued: input.source === 'resume' || input.source === 'fork',
    fork:
      input.source === 'fork'
        ? {
            transcriptFile: stringOf(input.transcript_path),
            lastAnswerAt: typeof silence === 'number' ? Date.now() - 1000 * silence : undefined,
          }
        : undefined,
    wasSentBack: input.stop_hook_active === true,
    prompt: stringOf(input.prompt) ?? '',
    ...(tools?.includes(stringOf(input.tool_name) ?? '') ? toolUse(input, vendor, directory) : { files: [] }),
    hasSucceeded: hasSucceeded(input, vendor, moment),
    identity: identity ? [moment, identity] : undefined,
  };
}

/** Whether there is nothing to record or to give, which is known without a look at the repository. */
export const isIdle = ({ vendor, moment, subagent, forgets, files, shell }: HookEvent): boolean =>
  moment === undefined ||
  (moment === 'stop' && (!vendor.sendBack || subagent !== undefined)) ||
  (moment === 'compaction' && !forgets) ||
  (watchedTools(vendor, moment) !== undefined && files.length === 0 && shell === undefined);
