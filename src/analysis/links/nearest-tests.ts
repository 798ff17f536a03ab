import { compareText, takeFirst } from '../../common/base/order.js';
import { directoryOf, extensionOf, nameOf, stemOf } from '../../common/base/paths.js';
import { hasTestName, isProgramSource, isProse, isTestPath } from '../../common/formats/file-types.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import type { Derivation, FileFacts } from '../../snapshot/facts/file-facts.js';
import { isTitled } from '../../snapshot/facts/test-cases.js';
import { IN_FILE_NAME } from '../../snapshot/index/term-vector.js';
import { splitTerms } from '../../snapshot/index/words.js';
import { dialectOf } from './dialects.js';

const TEST_MARK = /@(?:\w+\.)*\w*Test\b|#\[(?:\w+::)*test\b|\[(?:Fact|Theory|Test\w*)\b/;
/** A project's own macro or function that declares a test, as in `dbtest!(rounds_down, …)`. */
const TEST_MACRO = /^\w*test\w*(?:! ?[({]|\()/im;
const SUPPORT = /(?:^|\/)(?:(?:__)?(?:fixtures?|mocks?|snapshots?)(?:__)?|testdata)\/|(?:^|\/)conftest\.py$|\.d\.ts$/;

const HELPERS = /(?:^|\/)(?:tests?|specs?|__tests__)\/(?:helpers?|support)\//;

export const isTestCase = ({ kind, name }: Definition): boolean =>
  kind === 'test' || ((kind === 'function' || kind === 'method') && /^test/i.test(name));

const HOLDS_TESTS: Derivation<boolean> = { compute: hasTestCases, bytes: () => 0 };

/** A helper, a fixture and a document are no tests. */
export const holdsTests = (file: FileFacts): boolean => file.derive(HOLDS_TESTS);

function hasTestCases(file: FileFacts): boolean {
  const { path } = file;
  if (!isProgramSource(path) || SUPPORT.test(path)) return false;
  if (HELPERS.test(path) && !hasTestName(path)) return false;
  if (!isTestPath(path)) return extensionOf(path) === 'rs' && TEST_MARK.test(file.masked.code);
  if (file.definitions.some(isTitled)) return true;
  const isScript = dialectOf(path)?.family === 'javascript';
  const isNamedAsTest = isScript
    ? /[._-](?:test|spec)\.\w+$|(?:^|\/)test-[^/]*$/.test(path) && !/helper|util|setup/i.test(nameOf(path))
    : file.definitions.some(isTestCase) || (!dialectOf(path) && hasTestName(path));
  return isNamedAsTest || [TEST_MARK, TEST_MACRO].some((mark) => mark.test(file.masked.code));
}

const NEAREST = 3;

/** The tests whose name holds `stem` as whole words: `test_refund.py` and `RefundSpec.kt`, not `prefunding.py`. */
function testsNamedAfter({ corpus: { index } }: Snapshot, stem: string): CatalogObject[] {
  const parts = splitTerms(stem);
  const [rarest] = parts.length === 1 ? parts : parts.toSorted((a, b) => index.frequency(a) - index.frequency(b));
  const words = `,${parts.join()},`;
  const holders = rarest === undefined ? [] : index.holders(rarest, IN_FILE_NAME);
  return holders.filter(({ kind, path }) => kind === 'test' && `,${splitTerms(stemOf(path)).join()},`.includes(words));
}

export function nearestTests(snapshot: Snapshot, path: string): CatalogObject[] {
  if (isProse(path)) return [];
  const own = directoryOf(path).split('/');
  const stem = stemOf(path);
  const tests = [...testsNamedAfter(snapshot, stem), ...testsNamedAfter(snapshot, `${stem}s`)].filter(
    (test) => test.path !== path,
  );
  const placed = [...new Set(tests)].map((test) => {
    const segments = directoryOf(test.path).split('/');
    const parting = own.findIndex((segment, at) => segment !== segments[at]);
    // A tree of tests often mirrors the source, so shared names count where the paths part early.
    const mirrored = own.filter((segment) => segments.includes(segment)).length;
    return { test, shared: parting < 0 ? own.length : parting, mirrored, level: segments.length };
  });
  return takeFirst(
    placed,
    2 * NEAREST,
    (a, b) =>
      b.shared - a.shared ||
      b.mirrored - a.mirrored ||
      a.level - b.level ||
      a.test.path.length - b.test.path.length ||
      compareText(a.test.path, b.test.path),
  )
    .map(({ test }) => test)
    .filter((test) => holdsTests(snapshot.facts(test)))
    .slice(0, NEAREST);
}
