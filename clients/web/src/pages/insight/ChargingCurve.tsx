import { SegmentedControl } from '@mantine/core';
import { TimeChart } from '../../charts';
import { Loaded, Panel, useApi, useParam } from '../../kit';
import type { ScopeProps } from './VehiclePage';

const CHARGERS = [
  { value: 'dc', label: 'DC' },
  { value: 'ac', label: 'AC' },
];

export function ChargingCurve({ scope }: ScopeProps) {
  const [chosen, setCharger] = useParam('charger', 'dc');
  const charger = chosen === 'ac' ? 'ac' : 'dc';
  const query = useApi('battery.curve', { ...scope, charger_type: charger });
  return (
    <Panel
      title="Charging curve"
      actions={
        <SegmentedControl
          aria-label="Charger type"
          size="xs"
          data={CHARGERS}
          value={charger}
          onChange={setCharger}
        />
      }
    >
      <Loaded query={query} empty={`No ${charger.toUpperCase()} charges in this period.`}>
        {(points) => (
          <TimeChart
            label="Charging power by battery level"
            xLabel="Battery level (%)"
            x={points.map((point) => point.battery_level)}
            series={[
              { label: 'Median', quantity: 'power', values: points.map((point) => point.power_w) },
              { label: 'Highest', quantity: 'power', values: points.map((point) => point.max_power_w) },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
