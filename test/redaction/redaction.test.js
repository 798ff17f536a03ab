import t from 'tap';
import { scrub } from '../../dist/common/redaction/scrub.js';
import { redact } from '../../dist/common/redaction/secrets.js';
import { ServedText } from '../../dist/common/redaction/served-text.js';
import { build } from '../support/build.js';
import { uri } from '../support/client.js';
import { jsonLines, SAVED_AS, state } from '../support/fixtures.js';
import { write } from '../support/git.js';

const WORD = 'heron-Quilt-5527';
const TOKEN = `ghp_${'Zq7Lm2Xw9Rt4'.repeat(3)}`;

const BLANKED = [
  ['application.properties', `spring.datasource.password=${WORD}`],
  ['application.yml', `db:\n  password: "${WORD}" # prod`],
  ['appsettings.json', `{"Default": "Server=db;User Id=sa;Password=${WORD};"}`],
  ['Web.config', `<add key="ApiKey" value="${WORD}" />`],
  ['settings.xml', `<password>${WORD}</password>`],
  ['compose.yaml', `environment:\n  - POSTGRES_PASSWORD=${WORD}`],
  ['pod.yaml', `- name: DB_PASSWORD\n  value: ${WORD}`],
  ['Dockerfile', `ENV DB_PASSWORD ${WORD}`],
  ['db.ini', `url = postgres://app:${WORD}@db/app`],
  ['db.toml', `dsn = "app:${WORD}@tcp(db:3306)/app"`],
  ['db.conf', `url=jdbc:mysql://db/app?user=app&password=${WORD}&ssl=true`],
  ['build.log', `\x1b[1;32m${TOKEN}\x1b[0m`],
  ['build.json', `"signed in\\n${TOKEN}"`],
  ['access.log', `GET /?next=a%26token%3D${TOKEN}`],
  ['client.py', `TOKEN = "${TOKEN}"`],
  ['api.http', `GET /me\nAuthorization: Bearer ${WORD}`],
  ['mail.yml', `credentials: ${WORD}\npassword2: ${WORD}`],
  ['smtp.yml', `credentials: ${WORD}`],
  ['vault.properties', 'store.password = grey old heron'],
  ['vault.yml', 'store:\n  password: grey old heron # prod'],
];

const WHOLE = [
  [
    'pem.go',
    'const a = "-----BEGIN EC PRIVATE KEY-----"\nfunc parseEllipticCurveKeyBlock() {}\nconst b = "-----END EC PRIVATE KEY-----"',
  ],
  ['ci.yml', 'image: docker://node:20@sha256:0a1b2c\nlink: https://host:8443?to=ann@example.com'],
  ['app.yml', `password: \${DB_PASSWORD}\npassword_min_length: 12\ntoken: \${{ secrets.TOKEN }}\nsecret: true`],
  ['login.js', `const password = '${WORD}';\nconnect('postgres://app:${WORD}@db/app');`],
  ['README.md', 'Password: the one that you chose.'],
  ['proxies.md', 'Set it to `http://user:password@host`, and send `Authorization: Bearer <token>`.'],
  ['form.yml', 'password: The one that you chose'],
  ['locales/de.json', '{"password": "Passwort"}'],
  ['package.json', '{"dependencies": {"jsonwebtoken": "^9.0.2"}}'],
];

t.test('what is blanked and what is not, however the file was saved', async (t) => {
  for (const save of [(text) => text, ...Object.values(SAVED_AS)]) {
    const leaked = BLANKED.filter(([path, text]) => /heron|Zq7L/.test(redact(save(`${text}\n`), path).text));
    const mangled = WHOLE.filter(([path, text]) => redact(save(`${text}\n`), path).text !== save(`${text}\n`));
    t.strictSame([...leaked, ...mangled], [], JSON.stringify(save('a: b\n')));
  }
});

t.test('one secret among the many strings of an answer is blanked, whatever stands beside it', async (t) => {
  const secrets = BLANKED.map(([, text]) => text).filter((text) => !text.includes('grey old'));
  for (const neighbour of ['src/pay/refund.js', 'an open "quote', 'the password:', 'see https://host']) {
    const leaks = secrets.filter((secret) => {
      const strings = [neighbour, secret, 'and so on, to the end'];
      return /heron|Zq7L/.test(JSON.stringify(scrub({ strings })) + ServedText.join(strings).text);
    });
    t.strictSame(leaks, [], neighbour);
  }
});

