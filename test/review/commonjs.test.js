import t from 'tap';
import { check, lines } from './support.js';

const error = (place) => `error dangling_use ${place}`;
const FARE = lines('function fareFor() {}', 'module.exports = {', '  fareFor,', '  ZONES: [1, 2],', '};');
const BY_MODULE = lines("const fare = require('./fare');", '', 'fare.fareFor(fare.ZONES);');
const WHOLE = { 'fare.js': FARE, 'gate.js': BY_MODULE };
const CARD = lines('class Card {}', 'module.exports = Card;');
const KIOSK = { 'card.js': CARD, 'kiosk.js': lines("const Card = require('./card');", 'class Pass extends Card {}') };
const INDEX = {
  'card.js': CARD,
  'index.js': lines("const Card = require('./card');", 'module.exports.Card = Card;'),
  'test/card.js': lines("const { Card } = require('..');", 'new Card();'),
};
const WITHOUT = { 'fare.js': ['  fareFor,\n', ''] };

t.test('CommonJS', (t) =>
  check(t, [
    [
      'a dropped name that is used through the module',
      WHOLE,
      WITHOUT,
      [error('gate.js:3')],
      'fare.js no longer exports fareFor, and it is still used here.',
    ],
    ['a renamed key', WHOLE, { 'fare.js': ['ZONES', 'AREAS'] }, [error('gate.js:3')]],
    ['a renamed assignment', INDEX, { 'index.js': ['exports.Card', 'exports.Pass'] }, [error('test/card.js:1')]],
    [
      'a class that becomes an object',
      KIOSK,
      { 'card.js': ['= Card', '= { Card }'] },
      [error('kiosk.js:2')],
      'card.js now exports an object, and is still used as a class or a function here.',
    ],
    [
      'the same, with its user changed',
      KIOSK,
      { 'card.js': ['= Card', '= { Card }'], 'kiosk.js': ['const Card', 'const { Card }'] },
      [],
    ],
    [
      'a name that moves to an assignment',
      WHOLE,
      { 'fare.js': `${FARE.replace('  fareFor,\n', '')}module.exports.fareFor = fareFor;\n` },
      [],
    ],
    [
      'a spread',
      WHOLE,
      { 'fare.js': ['  fareFor,', "  ...require('./more'),"], 'more.js': 'exports.fareFor = 1;\n' },
      [],
    ],
    [
      'exports that are handed on',
      WHOLE,
      { 'fare.js': `${FARE.replace('  fareFor,\n', '')}fill(module.exports);\n` },
      [],
    ],
    [
      'a parameter of the same name',
      {
        ...WHOLE,
        'gate.js': lines("const fare = require('./fare');", 'function pay(fare) {', '  fare.fareFor();', '}'),
      },
      WITHOUT,
      [],
    ],
  ]),
);
