// Run by `npm run build`, after tsc. Node loads a module in about a millisecond, and a hook would pay for 560 at each prompt.
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

/** Every command loads these, and they come as many small files. Other packages load as they are. */
const BUNDLED = ['@sinclair/typebox', 'commander', 'diff', 'jsonc-parser', 'p-queue', 'yaml'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

rmSync('dist/bundle', { recursive: true, force: true });
await Promise.all([
  build({
    // The chunks lie one level below dist/ and beside their scripts, as the modules that find files by their own URL expect.
    entryPoints: {
      'cli/main': 'src/cli/main.ts',
      'bundle/worker': 'src/indexer/worker.ts',
      'bundle/warm-up-process': 'src/agent/source/warm-up-process.ts',
    },
    chunkNames: 'bundle/[name]-[hash]',
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    // The CommonJS among them ask for Node's own modules by `require`.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
    },
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  }),
  build({
    entryPoints: ['src/page/main.tsx', 'src/page/index.html'],
    loader: { '.html': 'copy' },
    outdir: 'dist/page',
    bundle: true,
    minify: true,
  }),
]);
