import type { Sql } from '../database/index.js';
import type { Table } from './catalog.sql.js';

// Names in these statements are the modules' constants or come from the catalog. Values are only ever parameters.

/**
 * What the install is to the backup. `same`: the backup is of its own past, perhaps from before a move, so what
 * it lacks was taken away. `fresh`: it has had no car, and has given a role to at most one user. `other`: neither.
 */
export type Relation = 'same' | 'other' | 'fresh';

/** How a table's live rows take the place of the restored ones. Rows go by their columns' names. */
export interface Rule<Row> {
  table: string;
  /** What makes two rows the same thing, once references are translated. */
  key: (keyof Row & string)[];
  /** The table that each column points to. A live row whose target was not restored is left out. */
  references?: { [Column in keyof Row]?: string };
  /** What to store for a live row. Null stores nothing, and leaves its restored twin as it is. */
  adapt?(live: Row, restored: Row | undefined): Row | null;
  /** Whether a restored row with no live twin must go. By default, when the backup is of the same install. */
  takenAway?(restored: Row): boolean;
}

/** A module's part in a restore over an install. */
export interface KeepLive {
  /** Set aside under the restore's lock, before anything is replaced. */
  tables: string[];
  /** Runs once the backup is loaded and migrated, and says what it kept. */
  keep(tx: Sql, live: LiveInstall): Promise<string[]>;
}

type Stored<Row> = { place: string; row: Row };

const copyOf = (table: string): string => `voltrail_live_${table}`;
const idOf = (row: object): number | undefined =>
  'id' in row && typeof row.id === 'number' ? row.id : undefined;

/** The install as it was just before a restore. It may have had an older schema, with fewer tables and columns. */
export class LiveInstall {
  relation: Relation = 'fresh';
  private readonly ids = new Map<string, Map<number, number>>();
  private readonly lastIds = new Map<string, number>();
  private readonly cars = new Set<number>();
  private restored: Table[] = [];

  private constructor(
    private readonly tx: Sql,
    private readonly tables: Table[],
    /** When the backup was made. */
    readonly since: string,
  ) {}

  /** Copies stay in the database, since the audit log can be larger than memory. */
  static async setAside(tx: Sql, old: Table[], wanted: string[], since: string): Promise<LiveInstall> {
    const all = ['users', 'vehicles', 'deleted_vehicles', ...wanted];
    const live = new LiveInstall(
      tx,
      old.filter(({ name }) => all.includes(name)),
      since,
    );
    for (const { name, columns } of live.tables) {
      await tx.query(`create table ${copyOf(name)} as table ${name}`);
      if (!columns.some((column) => column.name === 'id')) continue;
      const { last } = await tx.queryOne<{ last: number | null }>(
        `select pg_sequence_last_value(pg_get_serial_sequence($1, 'id')::regclass) as last`,
        [name],
      );
      if (last !== null) live.lastIds.set(name, last);
    }
    return live;
  }

  /** Call once the backup is loaded and migrated. */
  async compare(restored: Table[], sameId: boolean): Promise<void> {
    this.restored = restored;
    // An id that the install has used must never come to mean something else.
    for (const [table, last] of this.lastIds) await this.reserveIds(table, last);
    this.relation = await this.relate(sameId);
    const cars = await this.tx.query<{ live: number; id: number; owned: boolean }>(
      `select l.id as live, v.id, l.owner_id is not null as owned from ${copyOf('vehicles')} l join vehicles v using (vin)`,
    );
    for (const { live, id, owned } of cars) {
      this.idsOf('vehicles').set(live, id);
      if (this.isSame || owned) this.cars.add(id);
    }
  }

  get isSame(): boolean {
    return this.relation === 'same';
  }

  /** Whether the install says who may reach this restored car. Not when the car itself comes back. */
  decidesCar(restoredId: number): boolean {
    return this.cars.has(restoredId);
  }

  /** From a row's id in the install to its id now: for vehicles, and each table that has been kept. */
  idsOf(table: string): Map<number, number> {
    const ids = this.ids.get(table) ?? new Map<number, number>();
    this.ids.set(table, ids);
    return ids;
  }

  /** For a module's own SQL. Null when the install had no such table. */
  copy(table: string): Table | null {
    const found = this.tables.find(({ name }) => name === table);
    return found ? { ...found, name: copyOf(table) } : null;
  }

  /** Null when the install had no such table. */
  async rows<Row extends object>(table: string): Promise<Row[] | null> {
    return this.copy(table) && (await this.read<Row>(copyOf(table))).map(({ row }) => row);
  }

