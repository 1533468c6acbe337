import { z } from 'zod';
import { Id, Measure, Timestamp } from '../../../platform/procedure/index.js';

export const DriveLink = z
  .object({ id: Id, drive_id: Id, created_by: Id, created_at: Timestamp, expires_at: Timestamp })
  .meta({ id: 'DriveLink', description: 'A public link to one drive, without its token' });

export const NewDriveLink = DriveLink.extend({
  token: z.string().describe('Shown only this once'),
  path: z.string().describe('Where the drive can be read without a login'),
}).meta({
  id: 'NewDriveLink',
  description: 'A new public link to a drive with its token, which is shown only once',
});
export type NewDriveLink = z.infer<typeof NewDriveLink>;

const SharedPoint = z
  .object({
    latitude: z.number(),
    longitude: z.number(),
    elapsed_s: z.number().describe('Since the first point shown'),
    speed_mps: Measure,
    power_w: Measure,
    elevation_m: Measure,
  })
  .meta({ id: 'SharedPoint', description: 'One point on the route of a publicly shared drive' });

export const SharedDrive = z
  .object({
    date: z.iso.date(),
    distance_m: Measure,
    duration_s: Measure,
    max_speed_mps: Measure,
    start_battery_level: Measure,
    end_battery_level: Measure,
    route: z.array(SharedPoint),
  })
  .meta({ id: 'SharedDrive', description: 'Every figure covers only the part of the route that is shown' });
export type SharedDrive = z.infer<typeof SharedDrive>;
