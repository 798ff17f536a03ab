import type { Mapping } from '../common/formats/values.js';
import type { Agent } from '../common/schema/context-request.js';

/** What an event means to us. `stop` is the end of a turn, and `end` that of the session. */
export type Moment = 'start' | 'subagent' | 'prompt' | 'tool' | 'failedTool' | 'compaction' | 'stop' | 'end';

export interface Vendor {
  name: Agent;
  title: string;
  /** Each of its events that we listen to. */
  events: Record<string, Moment>;
  /** The tools that write a file, and those that run a shell. */
  editTools: string[];
  shellTools: string[];
  /** The most that it passes on to the model. */
  limit: { size: number; unit: 'characters' | 'bytes' };
  /** It escapes `<` and `>` in what we give, which spoils code. */
  placesOnly?: boolean;
  /** What a hook prints for a prompt never reaches the model. */
  dropsPromptOutput?: boolean;
  /** Its automatic compaction event also comes when nothing was compacted. */
  mayCompactNothing?: boolean;
  /** It also runs the hooks of Claude Code's settings, so its events come under that flag too, and may come twice. */
  borrowsHooks?: {
    isSender(input: Mapping): boolean;
    /** What the two copies of an event share. */
    identify(input: Mapping): unknown;
  };
  /** The fields of its event that Claude Code has under other names. */
  translate?(input: Mapping): Mapping;
  /** The JSON that sends it back to work at a turn's end. */
  sendBack?(reason: string): object;
  /** The JSON that gives `context` to the model and `message` to the user. */
  answer(event: string, context?: string, message?: string): object;
  settings: {
    hooks: string;
    /** The events are that file's own keys, and not under `hooks`. */
    hasEventsAtTop?: boolean;
    /** The files whose hooks it no longer reads once that one exists. */
    supersedes?: string[];
    /** Set where an event lists commands, and not groups of them: the other keys of a command. */
    flat?: object;
    /** Its `timeout` of one second. */
    second: number;
    /** The most that it lets a session's end take, where that is less than other events get. */
    endSeconds?: number;
    /** What earlier releases wrote, which `init` may replace. Any other matcher is the user's. */
    earlierMatchers?: string[];
    mcp: string;
    /** What the user must do before the hook runs. */
    trust: string;
  };
}

const CLAUDE_EVENTS: Vendor['events'] = {
  SessionStart: 'start',
  UserPromptSubmit: 'prompt',
  PostToolUse: 'tool',
  Stop: 'stop',
  SessionEnd: 'end',
};

const claudeAnswer: Vendor['answer'] = (hookEventName, additionalContext, systemMessage) => ({
  systemMessage,
  hookSpecificOutput: additionalContext && { hookEventName, additionalContext },
});

const block = (reason: string): object => ({ decision: 'block', reason });

export const CLAUDE_CODE: Vendor = {
  name: 'claude-code',
  title: 'Claude Code',
  events: { ...CLAUDE_EVENTS, PostToolUseFailure: 'failedTool', SubagentStart: 'subagent' },
  editTools: ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'],
  shellTools: ['Bash', 'PowerShell'],
  limit: { size: 9900, unit: 'characters' },
  sendBack: block,
  answer: claudeAnswer,
  settings: {
    hooks: '.claude/settings.json',
    second: 1,
    mcp: '.mcp.json',
    trust: 'Start it anew, trust this folder, and approve the MCP server "majordomus".',
  },
};

const CODEX: Vendor = {
  name: 'codex',
  title: 'Codex',
  events: { ...CLAUDE_EVENTS, SubagentStart: 'subagent' },
  editTools: ['apply_patch'],
  shellTools: ['Bash'],
  limit: { size: 9900, unit: 'bytes' },
  sendBack: block,
  answer: claudeAnswer,
  settings: {
    hooks: '.codex/hooks.json',
    second: 1,
    endSeconds: 3,
    mcp: '.codex/config.toml',
    trust: 'Trust this project, and then the new hooks under /hooks. It reads them from the main checkout only.',
  },
};

const GEMINI: Vendor = {
  name: 'gemini',
  title: 'Gemini CLI',
  events: {
    SessionStart: 'start',
    BeforeAgent: 'prompt',
    AfterTool: 'tool',
    PreCompress: 'compaction',
    AfterAgent: 'stop',
    SessionEnd: 'end',
  },
  editTools: ['write_file', 'replace'],
  shellTools: ['run_shell_command'],
  limit: { size: 9900, unit: 'characters' },
  placesOnly: true,
  mayCompactNothing: true,
  sendBack: (reason) => ({ decision: 'deny', reason }),
  answer: claudeAnswer,
  settings: {
    hooks: '.gemini/settings.json',
    second: 1000,
    mcp: '.gemini/settings.json',
    trust: 'Start it anew, and trust this folder.',
  },
};

