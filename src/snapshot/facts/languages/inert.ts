// Comments and strings. Each pattern that can run far also matches when it is never closed, so none is tried twice.

const quoted = (mark: string, stop: string): string =>
  String.raw`${mark}[^${mark}\\${stop}]*(?:\\[^][^${mark}\\${stop}]*)*${mark}?`;

const INERT = {
  slashes: String.raw`//[^\n]*|/\*[^]*?(?:\*/|$)`,
  hash: String.raw`#[^\n]*`,
  dashes: String.raw`--[^\n]*`,
  double: quoted('"', '\\n'),
  single: quoted("'", '\\n'),
  longDouble: quoted('"', ''),
  longSingle: quoted("'", ''),
  character: String.raw`'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'`,
  tripleDouble: '"""[^]*?(?:"""|$)',
  tripleSingle: "'''[^]*?(?:'''|$)",
  template: quoted('`', ''),
  backticks: '`[^`]*`?',
  regex: String.raw`/(?<=(?:[=(,:!&|?~]|return|when) {0,8}/|\n[ \t]{1,40}/)(?![*/>])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.){0,80}\]){1,250}/`,
  verbatim: '@"[^"]*(?:""[^"]*)*"?',
  rustRaw: '\\br(?<hashes>#{0,8})"[^]*?(?:"\\k<hashes>|$)',
  cppRaw: String.raw`R"(?<mark>\w{0,16})\([^]*?(?:\)\k<mark>"|$)`,
  heredoc: String.raw`<<[<~-]?['"]?(?<tag>[A-Z_]{2,40})\b[^]*?(?:\n[ \t]*\k<tag>\b|$)`,
  /** A directive, but for the head of a `#define`. */
  directive: String.raw`#(?![ \t]*define\b)[^\n\\/]*(?:\\\r?[^][^\n\\/]*)*`,
  macroBody: String.raw`\\\r?\n(?:[^\n]*\\\r?\n)*[^\n]*`,
};

export const inert = (...kinds: (keyof typeof INERT)[]): RegExp =>
  new RegExp(kinds.map((kind) => INERT[kind]).join('|'), 'g');
