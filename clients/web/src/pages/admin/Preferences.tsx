import type { Settings } from '@voltrail/client';
import {
  chosenUnits,
  type Field,
  Form,
  intlOptions,
  numberOf,
  Panel,
  UNIT_CHOICES,
  type Unit,
  type UnitSetting,
  useAction,
  writeNumber,
} from '../../kit';

function unitField<Name extends UnitSetting>(name: Name, label: string) {
  const units: Record<string, Unit> = UNIT_CHOICES[name];
  const options = Object.entries(units).map(([value, unit]) => ({ value, label: unit.label }));
  return { name, label, type: 'select', options, required: true } as const satisfies Field;
}

const UNIT_FIELDS = [
  unitField('distance_unit', 'Distance'),
  unitField('temperature_unit', 'Temperature'),
  unitField('pressure_unit', 'Tyre pressure'),
  unitField('consumption_unit', 'Consumption'),
] as const;

export function Preferences({ stored }: { stored: Settings }) {
  const update = useAction('settings.update', { success: 'Settings saved' });
  const { timezone, currency, electricity_price } = stored;
  const charge_window_fee = numberOf(stored.charge_window_fee);
  return (
    <Panel title="Preferences">
      <Form
        fields={[
          ...UNIT_FIELDS,
          {
            name: 'timezone',
            label: 'Time zone',
            type: 'select',
            required: true,
            options: intlOptions('timeZone', timezone),
          },
          { name: 'currency', label: 'Currency', type: 'currency', required: true },
          {
            name: 'electricity_price',
            label: 'Electricity price per kWh',
            type: 'number',
            min: 0,
            max: 1_000_000,
            hint: 'For charges with no bill and no price at their place',
          },
          {
            name: 'charge_window_fee',
            label: 'Fee for each pause in planned charging',
            type: 'number',
            min: 0,
            hint: `What Tesla bills to stop and start again, in your prices’ currency. ${writeNumber(0.02)} if empty`,
          },
        ]}
        initial={{ ...chosenUnits(stored), timezone, currency, electricity_price, charge_window_fee }}
        columns={2}
        submitLabel="Save preferences"
        onSubmit={(_, changes) => update.mutateAsync(changes)}
      />
    </Panel>
  );
}
