import { z } from 'zod';
import type { SignalType } from '../../../domain/signals/catalogue.js';
import { DOORS, TIRES } from '../../../domain/signals/compounds.js';
import { SIGNALS } from '../../../domain/signals/index.js';
import { Timestamp, type View } from '../../../platform/procedure/index.js';

/** `Soc` gives `soc`, and `ACChargingPower` gives `acChargingPower`. */
const lowerFirst = (name: string): string =>
  name.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase());

function flags(names: readonly string[], id: string, description: string): z.ZodType {
  const shape = Object.fromEntries(names.map((name) => [lowerFirst(name), z.boolean()]));
  const rename = (value: unknown): unknown =>
    Object.fromEntries(Object.entries(value ?? {}).map(([name, flag]) => [lowerFirst(name), flag]));
  return z.preprocess(rename, z.object(shape).meta({ id, description }));
}

/** A value that the car marks as invalid, or that is of another type, is null. */
const orNull = (schema: z.ZodType): z.ZodType => schema.nullable().catch(null);

const Coordinates = z
  .object({ latitude: z.number(), longitude: z.number() })
  .meta({ id: 'Coordinates', description: 'A point on the map, in degrees' });

function liveValues(): z.ZodType {
  const reading = (name: string, value: z.ZodType): z.ZodType =>
    z.object({ ts: Timestamp, value: orNull(value) }).meta({
      id: `Live${name}`,
      description: `The newest value of a ${name.toLowerCase()} signal, and when the car measured it`,
    });
  const [number, text] = [reading('Number', z.number()), reading('Text', z.string())];
  const readings: Partial<Record<SignalType, z.ZodType>> = {
    number,
    string: text,
    enum: text,
    boolean: reading('Boolean', z.boolean()),
    location: reading('Location', Coordinates),
    doors: reading('Doors', flags(DOORS, 'OpenDoors', 'Which doors and trunks are open')),
    tires: reading('Tires', flags(TIRES, 'FlaggedTires', 'Which tyres a warning is about')),
  };
  const mixed = reading('Mixed', z.unknown());
  const fields = [...SIGNALS.values()].map(({ name, type, unit }) => [
    lowerFirst(name),
    (readings[type] ?? mixed).optional().describe(`The signal \`${name}\`${unit ? `, in ${unit}` : ''}`),
  ]);
  return z.object(Object.fromEntries(fields)).meta({
    id: 'LiveValues',
    description: 'Each signal of the catalogue, in SI units. One that the car has never sent is null',
  });
}

export const liveView: View = {
  field: 'values',
  description: 'The signals of the catalogue, typed. `signals` also has any others that the car sends',
  schema: liveValues,
  read: (signals) =>
    Object.fromEntries(
      Object.entries(signals as object)
        .filter(([name]) => SIGNALS.has(name))
        .map(([name, reading]) => [lowerFirst(name), reading]),
    ),
};

const SignalValue = z
  .object({
    number: orNull(z.number()),
    text: orNull(z.string()),
    boolean: orNull(z.boolean()),
    location: orNull(Coordinates),
  })
  .meta({ id: 'SignalValue', description: "A signal's value under its type. The other fields are null" });

export const valueView: View = {
  field: 'typed_value',
  description: 'The value by its type. Flags, such as those of the doors, are only in `value`',
  schema: () => SignalValue,
  read: (value) => ({ number: value, text: value, boolean: value, location: value }),
};
