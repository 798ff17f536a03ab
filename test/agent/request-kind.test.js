import t from 'tap';
import { asksNothing, findRenamed, readPrompt, reportsOrOrders } from '#dist/common/formats/request-kind.js';

t.test('thanks ask nothing, but a wish or a complaint after them does', async (t) => {
  const IDLE = [
    'thanks, parseDate works now',
    'ok so parseDate is fixed',
    'Thank you so much, the fix in dates.js looks good to me!',
    'great, the date tests work',
    'let me look at parseDate',
    "don't touch parseDate",
    '/speckit.plan parseDate',
  ];
  const REQUESTS = [
    'ok, fix parseDate so that it works',
    'okay now port parseDate so it works',
    'thanks. Now make the export work',
    'great, then verify that parseDate works',
    'good, parseDate still does not work',
    "ok parseDate doesn't work",
    'nice, explain how parseDate works',
    'perfect, I need parseDate to work',
    'thanks! keep at dates.js until it looks right',
  ];
  for (const text of IDLE) t.ok(asksNothing(text), text);
  for (const text of REQUESTS) t.notOk(asksNothing(text), text);
  t.equal(readPrompt('/speckit.plan parseDate').text, 'parseDate');
});

t.test('an order is one after "ok," too', async (t) => {
  t.ok(reportsOrOrders('ok, now fix signup'));
  t.equal(findRenamed('Thanks. Rename parseDate to readDate'), 'parseDate');
});
