// What one caller may see of a change or a collision. A file that is kept from it has a path and a status, and no more.

import { present } from '../../common/base/collections.js';
import type { Audience } from '../../common/schema/context-request.js';
import { type WhyWithheld, withheldFrom } from '../../source/withholding/rule.js';
import type { Change, ChangedFile, Collision } from './model.js';
import type { Clash } from './overlap.js';
import { filesInvolved } from './wording.js';

export function changeFor<Whole extends Pick<Change, 'files' | 'restrictions'>>(
  audience: Audience,
  change: Whole,
): Whole {
  const whyDenied = withheldFrom(audience, change.restrictions);
  const files = change.files.map((file): ChangedFile => {
    const { path, status, from } = file;
    const isDenied = whyDenied(path) ?? whyDenied(from ?? path);
    return isDenied ? { path, status, from, unreadable: 'withheld', lines: [], definitions: [], hunks: [] } : file;
  });
  return { ...change, files };
}

/** `whyDenied` adds what the caller's own tree denies it. */
export function collisionFor(audience: Audience, collision: Collision, whyDenied?: WhyWithheld): Collision {
  const { worktrees, names, withBase, restrictions } = collision;
  const ofParties = withheldFrom(audience, restrictions);
  return {
    ...withoutWithheld(collision, (path) => ofParties(path) ?? whyDenied?.(path)),
    worktrees,
    names,
    withBase,
    restrictions,
  };
}

/** Of a conflict in a file that may be served, only the breaks elsewhere are held back. */
export function withoutWithheld(clash: Clash, whyWithheld: WhyWithheld): Clash {
  const { kind, path, lines, definition, usedIn, breaks = [], isUnread, sentences } = clash;
  if (!filesInvolved(clash).some(whyWithheld)) return clash;
  if (kind === 'lines' && !whyWithheld(path) && clash.otherPath === undefined) {
    const shown = breaks.filter((one) => !whyWithheld(one.usedIn));
    return {
      ...clash,
      breaks: present(shown),
      sentences: [...sentences, ['A use in a file that may not be served breaks too.']],
    };
  }
  const tellsOfContent = definition ?? usedIn ?? breaks[0] ?? lines.flat()[0];
  return {
    kind,
    path,
    lines: lines.map(() => []),
    isUnread,
    sentences: tellsOfContent ? [['The changes meet in a file that may not be served.']] : sentences,
  };
}
