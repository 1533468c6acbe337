export interface Position {
  latitude: number;
  longitude: number;
}

export interface MapMarker extends Position {
  id: string | number;
  label: string;
  href?: string;
}

export interface MapCircle extends MapMarker {
  /** Metres */
  radius: number;
}

export interface MapContent {
  markers?: MapMarker[];
  routes?: Position[][];
  circles?: MapCircle[];
}

export interface MapProps extends MapContent {
  label: string;
  height?: number;
  cursor?: Position | null;
  onPick?: (position: Position) => void;
}
