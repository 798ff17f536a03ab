import t from 'tap';
import { check, lines } from './support.js';

const error = (place) => `error dangling_use ${place}`;
const warning = (place) => `warning dangling_use ${place}`;

const FARE = lines('export function fareFor(zones) {', '  return zones * 2;', '}');
const GATE = lines("import { fareFor } from './fare.js';", '', 'export const charge = () => fareFor(1);');
const JS = { 'fare.js': FARE, 'gate.js': GATE };
const RENAME = ['fareFor', 'priceFor'];
const CARD = lines('export class Card {', '  topUp(cents) {', '    return cents;', '  }', '  block() {}', '}');
const KIOSK = lines("import { Card } from './card.js';", 'const card = new Card();', 'card.topUp(5);');
const CARDS = { 'card.js': CARD, 'kiosk.js': KIOSK };
const NO_TOP_UP = [/ {2}topUp.*?\}\n/gs, ''];
const COMMON = {
  'fare.js': lines('function fareFor() {}', 'function other() {}', 'module.exports = { fareFor, other };'),
  'gate.js': "const { fareFor } = require('./fare');\n",
};

t.test('JavaScript', (t) =>
  check(t, [
    [
      'a rename',
      JS,
      { 'fare.js': RENAME },
      [error('gate.js:1,3')],
      'fareFor is now priceFor, and is still called here.',
    ],
    ['a finished rename', JS, { 'fare.js': RENAME, 'gate.js': RENAME }, []],
    [
      "a method that is patched onto another's object",
      {
        'shim.js': 'process.removeListener = function () {};\n',
        'stop.js': 'export const stop = (bus) => bus.removeListener();\n',
      },
      { 'shim.js': ['removeListener', 'dropListener'] },
      [],
    ],
    ['a namesake', { ...JS, 'gate.js': lines('function fareFor() {}', 'fareFor();') }, { 'fare.js': RENAME }, []],
    ['an alias that is kept', JS, { 'fare.js': `${FARE.replace(...RENAME)}export { priceFor as fareFor };\n` }, []],
    [
      'a use in its own file',
      { 'fare.js': `${FARE}fareFor(2);\n` },
      { 'fare.js': ['function fareFor', 'function priceFor'] },
      [error('fare.js:4')],
    ],
    [
      'a move to another file',
      JS,
      { 'fare.js': 'export const ZONES = 3;\n', 'price.js': `// In cents.\n${FARE}` },
      [error('gate.js:1,3')],
      'fareFor is now in price.js, and is still taken from fare.js here.',
    ],
    [
      'a deleted file',
      JS,
      { 'fare.js': null },
      [error('gate.js:1')],
      'fare.js is deleted, and is still imported here.',
    ],
    [
      'a file that becomes a directory',
      { ...JS, 'gate.js': GATE.replace('.js', '') },
      { 'fare.js': null, 'fare/index.js': FARE },
      [],
    ],
    [
      'a moved file that leaves its imports behind',
      JS,
      { 'gate.js': null, 'web/gate.js': GATE },
      [error('web/gate.js:1')],
    ],
    ['a target that git now ignores', JS, { 'fare.js': null, '.gitignore': 'fare.js\n' }, []],
    [
      'a lost export keyword',
      JS,
      { 'fare.js': ['export ', ''] },
      [error('gate.js:1')],
      'fare.js no longer exports fareFor, and it is still imported here.',
    ],
    ['an export that moves to a list', JS, { 'fare.js': `${FARE.replace('export ', '')}export { fareFor };\n` }, []],
    ['a name that leaves module.exports', COMMON, { 'fare.js': ['{ fareFor, ', '{ '] }, [error('gate.js:1')]],
    ['a module.exports that we cannot read', COMMON, { 'fare.js': ['other };', 'other() { return {}; } };'] }, []],
    [
      'a lost re-export',
      { ...JS, 'index.js': "export { fareFor } from './fare.js';\n", 'gate.js': GATE.replace('fare.js', 'index.js') },
      { 'index.js': 'export {};\n' },
      [error('gate.js:1,3')],
    ],
    [
      'exports that are made at run time',
      {
        ...COMMON,
        'fare.js': lines('exports.fareFor = function () {};', 'for (const name of NAMES) exports[name] = make(name);'),
      },
      { 'fare.js': [/^.*fareFor.*\n/g, ''] },
      [warning('gate.js:1')],
    ],
    [
      'a built-in that takes over',
      { 'copy.js': lines('function structuredClone() {}', 'structuredClone(1);') },
      { 'copy.js': 'structuredClone(1);\n' },
      [],
    ],
    ['a removed method, on a variable', CARDS, { 'card.js': NO_TOP_UP }, [error('kiosk.js:3')]],
    [
      'a method with the name of a global',
      { 'card.js': CARD.replace('topUp', 'fetch'), 'kiosk.js': KIOSK.replace('topUp', 'fetch') },
      { 'card.js': ['fetch', 'load'] },
      [error('kiosk.js:3')],
    ],
    [
      'a method that a base has too',
      {
        ...CARDS,
        'card.js': CARD.replace('export class Card', 'class Base {\n    topUp() {}\n}\nexport class Card extends Base'),
      },
      { 'card.js': [/ {2}topUp\(cents.*?\}\n/gs, ''] },
      [],
    ],
    [
      'a removed method that an unseen base may have',
      { ...CARDS, 'card.js': `import { Base } from 'cards';\n${CARD.replace('Card', 'Card extends Base')}` },
      { 'card.js': NO_TOP_UP },
      [],
    ],
    [
      'a renamed method beside an unseen base',
      { ...CARDS, 'card.js': `import { Base } from 'cards';\n${CARD.replace('Card', 'Card extends Base')}` },
      { 'card.js': ['topUp', 'addCredit'] },
      [warning('kiosk.js:3')],
    ],
    [
      'a receiver of no known type',
      { ...CARDS, 'kiosk.js': 'export const pay = (card) => card.topUp(5);\n' },
      { 'card.js': ['topUp', 'addCredit'] },
      [warning('kiosk.js:1')],
    ],
    [
      'a renamed class that keeps its members',
      CARDS,
      { 'card.js': ['Card', 'Pass'], 'kiosk.js': ['Card', 'Pass'] },
      [],
    ],
    [
      'a renamed class that loses a member',
      CARDS,
      {
        'card.js': lines('export class Pass {', '  block() {}', '}').replace('{\n', '{\n  renew() {}\n'),
        'kiosk.js': ['Card', 'Pass'],
      },
      [error('kiosk.js:3')],
    ],
  ]),
);

