// Run by `npm run build`, after tsc. Node loads a module in about a millisecond, and a hook would pay for 560 at each prompt.
import { hash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { build, transform } from 'esbuild';
import { writeCompiled } from '../dist/cli/compiled-script.js';
import { Vocabulary } from '../dist/snapshot/facts/tokens/vocabulary.js';

/** Every command loads these, and they come as many small files. Other packages load as they are. */
const BUNDLED = ['@sinclair/typebox', 'commander', 'diff', 'ignore', 'jsonc-parser', 'lru-cache', 'p-queue', 'yaml'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** The code that decides what an index holds. Its hash is the cache's format, so nobody can forget to raise that. */
const INDEXING = ['src/common/base', 'src/common/formats', 'src/common/redaction', 'src/source', 'src/snapshot'];
const indexingCode = INDEXING.flatMap((folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .sort()
    .map((name) => readFileSync(`${folder}/${name}`, 'utf8')),
);
writeFileSync('dist/index-format.txt', hash('sha1', indexingCode.join('\0')));

// A line for each token in the order of rank: its bytes in base64, a space, and the rank.
const ranks = readFileSync(createRequire(import.meta.url).resolve('gpt-tokenizer/data/o200k_base.tiktoken'), 'utf8');
const tokens = ranks.match(/^\S+/gm).map((token) => Buffer.from(token, 'base64'));
writeFileSync('dist/vocabulary.bin', Vocabulary.pack(tokens));

const forNode = { bundle: true, splitting: true, format: 'esm', platform: 'node', mainFields: ['module', 'main'] };

rmSync('dist/bundle', { recursive: true, force: true });
await Promise.all([
  build({
    entryPoints: {
      'cli/main': 'src/cli/main.ts',
      'bundle/worker': 'src/snapshot/indexer/worker.ts',
      'bundle/warm-up-process': 'src/agent/backend/warm-up-process.ts',
    },
    chunkNames: 'bundle/[name]-[hash]',
    outdir: 'dist',
    ...forNode,
    // The CommonJS among them ask for Node's own modules by `require`.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
    },
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  }),
  build({
    entryPoints: ['src/service/page/main.tsx', 'src/service/page/index.html'],
    loader: { '.html': 'copy' },
    outdir: 'dist/page',
    bundle: true,
    minify: true,
  }),
]);

// The hook has its own copy, with its packages, as scripts: V8 can keep the code of no ES module.
const { outputFiles } = await build({
  entryPoints: ['src/cli/hook.ts'],
  outExtension: { '.js': '.cjs' },
  outdir: 'dist/bundle',
  write: false,
  ...forNode,
});
for (const { path, text } of outputFiles) {
  const { code } = await transform(text, {
    format: 'cjs',
    minifyWhitespace: true,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'scriptUrl' },
  });
  writeCompiled(pathToFileURL(path), code);
}
