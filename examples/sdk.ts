// Lists the cars, adds up their drives, flashes one's lights and prints three live signals.
import { createClient, VoltrailError } from '@voltrail/client';

const client = createClient({
  url: process.env.VOLTRAIL_URL ?? 'http://localhost:8080',
  apiKey: process.env.VOLTRAIL_API_KEY,
});

const vehicles = await client.vehicles.list();
for (const vehicle of vehicles) {
  let metres = 0;
  for await (const drives of client.pages('drives.list', { vehicle_id: vehicle.id })) {
    for (const drive of drives) metres += drive.distance_m ?? 0;
  }
  console.log(`${vehicle.display_name ?? vehicle.vin}: ${(metres / 1000).toFixed(1)} km`);
}

const parked = vehicles.find(({ state }) => state !== 'driving');
if (parked) {
  try {
    const { message } = await client.command(parked.id, 'flash_lights', {}, { wake: true });
    console.log(`flash_lights: ${message}`);
  } catch (error) {
    if (!(error instanceof VoltrailError)) throw error;
    console.error(`${error.code}: ${error.message}`);
  }
}

let seen = 0;
for await (const { field, value } of client.events.signals()) {
  console.log(`signal ${field} = ${JSON.stringify(value)}`);
  if (++seen === 3) break;
}
