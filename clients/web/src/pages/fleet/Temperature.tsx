import { ActionIcon, Loader, Text } from '@mantine/core';
import { Minus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFormat } from '../../kit';
import { numberOf } from './readings';
import type { Remote } from './remote';
import { useSetting } from './use-setting';

/** In °C: the ends of the car's own dial, and where to begin when its setting is unknown. */
const [COLDEST, WARMEST, USUAL] = [15, 28, 21];

export function Temperature({ remote }: { remote: Remote }): ReactNode {
  const format = useFormat();
  const wanted = useSetting(remote, 'HvacLeftTemperatureRequest', 'set_temps', (driver_temp) => ({
    driver_temp,
  }));
  const { fromSi, toSi, label: unit } = format.unit('temperature');
  const step = unit === '°F' ? 1 : 0.5;

  function stepper(direction: 1 | -1, label: string, icon: ReactNode): ReactNode {
    const shown = Math.round(fromSi(wanted.value ?? USUAL) / step) * step;
    const stepped = Math.round(toSi(shown + direction * step) * 10) / 10;
    const isAtEnd = direction > 0 ? stepped > WARMEST : stepped < COLDEST;
    return (
      remote.mayCommand && (
        <ActionIcon
          size={44}
          radius="xl"
          variant="default"
          aria-label={label}
          disabled={isAtEnd}
          onClick={() => wanted.set(Math.min(WARMEST, Math.max(COLDEST, stepped)))}
        >
          {icon}
        </ActionIcon>
      )
    );
  }
  const measured = (field: string): string => format.temperature(numberOf(remote.live, field));

  return (
    <section className="car-card car-temperature" aria-label="Temperature" aria-busy={wanted.isPending}>
      <Text size="sm" c="dimmed" mr="auto">
        Inside <b>{measured('InsideTemp')}</b>
        <br />
        Outside <b>{measured('OutsideTemp')}</b>
      </Text>
      {stepper(-1, 'Cooler', <Minus size={18} />)}
      <output>
        <Text component="span" size="xs" c="dimmed">
          {wanted.isPending && <Loader size={10} mr={4} />}
          Set to{' '}
        </Text>
        {format.temperature(wanted.value)}
      </output>
      {stepper(1, 'Warmer', <Plus size={18} />)}
    </section>
  );
}