const PYTHON = {
  'bus/__init__.py': '',
  'bus/fare.py': lines(
    'def fare_for(zones):',
    '    return zones',
    '',
    'class Card:',
    '    def load(self, key):',
    '        setattr(self, key, 1)',
  ),
  'bus/gate.py': lines('from bus import fare', '', 'fare.fare_for(1)'),
};
const PACKAGE = { ...PYTHON, 'bus/__init__.py': lines('from bus.fare import fare_for', '__all__ = ["fare_for"]') };
const READER = lines(
  'class Reader:',
  '    def run(self):',
  '        self.beep()',
  '',
  '    def beep(self):',
  '        pass',
);
const GO = {
  'go.mod': 'module example.com/bus\n',
  'fare/fare.go': lines('package fare', '', 'func For(zones int) int {', '\treturn max(zones, 1)', '}'),
  'fare/max.go': lines('package fare', '', 'func max(a, b int) int {', '\treturn a', '}'),
  'main.go': lines('package main', '', 'import "example.com/bus/fare"', '', 'func main() {', '\tfare.For(1)', '}'),
};
const SYSTEMS = {
  'fare/beep_linux.go': lines('package fare', 'func beep() {', '}'),
  'fare/beep_windows.go': lines('package fare', 'func beep() {', '}'),
  'fare/gate.go': lines('package fare', 'func open() {', '\tbeep()', '}'),
};
const JAVA = {
  'bus/Fare.java': lines(
    'package bus;',
    'public class Fare {',
    '  public Fare() {}',
    '  public static class Zone {',
    '  }',
    '}',
  ),
  'app/Gate.java': lines('package app;', 'import bus.Fare;', 'class Gate {', '  Object zone = new Fare.Zone();', '}'),
};
const GETTER = {
  'Fare.java': lines('class Fare {', '  int getCents() {', '    return 1;', '  }', '}'),
  'Gate.java': lines('class Gate {', '  int due = new Fare().getCents();', '}'),
};
const RUST = {
  'Cargo.toml': '[package]\nname = "bus"\n',
  'src/lib.rs': lines('mod fare;', 'use crate::fare::fare_for;', 'pub fn charge() {', '    fare_for(1);', '}'),
  'src/fare.rs': lines('pub fn fare_for(zones: u8) {', '}'),
};

