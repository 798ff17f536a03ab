import t from 'tap';
import { holdsTests } from '../../dist/analysis/links/nearest-tests.js';
import { FileFacts } from '../../dist/snapshot/facts/file-facts.js';

for (const [path, text, expected] of [
  ['tests/loans.rs', 'dbtest!(rounds_down, |shelf| {\n    shelf.check();\n});\n', true],
  ['test/loans.ts', "browserTest('rounds down', async () => {});\n", true],
  ['tests/shelf.rs', 'pub fn shelf() -> Shelf {\n    latest(1)\n}\n', false],
  ['test/shelf.ts', "// browserTest('rounds down')\nexport const shelf = [];\n", false],
])
  t.test(`${path} ${expected ? 'holds tests' : 'is a helper'}`, async (t) =>
    t.equal(holdsTests(FileFacts.ofText(path, text)), expected),
  );
