// Prints each car with its latest drives, then pages through every drive for the longest.
// The two queries and their fragment are in clients/typescript/operations.graphql.
import {
  createClient,
  DashboardDocument,
  type DriveLineFragment,
  DrivePageDocument,
  type DrivePageQuery,
} from '@voltrail/client';

const client = createClient({
  url: process.env.VOLTRAIL_URL ?? 'http://localhost:8080',
  apiKey: process.env.VOLTRAIL_API_KEY,
  retries: 3,
});

function lineOf({ startedAt, distanceM }: DriveLineFragment): string {
  return `${startedAt} ${distanceM === null ? '?' : (distanceM / 1000).toFixed(1)} km`;
}

const { vehicles } = await client.graphql(DashboardDocument);
for (const {
  vin,
  displayName,
  state,
  drivesConnection: drives,
  chargingSessionsConnection: charges,
} of vehicles) {
  const counts = `${drives?.totalCount} drives, ${charges?.totalCount} charges`;
  console.log(`${displayName ?? vin} (${state ?? 'unknown'}): ${counts}`);
  for (const drive of drives?.nodes ?? []) console.log(`  ${lineOf(drive)}`);
}

const all: DrivePageQuery['drivesConnection']['nodes'] = [];
for (let after: string | null = null, more = true; more; ) {
  const { drivesConnection }: DrivePageQuery = await client.graphql(DrivePageDocument, { first: 10, after });
  all.push(...drivesConnection.nodes);
  ({ endCursor: after, hasNextPage: more } = drivesConnection.pageInfo);
}
const [longest] = all.sort((a, b) => (b.distanceM ?? 0) - (a.distanceM ?? 0));
if (longest) {
  const car = longest.vehicle?.displayName ?? longest.vehicle?.vin;
  console.log(`Longest of ${all.length} drives: ${lineOf(longest)} by ${car}`);
}
