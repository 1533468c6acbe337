import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Loaded, Panel, useApi, useFormat } from '../../kit';

export function Saving({ vehicleId }: { vehicleId: number }): ReactNode {
  const format = useFormat();
  const savings = useApi('chargePlanning.savings', { vehicle_id: vehicleId });
  return (
    <Panel title="This month">
      <Loaded query={savings}>
        {(rows) =>
          rows.length === 0 ? (
            <Text size="sm" c="dimmed">
              What the plan saves shows here once the car has charged by it.
            </Text>
          ) : (
            rows.map(({ currency, saving, runs, energy_wh, solar_wh, cost, cost_if_immediate, fees }) => (
              <div key={currency}>
                <p className="charging-figure">
                  <b>{format.money(Math.abs(saving), currency)}</b> {saving < 0 ? 'more' : 'saved'}, after
                  fees
                </p>
                <Text size="sm" c="dimmed">
                  {format.count(runs, 'charge')} took {format.energy(energy_wh)}
                  {solar_wh > 0 && `, ${format.energy(solar_wh)} of it from the sun,`} for{' '}
                  {format.money(cost, currency)}, and {format.money(fees, currency)} in Tesla’s fees. Charging
                  at once would have cost {format.money(cost_if_immediate, currency)}.
                </Text>
              </div>
            ))
          )
        }
      </Loaded>
    </Panel>
  );
}
