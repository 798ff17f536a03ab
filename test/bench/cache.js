import fs from 'node:fs';
import { commit, tempDirectory } from '../support/git.js';
import { runCommand } from '../support/process.js';
import { heading, interleaved, median, report, timed } from './measure.js';
import { commitMessages, scratchClone, typicalFile } from './repository.js';

export async function benchCache(source, taskIntents) {
  const root = await scratchClone(source);
  const intents = taskIntents ?? commitMessages(root);
  const [file, cache] = [typicalFile(root), tempDirectory()];
  const edit = (round) => fs.appendFileSync(`${root}/${file}`, `# edit ${round}\n`);
  const context = async (round, ...flags) => {
    let result;
    const ms = await timed(async () => {
      result = await runCommand(['context', '--repo', root, '--intent', intents[round], ...flags]);
    });
    if (result.code !== 0) throw new Error(result.stderr);
    return { ms, text: result.stdout };
  };
  heading('`context` with no service');
  await context(0, '--cache-dir', cache);
  const before = {
    'With a warm cache': () => undefined,
    'After an edit': edit,
    'After three commits': (round) => {
      for (const n of [1, 2, 3]) {
        edit(round);
        commit(root, {}, `Step ${n} of ${round}`);
      }
    },
  };
  for (const [name, change] of Object.entries(before)) {
    const [warm, cold] = await interleaved(
      5,
      (round) => {
        change(round);
        return context(round, '--cache-dir', cache);
      },
      (round) => context(round, '--no-cache'),
    );
    if (warm.some(({ text }, round) => text !== cold[round].text)) throw new Error(`${name}: the answers differ`);
    const [ours, against] = [warm, cold].map((runs) => median(runs.map(({ ms }) => ms)));
    report(name, ours, 'ms', { against: ['`--no-cache`', against], most: 0.3 });
  }
}
