// What one party does to one file, as a diff. Line numbers alone cannot show a removed line.

import { structuredPatch } from 'diff';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Changes } from '../../../common/schema/work.js';
import { type Asked, useAnswer } from '../state/answers.js';
import type { Tree } from '../state/api.js';
import { CONTEXT_LINES, isWithin, type Line, Lines, type Ranges } from './code.js';
import { Answered } from './status.js';

export interface EditRequest {
  tree: Tree;
  head?: string;
  base?: string;
  /** The file's name before the change, or after it. */
  path: string;
}

export interface DiffLine extends Line {
  /** Its place in the old text. */
  oldNumber: number;
}

const DIFF_TIMEOUT_MS = 500;

/** None when the texts differ too much to compare in time. */
function diffLines(before: string, after: string): DiffLine[] {
  const options = { context: CONTEXT_LINES, stripTrailingCr: true, timeout: DIFF_TIMEOUT_MS };
  return (structuredPatch('', '', before, after, '', '', options)?.hunks ?? []).flatMap((hunk) => {
    let [oldNumber, number] = [hunk.oldStart, hunk.newStart];
    return hunk.lines
      .filter((line) => !line.startsWith('\\'))
      .map((line) => ({
        text: line.slice(1),
        look: line[0] === '+' ? 'added' : line[0] === '-' ? 'removed' : undefined,
        number: line[0] === '-' ? number : number++,
        oldNumber: line[0] === '+' ? oldNumber : oldNumber++,
      }));
  });
}

type ChangedFile = Changes['files'][number];

export function useEdit(request: EditRequest | undefined): { file?: ChangedFile; diff: Asked<DiffLine[]> } {
  const { tree, base, path } = request ?? {};
  const changes = useAnswer('changes', request && { ...tree, base });
  const { files = [], merge_base } = changes.answer ?? {};
  const file = files.find((one) => one.path === path) ?? files.find(({ from }) => from === path);
  const [hasOld, hasNew] = [file && file.status !== 'added', file && file.status !== 'deleted'];
  // With no merge base, a change is only what is not committed.
  const start = merge_base ?? request?.head;
  const old = useAnswer('object', file && hasOld && start ? { uri: file.from ?? file.path, ref: start } : undefined);
  const now = useAnswer('object', file && hasNew ? { uri: file.path, ...tree } : undefined);
  const [before, after] = [hasOld && start ? old.answer?.content : '', hasNew ? now.answer?.content : ''];
  const lines = useMemo(
    () => (before === undefined || after === undefined ? undefined : diffLines(before, after)),
    [before, after],
  );
  return { file, diff: { answer: changes.answer && lines, failure: changes.failure ?? now.failure ?? old.failure } };
}

/** Whether a line is one of those that the service names. It names a removal by the line before the gap. */
export const isMarkedBy =
  (ranges: Ranges) =>
  ({ number, look }: DiffLine): boolean =>
    isWithin(ranges, number) || (look === 'removed' && isWithin(ranges, number - 1));

function deedOf({ status, from, path }: ChangedFile): string {
  const verbs = { added: 'adds', modified: 'edits', deleted: 'deletes', renamed: `renames ${from} to` };
  return `${verbs[status]} ${path}`;
}

interface EditProps extends EditRequest {
  who: string;
  /** Picks the changed lines to show, with a few around them. If it picks none, all are shown. */
  focus?: (line: DiffLine) => boolean;
}

export function Edit({ who, focus, ...request }: EditProps): JSX.Element {
  const { file, diff } = useEdit(request);
  const inFocus = (lines: DiffLine[]): DiffLine[] => {
    const picked = lines.filter((line) => line.look && focus?.(line));
    const near = new Set(
      picked.flatMap(({ number }) =>
        Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, at) => number + at - CONTEXT_LINES),
      ),
    );
    return picked.length > 0 ? lines.filter(({ number }) => near.has(number)) : lines;
  };
  return (
    <div class="edit">
      <p>
        <b>{who}</b> {file ? deedOf(file) : diff.answer && `does not change ${request.path}`}
      </p>
      <Answered asked={diff} isText>
        {(lines) => lines.length > 0 && <Lines name={`${who} ${request.path}`} lines={inFocus(lines)} />}
      </Answered>
    </div>
  );
}
