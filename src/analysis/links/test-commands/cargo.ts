import { parse } from 'smol-toml';
import { containsPath, directoryOf, prefixOf, resolveFrom } from '../../../common/base/paths.js';
import { shellWord } from '../../../common/base/text.js';
import { asItems, asMapping, asText, asTexts, isMapping, type Mapping } from '../../../common/formats/values.js';
import { captures, eachAfter, type Invocation, type Project, spaced } from './project.js';

/** A crate of the package: the flags that choose it, and its first file. */
interface Target {
  flags: string;
  root: string;
  features?: string;
}

const TEST_MODULE = /#\[cfg\([^\]]{0,200}\btest\b[^\]]{0,200}\]\s*(?:#\[[^\]]{0,200}\]\s*)*(?:pub\S* )?mod (\w+) \{/g;
const TEST_FUNCTION = /#\[(?:\w+::)?test\b[^\]]{0,200}\]\s*(?:#\[[^\]]{0,200}\]\s*)*(?:pub )?(?:async )?fn (\w+)/g;

function readManifest(text: string): Mapping {
  try {
    const value: unknown = parse(text);
    return isMapping(value) ? value : {};
  } catch {
    return {};
  }
}

const named = (kind: string, name: string): string => `--${kind}${/^\w/.test(name) ? ' ' : '='}${shellWord(name)}`;

/** Those that the manifest declares, then those that Cargo finds by the layout. */
function targetsOf({ files, directory, text, test }: Project): Target[] {
  const manifest = readManifest(text);
  const settings = asMapping(manifest.package);
  const declared = Object.entries({ test: 'tests', bin: 'src/bin' }).flatMap(([kind, folder]) => {
    const targets = asItems(manifest[kind]).map((row): Target => {
      const { name, path, 'required-features': features } = asMapping(row);
      const root = resolveFrom('.', asText(path) ?? `${folder}/${asText(name)}.rs`) ?? '';
      return { flags: named(kind, asText(name) ?? ''), root, features: asTexts(features).join(',') };
    });
    if (settings[`auto${kind}s`] === false || !containsPath(folder, test)) return targets;
    const [entry = ''] = test.slice(folder.length + 1).split('/');
    const root = `${folder}/${entry}${entry.endsWith('.rs') ? '' : '/main.rs'}`;
    return [...targets, { flags: named(kind, entry.replace(/\.rs$/, '')), root }];
  });
  return [
    { flags: '--lib', root: resolveFrom('.', asText(asMapping(manifest.lib).path) ?? 'src/lib.rs') ?? '' },
    ...declared,
    { flags: named('bin', asText(settings.name) ?? ''), root: 'src/main.rs' },
  ].filter(({ root }) => files.has(prefixOf(directory) + root));
}

/** With `::` at its end, such as `parse::json::`. */
const modulePath = (file: string): string => `${file.replace(/(?:\/mod)?\.rs$/, '').replaceAll('/', '::')}::`;

const modulesUnder = (project: Project, directory: string): string[] =>
  project.files.namesIn(directory).flatMap((name) => {
    if (name.includes('.')) return name.endsWith('.rs') ? [name] : [];
    return modulesUnder(project, prefixOf(directory) + name).map((file) => `${name}/${file}`);
  });

/** A filter matches anywhere in a test's name, so `io::tests::` would also run `audio::tests::`. */
function skipsFor(project: Project, base: string, module: string, inner: string): string[] {
  if (module === '') return [`::${inner}`];
  const others = modulesUnder(project, resolveFrom(project.directory, base) ?? '.').map(modulePath);
  return others.filter((other) => other !== module && other.endsWith(module)).map((other) => other + inner);
}

export function cargoCommand(project: Project): Invocation | string {
  const { test, cases } = project;
  const source = project.readSource();
  const targets = targetsOf(project);
  const holders = targets.filter(({ root }) => containsPath(directoryOf(root), test));
  const nearest = holders.sort((a, b) => directoryOf(b.root).length - directoryOf(a.root).length)[0];
  const target = targets.find(({ root }) => root === test) ?? nearest;
  if (!target) return 'cargo test';

  const base = directoryOf(target.root);
  const module = target.root === test ? '' : modulePath(test.slice(prefixOf(base).length));
  const blocks = captures(source, TEST_MODULE);
  const inner = blocks.length === 1 ? `${blocks[0]}::` : '';
  const cargo = spaced('cargo test', target.features && named('features', target.features));
  const head = `${cargo} ${target.flags} --`;
  const functions = captures(source, TEST_FUNCTION);
  // A case's full name is known unless the file has other modules, in which it may lie.
  const isFlat = captures(source, /\bmod (\w+) \{/g).length === (inner ? 1 : 0);
  if (isFlat && cases.length > 0 && cases.every((name) => functions.includes(name)) && /^(?:\w|$)/.test(module))
    return { head: `${head} --exact`, targets: cases.map((name) => module + inner + name) };
  const isWholeCrate = module === '' && (inner === '' || target.flags.startsWith('--test'));
  if (isWholeCrate || /^\W/.test(module))
    return { head: cargo, targets: [target.flags], format: (all) => all.join(' ') };
  return { head, targets: [module + inner], tail: eachAfter('--skip ')(skipsFor(project, base, module, inner)) };
}
