import { createRequire } from 'node:module';

// Compiling takes a hook longer than running, so the build keeps V8's code beside each of its scripts.

// Importing one of Node's modules would start each of its lazy parts.
const require = createRequire(import.meta.url);
const { existsSync, readFileSync, writeFileSync }: typeof import('node:fs') = require('node:fs');
const { Script }: typeof import('node:vm') = require('node:vm');

/** A package may have been built elsewhere, and V8 does not notice code from another kind of machine. */
const cachedCodeUrl = (script: URL): URL => new URL(`${script}.${process.platform}-${process.arch}-${process.version}`);

const compile = (script: URL, cachedData?: Buffer): InstanceType<typeof Script> =>
  new Script(`(function (module, require, scriptUrl) {'use strict';${readFileSync(script, 'utf8')}\n})`, {
    filename: script.href,
    cachedData,
  });

const loaded = new Map<string, { exports: unknown }>();

/** The exports of a CommonJS script of the build. Without its compiled code it only starts more slowly. */
export function loadCompiled(script: URL): unknown {
  const module = loaded.get(script.href) ?? { exports: {} };
  if (!loaded.has(script.href)) {
    loaded.set(script.href, module);
    const load = (name: string): unknown =>
      name.startsWith('.') ? loadCompiled(new URL(name, script)) : require(name);
    const code = cachedCodeUrl(script);
    compile(script, existsSync(code) ? readFileSync(code) : undefined).runInThisContext()(module, load, script.href);
  }
  return module.exports;
}

/** Run by the build. */
export function writeCompiled(script: URL, source: string): void {
  const { setFlagsFromString }: typeof import('node:v8') = require('node:v8');
  writeFileSync(script, source);
  // Every function is compiled now, and not at its first call. Code is accepted only under the flags that it was saved with.
  setFlagsFromString('--no-lazy');
  const compiled = compile(script);
  setFlagsFromString('--lazy');
  writeFileSync(cachedCodeUrl(script), compiled.createCachedData());
}
