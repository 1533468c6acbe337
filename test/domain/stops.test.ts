import { expect, it } from 'vitest';
import { distanceBetween } from '../../src/domain/geometry.js';
import { clusterStops } from '../../src/domain/stops.js';

const north = (metres: number, visit_count: number, longitude = 13, geofence_id: number | null = null) => ({
  latitude: 52 + metres / 111_195,
  longitude,
  visit_count,
  geofence_id,
});

it('centres a place on its stops, with a radius that holds them, apart from the rest of the town', () => {
  const [home, shop, ...rest] = clusterStops([north(2900, 1), north(100, 10), north(0, 90)]);
  expect([home.visit_count, shop.visit_count, rest]).toEqual([100, 1, []]);
  expect(distanceBetween(home, north(10, 0))).toBeLessThan(1);
  expect([home.radius >= 90, home.radius <= 150, shop.radius]).toEqual([true, true, 50]);
});

it('does not chain a street into one place, nor join two geofences', () => {
  const street = Array.from({ length: 20 }, (_, index) => north(index * 100, 1));
  expect(clusterStops(street)).toHaveLength(10);
  expect(clusterStops([north(0, 5, 13, 1), north(60, 5, 13, 2)])).toHaveLength(2);
});

it('holds a place together across the date line', () => {
  const [place, ...rest] = clusterStops([north(0, 1, 179.9998), north(0, 1, -179.9998)]);
  expect(rest).toEqual([]);
  expect(Math.abs(place.longitude)).toBeCloseTo(180, 5);
});
