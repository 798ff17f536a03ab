import { sumOf } from '../../base/collections.js';

/** Of a text, or of the room for one. */
export interface Size {
  tokens: number;
  chars: number;
}

export const fits = (size: Size, room: Size): boolean => size.tokens <= room.tokens && size.chars <= room.chars;
export const less = (room: Size, size: Size): Size => ({
  tokens: room.tokens - size.tokens,
  chars: room.chars - size.chars,
});
export const part = (room: Size, share: number): Size => ({ tokens: room.tokens * share, chars: room.chars * share });
export const total = (sizes: readonly Size[]): Size => ({
  tokens: sumOf(sizes, ({ tokens }) => tokens),
  chars: sumOf(sizes, ({ chars }) => chars),
});
