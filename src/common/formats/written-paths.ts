import { percentDecoded } from '../base/text.js';

/** A file as a task writes it: by a person, in a link, or in a stack trace. */
export interface WrittenPath {
  path: string;
  /** Where it stands in the text. */
  start: number;
  end: number;
  lines?: [first: number, last: number];
  isFrame: boolean;
  /** It lies in an installed package: the package's name, and the path inside it. */
  installed?: { name: string; path: string };
  /** A JVM frame gives a package in place of a directory. */
  inPackage?: string;
}

const MAX_LENGTH = 400;
const MAX_SPACES = 8;
const QUOTE_OR_LINE_END = /[`"“”‘<\n]|(?<!\w)'/;
const RUN = /[\p{L}\p{M}\p{N}_$@~./\\+%()[\]-]+/gu;
const FILE = /^.*[^./\\]\.[A-Za-z]\w{0,9}(?![\w/\\])(?!\.\w)/;
const LINES_AFTER =
  /^(?:\?[\w=&]{1,30})?(?:", line |:line |[`'"]?,? \(?(?:on |at )?lines? |:|#L|#lines-|\()(\d{1,6})(?:C\d+)?(?:[-–]L?(\d{1,6}))?/;
const FRAME_LINE = /^\s*(?:at |from |File |#\d+ |\/|[A-Za-z]:[\\/])|:in [`']|:\d+: in \w| \+0x[\da-f]+\s*$/;
/** Older IPython gives no line with the file. */
const NOTEBOOK_FRAME = /^\S+\.py in [\w<>]+(?:\(|$)/;
const JVM_FRAME = /^(?:.*\/)?((?:[a-z_]\w*\.)+)[A-Z][\w$]*\.[\w$<>-]+\((\w+\.(?:java|kt|scala|groovy))$/;
/** Where each ecosystem installs a package. The groups are its name and the path inside it. */
const INSTALLED = [
  /.*\bnode_modules\/((?:@[^/]+\/)?[^/]+)\/(.+)/,
  /.*\b(?:site|dist)-packages\/(?:[^/]+\.egg\/)?(?=([^/.]+))(.+)/,
  /.*\/(?:lib\/python[\d.]+|Python\d+\/[Ll]ib)\/(?=([^/.]+))(.+)/,
  /.*\bgems\/([^/]+?)-\d[^/]*\/(.+)/,
  /.*\/pkg\/mod\/(?:[^@]*\/)?([^/@]{3,})(?:\/v\d+)?@[^/]+\/(.+)/,
  /.*\/registry\/src\/[^/]+\/([^/]+?)-\d[^/]*\/(.+)/,
  /.*\/vendor\/[^/]+\/([^/]+)\/(.+\.php)/,
  /.*\/(go\/src\/(?![^/]*\.[^/]*\/)|rustc\/|lib\/ruby\/)(.+)/,
];

/** Drops what precedes a bracket that the path never closes, as in `render(src/a.js` and `[see](src/a.js`. */
function afterOpenBracket(run: string): string {
  const open: number[] = [];
  for (let at = 0; at < run.length; at++) {
    if (run[at] === '(' || run[at] === '[') open.push(at);
    else if (run[at] === ')' || run[at] === ']') open.pop();
  }
  return run.slice((open.at(-1) ?? -1) + 1);
}

export function* writtenPaths(text: string): Generator<WrittenPath> {
  for (const { 0: run, index: start } of text.matchAll(RUN)) {
    const file = run.length <= MAX_LENGTH && run.includes('.') ? FILE.exec(run)?.[0] : undefined;
    if (file === undefined) continue;
    const end = start + file.length;
    const path = percentDecoded(afterOpenBracket(file)).replaceAll('\\', '/');
    const [, first, last = first] = LINES_AFTER.exec(text.slice(end, end + 60)) ?? [];
    const before = text.slice(Math.max(0, start - 200), start);
    const line = before.slice(before.lastIndexOf('\n') + 1) + text.slice(start, end + 40).split('\n', 1)[0];
    const [, name, inside] = (path.includes('/') && INSTALLED.map((place) => place.exec(path)).find(Boolean)) || [];
    yield {
      path,
      start: end - afterOpenBracket(file).length,
      end,
      lines: first === undefined ? undefined : [Number(first), Math.max(Number(first), Number(last))],
      isFrame:
        text[end] !== '#' &&
        (first === undefined ? NOTEBOOK_FRAME.test(line) : text[end] === '"' || FRAME_LINE.test(line)),
      installed: name === undefined ? undefined : { name, path: inside as string },
      inPackage:
        first === undefined
          ? undefined
          : JVM_FRAME.exec(/\S*$/.exec(before.slice(-150) + file)?.[0] ?? '')?.[1]?.slice(0, -1),
    };
  }
}

/** What a path is if it has spaces: itself with one more of the words before it each time, back to a quote. */
export function withWordsBefore(text: string, written: WrittenPath): WrittenPath[] {
  const before = text
    .slice(Math.max(0, written.start - 200), written.start)
    .split(QUOTE_OR_LINE_END)
    .at(-1) as string;
  return [...before.matchAll(/\S+/g)]
    .slice(-MAX_SPACES)
    .reverse()
    .map(({ index }) => {
      const run = afterOpenBracket(text.slice(written.start - before.length + index, written.end));
      const path = percentDecoded(run).replaceAll('\\ ', ' ').replaceAll('\\', '/');
      return { ...written, path, start: written.end - run.length };
    });
}
