import type { FuelUnit } from '@voltrail/client';
import type { Unit } from '../../kit';

const PER_100_KM: Unit = { label: 'L/100 km', digits: 1, fromSi: (n) => n, toSi: (n) => n };

function milesPerGallon(label: string, litres: number, distance: Unit): Unit {
  const flip = (n: number) => (n > 0 ? (distance.fromSi(100_000) * litres) / n : Number.NaN);
  return { label, digits: 1, fromSi: flip, toSi: flip };
}

/** From the API's litres per 100 km. Who drives miles and buys litres, as in Britain, counts imperial gallons. */
export function fuelEconomy(distance: Unit, soldBy: FuelUnit): Unit {
  if (distance.label === 'km') return PER_100_KM;
  return soldBy === 'gallon'
    ? milesPerGallon('US mpg', 3.785411784, distance)
    : milesPerGallon('imperial mpg', 4.54609, distance);
}
