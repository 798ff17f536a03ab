import { nameOf } from '../../common/base/paths.js';
import { isProgramSource } from '../../common/formats/file-types.js';
import type { Role } from './document.js';
import { isIssueTemplate } from './file-names.js';

const EXAMPLE_OR_VENDORED =
  /(?:^|\/)(?:(?<!\b(?:com|org|net)\/)examples?|samples?|demos?|bench(?:marks?|es)?|docs?|tutorials?|galler(?:y|ies)|vendor(?:ed)?|third[-_]?party|extern(?:al)?)\//i;
const MANIFEST =
  /^(?:package\.json|deno\.jsonc?|pnpm-workspace\.yaml|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|(?:[\w-]*requirements|constraints)[\w.-]*\.(?:txt|in)|environment\.ya?ml|go\.mod|Cargo\.toml|Gemfile|.*\.gemspec|composer\.json|pom\.xml|build\.(?:gradle(?:\.kts)?|sbt)|.*\.versions\.toml|.*\.[cf]sproj|Directory\.Packages\.props|packages\.config|Package\.swift|Podfile|pubspec\.yaml|mix\.exs|vcpkg\.json|conanfile\.\w+)$/;

// The fix of a generated file belongs in what it was made from.
const GENERATED_PATH =
  /(?:^|\/)(?:dist|_*generated_*)\/|^(?:build|out)\/.*\.d\.ts$|[._](?:designer|generated|g|gen|freezed|pb|pb2|pb2_grpc|pb\.gw)\.\w+$|[.-]bundle\.js$/i;
const GENERATED_NOTICE =
  /^\W{1,8}(?:@generated|auto-?generated(?:>| (?:by|from|file|code))|(?:code )?generated (?:by the protocol|automatically)|this (?:file|code) (?:is|was|has been) (?:auto(?:matically)?[ -]?)?generated|.{0,40}generated\b[\s\S]{0,160}?\bdo not (?:edit|modify)|do not (?:edit|modify)\b[\s\S]{0,160}?generated)/im;
const COMPILED = /^(?:\/\/# sourceMappingURL=|Object\.defineProperty\(exports, "__esModule"|\/\*{6}\/ )/m;
const NOTICE_LENGTH = 1000;

const isGenerated = (path: string, text: string): boolean =>
  GENERATED_PATH.test(path) ||
  GENERATED_NOTICE.test(text.slice(0, NOTICE_LENGTH)) ||
  (/\.[cm]?[jt]s$/.test(path) && COMPILED.test(`${text.slice(0, NOTICE_LENGTH)}\n${text.slice(-200)}`));

/** `ofKind` is the role that the object's kind implies. Code is told apart further by its path and text. */
export function classifyRole(ofKind: Role, path: string, text: string): Role {
  if (ofKind !== 'record' && isIssueTemplate(path)) return 'generated';
  if (ofKind !== 'code') return ofKind;
  if (isGenerated(path, text)) return 'generated';
  if (MANIFEST.test(nameOf(path))) return EXAMPLE_OR_VENDORED.test(path) ? 'data' : 'manifest';
  if (!isProgramSource(path) && !/^\uFEFF?#!/.test(text)) return 'data';
  return EXAMPLE_OR_VENDORED.test(path) ? 'example' : 'code';
}
