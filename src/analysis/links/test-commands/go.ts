import { directoryOf, prefixOf } from '../../../common/base/paths.js';
import { shellWord } from '../../../common/base/text.js';
import { captures, type Invocation, type Project, spaced } from './project.js';

const TEST_FUNCTION = /^func ((?:Test(?!Main\()|Example|Fuzz)[\p{L}\p{N}_]*)\(/gmu;
/** A longer list costs its reader more than the rest of the package costs to run. */
const MAX_NAMES = 20;
const BENCHMARK = /^func (Benchmark[\p{L}\p{N}_]*)\(/gmu;
/** What the toolchain sets by itself. Another tag, such as `integration`, must be asked for or the file is not built. */
const GIVEN_TAG =
  /^(?:go1\.|goexperiment\.|(?:cgo|gc|race|unix|linux|darwin|windows|\w+bsd|dragonfly|solaris|illumos|aix|plan9|android|ios|js|wasm|wasip1|386|amd64|arm|arm64|(?:ppc|mips|riscv|loong|s390)\w*)$)/;

function tagsFor(source: string): string[] {
  const constraint = /^\/\/go:build (.{1,500})/m.exec(source)?.[1] ?? '';
  const wanted = constraint.replace(/!(?:\([^)]*\)|[\w.]+)/g, '').match(/[\w.]+/g) ?? [];
  return wanted.filter((tag) => !GIVEN_TAG.test(tag));
}

/** Go runs packages, so a file is chosen by its functions. Each package has its own command: another may have the same names. */
export function goCommand({ test, readSource, cases }: Project): Invocation {
  const source = readSource();
  const tests = captures(source, TEST_FUNCTION);
  const all = tests.length > 0 ? tests : captures(source, BENCHMARK);
  const flag = all === tests ? '-run' : "-run '^$' -bench";
  const names = cases.length > 0 && cases.every((name) => all.includes(name)) ? cases : all;
  const tags = tagsFor(source).join(',');
  return {
    head: spaced('go test', tags && `-tags ${shellWord(tags)}`, shellWord(`./${prefixOf(directoryOf(test))}`)),
    targets: names.length > 0 ? names : undefined,
    format: (targets) =>
      all === tests && targets.length > MAX_NAMES ? '' : spaced(flag, shellWord(`^(${targets.join('|')})$`)),
  };
}
