import { Box, ColorSwatch, Group, Stack, Text } from '@mantine/core';
import { useFormat } from '../../kit';

export interface Share {
  label: string;
  wh: number;
  color: string;
  /** Shown after the label. */
  note?: string | undefined;
}

const fill = (color: string): string => `var(--mantine-color-${color}-6)`;

function Band({ shares }: { shares: Share[] }) {
  return (
    <Group aria-hidden gap={2} wrap="nowrap" style={{ borderRadius: 6, overflow: 'hidden' }}>
      {shares.map(({ label, wh, color }) => (
        <Box key={label} title={label} h={36} miw={2} bg={fill(color)} flex={`${wh} 1 0`} />
      ))}
    </Group>
  );
}

function Legend({ title, shares }: { title: string; shares: Share[] }) {
  const format = useFormat();
  const total = shares.reduce((sum, { wh }) => sum + wh, 0);
  return (
    <Stack gap={4}>
      <Text size="sm" c="dimmed">
        {title}
      </Text>
      <Stack component="ul" aria-label={title} gap={4} p={0} m={0}>
        {shares.map(({ label, wh, color, note }) => (
          <Group component="li" key={label} gap="xs" wrap="nowrap">
            <ColorSwatch
              aria-hidden
              color={fill(color)}
              size={14}
              radius="sm"
              withShadow={false}
              flex="none"
            />
            <Text size="sm" flex={1}>
              {label}{' '}
              <Text span size="xs" c="dimmed">
                {note}
              </Text>
            </Text>
            <Text size="sm" fw={600} flex="none">
              {format.energy(wh)}
            </Text>
            <Text size="sm" c="dimmed" w={48} ta="right" flex="none">
              {format.percent((100 * wh) / total)}
            </Text>
          </Group>
        ))}
      </Stack>
    </Stack>
  );
}

/** Two bands of one length: where the energy came from, above where it went. */
export function EnergyFlow({ sources, uses }: { sources: Share[]; uses: Share[] }) {
  return (
    <Stack gap="sm" maw={720}>
      <Legend title="Came from" shares={sources} />
      <Stack gap={4}>
        <Band shares={sources} />
        <Band shares={uses} />
      </Stack>
      <Legend title="Went to" shares={uses} />
    </Stack>
  );
}
