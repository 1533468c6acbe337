export interface Position {
  latitude: number;
  longitude: number;
}

export type MapArea = Record<'south' | 'west' | 'north' | 'east', number>;
export type MapId = string | number;
export type MarkerKind = 'car' | 'charge' | 'stay' | 'start' | 'end' | 'destination';

interface MapPoint extends Position {
  id: MapId;
  label: string;
  href?: string;
  onClick?: () => void;
}

export interface MapMarker extends MapPoint {
  /** A plain dot without one. */
  kind?: MarkerKind;
  /** Degrees from north, for a car. */
  heading?: number | null;
  /** How many it stands for, when the server has clustered them. */
  count?: number;
}

export interface MapCircle extends MapPoint {
  /** Metres */
  radius: number;
}

export interface MapRoute {
  points: Position[];
  /** One for each point, in SI. They colour the route, and `legend` says what they are. */
  values?: (number | null)[];
  /** While one route is, the others fade. */
  highlighted?: boolean;
  onClick?: () => void;
}

export interface MapLegend {
  label: string;
  /** Words a value in the user's unit, as `useFormat().speed` does. */
  format: (value: number) => string;
}

export interface MapContent {
  markers?: MapMarker[];
  routes?: (Position[] | MapRoute)[];
  circles?: MapCircle[];
}

export interface MapProps extends MapContent {
  label: string;
  height?: number | string;
  legend?: MapLegend;
  /** Gathers markers that lie close together. */
  cluster?: boolean;
  /** The id of a marker to keep in view as it moves. */
  follow?: MapId;
  /** What to frame, anew whenever it changes. Without it, all that is drawn is framed once. */
  fit?: Position[];
  cursor?: Position | null;
  /** The index of the point of the first route that the pointer is at. */
  onCursor?: (index: number | null) => void;
  /** The area in view, after each move. `west` is greater than `east` across the date line. */
  onView?: (area: MapArea) => void;
  onPick?: (position: Position) => void;
  /** With it, circles can be dragged. */
  onMoveCircle?: (id: MapId, position: Position) => void;
}
