import { ENUMS, type EnumName } from './enums.js';
import { FIELDS, type FieldRow, type PlainType } from './fields.js';
import { type SourceUnit, UNITS } from './units.js';

export type SignalType = PlainType | 'enum';
export type SignalGroup = keyof typeof FIELDS;

export interface SignalSpec {
  readonly name: string;
  readonly type: SignalType;
  readonly group: SignalGroup;
  /** The SI unit that is stored and served. Null for a count, a level, or where the vendor states none. */
  readonly unit: string | null;
  /** The unit that the car sends, and that `decodeValue` expects. */
  readonly sourceUnit: SourceUnit | null;
  readonly enumName: EnumName | null;
  /** The known values of an enum, as stored. Newer firmware may add others. */
  readonly values: readonly string[];
  /** Where `vehicle_data` has this reading: one path, or one for each member of a compound value. */
  readonly polledPaths: readonly string[];
}

const isUnit = (kind: string): kind is SourceUnit => kind in UNITS;
const isEnum = (kind: string): kind is EnumName => kind in ENUMS;

function toSpec(name: string, group: SignalGroup, [kind, ...polledPaths]: FieldRow): SignalSpec {
  const plain = { name, group, unit: null, sourceUnit: null, enumName: null, values: [], polledPaths };
  if (isUnit(kind)) return { ...plain, type: 'number', unit: UNITS[kind].unit, sourceUnit: kind };
  if (isEnum(kind)) return { ...plain, type: 'enum', enumName: kind, values: ENUMS[kind][0].split(/\s+/) };
  return { ...plain, type: kind, unit: kind === 'location' ? 'deg' : null };
}

/** Every known field by name. The car's alerts and errors are named after themselves, so they are not here. */
export const SIGNALS: ReadonlyMap<string, SignalSpec> = new Map(
  (Object.keys(FIELDS) as SignalGroup[]).flatMap((group) =>
    Object.entries<FieldRow>(FIELDS[group]).map(([name, row]) => [name, toSpec(name, group, row)] as const),
  ),
);
