import { isProgramSource } from '../formats/file-types.js';
import type { Role } from './document.js';

const ASIDE =
  /(?:^|\/)(?:examples?|samples?|demos?|bench(?:marks?|es)?|docs?|tutorials?|galler(?:y|ies)|vendor(?:ed)?|third[-_]?party|extern(?:al)?)\//i;
/** A comment at the top of a file. Its fix belongs in what it was made from. */
const GENERATED_NOTICE = /^\W{1,8}(?:@generated|.{0,40}generated\b[\s\S]{0,160}?\bdo not (?:edit|modify))/im;
const NOTICE_LENGTH = 1000;

/** `ofKind` is the role that the object's kind implies. Code is told apart further by its path and text. */
export function roleOf(ofKind: Role, path: string, text: string): Role {
  if (ofKind !== 'code') return ofKind;
  if (GENERATED_NOTICE.test(text.slice(0, NOTICE_LENGTH))) return 'generated';
  if (!isProgramSource(path) && !/^\uFEFF?#!/.test(text)) return 'data';
  return ASIDE.test(path) ? 'example' : 'code';
}
