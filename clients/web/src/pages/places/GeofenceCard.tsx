import { Button, Group, Stack, Text } from '@mantine/core';
import type { Geofence, Tariff } from '@voltrail/client';
import type { ReactNode } from 'react';
import {
  ConfirmButton,
  DataTable,
  DeleteButton,
  type Format,
  FormButton,
  IfMayChange,
  labelIn,
  Panel,
  useAction,
  useFormat,
  WEEKDAYS,
} from '../../kit';
import { TARIFF_FIELDS } from './fields';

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

type Props = { geofence: Geofence; others: Geofence[]; onEdit: () => void };

export function GeofenceCard({ geofence, others: heirs, onEdit }: Props): ReactNode {
  const format = useFormat();
  const update = useAction('geofences.update', { success: 'Geofence saved' });
  const remove = useAction('geofences.delete', {
    success: 'Geofence deleted',
    removes: { geofence_id: geofence.id },
  });
  const geofence_id = geofence.id;
  const tariffs = geofence.tariffs ?? [];
  const withTariffs = (next: Tariff[]) => ({ geofence_id, tariffs: next.length ? next : null });
  // Unit prices often have fractions of a cent, which `money` would round away.
  const price = (amount: number): string =>
    Number(amount.toFixed(2)) === amount
      ? format.money(amount, geofence.currency)
      : `${format.number(amount, 4)} ${geofence.currency ?? ''}`.trim();
  const length = format.unit('elevation');
  const facts = [
    `${format.number(length.fromSi(geofence.radius), 0)} ${length.label} radius`,
    geofence.cost_per_kwh !== null && `${price(geofence.cost_per_kwh)} per kWh`,
    geofence.cost_per_minute !== null && `${price(geofence.cost_per_minute)} per minute`,
    geofence.session_fee !== null && `${price(geofence.session_fee)} per session`,
  ];
  const tariffActions = (tariff: Tariff): ReactNode => {
    const at = tariffs.indexOf(tariff);
    const others = tariffs.filter((other) => other !== tariff);
    return (
      <IfMayChange>
        <Group gap={4} justify="flex-end">
          {at > 0 && (
            <Button
              variant="subtle"
              size="xs"
              onClick={() => update.mutate(withTariffs([tariff, ...others]))}
            >
              Put first
            </Button>
          )}
          <FormButton
            subtle
            label="Edit tariff"
            fields={TARIFF_FIELDS}
            initial={tariff}
            submitLabel="Save"
            onSubmit={(values) =>
              update.mutateAsync(withTariffs(tariffs.map((old) => (old === tariff ? values : old))))
            }
          />
          <ConfirmButton
            danger
            question="Remove this tariff?"
            onConfirm={() => update.mutate(withTariffs(others))}
          >
            Remove
          </ConfirmButton>
        </Group>
      </IfMayChange>
    );
  };
  return (
    <Panel title={geofence.name}>
      <Stack gap="sm">
        <Text size="sm">{facts.filter(Boolean).join(' · ')}</Text>
        {tariffs.length > 0 && (
          <DataTable
            label={`Tariffs at ${geofence.name}`}
            rows={tariffs}
            columns={[
              { title: 'Tariff (first match wins)', cell: (tariff) => schedule(tariff, format) },
              { title: 'Per kWh', cell: (tariff) => price(tariff.cost_per_kwh), right: true },
              { title: 'Actions', cell: tariffActions, right: true },
            ]}
          />
        )}
        <IfMayChange>
          <Group gap="xs">
            <Button variant="subtle" size="xs" onClick={onEdit}>
              Edit
            </Button>
            <FormButton
              subtle
              label="Add tariff"
              title="Add a time-of-use tariff"
              fields={TARIFF_FIELDS}
              submitLabel="Add"
              onSubmit={(values) => update.mutateAsync(withTariffs([...tariffs, values]))}
            />
            <DeleteButton
              of={{ geofence_id }}
              question={`Delete ${geofence.name}? Its drives and charges stay, without its name and prices.`}
              others={heirs.map(({ id, name }) => ({ value: id, label: name }))}
              onDelete={(move_to) => remove.mutateAsync({ geofence_id, move_to })}
            />
          </Group>
        </IfMayChange>
      </Stack>
    </Panel>
  );
}
