import { Stack, Text } from '@mantine/core';
import { Bars } from '../../charts';
import { Empty, Loaded, Panel, useApi, useFormat } from '../../kit';
import { knownBars } from './knownBars';
import type { ScopeProps } from './VehiclePage';

export function ChargingLosses({ scope }: ScopeProps) {
  const format = useFormat();
  const query = useApi('battery.losses', scope);
  return (
    <Panel title="Charging losses">
      <Loaded query={query}>
        {(losses) =>
          losses.loss_percent === null ? (
            <Empty>No charge in this period reported both the energy drawn and the energy added.</Empty>
          ) : (
            <Stack>
              <Text>
                <b>{format.percent(losses.loss_percent)}</b> of the energy drawn did not reach the battery,
                over {format.count(losses.charge_count, 'AC charge')} that measured it.
              </Text>
              <Bars
                label="Charging losses"
                items={knownBars(
                  {
                    Drawn: losses.energy_drawn_wh,
                    Added: losses.energy_added_wh,
                    Lost: losses.energy_lost_wh,
                  },
                  format.energy,
                )}
              />
            </Stack>
          )
        }
      </Loaded>
    </Panel>
  );
}
