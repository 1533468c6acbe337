import { defineEntity, Type } from '@mikro-orm/postgresql';
import pg from 'pg';
import { formatTimestamp, toMicros } from '../../domain/time.js';

/** PostgreSQL writes `2026-03-02 06:31:00.5+00`; the API writes RFC 3339 in UTC. */
function toIsoText(text: string): string {
  return formatTimestamp(toMicros(/[+-]\d\d$/.test(text) ? `${text}:00` : text));
}

/** A `timestamptz` column that an entity holds as RFC 3339 text, so that no microsecond is lost to Date. */
class TimestampType extends Type<string, string> {
  override convertToJSValue(value: string): string {
    return value && toIsoText(value);
  }

  override getColumnType(): string {
    return 'timestamptz';
  }

  compareAs(): string {
    return 'string';
  }
}

type TextProperty = ReturnType<typeof defineEntity.properties.string>;

export const timestamp = (): TextProperty =>
  defineEntity.properties.type(TimestampType).runtimeType('string').$type<string>();

/** Raw queries give numbers for counts and sums, and text for dates and times. */
export const rawTypes: pg.CustomTypesConfig = (() => {
  const { INT8, NUMERIC, TIMESTAMPTZ, DATE } = pg.types.builtins;
  const types = new pg.TypeOverrides();
  types.setTypeParser(INT8, Number);
  types.setTypeParser(NUMERIC, Number);
  types.setTypeParser(TIMESTAMPTZ, toIsoText);
  types.setTypeParser(DATE, String);
  return types;
})();
