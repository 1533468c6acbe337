import { Text } from '@mantine/core';
import type { ChargingSession, Drive } from '@voltrail/client';
import type { ReactNode } from 'react';
import { type Column, useFleet, useFormat, VehicleName } from '../../kit';
import { journey, levelChange, ratio } from './figures';

type Dated = { vehicle_id: number; started_at: string };

/** On a phone it names the car too, for which there is no column. */
export function When({ record, withCar }: { record: Dated; withCar: boolean }): ReactNode {
  return (
    <>
      {useFormat().dateTime(record.started_at)}
      {withCar && (
        <Text span inherit hiddenFrom="sm">
          {' '}
          · <VehicleName id={record.vehicle_id} />
        </Text>
      )}
    </>
  );
}

export function carColumn<Row extends Dated>(withCar: boolean): Column<Row>[] {
  return withCar ? [{ title: 'Car', wide: true, cell: (row) => <VehicleName id={row.vehicle_id} /> }] : [];
}

export function useDriveColumns(): Column<Drive>[] {
  const format = useFormat();
  const withCar = !useFleet().only;
  return [
    { title: 'Drive', cell: journey, under: (drive) => <When record={drive} withCar={withCar} /> },
    ...carColumn<Drive>(withCar),
    { title: 'Battery', right: true, wide: true, cell: levelChange },
    {
      title: 'Energy',
      right: true,
      wide: true,
      cell: (drive) => format.energy(drive.energy_used_wh),
      under: (drive) => format.efficiency(ratio(drive.energy_used_wh, drive.distance_m)),
    },
    { title: 'Top speed', right: true, wide: true, cell: (drive) => format.speed(drive.max_speed_mps) },
    {
      title: 'Distance',
      right: true,
      cell: (drive) => format.distance(drive.distance_m),
      under: (drive) => format.duration(drive.duration_s),
    },
  ];
}

export function useChargeColumns(): Column<ChargingSession>[] {
  const format = useFormat();
  const withCar = !useFleet().only;
  return [
    {
      title: 'Charge',
      cell: (charge) => charge.place ?? 'Unnamed place',
      under: (charge) => <When record={charge} withCar={withCar} />,
    },
    ...carColumn<ChargingSession>(withCar),
    { title: 'Battery', right: true, wide: true, cell: levelChange },
    {
      title: 'Peak power',
      right: true,
      wide: true,
      cell: (charge) => format.power(charge.max_power_w),
      under: (charge) => (charge.inferred ? 'Inferred' : charge.charger_type?.toUpperCase()),
    },
    {
      title: 'Added',
      right: true,
      cell: (charge) => format.energy(charge.energy_added_wh),
      under: (charge) => (charge.ended_at ? format.duration(charge.duration_s) : 'Charging'),
    },
    {
      title: 'Cost',
      right: true,
      cell: (charge) => format.money(charge.cost, charge.currency),
      under: (charge) => charge.cost_note === 'prices_missing' && 'Prices missing',
    },
  ];
}
