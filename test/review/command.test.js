import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { formatGithub } from '#dist/answers/review/formats/github.js';
import { formatSarif } from '#dist/answers/review/formats/sarif.js';
import { formatCommands, formatText } from '#dist/answers/review/formats/text.js';
import { commit, git, repository, tempDirectory, write } from '../support/git.js';
import { COMMAND, run, runCommand } from '../support/process.js';

const postage = (name) => ({
  'lib/postage.js': `// In cents.\nexport function ${name}(grams) {\n  return grams * 3;\n}\n`,
});
const POST = {
  ...postage('priceParcel'),
  'package.json': '{"type": "module", "scripts": {"test": "node --test"}}',
  'app/label.js': "import { priceParcel } from '../lib/postage.js';\n\nexport const label = () => priceParcel(20);\n",
  'docs/prices.md': '`priceParcel` takes grams.\n',
  'test/postage.test.js':
    "import { test } from 'node:test';\nimport { label } from '../app/label.js';\n\ntest('prints', () => label());\n",
};
const RENAMED = postage('quoteParcel');
const review = (cwd, ...flags) => runCommand(['review', '--no-cache', ...flags], { cwd });
const guide = fs.readFileSync(new URL('../../docs/guides/review-in-ci.md', import.meta.url), 'utf8');
const printed = (words) =>
  [...guide.matchAll(/^```\w*\n([\s\S]*?)^```$/gm)].find(([, block]) => block.includes(words))[1];

function unfinished() {
  const root = repository(POST);
  git(root, 'switch', '-qc', 'quote');
  write(root, RENAMED);
  return root;
}

t.test("it prints the guide's output, and its exit code follows the flags", async (t) => {
  t.match(await review(repository(POST)), { code: 0, stdout: /^No findings/, stderr: /^$/ });
  const root = unfinished();
  const { code, stdout } = await review(root);
  t.equal(code, 1);
  t.equal(`$ majordomus-api review\n${stdout}`, printed('$ majordomus-api review'));
  t.match((await review(`${root}/docs`)).stdout, /^app\/label\.js:[\s\S]*\(cd \.\. && .*node --test/);
  for (const [flags, expected] of [
    ['--ignore dangling_use', 0],
    ['--ignore dangling_use:app/*.js', 0],
    ['--ignore dangling_use:lib', 1],
    ['--ignore dangling_use --fail-on warning', 1],
    ['--ignore dangling_use --ignore stale_text:docs --fail-on info', 0],
    ['--ignore dead_glob', 2],
    ['--format xml', 2],
    ['--hook', 2],
    ['--base nowhere', 2],
    [`--repo ${tempDirectory()}`, 2],
  ])
    t.equal((await review(root, ...flags.split(' '))).code, expected, flags);
  const json = JSON.parse((await review(root, '--format', 'json', '--ignore', 'stale_text')).stdout);
  t.match(json, { total_findings: 1, findings: [{ code: 'dangling_use' }] });
  write(root, { '.cursorignore': 'app/\n' });
  t.match(await review(root, '--agent', 'cursor'), { code: 0, stdout: /1 finding not shown/ });
});

t.test('with no merge base it could not review, unless there is no commit yet', async (t) => {
  const origin = unfinished();
  commit(origin);
  git(origin, 'switch', '-q', 'main');
  for (const [more, flags] of [
    [['--no-single-branch'], []],
    [[], ['--base', 'origin/main']],
  ]) {
    const clone = tempDirectory();
    git(clone, 'clone', '-q', '--depth=1', '--branch=quote', ...more, String(pathToFileURL(origin)), '.');
    const { code, stdout, stderr } = await review(clone, ...flags);
    t.equal(code, 2);
    await run('sh', ['-c', /shallow, .*`(git fetch [^`]+)`/.exec(stdout + stderr)[1]], { cwd: clone });
    t.equal((await review(clone, ...flags)).code, 1, 'the advice works');
  }
  const unborn = tempDirectory();
  git(unborn, 'init', '-q');
  write(unborn, POST);
  t.match(await review(unborn), { code: 0, stdout: 'no commit yet' });
  git(unborn, 'switch', '-qc', 'develop');
  commit(unborn);
  t.match(await review(unborn), { code: 0, stdout: 'No default branch' }, 'a guessed base is only said');
});

t.test("the guide's hook refuses a commit and a push, in a linked worktree too", async (t) => {
  const bin = tempDirectory();
  fs.writeFileSync(`${bin}/majordomus-api`, `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' "$@"\n`, {
    mode: 0o755,
  });
  const env = { PATH: `${bin}${path.delimiter}${process.env.PATH}`, HOME: tempDirectory() };
  const [root, tree, remote] = [repository(POST), `${tempDirectory()}/quote`, tempDirectory()];
  git(remote, 'init', '-q', '--bare');
  git(root, 'config', 'user.name', 'test');
  git(root, 'config', 'user.email', 'test@example.com');
  git(root, 'worktree', 'add', '-q', tree);
  const shell = (command) => run('sh', ['-ec', command], { cwd: `${tree}/lib`, env });
  await shell(printed('pre-commit'));
  fs.writeFileSync(`${root}/.git/hooks/pre-push`, printed('while read'), { mode: 0o755 });
  write(tree, RENAMED);
  for (const command of ['git commit -am a', 'git commit -m a postage.js', 'git add . && git commit -m a'])
    t.match(await shell(command), { code: 1, stderr: /^app\/label\.js:/ }, command);
  const push = await shell(`git commit -q --no-verify -m a && git push '${remote}' quote`);
  t.match(push, { code: 1, stdout: /^app\/label\.js:/ });
  t.match(await shell(`git -C '${root}' push '${remote}' quote`), { code: 1 }, 'also from another branch');
  write(tree, { 'app/label.js': POST['app/label.js'].replaceAll('priceParcel', 'quoteParcel') });
  t.match(await shell(`git commit -am b && git push '${remote}' quote`), { code: 0 });
});

