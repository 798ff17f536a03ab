import { definedIn } from '../../analysis/links/breaks.js';
import { Linker } from '../../analysis/links/linker.js';
import { type Project, projectOf, withFiles } from '../../analysis/links/project.js';
import { type Defined, TYPE_KINDS } from '../../analysis/links/value.js';
import { remember } from '../../common/base/collections.js';
import { isProgramSource } from '../../common/formats/file-types.js';
import type { Snapshot } from '../../snapshot/catalog/snapshot.js';
import type { Definition } from '../../snapshot/facts/definitions.js';
import { FileFacts } from '../../snapshot/facts/file-facts.js';
import { isAmongAdded, lineToday } from '../../work/changes/line-diff.js';
import type { ChangedFile, ChangeWithTexts, TouchedDefinition } from '../../work/changes/model.js';

/** A definition that a change touches, with its overloads before and now. */
export interface Touched {
  changed: ChangedFile;
  touched: TouchedDefinition;
  old: Defined[];
  now: Defined[];
}

/** A change beside the tree that it leads to: what a name meant before it, and what it means now. */
export class Impact {
  readonly now: Linker;
  readonly before: Linker;
  readonly changed: ReadonlyMap<string, ChangedFile>;
  /** By today's path. */
  private readonly oldFiles = new Map<string, FileFacts>();
  private readonly undone = new Map<string, FileFacts | undefined>();
  private readonly hybrids = new Map<string, Linker>();

  constructor(
    readonly snapshot: Snapshot,
    readonly change: ChangeWithTexts,
    project: Project = projectOf(snapshot),
  ) {
    this.changed = new Map(change.files.map((file) => [file.path, file]));
    for (const { path, status } of change.files)
      if (status === 'added' || status === 'renamed') this.undone.set(path, undefined);
    for (const { path, from = path, status, unreadable } of change.files) {
      const text = change.oldTexts.get(path) ?? (unreadable === 'binary' && status !== 'added' ? '' : undefined);
      if (text === undefined) continue;
      const old = FileFacts.ofText(from, text);
      this.oldFiles.set(path, old);
      this.undone.set(from, old);
    }
    this.now = new Linker(project);
    this.before = new Linker(withFiles(this.now.project, this.undone));
  }

  file(path: string): FileFacts | undefined {
    return this.now.project.file(path);
  }

  oldFile({ path }: ChangedFile): FileFacts | undefined {
    return this.oldFiles.get(path);
  }

  /** Resolves today's text of one file as if nothing else had changed. */
  beforeFor(path: string): Linker {
    if (!this.undone.has(path)) return this.before;
    return remember(
      this.hybrids,
      path,
      () => new Linker(withFiles(this.before.project, new Map([[path, this.file(path)]]))),
    );
  }

  isAdded(path: string, first: number, last = first): boolean {
    return isAmongAdded(this.changed.get(path)?.hunks ?? [], first, last);
  }

  /** Those that other files can use. */
  touched(...changes: TouchedDefinition['change'][]): Touched[] {
    return this.change.files.flatMap((changed) =>
      changed.definitions
        .filter((one) => changes.includes(one.change) && !one.isLocal && isProgramSource(changed.path))
        .map((touched) => ({
          changed,
          touched,
          old: definedIn(this.oldFile(changed), touched),
          now: definedIn(this.file(changed.path), touched),
        })),
    );
  }

  /** Where a line of the old text is today. Nothing in a file that is gone. */
  lineNow({ status, hunks }: ChangedFile, oldLine: number): number | undefined {
    return status === 'deleted' ? undefined : lineToday(hunks, oldLine);
  }

  heirOfType(changed: ChangedFile, name: string): Definition | undefined {
    const type = this.oldFile(changed)?.definitions.find((one) => one.name === name && TYPE_KINDS.has(one.kind));
    return type && this.heirOf(changed, type);
  }

  /** The definition that took the place of one that is gone: the only new one of its kind that its first line became. */
  heirOf(changed: ChangedFile, { kind, container, lines }: Definition): Definition | undefined {
    const hunk = changed.hunks.find(({ oldFirst, oldCount }) => oldFirst <= lines[0] && lines[0] < oldFirst + oldCount);
    const starting = (file: FileFacts | undefined, first = 0, count = 0): Definition[] =>
      file?.definitions.filter(
        (one) =>
          one.kind === kind && one.container === container && first <= one.lines[0] && one.lines[0] < first + count,
      ) ?? [];
    const [old, now] = [
      starting(this.oldFile(changed), hunk?.oldFirst, hunk?.oldCount),
      starting(this.file(changed.path), hunk?.newFirst, hunk?.newCount),
    ];
    const heir = old.length === now.length ? now[old.findIndex((one) => one.lines[0] === lines[0])] : undefined;
    return heir && definedIn(this.oldFile(changed), heir).length === 0 ? heir : undefined;
  }
}
