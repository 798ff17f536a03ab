// A small repository, and an agent's session in it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { tempDirectory } from './git.js';
import { runCommand } from './process.js';

export const TASK = 'refundTotal ignores the coupon';
export const SHOP = {
  'src/refund.js': 'export function refundTotal(order) {\n  return order.lines.map((line) => line.listPrice);\n}\n',
  'src/signup.js': 'export const register = (mail) => mail.trim();\n',
  'src/dialog.js': "export const reply = (word) => (word === 'yes' ? 'thanks, continue' : 'do that again');\n",
  'db/001.sql': 'select 1;\n',
  '.cursor/rules/sql.mdc': '---\nglobs: db/*.sql\n---\nTables have singular names.\n',
};

export const ledgerOf = (root) =>
  fs
    .readFileSync(`${root}/.ai/local/state/ledger.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export const openEpisodes = (root) =>
  fs.readdirSync(`${root}/.ai/local/state/sessions-open`).map((name) => name.replace(/\.yaml$/, ''));

/** `send` gives the hook's whole answer. The others give its text for the model, and expect no failure. */
export function agentIn(cwd, { agent = 'claude-code', session = 'one', flags = [], env } = {}) {
  const HOME = tempDirectory();
  const send = async (name, fields) => {
    const input = JSON.stringify({ hook_event_name: name, session_id: session, cwd, ...fields });
    const { code, stdout, stderr } = await runCommand(['hook', '--agent', agent, ...flags], {
      input,
      env: { HOME, ...env },
    });
    assert.equal(code, 0, stderr);
    const answer = stdout ? JSON.parse(stdout) : {};
    return { answer, stderr, text: answer.hookSpecificOutput?.additionalContext ?? answer.additional_context ?? '' };
  };
  const event = async (name, fields) => {
    const { text, stderr } = await send(name, fields);
    assert.equal(stderr, '');
    return text;
  };
  return {
    HOME,
    send,
    event,
    start: (source = 'startup') => event('SessionStart', { source }),
    prompt: (prompt, more) => event('UserPromptSubmit', { prompt, ...more }),
    edit: (path, more) =>
      event('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: `${cwd}/${path}` }, ...more }),
    shell: (command) => event('PostToolUse', { tool_name: 'Bash', tool_input: { command } }),
    end: () => event('SessionEnd'),
  };
}
