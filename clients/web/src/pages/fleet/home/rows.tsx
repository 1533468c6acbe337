import { Checkbox, Text } from '@mantine/core';
import type { Vehicle, VehicleAttention } from '@voltrail/client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { carName, StateBadge, useFormat, useLevel } from '../../../kit';
import { whyOf } from './reasons';
import type { Selection } from './Selection';

type RowProps = {
  id: number;
  name: string;
  detail: ReactNode;
  level: Vehicle['level'] | undefined;
  /** Without one, there is nothing to tick. */
  selection: Selection | undefined;
  children?: ReactNode;
};

function Row({ id, name, detail, level, selection, children }: RowProps): ReactNode {
  return (
    <li className="car-row">
      {selection && (
        <label className="car-tick" htmlFor={`tick-${id}`}>
          {level && level !== 'viewer' && (
            <Checkbox
              id={`tick-${id}`}
              aria-label={`Select ${name}`}
              checked={selection.ids.has(id)}
              onChange={() => selection.toggle(id)}
            />
          )}
        </label>
      )}
      <Link href={`/vehicles/${id}`}>
        <div style={{ flex: 1, minWidth: 0 }}>
          <Text fw={600} truncate className="car-name">
            {name}
          </Text>
          {detail}
        </div>
        {children}
      </Link>
    </li>
  );
}

type CarProps = { car: Vehicle; selection?: Selection; withOdometer: boolean };

export function CarRow({ car, selection, withOdometer }: CarProps): ReactNode {
  const format = useFormat();
  const facts = [
    withOdometer && format.distance(car.odometer_m),
    ...Object.values(car.labels).slice(0, 2),
    car.display_name && `…${car.vin.slice(-6)}`,
    car.last_seen_at ? format.ago(car.last_seen_at) : 'no signal yet',
  ];
  const detail = (
    <Text size="sm" c="dimmed" truncate>
      {facts.filter(Boolean).join(' · ')}
    </Text>
  );
  return (
    <Row id={car.id} name={carName(car)} level={car.level} {...{ detail, selection }}>
      <div className="car-figures">
        <StateBadge state={car.state} />
        <div style={{ minWidth: 64, textAlign: 'right' }}>
          <Text fw={600}>{format.percent(car.battery_level)}</Text>
          {car.range_m !== null && (
            <Text size="xs" c="dimmed" visibleFrom="xs">
              {format.distance(car.range_m)}
            </Text>
          )}
        </div>
      </div>
    </Row>
  );
}

export function AttentionRow({
  car,
  selection,
}: {
  car: VehicleAttention;
  selection?: Selection;
}): ReactNode {
  const format = useFormat();
  const level = useLevel(selection && car.vehicle_id);
  const detail = (
    <Text size="sm" className="car-warning">
      {whyOf(car, format)}
    </Text>
  );
  return <Row id={car.vehicle_id} name={car.name} {...{ detail, level, selection }} />;
}
