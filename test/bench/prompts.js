// node test/bench/prompts.js CLONES [--verbose]
// What the hook gives for the prompts of prompts.json: idle ones, short tasks, and sessions of ten with one task and with two.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { OwnIndex } from '../../dist/agent/backend/own-index.js';
import { Adviser } from '../../dist/agent/hook/adviser.js';
import { parseEvent } from '../../dist/agent/hook/event.js';
import { Session } from '../../dist/agent/hook/session.js';
import { vendorNamed } from '../../dist/agent/vendors.js';
import { TOKENIZER } from '../../dist/snapshot/facts/tokens/counter.js';
import { locate } from '../../dist/source/location.js';
import { git, tempDirectory } from '../support/git.js';
import { runCommand } from '../support/process.js';
import { findClone } from './tasks.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { verbose: { type: 'boolean' } } });
const { idle, tasks, sessions } = JSON.parse(fs.readFileSync(new URL('prompts.json', import.meta.url), 'utf8'));
const detail = (text) => values.verbose && console.error(text);
const BEFORE_THE_EDIT = ['yes do that', 'continue'];
const AFTER_THE_EDIT = ['run the tests', 'now add tests', 'looks good to me', 'commit this', 'open a PR', 'thanks!'];

/** Through the command, from the start to the end. The agent edits the file on the way, and `fourth` is the prompt after that. */
async function session(source, { task, file, line }, fourth, env) {
  const cwd = cloneOf(source);
  const texts = [];
  const send = async (name, fields) => {
    const input = JSON.stringify({ hook_event_name: name, session_id: 'ten', cwd, ...fields });
    const { stdout, stderr } = await runCommand(['hook', '--agent', 'claude-code'], { env, input });
    if (stderr) throw new Error(stderr);
    const { reason = '', hookSpecificOutput } = JSON.parse(stdout || '{}');
    const text = hookSpecificOutput?.additionalContext ?? reason;
    texts.push(text);
    if (text) detail(`--- ${fields?.prompt ?? name}: ${TOKENIZER.count(text)} tokens\n${text}`);
  };
  const turn = async (prompt, work) => {
    await send('UserPromptSubmit', { prompt });
    await work?.();
    await send('Stop');
  };
  const before = fs.readFileSync(`${cwd}/${file}`, 'utf8');
  if (!before.includes(line)) throw new Error(`${file} has no line with ${line}. Correct prompts.json.`);
  await send('SessionStart', { source: 'startup' });
  for (const prompt of [task, BEFORE_THE_EDIT[0]]) await turn(prompt);
  await turn(BEFORE_THE_EDIT[1], () => {
    fs.writeFileSync(`${cwd}/${file}`, before.replace(line, `mended_${line}`));
    return send('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: `${cwd}/${file}` } });
  });
  for (const prompt of [fourth, ...AFTER_THE_EDIT]) await turn(prompt);
  await send('SessionEnd');
  const [all, first] = [texts.join(''), texts[1]].map(TOKENIZER.count);
  return { cwd, tokens: `${all} (${first})`, hasLine: texts[1].includes(line) };
}

function cloneOf(source) {
  const cwd = tempDirectory();
  git(cwd, 'clone', '-q', '--shared', source, '.');
  return cwd;
}

/** Each as the first prompt of a session, in a worktree that has a change. */
async function singlePrompts(cwd, own) {
  const index = new OwnIndex(cwd, undefined);
  const answer = async (prompt) => {
    const event = parseEvent(
      { hook_event_name: 'UserPromptSubmit', session_id: 's', prompt },
      vendorNamed('claude-code'),
    );
    return (await new Adviser(index, new Session(index.repository.runtime.git, locate(cwd), event)).atPrompt(0)) ?? '';
  };
  const [spoken, unquoted, unnamed] = [[], [], []];
  for (const prompt of idle) if (await answer(prompt)) spoken.push(prompt);
  for (const [prompt, files] of Object.entries(own)) {
    const text = await answer(prompt);
    const headings = text.match(/^### .+/gm)?.join('\n') ?? '';
    if (!files.some((file) => headings.includes(file))) unquoted.push(prompt);
    if (!files.some((file) => text.includes(file))) unnamed.push(`${prompt}${text ? '' : ' (silence)'}`);
  }
  await index.close();
  detail(`spoke on: ${spoken.join(' | ')}\nnot quoted: ${unquoted.join(' | ')}\nnot named: ${unnamed.join(' | ')}`);
  const count = Object.keys(own).length;
  return [
    `${spoken.length} of ${idle.length}`,
    ...[unquoted, unnamed].map(({ length }) => `${count - length} of ${count}`),
  ];
}

const row = (cells) => console.log(`| ${cells.join(' | ')} |`);
const COLUMNS = [
  '',
  'Ten prompts, tokens (of them the task)',
  'With a second task',
  'Line to fix given',
  'Idle prompts answered',
  'File quoted',
  'File quoted or named',
];
row(COLUMNS);
row(COLUMNS.map(() => '---'));
for (const [repo, own] of Object.entries(tasks)) {
  const [source, env] = [findClone(positionals[0], repo), { HOME: tempDirectory() }];
  const { cwd, tokens, hasLine } = await session(source, sessions[repo], sessions[repo].task, env);
  const second = await session(source, sessions[repo], Object.keys(own)[0], env);
  row([
    `${repo} at ${git(cwd, 'rev-parse', '--short=8', 'HEAD')}`,
    tokens,
    second.tokens,
    hasLine ? 'yes' : 'NO',
    ...(await singlePrompts(cwd, own)),
  ]);
}
