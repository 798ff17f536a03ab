// Whether a shell command runs tests, and whether its exit code is theirs.

const MAX_LENGTH = 20_000;
const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1(.*)\n[\s\S]*?(?:\n\s*\2(?=\n|$)|$)/g;
const TOKEN = /\d?[<>]+&?|&>+|(?:[^\s'"\\&|;<>()]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|&&|\|\||[&|;\n]/g;
const OPERATOR = /^(?:&&|\|\||[&|;\n])$/;

/** What stands before the program that matters: variables, launchers, and their flags and numbers. */
const LAUNCHER =
  /^(?:\w+=.*|-.*|\d+[smh]?|env|time|timeout|nice|sudo|npx|bunx|uv|uvx|poetry|pipenv|pdm|hatch|bundle|coverage|run|exec|python[\d.]*|php|ruby|(?:ba|z)?sh)$/s;
const RUNNER =
  /^(?:pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|ava|tap|rspec|phpunit|pest|ctest|bats|(?:run[-_]?)?tests?\.\w+|run[-_]?tests?)$/;
/** These run tests when their first task says so. */
const TOOL =
  /^(?:npm|pnpm|yarn|bun|deno|node|go|cargo|make|just|task|rake|rails|mix|mvnw?|gradlew?|sbt|dotnet|swift|composer|artisan|bazel|turbo|nx|playwright|manage\.py|django-admin)$/;
const TEST_TASK = /^(?:(?:[\w:-]*:)?tests?(?:[:_-].*)?|t|spec|nextest)$/;

function runsTests(words: readonly string[]): boolean {
  const names = words.map((word) => (word.includes('=') ? word : word.replace(/^.*\//, '')));
  const [program = '', ...rest] = names.slice(
    Math.max(
      0,
      names.findIndex((name) => !LAUNCHER.test(name)),
    ),
  );
  if (!TOOL.test(program)) return RUNNER.test(program);
  if (program === 'node') return rest.includes('--test');
  // A flag may take the word after it, as in `pnpm --filter web test`.
  const tasks = rest.filter((name) => !LAUNCHER.test(name));
  const first = rest.find((name, at) => !LAUNCHER.test(name) && !rest[at - 1]?.startsWith('-'));
  return [tasks[0], first].some((task = '') => TEST_TASK.test(task) || RUNNER.test(task));
}

export interface TestRun {
  /** The whole line, since a `cd` or a variable may precede the runner. */
  command: string;
  /** Absent when the agent does not say, or when the exit code may be another command's. */
  hasPassed?: boolean;
}

/** The last run of tests in a script. `hasSucceeded` is about the script as a whole. */
export function findTestRun(written: string, hasSucceeded: boolean | undefined): TestRun | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  const script = written.replace(HERE_DOCUMENT, '$3').replaceAll('\\\n', ' ').trim();
  const commands = [{ words: [] as string[], at: 0, after: '\n' }];
  for (const { 0: token, index } of script.matchAll(TOKEN)) {
    if (OPERATOR.test(token)) commands.push({ words: [], at: index + token.length, after: token });
    else commands.at(-1)?.words.push(token);
  }
  const found = commands.findLastIndex(({ words }) => runsTests(words));
  if (found < 0) return undefined;
  const later = commands.slice(found + 1);
  const start = commands.slice(0, found + 1).findLast(({ after }) => after === '\n')?.at;
  const end = later.find(({ after }) => after === '\n')?.at;
  // Success reaches back through `&&`. A failure is sure to be the runner's only if nothing else could have failed.
  const isTheirs = hasSucceeded
    ? commands[found]?.after !== '||' && later.every(({ after }) => after === '&&')
    : later.length === 0 &&
      commands.slice(0, found).every(({ words }, at) => words[0] === 'cd' || commands[at + 1]?.after !== '&&');
  return { command: script.slice(start, end).trim(), hasPassed: isTheirs ? hasSucceeded : undefined };
}
