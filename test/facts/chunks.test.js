import t from 'tap';
import { FileFacts } from '../../dist/snapshot/facts/file-facts.js';

const body = (name) => `function ${name}(loan) {\n  check(loan);\n  return loan.${name};\n}\n`;

for (const [name, comment, first] of [
  ['a doc comment with empty lines in it', '/**\nWhen it is due.\n\n\nIn days.\n*/\n', 6],
  ['a doc comment with an empty line below it', '/**\n * When it is due.\n */\n\n', 6],
  ['a remark with an empty line below it', '// That was the fee.\n\n', 8],
])
  for (const end of ['\n', '\r\n'])
    t.test(`the cut above a definition, with ${name} and ${JSON.stringify(end)}`, async (t) => {
      const text = `${body('fee')}\n${comment}${body('due')}`.replaceAll('\n', end);
      t.same(
        FileFacts.ofText('loan.js', text).chunks.map((chunk) => chunk.first),
        [1, first],
      );
    });
