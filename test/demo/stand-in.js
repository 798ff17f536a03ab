// Plays the agent for the tickets of backlog.js, with no model: it reads a prompt, and makes a fixed edit.
import fs from 'node:fs';

const edit = (path, change) => fs.writeFileSync(path, change(fs.readFileSync(path, 'utf8')));
const rename = (text) => text.replaceAll('refundTotal', 'refundCents');

const EDITS = {
  1: ['src/refund.js', rename],
  2: [
    'src/mail.js',
    (text) =>
      `import { refundTotal } from './refund.js';\n\n${text}export const notice = (order) => refundTotal(order);\n`,
  ],
  3: ['src/depot.js', (text) => text.replace("'Leeds'", "'Leeds', 'York'")],
  4: ['src/refund.js', (text) => text.replace('order.paid', 'order.paid - order.coupon')],
};

const prompt = fs.readFileSync(0, 'utf8');
const [, number] = /# Your task\n\nTASK-(\d)/.exec(prompt) ?? [];
if (number) {
  edit(...EDITS[number]);
  edit(`backlog/tasks/task-${number}.md`, (text) => text.replace('To Do', 'Done'));
} else for (const [, path] of prompt.matchAll(/^(\S+):\d+: refundTotal is now refundCents/gm)) edit(path, rename);
