export interface TrackPoint {
  timestamp: string;
  latitude: number;
  longitude: number;
  elevation_m: number | null;
}

/** One drive. */
export interface Track {
  name: string;
  properties: Record<string, string | number | null>;
  points: TrackPoint[];
}

type Tracks = AsyncIterable<Track> | Iterable<Track>;

/** XML 1.0 cannot hold these, even as references. */
const NOT_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

function escapeXml(text: string): string {
  return text.replace(NOT_XML, '\uFFFD').replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

function gpxPoint({ timestamp, latitude, longitude, elevation_m }: TrackPoint): string {
  // GPX takes no exponents, and its longitudes stop short of 180.
  const lon = longitude.toFixed(7).replace(/^180\./, '-180.');
  const elevation = elevation_m === null ? '' : `<ele>${elevation_m.toFixed(1)}</ele>`;
  return `<trkpt lat="${latitude.toFixed(7)}" lon="${lon}">${elevation}<time>${timestamp}</time></trkpt>\n`;
}

export async function* gpxFile(name: string, tracks: Tracks): AsyncGenerator<string> {
  yield `<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="Voltrail" xmlns="http://www.topografix.com/GPX/1/1">
<metadata><name>${escapeXml(name)}</name></metadata>\n`;
  for await (const track of tracks) {
    const points = track.points.map(gpxPoint).join('');
    yield `<trk><name>${escapeXml(track.name)}</name><trkseg>\n${points}</trkseg></trk>\n`;
  }
  yield '</gpx>\n';
}

function geometryOf(points: TrackPoint[]): object | null {
  // Readers expect the positions of one line to have the same number of dimensions.
  const withHeight = points.every(({ elevation_m }) => elevation_m !== null);
  const coordinates = points.map(({ longitude, latitude, elevation_m }) =>
    withHeight ? [longitude, latitude, elevation_m] : [longitude, latitude],
  );
  if (coordinates.length > 1) return { type: 'LineString', coordinates };
  return coordinates[0] ? { type: 'Point', coordinates: coordinates[0] } : null;
}

export async function* geoJsonFile(name: string, tracks: Tracks): AsyncGenerator<string> {
  yield `{"type":"FeatureCollection","name":${JSON.stringify(name)},"features":[`;
  let separator = '\n';
  for await (const track of tracks) {
    const times = track.points.map(({ timestamp }) => timestamp);
    const properties = { name: track.name, ...track.properties, times };
    yield separator + JSON.stringify({ type: 'Feature', properties, geometry: geometryOf(track.points) });
    separator = ',\n';
  }
  yield '\n]}\n';
}
