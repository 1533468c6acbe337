import { Text } from '@mantine/core';
import type { ChargingSession } from '@voltrail/client';
import { DataTable, Panel, sentence, useFormat } from '../../kit';

export function ChargeBill({ charge }: { charge: ChargingSession }) {
  const format = useFormat();
  const { billed_site_name, billed_energy_wh, billed_fees } = charge;
  if (!billed_fees) return null;
  const summary = [
    billed_site_name,
    billed_energy_wh !== null && `${format.energy(billed_energy_wh)} billed`,
  ];
  return (
    <Panel title="Tesla's bill">
      <Text>{summary.filter(Boolean).join(' · ')}</Text>
      <DataTable
        label="Fees"
        rows={billed_fees}
        columns={[
          { title: 'Fee', cell: ({ type }) => sentence(type ?? 'other') },
          {
            title: 'For',
            right: true,
            cell: ({ energy_wh, duration_s }) =>
              energy_wh === null ? format.duration(duration_s) : format.energy(energy_wh),
          },
          { title: 'Amount', right: true, cell: ({ amount, currency }) => format.money(amount, currency) },
        ]}
      />
    </Panel>
  );
}
