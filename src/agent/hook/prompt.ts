// Whether a prompt is a task is decided by the index. This file reads only what no index can tell.

/** A service takes no longer intent. */
const MAX_LENGTH = 100_000;
const SLASH_COMMAND = /^\/[\w:.-]+(?:\s|$)/;
/** A host wraps its own words in a tag such as `<task-notification>` or `<hook_context>`, ahead of the user's. */
const HOST_BLOCK = /^<([a-z]+(?:[-_][a-z]+)+)(?:\s[^<>]*)?>[\s\S]*?<\/\1>\s*/;
const HOST_NOTICE = /^<(?:task-notification|subagent_notification|command-name|local-command-\w+)>/m;

/** With no `\p{L}`: compiling it for each row would take longer than all else that a prompt costs. */
const words = (source: string): RegExp =>
  new RegExp(`(?<![^\\s"'(¿,:;])(?:${source})(?=$|[\\s"'),:;!?]|\\.(?!\\w))`, 'i');

/** Ways to mean the worktree's change, which no file's words can show. One row for each language. */
const THE_CHANGE = [
  words('(?:this|my|our|the current) (?:branch|diff|pr|pull request|patch)'),
  words('(?:my|our|these|uncommitted|staged|local) (?:changes|edits)|what (?:i|we)(?: have|.ve)? changed'),
  words('(?:add|write|update)(?: \\S+){0,3} tests?'),
  words('(?:diese[mnr]?|meine[mn]?) (?:branch|änderungen)|(?:schreibe?|füge?)(?: \\S+){0,2} tests'),
  words('esta rama|mis cambios|(?:añade|agrega|escribe)(?: \\S+){0,2} (?:pruebas|tests)'),
  words('cette branche|mes (?:modifications|changements)|(?:ajoute|écris)(?: \\S+){0,2} tests'),
  words('est[ae] branch|minhas (?:alterações|mudanças)|(?:adicione|escreva)(?: \\S+){0,2} testes'),
  words('(?:tuto|této|tahle|tato) vět\\S+|(?:moje|mé) změny|(?:přidej|napiš)(?: \\S+){0,2} testy'),
  words('эт\\S+ ветк\\S+|мои изменения|(?:добавь|напиши)(?: \\S+){0,2} тесты'),
  /このブランチ|私の変更|テストを(?:追加|書)/,
  /这个分支|当前分支|我的(?:修改|改动|更改)|(?:添加|加上?|写|补充?)测试/,
];
/** To commit or push a change, an agent need not be told of it. */
const GIT_CHORE = words('commit|push|stash|merge|rebase|squash|delete');

export interface Prompt {
  /** The user's own words; empty for a slash command or a host's notice. */
  text: string;
  isAboutChange: boolean;
  /** Without the words that mean the change, which would pass for a task by themselves. */
  rest: string;
}

export function readPrompt(sent: string): Prompt {
  let text = sent.slice(0, MAX_LENGTH).trim();
  const isNotice = HOST_NOTICE.test(text);
  for (let block = HOST_BLOCK.exec(text); block; block = HOST_BLOCK.exec(text)) text = text.slice(block[0].length);
  if (isNotice || SLASH_COMMAND.test(text)) text = '';
  const rest = THE_CHANGE.reduce((left, phrase) => left.replace(phrase, ' '), text);
  return { text, rest: rest.trim(), isAboutChange: rest !== text && !GIT_CHORE.test(text) };
}
