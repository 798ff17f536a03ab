import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { commit, git, link, repository, tempDirectory, write } from '../support/git.js';
import { COMMAND } from '../support/process.js';

const minutesAgo = (minutes) => `${new Date(Date.now() - minutes * 60_000).toISOString().slice(0, 19)}Z`;

function localState(root) {
  const head = git(root, 'rev-parse', 'HEAD');
  const record = (id, minutes, provider) =>
    `session_id: ${id}\nstarted_at: ${minutesAgo(minutes)}\nprovider: "${provider}"\nworktree: ${root}\nbranch: main\nstart_head: ${head}\n`;
  const line = (minutes, event, session, more) =>
    `${JSON.stringify({ ts: minutesAgo(minutes), event, head, branch: 'main', by: 'demo', session, ...more })}\n`;
  return {
    'sessions-open/refunds.yaml': record('s-refunds', 40, 'claude-code'),
    'sessions-open/receipts.yaml': record('s-receipts', 25, 'codex'),
    'session-current.yaml': link('sessions-open/refunds.yaml'),
    'ledger.jsonl': [
      line(40, 'session.started', 's-refunds'),
      line(38, 'task.started', 's-refunds', { task_id: 't-refund', scope: 'src/billing' }),
      line(25, 'session.started', 's-receipts'),
      line(24, 'task.started', 's-receipts', { task_id: 't-receipt', scope: 'src/mail' }),
      line(10, 'task.checkpoint', 's-refunds', { task_id: 't-refund' }),
    ].join(''),
    'handovers/refunds.md':
      `---\nschema_version: 1\ncreated_at: ${minutesAgo(60)}\ntask_id: t-refund\nworktree: ${root}\nbranch: main\nhead: ${head}\nworking_tree: clean\n---\n\n` +
      '# Next Action\n\nSpread the discount over the lines in refundTotal.\n',
  };
}

/** Three agents beside the shop. Two rewrite one line, and the third calls a function whose parameters the first changes. */
export function addFleet(root) {
  const [trees, refund] = [tempDirectory(), 'src/billing/refund.js'];
  const text = fs.readFileSync(`${root}/${refund}`, 'utf8');
  const agent = (name) => {
    git(root, 'worktree', 'add', '-q', '-b', name, `${trees}/${name}`);
    execFileSync(process.execPath, [COMMAND, 'episode', 'start', `s-${name}`], { cwd: `${trees}/${name}` });
    return `${trees}/${name}`;
  };
  const withCoupon = text.replace('(order)', '(order, coupon)').replace(', 0);', ', 0) - coupon.cents;');
  commit(agent('coupon'), { [refund]: withCoupon }, 'Take the coupon off a refund');
  write(agent('shipping'), { [refund]: text.replace(', 0);', ', order.shippingCents);') });
  write(agent('notice'), {
    'src/mail/notice.js':
      "import { refundTotal } from '../billing/refund.js';\n\nexport const notice = (order) => 'Refunded: ' + refundTotal(order);\n",
  });
}

/** The only user of `receiptText`, for `addBranch` to forget. */
export const SENDER = {
  'src/mail/send.js':
    "import { receiptText } from './receipt.js';\n\nexport const send = (post, ...receipt) => post(receiptText(...receipt));\n",
};

/** An agent with a clone of its own has pushed `origin/receipt`. It renames a function, and misses the user in `SENDER`. */
export function addBranch(root) {
  const [hub, sandbox, receipt] = [tempDirectory(), tempDirectory(), 'src/mail/receipt.js'];
  git(hub, 'clone', '-q', '--bare', '--single-branch', root, '.');
  git(sandbox, 'clone', '-q', hub, '.');
  const renamed = fs.readFileSync(`${sandbox}/${receipt}`, 'utf8').replace('receiptText', 'receiptBody');
  commit(sandbox, { [receipt]: renamed }, 'Call the text of a receipt its body');
  git(sandbox, 'push', '-q', 'origin', 'HEAD:refs/heads/receipt');
  git(root, 'remote', 'add', 'origin', hub);
  git(root, 'fetch', '-q', 'origin');
}

/** The demo shop as a git repository in a scratch directory: with its layer and two open episodes, or `plain` with neither. */
export function createDemo({ plain = false, files } = {}) {
  const root = tempDirectory();
  fs.cpSync(new URL('shop', import.meta.url), root, { recursive: true });
  repository({ '.gitignore': '.ai/local/\n', ...(plain && { '.ai': null }), ...files }, root);
  if (!plain) write(`${root}/.ai/local/state`, localState(root));
  return root;
}
