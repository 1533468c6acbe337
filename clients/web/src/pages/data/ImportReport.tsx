import { Alert, Stack, Text, Title } from '@mantine/core';
import type { Output } from '@voltrail/client';
import { DataTable, PagedTable, useFormat } from '../../kit';

type Report = NonNullable<Output<'imports.get'>['report']>;

function Reconciliation({ vehicle }: { vehicle: Report['vehicles'][number] }) {
  const format = useFormat();
  const { source, ours } = vehicle;
  const name = vehicle.name ? `${vehicle.name} (${vehicle.vin})` : vehicle.vin;
  const figures = [
    { title: 'Drives', key: 'drives', show: format.number },
    { title: 'Distance', key: 'distance_m', show: format.distance },
    { title: 'Charges', key: 'charges', show: format.number },
    { title: 'Energy added', key: 'energy_added_wh', show: format.energy },
  ] as const;
  return (
    <Stack gap={4}>
      <Title order={3} size="h6">
        {name}, {format.date(vehicle.from)} to {format.date(vehicle.to)}
      </Title>
      <DataTable
        label={`Reconciliation of ${name}`}
        rows={figures}
        columns={[
          { title: 'Figure', cell: ({ title }) => title },
          { title: 'Source', right: true, cell: ({ key, show }) => show(source[key]) },
          { title: 'Voltrail', right: true, cell: ({ key, show }) => show(ours?.[key]) },
        ]}
      />
      {ours && ours.gaps + ours.inferred_charges > 0 && (
        <Text size="sm" c="dimmed">
          Not counted above: {ours.gaps} gaps of {format.distance(ours.gap_distance_m)}, and{' '}
          {ours.inferred_charges} inferred charges of {format.energy(ours.inferred_energy_wh)}.
        </Text>
      )}
    </Stack>
  );
}

export function ImportReport({ report, dryRun }: { report: Report; dryRun: boolean }) {
  const { vehicles, geofences, costs, addresses, tags = 0, warnings, unknown_fields } = report;
  const remarks = [
    ...warnings,
    ...unknown_fields.map(
      ({ field, count, resembles }) =>
        `${count} signals have the unknown field ${field}.${resembles ? ` Did you mean ${resembles}?` : ''}`,
    ),
  ];
  return (
    <>
      {vehicles.map((vehicle) => (
        <Reconciliation key={vehicle.vin} vehicle={vehicle} />
      ))}
      {geofences + costs + addresses + tags > 0 && (
        <Text size="sm">
          {dryRun ? 'Found' : 'Added'} {geofences} geofences, {costs} costs{tags > 0 && `, ${tags} tags`} and{' '}
          {addresses} addresses.
        </Text>
      )}
      {[...new Set(remarks)].map((remark) => (
        <Alert key={remark} color="yellow">
          {remark}
        </Alert>
      ))}
    </>
  );
}

export function RefusedRows({ importId }: { importId: number }) {
  return (
    <PagedTable
      label="Refused rows"
      path="imports.refusals"
      filter={{ import_id: importId }}
      empty="No refused rows are listed."
      columns={[
        { title: 'Refused row', cell: (row) => row.where },
        { title: 'Reason', cell: (row) => row.reason },
      ]}
    />
  );
}