t.test('what a list keeps from an agent leaves by no route', async (t) => {
  const marked = (name) => `export function payroll() { return '${name}-marker'; }\n`;
  const names = ['cursor', 'gemini', 'claude', 'local', 'every', 'crypt'];
  const api = await build(t, {
    ...Object.fromEntries(names.map((name) => [`${name}/pay.js`, marked(name)])),
    '.cursorignore': '\uFEFF# ours\r\ncursor/\r\n',
    '.geminiignore': '/gemini/*.js',
    '.claude/settings.json': '{"permissions": {"deny": ["Bash(rm:*)", "Read(./claude/**)"]}}',
    '.aiexclude': 'every/\n',
    '.gitattributes': 'crypt/** filter=git-crypt diff=git-crypt\n',
    'prod.env': 'A=env-marker\n',
    '.envrc': 'export A=envrc-marker\n',
    '.pgpass': 'db:5432:app:app:pgpass-marker\n',
  });
  write(api.root, {
    '.claude/settings.local.json': `{"permissions": {"deny": ["Read(/${api.root}/local/**)"]}}`,
    ...Object.fromEntries(names.map((name) => [`${name}/pay.js`, marked(`edited ${name}`)])),
  });
  for (const [agent, open] of [
    ['codex', ['claude', 'cursor', 'gemini', 'local']],
    ['cursor', ['claude', 'gemini', 'local']],
    ['gemini', ['claude', 'cursor', 'local']],
    ['claude-code', ['cursor', 'gemini']],
  ]) {
    const answers = {
      paths: api.send('/devcontext/render', { agent, paths: ['.'] }),
      intent: api.send('/devcontext/render', { agent, intent: 'Rename payroll', floor: 0 }),
      changes: api.send('/devcontext/render', { agent, changes: true }),
      search: api.ask('/search', { agent, query: 'payroll' }),
      symbols: api.ask('/symbols', { agent, name: 'marker' }),
      object: Promise.all(
        names.map((name) => api.ask('/object', { agent, uri: uri(`implementation/${name}/pay.js`) })),
      ),
    };
    for (const [route, answer] of Object.entries(answers)) {
      const text = [await answer].flat().map((one) => one.text);
      t.strictSame([...new Set(text.join().match(/\w+(?=-marker)/g))].sort(), open, `${agent}: ${route}`);
    }
  }
  t.match((await api.explain('implementation/cursor/pay.js', { agent: 'cursor' })).detail, '.cursorignore, line 2');
  t.match((await api.explain('implementation/crypt/pay.js')).detail, '.gitattributes, line 1');
});

t.test("a ledger event's secrets are blanked by their names too", async (t) => {
  const event = {
    ts: '2026-01-01T00:00:00Z',
    event: 'tool',
    session: 's',
    env: { DB_PASSWORD: WORD },
    run: `psql --password ${WORD}`,
  };
  const api = await build(t, { '.gitignore': '.ai/local/\n' });
  write(api.root, state({ 'ledger.jsonl': jsonLines(event) }));
  const { text } = await api.ask('/lifecycle/events', { session: 's' });
  t.match(text, 'psql --password [REDACTED]');
  t.notMatch(text, WORD);
});

t.test('a key that ledger events hold line by line is blanked, and a deep event is cut', async (t) => {
  const [line, last] = ['Qm9hdDd4'.repeat(8), 'S2VlbA=='];
  const key = ['BEGIN', 'END'].map((word) => `-----${word} EC PRIVATE KEY-----`).toSpliced(1, 0, line, line, last);
  const events = {
    list: [{ output: ['$ cat id', ...key, 'moored'] }],
    ends: [{ output: [...key, 'moored'].map((text) => `${text}\r\n`) }],
    rows: [{ output: [...key, 'moored'].map((text) => ({ stream: 'stdout', text })) }],
    fields: [Object.fromEntries([...key, 'moored'].map((text, n) => [`line${n}`, text]))],
    events: [...key, 'moored'].map((text) => ({ text })),
    deep: [{ note: 'moored', data: 'DEEP' }],
  };
  const rows = Object.entries(events).flatMap(([session, own]) =>
    own.map((fields) => ({ ts: '2026-01-01T00:00:00Z', event: 'tool', session, ...fields })),
  );
  const api = await build(t, { '.gitignore': '.ai/local/\n' });
  write(
    api.root,
    state({ 'ledger.jsonl': jsonLines(...rows).replace('"DEEP"', '['.repeat(20_000) + ']'.repeat(20_000)) }),
  );
  for (const session of Object.keys(events)) {
    const { status, text } = await api.ask('/lifecycle/events', { session });
    t.strictSame(
      [status, ...[line, last, 'moored'].map((part) => text.includes(part))],
      [200, false, false, true],
      session,
    );
  }
});
