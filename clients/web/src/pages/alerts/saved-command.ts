// A command as a rule or an automation holds it, with one of the user's places for its coordinates.
import type { Geofence } from '@voltrail/client';
import { type Field, type Format, type FormValues, recordOf } from '../../kit';
import { commandFields, commandInput, commandValues, describeCommand } from '../fleet/command-form';
import { namedOptions } from './form-values';
import type { Choices } from './use-choices';

function placeAt(params: unknown, geofences: Geofence[]): Geofence | undefined {
  const { lat, lon } = recordOf(params);
  return geofences.find(({ latitude, longitude }) => latitude === lat && longitude === lon);
}

export function savedCommandFields(prefix: string, { commands, geofences }: Choices): Field[] {
  return commandFields(prefix, commands).flatMap((field): Field[] => {
    const [, stem, axis] = /^(.*_)(lat|lon)$/.exec(field.name) ?? [];
    if (!stem || geofences.length === 0) return [field];
    const name = `${stem}place`;
    const typed = { ...field, when: (values: FormValues) => !values[name] && (field.when?.(values) ?? true) };
    const options = namedOptions(geofences);
    return axis === 'lon'
      ? [typed]
      : [{ name, label: 'Place', type: 'select', options, none: 'Elsewhere', when: field.when }, typed];
  });
}

export function savedCommandValues(prefix: string, saved: unknown, { geofences }: Choices): FormValues {
  const values = commandValues(prefix, saved);
  const place = placeAt(recordOf(saved).params, geofences);
  return { ...values, [`${prefix}${values[`${prefix}command`]}_place`]: place?.id };
}

export function savedCommandInput(
  prefix: string,
  values: FormValues,
  { commands, geofences }: Choices,
): ReturnType<typeof commandInput> {
  const stem = `${prefix}${values[`${prefix}command`]}_`;
  const place = geofences.find(({ id }) => id === values[`${stem}place`]);
  const coordinates = place && { [`${stem}lat`]: place.latitude, [`${stem}lon`]: place.longitude };
  return commandInput(prefix, commands, { ...values, ...coordinates });
}

export function describeSavedCommand(
  command: string,
  params: unknown,
  { geofences }: Choices,
  format: Format,
): string {
  const place = placeAt(params, geofences);
  if (!place) return describeCommand(command, params, format);
  return `${describeCommand(command, { ...recordOf(params), lat: null, lon: null }, format)} (${place.name})`;
}
