import t from 'tap';
import { check, lines } from './support.js';

const [error, warning] = ['error', 'warning'].map((severity) => (place) => `${severity} dangling_use ${place}`);
const call = (place) => `warning stale_call ${place}`;
const text = (place) => `warning stale_text ${place}`;

const OVEN = lines('class Oven:', '    def warm_up(self, fan=False):', '        pass');
const RENAMED = { 'oven.py': ['def warm_up', 'def pre_heat'] };
const KNEAD = { 'dough.py': lines('def knead():', '    pass') };
const WITHOUT_IMPORT = { 'loaf.py': ['from dough import knead\n', ''] };
const loaf = (...body) => ({ ...KNEAD, 'loaf.py': lines('from dough import knead', ...body) });

t.test('a dropped import', (t) =>
  check(t, [
    ['of a name that is passed', loaf('STEPS = [knead]'), WITHOUT_IMPORT, [error('loaf.py:1')]],
    [
      'of one that is compared',
      loaf('def f(step):', '    if step is knead:', '        pass'),
      WITHOUT_IMPORT,
      [error('loaf.py:2')],
    ],
    ['of one that only labels an argument', loaf('print(knead=1)'), WITHOUT_IMPORT, []],
    ['of one that is only a field', loaf('class Plan:', '    knead: bool'), WITHOUT_IMPORT, []],
    ['of one that a comprehension binds', loaf('ALL = [knead for knead in range(3)]'), WITHOUT_IMPORT, []],
    [
      'in a script, of a name that is passed',
      {
        'dough.js': 'export function knead() {}\n',
        'loaf.js': lines("import { knead } from './dough.js';", '[1].map(knead);'),
      },
      { 'loaf.js': ["import { knead } from './dough.js';\n", ''] },
      [error('loaf.js:1')],
    ],
  ]),
);

t.test('a renamed member', (t) =>
  check(t, [
    [
      'through a name that is Final and has no type',
      {
        'oven.py': OVEN,
        'shop.py': lines(
          'from typing import Final',
          'from oven import Oven',
          'MAIN: Final = Oven()',
          'start = MAIN.warm_up',
        ),
      },
      RENAMED,
      [error('shop.py:4')],
    ],
    [
      'in a subclass in the same file',
      { 'oven.py': OVEN + lines('class Stone(Oven):', '    def bake(self):', '        self.warm_up()') },
      RENAMED,
      [error('oven.py:6')],
    ],
    ...[
      ['typing', 'Generic', error],
      ['abc', 'ABC', error],
      ['asyncio', 'Protocol', warning],
    ].map(([module, base, severity]) => [
      `of a class whose base is ${module}.${base}`,
      {
        'oven.py': `from ${module} import ${base}\n${OVEN.replace('Oven', `Oven(${base})`)}`,
        'shop.py': lines('from oven import Oven', 'Oven().warm_up()'),
      },
      RENAMED,
      [severity('shop.py:2')],
    ]),
    [
      'of an enum, which its own file still uses',
      {
        'crust.py': lines(
          'from enum import Enum',
          'class Crust(Enum):',
          '    EXTRA_DARK = 1',
          'USUAL = Crust.EXTRA_DARK',
        ),
      },
      { 'crust.py': ['EXTRA_DARK = ', 'BURNT = '] },
      [warning('crust.py:4')],
    ],
  ]),
);

t.test('parameters', (t) => {
  const files = {
    'mix.py': lines('def mix(flour, water):', '    pass'),
    'loaf.py': lines('from mix import mix', 'mix(5, water=3)', 'mix(5, 3)'),
  };
  return check(t, [
    [
      'a new one whose type and default have brackets',
      files,
      { 'mix.py': ['water)', 'water, seeds: list[str] = [])'] },
      [],
    ],
    [
      'a new one whose type has them',
      files,
      { 'mix.py': ['water)', 'water, seeds: Annotated[int, F(a=1)])'] },
      [call('loaf.py:2,3')],
    ],
    [
      'one that can now be given only by name',
      files,
      { 'mix.py': ['flour, ', 'flour, *, '] },
      [call('loaf.py:3')],
      'mix now takes 1 argument by position, and is given 2 here.',
    ],
    [
      'a renamed one, in a call through a field',
      {
        'oven.py': OVEN,
        'shop.py': lines(
          'from oven import Oven',
          'class Shop:',
          '    def __init__(self):',
          '        self.oven = Oven()',
          '        self.oven.warm_up(fan=True)',
        ),
      },
      { 'oven.py': ['fan', 'blower'] },
      [call('shop.py:5')],
    ],
  ]);
});

t.test('a moved file', (t) => {
  const TIMER = lines('def ring():', '    return "ding"');
  const base = { 'src/bakery/__init__.py': '', 'src/bakery/timer.py': TIMER };
  const moved = { 'src/bakery/timer.py': null, 'src/bakery/clock.py': TIMER };
  return check(t, [
    [
      'by its path',
      { ...base, Makefile: lines('ring:', '\tpython ./src/bakery/timer.py') },
      moved,
      [text('Makefile:2')],
      'src/bakery/timer.py is now src/bakery/clock.py, and its old path still stands here.',
    ],
    [
      "by its module's name",
      { ...base, 'docs/api.rst': '.. automodule:: bakery.timer\n', 'tests/test_a.py': 'patch("bakery.timer.ring")\n' },
      moved,
      [text('docs/api.rst:1'), text('tests/test_a.py:1')],
    ],
    [
      'not in a longer path, nor in a changelog',
      {
        ...base,
        'docs/a.md': 'web/src/bakery/timer.py, src/bakery/timer.py.bak, my.bakery.timer\n',
        'CHANGELOG.md': 'bakery.timer\n',
      },
      moved,
      [],
    ],
    [
      'nor by the name of a module that became a package',
      { ...base, 'docs/api.rst': '.. automodule:: bakery.timer\n' },
      { 'src/bakery/timer.py': null, 'src/bakery/timer/__init__.py': TIMER },
      [],
    ],
  ]);
});
