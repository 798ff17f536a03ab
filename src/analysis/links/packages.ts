// What a repository publishes, and whether another's manifests ask for it.

import { directoryOf, nameOf, prefixOf, stemOf } from '../../common/base/paths.js';
import { parseLooseJson } from '../../common/formats/salvaged-json.js';
import { asMapping, asTexts } from '../../common/formats/values.js';
import type { Project } from './project.js';

export interface Package {
  name: string;
  /** That of the dialects which can import it. */
  family: string;
  directory: string;
}

export interface Manifest {
  path: string;
  text: string;
}

interface Ecosystem {
  family: string;
  /** The files that name a package. */
  manifests: readonly string[];
  /** Others that only list dependencies. */
  lists?: RegExp;
  name(text: string): string | undefined;
  /** Every word that stands where a dependency may. A wrong one costs only a search, since a use needs an import too. */
  dependencies(text: string): string[];
  /** Makes equal the spellings of one name. */
  normalise?(name: string): string;
}

const captures = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].flatMap((match) => match.slice(1).filter(Boolean));

/** The `name` in one of some tables of a TOML or INI file. */
const nameInTable = (text: string, ...tables: string[]): string | undefined =>
  text
    .split(/^(?=\[[\w.]+\])/m)
    .filter((section) => tables.some((table) => section.startsWith(`[${table}]`)))
    .flatMap((section) => captures(section, /^[ \t]*name[ \t]*=[ \t]*["']?([\w.-]+)/gm))[0];

const withoutComments = (text: string): string => text.replace(/(?:^|[ \t])#.*/gm, '');

const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    family: 'javascript',
    manifests: ['package.json'],
    name: (text) => asTexts(asMapping(parseLooseJson(text)).name)[0],
    dependencies: (text) =>
      Object.entries(asMapping(parseLooseJson(text))).flatMap(([key, value]) =>
        /^(?:d|devD|peerD|optionalD)ependencies$/.test(key) ? Object.keys(asMapping(value)) : [],
      ),
  },
  {
    family: 'python',
    manifests: ['pyproject.toml', 'setup.cfg', 'setup.py'],
    lists: /(?:^|\/)Pipfile$|requirements[^/]*(?:\/[^/]+)?\.(?:txt|in)$/,
    name: (text) =>
      nameInTable(text, 'project', 'tool.poetry', 'metadata') ??
      captures(text.slice(text.search(/\bsetup\(|$/)), /\bname\s*=\s*["']([\w.-]+)["']/g)[0],
    dependencies: (text) =>
      captures(withoutComments(text), /(?:^|["'=])[ \t]{0,40}([\w.-]+)(?=[ \t]*(?:$|["'[(=<>!~;@&\\]))/gm),
    normalise: (name) => name.toLowerCase().replace(/[-_.]+/g, '-'),
  },
  {
    family: 'go',
    manifests: ['go.mod'],
    name: (text) => captures(text, /^module[ \t]+"?([^\s"]+)/gm)[0],
    dependencies: (text) => captures(text, /^[ \t]*(?:require[ \t]+)?"?([^\s"]+)"?[ \t]+v\d/gm),
  },
  {
    family: 'rust',
    manifests: ['Cargo.toml'],
    name: (text) => nameInTable(text, 'package'),
    dependencies: (text) =>
      captures(withoutComments(text), /^[ \t]*([\w-]+)[ \t]*[=.]|dependencies\.([\w-]+)\]|\bpackage\s*=\s*"([\w-]+)/gm),
  },
];

const ecosystemOf = (path: string): Ecosystem | undefined =>
  ECOSYSTEMS.find(({ manifests, lists }) => manifests.includes(nameOf(path)) || lists?.test(path));

export const isManifest = (path: string): boolean => ecosystemOf(path) !== undefined;

/** A `setup.py` may work its name out, which is then mostly that of the code beside it. */
const pythonPackagesIn = (project: Project, directory: string): string[] =>
  [directory, `${prefixOf(directory)}src`].flatMap((parent) =>
    project
      .namesIn(parent)
      .filter((name) => !/^tests?$/.test(name) && project.has(`${prefixOf(parent)}${name}/__init__.py`)),
  );

export const findPackages = (project: Project): Package[] =>
  ECOSYSTEMS.flatMap(({ family, manifests, name: readName }) =>
    manifests
      .flatMap((file) => project.filesCalled(stemOf(file)).filter((path) => nameOf(path) === file))
      .flatMap((path) => {
        const [directory, written] = [directoryOf(path), readName(project.file(path)?.text ?? '')];
        const names = written ? [written] : nameOf(path) === 'setup.py' ? pythonPackagesIn(project, directory) : [];
        return names.map((name) => ({ name, family, directory }));
      }),
  );

/** Those of `packages` that some manifests depend on. One that they define themselves is their own copy. */
export function findRequired(packages: readonly Package[], manifests: readonly Manifest[]): Package[] {
  return ECOSYSTEMS.flatMap((ecosystem) => {
    const { family, name: readName, dependencies, normalise = (name) => name } = ecosystem;
    const offered = packages.filter((one) => one.family === family);
    const texts =
      offered.length > 0 ? manifests.filter(({ path }) => ecosystemOf(path) === ecosystem).map(({ text }) => text) : [];
    const own = new Set(texts.flatMap((text) => readName(text) ?? []).map(normalise));
    const required = new Set(texts.flatMap(dependencies).map(normalise));
    return offered.filter(({ name }) => required.has(normalise(name)) && !own.has(normalise(name)));
  });
}
