import { Stack, Text } from '@mantine/core';
import type { SignalDefinition } from '@voltrail/client';
import { TimeChart } from '../../charts';
import { DataTable, Loaded, Panel, Stats, useApi, useFormat } from '../../kit';
import { quantityOf } from './signalUnits';
import type { ScopeProps } from './VehiclePage';

const CHART_POINTS = 1000;
const TABLE_ROWS = 50;

export function SignalHistory({ scope, signal }: ScopeProps & { signal: SignalDefinition }) {
  const format = useFormat();
  const quantity = quantityOf(signal);
  // Thinning keeps extremes, which only numbers have.
  const size = signal.type === 'number' ? { points: CHART_POINTS } : { limit: TABLE_ROWS };
  const query = useApi('signals.history', { ...scope, field: signal.name, ...size });
  const show = (value: unknown): string => {
    if (value === null || value === undefined) return '–';
    if (typeof value === 'boolean') return value ? 'Yes' : 'No';
    if (typeof value === 'object')
      return Object.entries(value)
        .map(([name, part]) => `${name}: ${String(part)}`)
        .join(', ');
    if (typeof value !== 'number') return String(value);
    if (quantity) return format[quantity](value);
    if (signal.unit === 's') return format.duration(value);
    return `${format.number(value, Number.isInteger(value) ? 0 : 3)} ${signal.unit ?? ''}`.trim();
  };
  return (
    <Loaded query={query} empty={`The car did not report ${signal.name} in this period.`}>
      {(rows) => {
        const readings = [...rows].sort((a, b) => Date.parse(a.ts) - Date.parse(b.ts));
        const values = readings.map(({ value }) => (typeof value === 'number' ? value : null));
        const numbers = values.filter((value) => value !== null);
        const last = readings.at(-1);
        if (numbers.length === 0) {
          return (
            <Panel title={`${signal.name}: last readings`}>
              <DataTable
                label={signal.name}
                rows={readings.slice(-TABLE_ROWS).reverse()}
                columns={[
                  { title: 'Time', cell: (reading) => format.dateTime(reading.ts) },
                  { title: 'Value', cell: (reading) => show(reading.value) },
                ]}
              />
            </Panel>
          );
        }
        return (
          <Stack>
            <Stats
              items={[
                { label: 'Last', value: show(last?.value), hint: last && format.dateTime(last.ts) },
                { label: 'Lowest', value: show(Math.min(...numbers)) },
                { label: 'Highest', value: show(Math.max(...numbers)) },
              ]}
            />
            <Panel title={signal.name}>
              <TimeChart
                label={signal.name}
                height={360}
                x={readings.map(({ ts }) => ts)}
                series={[
                  { label: signal.name, values, ...(quantity ? { quantity } : { unit: signal.unit ?? '' }) },
                ]}
              />
              <Text size="sm" c="dimmed">
                Long periods are thinned to {format.number(CHART_POINTS, 0)} points, keeping the highs and
                lows.
              </Text>
            </Panel>
          </Stack>
        );
      }}
    </Loaded>
  );
}
