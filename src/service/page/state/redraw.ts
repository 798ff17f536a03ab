import { useLayoutEffect, useState } from 'preact/hooks';

// The page is drawn from the address and the answers alone, and whole again when either changes.

let draw = (): void => {};

export const redraw = (): void => draw();

/** For the root. */
export function useRedraw(): void {
  const [, setCount] = useState(0);
  useLayoutEffect(() => {
    draw = () => setCount((count) => count + 1);
  }, []);
}
