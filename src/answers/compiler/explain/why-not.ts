import { cleanPath, stemOf } from '../../../common/base/paths.js';
import { quoted } from '../../../common/base/refusal.js';
import { counted, listFirst } from '../../../common/base/text.js';
import { hasSecretName } from '../../../common/formats/file-types.js';
import type { GuidanceName } from '../../../snapshot/catalog/guidance.js';
import { isBlocking } from '../../../snapshot/catalog/links.js';
import { type CatalogObject, type FileEntry, parseUri } from '../../../snapshot/catalog/model.js';
import type { Snapshot, Viewer } from '../../../snapshot/catalog/snapshot.js';
import { didYouMean, nearestPaths } from '../nearest-paths.js';
import type { Plan } from '../plan.js';
import { readContract } from '../select/contract.js';

const PATHS_SHOWN = 8;

function whenItApplies({ place, applicability, replacedBy, path }: GuidanceName): string[] {
  if (!place) return [];
  if (replacedBy !== undefined) return [`${replacedBy} replaces ${path}.`];
  if (place.kind === 'context' || !applicability || applicability.mode === 'always' || applicability.matchesEverything)
    return [`${path} governs ${place.directory}.`];
  if (applicability.mode === 'off') return [`The header of ${path} switches it off for a coding agent.`];
  if (applicability.mode === 'intent') {
    return [
      `By ${place.vendor.name}'s rules, ${path} is not always on and has no \`${place.vendor.globKey ?? 'scope'}\` in effect, so only the words of an intent find it.`,
    ];
  }
  const written = [...new Set([...applicability.globs, ...applicability.exceptions].map((glob) => glob.written))];
  const base = place.directory === '.' ? '' : `, relative to ${place.directory}`;
  const isBare = !place.vendor.bareGlobsNest && written.some((glob) => !glob.includes('/'));
  return [
    ...(written.length > 0 ? [`${path} applies to ${written.join(', ')}${base}.`] : []),
    ...(isBare
      ? [
          `For ${place.vendor.name}, a glob with no \`/\` matches in that one directory; write \`**/\` before it for any depth.`,
        ]
      : []),
    ...applicability.refused
      .slice(0, 1)
      .map((glob) => `Its glob ${quoted(glob)} is too long or stands for too many patterns, and is ignored.`),
  ];
}

/** Why nothing led to an object that the index holds, and what would. */
export function whyNotReached(object: CatalogObject, { task, paths }: Plan): string {
  const listed = [...new Set(paths.map(({ path }) => path))];
  const theTask =
    listed.length > 0 ? `The task's paths are ${listFirst(listed, PATHS_SHOWN)}.` : 'The task has no paths.';
  const own = task.snapshot.guidanceName(object.uri);
  if (own) return [...task.snapshot.namesOf(own.kept).flatMap(whenItApplies), theTask].join(' ');
  if (object.kind === 'context') {
    const { scope, directory, paths: declared, tracks } = readContract(object);
    const governed = scope === 'explicit' ? declared.join(', ') : directory;
    return `It governs ${governed} (scope: ${scope})${tracks.length > 0 ? ` and tracks ${tracks.join(', ')}` : ''}. ${theTask}`;
  }
  const words = task.intent ? 'the intent does not find it among its best hits' : 'there is no intent';
  const remedy = isBlocking(object)
    ? 'Name it in `uris`, or set `all_blocking_rules`.'
    : 'Name it in `uris`, or its file in `paths`.';
  return `No relation or path of the task leads to it, and ${words}. ${remedy}`;
}

function whyNoObject(file: FileEntry, snapshot: Snapshot): string {
  const said = snapshot.diagnostics
    .filter(({ path }) => path === file.path)
    .map(({ code, message }) => `${code}: ${message}`);
  if (said.length > 0) return `${file.path} is reported with ${said.slice(0, 3).join(' ')}`;
  const [object] = file.objects;
  return object
    ? `${file.path} is indexed as ${object.uri}; ask about that URI.`
    : `${file.path} is not indexed: ${file.skipped ?? 'it declares nothing'}.`;
}

/** Why the index does not hold what `uri` names. */
export function whyUnknown(uri: string, reader: Viewer): string {
  const { snapshot } = reader;
  const named = parseUri(uri);
  const identity = snapshot.storedPath(named?.identity ?? cleanPath(uri) ?? uri);
  const file = snapshot.file(identity);
  if (file) return whyNoObject(file, snapshot);
  if (snapshot.isDirectory(identity)) return `${identity} is a directory; name a file.`;
  const cause = snapshot.whyNotHeld(identity);
  if (cause) return `${identity} is not indexed: ${cause}.`;
  // A file that could not be read has no identity to be found by, but its name usually shows it.
  const id = (identity.split('@')[0] as string).toLowerCase();
  const broken = snapshot
    .reportedFiles()
    .filter(({ path, objects }) => !hasSecretName(path) && objects.every(({ member }) => member !== undefined));
  const likely = broken.find(({ path }) => {
    const stem = stemOf(path)
      .toLowerCase()
      .replace(/\.v\d+$/, '');
    return id !== '' && (stem.includes(id) || id.endsWith(stem) || stem.startsWith(/\d{3,}$/.exec(id)?.[0] ?? '\0'));
  });
  const lead = `No object has the URI or path ${quoted(uri)}.`;
  if (!named && cleanPath(uri) === undefined) return `${lead} It is no path inside the repository.`;
  if (likely) return `${lead} It may be in a file that could not be read: ${whyNoObject(likely, snapshot)}`;
  const others =
    broken.length > 0
      ? ` Or it is in one of ${counted(broken.length, 'file')} that could not be read, such as ${broken[0]?.path}.`
      : '';
  return `${lead} Its file may be missing or ignored by git.${didYouMean(cleanPath(identity) === identity ? nearestPaths(reader, identity) : [])}${others}`;
}