t.test("GitHub and SARIF get paths from the checkout's top, and a result stands at its cause", async (t) => {
  const inShop = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`shop/${name}`, text]));
  const top = repository(inShop({ ...POST, '.ai/manifest.yaml': 'schema: ai-repository/v1\n' }));
  write(top, inShop(RENAMED));
  const as = async (format) => (await review(top, '--repo', 'shop', '--format', format)).stdout;
  t.match(
    await as('github'),
    /^::error file=shop\/app\/label\.js,line=\d,title=dangling_use::[\s\S]*^app\/label\.js:/m,
  );
  const at = (uri, startLine) => ({ physicalLocation: { artifactLocation: { uri }, region: { startLine } } });
  t.match(JSON.parse(await as('sarif')).runs[0].results[0], {
    ruleId: 'dangling_use',
    locations: [at('shop/lib/postage.js', 2)],
    relatedLocations: [at('shop/app/label.js', Number)],
  });
});

t.test('paths and messages stay text in every format', async (t) => {
  const odd = '::a,b %0A\n::c ##[d] {0}\u001b[1m#?é';
  const finding = { code: 'stale_text', severity: 'info', path: odd, because: odd, message: odd };
  const answer = {
    total_files: 1,
    total_findings: 1,
    findings: [finding],
    commands: [{ run: odd, cwd: '.' }],
    diagnostics: [{ severity: 'warning', code: 'unreadable', path: odd, message: odd }],
  };
  t.equal(formatText(answer, '.').split('\n').length, 6);
  t.notMatch(formatText(answer, '.').replaceAll('\n', ''), /\p{Cc}/u);

  const [notice, , ...text] = formatGithub(answer, '.', '').split('\n');
  t.equal(
    notice,
    '::notice file=%3A%3Aa%2Cb %250A%0A%3A%3Ac ##[d] {0}\\u001b[1m#?é,line=1,title=stale_text::::a,b %250A%0A::c ##[d] {0}\\u001b[1m#?é',
  );
  t.equal(text.length, 6);
  t.notMatch(text.join('\n'), /^\s*::|##\[/m);

  const [result] = JSON.parse(formatSarif(answer, { version: '1.0.0', prefix: '', isSuccessful: true })).runs[0]
    .results;
  const { artifactLocation, region } = result.locations[0].physicalLocation;
  t.match(artifactLocation.uri, /^[\w%]+$/);
  t.strictSame([decodeURIComponent(artifactLocation.uri), region], [odd, { startLine: 1 }]);
  t.ok(result.message.text.endsWith('](1): ::a,b %0A\\\\u000a::c ##\\[d\\] {{0}}\\\\u001b\\[1m#?é'));
});

t.test('a test command is given from where the reader stands', async (t) => {
  for (const [directory, cwd, expected] of [
    ['web', 'web', 'make'],
    ['.', 'my web', "(cd 'my web' && make)"],
    ['apps/web', 'apps/api', '(cd ../api && make)'],
    ['apps/web', '.', '(cd ../.. && make)'],
    ['.', '-x', '(cd ./-x && make)'],
  ])
    t.equal(formatCommands({ commands: [{ run: 'make', cwd }] }, directory)[1].trim(), expected);
});

t.test('a change that was not looked at need not pass', async (t) => {
  const root = unfinished();
  commit(root);
  const single = `${tempDirectory()}/single`;
  git(root, 'clone', '-q', '--single-branch', '-b', 'quote', root, single);
  git(single, 'update-ref', '--no-deref', '-d', 'refs/remotes/origin/HEAD');
  t.equal((await review(single)).code, 2, 'a clone of one branch');
  write(root, { '.aiignore': 'lib/postage.js\n' });
  t.strictSame([(await review(root)).code, (await review(root, '--strict')).code], [0, 2], 'a hidden file');
});
