// GOLDEN=write node test/rank/golden.test.js rewrites golden.json, after a refit. Read the diff.
import fs from 'node:fs';
import t from 'tap';
import { rank } from '../../dist/analysis/rank/rank.js';
import { WEIGHTS } from '../../dist/analysis/rank/scoring.js';
import { build } from '../support/build.js';
import { commit } from '../support/git.js';
import { library } from '../support/library.js';

const FILE = new URL('golden.json', import.meta.url);

const method = (name, ...body) =>
  `    def ${name}(self):\n${body
    .map((line) => `        ${line}\n`)
    .join('')
    .repeat(16)}\n`;
const HOLDS = `import queue\n${'\n'.repeat(16)}class Hold:\n${method('expire', 'queue.drop(self)', '# expiry')}${method('notify', 'mail(self.member)')}class Shelf:\n${method('clear', 'pass')}`;

const root = library();
commit(
  root,
  {
    'lending/holds.py': HOLDS,
    'native/holds.h': 'int expire(struct hold *h);\n',
    'tests/lending/helpers.py': 'class Hold:\n    def expire(self): pass\ndef hold_fixture(): pass\n',
  },
  'Queue the holds',
);
commit(
  root,
  {
    'lending/holds.py': `${HOLDS}\n`,
    'tests/lending/test_holds.py': 'from lending import holds\ndef test_expire():\n    holds.Hold().expire()\n',
  },
  'Expire a hold after a week',
);
const { service } = await build(t, root);
const { corpus } = (await service.workspace.served.refresh().done).snapshot;

const TITLES = [
  'fix(lending): Hold.expire drops renewed holds',
  'holds expire\nhold_fixture() next_open_day()',
  'lending/holds.py:12 expire\nlending.holds',
  'expire\ntests/lending/test_holds.py',
  'expire\ntests.lending.helpers',
  'expire\nFile "/srv/lending/holds.py", line 12\nFile "/srv/tests/lending/test_holds.py", line 2',
];
/** Words that no file holds, and enough of them to make a report. */
const REPORT = `\n${Array.from({ length: 60 }, (_, at) => `zq${at}`).join(' ')}`;

const shown = (hits) =>
  hits
    .slice(0, 5)
    .map(({ document, confidence }) => `${document.path} ${confidence.toFixed(4)}`)
    .join(', ');

function rankingsOf(title) {
  const [lookup, task, report] = [[title, true], [title], [title + REPORT]].map(([text, isLookup]) =>
    rank(text, corpus, () => true, isLookup),
  );
  const passages = task.passages(corpus.documentAt('lending/holds.py'));
  return {
    lookup: shown(lookup.hits),
    task: shown(task.hits),
    report: shown(report.hits),
    tests: shown(task.tests(5)),
    passages: passages.map(({ first, last, share }) => `${first}-${last} ${share.toFixed(4)}`).join(', '),
  };
}
const rankings = () => Object.fromEntries(TITLES.map((title) => [title, rankingsOf(title)]));

if (process.env.GOLDEN === 'write') fs.writeFileSync(FILE, `${JSON.stringify(rankings(), null, 2)}\n`);
const golden = JSON.parse(fs.readFileSync(FILE, 'utf8'));

t.test('the rankings are the golden ones', async (t) => t.same(rankings(), golden));

t.test('they notice any weight that is set to 0', async (t) => {
  const unnoticed = [];
  for (const [name, weights] of Object.entries(WEIGHTS)) {
    for (const [column, weight] of weights.entries()) {
      if (weight === 0) continue;
      weights[column] = 0;
      if (JSON.stringify(rankings()) === JSON.stringify(golden)) unnoticed.push(`${name} ${column}`);
      weights[column] = weight;
    }
  }
  t.same(unnoticed, []);
});
