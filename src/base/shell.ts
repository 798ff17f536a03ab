/** One word of a shell command. */
export const shellWord = (text: string): string =>
  /^\w[\w./-]*$|^\.\/[\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
