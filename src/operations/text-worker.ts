import { type Redacted, redact } from '../redaction/secrets.js';
import { toText } from '../search/words.js';

// Work on whole texts, kept off the event loop.

/** Nothing when the text holds no secret, which spares sending it back. */
export function secrets({
  content,
  isProgramSource,
}: {
  content: Uint8Array;
  isProgramSource: boolean;
}): Redacted | undefined {
  const redacted = redact(toText(content), isProgramSource);
  return redacted.places.length > 0 ? redacted : undefined;
}

export async function tokens(texts: string[]): Promise<number[]> {
  // Its tables take time and memory, so a service that never renders never loads them.
  const { countTokens, setMergeCacheSize } = await import('gpt-tokenizer/encoding/o200k_base');
  setMergeCacheSize(20_000);
  // `<|endoftext|>` in a file is text like any other.
  return texts.map((text) => countTokens(text, { disallowedSpecial: new Set() }));
}
