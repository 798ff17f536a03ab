import { groupBy } from '../../../common/base/collections.js';
import { ancestorsOf, directoryOf, extensionOf, prefixOf } from '../../../common/base/paths.js';
import { type ChosenTest, eachAfter, type Invocation, type RepositoryFiles, spaced } from './project.js';
import { RUNNERS } from './runners.js';

export interface TestCommand {
  run: string;
  /** The directory of `from`. */
  cwd: string;
  /** The file that says how to test. */
  from: string;
  tests: string[];
}

type Found = Invocation & { from: string; test: string };

function findManifests(files: RepositoryFiles, directory: string, names: readonly string[]): string[] {
  const paths: string[] = [];
  for (const name of names)
    for (const one of name.startsWith('*')
      ? files.namesIn(directory).filter((one) => one.endsWith(name.slice(1)))
      : [name])
      paths.push(prefixOf(directory) + one);
  return paths;
}

/** By the nearest file that says how. */
function findInvocation(files: RepositoryFiles, { path, cases = [] }: ChosenTest): Found | undefined {
  const extension = extensionOf(path);
  const runners = RUNNERS.filter(({ tests }) => tests?.test(extension) ?? true);
  const readSource = (): string => files.text(path) ?? '';
  for (const directory of ancestorsOf(path)) {
    const test = path.slice(prefixOf(directory).length);
    for (const runner of runners) {
      for (const manifest of findManifests(files, directory, runner.files)) {
        const text = files.text(manifest);
        const found =
          text !== undefined && runner.command({ files, manifest, directory, text, test, readSource, cases });
        if (!found) continue;
        const invocation = typeof found === 'string' ? { head: found } : found;
        return { ...invocation, from: invocation.from ?? manifest, test: path };
      }
    }
  }
  return undefined;
}

/** The commands that run these tests and, where the runner can choose, no others. A test that has none is left out. */
export function findTestCommands(files: RepositoryFiles, tests: readonly ChosenTest[]): TestCommand[] {
  const found = tests.flatMap((test) => findInvocation(files, test) ?? []);
  const groups = groupBy(found, ({ from, head, tail, targets }) => JSON.stringify([from, head, tail, !targets]));
  return [...groups.values()].map((group) => {
    const { from, head, tail, format = eachAfter('') } = group[0] as Found;
    const targets = [...new Set(group.flatMap((one) => one.targets ?? []))];
    return {
      run: spaced(head, targets.length > 0 && format(targets), tail),
      cwd: directoryOf(from),
      from,
      tests: [...new Set(group.map(({ test }) => test))],
    };
  });
}
