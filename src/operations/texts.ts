import { LRUCache } from 'lru-cache';
import { WorkerPool } from '../base/worker-pool.js';
import type { CatalogObject } from '../catalog/model.js';
import type { RenderTools } from '../compiler/render/typesetter.js';
import { isProgramSource } from '../formats/file-types.js';
import type { Redacted } from '../redaction/secrets.js';
import type { Span } from '../search/chunks.js';
import { toText } from '../search/words.js';
import type * as tasks from './text-worker.js';

/** The redacted bodies of objects, and their token counts. */
export class Texts implements RenderTools {
  readonly tokenizer = 'o200k_base';
  private readonly pool = new WorkerPool<typeof tasks>(new URL('./text-worker.js', import.meta.url), {
    threads: 1,
    eager: 0,
  });
  private readonly scanned = new LRUCache<string, { redacted?: Redacted }, CatalogObject>({
    max: 50_000,
    maxSize: 16 << 20,
    sizeCalculation: ({ redacted }) => 1 + (redacted?.text.length ?? 0),
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context: object }) => {
      // A view would take its whole shared buffer along.
      const content = new Uint8Array(object.content);
      return {
        redacted: await this.pool.run('secrets', { content, isProgramSource: isProgramSource(object.path) }, [
          content.buffer,
        ]),
      };
    },
  });

  /** The whole file is scanned, so that an excerpt from the middle of a key gives nothing away. */
  async body(object: CatalogObject, span?: Span): Promise<{ text: string; redactions: number }> {
    const key = `${object.blob} ${object.member} ${isProgramSource(object.path)}`;
    const { redacted } = await this.scanned.forceFetch(key, { context: object });
    if (!redacted) return { text: toText(object.content.subarray(span?.start, span?.end)), redactions: 0 };
    if (!span) return { text: redacted.text, redactions: redacted.places.length };
    return {
      text: redacted.text
        .split(/(?<=\n)/)
        .slice(span.first - 1, span.last)
        .join(''),
      redactions: redacted.places.filter(([first, last]) => first <= span.last && last >= span.first).length,
    };
  }

  countTokens(texts: string[]): Promise<number[]> {
    return this.pool.run('tokens', texts);
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
