export { MapView } from './MapView';
export type { MapCircle, MapId, MapMarker, MapProps, MapRoute, Position } from './types';
