import t from 'tap';
import { check, lines } from './support.js';

const CONFLICT = lines('<<<<<<< HEAD', 'one', '=======', 'two', '>>>>>>> main');
const FILES = { 'fare.js': '// Fares.\n', 'README.md': '# Fares\n', 'app.yaml': 'zones: 3\n' };
const adding = (title, path, text, ...wanted) => [title, FILES, { [path]: text }, wanted];

t.test('conflict markers', (t) =>
  check(t, [
    adding('in code', 'fare.js', CONFLICT, 'error conflict_marker fare.js:1,5'),
    adding(
      'in a setting, with CRLF',
      'app.yaml',
      CONFLICT.replaceAll('\n', '\r\n'),
      'error conflict_marker app.yaml:1,5',
    ),
    adding('in a document', 'README.md', CONFLICT, 'error conflict_marker README.md:1,5'),
    adding('in a fence', 'README.md', `\`\`\`\n${CONFLICT}\`\`\`\n`, 'warning conflict_marker README.md:2,6'),
    adding('in a string', 'fare.js', `const sample = \`\n${CONFLICT}\`;\n`, 'warning conflict_marker fare.js:2,6'),
    adding('in a fixture', 'test/fixtures/merge.js', CONFLICT, 'warning conflict_marker test/fixtures/merge.js:1,5'),
    adding('a lone row of equals signs', 'README.md', 'Tickets\n=======\n'),
    ['that were there before', { 'fare.js': CONFLICT }, { 'fare.js': `${CONFLICT}more();\n` }, []],
  ]),
);

// Joined here, so that this file holds none.
const TOKEN = `const token = '${['ghp', 'Zq3vTn8Lk2Wd7Rb5Xm9Hc4Jf6Gs1Py0AeUoI'].join('_')}';\n`;
const address = (host) => `url: postgres://bus:${'teal-heron-5512'}@${host}/bus\n`;

t.test('secrets', (t) =>
  check(t, [
    ['a token', FILES, { 'fare.js': TOKEN }, ['error secret fare.js:1'], "An added line holds a provider's token."],
    adding('a password in a URL', 'app.yaml', address('db.internal'), 'error secret app.yaml:1'),
    adding('one for the local machine', 'app.yaml', address('localhost'), 'info secret app.yaml:1'),
    adding('a made-up key in a fixture', 'test/fixtures/login.js', TOKEN, 'info secret test/fixtures/login.js:1'),
    adding('a token in a document', 'README.md', TOKEN, 'warning secret README.md:1'),
    adding("a file of a secret's name", '.env', 'ZONES=3\n', 'warning secret .env'),
    ['one that git ignores', { '.gitignore': '.env\n' }, { '.env': 'ZONES=3\n' }, []],
    ['one that only moved', { 'fare.js': `${TOKEN}a();\nb();\n` }, { 'fare.js': `a();\nb();\n${TOKEN}` }, []],
  ]),
);

const NPM = {
  'package.json': lines('{', '"version": "1.0.0",', '"dependencies": {', '"left": "^2.1.0"', '}}'),
  'package-lock.json': '{}\n',
};

t.test('lock files', (t) =>
  check(t, [
    [
      'a new version of a dependency',
      NPM,
      { 'package.json': ['2.1.0', '3.0.0'] },
      ['info missing_companion package-lock.json'],
    ],
    ['with its lock file', NPM, { 'package.json': ['2.1.0', '3.0.0'], 'package-lock.json': '{ }\n' }, []],
    ["the package's own version", NPM, { 'package.json': ['1.0.0', '1.1.0'] }, []],
    [
      "a workspace's lock file",
      { 'fare/Cargo.toml': '[dependencies]\nleft = "2.1"\n', 'Cargo.lock': '\n' },
      { 'fare/Cargo.toml': ['2.1', '3.0'] },
      ['info missing_companion Cargo.lock'],
    ],
  ]),
);

const NAMES = ['NO_CARD', 'NO_CREDIT', 'NO_ZONE', 'GATE_SHUT'];
const CODES = {
  'codes.js': lines('export default {', ...NAMES.map((name) => `  ${name}: 1,`), '};'),
  'docs/codes.md': lines(...NAMES.map((name) => `- ${name}`)),
  'CHANGELOG.md': lines(...NAMES),
  'gate.js': 'fail(NO_CARD, GATE_SHUT);\n',
};
const NEW_CODE = { 'codes.js': ['};', '  GATE_JAMMED: 1,\n};'] };

t.test("a new name's neighbours", (t) =>
  check(t, [
    ['their other home', CODES, NEW_CODE, ['info missing_companion docs/codes.md:4']],
    [
      'one that takes the place of a name which they lack',
      { ...CODES, 'codes.js': CODES['codes.js'].replace(...NEW_CODE['codes.js']) },
      { 'codes.js': ['GATE_JAMMED', 'GATE_STUCK'] },
      [],
    ],
    ['one that followed', CODES, { ...NEW_CODE, 'docs/codes.md': ['SHUT', 'SHUT\n- GATE_JAMMED'] }, []],
  ]),
);
