import './bands.css';
import { Group, Stack, Text } from '@mantine/core';
import { type PointerEvent, type ReactNode, useState } from 'react';
import { useFormat } from '../kit';

export interface Band {
  /** In the owner's words. */
  state: string;
  from: string;
  to: string;
}

interface Props {
  label: string;
  /** What no band covers is unknown, and stays blank. */
  bands: Band[];
  /** Short bands were left out, so their times cannot be added up. */
  thinned?: boolean;
  span: { from: string; to: string };
}

const WIDTH = 1000;
const LANES = 12;

/** When each state held: a lane for each, so that no colour has to be told from another. */
export function StateBands({ label, bands, span, thinned }: Props): ReactNode {
  const format = useFormat();
  const [cursor, setCursor] = useState<number | null>(null);
  const [start, end] = [Date.parse(span.from), Date.parse(span.to)];
  const xOf = (at: number): number => (WIDTH * (at - start)) / (end - start || 1);
  const timed = bands.map((band) => ({ ...band, start: Date.parse(band.from), end: Date.parse(band.to) }));
  const lanes = [...new Set(bands.map(({ state }) => state))]
    .map((state) => {
      const own = timed.filter((band) => band.state === state);
      return { state, own, ms: own.reduce((sum, band) => sum + band.end - band.start, 0) };
    })
    .sort((a, b) => b.ms - a.ms);
  const pointed =
    cursor === null ? undefined : timed.find((band) => band.start <= cursor && cursor < band.end);
  function point({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    setCursor(start + ((clientX - left) / width) * (end - start));
  }
  return (
    <Stack component="figure" aria-label={label} gap={6} m={0} onPointerMove={point} onPointerDown={point}>
      {lanes.slice(0, LANES).map(({ state, own, ms }) => (
        <div key={state}>
          <Group justify="space-between" wrap="nowrap">
            <Text size="sm" truncate>
              {state}
            </Text>
            <Text size="sm" c="dimmed" flex="none">
              {!thinned && format.duration(ms / 1000)}
            </Text>
          </Group>
          <svg aria-hidden="true" viewBox={`0 0 ${WIDTH} 1`} preserveAspectRatio="none" className="lane">
            <path
              d={own
                .map(
                  (band) =>
                    `M${xOf(band.start)} 0h${Math.max(1, xOf(band.end) - xOf(band.start))}v1H${xOf(band.start)}z`,
                )
                .join('')}
            />
            {cursor !== null && <line x1={xOf(cursor)} x2={xOf(cursor)} y2={1} />}
          </svg>
        </div>
      ))}
      <Group justify="space-between" c="dimmed" fz="xs">
        <span>{format.dateTime(span.from)}</span>
        <span>{format.dateTime(span.to)}</span>
      </Group>
      <Text size="xs" ta="center" mih="1lh">
        {pointed && `${pointed.state}: ${format.dateTime(pointed.from)} to ${format.dateTime(pointed.to)}`}
        {cursor !== null && !pointed && 'Nothing is known of this time.'}
      </Text>
      {lanes.length > LANES && (
        <Text size="xs" c="dimmed">
          The {LANES} that lasted longest, of {format.number(lanes.length)}.
        </Text>
      )}
    </Stack>
  );
}
