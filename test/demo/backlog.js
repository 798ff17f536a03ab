// node test/demo/backlog.js DIRECTORY
// Makes a bare repository with a small shop and its tickets.
import { resolve } from 'node:path';
import { git, repository } from '../support/git.js';

const ticket = (number, title, file, { status = 'To Do', after = '' } = {}) => ({
  [`backlog/tasks/task-${number}.md`]: `---\nid: TASK-${number}\ntitle: ${title}\nstatus: ${status}\ndependencies: [${after}]\nmodified_files: [${file}]\n---\n`,
});

const work = repository({
  'package.json': '{"type": "module"}\n',
  'src/refund.js': 'export function refundTotal(order) {\n  return order.paid;\n}\n',
  'src/mail.js': "export const greeting = (customer) => 'Dear ' + customer.name;\n",
  'src/depot.js': "export const depots = ['Leeds'];\n",
  ...ticket(1, 'Rename refundTotal to refundCents', 'src/refund.js'),
  ...ticket(2, 'Tell the customer by mail what comes back', 'src/mail.js'),
  ...ticket(3, 'Add the depot in York', 'src/depot.js'),
  ...ticket(4, 'Take the coupon off a refund', 'src/refund.js', { after: 'TASK-1' }),
  ...ticket(5, 'Open the depot in Leeds', 'src/depot.js', { status: 'Done' }),
});
git('.', 'clone', '-q', '--bare', work, resolve(process.argv[2]));
