import { OperatorError } from '../../../../../domain/errors.js';
import { isVin } from '../../../../../domain/signals/index.js';
import { type Cells, Row, type Rows } from '../tables/row.js';
import type { Car } from '../tables/sessions.js';

/** `not_a_tesla` is our own, and holds a key of `OTHERS`. */
const CAR_COLUMNS = ['id', 'vin', 'display_name', 'not_a_tesla'];
const OTHERS = new Map([
  ['komoot', 'a Komoot account'],
  ['lucid', 'a Lucid'],
]);
const LUCID_VIN = /^(50E|7UU)/;
const ID = /^\d{1,10}$/;

function otherKind(row: Row): string | null {
  if (row.text('tesla_name')?.startsWith('KOMOOT:')) return 'komoot';
  if (/^lucid/i.test(row.text('car_type') ?? '') || LUCID_VIN.test(row.text('vin') ?? '')) return 'lucid';
  return [...OTHERS.keys()].find((kind) => kind === row.text('not_a_tesla')) ?? null;
}

/**
 * TeslaLogger's table of cars holds Tesla's tokens, a password and API keys. Nothing of a row gets past here but an
 * id and a VIN that look like one, and the name beside such a VIN.
 */
export function withoutSecrets({ columns, rows }: Rows): Pick<Rows, 'columns' | 'rows'> {
  const row = new Row(columns, 0);
  const harmless = (cells: Cells): Cells => {
    row.cells = cells;
    const [id, vin] = [row.text('id') ?? '', row.text('vin')];
    const named = isVin(vin) ? [vin, row.text('display_name') || null] : [null, null];
    return [ID.test(id) ? id : null, ...named, otherKind(row)];
  };
  return { columns: CAR_COLUMNS, rows: rows.map(harmless) };
}

/** Says whose a row is, and counts the rows that are nobody's. */
export class Garage {
  private readonly byVin = new Map<string, Car>();
  /** A car, or what the entry is instead. */
  private readonly byId = new Map<string | null, Car | string>();
  private readonly leftOut = new Map<string | null, number>();

  /** `givenVin` is for the first car that has none, and for rows that name no car. */
  constructor(rows: Cells[], givenVin: string | undefined) {
    let spareVin = rows.some(([, vin]) => vin === givenVin) ? undefined : givenVin;
    for (const [id, own, name = null, kind] of rows) {
      if (!id) continue;
      const [other, vin] = [OTHERS.get(kind ?? ''), own ?? spareVin];
      if (other || !vin) this.byId.set(id, other ?? 'without a VIN. Give it with --vin (API: vin)');
      else this.byId.set(id, this.admit(vin, name));
      // Two cars must not share one history.
      if (!other && !own) spareVin = undefined;
    }
    // An install from before TeslaLogger knew several cars has no entry for its own.
    if (rows.length === 0 && givenVin) this.byId.set('1', this.admit(givenVin, null));
    const [first, second] = this.cars;
    if (!first) {
      throw new OperatorError(
        "TeslaLogger's backup names no Tesla with a VIN. Give it with --vin (API: vin).",
      );
    }
    const unnamed = this.byVin.get(givenVin ?? '') ?? (second ? undefined : first);
    if (unnamed) this.byId.set(null, unnamed);
  }

  get cars(): Car[] {
    return [...this.byVin.values()];
  }

  carOf(id: string | null): Car | undefined {
    const entry = this.byId.get(id);
    return typeof entry === 'object' ? entry : undefined;
  }

  /** The rows that belong to one of the cars. */
  sift<R extends Rows>(given: R): R {
    const place = given.columns.indexOf('carid');
    const rows = given.rows.filter((cells) => {
      const id = cells[place] ?? null;
      if (this.carOf(id)) return true;
      const key = id === null || this.byId.has(id) ? id : 'deleted';
      this.leftOut.set(key, (this.leftOut.get(key) ?? 0) + 1);
      return false;
    });
    return { ...given, rows };
  }

  warnings(): string[] {
    const whose = (id: string | null): string => {
      if (id === null) return 'that name no car. Say whose they are with --vin (API: vin)';
      const entry = this.byId.get(id);
      return entry
        ? `of TeslaLogger's car ${id}, which is ${entry}`
        : 'of cars that TeslaLogger no longer lists';
    };
    return [...this.leftOut].map(
      ([id, count]) => `Left out ${count === 1 ? '1 row' : `${count} rows`} ${whose(id)}.`,
    );
  }

  /** A car that was added to TeslaLogger twice is one car. */
  private admit(vin: string, name: string | null): Car {
    const car = this.byVin.get(vin) ?? { vin, name, heardAt: 0 };
    this.byVin.set(vin, car);
    return car;
  }
}
