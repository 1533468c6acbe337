import { Loader, Text } from '@mantine/core';
import type { Vehicle } from '@voltrail/client';
import { Zap } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useFormat } from '../../kit';
import { LOW_BATTERY_PERCENT } from './BatteryBar';
import { numberOf } from './readings';
import type { Remote } from './remote';
import { useSetting } from './use-setting';

export function Battery({ vehicle, remote }: { vehicle: Vehicle; remote: Remote }): ReactNode {
  const format = useFormat();
  const limit = useSetting(remote, 'ChargeLimitSoc', 'set_charge_limit', (percent) => ({ percent }));
  const drag = useRef<{ to?: number } | null>(null);
  const level = numberOf(remote.live, 'BatteryLevel') ?? vehicle.battery_level;
  const range = numberOf(remote.live, 'RatedRange') ?? vehicle.range_m;
  const distance = format.unit('distance');
  const isCharging = vehicle.state === 'charging';
  const limitText = limit.value === null ? 'unknown' : format.percent(limit.value);

  function move(to: number): void {
    if (!drag.current) return void limit.set(to);
    drag.current = { to };
    limit.preview(to);
  }
  function letGo(keep: boolean): void {
    const to = drag.current?.to;
    drag.current = null;
    if (to === undefined) return;
    if (keep) limit.set(to);
    else limit.preview(null);
  }

  return (
    <section className="car-card car-battery" aria-label="Battery" aria-busy={limit.isPending}>
      <div className="car-figures">
        {level === null ? (
          <Text c="dimmed">Battery unknown</Text>
        ) : (
          <span className="car-figure">{format.percent(level)}</span>
        )}
        {isCharging && <Zap className="car-bolt" size={18} aria-hidden />}
        {range !== null && (
          <Text c="dimmed">
            {format.number(distance.fromSi(range))} {distance.label}
          </Text>
        )}
        <Text size="sm" c="dimmed" ml="auto" component="div">
          {limit.isPending && <Loader size={12} mr={6} />}
          Limit <b>{limitText}</b>
        </Text>
      </div>
      <div className="car-gauge">
        <div className="car-track">
          {limit.value !== null && <div className="car-room" style={{ width: `${limit.value}%` }} />}
          <div
            className="car-level"
            data-low={(level !== null && level < LOW_BATTERY_PERCENT) || undefined}
            style={{ width: `${level ?? 0}%` }}
          />
        </div>
        {remote.mayCommand && (
          <input
            type="range"
            min={50}
            max={100}
            aria-label="Charge limit"
            aria-valuetext={limitText}
            data-unknown={limit.value === null || undefined}
            value={limit.value ?? 100}
            onChange={(event) => move(event.currentTarget.valueAsNumber)}
            onPointerDown={() => {
              drag.current = {};
            }}
            onPointerUp={() => letGo(true)}
            // The finger was scrolling the page.
            onPointerCancel={() => letGo(false)}
          />
        )}
      </div>
    </section>
  );
}
