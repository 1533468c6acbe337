import { z } from 'zod';
import {
  can,
  FileInfo,
  Id,
  type Procedures,
  procedureWith,
  sendFile,
} from '../../../platform/procedure/index.js';
import { groupFilter, vehicle } from '../../accounts/index.js';
import { drive, geofenceFilter, trip } from '../../history/index.js';
import type { ExportNeeds } from '../needs.js';
import { describeFile, exportFile } from './file.js';
import { ignoreOtherFilters, periodOf, planExport } from './plan.js';
import { driveRoute, periodRoute, RouteFormat, routeFile, tripRoute } from './routes.js';
import { ExportRequest, exportPeriod } from './schema.js';

const procedure = procedureWith({ tag: 'Export', transfer: 'download' });
const format = RouteFormat.default('gpx');

export const exportsRouter = (needs: ExportNeeds): Procedures => ({
  download: procedure({
    summary: 'Download records, signals, a logbook or the account',
    description: 'The file is made as it is sent. For a large one, `POST /export/jobs` makes it beforehand.',
    route: 'GET /export/{type}',
    access: can.read(vehicle, groupFilter, geofenceFilter),
  })
    .input(ExportRequest)
    .output(FileInfo)
    .query(async ({ ctx, input }) => {
      ignoreOtherFilters(ctx, input.type, input);
      const plan = await planExport(needs, ctx.caller, input);
      const open = (): ReturnType<typeof exportFile> => exportFile(needs, ctx.caller, plan);
      return sendFile(ctx, { ...describeFile(plan, needs.clock.now()), open });
    }),

  driveRoute: procedure({
    summary: "Download a drive's route as GPX or GeoJSON",
    route: 'GET /drives/{drive_id}/route',
    relations: [{ on: 'Drive', field: 'route_file', args: { drive_id: 'id' } }],
    access: can.read(drive),
  })
    .input(z.object({ drive_id: Id, format }))
    .output(FileInfo)
    .query(async ({ ctx, input }) =>
      sendFile(ctx, routeFile(await driveRoute(needs, input.drive_id), input.format)),
    ),

  tripRoute: procedure({
    summary: "Download a saved trip's route as GPX or GeoJSON",
    route: 'GET /trips/{trip_id}/route',
    access: can.read(trip),
  })
    .input(z.object({ trip_id: Id, format }))
    .output(FileInfo)
    .query(async ({ ctx, input }) =>
      sendFile(ctx, routeFile(await tripRoute(needs, input.trip_id), input.format)),
    ),

  vehicleRoute: procedure({
    summary: 'Download the routes of the drives in a period as GPX or GeoJSON',
    description: 'For an automatic trip, give its `started_at` and `ended_at`.',
    route: 'GET /vehicles/{vehicle_id}/route',
    access: can.read(vehicle),
  })
    .input(z.object({ vehicle_id: Id, format, ...exportPeriod }))
    .output(FileInfo)
    .query(async ({ ctx, input }) => {
      return sendFile(ctx, routeFile(periodRoute(needs, input.vehicle_id, periodOf(input)), input.format));
    }),
});
