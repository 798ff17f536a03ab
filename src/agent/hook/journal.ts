import { hash, randomUUID } from 'node:crypto';
import { parseJson } from '../../common/formats/values.js';
import { TreeReader } from '../../source/files.js';
import type { OwnDirectory } from '../own-directory.js';

const MAX_BYTES = 32 << 20;

interface Line {
  by?: string;
  keys?: string[];
  notes?: Record<string, unknown>;
}

export const digest = (...parts: unknown[]): string => hash('sha1', JSON.stringify(parts)).slice(0, 20);

/** What a hook remembers between events. It is only appended to, so hooks that run at once need no lock. */
export class Journal {
  constructor(
    private readonly directory: OwnDirectory,
    private readonly name: string,
  ) {}

  /** All that was claimed, the oldest first. */
  keys(): string[] {
    return this.lines().flatMap(({ keys }) => (Array.isArray(keys) ? keys.map(String) : []));
  }

  /** Those of `keys` that nobody claimed before. Of two hooks that claim one key at once, one gets it. */
  claim(keys: readonly string[]): string[] {
    const known = new Set(this.keys());
    const fresh = keys.filter((key) => !known.has(key));
    if (fresh.length === 0) return [];
    const by = randomUUID();
    this.append({ by, keys: fresh });
    const lines = this.lines();
    const ours = lines.findIndex((line) => line.by === by);
    const earlier = new Set(lines.slice(0, Math.max(0, ours)).flatMap((line) => line.keys ?? []));
    return fresh.filter((key) => !earlier.has(key));
  }

  /** The last value that was noted under a name. */
  noted<Value>(name: string): Value | undefined {
    return this.lines().findLast(({ notes }) => notes?.[name] !== undefined)?.notes?.[name] as Value | undefined;
  }

  note(notes: Record<string, unknown>): void {
    this.append({ notes });
  }

  forget(): void {
    this.directory.remove(this.name);
  }

  private append(line: Line): void {
    this.directory.appending(this.name, (append) => append(`${JSON.stringify(line)}\n`));
  }

  private lines(): Line[] {
    const text = new TreeReader(this.directory.path).read(this.name, MAX_BYTES)?.bytes?.toString() ?? '';
    // What a killed hook left half written is given once more, at worst.
    return text.split('\n').flatMap((line) => (line.startsWith('{') && (parseJson(line) as Line | undefined)) || []);
  }
}
