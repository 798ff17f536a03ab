import { definitionsCalled } from '../../analysis/links/code.js';
import { dialectOf } from '../../analysis/links/dialects.js';
import { readParameters } from '../../analysis/links/parameters.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import { placeInside } from '../../snapshot/facts/languages/kinds.js';
import { isTitled } from '../../snapshot/facts/test-cases.js';

/** A name that an edit adds, and that cannot be defined twice. */
export interface Claim {
  name: string;
  /** Equal for two that could not stand side by side. */
  key: string;
  line: number;
  /** The package that the files of its directory share, where the name must be unique in all of them. */
  package?: string;
}

/** By family: the kinds that may be defined again without harm, and whether parameters tell namesakes apart. */
const LANGUAGES: Record<string, { repeatable?: RegExp; hasOverloads?: boolean }> = {
  javascript: { repeatable: /^(?:interface|enum|namespace|module|variable)$/ },
  python: { repeatable: /^(?:variable|constant|field|property)$/ },
  ruby: { repeatable: /^(?:class|module)$/ },
  // Each trait that a type implements has names of its own.
  rust: { repeatable: /^(?:method|type|macro)$/ },
  go: {},
  php: { repeatable: /^namespace$/ },
  jvm: { hasOverloads: true },
  csharp: { repeatable: /^(?:namespace|class)$/, hasOverloads: true },
};

const GO_PLATFORM =
  /_(?:aix|android|darwin|\w*bsd|dragonfly|illumos|ios|js|linux|plan9|solaris|wasip1|wasm|windows|zos|386|amd64|arm(?:64)?|loong64|mips\w*|ppc64(?:le)?|riscv64|s390x)(?:_test)?\.go$/;

/** Files that are built for some platforms only define the same names by design. */
function findGoPackage({ path, text }: FileFacts): string | undefined {
  const clause = /^package (\w+)/m.exec(text);
  const isForSome = GO_PLATFORM.test(path) || /^\/\/ ?(?:go:|\+)build /m.test(text.slice(0, clause?.index));
  return isForSome ? undefined : clause?.[1];
}

export function findClaims(file: FileFacts, added: readonly Definition[]): Claim[] {
  const { family = '' } = dialectOf(file.path) ?? {};
  const language = LANGUAGES[family];
  if (!language || added.length === 0) return [];
  const inPackage = family === 'go' ? findGoPackage(file) : undefined;
  return added.flatMap((definition) => {
    const {
      name,
      kind,
      container,
      lines: [line],
    } = definition;
    const isAtTop = !/^\s/.test(file.line(line));
    const holder = definitionsCalled(file, container ?? '').at(-1)?.kind;
    const isLocal = !isAtTop && (holder === undefined || placeInside(holder) === 'local');
    const isUnnamed = name === '_' || (family === 'go' && name === 'init');
    if (isLocal || isUnnamed || isTitled(definition) || language.repeatable?.test(kind)) return [];
    const parameters = language.hasOverloads ? readParameters(file, definition)?.map(({ text }) => text) : undefined;
    return { name, key: `${container ?? ''} ${name} ${parameters ?? ''}`, line, package: inPackage };
  });
}