t.test('other languages', (t) =>
  check(t, [
    [
      'Python: a setattr in a class makes no name of the module',
      PYTHON,
      { 'bus/fare.py': ['fare_for', 'price_for'] },
      [error('bus/gate.py:3')],
    ],
    [
      "Python: a module's __getattr__",
      { ...PYTHON, 'bus/fare.py': `${PYTHON['bus/fare.py']}\ndef __getattr__(name):\n    pass\n` },
      { 'bus/fare.py': ['fare_for', 'price_for'] },
      [warning('bus/gate.py:3')],
    ],
    [
      'Python: a name in __all__',
      { 'fare.py': lines('__all__ = ["fare_for"]', 'def fare_for():', '    pass') },
      { 'fare.py': ['def fare_for', 'def price_for'] },
      [error('fare.py:1')],
    ],
    [
      'Python: a dropped import that a package lists',
      { ...PACKAGE, 'tool.py': 'from bus import fare_for\n', 'run.py': 'import tool\n# fare_for\n' },
      { 'tool.py': '\n' },
      [],
    ],
    [
      'Python: a name that a package no longer passes on',
      { ...PACKAGE, 'tool.py': 'from bus import fare_for\n' },
      { 'bus/__init__.py': '\n' },
      [error('tool.py:1')],
    ],
    [
      'Python: only the file that lost a name is blamed',
      { ...PACKAGE, 'tool.py': 'from bus.fare import fare_for\n' },
      { 'bus/__init__.py': '\n', 'bus/fare.py': null, 'bus/gate.py': null },
      [error('tool.py:1')],
    ],
    ['Python: a deleted module', PYTHON, { 'bus/fare.py': null }, [error('bus/gate.py:1')]],
    [
      'Python: a method that is left to subclasses',
      {
        'reader.py': READER,
        'loud.py': lines('from reader import Reader', 'class Loud(Reader):', '    def beep(self):', '        pass'),
      },
      { 'reader.py': [/\n {4}def beep.*/gs, ''] },
      [],
    ],
    [
      'Python: an override that keeps the old name',
      {
        'reader.py': READER,
        'loud.py': lines('from reader import Reader', 'class Loud(Reader):', '    def beep(self):', '        pass'),
      },
      { 'reader.py': ['beep', 'ring'] },
      [warning('loud.py:3')],
      'beep is now ring in Reader, and is still overridden here.',
    ],
    ['Go: a rename', GO, { 'fare/fare.go': ['For', 'Of'] }, [error('main.go:6')]],
    ['Go: a move within the package', GO, { 'fare/fare.go': null, 'fare/price.go': GO['fare/fare.go'] }, []],
    ['Go: a rename for one system', SYSTEMS, { 'fare/beep_linux.go': ['beep', 'ring'] }, [error('fare/gate.go:3')]],
    ['Go: a system that is dropped', SYSTEMS, { 'fare/beep_windows.go': null }, []],
    ['Go: a built-in that takes over', GO, { 'fare/max.go': null }, []],
    ['Java: a renamed class', JAVA, { 'bus/Fare.java': ['Fare', 'Price'] }, [error('app/Gate.java:2,4')]],
    [
      'Java: a class inside one with a constructor',
      JAVA,
      { 'bus/Fare.java': ['Zone', 'Ring'] },
      [error('app/Gate.java:4')],
    ],
    [
      'Java: a removed constructor',
      { ...JAVA, 'app/Gate.java': JAVA['app/Gate.java'].replace('.Zone', '') },
      { 'bus/Fare.java': ['  public Fare() {}\n', ''] },
      [],
    ],
    [
      'Java: a name in full',
      { ...JAVA, 'app/Gate.java': lines('package app;', 'class Gate {', '  bus.Fare fare;', '}') },
      { 'bus/Fare.java': ['Fare', 'Price'] },
      [error('app/Gate.java:3')],
    ],
    ['Java: a removed method', GETTER, { 'Fare.java': 'class Fare {\n}\n' }, [error('Gate.java:2')]],
    [
      'Java: one that Lombok may make',
      GETTER,
      { 'Fare.java': '@lombok.Data\nclass Fare {\n  int cents;\n}\n' },
      [warning('Gate.java:2')],
    ],
    ['Rust: a rename', RUST, { 'src/fare.rs': ['fare_for', 'price_for'] }, [error('src/lib.rs:2,4')]],
    [
      'C: a library may give the name',
      {
        'fare.h': 'static int fare_for(int zones) {\n  return 1;\n}\n',
        'gate.c': '#include "fare.h"\nint main() {\n  return fare_for(1);\n}\n',
      },
      { 'fare.h': ['fare_for', 'price_for'] },
      [warning('gate.c:3')],
    ],
  ]),
);

