#!/usr/bin/env node
// Imports nothing until it knows what it runs: a hook has few milliseconds, and a signal can come at once.
const [command, ...words] = process.argv.slice(2);

// `serve` replaces these once it has requests to finish.
if (command === 'serve') for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => process.exit(0));

if (command === 'hook' && !words.includes('--help') && !words.includes('-h'))
  await (await import('./hook.js')).hook(words);
else await import('./program.js');
