import { isProse } from '../formats/file-types.js';

// The literal value of a password, a secret or a key in configuration. What only speaks of one is left alone.

const NAME =
  '(?:pass(?:word|wd|phrase)(?:_?\\d{1,2})?|credentials?|pwd|[_.-]pass|secret(?:_key_base)?|token|(?:api|app|access|account|auth|client|encryption|license|master|private|secret|signing)[_.-]?key)';
const VALUE = String.raw`(?:\\"([^"\\\r\n]{1,512})\\"|"([^"\r\n]{1,512})"|'([^'\r\n]{1,512})'|([^\s"';&<>\x60\\]{1,512}))`;
const SPACE = String.raw`[ \t\xa0]{0,40}`;

const FORMS = [
  String.raw`(authorization)\\?["']?${SPACE}[:=]${SPACE}\\?["']?(?:Bearer|Basic|Token) ()()()([\w.~+/=-]{1,2048})`,
  // `password: x`, `PASSWORD=x`, `"apiKey": "x"`, `;Pwd=x;`
  String.raw`(${NAME})\\?["'\]]{0,2}${SPACE}(?:=>|:=|[:=])${SPACE}${VALUE}`,
  // `<password>x</password>`, `ENV DB_PASSWORD x`, `--password x`
  String.raw`<[\w:.-]{0,40}?(${NAME})>()()([^<\r\n]{1,512})</`,
  String.raw`(?:\bENV \w{0,60}?|--)(${NAME}) ${VALUE}`,
  // `key="ApiKey" value="x"`, and a name with its value on the next line
  String.raw`(${NAME})["']?,?\s{1,40}"?value"?${SPACE}[:=]${SPACE}${VALUE}`,
].map((form) => new RegExp(form, 'dgim'));

const SPEAKS_OF_SECRET = new RegExp(`${NAME}|authorization`, 'i');
/** In these a value runs to the end of its line, with no quotes. */
const LINE_VALUED = /\.(?:properties|ini|cfg|cnf|ya?ml)$/i;
/** A password of several words. With a capital first it is a label or a sentence. */
const SPACED_PASSWORD =
  /^[ \t\ufeff]{0,40}[\w.-]{0,80}(?:[Pp]ass(?:word|wd|phrase)|PASS(?:WORD|WD|PHRASE))[ \t]{0,40}[:=][ \t\xa0]{0,40}([a-z\d][^\s#;"']{0,80}(?: [^\s#;"']{1,80}){1,12})(?=[ \t]{0,40}(?:[#;]|$))/dgm;
const SECRET_NAME = new RegExp(`${NAME}$`, 'i');
const REFERENCE =
  /^(?:\$[{(]|\$[A-Za-z_]+\d?$|\$\w+_\w+$|[{[(<|>]|%[\w({]+[%)}]?$|[#@]\{|![a-z!]|[*&][a-z_-]+$|\*+$|\.{0,2}\/[\w./-]*$|~\/|\.\.\.|…)|:\/\/|^[\w.]+[([]/i;
const NO_VALUE =
  /^(?:true|false|yes|no|on|off|null|nil|none|~|required|optional|pass(?:word)?|str(?:ing)?!?|text|read|write|inherit|undefined)$/i;
const NAMES_SOMETHING =
  /^[A-Z]+(?:_[A-Z]+)+$|^(?:var|local|data|module|env|secrets|process|os|self|this|config|settings|random_\w+|aws_\w+)\.[\w.-]+$|^[~^>=]*\d+\.[\dx*]/;
const TRANSLATIONS = /(?:^|\/)(?:locales?|i18n|l10n|langs?|translations?|messages)[/_.]|\.pot?$/i;

function isLiteral(name: string, value: string): boolean {
  if (REFERENCE.test(value) || NO_VALUE.test(value) || NAMES_SOMETHING.test(value)) return false;
  if (/phrase/i.test(name)) return true;
  if (/\s/.test(value)) return false;
  // A token or a secret is often named where it is not given, and a name is a short word or two.
  return /pass|pwd/i.test(name)
    ? value.length >= 3
    : value.length >= 8 &&
        (value.length >= 20 || !/^[A-Za-z][a-z]*(?:[_.-][a-z]+)*$/.test(value) || /secret/i.test(value));
}

export const speaksOfSecret = (text: string): boolean => SPEAKS_OF_SECRET.test(text);

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** Whether a field of a record, such as a ledger event's, holds a secret by its name. */
export const isSecretField = (name: string, value: string): boolean => isSecretName(name) && isLiteral(name, value);

type Range = [start: number, end: number];

const spacedPasswords = (text: string): Range[] =>
  [...text.matchAll(SPACED_PASSWORD)].flatMap((match) =>
    REFERENCE.test(match[1] as string) ? [] : [match.indices?.[1] as Range],
  );

function assignedSecrets(text: string, path: string): Range[] {
  return FORMS.flatMap((form) =>
    [...text.matchAll(form)].flatMap((match): Range[] => {
      const group = [2, 3, 4, 5].find((at) => match[at]) ?? 0;
      const [start, end] = match.indices?.[group] ?? [0, 0];
      const value = text.slice(start, end).replace(group === 5 ? /[,}\])]+$/ : /$/, '');
      // In a sentence, "Password: the one that you chose" goes on.
      const isSentence =
        group === 5 &&
        /\s$/.test(text.slice(start - 1, start)) &&
        /^[A-Za-z][a-z]*[.,]?$/.test(value) &&
        (/^ +[a-z]/i.test(text.slice(end, end + 3)) || (isProse(path) && /^[A-Z]/.test(value)));
      return !isSentence && isLiteral(match[1] ?? '', value) ? [[start, start + value.length]] : [];
    }),
  );
}

export function literalSecrets(text: string, path: string): Range[] {
  if (!speaksOfSecret(text) || TRANSLATIONS.test(path)) return [];
  return [...(LINE_VALUED.test(path) ? spacedPasswords(text) : []), ...assignedSecrets(text, path)];
}
