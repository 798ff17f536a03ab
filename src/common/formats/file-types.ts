import { extensionOf, nameOf } from '../base/paths.js';

const words = (list: string): ReadonlySet<string> => new Set(list.split(' '));

const MARKDOWN = words('md markdown mdx mdc');
const OTHER_PROSE = words('rst adoc asciidoc txt text');
const PROGRAM = words(
  'c h cc cpp cxx hh hpp hxx m mm cu cs fs vb java kt kts scala groovy clj cljs go rs zig nim d swift dart py pyi pyx pxd ipynb ' +
    'rb php pl pm lua r jl js jsx mjs cjs ts tsx mts cts gjs gts vue svelte astro ex exs erl hrl hs ml mli elm lisp el scm rkt ' +
    'sh bash zsh fish ps1 awk tcl sql f f90 pas adb ads v sv vhd sol',
);
const BINARY = words(
  'png jpg jpeg gif bmp ico webp tif tiff psd pdf zip gz tgz bz2 xz zst 7z rar jar war whl mp3 mp4 mov avi mkv webm wav ' +
    'ogg ttf otf woff woff2 eot mo pyc class o so dll dylib exe wasm sqlite',
);
const PROSE_NAME = /^(?:README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CHANGES|NEWS|CONTRIBUTING|INSTALL)$/i;
const BUILD_TEXT = /^(?:CMakeLists|requirements.*|constraints.*)\.txt$/;

const TEST_DIRECTORY =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e|testdata|(?:__)?fixtures(?:__)?|[\w.]{1,60}[-_.]tests?|androidTest)\//i;
const TEST_NAME = /^(?:tests?|conftest)\.|^test[_-]|[._-](?:tests?|spec)\.\w+$|[a-z0-9](?:Tests?|Spec|IT)\.\w+$/;

export const isMarkdown = (path: string): boolean => MARKDOWN.has(extensionOf(path));
export const isYaml = (path: string): boolean => /^ya?ml$/.test(extensionOf(path));
export const isProgramSource = (path: string): boolean => PROGRAM.has(extensionOf(path));
export const isBinaryName = (path: string): boolean => BINARY.has(extensionOf(path));

export function isProse(path: string): boolean {
  const name = nameOf(path);
  return isMarkdown(path) || PROSE_NAME.test(name) || (OTHER_PROSE.has(extensionOf(path)) && !BUILD_TEXT.test(name));
}

export const isUnderTests = (path: string): boolean => TEST_DIRECTORY.test(path);
export const hasTestName = (path: string): boolean => TEST_NAME.test(nameOf(path));

export const mediaTypeOf = (path: string): string =>
  isMarkdown(path) ? 'text/markdown' : isYaml(path) ? 'application/yaml' : 'text/plain';

const SECRET_NAME =
  /^(?:\.env(?:rc)?(?:\..*)?|.*\.(?:env|pem|key|p12|pfx|jks|tfstate|tfstate\.backup)|id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*|\.(?:pub|bak|old))?|[._]netrc|\.pgpass|pgpass\.conf|\.my\.cnf|\.s3cfg|\.vault-token|\.dockercfg|\.npmrc|\.pypirc|\.htpasswd|\.git-credentials|credentials(?:\.json)?)$/is;

const SECRET_TEMPLATE = /^\.env.*\.(?:example|sample|template)$|(?:^|[._-])(?:example|sample|template)\.env$/is;

export function hasSecretName(path: string): boolean {
  const name = nameOf(path);
  return SECRET_NAME.test(name) && !SECRET_TEMPLATE.test(name);
}

export const isTestPath = (path: string): boolean => isUnderTests(path) || hasTestName(path);
