export type Value = string | number | Buffer | null;
export type Tables = Record<string, Record<string, Value>[]>;

const ID = 'id int';
const BATTERY = 'battery_level double, ideal_battery_range_km double, outside_temp double';
const PERIOD = 'StartDate datetime, EndDate datetime';

/** Our own definition of TeslaLogger's tables, in the order of a dump. Upgrades append columns, such as CarID. */
const COLUMNS: Record<string, string> = {
  TPMS: 'CarId int, Datum datetime, TireId int, Pressure double',
  car_version: `${ID}, StartDate datetime, version text, CarID int`,
  cars: `${ID}, tesla_name text, tesla_password text, tesla_token text, display_name text, raven bit(1), wh_tr double,
    car_type text, vin text, refresh_token text`,
  charging: `${ID}, ${BATTERY}, charge_energy_added double, charger_power double, Datum datetime, charger_voltage int,
    charger_phases int, charger_actual_current int, battery_heater int, battery_range_km double, CarID int`,
  chargingstate: `${ID}, ${PERIOD}, Pos int, charge_energy_added double, StartChargingID int, EndChargingID int,
    fast_charger_present int, fast_charger_brand text, max_charger_power int, cost_total double, cost_currency text,
    CarID int, combined_into int`,
  drivestate: `${ID}, ${PERIOD}, StartPos int, EndPos int, speed_max int, CarID int`,
  kvs: `${ID}, content blob`,
  pos: `${ID}, Datum datetime(3), lat double, lng double, speed int, power int, odometer double, ${BATTERY}, address text,
    altitude double, inside_temp double, battery_heater int, sentry_mode int, battery_range_km double, CarID int`,
  state: `${ID}, ${PERIOD}, state text, StartPos int, EndPos int, CarID int`,
};

function literal(value: Value | undefined): string {
  if (value === null || value === undefined) return 'NULL';
  if (typeof value === 'number') return String(value);
  if (typeof value !== 'string') return `0x${value.toString('hex')}`;
  return `'${value.replace(/['"\\]/g, '\\$&').replaceAll('\n', '\\n')}'`;
}

/** CREATE TABLE and INSERT statements in mysqldump's layout. An old install is one `without` some tables and columns. */
export function statementsOf(tables: Tables, without: string[] = []): string {
  const kept = Object.entries(COLUMNS).filter(([table]) => !without.includes(table));
  return kept
    .map(([table, definition]) => {
      const columns = definition
        .split(/,\s+/)
        .map((column) => column.split(' '))
        .filter(([name = '']) => !without.includes(name));
      const lines = columns.map(
        ([name, type]) => `  \`${name}\` ${type}${name === 'id' ? ' PRIMARY KEY' : ''}`,
      );
      const tuples = (tables[table] ?? []).map(
        (row) => `(${columns.map(([name = '']) => literal(row[name]))})`,
      );
      const insert = tuples.length > 0 ? `INSERT INTO \`${table}\` VALUES\n${tuples.join(',\n')};\n` : '';
      return `CREATE TABLE \`${table}\` (\n${lines.join(',\n')}\n) DEFAULT CHARSET=utf8mb4;\n${insert}`;
    })
    .join('');
}

/** A backup without a database server. A test holds it against the one that mysqldump made of the same rows. */
export function dumpOf(tables: Tables, without: string[] = []): string {
  return `-- MariaDB dump 10.19\n${statementsOf(tables, without)}-- Dump completed\n`;
}
