import type { JSX } from 'preact';
import { useState } from 'preact/hooks';

/** What it says of a copy goes when the text changes. */
export function Copy({ label, text }: { label: string; text: string }): JSX.Element {
  const [last, setLast] = useState<{ text: string; isCopied: boolean }>();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setLast({ text, isCopied: true });
    } catch {
      // A browser keeps the clipboard from a page that is neither on localhost nor on https.
      setLast({ text, isCopied: false });
    }
  };
  const isCopied = last?.text === text ? last.isCopied : undefined;
  return (
    <>
      <button type="button" onClick={copy}>
        {label}
      </button>
      <span role="status" class="quiet">
        {isCopied !== undefined && (isCopied ? 'Copied.' : 'The clipboard is closed to this page. Copy it from here.')}
      </span>
      {isCopied === false && (
        <textarea
          readOnly
          rows={6}
          aria-label="The text to copy"
          value={text}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
    </>
  );
}
