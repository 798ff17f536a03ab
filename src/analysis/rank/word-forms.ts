// The index holds words as they are written, so a word is matched in its other forms by looking each of them up.

const ENDINGS = 's es e ed ing er ers or ors ion ions ation ations ate ment ments y ies ied al able ity ly'.split(' ');
const LONGEST_FIRST = ENDINGS.toSorted((a, b) => b.length - a.length);
const MIN_STEM = 3;
const MIN_PREFIX = 4;

/** The word without each ending that it may have, and itself. */
function stemsOf(word: string): string[] {
  const stems = LONGEST_FIRST.filter((ending) => word.endsWith(ending) && !word.endsWith('ss'))
    .map((ending) => word.slice(0, -ending.length))
    .filter((stem) => stem.length >= MIN_STEM + (word.length - stem.length > 3 ? 1 : 0));
  return [word, ...stems, ...stems.filter((stem) => /([^aeiou])\1$/.test(stem)).map((stem) => stem.slice(0, -1))];
}

/** Other English forms of a lower-case word. Most are no word, and no document holds those. */
export function inflect(word: string): string[] {
  if (!/^[a-z]{3,24}$/.test(word)) return [];
  const forms = new Set<string>();
  for (const stem of stemsOf(word)) {
    forms.add(stem);
    // Most endings make another word of a short stem: `par` and `pare`, `cat` and `cation`.
    for (const ending of stem.length > MIN_STEM ? ENDINGS : ['s', 'e', 'ed', 'ing']) forms.add(stem + ending);
    if (/[^aeiou][aeiou][bgmnpt]$/.test(stem))
      for (const ending of ['ed', 'ing', 'er']) forms.add(stem + stem.at(-1) + ending);
  }
  forms.delete(word);
  return [...forms];
}

/** How a file's name may shorten a word: `auth` for `authentication`. */
export const abbreviate = (word: string): string[] =>
  /^[a-z]{6,24}$/.test(word)
    ? Array.from({ length: word.length - 1 - MIN_PREFIX }, (_, at) => word.slice(0, MIN_PREFIX + at))
    : [];
