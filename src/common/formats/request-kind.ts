// What kind of request a text is, as far as its wording tells. Whether it points at a file is for the index to say.
// A `title` is the first line of a task.

const SLASH_COMMAND = /^\/[\w:.-]+(?:\s|$)/;
/** Words that answer the last turn, and say nothing of what follows them. */
const ACKNOWLEDGEMENT =
  /^(?:(?:thanks|thank you|ok|okay|great|good|nice|perfect)\b(?: so much)?[\s,.;:!–—-]*)+(?:(?:so|now|then|and|please)\b[\s,]*)*/i;
const APPROVAL = /^.{0,80}\b(?:looks? (?:good|right|fine)|works?|is (?:fine|fixed))(?: now| to me)?[.!]*$/i;
/** What turns "it works" into a wish, a doubt or a complaint. */
const RESERVATION =
  /\b(?:so|until|till|unless|if|whether|why|how|but|not|cannot|never|no longer|nothing|none|neither|only|should|must|needs?|wants?|please|can|could|would|make|ensure|to (?:work|look)|(?:do|does|did|is|wo|ca)nt)\b|n['’]t\b/i;
const CLAUSE_BREAK = /[,.;:!]\s+(?:(?:and|now|then|also)\s+)*|\s(?:(?:and|now|then|also)\s+)+/i;
const ORDER = /^(?:add|fix|implement|support|refactor|rename)\b/i;
/** These order work too, but are no sign of a task by themselves: "check again", "get on with it". */
const WEAK_ORDER =
  /^(?:change|update|rewrite|write|remove|delete|move|replace|adjust|repair|debug|check|verify|confirm|test|get|see|show|explain|tell|let['’]?s)\b/i;
const REPORT =
  /\b(?:(?:is|are|gets?) (?:not |never |always )?(?:[a-z]{3,}ed|lost|wrong|broken|missing|slow|empty)|crashes|(?:fail|hang|leak|break|ignore|drop|throw|panic)s)\b/i;
const PAUSES_OR_FORBIDS =
  /^(?:(?:let me|i(?:'ll| will)) (?:check|look|think|try|read|review|see|ask)\b[^.,;!?]{0,80}|(?:please )?(?:don['’]?t|do not) (?:touch|change|edit|modify|commit|push|worry about)\b[^.,;!?]{0,40})[.!]*$/i;

const withoutAcknowledgement = (text: string): string => text.trim().replace(ACKNOWLEDGEMENT, '');

function isThanks(text: string): boolean {
  const rest = withoutAcknowledgement(text);
  if (rest === text || !APPROVAL.test(rest) || RESERVATION.test(rest)) return false;
  return !rest.split(CLAUSE_BREAK).some((clause) => ORDER.test(clause) || WEAK_ORDER.test(clause));
}

/** A slash command, or English that thanks, pauses or forbids, whatever it names on the way. */
export function asksNothing(written: string): boolean {
  const text = written.trim();
  return SLASH_COMMAND.test(text) || PAUSES_OR_FORBIDS.test(text) || isThanks(text);
}

/** English that reports a fault or orders work. */
export const reportsOrOrders = (text: string): boolean => REPORT.test(text) || ORDER.test(withoutAcknowledgement(text));

const QUESTION = /^(?:how (?:is|are|does)|where|which)\b/i;

/** It asks where something is, or how it works. */
export const isQuestion = (title: string): boolean => QUESTION.test(title);

const RENAME =
  /^(?:[\w()!/-]{1,40}: )?(?:please )?rename (?:the )?(?:[a-z]+ )?`?(?:[\w$]+(?:\.|::))?(?<old>[\w$]+)(?:\(\))?`? (?:[a-z]+ )?(?:to|->|→) \S+(?: (?:everywhere|throughout|across)\b[\w ]{0,30}\.?)?$/i;

/** The old name, if the title asks for a rename and nothing else. */
export const findRenamed = (title: string): string | undefined =>
  RENAME.exec(withoutAcknowledgement(title))?.groups?.old;

const SWEEP =
  /\b(?:renam|replac|deprecat|migrat|inlin|umbenenn|renomm|renombr|rinomin)\w*|\b(?:remove|delete|drop|move|signature|parameter|callers?|call sites?|usages?|everywhere)\b|\b(?:who|what|where)\b.{0,40}\b(?:calls?|called|uses?|used)\b|重命名|改名|переимен/i;

/** It changes or asks about every use of a name. */
export const concernsEveryUse = (title: string): boolean => SWEEP.test(title);

const EVERY_FILE = /\b(?:every|each|all(?: the)?) (?:\w+ )?(?:file|module)s?\b|\b(?:everywhere|throughout)\b/i;

/** It changes all the files that it is given, and not a few of them. */
export const concernsEveryFile = (title: string): boolean => EVERY_FILE.test(title);

const BUMP =
  /^(?:\w+\(deps[\w-]*\)!?: |deps: )(?:bump |update |upgrade )?|^(?:\w+: )?(?:(?:bump|upgrade|downgrade|(?:un)?pin) (?=\S+(?: \S+)?$|.{0,60}\b(?:v?\d|latest|version|dependenc))|(?:update|move|migrate) (?=(?:\S+ ){1,3}(?:to|from) (?:version |the )?(?:[v^~]?\d+(?:\.|$)|v\d|latest))|(?:add|remove|drop|update) (?=.{0,40}\bdependency$|(?:the |all )?dependencies$))/i;

export const isDependencyBump = (title: string): boolean => BUMP.test(title);

/** A task without the opening words that no file is meant by: an "ok," ahead of an order, and the verb of a dependency bump. */
export function withoutOpening(task: string): string {
  const rest = withoutAcknowledgement(task);
  if (rest !== task.trim() && ORDER.test(rest)) return withoutOpening(rest);
  return task.slice(BUMP.exec(task.split('\n', 1)[0] as string)?.[0].length ?? 0);
}

const SUBJECTS = {
  test: {
    about:
      /^\W?(?:tests?|tst)(?:\([^()]*\))?!?[:\]]|^(?:add|write|extend|update|fix|improve|cover)\w* (?:[\w-]+ ){0,3}(?:tests|specs|test cases?|test coverage)\b|^(?:add|write) (?:[\w-]+ ){0,3}test\b|\bflaky\b/i,
    mentioned: /\b(?:tests?|specs?)\b/i,
  },
  prose: {
    about:
      /^\W?docs?(?:\([^()]*\))?!?[:\]]|^document\b|\breadme\b|\bchangelog\b|^(?:add|write|update|fix|improve|clarify|correct|translate)\w* (?:[\w-]+ ){0,4}(?:docs|documentation|guide|tutorial|manual)\b/i,
    mentioned: /\b(?:docs?|documentation|documented|guide|tutorial|typos?)\b/i,
  },
};

/** Whether a title is about tests or prose, or only speaks of them. */
export function findInterest(title: string, subject: keyof typeof SUBJECTS): 'about' | 'mentioned' | undefined {
  return (['about', 'mentioned'] as const).find((interest) => SUBJECTS[subject][interest].test(title));
}

/** `MAX_INTENT_LENGTH` of the schemas, which take too long to load for a hook. */
export const MAX_PROMPT_LENGTH = 100_000;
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

const FLAG = /(?<![\w-])--[a-z][\w-]+/gi;
/** "with the --force flag" and "drop --force" say how to run something. */
const PASSES_A_FLAG = /\b(?:with(?:out)?|us(?:e|ing)|try|pass|add|drop|skip|omit)(?: the| an?)? `?$/i;
const LEADS_TO_A_SUBJECT = /\b(?:for|of|fix|make|does|document|rename|deprecate)(?: the)? `?$/i;
const FOLLOWS_A_SUBJECT =
  /^`?(?: flag| option| switch)? (?!(?:is|was) (?:fine|ok|okay|enough)\b)(?:is|was|does|did|has|should|must|never|no longer|only|always|fails|prints|shows|seems|wo|ca)(?:n['’]?t)?\b/i;

/** The command-line flags that English speaks about, without those that it only asks to be passed. */
export function findDiscussedFlags(text: string): string[] {
  if (!text.includes('--') || GIT_CHORE.test(text.split('\n', 1)[0] as string)) return [];
  const isReport = REPORT.test(text);
  return [...text.matchAll(FLAG)].flatMap(({ 0: flag, index }) => {
    const before = text.slice(Math.max(0, index - 20), index);
    const after = text.slice(index + flag.length, index + flag.length + 30);
    const isSubject = LEADS_TO_A_SUBJECT.test(before) || FOLLOWS_A_SUBJECT.test(after);
    return isReport || (isSubject && !PASSES_A_FLAG.test(before)) ? flag : [];
  });
}

interface Prompt {
  /** The user's own words: of a slash command its argument, and of a host's notice none. */
  text: string;
  isAboutChange: boolean;
  /** Without the words that mean the change, which would pass for a task by themselves. */
  rest: string;
}

export function readPrompt(sent: string): Prompt {
  let text = sent.slice(0, MAX_PROMPT_LENGTH).trim();
  const isNotice = HOST_NOTICE.test(text);
  for (let block = HOST_BLOCK.exec(text); block; block = HOST_BLOCK.exec(text)) text = text.slice(block[0].length);
  text = isNotice ? '' : text.replace(SLASH_COMMAND, '').trim();
  const rest = THE_CHANGE.reduce((left, phrase) => left.replace(phrase, ' '), text);
  return { text, rest: rest.trim(), isAboutChange: rest !== text && !GIT_CHORE.test(text) };
}
