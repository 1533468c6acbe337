export const MILE = 1609.344;
export const place = (mile: number) => ({ latitude: 40 + mile * 0.01447, longitude: 9 });

/** Five miles in ten minutes on 1 kWh, from one milepost towards another. */
export function drive(vin: string, start: string, odometer: number, from: number, to: number) {
  return Array.from({ length: 11 }, (_, i) =>
    Object.entries({
      Gear: i < 10 ? 'D' : 'P',
      VehicleSpeed: i < 10 ? 30 : 0,
      Odometer: odometer + i / 2,
      Location: place(from + ((to - from) * i) / 10),
      EnergyRemaining: 60 - (odometer - 1000) / 5 - i / 10,
    }).map(([field, value]) => ({
      vin,
      field,
      value,
      ts: new Date(Date.parse(start) + i * 60_000).toISOString(),
    })),
  ).flat();
}
