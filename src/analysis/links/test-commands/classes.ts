// The runners that choose tests by the name of their class.
import { ancestorsOf, directoryOf, nameOf, prefixOf, stemOf } from '../../../common/base/paths.js';
import { shellWord } from '../../../common/base/text.js';
import { asOperand, captures, eachAfter, findAbove, type Invocation, type Project, spaced } from './project.js';

const isName = (name: string): boolean => /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name);

/** The classes at the top of the test's file, with their package or namespace. */
function classesOf({ test, readSource }: Project): string[] {
  const source = readSource();
  const scope = /^\uFEFF?(?:package|namespace) ([\w.]+)/m.exec(source)?.[1];
  const stem = stemOf(test);
  const declared = captures(source, /^[ \t]*(?:[a-z]+ ){0,4}class (\w+)/gm);
  const names = declared.length === 0 || declared.includes(stem) ? [stem] : declared;
  return names.filter(isName).map((name) => (scope ? `${scope}.${name}` : name));
}

/** Each class, or each of its chosen methods. Nothing if no name is fit for a filter. */
function selectors(project: Project, separator: string, whole = ''): string[] | undefined {
  const methods = project.cases.map((name) => name.slice(name.lastIndexOf('.') + 1));
  const endings = methods.length > 0 && methods.every(isName) ? methods.map((name) => separator + name) : [whole];
  const all = classesOf(project).flatMap((name) => endings.map((ending) => name + ending));
  return all.length > 0 ? all : undefined;
}

const programAt = ({ files }: Project, from: string, wrapper: string, program: string): string =>
  files.has(prefixOf(directoryOf(from)) + wrapper) ? `./${wrapper}` : program;

const below = (from: string, path: string): string => path.slice(prefixOf(directoryOf(from)).length);

/** A module is built from the top, with the modules that it needs, which have no test of that name. */
export function mavenCommand(project: Project): Invocation {
  const { files, manifest, directory } = project;
  const poms = ancestorsOf(manifest).map((one) => `${prefixOf(one)}pom.xml`);
  const from = poms.reduce((inner, pom) => {
    const modules = captures(files.text(pom) ?? '', /<module>([^<]{1,300})<\/module>/g);
    return modules.some((module) => module.trim() === below(pom, directoryOf(inner))) ? pom : inner;
  });
  const module = from !== manifest && shellWord(asOperand(below(from, directory)));
  return {
    from,
    head: spaced(
      programAt(project, from, 'mvnw', 'mvn'),
      'test',
      module && `-pl ${module} -am -Dsurefire.failIfNoSpecifiedTests=false`,
    ),
    targets: selectors(project, '#'),
    format: (targets) => `-Dtest=${shellWord(targets.join(','))}`,
  };
}

export function gradleCommand(project: Project): Invocation {
  const { files, directory, test, text } = project;
  const from = findAbove(project, 'settings.gradle', 'settings.gradle.kts') ?? project.manifest;
  const gradle = programAt(project, from, 'gradlew', 'gradle');
  const [, folder, sourceSet = 'test'] =
    /^(.*?)\/?\bsrc\/(\w*[tT]est)\//.exec(below(from, prefixOf(directory) + test)) ?? [];
  const module = folder ?? below(from, prefixOf(directory)).slice(0, -1);
  // Tests on a device have another task, which takes no filter.
  if (sourceSet === 'androidTest') return { from, head: `${gradle} connectedAndroidTest` };
  const isAndroid = sourceSet === 'test' && /\bandroid\s*\{/.test(text);
  const task = isAndroid ? 'testDebugUnitTest' : sourceSet.replace(/^common/, 'jvm');
  // Where the settings rename or move projects, only the directory is sure to name one.
  const isRenamed = /projectDir|(?<!rootProject)\.name\s*=/.test(files.text(from) ?? '');
  const where =
    module && isRenamed
      ? `-p ${shellWord(asOperand(module))} ${task}`
      : shellWord(`${module && `:${module.replaceAll('/', ':')}`}:${task}`);
  return {
    from,
    head: `${gradle} ${where}`,

    targets: selectors(project, '.'),
    format: eachAfter('--tests '),
  };
}

export const dotnetCommand = (project: Project): Invocation => ({
  head: `dotnet test ${shellWord(asOperand(nameOf(project.manifest)))}`,
  targets: selectors(project, '.', '.'),
  format: (targets) => `--filter ${shellWord(targets.map((name) => `FullyQualifiedName~${name}`).join('|'))}`,
});
