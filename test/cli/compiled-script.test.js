import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { loadCompiled, writeCompiled } from '#dist/cli/compiled-script.js';
import { tempDirectory } from '../support/git.js';

t.test('scripts load each other once, with their compiled code, with none and with a torn one', async (t) => {
  for (const spoil of [() => undefined, fs.rmSync, (path) => fs.truncateSync(path, 10)]) {
    const directory = tempDirectory();
    const at = (name) => pathToFileURL(`${directory}/${name}`);
    writeCompiled(at('counter.cjs'), 'let n = 0; module.exports = () => ++n;');
    writeCompiled(
      at('main.cjs'),
      "module.exports = [require('./counter.cjs')(), require('./counter.cjs')(), scriptUrl];",
    );
    for (const name of fs.readdirSync(directory)) if (!name.endsWith('.cjs')) spoil(`${directory}/${name}`);
    t.strictSame(loadCompiled(at('main.cjs')), [1, 2, at('main.cjs').href]);
  }
});
