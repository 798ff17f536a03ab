import t from 'tap';
import { build } from '../support/build.js';
import { commit, git, repository, tempDirectory } from '../support/git.js';
import { runCommand } from '../support/process.js';

const rule = (header) => `---\n${header}\n---\n\nKeep it short.\n`;
const TREE = {
  '.gitignore': 'build/\nNOTES.md\n',
  'src/hull.ts': 'export const hull = 1;\n',
  'docs/style.md': 'Tabs.\n',
};
const placesOf = ({ findings }) => findings.map(({ code, path, line }) => `${code} ${path}:${line ?? ''}`);

const FAULTY = {
  '.cursor/rules/dead.mdc': rule('globs: src/**/*.ts, web/**/*.vue'),
  '.cursor/rules/slip.mdc': rule('glob: src/**'),
  '.cursor/rules/plain.md': 'Never read.\n',
  '.claude/rules/foreign.md': rule('globs: src/**'),
  '.windsurfrules': 'Be brief. '.repeat(1300),
  'CLAUDE.md': '# Boat\n\n@docs/gone.md\n',
};

t.test('each kind of finding has its file and line', async (t) => {
  const audit = await (await build(t, { ...TREE, ...FAULTY })).get('/guidance');
  t.strictSame(placesOf(audit), [
    'unknown_key .claude/rules/foreign.md:2',
    'dead_glob .cursor/rules/dead.mdc:2',
    'ignored_file .cursor/rules/plain.md:',
    'unknown_key .cursor/rules/slip.mdc:2',
    'over_limit .windsurfrules:',
    'broken_import CLAUDE.md:3',
  ]);
  t.match(
    audit.files.find(({ path }) => path.endsWith('dead.mdc')),
    { vendor: 'Cursor', applies: 'glob', matches: 1 },
  );
  t.match(audit.launch.find(({ agent }) => agent === 'claude-code').paths.toSorted(), [
    '.claude/rules/foreign.md',
    'CLAUDE.md',
  ]);
});

t.test('what only looks wrong is no finding', async (t) => {
  const api = await build(t, {
    ...TREE,
    '.cursor/rules/built.mdc': rule('globs: build/**/*.js'),
    '.cursor/rules/README.md': 'For people.\n',
    'CLAUDE.md': 'Use @types/node and ask @skipper. @docs/style.md @NOTES.md\n\n`@docs/gone.md` and `src/never.ts`\n',
  });
  t.strictSame(placesOf(await api.get('/guidance')), []);
});

t.test('a path that the history had is missing, with its new name; a shallow clone cannot tell', async (t) => {
  const mast = 'export const mast = "a long enough line for git to follow";\n';
  const root = repository({ ...TREE, 'src/mast.ts': mast, 'AGENTS.md': 'See `src/mast.ts`.\n\nAnd `src/hull.ts`.\n' });
  commit(root, { 'src/mast.ts': null, 'rig/spar.ts': mast, 'src/hull.ts': null });
  t.match((await (await build(t, root)).get('/guidance')).findings, [
    { code: 'missing_path', line: 1, message: /moved to rig\/spar\.ts/ },
    { code: 'missing_path', line: 3, message: /is gone/ },
  ]);
  const shallow = tempDirectory();
  git(shallow, 'clone', '-q', '--depth=1', `file://${root}`, '.');
  const audit = await (await build(t, shallow)).get('/guidance');
  t.strictSame([placesOf(audit), audit.diagnostics.map(({ code }) => code)], [[], ['shallow_history']]);
});

t.test('a rule in an ignored directory is judged too, but for a line that knows of the removal', async (t) => {
  const text = rule('globs: src/*.ts;docs/*.md').replace(
    'Keep it short.',
    'See `docs/style.md`.\n`docs/style.md` is retired.',
  );
  const root = repository({ ...TREE, '.cursor/rules/a.mdc': text });
  commit(root, { '.gitignore': '.cursor/\n', 'docs/style.md': null });
  const audit = await (await build(t, root)).get('/guidance');
  t.strictSame(placesOf(audit), ['dead_glob .cursor/rules/a.mdc:2', 'missing_path .cursor/rules/a.mdc:5']);
  t.match(audit.findings[0].message, 'Separate patterns with commas');
});

t.test('doctor exits 1 for a finding that is not silenced', async (t) => {
  const cwd = repository({ ...TREE, 'CLAUDE.md': FAULTY['CLAUDE.md'] });
  const doctor = (...flags) => runCommand(['doctor', '--no-cache', ...flags], { cwd });
  t.match(await doctor(), { code: 1, stdout: /^CLAUDE\.md:3: @docs\/gone\.md leads to no file.*\n$/ });
  t.match(await doctor('--ignore', 'broken_import:docs'), { code: 1 });
  t.match(await doctor('--ignore', 'broken_import:CLAUDE.md'), { code: 0, stdout: /^$/ });
  t.match(await doctor('--ignore', 'broken'), { code: 1, stderr: /Give one of dead_glob/ });
  t.match(JSON.parse((await doctor('--json')).stdout).findings, [{ code: 'broken_import' }]);
});