  /** Gives the number of live rows that stand. Does nothing when the install had no such table. */
  async keep<Row extends object>(rule: Rule<Row>): Promise<number> {
    const { table, key, adapt = (row) => row, takenAway = () => this.isSame } = rule;
    const rows = await this.rows<Row>(table);
    if (!rows) return 0;
    const keyOf = (row: Row): string => JSON.stringify(key.map((column) => row[column]));
    const restored = await this.read<Row>(table);
    const twins = new Map(restored.map((stored) => [keyOf(stored.row), stored]));
    const live = rows.flatMap((row) => this.translate(row, rule.references) ?? []);
    const liveKeys = new Set(live.map(keyOf));
    for (const { place, row } of restored)
      if (!liveKeys.has(keyOf(row)) && takenAway(row))
        await this.tx.query(`delete from ${table} where ctid = $1::text::tid`, [place]);

    let count = 0;
    for (const row of live) {
      const twin = twins.get(keyOf(row));
      const kept = adapt(row, twin?.row);
      if (!kept) continue;
      const [before, now] = [
        idOf(row),
        await (twin ? this.update(table, twin, kept) : this.insert(table, kept)),
      ];
      if (before !== undefined && now !== undefined) this.idsOf(table).set(before, now);
      count++;
    }
    return count;
  }

  async reserveIds(table: string, last: number): Promise<void> {
    await this.tx.query(
      `select setval(s, greatest($2::bigint, pg_sequence_last_value(s), (select max(id) from ${table})))
       from (select pg_get_serial_sequence($1, 'id')::regclass as s) found`,
      [table, last],
    );
  }

  async discard(): Promise<void> {
    await this.tx.query(`drop table ${this.tables.map(({ name }) => copyOf(name))}`);
  }

  /** A copy has an id of its own, but its users and cars were made at the same instants as the original's. */
  private async relate(sameId: boolean): Promise<Relation> {
    // User 1 is the admin without a stored role, and an older schema has no roles.
    const { fresh, related, cars } = await this.tx.queryOne<Record<'fresh' | 'related' | 'cars', boolean>>(
      `select not exists (select from ${copyOf('vehicles')}) and not exists (select from ${copyOf('deleted_vehicles')})
           and (select count(subject) from ${copyOf('users')} u where id = 1 or to_json(u) ->> 'role' is not null) <= 1 as fresh,
         exists (select from ${copyOf('vehicles')} join vehicles using (vin, created_at))
           or exists (select from ${copyOf('users')} join users using (subject, created_at)) as related,
         exists (select from vehicles) as cars`,
    );
    // An install that never had a car did not make a backup with cars, though it may be a clone with the same id.
    if (fresh && cars && !(sameId && related)) return 'fresh';
    if (sameId || related) return 'same';
    return fresh ? 'fresh' : 'other';
  }

  private async read<Row extends object>(table: string): Promise<Stored<Row>[]> {
    const found = await this.tx.query<Stored<Row>>(
      `select ctid::text as place, to_json(t) as row from ${table} t`,
    );
    return found.sort((a, b) => (idOf(a.row) ?? 0) - (idOf(b.row) ?? 0));
  }

  private translate<Row extends object>(
    row: Row,
    references: Partial<Record<string, string>> = {},
  ): Row | null {
    const targets: Record<string, number> = {};
    for (const [column, id] of Object.entries(row)) {
      const table = references[column];
      if (!table || id === null) continue;
      const now = this.idsOf(table).get(id);
      if (now === undefined) return null;
      targets[column] = now;
    }
    return { ...row, ...targets };
  }

  private columnsIn(table: string, row: object): string[] {
    const columns = this.restored.find(({ name }) => name === table)?.columns ?? [];
    return columns.map(({ name }) => name).filter((name) => name.replaceAll('"', '') in row);
  }

  /** The twin keeps its id, to which restored rows point. */
  private async update(table: string, twin: Stored<object>, row: object): Promise<number | undefined> {
    const id = idOf(twin.row);
    const values = JSON.stringify({ ...row, id });
    if (values === JSON.stringify({ ...twin.row, id })) return id;
    const columns = this.columnsIn(table, row).filter((name) => name !== 'id');
    await this.tx.query(
      `update ${table} set (${columns}) = (select ${columns} from json_populate_record(null::${table}, $1::json))
       where ctid = $2::text::tid`,
      [values, twin.place],
    );
    return id;
  }

  /** Under its live id, where that is free. */
  private async insert(table: string, row: object): Promise<number | undefined> {
    const id = idOf(row);
    const taken =
      id !== undefined && (await this.tx.query(`select from ${table} where id = $1`, [id])).length > 0;
    const columns = this.columnsIn(table, row).filter((name) => !(taken && name === 'id'));
    const made = await this.tx.queryOne<{ row: object }>(
      `insert into ${table} as t (${columns}) overriding system value
       select ${columns} from json_populate_record(null::${table}, $1::json) returning to_json(t) as row`,
      [JSON.stringify(row)],
    );
    return idOf(made.row);
  }
}
