import { Text } from '@mantine/core';
import type { ChargeSavings } from '@voltrail/client';
import type { ReactNode } from 'react';
import { type Format, Loaded, Panel, useApi, useFormat } from '../../kit';

function explain(month: ChargeSavings, format: Format): string {
  const { runs, runs_left_out, energy_wh, solar_wh, cost, cost_if_immediate, fees } = month;
  const money = (amount: number): string => format.money(amount, month.currency);
  return [
    runs > 0 &&
      `${format.energy(energy_wh)} cost ${money(cost)}, against ${money(cost_if_immediate)} if charged at once.`,
    solar_wh > 0 && `The sun gave ${format.energy(solar_wh)} of it.`,
    `Tesla’s fees came to ${money(fees)}.`,
    runs_left_out > 0 && `For ${format.count(runs_left_out, 'charge')}, the energy or its price is unknown.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function Saving({ vehicleId }: { vehicleId: number }): ReactNode {
  const format = useFormat();
  const savings = useApi('chargePlanning.savings', { vehicle_id: vehicleId });
  const none = (
    <Text size="sm" c="dimmed">
      What the plan saves shows here once the car has charged by it and is unplugged.
    </Text>
  );
  const show = (month: ChargeSavings): ReactNode => (
    <div key={month.currency}>
      {month.runs > 0 && (
        <p className="charging-figure">
          <b>{format.money(Math.abs(month.saving), month.currency)}</b> {month.saving < 0 ? 'lost' : 'saved'},
          after fees
        </p>
      )}
      <Text size="sm" c="dimmed">
        {explain(month, format)}
      </Text>
    </div>
  );
  return (
    <Panel title="This month">
      <Loaded query={savings}>{(months) => (months.length === 0 ? none : months.map(show))}</Loaded>
    </Panel>
  );
}
