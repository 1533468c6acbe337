import { Button, Group } from '@mantine/core';
import type { Tariff } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  ConfirmButton,
  DataTable,
  type Format,
  FormButton,
  IfMayChange,
  labelIn,
  sentence,
  useFormat,
  WEEKDAYS,
} from '../../kit';
import { TARIFF_FIELDS } from './fields';

/** A place's tariffs, or a feed's surcharges. */
export type TariffList = {
  noun: 'tariff' | 'surcharge';
  tariffs: Tariff[];
  save: (tariffs: Tariff[] | null) => Promise<unknown>;
};

function schedule({ start_time, end_time, weekdays, valid_from, valid_to }: Tariff, format: Format): string {
  return [
    start_time || end_time ? `${start_time ?? '00:00'}–${end_time ?? '24:00'}` : 'All day',
    weekdays?.map((day) => labelIn(WEEKDAYS, day)).join(' '),
    valid_from && `from ${format.date(valid_from)}`,
    valid_to && `until ${format.date(valid_to)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Unit prices often have fractions of a cent, which `money` would round away. */
export function exactPrice(amount: number, currency: string | null, format: Format): string {
  return Number(amount.toFixed(2)) === amount
    ? format.money(amount, currency)
    : `${format.number(amount, 4)} ${currency ?? ''}`.trim();
}

export function TariffTable({
  noun,
  tariffs,
  save,
  label,
  currency,
}: TariffList & { label: string; currency: string | null }): ReactNode {
  const format = useFormat();
  // The action has shown its error already.
  const saveQuietly = (next: Tariff[]): Promise<unknown> => save(next.length ? next : null).catch(() => {});
  const actions = (tariff: Tariff): ReactNode => {
    const others = tariffs.filter((other) => other !== tariff);
    return (
      <IfMayChange>
        <Group gap={4} justify="flex-end">
          {tariff !== tariffs[0] && (
            <Button variant="subtle" size="xs" onClick={() => saveQuietly([tariff, ...others])}>
              Put first
            </Button>
          )}
          <FormButton
            subtle
            label={`Edit ${noun}`}
            fields={TARIFF_FIELDS}
            initial={tariff}
            submitLabel="Save"
            onSubmit={(values) => save(tariffs.map((old) => (old === tariff ? values : old)))}
          />
          <ConfirmButton danger question={`Remove this ${noun}?`} onConfirm={() => saveQuietly(others)}>
            Remove
          </ConfirmButton>
        </Group>
      </IfMayChange>
    );
  };
  if (tariffs.length === 0) return null;
  return (
    <DataTable
      label={label}
      rows={tariffs}
      columns={[
        { title: `${sentence(noun)} (first match wins)`, cell: (tariff) => schedule(tariff, format) },
        {
          title: 'Per kWh',
          cell: (tariff) => exactPrice(tariff.cost_per_kwh, currency, format),
          right: true,
        },
        { title: 'Actions', cell: actions, right: true },
      ]}
    />
  );
}

export function AddTariff({ noun, tariffs, save }: TariffList): ReactNode {
  return (
    <FormButton
      subtle
      label={`Add ${noun}`}
      title={`Add a time-of-use ${noun}`}
      fields={TARIFF_FIELDS}
      submitLabel="Add"
      onSubmit={(values) => save([...tariffs, values])}
    />
  );
}