const CURSOR: Vendor = {
  name: 'cursor',
  title: 'Cursor',
  events: {
    sessionStart: 'start',
    beforeSubmitPrompt: 'prompt',
    postToolUse: 'tool',
    preCompact: 'compaction',
    sessionEnd: 'end',
  },
  editTools: ['Write', 'Edit', 'StrReplace', 'MultiEdit', 'Delete'],
  shellTools: ['Shell'],
  limit: { size: 9900, unit: 'characters' },
  dropsPromptOutput: true,
  borrowsHooks: {
    isSender: (input) => input.cursor_version !== undefined,
    identify: (input) => input.tool_use_id ?? (input.prompt === undefined ? undefined : input.generation_id),
  },
  translate: (input) => ({ session_id: input.conversation_id ?? input.session_id }),
  answer: (_event, context, message) => ({ additional_context: context, user_message: message }),
  settings: {
    hooks: '.cursor/hooks.json',
    flat: {},
    second: 1,
    earlierMatchers: ['Write|Edit|StrReplace|MultiEdit|Shell'],
    mcp: '.cursor/mcp.json',
    trust: 'Trust this workspace, and switch on the MCP server "majordomus" in its settings.',
  },
};

/** Copilot CLI and VS Code. They read one file, and differ in their tools and in where they look in an answer. */
const COPILOT: Vendor = {
  name: 'copilot',
  title: 'Copilot',
  events: { ...CLAUDE_EVENTS, SubagentStart: 'subagent', PreCompact: 'compaction' },
  editTools: [
    'Edit',
    'Write',
    'apply_patch',
    'create_file',
    'edit_notebook_file',
    'insert_edit_into_file',
    'multi_replace_string_in_file',
    'replace_string_in_file',
  ],
  shellTools: ['Bash', 'run_in_terminal'],
  limit: { size: 9900, unit: 'bytes' },
  borrowsHooks: {
    // Claude Code sends no time. Should it ever, its variable still tells its own events.
    isSender: ({ timestamp, session_id = '' }) =>
      timestamp !== undefined && session_id !== process.env.CLAUDE_CODE_SESSION_ID,
    identify: ({ timestamp, agent_id, tool_input }) => timestamp && [timestamp, agent_id, tool_input],
  },
  // The CLI gives a subagent a session id of its own, and names no event when it starts one.
  translate: (input) => ({
    session_id: input.parent_agent_id ?? input.session_id ?? input.sessionId,
    hook_event_name: input.hook_event_name ?? input.hookEventName ?? (input.agent_id && 'SubagentStart'),
  }),
  sendBack: (reason) => ({ ...block(reason), hookSpecificOutput: { hookEventName: 'Stop', ...block(reason) } }),
  answer: (event, context, message) => ({
    ...claudeAnswer(event, context, message),
    // The CLI puts it ahead of the subagent's prompt, where the tag keeps it from passing for the task.
    additionalContext: context && event === 'SubagentStart' ? `<hook_context>\n${context}</hook_context>` : context,
  }),
  settings: {
    hooks: '.github/hooks/majordomus.json',
    flat: { type: 'command' },
    second: 1,
    mcp: '.github/mcp.json',
    trust: 'Start it anew, and trust this folder. In VS Code, add the MCP server "majordomus" to .vscode/mcp.json.',
  },
};

const FACTORY: Vendor = {
  name: 'factory',
  title: 'Factory',
  events: CLAUDE_EVENTS,
  editTools: ['Create', 'Edit', 'MultiEdit', 'ApplyPatch'],
  shellTools: ['Execute'],
  limit: { size: 9900, unit: 'characters' },
  sendBack: block,
  answer: claudeAnswer,
  settings: {
    hooks: '.factory/hooks.json',
    hasEventsAtTop: true,
    supersedes: ['.factory/settings.json', '.factory/hooks/hooks.json'],
    second: 1,
    mcp: '.factory/mcp.json',
    trust: 'Start it anew, and review the new hooks under /hooks.',
  },
};

export const VENDORS: readonly Vendor[] = [CLAUDE_CODE, CODEX, GEMINI, CURSOR, COPILOT, FACTORY];

/** The tools whose use may have changed a file. A command can edit and then fail; an edit that fails wrote nothing. */
export function watchedTools({ editTools, shellTools }: Vendor, moment: Moment | undefined): string[] | undefined {
  return moment === 'tool' ? [...editTools, ...shellTools] : moment === 'failedTool' ? shellTools : undefined;
}

export function vendorNamed(name: string | undefined): Vendor {
  const vendor = VENDORS.find((one) => one.name === name);
  if (vendor) return vendor;
  throw new Error(`--agent must be one of ${VENDORS.map((one) => one.name).join(', ')}.`);
}
