import { asOperand, captures, findAbove, type Invocation, type Project, spaced } from './project.js';

const MANAGERS = { 'uv.lock': 'uv run', 'poetry.lock': 'poetry run', 'pdm.lock': 'pdm run' };

const managerOf = (project: Project): string | undefined =>
  Object.entries(MANAGERS).find(([lock]) => findAbove(project, lock))?.[1];

/** The names that lead to each case, since a runner finds a method only through its class. Empty for the whole file. */
function casePaths({ readSource, cases }: Project): string[][] {
  if (cases.length === 0) return [[]];
  const known: string[][] = [];
  let outer = '';
  for (const head of captures(readSource(), /^((?:class|[ \t]*(?:async )?def) \w+)/gm)) {
    const name = head.slice(head.lastIndexOf(' ') + 1);
    const isMember = /^\s/.test(head);
    if (!isMember) outer = name;
    known.push(isMember ? [outer, name] : [name]);
  }
  const found = cases.map((name) => known.filter((path) => path.at(-1) === name || path.join('.') === name));
  return found.every((paths) => paths.length > 0) ? found.flat() : [[]];
}

export const pytestCommand = (project: Project): Invocation => ({
  head: spaced(managerOf(project), 'pytest'),
  targets: casePaths(project).map((names) => [asOperand(project.test), ...names].join('::')),
});

/** Django takes a module by its dotted name. */
export function djangoCommand(project: Project, script: string): Invocation {
  const head = spaced(managerOf(project), 'python', script);
  const module = project.test.replace(/(?:\/__init__)?\.py$/, '').replaceAll('/', '.');
  if (!/^\w/.test(module)) return { head };
  return { head, targets: casePaths(project).map((names) => [module, ...names].join('.')) };
}
