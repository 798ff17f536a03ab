// What the added lines get wrong by themselves, and what a move or a removed field leaves behind.
import t from 'tap';
import { check, lines } from './support.js';

const call = (place) => `warning stale_call ${place}`;
const twice = (place) => `warning collision ${place}`;
const go = (...rows) => lines('package bus', ...rows);

const FARE = 'func fareFor(zones int) int { return zones }';
const LONGER = FARE.replace('zones int', 'zones int, night bool');
const GO = { 'fare.go': go(FARE), 'gate.go': go('func enter() int { return fareFor(count()) }') };
const TS = { 'fare.ts': 'export function fareFor(zones: number) {\n  return zones;\n}\n' };
const using = (...rows) => ({ 'gate.ts': lines("import { fareFor } from './fare';", ...rows) });
const PYTHON = { 'fare.py': lines('class Fare:', '    def total(self, day):', '        pass') };
const asking = (...rows) => ({ 'gate.py': lines('from fare import Fare', 'fare = Fare()', ...rows) });

t.test('a call that the change writes', (t) =>
  check(t, [
    ['too few', TS, using('fareFor();'), [call('gate.ts:2')], 'fareFor needs zones, which is not given here.'],
    ['too many', GO, { 'exit.go': go('var due = fareFor(1, 2)') }, [call('exit.go:2')]],
    ['an unknown keyword', PYTHON, asking('fare.total(1, hour=2)'), [call('gate.py:3')]],
    [
      'a line among its arguments',
      { ...TS, ...using('fareFor(', '  1,', ');') },
      { 'gate.ts': ['1,', '1,\n  2,'] },
      [call('gate.ts:2')],
    ],
    [
      'a rename that forgets the new parameter',
      { ...TS, ...using('fareFor(1);') },
      { 'fare.ts': ['fareFor(', 'priceFor(day: Date, '], 'gate.ts': ['fareFor', 'priceFor'] },
      [call('gate.ts:2')],
    ],
    ['with type arguments', TS, using('fareFor<A, B>();'), [call('gate.ts:2')]],
    ['a generic function as an argument', TS, using('fareFor(<A, B>(a: A) => a);'), []],
    [
      'in Java',
      { 'Fare.java': lines('class Fare {', '  static int total(int day) { return 1; }', '}') },
      { 'Gate.java': lines('class Gate {', '  int due = Fare.total();', '}') },
      [call('Gate.java:2')],
      'total takes 1 argument, and is given 0 here.',
    ],
    ['commas in a type', TS, using('fareFor(size as Sum<A | B, { c: 1 }>);'), []],
    ['a method of a type', TS, using('type Rules = { fareFor(): number };'), []],
    [
      'a function with a type of its own',
      { 'fare.ts': 'export const fareFor: Rule = (zones: number) => 1;\n' },
      using('fareFor();'),
      [],
    ],
    ['plain JavaScript', { 'fare.js': 'export function fareFor(zones) {}\n' }, using('fareFor();'), []],
    ['a generator', PYTHON, asking('fare.total(a for a, b in days)'), []],
    ['a receiver that is passed', PYTHON, asking('Fare.total(fare, 1)'), []],
    ['a mistake on purpose', PYTHON, asking('with raises(TypeError):', '    fare.total()'), []],
    [
      'a decorator',
      { 'fare.py': PYTHON['fare.py'].replace('    def', '    @on(\n        "day"\n    )\n    def') },
      asking('fare.total()'),
      [],
    ],
    [
      'a channel, and a parameter called this',
      GO,
      { 'exit.go': go('func send(this chan<- int, n int) { send(this, n) }') },
      [],
    ],
    ['the results of another call', { 'fare.go': go(LONGER) }, { 'exit.go': go('var due = fareFor(both())') }, []],
    [
      'an attribute',
      { 'lib.rs': 'fn any(a: u8) {}\n' },
      { 'lib.rs': ['fn any', '#[cfg(any(a, b))]\nfn go() {}\nfn any'] },
      [],
    ],
  ]),
);

const METHOD = {
  'bus.go': go('type Bus struct{}', 'func (b *Bus) depart() {}'),
  'stop.go': go('func leave(b *Bus) { b.depart() }'),
};
const NESTED = { ...TS, 'web/gate.ts': "import { fareFor } from '../fare';\n" };

