// A name that the change defines a second time, as when a move leaves its original, or the base has added the same.

import { type Code, codeIn, definitionsCalled, findWord, isDecorated } from '../../analysis/links/code.js';
import { dialectOf } from '../../analysis/links/dialects.js';
import { directoryOf } from '../../common/base/paths.js';
import type { ReviewFinding } from '../../common/schema/review.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import type { FileFacts } from '../../snapshot/facts/file-facts.js';
import { type Claim, findClaims } from '../../work/changes/claims.js';
import type { Check } from './finding.js';
import type { Impact } from './impact.js';

/** In TypeScript an overload has none, though its result's type may end in a brace too. */
function hasBody(code: Code, definition: Definition): boolean {
  const last = code.skipBack(code.offsetsOf(definition)[1]) - 1;
  const open = code.text[last] === '}' ? code.bracketAround(last)?.open : undefined;
  return open !== undefined && !/[:&|?]\s*$/.test(code.before(open, 40));
}

/** Overloads, accessors, and what an attribute switches on or off all share their names by design. */
function standsAlone(file: FileFacts, definition: Definition): boolean {
  const code = codeIn(file);
  const { family } = code.dialect ?? {};
  const [start] = definition.head;
  if (family === 'javascript')
    return !code.bracketAround(start) && !code.text.startsWith(definition.name, start) && hasBody(code, definition);
  const extendsItself = findWord(file.signature(definition), definition.name).length > 1;
  return family === 'go' || (family === 'python' && !extendsItself && !isDecorated(file, definition));
}

/** No line between two leaves their block, as an `else` or the next class does. */
function areInOneBlock(file: FileFacts, a: number, b: number): boolean {
  const between = file.masked.code.slice(...codeIn(file).offsetsOf({ lines: [Math.min(a, b), Math.max(a, b)] }));
  const indents = between.split('\n').map((line) => line.search(/\w/));
  return indents.every((indent) => indent < 0 || indent >= (indents[0] as number));
}

const claimsTo = (file: FileFacts, name: string): Claim[] =>
  findClaims(
    file,
    definitionsCalled(file, name).filter((one) => standsAlone(file, one)),
  );

function findTwin(impact: Impact, file: FileFacts, claim: Claim): string | undefined {
  const neighbours = claim.package ? impact.now.project.definers(claim.name) : [file.path];
  return neighbours
    .filter((path) => directoryOf(path) === directoryOf(file.path))
    .flatMap((path) => {
      const other = impact.file(path);
      return (other ? claimsTo(other, claim.name) : [])
        .filter(({ key, package: within }) => key === claim.key && within === claim.package)
        .filter(({ line }) => path !== file.path || (line !== claim.line && areInOneBlock(file, line, claim.line)))
        .map(({ line }) => (path === file.path ? `on line ${line}` : `in ${path}, line ${line}`));
    })[0];
}

export const findDuplicateNames: Check = ({ impact }) =>
  impact.change.files.flatMap((changed) => {
    const { path } = changed;
    const [old, file] = [impact.oldFile(changed), dialectOf(path) && impact.file(path)];
    if (!file) return [];
    const isNew = ({ name, lines }: Definition): boolean =>
      impact.isAdded(path, lines[0]) &&
      definitionsCalled(file, name).length > (old ? definitionsCalled(old, name).length : 0);
    const added = file.definitions.filter((one) => isNew(one) && standsAlone(file, one));
    const claims = new Map(findClaims(file, added).map((claim) => [claim.key, claim]));
    return [...claims.values()].flatMap((claim): ReviewFinding | [] => {
      const twin = findTwin(impact, file, claim);
      if (twin === undefined) return [];
      const { name, line } = claim;
      return {
        code: 'collision',
        severity: 'warning',
        path,
        lines: [line],
        definition: name,
        because: path,
        because_line: line,
        message: `${name} is also defined ${twin}.`,
      };
    });
  });
