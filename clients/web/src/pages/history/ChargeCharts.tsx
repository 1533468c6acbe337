import { SimpleGrid, Stack, Text } from '@mantine/core';
import type { ChargingReading, ChargingSession } from '@voltrail/client';
import { useCallback, useMemo, useState } from 'react';
import { TimeChart, useBreaks } from '../../charts';
import { Empty, Panel, useFormat } from '../../kit';

const CHARTS = [
  { label: 'Power', field: 'charger_power', quantity: 'power' },
  { label: 'Battery', field: 'battery_level', quantity: 'percent' },
  { label: 'Voltage', field: 'voltage', unit: 'V' },
  { label: 'Current', field: 'current', unit: 'A' },
] as const;

/** The strongest reading at each battery level, in rising order of level. */
function curveOf(readings: ChargingReading[]) {
  const peaks = new Map<number, { level: number; power: number; index: number }>();
  readings.forEach(({ battery_level: level, charger_power: power }, index) => {
    // The 0 at the end of a charge is no part of its curve.
    if (level === null || !power) return;
    if (power > (peaks.get(level)?.power ?? -Infinity)) peaks.set(level, { level, power, index });
  });
  return [...peaks.values()].sort((a, b) => a.level - b.level);
}

export function ChargeCharts({ charge, readings }: { charge: ChargingSession; readings: ChargingReading[] }) {
  const breaks = useBreaks(charge);
  const format = useFormat();
  const [index, setIndex] = useState<number | null>(null);
  const curve = useMemo(() => curveOf(readings), [readings]);
  const onCurve = useCallback(
    (at: number | null) => setIndex(at === null ? null : (curve[at]?.index ?? null)),
    [curve],
  );
  const charts = useMemo(() => {
    const x = readings.map((reading) => reading.timestamp);
    return CHARTS.filter(({ field }) => readings.some((reading) => reading[field] !== null)).map(
      ({ field, ...series }) => (
        <TimeChart
          key={field}
          label={series.label}
          x={x}
          steps
          breaks={breaks}
          height={140}
          sync="charge"
          onCursor={setIndex}
          series={[{ ...series, values: readings.map((reading) => reading[field]) }]}
        />
      ),
    );
  }, [readings, breaks]);
  const curveChart = useMemo(
    () => (
      <TimeChart
        label="Power by battery level"
        height={320}
        x={curve.map((point) => point.level)}
        xLabel="Battery (%)"
        onCursor={onCurve}
        series={[{ label: 'Power', quantity: 'power', values: curve.map((point) => point.power) }]}
      />
    ),
    [curve, onCurve],
  );
  const reading = index === null ? undefined : readings[index];
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Panel title="Charging curve">
        {curve.length > 1 ? curveChart : <Empty>Too few readings for a curve.</Empty>}
        <Text size="sm" c="dimmed" mt="xs">
          {reading
            ? `${format.time(reading.timestamp)} · ${format.percent(reading.battery_level)} · ${format.power(reading.charger_power)}`
            : 'Point at any chart to read that moment.'}
        </Text>
      </Panel>
      <Panel title="Over time">
        <Stack gap="xs">{charts}</Stack>
      </Panel>
    </SimpleGrid>
  );
}
