import { present, sumOf } from '../../common/base/collections.js';
import { compareText } from '../../common/base/order.js';
import { directoryOf, prefixOf } from '../../common/base/paths.js';
import { toText } from '../../common/base/text.js';
import { plainBody } from '../../common/formats/markdown-text.js';
import { plainText } from '../../common/formats/values.js';
import { AGENTS } from '../../common/schema/context-request.js';
import type { GuidanceAudit, GuidanceFile } from '../../common/schema/guidance.js';
import type { CatalogObject } from '../../snapshot/catalog/model.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import { countTokens } from '../../snapshot/facts/tokens/counter.js';
import { loadedAtLaunch } from '../compiler/fold/launch.js';
import { brokenImports, brokenImportsIn } from './broken-imports.js';
import { deadGlobs } from './dead-globs.js';
import { absentMentions, type Mention } from './missing-paths.js';
import { ignoredFiles, overLimit } from './not-loaded.js';
import { type Audited, type Suspect, Tree } from './tree.js';
import { unknownKeys } from './unknown-keys.js';

/** All that the snapshot alone can say. `suspects` and `mentions` become findings only if git confirms them. */
export interface Survey extends Pick<GuidanceAudit, 'files' | 'launch'> {
  suspects: Suspect[];
  mentions: Mention[];
}

/** Rules there are written for another repository than this one. */
const FIXTURE_OR_TEMPLATE =
  /(?:^|\/)(?:(?:__)?fixtures(?:__)?|testdata|templates?)\/(?:.*\/)?(?:\.[^/]+\/|[A-Z]+\.md$)/;

function scopeOf(
  { place, applicability, replacedBy }: Audited,
  tree: Tree,
): Omit<GuidanceFile, 'path' | 'vendor' | 'tokens'> {
  const { mode = 'always', globs = [], exceptions = [], matchesEverything } = applicability ?? {};
  // `applies` has no word for never, and a rule by glob with no pattern means just that.
  if (mode === 'off') return { applies: 'glob', off: 'Its header switches it off.', matches: 0 };
  if (mode === 'intent') return { applies: 'intent', matches: 0 };
  const files = replacedBy === undefined ? tree.filesStartingWith(prefixOf(place.directory)) : [];
  if (mode === 'always' || matchesEverything)
    return {
      applies: place.directory === '.' ? 'always' : 'directory',
      off: replacedBy && `${replacedBy} replaces it.`,
      matches: files.length,
    };
  const isGoverned = (path: string): boolean =>
    globs.some((glob) => glob.matches(path)) && !exceptions.some((glob) => glob.matches(path));
  const written = new Set([...globs, ...exceptions].map((glob) => glob.written));
  return { applies: 'glob', globs: present([...written]), matches: files.filter(isGoverned).length };
}

/** The documents that guidance imports, at any depth. Their own imports are followed too. */
function importedDocuments(snapshot: Snapshot, audited: readonly Audited[]): CatalogObject[] {
  const reached = new Set(audited.map(({ kept }) => kept));
  for (const uri of reached)
    for (const { isImport, from, to } of snapshot.edgesAt(uri)) if (isImport && from === uri) reached.add(to);
  return [...reached].flatMap((uri) => snapshot.object(uri) ?? []).filter(({ path }) => snapshot.file(path)?.imports);
}

export function survey(snapshot: Snapshot): Survey {
  const tree = new Tree(snapshot);
  const textOf = (object: CatalogObject, bytes?: number): string =>
    plainText(toText(snapshot.facts(object).content.subarray(0, bytes)));
  const audited = snapshot.guidanceNames.flatMap((name): Audited[] => {
    const object = snapshot.object(name.kept) as CatalogObject;
    const { place } = name;
    return place
      ? [{ ...name, place, text: textOf(object), header: snapshot.file(object.path)?.guidance?.header }]
      : [];
  });
  // What is wrong with a text is told once, at the file that someone can edit.
  const texts = audited.flatMap((name): Audited[] => {
    if (name.sameAs !== 'path') return [name];
    const isTold = audited.some(({ kept, sameAs }) => kept === name.kept && sameAs === 'self');
    return isTold ? [] : [{ ...name, path: (snapshot.object(name.kept) as CatalogObject).path }];
  });
  const suspects = [
    ...audited.flatMap((name) => [deadGlobs, unknownKeys, overLimit].flatMap((check) => check(name, tree))),
    ...texts.flatMap((name) => brokenImports(name, tree)),
    ...importedDocuments(snapshot, audited).flatMap((document) =>
      brokenImportsIn(document.path, textOf(document), [directoryOf(document.path)], false, tree),
    ),
    ...ignoredFiles(audited, tree),
  ];
  const isOurs = ({ path }: { path: string }): boolean => !FIXTURE_OR_TEMPLATE.test(path);
  return {
    files: audited.map((name) => ({
      path: name.path,
      target: name.sameAs === 'path' ? snapshot.object(name.kept)?.path : undefined,
      vendor: name.place.kind === 'rule' ? name.place.vendor.name : name.place.rule.vendor,
      ...scopeOf(name, tree),
      tokens: countTokens(plainBody(name.text)),
    })),
    launch: AGENTS.map((agent) => {
      const loaded = loadedAtLaunch(snapshot, agent);
      const paths = loaded.map(({ path }) => path).sort(compareText);
      return { agent, paths, tokens: sumOf(loaded, ({ text, bytes }) => countTokens(plainBody(textOf(text, bytes)))) };
    }),
    suspects: suspects.filter(isOurs),
    mentions: texts.filter(isOurs).flatMap((name) => absentMentions(name, tree)),
  };
}