t.test('what a move leaves behind', (t) =>
  check(t, [
    ['an argument that is itself a call', GO, { 'fare.go': go(LONGER) }, [call('gate.go:2')]],
    [
      'a new parameter on the way',
      GO,
      { 'fare.go': go(), 'price.go': go('var flat = 1', LONGER) },
      [call('gate.go:2')],
    ],
    [
      'a method that becomes a function',
      METHOD,
      { 'bus.go': ['(b *Bus) depart()', 'depart(b *Bus)'] },
      ['error dangling_use stop.go:2'],
    ],
    [
      'an import that is rewritten to the wrong path',
      NESTED,
      { 'fare.ts': null, 'price.ts': TS['fare.ts'], 'web/gate.ts': ['../fare', './price'] },
      ['error dangling_use web/gate.ts:1'],
      'The import is now from ./price, which leads to no file.',
    ],
    [
      'the same, with no move',
      NESTED,
      { 'web/gate.ts': ['../fare', '../built/fare'] },
      ['warning dangling_use web/gate.ts:1'],
    ],
    [
      'a name in __all__',
      { ...PYTHON, 'api.py': lines('from fare import Fare', "__all__ = ['Fare']") },
      { 'api.py': ['from fare import Fare\n', ''] },
      ['error dangling_use api.py:1'],
    ],
  ]),
);

const TOTAL = ['    def total(self, day):', '        pass'];

t.test('a name that is defined twice', (t) =>
  check(t, [
    [
      'in a Go package',
      GO,
      { 'price.go': go(FARE) },
      [twice('price.go:2')],
      'fareFor is also defined in fare.go, line 2.',
    ],
    ['once for each system', { 'fare_linux.go': go(FARE) }, { 'fare_windows.go': go(FARE) }, []],
    ['in a class', PYTHON, { 'fare.py': PYTHON['fare.py'] + lines(...TOTAL) }, [twice('fare.py:4')]],
    ['in a script', TS, { 'fare.ts': TS['fare.ts'].repeat(2) }, [twice('fare.ts:4')]],
    ['an overload', TS, { 'fare.ts': `export function fareFor(zones: 0): { free: true }\n${TS['fare.ts']}` }, []],
    ['a setter', PYTHON, { 'fare.py': PYTHON['fare.py'] + lines('    @total.setter', ...TOTAL) }, []],
    ['in two branches', PYTHON, { 'fare.py': lines('class Fare:', '  if NEW:', ...TOTAL, '  else:', ...TOTAL) }, []],
  ]),
);

const CARD = {
  'card.py': lines('class Card:', '    def __init__(self):', '        self.balance = 0', '        self.owner = None'),
  'gate.py': lines('from card import Card', 'def enter(card: Card, other):', '    return card.balance', 'bank.balance'),
};
const DROPPED = { 'card.py': ['        self.balance = 0\n', ''] };

t.test('a field that is removed', (t) =>
  check(t, [
    [
      'in Python',
      CARD,
      DROPPED,
      ['warning dangling_use gate.py:3'],
      'The field balance is gone from Card, and is still used here.',
    ],
    [
      'in Go',
      {
        'card.go': go('type Card struct {', '\tbalance int', '}'),
        'gate.go': go('func left(c *Card) int { return c.balance }'),
      },
      { 'card.go': ['\tbalance int\n', ''] },
      ['warning dangling_use gate.go:2'],
    ],
    [
      'in TypeScript',
      {
        'card.ts': lines('export interface Card {', '  balance: number;', '  owner: string;', '}'),
        'gate.ts': lines("import type { Card } from './card';", 'export const left = (card: Card) => card.balance;'),
      },
      { 'card.ts': ['  balance: number;\n', ''] },
      ['warning dangling_use gate.ts:2'],
    ],
    [
      'that becomes a property',
      CARD,
      { 'card.py': ['self.balance = 0', 'pass\n    @property\n    def balance(self):'] },
      [],
    ],
    ['that is now set beside another', CARD, { 'card.py': ['self.balance = 0', 'self.balance, self.due = 0, 0'] }, []],
    [
      'that moves to another type of its file',
      {
        'card.go': go('type Card struct {', '\tbalance int', '}'),
        'gate.go': go('func left(c *Card) int { return c.balance }'),
      },
      {
        'card.go': go(
          'type Card struct {',
          '\tpurse *Purse // in cents',
          '\towner string',
          '}',
          'type Purse struct {',
          '\tbalance int64',
          '}',
        ),
      },
      ['warning dangling_use gate.go:2'],
    ],
    [
      'that Java reads by its bare name',
      { 'Card.java': lines('class Card {', '  int balance;', '  int left() { return balance; }', '}') },
      { 'Card.java': ['  int balance;\n', ''] },
      ['warning dangling_use Card.java:2'],
    ],
    [
      'that is now set from outside',
      CARD,
      { ...DROPPED, 'gate.py': ['    return', '    card.balance = 1\n    return'] },
      [],
    ],
    [
      'that an unseen base may have',
      CARD,
      { 'card.py': lines('from orm import Row', 'class Card(Row):', '    pass') },
      [],
    ],
  ]),
);

t.test("an example's name is not the one that a guide has of its own", (t) => {
  const files = {
    'playground/fare.js': 'export function fareFor() {}\n',
    'docs/start.md': 'Write a `fareFor` of your own.\n',
    'docs/tour.md': 'In fare.js, see `fareFor`.\n',
  };
  return check(t, [
    ['renamed', files, { 'playground/fare.js': ['fareFor', 'priceFor'] }, ['warning stale_text docs/tour.md:1']],
  ]);
});
