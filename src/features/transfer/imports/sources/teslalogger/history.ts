import type { Signal } from '../../../../../domain/signals/index.js';
import { Currency } from '../../../../../domain/tariffs/schema.js';
import type { SourceAddress, SourceOptions } from '../../source.js';
import { BadRow, badValue, type Row, type Tally, takeRows, thousandfold } from '../tables/row.js';
import type { Car, Drive, Session } from '../tables/sessions.js';
import { Garage } from './cars.js';
import { type Charge, MOST_AC_WATTS } from './charges.js';
import type { Piece, Table } from './dump.js';
import { type Span, Spans } from './spans.js';
import type { WallClock } from './wall-clock.js';

/** What TeslaLogger's small tables say, and what its readings add as they stream by. */
export interface History {
  garage: Garage;
  clock: WallClock;
  drives: Spans<Drive & Span>;
  charges: Spans<Charge>;
  /** The ids of the positions where a drive starts or ends, or a charge took place. */
  stops: Set<number | null>;
  addresses: SourceAddress[];
  /** From states and versions. */
  signals: Signal[];
}

const STATES = new Map([
  ['asleep', 'asleep'],
  ['offline', 'offline'],
  ...['online', 'waking', 'driving', 'charging'].map((state) => [state, 'online'] as const),
]);
/** The currency is typed by hand. A sign that several currencies share is left to the user's own. */
const SIGNS = new Map([
  ['€', 'EUR'],
  ['£', 'GBP'],
]);

export function carOf({ garage }: Pick<History, 'garage'>, row: Row): Car {
  const car = garage.carOf(row.text('carid'));
  if (!car) throw new BadRow('It belongs to no car.');
  return car;
}

function currencyOf(row: Row): string | null {
  const text = row.text('cost_currency')?.trim().toUpperCase() ?? '';
  return SIGNS.get(text) ?? Currency.safeParse(text).data ?? null;
}

function chargeOf(row: Row, span: Session & Span): Charge {
  return {
    ...span,
    addedWh: thousandfold(row, 'charge_energy_added'),
    drawnWh: null,
    startLevel: null,
    endLevel: null,
    cost: row.number('cost_total', 1e9),
    currency: currencyOf(row),
    firstCounterWh: null,
    fast:
      row.text('fast_charger_present') === '1' ||
      (thousandfold(row, 'max_charger_power') ?? 0) > MOST_AC_WATTS,
    stretches: [],
    latest: null,
  };
}

export function readHistory(small: Piece[], clock: WallClock, options: SourceOptions, tally: Tally): History {
  const piecesOf = (table: Table): Piece[] => small.filter((piece) => piece.table === table);
  const garage = new Garage(
    piecesOf('cars').flatMap(({ rows }) => rows),
    options.vin,
  );
  const drives: (Drive & Span)[] = [];
  const charges: Charge[] = [];
  const signals: Signal[] = [];
  const stops = new Set<number | null>();

  const each = (table: Table, take: (row: Row, start: Pick<Session, 'car' | 'startedAt'>) => void): void => {
    for (const piece of piecesOf(table)) {
      takeRows(table, garage.sift(piece), options.now, tally, (row) =>
        take(row, { car: carOf({ garage }, row), startedAt: clock.time(table, row, 'startdate') }),
      );
    }
  };
  const spanOf = (row: Row, start: Pick<Session, 'car' | 'startedAt'>, ids: string): Session & Span => {
    const [firstId, lastId] = [row.number(`start${ids}`), row.number(`end${ids}`)];
    return {
      ...start,
      endedAt: clock.timeAfter(start.startedAt, row, 'enddate'),
      seen: null,
      startWall: row.wall('startdate') ?? 0,
      // One that was typed in has no readings.
      ...(firstId ? { firstId, lastId } : { firstId: -1, lastId: -1 }),
    };
  };

  for (const piece of piecesOf('cars'))
    takeRows('cars', piece, options.now, tally, (row) => row.needed('text', 'id'));
  each('drivestate', (row, start) => {
    const span = spanOf(row, start, 'pos');
    drives.push({ ...span, distanceM: null, startM: null, endM: null });
    stops.add(span.firstId).add(span.lastId);
  });
  each('chargingstate', (row, start) => {
    // The row that it was merged into has its readings and its cost.
    if (row.number('combined_into')) return;
    stops.add(row.number('pos'));
    charges.push(chargeOf(row, spanOf(row, start, 'chargingid')));
  });
  each('state', (row, { car, startedAt }) => {
    const text = row.needed('text', 'state');
    const value = STATES.get(text);
    if (!value) throw badValue('state', text, 'is not online, offline or asleep');
    signals.push({ vin: car.vin, field: 'Connectivity', value, ts: startedAt });
  });
  each('car_version', (row, { car, startedAt }) => {
    const value = row.text('version');
    if (value?.includes('\0')) throw badValue('version', value, 'holds a NUL');
    if (value) signals.push({ vin: car.vin, field: 'Version', value, ts: startedAt });
  });
  return {
    garage,
    clock,
    drives: new Spans(drives),
    charges: new Spans(charges),
    stops,
    addresses: [],
    signals,
  };
}
