import t from 'tap';
import { check, lines } from './support.js';

const [error, warning] = ['error', 'warning'].map((severity) => (place) => `${severity} dangling_use ${place}`);
const call = (place) => `warning stale_call ${place}`;

t.test('what a script passes on', (t) => {
  const files = {
    'lib/sow.ts': 'export function sow() {}\n',
    'lib/Plot.svelte': '<p>A plot</p>\n',
    'lib/index.ts': lines("export * from './sow';", "export { default as Plot } from './Plot.svelte';"),
    'all.ts': "export * from './lib';\n",
    'farm.ts': lines("import { sow } from './all';", "import { Plot } from './all';", 'sow(Plot);'),
  };
  const STAR = "export * from './sow';";
  return check(t, [
    [
      'a dropped wildcard, through another',
      files,
      { 'lib/index.ts': [STAR, ''] },
      [error('farm.ts:1')],
      'lib/index.ts no longer offers sow, which this file still imports.',
    ],
    ['a renamed default', files, { 'lib/index.ts': ['as Plot', 'as Bed'] }, [error('farm.ts:2')]],
    ['a wildcard that is spelt out', files, { 'lib/index.ts': [STAR, "export { sow } from './sow';"] }, []],
    ['one that now leads to a dependency', files, { 'lib/index.ts': ['./sow', 'seeds'] }, []],
    [
      'a moved file is told only where it is imported',
      files,
      { 'lib/sow.ts': null, 'lib/seed.ts': files['lib/sow.ts'] },
      [error('lib/index.ts:1')],
    ],
  ]);
});

t.test('TypeScript', (t) => {
  const plant = (parameters) => `export function plant(${parameters}) {}\n`;
  const PLANT = {
    'plant.ts': plant('row: number, seed?: string'),
    'farm.ts': lines("import { plant } from './plant';", 'plant(1);', "plant(1, 'pea');"),
  };
  return check(t, [
    [
      'a dropped import of a type',
      {
        'seed.ts': 'export type Seed = 1;\n',
        'farm.ts': lines("import type { Seed } from './seed';", 'let pea: Seed;'),
      },
      { 'farm.ts': 'let pea: Seed;\n' },
      [error('farm.ts:1')],
    ],
    [
      'a value that is made with two type arguments',
      {
        'bed.ts': lines('export class Bed<A, B> {', '  water() {}', '}'),
        'farm.ts': lines("import { Bed } from './bed';", 'const bed = new Bed<number, string>();', 'bed.water();'),
      },
      { 'bed.ts': ['water', 'soak'] },
      [error('farm.ts:3')],
    ],
    [
      'a parameter that is put before another',
      PLANT,
      { 'plant.ts': plant('row: number, depth = 2, seed?: string') },
      [call('farm.ts:3')],
      'plant now takes depth as argument 2, where seed is given here.',
    ],
    ['one that is only renamed', PLANT, { 'plant.ts': ['row', 'line'] }, []],
    [
      'a path in a setting of a package',
      { 'pkg/src/main.ts': plant(''), 'pkg/build.config.ts': "export default { entry: './src/main.ts' };\n" },
      { 'pkg/src/main.ts': null, 'pkg/src/start.ts': plant('') },
      ['warning stale_text pkg/build.config.ts:1'],
    ],
  ]);
});

t.test('Rust', (t) => {
  const SOIL = lines(
    'pub enum Soil {',
    '    Clay,',
    '    Sand(u8),',
    '}',
    'pub struct Bed {',
    '    pub width: u8,',
    '}',
    'impl Bed {',
    '    pub fn is_wide(&self) -> bool { true }',
    '}',
  );
  const files = {
    'Cargo.toml': '[package]\nname = "farm"\n',
    'src/main.rs': lines('mod plan;', 'mod soil;'),
    'src/soil.rs': SOIL,
    'src/plan.rs': lines(
      'use crate::soil::{Bed, Soil};',
      'fn plan(other: Other) {',
      '    let soil = Soil::Clay;',
      '    let bed = Bed { width: 1 };',
      '    bed.is_wide();',
      '    Other::Clay(other.width);',
      '}',
    ),
  };
  const moved = { 'src/soil.rs': null, 'src/earth.rs': SOIL };
  return check(t, [
    [
      'a renamed variant',
      files,
      { 'src/soil.rs': ['Clay', 'Loam'] },
      [warning('src/plan.rs:3')],
      'Clay is now Loam, and is still used here.',
    ],
    ['a renamed field in a literal', files, { 'src/soil.rs': ['width', 'span'] }, [warning('src/plan.rs:4')]],
    [
      'a moved file whose `mod` stays',
      files,
      { ...moved, 'src/plan.rs': ['::soil', '::earth'] },
      [error('src/main.rs:2')],
    ],
    [
      'one whose `mod` follows',
      files,
      { ...moved, 'src/plan.rs': ['::soil', '::earth'], 'src/main.rs': ['soil', 'earth'] },
      [],
    ],
    [
      "a macro's variable that is named like what is gone",
      { 'src/main.rs': lines('fn seed() {}', 'macro_rules! sow {', '    ($seed:expr) => { plant($seed) };', '}') },
      { 'src/main.rs': ['fn seed', 'fn grain'] },
      [],
    ],
    ['a dropped `mod`', files, { 'src/main.rs': 'mod plan;\n' }, [error('src/plan.rs:1')]],
    [
      'a type whose old name is an alias',
      files,
      { 'src/soil.rs': `${SOIL.replaceAll('Bed', 'Plot')}pub type Bed = Plot;\n` },
      [],
    ],
  ]);
});

t.test('Java', (t) => {
  const files = {
    'Bed.java': lines(
      'class Bed {',
      '    protected int rowCount;',
      '    Bed(int width) {',
      '    }',
      '    void water() {',
      '    }',
      '}',
    ),
    'Frame.java': lines(
      'class Frame extends Bed {',
      '    void build() {',
      '        Bed bed = new Bed(1);',
      '        this.rowCount = 2;',
      '        bed.water();',
      '    }',
      '}',
    ),
  };
  return check(t, [
    [
      'a constructor that is called after its type',
      files,
      { 'Bed.java': ['int width', 'int width, int depth'] },
      [call('Frame.java:3')],
    ],
    ['a field that a subclass assigns', files, { 'Bed.java': ['rowCount', 'rows'] }, [warning('Frame.java:4')]],
    [
      'a constant that is indented less than the methods after it',
      files,
      { 'Bed.java': ['    void water', '  static final int MOST = 3;\n    void water'] },
      [],
    ],
  ]);
});
