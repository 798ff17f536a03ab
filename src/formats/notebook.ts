import { parse } from 'jsonc-parser';
import { itemsOf, mappingOf, textOf } from './values.js';

export const isNotebook = (path: string): boolean => path.endsWith('.ipynb');

/** The cells' text without their outputs, each under a `# %%` line. A notebook that is cut short keeps the cells it has. */
export const notebookText = (json: string): string =>
  itemsOf(mappingOf(parse(json)).cells)
    .map((cell, at) => {
      const { cell_type: type, source } = mappingOf(cell);
      return `# %% cell ${at + 1}${type === 'code' ? '' : ` [${textOf(type)}]`}\n${itemsOf(source).join('').trimEnd()}\n`;
    })
    .join('\n');
