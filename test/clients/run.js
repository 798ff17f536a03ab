// unshare -rn sh -c 'ip link set lo up && node test/clients/run.js DIRECTORY [AGENT...]'
// Takes the vendors' own agents, installed with npm in DIRECTORY, through `init`, a prompt, edits, a turn that is sent back and an end.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { git, repository, tempDirectory, write } from '../support/git.js';
import { COMMAND, run, runCommand } from '../support/process.js';
import { mockModel } from './mock-model.js';

if (Object.keys(os.networkInterfaces()).join() !== 'lo')
  throw new Error('Run this in a network namespace that has only loopback. The first line of this file shows how.');

const [installed, ...chosen] = process.argv.slice(2);
const script = (name) => path.resolve(installed, 'node_modules', name);
const PROMPT = 'refundTotal ignores the coupon';
const KEY = 'made-up-key';
const SQL = 'create table coupon ();\n';
const SHELL = 'echo "body {}" > web/site.css && rm src/rounding.js';
const SYMBOL = { name: 'applyVoucher' };

const CLIENTS = {
  'claude-code': {
    calls: (root) => [
      { name: 'Write', input: { file_path: `${root}/db/002.sql`, content: SQL } },
      { name: 'Bash', input: { command: SHELL } },
      { name: 'mcp__majordomus__symbol', input: SYMBOL },
    ],
    args: [
      script('@anthropic-ai/claude-code/cli-wrapper.cjs'),
      '-p',
      PROMPT,
      '--allowedTools',
      'Write,Bash,mcp__majordomus',
    ],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    }),
    home: () => ({}),
  },
  codex: {
    calls: () => [
      { name: 'apply_patch', input: `*** Begin Patch\n*** Add File: db/002.sql\n+${SQL}*** End Patch\n` },
      { name: 'exec_command', input: { cmd: SHELL } },
      { namespace: 'mcp__majordomus', name: 'symbol', input: SYMBOL },
    ],
    // The flag stands in for the user's approval under /hooks.
    args: [
      script('@openai/codex/bin/codex.js'),
      'exec',
      '-s',
      'workspace-write',
      '--dangerously-bypass-hook-trust',
      PROMPT,
    ],
    env: () => ({ MOCK_KEY: KEY }),
    home: (url, root) => ({
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
projects."${root}".trust_level = "trusted"
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
`,
    }),
  },
  gemini: {
    calls: (root) => [
      { name: 'write_file', input: { file_path: `${root}/db/002.sql`, content: SQL } },
      { name: 'run_shell_command', input: { command: SHELL } },
      { name: 'mcp_majordomus_symbol', input: SYMBOL },
    ],
    args: [script('.bin/gemini'), '-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p', PROMPT],
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    home: () => ({
      '.gemini/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      }),
    }),
  },
  copilot: {
    calls: (root) => [
      { name: 'create', input: { path: `${root}/db/002.sql`, file_text: SQL } },
      { name: 'bash', input: { command: SHELL, description: 'Edit' } },
      { name: 'majordomus-symbol', input: SYMBOL },
    ],
    args: [script('@github/copilot/npm-loader.js'), '-p', PROMPT],
    env: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_ALLOW_ALL: 'true',
      COPILOT_MODEL: 'claude-sonnet-4',
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: KEY,
    }),
    home: () => ({}),
  },
  factory: {
    // `droid exec` has no event for its prompt.
    hidesPrompt: true,
    calls: (root) => [
      { name: 'Create', input: { file_path: `${root}/db/002.sql`, content: SQL } },
      { name: 'Execute', input: { command: SHELL, riskLevel: 'low', riskLevelReason: 'A test', summary: 'Edit' } },
      { name: 'majordomus___symbol', input: SYMBOL },
    ],
    args: [script('@factory/cli/bin/droid'), 'exec', '-m', 'custom:mock', '--auto', 'high', PROMPT],
    env: (url) => ({
      FACTORY_AIRGAP_ENABLED: 'true',
      FACTORY_API_BASE_URL: url,
      FACTORY_TELEMETRY_INGEST_BASE_URL: url,
      FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false',
      FACTORY_OTEL_ENABLED: 'false',
    }),
    home: (baseUrl) => ({
      '.factory/settings.json': JSON.stringify({
        cloudSessionSync: false,
        customModels: [{ model: 'mock', baseUrl, apiKey: KEY, provider: 'anthropic' }],
      }),
    }),
  },
};
// Copilot also runs Claude Code's hooks, so each event comes twice.
CLIENTS['copilot-twice'] = { ...CLIENTS.copilot, agents: ['claude-code', 'copilot'] };

const FILES = {
  'src/refund.js': 'export function refundTotal(order) {\n  return order.listPrice;\n}\n',
  'src/voucher.js': 'export const applyVoucher = (basket) => basket.sum - 7;\n',
  'src/rounding.js': 'export const toCents = (sum) => Math.round(sum * 100);\n',
  'src/till.js': "import { toCents } from './rounding.js';\n\nexport const charge = (sum) => toCents(sum);\n",
  'db/001.sql': 'select 1;\n',
  'web/index.html': '<p></p>\n',
  '.cursor/rules/sql.mdc': '---\nglobs: db/*.sql\n---\nTables have singular names.\n',
  '.cursor/rules/css.mdc': '---\nglobs: web/*.css\n---\nColours come from the palette.\n',
};
/** What the model must be sent, and the request that must be the first to hold it. */
const EXPECTED = [
  ['the handover', 'Partial returns are still to do', 0],
  ['the code', 'src/refund.js', 0],
  ["the rule at a tool's edit", 'singular names', 1],
  ["the rule at a shell's edit", 'from the palette', 2],
  ["an MCP tool's answer", 'Definitions:', 3],
  ["the error at the turn's end", '[error: dangling_use]', 4],
];

const bin = tempDirectory();
fs.writeFileSync(`${bin}/majordomus-api`, `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' "$@"\n`, { mode: 0o755 });

for (const name of chosen.length > 0 ? chosen : Object.keys(CLIENTS)) {
  const [client, cwd, HOME] = [CLIENTS[name], repository(FILES), tempDirectory()];
  const { url, requests } = await mockModel(client.calls(cwd));
  const env = { HOME, PATH: [bin, path.dirname(process.execPath), '/usr/bin', '/bin'].join(':'), ...client.env(url) };
  write(HOME, client.home(url, cwd));
  await runCommand(['init', '--agent', ...(client.agents ?? [name])], { cwd, env });
  git(cwd, 'add', '-A');
  git(cwd, 'commit', '-qm', 'set up');
  await runCommand(['episode', 'handover', 'before'], { cwd, env, input: 'Partial returns are still to do.' });
  const { code, stdout, stderr } = await run(process.execPath, client.args, { cwd, env, timeout: 90_000 });
  const ledger = fs.readFileSync(`${cwd}/.ai/local/state/ledger.jsonl`, 'utf8');
  const results = [
    ['it exits 0', code === 0],
    ['it is sent back once, and then stops', requests.length === 5],
    ...EXPECTED.filter(([what]) => what !== 'the code' || !client.hidesPrompt).map(([what, text, at]) => [
      what,
      requests.findIndex((body) => body.includes(text)) === at,
    ]),
    ['the episode is closed', /session\.started[\s\S]*file\.edited[\s\S]*session\.closed/.test(ledger)],
  ];
  for (const [what, holds] of results) console.log(`${holds ? 'ok    ' : 'FAILED'} ${name}: ${what}`);
  if (results.some(([, holds]) => !holds)) {
    process.exitCode = 1;
    console.log(stdout, stderr, ledger);
  }
  if (process.env.KEEP_REQUESTS) fs.writeFileSync(`${process.env.KEEP_REQUESTS}/${name}.json`, `[${requests}]`);
}
