// A brief: the likely place quoted, the others pointed at, and what governs them. It costs far less than its budget.

import { sumOf } from '../../../common/base/collections.js';
import { inline, literal } from '../../../common/formats/markdown-text.js';
import type { Purchase } from '../budget/account.js';
import { spend } from '../budget/allocator.js';
import { receiptForText } from '../fold/receipts.js';
import { testRows } from '../map/tests.js';
import { isSweep, useRows } from '../map/uses.js';
import { type Prepared, planFor } from '../plan.js';
import { entrySections, inReadingOrder } from '../render/entries.js';
import type { Layout, LayoutInput } from '../render/layout.js';
import { takeLeftOut, takeTests, takeUnknownWords, takeUses } from '../render/map-section.js';
import { wants } from '../render/parts.js';
import { Section, textOf } from '../render/section.js';
import type { Candidate } from '../select/candidates.js';
import { findPlaces } from './places.js';
import { asPointer, choosePointers, pointerLine } from './pointers.js';
import { chooseQuotes, type Quote, quoteText } from './quotes.js';
import { briefRecords } from './records.js';

const PLACES = 'Places to look, the likeliest first:\n\n';
const MAX_TESTS = 3;
/** In tokens: the most for the rules and decisions that are not required, and for the uses of a name. */
const ROOM = { records: 900, uses: 800 };
/** Of a small budget, the most for the pointers and the tests. */
const MAP_SHARE = 0.4;

export function briefLayout(prepared: Prepared, { measure, meter, form, required, told }: LayoutInput): Layout {
  const { task, offered } = prepared;
  const places = wants(form, 'code') ? findPlaces(prepared) : [];
  const likely = wants(form, 'code') && !form.places ? chooseQuotes(prepared, places) : [];
  const records = briefRecords(prepared);
  const forTickets = sumOf(
    records.given.filter(({ tier }) => tier === 'task'),
    (ticket) => meter.size(ticket) + 100,
  );
  const candidateOf = ({ object }: Quote): Candidate | undefined =>
    offered.find((one) => one.object === object && !one.isSeed);
  const purchasesOf = (quote: Quote): Purchase[] => {
    const candidate = candidateOf(quote) as Candidate;
    return quote.spans.map((span) => ({
      candidate,
      span: span.end - span.start === quote.object.size ? undefined : span,
      relevance: candidate.relevance,
    }));
  };
  return (limit) => {
    const free = limit - required;
    const ofRecords = spend(
      { ...prepared, offered: records.given, pins: new Map() },
      meter,
      required + Math.min(ROOM.records + forTickets, (places.length > 0 ? 1 - MAP_SHARE : 1) * free),
    );
    let left = limit - ofRecords.spent;
    const forMap = Math.min(left, MAP_SHARE * free, 350);
    const quotes = likely.filter((quote) => {
      const cost = measure(quoteText(task, quote).map(textOf).join('')) + 4;
      if (!candidateOf(quote) || cost > left - forMap) return false;
      left -= cost;
      return true;
    });
    const plan = planFor(
      { ...prepared, offered: records.given },
      [...ofRecords.purchases.values(), ...quotes.map(purchasesOf)].flat(),
      limit - left,
    );
    const map = new Section(measure, '', left);
    const pointers = wants(form, 'code') ? choosePointers(prepared, places, quotes) : [];
    const shown = pointers.filter((pointer) =>
      map.take([pointerLine(pointer)], PLACES, map.left - Math.min(60, map.room / 4)),
    );
    if (wants(form, 'map')) {
      const tests = testRows(prepared, []).slice(0, MAX_TESTS);
      if (isSweep(task))
        takeUses(
          map,
          task,
          useRows(prepared).filter((row) => !told.has(`${row.path} ${row.definition}`)),
          tests,
          ROOM.uses,
        );
      takeTests(map, task, tests, true);
      takeUnknownWords(map, plan);
    }
    takeLeftOut(map, plan, ['budget']);
    for (const { object } of records.finished)
      map.take(
        [`- ${inline(`${object.identity}: ${object.title ?? ''}`)} (${literal(object.path)})\n`],
        'Finished tickets:\n\n',
      );
    const isQuoted = ({ candidate }: Purchase): boolean => quotes.some(({ object }) => object === candidate.object);
    const code = quotes.flatMap((quote) => {
      const given = plan.selections
        .filter(
          ({ candidate, span }) =>
            candidate.object === quote.object &&
            (!span || (span.first >= quote.lines[0] && span.last <= quote.lines[1])),
        )
        .flatMap(({ span }) => span ?? quote.spans)
        .sort((a, b) => a.first - b.first);
      return given.length > 0 ? quoteText(task, quote, given) : [];
    });
    return {
      plan,
      entries: [
        ...entrySections(
          task,
          inReadingOrder(plan).filter((selection) => !isQuoted(selection)),
        ),
        ...(code.length > 0 ? ['## Likely to change\n\n', ...code] : []),
      ],
      map: [map],
      pointers: shown.filter((pointer) => !task.have.has(receiptForText(PLACES + pointerLine(pointer)))).map(asPointer),
    };
  };
}
