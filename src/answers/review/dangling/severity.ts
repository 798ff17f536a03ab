// How sure it is that a name is lost, and that a use of it breaks. No severity means no finding.

import {
  importAt,
  isBuiltIn,
  isBuiltInMember,
  isSureToLack,
  isUnresolved,
  makesNamesAtRunTime,
  mayDefineAt,
  resolveUse,
  typeOfReceiver,
} from '../../../analysis/links/breaks.js';
import { codeIn, findWord } from '../../../analysis/links/code.js';
import { TYPE_KINDS } from '../../../analysis/links/declarations.js';
import { dialectOf } from '../../../analysis/links/dialects.js';
import type { Use } from '../../../analysis/links/uses.js';
import { directoryOf, extensionOf } from '../../../common/base/paths.js';
import type { FileFacts } from '../../../snapshot/facts/file-facts.js';
import type { Import } from '../../../snapshot/facts/imports/import.js';
import type { Severity } from '../finding.js';
import type { Impact } from '../impact.js';
import type { Loss } from './losses.js';

const JAVA_GENERATORS = /\blombok\b|\brecord\s+\w+\s*[(<]/;

/** A macro, a source generator or an assignment can make a member that has no definition. */
function mayBeGenerated(impact: Impact, { changed, old, target, isMember, heir }: Loss): boolean {
  if (!isMember || heir) return false;
  if (extensionOf(old.path) === 'java') return JAVA_GENERATORS.test(impact.file(changed.path)?.masked.code ?? '');
  const { types, family } = dialectOf(old.path) ?? {};
  return target.definition.kind !== 'method' || types === 'before' || family === 'rust';
}

export function severityOfLoss(impact: Impact, loss: Loss): Severity | undefined {
  const { changed, name, old, isMember, heir } = loss;
  // In C and Ruby, any file or library may give a name.
  const most = dialectOf(old.path)?.sees === 'all' || mayBeGenerated(impact, loss) ? 'warning' : 'error';
  const file = impact.file(changed.path);
  if (!file) return most;
  const written = findWord(file.text, name).filter((at) => impact.isAdded(file.path, codeIn(file).lineAt(at)));
  if (written.some((at) => mayDefineAt(file, at, name))) return undefined;
  const isInNewString = written.some((at) => file.inertAt(at)?.isComment === false);
  // A macro hardly begins to make the very name that was just renamed.
  const mayBeMade = (!heir || dialectOf(old.path)?.isDynamic) && makesNamesAtRunTime(impact.now, file, isMember);
  return isInNewString || mayBeMade ? 'warning' : most;
}

/** Whether the change takes a name from another module than before, which answers for it now. */
function isRedirected(impact: Impact, file: FileFacts, { local, module, start }: Import): boolean {
  const changed = impact.changed.get(file.path);
  const old = changed && impact.oldFile(changed)?.imports.bindings.find((one) => one.local === local);
  return old !== undefined && old.module !== module && impact.isAdded(file.path, codeIn(file).lineAt(start));
}

function severityOfMemberUse({ now }: Impact, file: FileFacts, use: Use, loss: Loss): Severity | undefined {
  const { changed, name, owner, heir } = loss;
  const { value, receiver } = resolveUse(now, file, use);
  if (isBuiltInMember(file.path, name) || (!isUnresolved(value) && value?.is !== 'foreign')) return undefined;
  // A base that we cannot see may have it, unless it was a rename.
  const doubtful = heir ? 'warning' : undefined;
  if (!use.isExact) return doubtful;
  const isImported = importAt(file, use) !== undefined || file.imports.bindings.some(({ local }) => local === name);
  if (!receiver && !isImported) return value ? doubtful : 'error';
  const held = receiver && typeOfReceiver(now, receiver);
  const type = held ?? now.scopes.definitionsOf(owner ?? '').find((one) => one.file.path === changed.path);
  if (type?.is !== 'definition' || !TYPE_KINDS.has(type.definition.kind)) return value ? doubtful : 'error';
  const isLacking = value === undefined || now.types.findMember(type, name, 'any') === undefined;
  return isLacking && isSureToLack(now, type, name) ? 'error' : doubtful;
}

/** A Go file with a build line, or with a suffix that may name a system. */
const mayBeForSomeSystems = ({ path, text }: FileFacts): boolean =>
  /^\/\/(?:go:build| \+build) /m.test(text) || /_(?!test\.go)[^_/]+(?:_test)?\.go$/.test(path);

/** A Go package may define a name once for each system. Renamed in one, it still resolves, and is missing on that system. */
function isLostOnOneSystem(impact: Impact, user: FileFacts, { old, name, heir }: Loss): boolean {
  if (!heir || dialectOf(old.path)?.family !== 'go' || mayBeForSomeSystems(user)) return false;
  const versions = impact.now.project.definers(name).filter((path) => directoryOf(path) === directoryOf(old.path));
  return versions.length > 0 && versions.every((path) => !impact.changed.has(path));
}

export function severityOfUse(impact: Impact, use: Use, loss: Loss): Severity | undefined {
  const file = impact.file(use.path);
  if (!file) return undefined;
  if (loss.isMember) return severityOfMemberUse(impact, file, use, loss);
  const { name, heir } = loss;
  const { value, receiver } = resolveUse(impact.now, file, use);
  const { bindings } = file.imports;
  const source = receiver ? undefined : (importAt(file, use) ?? bindings.find(({ local }) => local === name));
  const importsPaths = dialectOf(file.path)?.importsPaths === true;
  // An import by a path of names that leads nowhere looks like one of a dependency, and so does a name in full.
  if (value?.is === 'foreign' && importsPaths && source)
    return impact.isAdded(use.path, codeIn(file).lineAt(source.start)) ? undefined : 'error';
  if (value?.is === 'namespace' && receiver) return impact.isAdded(use.path, use.line) ? undefined : 'error';
  if (!isUnresolved(value)) return isLostOnOneSystem(impact, file, loss) ? 'error' : undefined;
  if (source) return !use.isImport && isRedirected(impact, file, source) ? undefined : 'error';
  if (receiver) return 'error';
  if (isBuiltIn(file.path, name)) return undefined;
  // A bare name may come from a wildcard import that we cannot follow.
  const isUnseen = (one: Import): boolean =>
    one.name === '*' && impact.isAdded(use.path, codeIn(file).lineAt(one.start));
  return value || (!heir && bindings.some(isUnseen)) ? 'warning' : 'error';
}
