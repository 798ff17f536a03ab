import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { isProgramSource } from '../formats/file-types.js';

export const MARKER = '[REDACTED]';

type Range = readonly [start: number, end: number];

/** Rules that we do without: comments could switch redaction off, and the others mark a whole URL or need the file system. */
const UNUSED_RULES = /-(?:filter-comments|basicauth|database-connection-string|gcp|privatekey)$/;
/** An account id is no secret, and the rule misplaces the range of a secret key, which `PATTERNS` covers. */
const UNUSED_MESSAGES = new Set(['AWSAccountID', 'AWSSecretAccessKey']);

/** The first group of each is the secret. */
const PATTERNS = [
  /secret_?access_?key["']?\s{0,9}(?:=>|[:=])\s{0,9}["']?([A-Za-z0-9/+=]{40})/dgi,
  /\b([rs]k_live_[A-Za-z0-9]{20,250}|AIza[\w-]{35}|sk-(?:ant|proj)-[\w-]{32,250})/dg,
];
const URL_PASSWORD = /:\/\/[^\s:/?#"'<>]{0,256}:([^\s/"<>]{1,256})@[\w[$({<]/dg;
const PLACEHOLDER = /^(?:\$\{.*\}|\$\(.*\)|\$[A-Z_][A-Z\d_]*|\{.*\}|%\w+%|%s|\*+)$/;
const KEY_START = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_END = '-----END ';
const MAX_KEY_LENGTH = 16_384;

let reported: Range[] = [];

// Secretlint's own runner records performance marks that it never frees, so its rules are driven directly.
const context = {
  sharedOptions: {},
  createTranslator: () => (messageId: string) => ({ messageId }),
  ignore: () => undefined,
  report: ({ message, range }) => {
    if (!UNUSED_MESSAGES.has(message.messageId)) reported.push(range);
  },
} as Pick<SecretLintRuleContext, 'report'> as SecretLintRuleContext;

const scanners = rules
  .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
  .map((rule) => rule.create(context, { enableIDScanRule: true } as never));

function providerTokens(content: string): Range[] {
  reported = [];
  for (const scanner of scanners) scanner.file?.({ content, ext: '', filePath: '' } as SecretLintSourceCode);
  return reported;
}

/** The key material after each header. Code that only mentions a header has none. */
function privateKeys(text: string): Range[] {
  const ranges: Range[] = [];
  const headers = [...text.matchAll(KEY_START)];
  headers.forEach((header, at) => {
    const start = header.index + header[0].length;
    const rest = text.slice(start, Math.min(start + MAX_KEY_LENGTH, headers[at + 1]?.index ?? text.length));
    const end = rest.indexOf(KEY_END);
    const body = end >= 0 ? rest.slice(0, end) : (/^(?:(?:\s|\\n){1,80}[A-Za-z0-9+/=]{20,})*/.exec(rest)?.[0] ?? '');
    if (/[A-Za-z0-9+/]{20}/.test(body))
      ranges.push([start + body.length - body.trimStart().length, start + body.trimEnd().length]);
  });
  return ranges;
}

const groupsOf = (text: string, pattern: RegExp): Range[] =>
  [...text.matchAll(pattern)].flatMap((match) =>
    PLACEHOLDER.test(match[1] ?? '') ? [] : [match.indices?.[1] as Range],
  );

export interface Redacted {
  text: string;
  /** The first and last line of each secret, from 1. */
  places: Range[];
}

/** Replaces secrets and keeps every line end. In program source, passwords in URLs stay: an agent must be able to quote the line that it edits. */
export function redact(text: string, path = ''): Redacted {
  const patterns = isProgramSource(path) ? PATTERNS : [...PATTERNS, URL_PASSWORD];
  const ranges = [
    ...providerTokens(text),
    ...privateKeys(text),
    ...patterns.flatMap((pattern) => groupsOf(text, pattern)),
  ];
  const redacted: Redacted = { text: '', places: [] };
  const linesIn = (part: string): number => part.split('\n').length - 1;
  let copied = 0;
  let line = 1;
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (end <= copied) continue;
    const [kept, secret] = [text.slice(copied, start), text.slice(Math.max(start, copied), end)];
    line += linesIn(kept);
    redacted.places.push([line, line + linesIn(secret)]);
    line += linesIn(secret);
    redacted.text += kept + secret.replace(/[^\r\n]+/g, MARKER);
    copied = end;
  }
  return { ...redacted, text: redacted.text + text.slice(copied) };
}
