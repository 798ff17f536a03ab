import { isDeepStrictEqual } from 'node:util';
import { getNodeValue } from 'jsonc-parser';
import { isMapping, type Value } from '../../common/formats/values.js';
import { type Moment, type Vendor, watchedTools } from '../vendors.js';
import { inserted, type JsonPath, nodeAt, removed, replaced } from './json-text.js';
import type { Original } from './originals.js';

/** What `init` is to leave in one agent's settings. */
export interface InstallOptions {
  vendor: Vendor;
  remove: boolean;
  /** Whether the hook also runs at a turn's end. */
  review: boolean;
  url?: string;
  /** Tells the user of something that was left alone. */
  remark(text: string): void;
}

export const PROGRAM = 'majordomus-api';
export const SERVER = 'majordomus';
const TIMEOUT_SECONDS = 30;
const IF_INSTALLED = `if command -v ${PROGRAM} >/dev/null 2>&1; then `;
const NOT_INSTALLED = `${PROGRAM} is not installed, so the hooks that this project sets up do nothing.`;
const OUR_ENTRY = new RegExp(`${PROGRAM} hook |["']${PROGRAM}["']`);
/** The whole command is ours. One that does anything more is its author's. */
const OUR_COMMAND = new RegExp(
  `^(?:${IF_INSTALLED})?${PROGRAM} hook --agent [\\w-]+(?: --url [^\\s;&|]+)?(?:; (?:else echo '[^']*'; )?fi)?$`,
);

/** Whether a text has a hook or a server as we write them. */
export const holdsOurs = (text: string): boolean => OUR_ENTRY.test(text);

function valueAt(text: string, path: JsonPath): Value | undefined {
  const node = nodeAt(text, path);
  return node && JSON.parse(JSON.stringify(getNodeValue(node)));
}

const pathOfEvent = ({ settings }: Vendor, event: string): JsonPath =>
  settings.hasEventsAtTop ? [event] : ['hooks', event];

function entryFor(
  { vendor, url }: InstallOptions,
  event: string,
  moment: Moment,
): { command: string; matcher?: string; timeout: number; entry: object } {
  const otherwise =
    moment === 'start' ? `else echo '${JSON.stringify(vendor.answer(event, undefined, NOT_INSTALLED))}'; ` : '';
  const command = `${IF_INSTALLED}${PROGRAM} hook --agent ${vendor.name}${url ? ` --url '${url}'` : ''}; ${otherwise}fi`;
  const { second, endSeconds, flat } = vendor.settings;
  const timeout = second * ((moment === 'end' && endSeconds) || TIMEOUT_SECONDS);
  const matcher = watchedTools(vendor, moment)?.join('|');
  const entry = flat
    ? { ...flat, command, matcher, timeout }
    : { matcher, hooks: [{ type: 'command', command, timeout }] };
  return { command, matcher, timeout, entry };
}

/** One of our commands. `entry` is what goes with it: its whole group, unless that has other commands. */
interface OwnHook {
  hook: JsonPath;
  entry: JsonPath;
}

function findOwnHooks(text: string, path: JsonPath): OwnHook[] {
  const entries = valueAt(text, path);
  return (Array.isArray(entries) ? entries : []).flatMap((entry, at) => {
    const group = isMapping(entry) && Array.isArray(entry.hooks) ? entry.hooks : undefined;
    return (group ?? [entry]).flatMap((one, inner, { length }) => {
      const outer = [...path, at];
      const hook = group ? [...outer, 'hooks', inner] : outer;
      return isMapping(one) && OUR_COMMAND.test(String(one.command)) ? { hook, entry: length > 1 ? hook : outer } : [];
    });
  });
}

/** Notes which of the values on a path are the user's, before we write below them. */
function noteOriginal(text: string, path: JsonPath, original: Original): void {
  for (let depth = 0; depth <= path.length; depth++) {
    const above = path.slice(0, depth);
    const node = nodeAt(text, above);
    const written = node && text.slice(node.offset, node.offset + node.length);
    if (written === undefined || holdsOurs(written)) continue;
    original.values = { ...original.values, [above.join('.')]: /^.(\s*).$/.exec(written)?.[1] ?? '' };
  }
}

const withoutValue = (text: string, path: JsonPath, { values }: Original): string =>
  removed(text, path, (container) => values?.[container.join('.')]);

/** Only the command is ours to update, a matcher that is still as we once wrote it, and the timeout that an end once lacked. */
function withHook(before: string, event: string, moment: Moment, options: InstallOptions): string {
  const { command, matcher, timeout, entry } = entryFor(options, event, moment);
  const path = pathOfEvent(options.vendor, event);
  const own = findOwnHooks(before, path);
  let text = own.length === 0 ? inserted(before, [...path, -1], entry) : before;
  for (const found of own) {
    const [commandPath, matcherPath] = [
      [...found.hook, 'command'],
      [...found.entry, 'matcher'],
    ];
    if (valueAt(text, commandPath) !== command) text = replaced(text, commandPath, command);
    if (matcher && options.vendor.settings.earlierMatchers?.includes(String(valueAt(text, matcherPath))))
      text = replaced(text, matcherPath, matcher);
    const timeoutPath = [...found.hook, 'timeout'];
    if (moment === 'end' && !nodeAt(text, timeoutPath)) text = inserted(text, timeoutPath, timeout);
  }
  return text;
}

function withoutHook(text: string, path: JsonPath, original: Original): string {
  const [own] = findOwnHooks(text, path);
  return own ? withoutHook(withoutValue(text, own.entry, original), path, original) : text;
}

export function withHooks(before: string, options: InstallOptions, original: Original): string {
  const { vendor, remove, review } = options;
  const events = Object.entries(vendor.events);
  let text = before;
  if (!remove) for (const [event] of events) noteOriginal(before, pathOfEvent(vendor, event), original);
  if (!remove && vendor.settings.flat) {
    if (!nodeAt(text, ['version'])) text = inserted(text, ['version'], 1);
    else if (!holdsOurs(text)) noteOriginal(text, ['version'], original);
  }
  for (const [event, moment] of events)
    text =
      remove || (moment === 'stop' && !review)
        ? withoutHook(text, pathOfEvent(vendor, event), original)
        : withHook(text, event, moment, options);
  if (!remove && text.includes('context --hook'))
    options.remark(`Take \`context --hook\` out of ${vendor.settings.hooks}, or a prompt gets its context twice.`);
  if (!remove || text === before || original.values?.version !== undefined) return text;
  // With no note of the file, a `version` is known to be ours only when nothing else is left.
  const isOurVersion = original.hadFile ? vendor.settings.flat : /^\{\s*"version":\s*1\s*\}\s*$/.test(text);
  return isOurVersion && nodeAt(text, ['version']) ? withoutValue(text, ['version'], original) : text;
}

export const serverFor = ({ vendor }: InstallOptions) => ({ command: PROGRAM, args: ['mcp', '--agent', vendor.name] });

export const leftAlone = ({ vendor }: InstallOptions): string =>
  `${vendor.settings.mcp} has an MCP server "${SERVER}" that we did not write, and it is left as it is.`;

export function withJsonServer(text: string, options: InstallOptions, original: Original): string {
  const path = ['mcpServers', SERVER];
  const [present, ours] = [valueAt(text, path), serverFor(options)];
  if (present === undefined && !options.remove) {
    noteOriginal(text, path, original);
    return inserted(text, path, ours);
  }
  if (isDeepStrictEqual(present, ours)) return options.remove ? withoutValue(text, path, original) : text;
  if (present !== undefined) options.remark(leftAlone(options));
  return text;
}
