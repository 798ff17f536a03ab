import { compareText, lowerBound } from './order.js';
import { prefixOf } from './paths.js';

/** An immutable array of rows in key order. A change copies the pointers and shares the rows. */
export class SortedTable<Row> {
  private searches = 0;
  private byKey?: Map<string, Row>;

  constructor(
    private readonly keyOf: (row: Row) => string,
    readonly rows: readonly Row[] = [],
  ) {}

  /** Where `key` is, or would be. */
  position(key: string): number {
    return lowerBound(this.rows.length, (index) => this.keyOf(this.rows[index] as Row) < key);
  }

  get(key: string): Row | undefined {
    if (this.byKey) return this.byKey.get(key);
    // By then the searches have cost what a hash table does, so a table that is soon replaced never pays for one.
    if (++this.searches > this.rows.length / 2) {
      this.byKey = new Map();
      for (const row of this.rows) this.byKey.set(this.keyOf(row), row);
    }
    const row = this.rows[this.position(key)];
    return row !== undefined && this.keyOf(row) === key ? row : undefined;
  }

  hasPrefix(prefix: string): boolean {
    const row = this.rows[this.position(prefix)];
    return row !== undefined && this.keyOf(row).startsWith(prefix);
  }

  *withPrefix(prefix: string): Generator<Row> {
    for (let index = this.position(prefix); index < this.rows.length; index++) {
      const row = this.rows[index] as Row;
      if (!this.keyOf(row).startsWith(prefix)) return;
      yield row;
    }
  }

  /** The names directly in a directory, where keys are paths. It skips what lies deeper. */
  namesIn(directory: string): string[] {
    const prefix = prefixOf(directory);
    const names: string[] = [];
    for (let index = this.position(prefix); index < this.rows.length; ) {
      const key = this.keyOf(this.rows[index] as Row);
      if (!key.startsWith(prefix)) break;
      const slash = key.indexOf('/', prefix.length);
      names.push(key.slice(prefix.length, slash < 0 ? undefined : slash));
      // `0` follows `/`.
      index = slash < 0 ? index + 1 : this.position(`${key.slice(0, slash)}0`);
    }
    return names;
  }

  /** A table in which each key of `changes` has that row, or none for `undefined`. */
  with(changes: ReadonlyMap<string, Row | undefined>): SortedTable<Row> {
    if (changes.size === 0) return this;
    const rows: Row[] = [];
    let copied = 0;
    for (const key of [...changes.keys()].sort(compareText)) {
      const position = this.position(key);
      while (copied < position) rows.push(this.rows[copied++] as Row);
      const old = this.rows[position];
      if (old !== undefined && this.keyOf(old) === key) copied++;
      const row = changes.get(key);
      if (row !== undefined) rows.push(row);
    }
    return new SortedTable(this.keyOf, rows.concat(this.rows.slice(copied)));
  }
}
