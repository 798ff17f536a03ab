#!/usr/bin/env node
// Imports next to nothing until it knows what it runs: a hook has few milliseconds, and a signal can come at once.
import { loadCompiled } from './compiled-script.js';

const [command, ...words] = process.argv.slice(2);

// `serve` replaces these once it has requests to finish.
if (command === 'serve') for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => process.exit(0));

if (command === 'hook' && !words.includes('--help') && !words.includes('-h'))
  await (loadCompiled(new URL('../bundle/hook.cjs', import.meta.url)) as typeof import('./hook.js')).hook(words);
else await import('./program.js');