t.test('what a file no longer takes or gives', (t) =>
  check(t, [
    ['a dropped import', JS, { 'gate.js': [/^import.*\n/g, ''] }, [error('gate.js:2')]],
    ['an import that a definition replaces', JS, { 'gate.js': [/^import.*\n/g, 'const fareFor = () => 1;\n'] }, []],
    [
      'a dropped import of a global',
      { 'a.js': "import { URL } from 'node:url';\nnew URL('a:');\n" },
      { 'a.js': [/^import.*\n/g, ''] },
      [],
    ],
    [
      'a dropped module in Python',
      { 'a.py': 'import json\njson.dumps(1)\n' },
      { 'a.py': ['import json\n', ''] },
      [error('a.py:1')],
    ],
    [
      'a default export that is now named',
      { 'wait.js': 'export default function wait() {}\n', 'gate.js': "import wait from './wait.js';\nwait();\n" },
      { 'wait.js': ['default ', ''] },
      [error('gate.js:1')],
    ],
    [
      'a default export that is written another way',
      { 'wait.js': 'export default function wait() {}\n', 'gate.js': "import wait from './wait.js';\nwait();\n" },
      { 'wait.js': 'function wait() {}\nexport { wait as default };\n' },
      [],
    ],
    [
      'a renamed method on a value of no known type',
      { ...CARDS, 'till.js': 'export const stop = (one) => one.block();\n' },
      { 'card.js': ['block', 'freeze'] },
      ['info dangling_use till.js:1'],
    ],
    [
      'a message that becomes two words, and stays in a comment',
      {
        'gate.py': '# No such station is an error.\ndef enter(name):\n    raise KeyError(f"No such station {name}")\n',
        'test_gate.py': 'def test_enter():\n    assert "No such station x"\n',
      },
      { 'gate.py': ['f"No such', 'f"Unknown'] },
      ['warning stale_text test_gate.py:2'],
    ],
    [
      'a new first parameter',
      JS,
      { 'fare.js': ['(zones)', '(day, zones)'] },
      ['warning stale_call gate.js:3'],
      'fareFor now needs day, which is not given here.',
    ],
  ]),
);

const GO_CARD = {
  'go.mod': 'module example.com/transit\n',
  'card.go': 'package transit\n\ntype Card struct {\n\tHomeZone int\n}\n',
  'gate.go': 'package transit\n\nfunc zoneOf(card Card) int {\n\treturn card.HomeZone\n}\n',
};
const PYTHON_CARD = {
  'card.py': 'class Card:\n    def __init__(self):\n        self.home_zone = 1\n',
  'gate.py': 'def zone_of(card):\n    return card.home_zone\n',
};

t.test('a renamed field', (t) =>
  check(t, [
    ['in Go', GO_CARD, { 'card.go': ['HomeZone', 'BaseZone'] }, [warning('gate.go:4')]],
    ['in Python', PYTHON_CARD, { 'card.py': ['home_', 'base_'] }, [warning('gate.py:2')]],
    ['finished', PYTHON_CARD, { 'card.py': ['home_', 'base_'], 'gate.py': ['home_', 'base_'] }, []],
    [
      'that another class has too',
      { ...PYTHON_CARD, 'pass_.py': PYTHON_CARD['card.py'].replace('Card', 'Pass') },
      { 'card.py': ['home_', 'base_'] },
      [],
    ],
  ]),
);
